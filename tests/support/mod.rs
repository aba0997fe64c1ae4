//! What every test binary shares: the executable, inputs, and toolchains that install themselves.

// Each test binary uses its own part of this module.
#![allow(dead_code)]

pub mod engine;

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::OnceLock;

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

/// A path in the reference data beside the repository. Where that is absent, says that the test is skipped.
pub fn shared(path: &str) -> Option<PathBuf> {
    let shared = repo("../shared");
    if !shared.is_dir() {
        // Straight to stderr, since the harness hides what a passing test prints.
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        io::stderr().write_all(format!("skipped {test}: it needs ../shared/{path}\n").as_bytes()).unwrap();
        return None;
    }
    Some(shared.join(path))
}

pub fn gunzip(path: &Path) -> Vec<u8> {
    let file = fs::File::open(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let mut bytes = Vec::new();
    io::copy(&mut flate2::read::GzDecoder::new(file), &mut bytes).unwrap();
    bytes
}

/// Unpacks a released provider's schema, such as `random-3.9.0`, into `dir`. Skips as [`shared`] does.
pub fn shared_schema(name: &str, dir: &Path) -> Option<PathBuf> {
    let path = dir.join(format!("{name}.json"));
    fs::write(&path, gunzip(&shared(&format!("schemas/{name}.json.gz"))?)).unwrap();
    Some(path)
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

/// Writes into `dir` the schema that Terraform prints for a released provider. It needs no `../shared`.
pub fn provider_schema(name: &str, version: &str, dir: &Path) -> PathBuf {
    let work = TempDir::new().unwrap();
    let platform = if cfg!(target_arch = "aarch64") { "linux_arm64" } else { "linux_amd64" };
    let package = work.path().join(format!("plugins/registry.terraform.io/hashicorp/{name}/{version}/{platform}"));
    fs::create_dir_all(&package).unwrap();
    fs::copy(provider_executable(name, version), package.join(format!("terraform-provider-{name}_v{version}")))
        .unwrap();
    let requirement = serde_json::json!({ "terraform": { "required_providers": { name: { "version": version } } } });
    fs::write(work.path().join("main.tf.json"), requirement.to_string()).unwrap();
    fs::write(work.path().join("empty.tfrc"), "").unwrap();
    let terraform = |args: &[&str]| {
        let mut command = Command::new(toolchain("terraform").join("bin/terraform"));
        run(command
            .args(args)
            .current_dir(&work)
            .env("TF_CLI_CONFIG_FILE", "empty.tfrc")
            .env("CHECKPOINT_DISABLE", "1"))
    };
    terraform(&["init", "-input=false", "-plugin-dir=plugins"]);
    let path = dir.join(format!("{name}-{version}.json"));
    fs::write(&path, terraform(&["providers", "schema", "-json"])).unwrap();
    path
}

/// The folder of `official-sdk` and the official dynamic bridge. Skips as [`shared`] does.
pub fn official_tools() -> Option<PathBuf> {
    static TOOLS: OnceLock<PathBuf> = OnceLock::new();
    let script = shared("tools/pulumi-tools")?;
    let build = || run(Command::new("bash").arg(script).env("CGO_ENABLED", "0")).trim_end().into();
    Some(TOOLS.get_or_init(build).clone())
}

/// Pulumi's own schema validator and SDK generators. Skips as [`shared`] does.
pub fn official_sdk() -> Option<PathBuf> {
    Some(official_tools()?.join("official-sdk"))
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
