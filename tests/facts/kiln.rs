//! The fixture provider `kiln`, and projects made of it.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::engine::{fixture, fixture_executable};
use crate::support::{Scaffold, run, tfbridge};

pub const FACTS: &str = ".tfbridge/upstream-facts.json";

/// The executable, in a folder of its own with the files that switch its behaviour.
pub struct Kiln {
    dir: TempDir,
}

impl Kiln {
    pub fn with(switches: &[&str]) -> Self {
        let kiln = Self { dir: TempDir::new().unwrap() };
        symlink(fixture_executable("kiln", 1), kiln.executable()).unwrap();
        switches.iter().chain(&["log"]).for_each(|name| fs::write(kiln.dir.path().join(name), "").unwrap());
        kiln
    }

    pub fn executable(&self) -> PathBuf {
        self.dir.path().join("terraform-provider-kiln")
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.dir.path().join("log")).unwrap()
    }

    /// Makes `command` take this executable, with its schema from a file.
    pub fn give<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.arg("--schema").arg(fixture("kiln").join("schema.json")).arg("--provider-binary").arg(self.executable())
    }

    /// `tfbridge new`, and the project that it will make.
    pub fn new_command(&self) -> (Command, Scaffold) {
        let dir = TempDir::new().unwrap();
        let root = dir.path().join("project");
        let mut command = tfbridge();
        self.give(command.args(["new", "example/kiln@1.0.0", "--out"]).arg(&root));
        (command, Scaffold { dir, root, summary: String::new() })
    }

    #[track_caller]
    pub fn scaffold(&self, args: &[&str]) -> Scaffold {
        let (mut command, project) = self.new_command();
        Scaffold { summary: run(command.args(args)), ..project }
    }
}

#[track_caller]
pub fn facts(project: &Scaffold) -> Value {
    serde_json::from_str(&project.read(FACTS)).unwrap()
}

#[track_caller]
pub fn schema(project: &Scaffold, name: &str) -> Value {
    serde_json::from_str(&project.read(&format!("provider/cmd/pulumi-resource-{name}/schema.json"))).unwrap()
}

#[track_caller]
pub fn firing(project: &Scaffold) -> Value {
    schema(project, "kiln")["resources"]["kiln:index/firing:Firing"].take()
}
