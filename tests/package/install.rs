//! Installing tfbridge in each documented way, and following the README with it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::support::{assert_contains, provider_executable, repo, run, toolchain};

/// A command whose `cargo` builds in one folder that all of these tests share.
fn sharing_builds(program: &str) -> Command {
    let mut command = Command::new(program);
    command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("install"));
    command
}

/// Installs with `arguments` for cargo, then runs the main job with nothing but the executable at hand.
fn install_and_scaffold(dir: &Path, arguments: &[&str]) {
    run(sharing_builds("cargo").args(["install", "--locked", "--root"]).arg(dir).args(arguments).current_dir(dir));
    fs::copy(repo("examples/garden.json"), dir.join("garden.json")).unwrap();
    let installed = |args: &[&str]| run(Command::new(dir.join("bin/tfbridge")).args(args).current_dir(dir).env_clear());
    assert_contains(&installed(&["new", "--schema", "garden.json"]), &["Created pulumi-garden"]);
    // The executable under test finds no drift, so the installed one has every template.
    run(crate::support::tfbridge().args(["check", "-C", "pulumi-garden"]).current_dir(dir));
}

/// A Git repository with the files of this one as they are now, committed or not.
fn checkout(dir: &Path) -> PathBuf {
    let clone = dir.join("tfbridge");
    let listed = run(Command::new("git")
        .args(["ls-files", "-z", "--cached", "--others", "--exclude-standard"])
        .current_dir(repo("")));
    for path in listed.split_terminator('\0').filter(|path| repo(path).is_file()) {
        fs::create_dir_all(clone.join(path).parent().unwrap()).unwrap();
        fs::copy(repo(path), clone.join(path)).unwrap();
    }
    let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    for args in [&["init", "--quiet"][..], &["add", "--all", "--force"], &["commit", "--quiet", "--message=Copy"]] {
        run(Command::new("git").args(identity).args(args).current_dir(&clone));
    }
    clone
}

/// The `sh` blocks of the README.
fn readme_blocks() -> Vec<String> {
    let readme = fs::read_to_string(repo("README.md")).unwrap();
    readme.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
}

/// One test, since the steps share a build folder. Only the extended test below pays for optimising.
#[test]
#[ignore = "needs toolchains"]
fn the_git_repository_installs_and_the_readmes_commands_run() {
    let (dir, from_git) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let clone = checkout(dir.path());
    install_and_scaffold(from_git.path(), &["--debug", "--git", &format!("file://{}", clone.display())]);
    follow_the_readme(dir.path(), &clone);
}

#[test]
fn the_crate_has_every_file_that_is_compiled_in() {
    let listed = |program: &str, args: &[&str]| run(Command::new(program).args(args).current_dir(repo("")));
    let packed = listed("cargo", &["package", "--list", "--locked", "--allow-dirty"]);
    let needed = listed("git", &["ls-files", "src", "templates", "sdk-templates", "build.rs"]);
    let missing: Vec<_> = needed.lines().filter(|path| !packed.lines().any(|line| line == *path)).collect();
    assert!(needed.lines().count() > 100 && missing.is_empty(), "{missing:?}");
}

mod extended {
    use super::*;

    #[test]
    #[ignore = "takes minutes"]
    fn the_crate_installs_optimised() {
        let dir = TempDir::new().unwrap();
        let package = ["package", "--locked", "--no-verify", "--target-dir"];
        run(Command::new("cargo").args(package).arg(dir.path()).current_dir(checkout(dir.path())));
        let name = concat!("tfbridge-", env!("CARGO_PKG_VERSION"));
        run(Command::new("tar").args(["-xf", &format!("package/{name}.crate")]).current_dir(dir.path()));
        install_and_scaffold(dir.path(), &["--path", name]);
    }
}

fn follow_the_readme(dir: &Path, clone: &Path) {
    // The user's Terraform gets providers from a mirror here, and from nowhere else.
    let platform = if cfg!(target_arch = "aarch64") { "linux_arm64" } else { "linux_amd64" };
    let package = dir.join("mirror/registry.terraform.io/hashicorp/random/3.9.0").join(platform);
    fs::create_dir_all(&package).unwrap();
    fs::copy(provider_executable("random", "3.9.0"), package.join("terraform-provider-random_v3.9.0")).unwrap();
    let mirror = serde_json::json!(dir.join("mirror"));
    fs::write(
        dir.join("cli.tfrc"),
        format!("provider_installation {{\n  filesystem_mirror {{ path = {mirror} }}\n}}\n"),
    )
    .unwrap();
    fs::create_dir(dir.join("state")).unwrap();

    // This test is running under the README's own test command.
    let commands = readme_blocks().concat();
    let (tests, others): (Vec<_>, Vec<_>) = commands.lines().partition(|line| line.starts_with("scripts/test"));
    assert_eq!(tests.len(), 1);
    assert_contains(&fs::read_to_string(repo(".ci/run")).unwrap(), &["scripts/test"]);

    let folders = [dir.join("bin"), toolchain("terraform").join("bin"), toolchain("pulumi").join("bin")];
    let path =
        std::env::join_paths(folders.into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())))
            .unwrap();
    let mut shell = sharing_builds("bash");
    shell.args(["-euc", &others.join("\n")]).current_dir(clone).env("PATH", path).env("CARGO_INSTALL_ROOT", dir);
    shell.env("TF_CLI_CONFIG_FILE", dir.join("cli.tfrc")).env("CHECKPOINT_DISABLE", "1").env("NO_COLOR", "1");
    shell.env("PULUMI_HOME", dir.join("pulumi")).env("PULUMI_BACKEND_URL", format!("file://{}/state", dir.display()));
    shell.env("PULUMI_CONFIG_PASSPHRASE", "test").env("PULUMI_SKIP_UPDATE_CHECK", "true");
    shell.env("PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION", "true");
    assert_contains(&run(&mut shell), &["Created pulumi-garden", "Created pulumi-random", "2 created"]);
}
