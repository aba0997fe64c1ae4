//! What every test binary shares: the executable, inputs, and toolchains that install themselves.

// Each test binary uses its own part of this module.
#![allow(dead_code)]

pub mod engine;
pub mod postgres;
pub mod published;

use std::ffi::OsStr;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

/// A path in this repository.
pub fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The executable under test, with no colour.
pub fn tfbridge() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tfbridge"));
    command.env("NO_COLOR", "1");
    command
}

/// A path in the reference data: the folder that `TFBRIDGE_REFERENCE_DATA` names, or else `../shared`.
///
/// A test that calls this is ignored and in a module named `reference`, which `scripts/test` runs only with that folder.
#[track_caller]
pub fn reference_data(path: &str) -> PathBuf {
    let test = std::thread::current().name().map(str::to_owned);
    assert!(test.is_none_or(|test| test.contains("reference::")), "put this test in a module named `reference`");
    let folder = std::env::var_os("TFBRIDGE_REFERENCE_DATA").map_or_else(|| repo("../shared"), PathBuf::from);
    assert!(folder.is_dir(), "there is no reference data in {}: set TFBRIDGE_REFERENCE_DATA", folder.display());
    folder.join(path)
}

pub fn gunzip(path: &Path) -> Vec<u8> {
    let file = fs::File::open(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let mut bytes = Vec::new();
    io::copy(&mut flate2::read::GzDecoder::new(file), &mut bytes).unwrap();
    bytes
}

/// Unpacks a provider's schema, such as `random-3.9.0`, from [the reference data](reference_data) into `dir`.
#[track_caller]
pub fn reference_schema(release: &str, dir: &Path) -> PathBuf {
    let path = dir.join(format!("{release}.json"));
    fs::write(&path, gunzip(&reference_data(&format!("schemas/{release}.json.gz")))).unwrap();
    path
}

/// A command's exit code and its output as text.
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn outcome(command: &mut Command) -> Outcome {
    let Output { status, stdout, stderr } = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
    Outcome { code: status.code(), stdout: text(stdout), stderr: text(stderr) }
}

/// Runs a command that must succeed, and returns its stdout.
#[track_caller]
pub fn run(command: &mut Command) -> String {
    let Outcome { code, stdout, stderr } = outcome(command);
    assert_eq!(code, Some(0), "{command:?}\n{stdout}\n{stderr}");
    stdout
}

/// Runs a command that must exit with `code`, and returns its stderr.
#[track_caller]
pub fn fail(command: &mut Command, code: i32) -> String {
    let outcome = outcome(command);
    assert_eq!(outcome.code, Some(code), "{command:?}\n{}\n{}", outcome.stdout, outcome.stderr);
    outcome.stderr
}

#[track_caller]
pub fn assert_contains(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

/// The folder of a toolchain from `scripts/toolchains`, installed first if need be. Arguments follow the name.
pub fn toolchain(name: &str) -> PathBuf {
    PathBuf::from(run(Command::new(repo("scripts/toolchain")).args(name.split(' '))).trim_end())
}

/// The executable of a released provider.
pub fn provider_executable(name: &str, version: &str) -> PathBuf {
    toolchain(&format!("provider {name} {version}")).join(format!("terraform-provider-{name}"))
}

/// The file of the schema that Terraform prints for a released provider, such as `random-3.9.0`.
pub fn released_schema(release: &str) -> PathBuf {
    let (name, version) = release.rsplit_once('-').unwrap();
    toolchain(&format!("provider-schema {name} {version}")).join("schema.json")
}

/// Pulumi's own schema validator and SDK generators: see `scripts/toolchains/official-sdk.go`.
pub fn official_sdk() -> Command {
    Command::new(toolchain("official-sdk").join("official-sdk"))
}

/// A project that `tfbridge new` made in a temporary folder.
pub struct Scaffold {
    /// The project's parent, free for other files.
    pub dir: TempDir,
    pub root: PathBuf,
    pub summary: String,
}

#[track_caller]
pub fn scaffold(schema: &Path, args: &[&str]) -> Scaffold {
    let dir = TempDir::new().unwrap();
    let root = dir.path().join("project");
    let summary = run(tfbridge().arg("new").arg("--schema").arg(schema).arg("--out").arg(&root).args(args));
    Scaffold { dir, root, summary }
}

impl Scaffold {
    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// `tfbridge COMMAND -C ROOT`.
    pub fn command(&self, command: impl AsRef<OsStr>) -> Command {
        let mut tfbridge = tfbridge();
        tfbridge.arg(command).arg("-C").arg(&self.root);
        tfbridge
    }

    /// Adds lines to `tfbridge.toml`.
    pub fn append_config(&self, toml: &str) {
        fs::write(self.root.join("tfbridge.toml"), format!("{}\n{toml}\n", self.read("tfbridge.toml"))).unwrap();
    }

    /// Adds lines to `tfbridge.toml` and regenerates, breaking changes or not.
    #[track_caller]
    pub fn configure(&self, toml: &str) {
        self.append_config(toml);
        run(self.command("regenerate").arg("--allow-breaking"));
    }
}
