//! A provider's process: starting it with nothing of the user's, and reading the line that says where it listens.

use std::io::{self, BufRead, BufReader, Read};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread;

use tempfile::TempDir;
use tokio::sync::oneshot;

const VARIABLES: [(&str, &str); 6] = [
    // The handshake. Without a client certificate beside these, the provider serves without TLS.
    ("TF_PLUGIN_MAGIC_COOKIE", "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"),
    ("PLUGIN_PROTOCOL_VERSIONS", "5,6"),
    // A provider traces every step unless it is told not to, which takes longer than the answers do.
    ("TF_LOG_SDK", "off"),
    ("TF_LOG_PROVIDER", "off"),
    // Libraries that look things up on their own.
    ("CHECKPOINT_DISABLE", "1"),
    ("AWS_EC2_METADATA_DISABLED", "true"),
];
/// Variables that name a folder. Each gets the process's own empty one.
const FOLDERS: [&str; 7] = ["HOME", "TMPDIR", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP"];
/// The only variables passed on: Windows opens no socket without the first, and a loader may need the second.
const INHERITED: [&str; 2] = ["SYSTEMROOT", "LD_LIBRARY_PATH"];
const MAX_HANDSHAKE_BYTES: u64 = 4096;

/// Dropping it ends the process and removes its folder.
pub struct Process {
    child: Child,
    _home: TempDir,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    V5,
    V6,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Endpoint {
    Unix(PathBuf),
    /// What a provider offers on Windows.
    Tcp(SocketAddr),
}

impl Process {
    /// Also returns the first line that the process prints, which is empty if it ends without one.
    pub fn start(executable: &Path) -> io::Result<(Self, oneshot::Receiver<String>)> {
        let home = tempfile::tempdir()?;
        let mut child = Command::new(std::path::absolute(executable)?)
            .current_dir(home.path())
            .env_clear()
            .envs(VARIABLES)
            .envs(FOLDERS.map(|name| (name, home.path())))
            .envs(INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?))))
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let mut stdout = BufReader::new(child.stdout.take().expect("stdout is piped"));
        let (sender, first_line) = oneshot::channel();
        thread::spawn(move || {
            let mut line = String::new();
            let _ = stdout.by_ref().take(MAX_HANDSHAKE_BYTES).read_line(&mut line);
            let _ = sender.send(line);
            // A full pipe would block the provider.
            let _ = io::copy(&mut stdout, &mut io::sink());
        });
        Ok((Self { child, _home: home }, first_line))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Killing fails only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Reads a line such as `1|5|unix|/tmp/plugin1|grpc|`. A provider is on this machine, so no other host is taken.
pub fn handshake(line: &str) -> Option<(Protocol, Endpoint)> {
    let parts: Vec<_> = line.trim().split('|').collect();
    let ["1", protocol, network, address, "grpc", ..] = parts[..] else { return None };
    let protocol = match protocol {
        "5" => Protocol::V5,
        "6" => Protocol::V6,
        _ => return None,
    };
    let endpoint = match network {
        "unix" => Endpoint::Unix(address.into()),
        "tcp" => Endpoint::Tcp(address.parse().ok().filter(|address: &SocketAddr| address.ip().is_loopback())?),
        _ => return None,
    };
    Some((protocol, endpoint))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn handshakes_give_a_socket_or_a_local_port() {
        assert_eq!(handshake("1|5|unix|/tmp/p1|grpc|\n"), Some((Protocol::V5, Endpoint::Unix("/tmp/p1".into()))));
        let port = Endpoint::Tcp(([127, 0, 0, 1], 10000).into());
        assert_eq!(handshake("1|6|tcp|127.0.0.1:10000|grpc|\r\n"), Some((Protocol::V6, port)));
        for line in ["", "Usage: tool", "1|4|unix|/tmp/p1|netrpc|", "1|5|tcp|192.0.2.1:10000|grpc|"] {
            assert_eq!(handshake(line), None, "{line}");
        }
    }
}
