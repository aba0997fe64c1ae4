//! Runs the `pulumi` CLI on one stack. Secrets reach it only on its standard input.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;

use crate::error::{Error, Result};
use crate::migrate::deployment::{ConfigValue, Existing};
use crate::migrate::estate::listed;

pub struct Pulumi {
    path: PathBuf,
    /// The folder of the Pulumi project.
    dir: PathBuf,
}

impl Pulumi {
    pub fn find(dir: &Path) -> Result<Self> {
        let path = which::which("pulumi").map_err(|_| {
            Error::new("cannot write the stack: `pulumi` is not installed")
                .hint("install Pulumi's CLI and put it on PATH")
        })?;
        Ok(Self { path: path::absolute(&path).unwrap_or(path), dir: dir.to_owned() })
    }

    pub fn selected_stack(&self) -> Option<String> {
        let printed = self.run(&["stack", "--show-name", "--fully-qualify-stack-names"], b"").ok()?;
        Some(String::from_utf8_lossy(&printed).trim().to_owned()).filter(|name| !name.is_empty())
    }

    /// `None` if there is no such stack.
    pub fn export(&self, stack: &str) -> Result<Option<Existing>> {
        match self.run(&["stack", "export", "--stack", stack], b"") {
            Err(error) if error.cause.contains("no stack named") => Ok(None),
            export => Existing::parse(&export?).map(Some),
        }
    }

    pub fn create(&self, stack: &str, secrets_provider: Option<&str>) -> Result<()> {
        let provider = secrets_provider.map(|provider| ["--secrets-provider", provider]);
        let arguments: Vec<_> =
            ["stack", "init", "--stack", stack].into_iter().chain(provider.into_iter().flatten()).collect();
        self.run(&arguments, b"").map(drop)
    }

    pub fn select(&self, stack: &str) -> Result<()> {
        self.run(&["stack", "select", "--stack", stack], b"").map(drop)
    }

    /// Pulumi refuses this for a stack that holds resources.
    pub fn remove(&self, stack: &str) -> Result<()> {
        self.run(&["stack", "rm", "--yes", "--preserve-config", "--stack", stack], b"").map(drop)
    }

    pub fn config(&self, stack: &str) -> Result<BTreeMap<String, ConfigValue>> {
        let printed = self.run(&["config", "--json", "--show-secrets", "--stack", stack], b"")?;
        serde_json::from_slice(&printed).map_err(|_| Error::new("cannot read what `pulumi config --json` printed"))
    }

    pub fn set_secret(&self, stack: &str, key: &str, value: &str) -> Result<()> {
        // The CLI takes one line end off what it reads.
        let input = [value, if cfg!(windows) { "\r\n" } else { "\n" }].concat();
        self.run(&["config", "set", "--secret", "--stack", stack, key], input.as_bytes()).map(drop)
    }

    pub fn import(&self, stack: &str, deployment: &[u8]) -> Result<()> {
        self.run(&["stack", "import", "--stack", stack], deployment).map(drop)
    }

    fn run(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        let failed = |error| Error::io("run", &self.path, &error);
        let mut child = Command::new(&self.path)
            .args(["--non-interactive", "--color=never"])
            .args(arguments)
            .current_dir(&self.dir)
            .env("PULUMI_SKIP_UPDATE_CHECK", "true")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(failed)?;
        let mut stdin = child.stdin.take().expect("stdin is piped");
        let output = thread::scope(|scope| {
            // A CLI that has stopped reading says why itself.
            scope.spawn(move || _ = stdin.write_all(input));
            child.wait_with_output()
        });
        let output = output.map_err(failed)?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let said = String::from_utf8_lossy(&output.stderr);
        let lines = listed(said.lines().filter(|line| !line.trim().is_empty()));
        let error = Error::new(format!("`pulumi {}` failed:{lines}", arguments[..2].join(" ")));
        Err(if said.contains("PULUMI_ACCESS_TOKEN") {
            error.hint("run `pulumi login`, or `pulumi login --local`")
        } else {
            error
        })
    }
}
