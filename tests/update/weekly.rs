//! The generated weekly bump, from an untouched `new`, with stand-ins for the registry and GitHub.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::fixture::{broken_version, first_version, write_schema};
use crate::support::{Scaffold, assert_contains, fail, repo, run};

/// A project in Git, on the older of two releases.
pub struct Weekly {
    pub project: Scaffold,
    bin: PathBuf,
}

impl Weekly {
    /// Each release is a version and its schema's file. `flags` are for `new`.
    pub fn new(releases: [(&str, &Path); 2], flags: &[&str]) -> Self {
        let dir = TempDir::new().unwrap();
        let (bin, root) = (dir.path().join("bin"), dir.path().join("project"));
        fs::create_dir_all(bin.join("releases")).unwrap();
        fs::create_dir(&root).unwrap();
        for tool in ["terraform", "gh", "make"] {
            symlink(repo("tests/fixtures/stand-ins").join(tool), bin.join(tool)).unwrap();
        }
        symlink(env!("CARGO_BIN_EXE_tfbridge"), bin.join("tfbridge")).unwrap();
        for (version, schema) in releases {
            symlink(schema, bin.join(format!("releases/{version}.json"))).unwrap();
        }
        fs::write(bin.join("newest"), releases[1].0).unwrap();

        let weekly = Self { project: Scaffold { dir, root, summary: String::new() }, bin };
        let address = run(Command::new("jq").args(["-j", ".provider_schemas | keys[0]"]).arg(releases[0].1));
        weekly.run(&format!("tfbridge new {address}@{} --out . {}", releases[0].0, flags.join(" ")));
        weekly.run("git init -q -b main && git init -q --bare ../origin && git remote add origin ../origin");
        weekly.commit();
        weekly
    }

    /// A shell command in the project.
    pub fn shell(&self, line: &str) -> Command {
        let inherited = env::var_os("PATH").unwrap();
        let path = env::join_paths([self.bin.clone()].into_iter().chain(env::split_paths(&inherited))).unwrap();
        let mut shell = Command::new("sh");
        shell
            .args(["-c", line])
            .current_dir(&self.project.root)
            .env("PATH", path)
            .env("GIT_CONFIG_GLOBAL", "/dev/null");
        for role in ["AUTHOR", "COMMITTER"] {
            shell.env(format!("GIT_{role}_NAME"), "test").env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        shell
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        run(&mut self.shell(line))
    }

    fn commit(&self) {
        self.run("git add --all && git -c gc.auto=0 commit -qm 'Work on it'");
    }

    /// Runs the script, and returns the pull request. Its branch stays checked out.
    #[track_caller]
    pub fn bump(&self) -> String {
        self.run("sh tools/bump-upstream.sh");
        assert_eq!(
            self.run("git status --porcelain && git diff --stat HEAD \"origin/$(git branch --show-current)\""),
            ""
        );
        fs::read_to_string(self.bin.join("pull-request")).unwrap()
    }
}

pub fn between(old: &Value, new: &Value) -> (Weekly, TempDir) {
    let dir = TempDir::new().unwrap();
    let (old, new) = (write_schema(dir.path(), "1.json", old), write_schema(dir.path(), "2.json", new));
    (Weekly::new([("1.0.0", &old), ("2.0.0", &new)], &["--languages", "python"]), dir)
}

#[test]
#[ignore = "needs toolchains"]
fn credentials_follow_upstream_into_the_pull_request() {
    let (mut old, mut new) = (first_version(), broken_version());
    old["provider"] = json!({ "registry": { "password": "string optional" } });
    new["provider"] = json!({ "login": { "api_key": "string optional" } });
    let (weekly, _schemas) = between(&old, &new);
    let request = weekly.bump();
    assert_contains(&request, &["provider to 2.0.0\n", "### Breaking changes", "- `provider.login.api_key`\n"]);
    weekly.project.assert_clean();
}

#[test]
#[ignore = "needs toolchains"]
fn a_bump_that_stops_still_opens_a_pull_request_whose_advice_works() {
    let (weekly, _schemas) = between(&first_version(), &json!({ "p_box": { "id": "string computed" } }));
    let overrides = "[resources]\np_old.name = 'Relic'\np_box.properties.size.name = 'volume'";
    weekly.project.configure(overrides);
    weekly.commit();

    let request = weekly.bump();
    assert_contains(&request, &["needs your help", "no resource matches `p_old`", "of `p_box` matches `size`"]);
    assert_eq!(weekly.project.findings(1)[0], "upstream-version tfbridge.toml");
    weekly.project.replace("tfbridge.toml", overrides, "");
    weekly.run(request.lines().find(|line| line.starts_with("    tfbridge regenerate")).unwrap());
    weekly.project.assert_clean();
    assert_contains(&weekly.project.read("tfbridge.lock"), &["h1:2.0.0"]);
}

#[test]
#[ignore = "needs toolchains"]
fn a_registry_that_fails_fails_the_job() {
    let (weekly, _schemas) = between(&first_version(), &first_version());
    fs::remove_file(weekly.bin.join("releases/2.0.0.json")).unwrap();
    assert_contains(&fail(&mut weekly.shell("sh tools/bump-upstream.sh"), 2), &["could not install"]);
    assert!(!weekly.bin.join("pull-request").exists());
}
