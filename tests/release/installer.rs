//! How the workflows, the Action and the hook get tfbridge.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::sandbox::{GIT_ENV, Sandbox, quoted, script};
use crate::support::{self, assert_contains, fail, outcome, repo, run};

const TAG: &str = concat!("v", env!("CARGO_PKG_VERSION"));
const TARGET: &str =
    if cfg!(target_arch = "aarch64") { "aarch64-unknown-linux-musl" } else { "x86_64-unknown-linux-musl" };

/// A Git repository of what the Action and the hook need, with a release, and a later commit on `main`.
struct Home {
    sandbox: Sandbox,
    dir: PathBuf,
    url: String,
}

impl Home {
    fn new() -> Self {
        let mut sandbox = Sandbox::new();
        // A URL cannot have the spaces of the sandbox's own folder.
        let dir = sandbox.dir.with_file_name("tfbridge");
        let project = std::mem::replace(&mut sandbox.project, dir.clone());
        fs::create_dir(&dir).unwrap();
        let files = ["scripts", "templates/repo/tools/install-tfbridge.sh", "Cargo.toml", ".pre-commit-hooks.yaml"];
        run(Command::new("cp").args(["-R", "--parents"]).args(files).arg(&dir).current_dir(repo("")));
        sandbox.commit_all();
        sandbox.git(&["tag", "--annotate", "--message", "Release", TAG]);
        sandbox.git(&["commit", "--quiet", "--allow-empty", "--message", "Later"]);
        sandbox.project = project;

        // The release has a small executable, which starts the one under test.
        script(
            &sandbox.dir.join("tfbridge"),
            &format!("exec {} \"$@\"", quoted(env!("CARGO_BIN_EXE_tfbridge").as_ref())),
        );
        script(&sandbox.bin.join("cargo"), r#"echo "cargo $*""#);
        let home = Self { url: format!("file://{}", dir.display()), sandbox, dir };
        run(home.sandbox.command(repo("scripts/package")).args([TAG, TARGET, "."]).arg(home.release()));
        run(Command::new("sh").args(["-c", "sha256sum -- *.gz > checksums.txt"]).current_dir(home.release()));
        home
    }

    fn release(&self) -> PathBuf {
        self.dir.join("releases/download").join(TAG)
    }
}

#[test]
fn a_workflow_takes_the_released_executable_and_builds_only_without_one() {
    let home = Home::new();
    let Home { sandbox, url, .. } = &home;
    sandbox.scaffold_small(&["--languages", "go"]);
    let root = sandbox.dir.join("cargo home");
    let install = || {
        let mut script = sandbox.in_project("sh", &["tools/install-tfbridge.sh"]);
        script.env("CARGO_HOME", &root);
        script
    };
    assert_contains(&fail(&mut install(), 1), &["tfbridge.toml", "'repository' under [tfbridge]"]);

    sandbox.configure(&[("tfbridge", "repository", url)]);
    assert_eq!(run(&mut install()), "");
    assert_contains(&run(Command::new(root.join("bin/tfbridge")).arg("--version")), &[&TAG[1..]]);

    fs::remove_dir_all(&root).unwrap();
    fs::write(home.release().join(format!("tfbridge-{TAG}-{TARGET}.tar.gz")), "changed").unwrap();
    assert_contains(&fail(&mut install(), 1), &["does not have the checksum"]);
    assert!(!root.exists());

    let built = format!("cargo install --locked --root {} --git {url} --tag {TAG} tfbridge\n", root.display());
    fs::write(home.release().join("checksums.txt"), "0  another machine's\n").unwrap();
    assert_eq!(run(&mut install()), built);
    fs::remove_dir_all(home.release()).unwrap();
    assert_eq!(run(&mut install()), built);
}

#[test]
fn the_action_downloads_a_release_and_builds_any_other_revision() {
    let Home { sandbox, dir, url } = &Home::new();
    let commit = run(Command::new("git").args(["rev-parse", "HEAD^"]).current_dir(dir));
    run(Command::new("git").args(["tag", "v0", commit.trim()]).current_dir(dir));
    for (revision, is_release) in [(TAG, true), (commit.trim(), true), ("v0", true), ("main", false), ("", false)] {
        let mut step = sandbox.command("bash");
        step.arg(dir.join("scripts/action")).arg("install").env("GITHUB_ACTION_PATH", dir).env("RUNNER_TEMP", "runner");
        step.env("GITHUB_SERVER_URL", url.trim_end_matches("/tfbridge")).env("ACTION_REPOSITORY", "tfbridge");
        let said = run(step.env("ACTION_REF", revision));
        assert_eq!(fs::remove_file(sandbox.dir.join("runner/tfbridge/bin/tfbridge")).is_ok(), is_release, "{revision}");
        assert_eq!(said.contains(&format!("--path {}", dir.display())), !is_release, "{revision}: {said}");
    }
}

#[test]
#[ignore = "needs toolchains"]
fn the_pre_commit_hooks_stop_a_stale_commit() {
    let pre_commit = support::toolchain("pre-commit").join("bin/pre-commit");
    let Home { sandbox, url, .. } = &Home::new();
    sandbox.scaffold_small(&["--languages", "go"]);
    let hooks = "[{ id: tfbridge-check }, { id: tfbridge-check-installed }]";
    sandbox.write(".pre-commit-config.yaml", &format!("repos: [{{ repo: '{url}', rev: {TAG}, hooks: {hooks} }}]\n"));
    sandbox.commit_all();
    let cache = sandbox.dir.join("cache");
    run(sandbox.in_project(&pre_commit, &["install"]).env("PRE_COMMIT_HOME", &cache).envs(GIT_ENV));
    let commit = || {
        let mut git = sandbox.in_project("git", &["commit", "--all", "--allow-empty", "--message", "Change"]);
        outcome(git.env("PRE_COMMIT_HOME", &cache).envs(GIT_ENV)).stderr
    };
    let said = commit();
    assert_eq!(said.matches("Passed").count(), 2, "{said}");
    sandbox.git(&["rm", "--quiet", "NOTICE"]);
    let said = commit();
    assert_eq!((said.matches("Failed").count(), said.matches("NOTICE").count()), (2, 2), "{said}");
}
