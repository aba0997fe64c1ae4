//! A PostgreSQL server on a free port of this machine, which trusts everyone.

use std::fs::{self, File};
use std::net::TcpListener;
use std::process::{Child, Command};

use tempfile::TempDir;

use super::engine::{eventually, signal};
use super::{outcome, run, toolchain};

pub struct Postgres {
    server: Child,
    port: String,
    dir: TempDir,
}

fn tool(name: &str) -> Command {
    Command::new(toolchain("postgresql").join("bin").join(name))
}

impl Postgres {
    pub fn start() -> Self {
        let dir = TempDir::new().unwrap();
        // The server refuses to run as root, so it gets another ID in a namespace of its own.
        let unprivileged = |name| {
            let mut command = Command::new("unshare");
            command.arg("--map-user=1000").arg(tool(name).get_program()).arg("-D").arg(dir.path().join("data"));
            command
        };
        run(unprivileged("initdb").args(["--username=postgres", "--auth=trust", "--no-sync"]));
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
        let mut server = unprivileged("postgres");
        server.args(["-h", "127.0.0.1", "-k", "", "-p", &port, "-c", "log_statement=mod", "-c", "fsync=off"]);
        let server = server.stderr(File::create(dir.path().join("log")).unwrap()).spawn().unwrap();
        let postgres = Self { server, port, dir };
        assert!(eventually(|| postgres.query("select 1") == "1"));
        postgres
    }

    /// What makes the provider connect to it.
    pub fn variables(&self) -> [(&str, &str); 4] {
        [("PGHOST", "127.0.0.1"), ("PGPORT", &self.port), ("PGUSER", "postgres"), ("PGSSLMODE", "disable")]
    }

    pub fn query(&self, sql: &str) -> String {
        outcome(tool("psql").envs(self.variables()).args(["-Atc", sql])).stdout.trim().to_owned()
    }

    /// Every statement so far that has changed something.
    pub fn writes(&self) -> Vec<String> {
        let log = fs::read_to_string(self.dir.path().join("log")).unwrap();
        log.lines().filter(|line| line.contains("statement:") || line.contains("execute ")).map(str::to_owned).collect()
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        signal("INT", self.server.id());
        _ = self.server.wait();
    }
}
