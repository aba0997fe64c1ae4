//! Finding and running `terraform` or `tofu`.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::terraform::tool_names;

/// The variable that names the program to use.
const CHOICE: &str = "TFBRIDGE_TERRAFORM";

/// Starts of the names of variables that are meant for the user's own configurations.
const FOREIGN: [&str; 6] =
    ["TF_CLI_ARGS", "TF_DATA_DIR", "TF_WORKSPACE", "TF_LOG", "TF_REATTACH_PROVIDERS", "TF_ENCRYPTION"];
/// Variables whose paths must not come to be relative to the temporary folder.
const PATHS: [&str; 2] = ["TF_CLI_CONFIG_FILE", "TF_PLUGIN_CACHE_DIR"];
/// What any program needs in order to start.
const SYSTEM: [&str; 13] = [
    "PATH",
    "HOME",
    "TMPDIR",
    "LD_LIBRARY_PATH",
    "SYSTEMROOT",
    "SYSTEMDRIVE",
    "COMSPEC",
    "PATHEXT",
    "USERPROFILE",
    "APPDATA",
    "LOCALAPPDATA",
    "TEMP",
    "TMP",
];
/// Starts of the names of variables that version managers read, whose shims may stand in for the tool.
const MANAGERS: [&str; 7] = ["TFENV_", "TOFUENV_", "TENV_", "ASDF_", "MISE_", "AQUA_", "XDG_"];

pub struct Tool {
    path: PathBuf,
}

impl Tool {
    pub fn find(host: Option<&str>) -> Result<Self> {
        let path = match env::var_os(CHOICE).filter(|chosen| !chosen.is_empty()) {
            Some(chosen) => which::which(&chosen).map_err(|_| {
                Error::new(format!("{CHOICE} names `{}`, which is not a program", chosen.display()))
                    .hint("set it to the path of `terraform` or `tofu`, or unset it")
            }),
            None => tool_names(host).into_iter().find_map(|name| which::which(name).ok()).ok_or_else(|| {
                Error::new("cannot get the provider's schema: neither `terraform` nor `tofu` is installed")
                    .hint("install Terraform or OpenTofu and put it on PATH")
                    .hint("or run `terraform providers schema -json > schema.json` elsewhere, and pass `--schema schema.json`")
            }),
        }?;
        Ok(Self { path: path::absolute(&path).unwrap_or(path) })
    }

    pub fn name(&self) -> String {
        self.path.file_stem().unwrap_or_default().display().to_string()
    }

    /// A command that sees the user's CLI configuration and credentials. It must not start the provider.
    pub(super) fn command(&self, dir: &Path) -> Command {
        let mut command = self.command_with(dir, |name| !FOREIGN.iter().any(|start| name.starts_with(start)));
        for name in PATHS {
            if let Some(absolute) = env::var_os(name).and_then(|value| path::absolute(value).ok()) {
                command.env(name, absolute);
            }
        }
        command
    }

    /// A command that may start the provider.
    ///
    /// A provider reports a required setting as optional while the variable that supplies it is set,
    /// so it sees none. Nor does the CLI configuration apply, which could swap in another executable.
    pub(super) fn isolated_command(&self, dir: &Path) -> Result<Command> {
        let empty = dir.join("empty.tfrc");
        fs::write(&empty, "").map_err(|error| Error::io("write", &empty, &error))?;
        let mut command = self
            .command_with(dir, |name| SYSTEM.contains(&name) || MANAGERS.iter().any(|start| name.starts_with(start)));
        command.env("TF_CLI_CONFIG_FILE", empty);
        Ok(command)
    }

    fn command_with(&self, dir: &Path, keep: impl Fn(&str) -> bool) -> Command {
        let mut command = Command::new(&self.path);
        command.current_dir(dir).stdin(Stdio::null()).env_clear();
        command.envs(env::vars_os().filter(|(name, _)| keep(&name.to_string_lossy().to_uppercase())));
        command.env("CHECKPOINT_DISABLE", "1").env("TF_IN_AUTOMATION", "1");
        command
    }

    /// Runs a command and returns its stdout. `purpose` completes "could not ...".
    pub(super) fn output(&self, mut command: Command, purpose: &str) -> Result<Vec<u8>> {
        let output = command.output().map_err(|error| Error::io("run", &self.path, &error))?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let stderr = String::from_utf8_lossy(&output.stderr);
        let said: String =
            stderr.lines().filter(|line| !line.trim().is_empty()).flat_map(|line| ["\n  ", line]).collect();
        Err(Error::new(format!("`{}` could not {purpose} ({}){said}", self.name(), output.status)))
    }

    /// The platform that the tool installs for, which under emulation is not ours.
    pub(super) fn platform(&self, dir: &Path) -> Result<String> {
        #[derive(Deserialize)]
        struct About {
            platform: String,
        }
        let mut command = self.isolated_command(dir)?;
        command.args(["version", "-json"]);
        let about: About = serde_json::from_slice(&self.output(command, "tell its version")?).map_err(|_| {
            Error::new(format!("`{}` does not name its platform", self.name())).hint("install version 1.0 or newer")
        })?;
        Ok(about.platform)
    }
}

/// `-name=PATH`.
pub(super) fn option(name: &str, path: &Path) -> OsString {
    let mut option = OsString::from(format!("{name}="));
    option.push(path::absolute(path).as_deref().unwrap_or(path));
    option
}
