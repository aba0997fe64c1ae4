//! A user's machine with no route to a registry: its CLI configuration names one filesystem mirror and nothing else.

use std::env;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{self, run};

pub const HOST: &str = if cfg!(target_arch = "aarch64") { "linux_arm64" } else { "linux_amd64" };
pub const PLATFORMS: [&str; 6] =
    ["linux_amd64", "linux_arm64", "darwin_amd64", "darwin_arm64", "windows_amd64", "windows_arm64"];
/// A host that is reserved never to exist.
pub const RANDOM: &str = "registry.invalid/acme/random";

pub const MODULE: &str = "example.invalid/acme/terraform-provider-random";

pub struct Sandbox {
    _temp: TempDir,
    pub dir: PathBuf,
    pub mirror: PathBuf,
    /// Where the commands below expect the project.
    pub project: PathBuf,
    /// First on PATH.
    pub bin: PathBuf,
}

#[derive(Clone, Copy)]
pub enum Layout {
    Packed,
    Unpacked,
}

pub fn tool_path(tool: &str) -> PathBuf {
    support::toolchain(tool).join("package/bin").join(tool)
}

impl Sandbox {
    pub fn new() -> Self {
        let temp = TempDir::new().unwrap();
        let dir = temp.path().join("Zoë's données");
        let (mirror, bin) = (dir.join("the mirror"), dir.join("bin"));
        for folder in [&mirror, &bin, &dir.join("tmp")] {
            fs::create_dir_all(folder).unwrap();
        }
        let configuration =
            format!("provider_installation {{\n  filesystem_mirror {{ path = {} }}\n}}\n", json!(mirror));
        fs::write(dir.join("cli.tfrc"), configuration).unwrap();
        // Keeps out any Terraform of the machine's own.
        for tool in ["terraform", "tofu"] {
            script(&bin.join(tool), "echo 'this test has no Terraform' >&2; exit 99");
        }
        Self { _temp: temp, project: dir.join("my project"), dir, mirror, bin }
    }

    /// With the real `terraform` or `tofu`, whichever name is asked for.
    pub fn with(tool: &str) -> Self {
        let sandbox = Self::new();
        for name in ["terraform", "tofu"] {
            fs::remove_file(sandbox.bin.join(name)).unwrap();
            symlink(tool_path(tool), sandbox.bin.join(name)).unwrap();
        }
        sandbox
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let ours = Path::new(env!("CARGO_BIN_EXE_tfbridge")).parent().unwrap().to_owned();
        let inherited = env::var_os("PATH").unwrap();
        let path = env::join_paths([self.bin.clone(), ours].into_iter().chain(env::split_paths(&inherited))).unwrap();
        let mut command = Command::new(program);
        command.current_dir(&self.dir).env("PATH", path).env("TF_CLI_CONFIG_FILE", self.dir.join("cli.tfrc"));
        command.env("CHECKPOINT_DISABLE", "1").env("NO_COLOR", "1").env("TMPDIR", self.dir.join("tmp"));
        command.env("PULUMI_HOME", self.dir.join("pulumi home"));
        command
    }

    pub fn tfbridge(&self, args: &[&str]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_tfbridge"));
        command.args(args);
        command
    }

    pub fn scaffold(&self, args: &[&str]) -> Command {
        let mut command = self.tfbridge(&["new", "--out", "my project"]);
        command.args(args);
        command
    }

    /// Scaffolds from a schema of our own, which needs no Terraform.
    pub fn scaffold_schema(&self, address: &str, sections: Value, args: &[&str]) {
        let schema = json!({ "format_version": "1.0", "provider_schemas": { address: sections } });
        fs::write(self.dir.join("schema.json"), schema.to_string()).unwrap();
        run(self.scaffold(&["--schema", "schema.json"]).args(args));
    }

    pub fn scaffold_small(&self, args: &[&str]) {
        let block = json!({ "attributes": { "id": { "type": "string", "computed": true } } });
        self.scaffold_schema(
            RANDOM,
            json!({ "resource_schemas": { "random_pet": { "version": 0, "block": block } } }),
            args,
        );
    }

    pub fn scaffold_linked(&self) {
        let requirement = "require github.com/hashicorp/terraform-plugin-sdk/v2 v2.38.1";
        fs::write(self.dir.join("upstream.mod"), format!("module {MODULE}\n\ngo 1.22\n\n{requirement}\n")).unwrap();
        let linking = ["--runtime", "linked", "--go-mod", "upstream.mod", "--constructor", "sdkv2:provider.Provider()"];
        self.scaffold_small(&[&[&format!("{RANDOM}@1.0.0")[..]], &linking[..]].concat());
    }

    pub fn in_project(&self, program: impl AsRef<OsStr>, args: &[&str]) -> Command {
        let mut command = self.command(program);
        command.current_dir(&self.project).args(args);
        command
    }

    pub fn make(&self, args: &[&str]) -> Command {
        self.in_project("make", args)
    }

    pub fn regenerate(&self, args: &[&str]) -> Command {
        let mut command = self.in_project("tfbridge", &["regenerate", "--allow-breaking"]);
        command.args(args);
        command
    }

    /// Sets a key of `tfbridge.toml`, and regenerates.
    pub fn configure(&self, settings: &[(&str, &str, &str)]) {
        let mut config: toml_edit::DocumentMut = self.read("tfbridge.toml").parse().unwrap();
        for &(table, key, value) in settings {
            config[table][key] = toml_edit::value(value);
        }
        self.write("tfbridge.toml", &config.to_string());
        run(&mut self.regenerate(&[]));
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.project.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.project.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn checksums(&self) -> Vec<String> {
        let lock: toml::Table = self.read("tfbridge.lock").parse().unwrap();
        lock.get("checksums").map_or(Vec::new(), |list| list.clone().try_into().unwrap())
    }

    /// Swaps the plugin's Go for a program with no imports, where only what surrounds the compiler is under test.
    pub fn shrink_plugin(&self) {
        fs::remove_dir_all(self.project.join("provider")).unwrap();
        self.write("provider/go.mod", "module small\n\ngo 1.22\n");
        self.write("provider/cmd/pulumi-resource-random/main.go", "package main\n\nfunc main() {}\n");
    }

    pub fn git(&self, args: &[&str]) -> String {
        run(self.in_project("git", args).envs(GIT_ENV))
    }

    pub fn commit_all(&self) {
        self.git(&["init", "--quiet", "--initial-branch=main"]);
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--message", "Start"]);
    }
}

pub const GIT_ENV: [(&str, &str); 5] = [
    ("GIT_CONFIG_GLOBAL", "/dev/null"),
    ("GIT_AUTHOR_NAME", "test"),
    ("GIT_AUTHOR_EMAIL", "test@example.com"),
    ("GIT_COMMITTER_NAME", "test"),
    ("GIT_COMMITTER_EMAIL", "test@example.com"),
];

/// Writes an executable shell script. Another process writes it, since a thread that forks meanwhile would keep it busy.
pub fn script(path: &Path, body: &str) {
    let write = r#"rm -f "$1" && printf '#!/bin/sh\n%s\n' "$2" > "$1" && chmod +x "$1""#;
    run(Command::new("sh").args(["-c", write, "sh"]).arg(path).arg(body));
}

pub fn quoted(path: &Path) -> String {
    format!("'{}'", path.display().to_string().replace('\'', r"'\''"))
}

/// Adds a package with a licence file to a mirror, and returns its path. Its executable is a script with `body`.
pub fn publish(mirror: &Path, release: &str, platform: &str, layout: Layout, body: &str) -> PathBuf {
    publish_with(mirror, release, platform, layout, |path| script(path, body))
}

/// Adds the released executable of the provider and version that `release` names, for this machine.
pub fn publish_real(mirror: &Path, release: &str, layout: Layout) -> PathBuf {
    let (name, version) = release.rsplit('/').next().unwrap().split_once('@').unwrap();
    let executable = support::provider_executable(name, version);
    publish_with(mirror, release, HOST, layout, |path| drop(run(Command::new("cp").arg(&executable).arg(path))))
}

/// The body of a small stand-in that starts the released random provider.
pub fn launcher(version: &str) -> String {
    format!("exec {}", quoted(&support::provider_executable("random", version)))
}

fn publish_with(mirror: &Path, release: &str, platform: &str, layout: Layout, write: impl Fn(&Path)) -> PathBuf {
    let (address, version) = release.split_once('@').unwrap();
    let stem = format!("terraform-provider-{}", address.rsplit('/').next().unwrap());
    let folder = mirror.join(address).join(version).join(platform);
    fs::create_dir_all(&folder).unwrap();
    let suffix = if platform.starts_with("windows") { ".exe" } else { "" };
    write(&folder.join(format!("{stem}_v{version}{suffix}")));
    fs::write(folder.join("LICENSE.txt"), "upstream's licence\n").unwrap();
    match layout {
        Layout::Unpacked => folder,
        Layout::Packed => {
            let archive = mirror.join(address).join(format!("{stem}_{version}_{platform}.zip"));
            let files = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
            run(Command::new("python3").args(["-m", "zipfile", "-c"]).arg(&archive).args(files));
            fs::remove_dir_all(folder).unwrap();
            archive
        }
    }
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.permissions().mode() & 0o111 == 0o111)
}
