//! What this repository offers to others: the GitHub Action and its release archive.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::sandbox::{Sandbox, script};
use crate::support::{assert_contains, fail, outcome, repo, run};
use crate::workflows::lint;

const SCHEMA: &str = "provider/cmd/pulumi-resource-random/schema.json";

#[test]
fn the_action_tells_stale_from_breaking() {
    let sandbox = Sandbox::new();
    sandbox.scaffold_small(&[]);
    fs::create_dir_all(sandbox.dir.join("tfbridge/bin")).unwrap();
    symlink(env!("CARGO_BIN_EXE_tfbridge"), sandbox.dir.join("tfbridge/bin/tfbridge")).unwrap();
    let step = |name: &str, inputs: &[(&str, &str)]| {
        let output = sandbox.dir.join("output");
        fs::write(&output, "").unwrap();
        let mut command = sandbox.command("bash");
        command.arg(repo("scripts/action")).arg(name).env("GITHUB_ACTION_PATH", repo("")).env("GITHUB_OUTPUT", &output);
        command.env("RUNNER_TEMP", &sandbox.dir).envs([("DIRECTORY", "my project"), ("SCHEMA", ""), ("AGAINST", "")]);
        (outcome(command.envs(inputs.iter().copied())).code.unwrap(), fs::read_to_string(output).unwrap())
    };
    assert_eq!(step("key", &[]).1.trim_end().strip_prefix("key=").map(str::len), Some(40));
    assert_eq!(step("check", &[("SCHEMA", "schema.json")]), (0, "result=current\n".into()));
    assert_eq!(step("check", &[("DIRECTORY", "nowhere")]), (2, "result=failed\n".into()));

    fs::write(sandbox.dir.join("last release.json"), sandbox.read(SCHEMA).replace("pet:Pet", "cat:Cat")).unwrap();
    assert_eq!(step("check", &[("AGAINST", "last release.json")]), (3, "result=breaking\n".into()));
    sandbox.write("Makefile", "");
    assert_eq!(step("check", &[]), (1, "result=stale\n".into()));
}

#[test]
#[ignore = "needs toolchains"]
fn a_workflow_that_uses_the_action_passes_actionlint() {
    let sandbox = Sandbox::new();
    sandbox.scaffold_small(&[]);
    sandbox.commit_all();
    sandbox.write("tfbridge/action.yml", &fs::read_to_string(repo("action.yml")).unwrap());
    let workflow = "
on: push
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - id: tfbridge
        uses: ./tfbridge
        with: { directory: a, schema: b, against: c }
      - if: steps.tfbridge.outputs.result == 'stale'
        run: echo stale
";
    sandbox.write(".github/workflows/user.yml", workflow);
    lint(&sandbox);
}

#[test]
fn our_own_release_archive_runs() {
    let sandbox = Sandbox::new();
    // Compressing the real executable would take seconds.
    fs::create_dir(sandbox.dir.join("build")).unwrap();
    script(&sandbox.dir.join("build/tfbridge"), "echo runs");
    let package = |tag: &str| {
        let mut command = sandbox.command(repo("scripts/package"));
        command.args([tag, "some-target"]).args(["build", "out"]);
        command
    };
    assert_contains(&fail(&mut package("v9.9.9"), 1), &["v9.9.9", "Cargo.toml"]);
    let version = env!("CARGO_PKG_VERSION");
    run(&mut package(&format!("v{version}")));
    run(sandbox.command("tar").arg("-xzf").arg(format!("out/tfbridge-v{version}-some-target.tar.gz")));
    assert_eq!(run(&mut Command::new(sandbox.dir.join("tfbridge"))), "runs\n");
    assert!(sandbox.dir.join("LICENSE").is_file());
}
