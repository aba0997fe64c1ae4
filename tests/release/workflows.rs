//! The generated workflows, and the scripts that they call.

use std::fs;
use std::process::Command;

use crate::sandbox::{GIT_ENV, HOST, Layout, RANDOM, Sandbox, launcher, publish, quoted, script};
use crate::support::{self, assert_contains, fail, outcome, run};

const TFBRIDGE_URL: &str = "https://git.example.com/tools/tfbridge";
const UPSTREAM_URL: &str = "https://example.invalid/$HOME/a;b&c/(d)";

/// Runs actionlint, with shellcheck, on every workflow, and shellcheck on every script.
pub fn lint(sandbox: &Sandbox) {
    let tools = support::toolchain("actionlint").join("package/bin");
    let files = |dir: &str| fs::read_dir(sandbox.project.join(dir)).unwrap().map(|entry| entry.unwrap().path());
    let mut actionlint = sandbox.in_project(tools.join("actionlint"), &["-shellcheck"]);
    run(actionlint.arg(tools.join("shellcheck")).args(files(".github/workflows")));
    // SC2016 is about a `$` in single quotes, which is how text stays text.
    let mut shellcheck = sandbox.in_project(tools.join("shellcheck"), &["--exclude=SC2016"]);
    run(shellcheck.args(files("tools").filter(|path| path.is_file())));
}

#[test]
#[ignore = "needs toolchains"]
fn every_kind_of_project_passes_actionlint() {
    for languages in ["nodejs,python,dotnet,go", "python", "go"] {
        let sandbox = Sandbox::new();
        sandbox.scaffold_small(&["--languages", languages]);
        lint(&sandbox);
        let release = sandbox.read(".github/workflows/release.yml");
        for language in ["nodejs", "python", "dotnet", "go"] {
            assert_eq!(release.contains(&format!("publish-{language}:")), languages.contains(language));
        }
    }
    let sandbox = Sandbox::new();
    sandbox.scaffold_small(&[]);
    sandbox.configure(&[
        ("upstream", "address", "registry.opentofu.org/acme/random"),
        ("tfbridge", "repository", TFBRIDGE_URL),
    ]);
    assert_contains(&sandbox.read(".github/workflows/upstream.yml"), &["setup-opentofu"]);
    lint(&sandbox);
    sandbox.configure(&[("upstream", "binary", "a path/${{ secrets.NPM_TOKEN }}")]);
    assert!(!sandbox.read(".github/workflows/build.yml").contains("setup-opentofu"));
    lint(&sandbox);
}

#[test]
fn tfbridge_is_installed_only_from_the_place_that_the_config_names() {
    let sandbox = Sandbox::new();
    sandbox.scaffold_small(&[]);
    script(&sandbox.bin.join("cargo"), r#"printf '%s\n' "$@""#);
    let install = || sandbox.in_project("sh", &["tools/install-tfbridge.sh"]);
    assert_contains(&fail(&mut install(), 1), &["tfbridge.toml", "'repository' under [tfbridge]"]);

    sandbox.configure(&[("tfbridge", "repository", TFBRIDGE_URL)]);
    let tag = concat!("v", env!("CARGO_PKG_VERSION"));
    let arguments = run(&mut install());
    assert_eq!(
        Vec::from_iter(arguments.lines()),
        ["install", "--locked", "--git", TFBRIDGE_URL, "--tag", tag, "tfbridge"]
    );
}

#[test]
#[ignore = "needs toolchains"]
fn a_bump_opens_one_pull_request_with_the_diff() {
    let sandbox = Sandbox::with("terraform");
    publish(&sandbox.mirror, &format!("{RANDOM}@3.1.0"), HOST, Layout::Unpacked, &launcher("3.1.0"));
    run(&mut sandbox.scaffold(&[RANDOM]));
    sandbox.commit_all();
    run(sandbox.command("git").args(["init", "--quiet", "--bare", "origin"]));
    sandbox.git(&["remote", "add", "origin", "../origin"]);
    let requests = sandbox.dir.join("pull request");
    let gh = format!(
        "case $2 in\nlist) if [ -e {0} ]; then echo 1; else echo 0; fi ;;\ncreate) (echo \"$4: $6\"; cat \"$8\") >> {0} ;;\nesac",
        quoted(&requests)
    );
    script(&sandbox.bin.join("gh"), &gh);
    script(&sandbox.bin.join("make"), "exit 2");
    let bump = || run(sandbox.in_project("sh", &["tools/bump-upstream.sh"]).envs(GIT_ENV));

    assert_contains(&bump(), &["3.1.0 is upstream's newest version"]);
    assert!(!requests.exists());

    publish(&sandbox.mirror, &format!("{RANDOM}@3.9.0"), HOST, Layout::Packed, &launcher("3.9.0"));
    bump();
    let request = fs::read_to_string(&requests).unwrap();
    assert_contains(&request, &["upstream-3.9.0: Update the upstream provider to 3.9.0", "Bytes", "does not build"]);
    let changed = sandbox.git(&["diff", "--name-only", "main", "origin/upstream-3.9.0"]);
    assert_contains(&changed, &["tfbridge.toml", "tfbridge.lock", "schema.json"]);
    // A workflow's own token may not push a change to a workflow.
    assert!(!changed.contains(".github/"), "{changed}");

    sandbox.git(&["checkout", "--quiet", "main"]);
    assert_contains(&bump(), &["already a pull request"]);
    assert_eq!(fs::read_to_string(&requests).unwrap(), request);
}

#[test]
#[ignore = "needs toolchains"]
fn a_linked_bump_falls_back_on_a_clone_of_the_newest_tag() {
    let mut sandbox = Sandbox::new();
    let project = std::mem::replace(&mut sandbox.project, sandbox.dir.join("upstream"));
    sandbox.write("go.mod", "");
    sandbox.commit_all();
    for tag in ["v3.9.0", "v3.10.0", "v4.0.0-beta.1"] {
        sandbox.git(&["tag", tag]);
    }
    let upstream = std::mem::replace(&mut sandbox.project, project);
    sandbox.scaffold_linked();
    sandbox.configure(&[("upstream", "repository", UPSTREAM_URL)]);
    lint(&sandbox);

    let refuses_latest = r#"[ "$6" != latest ] && echo "$6 $7" > asked && ls "$8" >> asked"#;
    script(&sandbox.bin.join("tfbridge"), refuses_latest);
    let mut bump = sandbox.in_project("sh", &["tools/bump-upstream.sh"]);
    bump.env("GIT_CONFIG_COUNT", "1").env("GIT_CONFIG_KEY_0", format!("url.{}.insteadOf", upstream.display()));
    run(bump.env("GIT_CONFIG_VALUE_0", UPSTREAM_URL).env("GIT_ALLOW_PROTOCOL", "file"));
    assert_eq!(sandbox.read("asked"), "3.10.0 --source\ngo.mod\n");
}

#[test]
#[ignore = "needs toolchains"]
fn the_release_workflow_publishes_only_a_recorded_version_that_is_high_enough() {
    let sandbox = Sandbox::new();
    sandbox.scaffold_small(&[&format!("{RANDOM}@1.0.0"), "--repository", "github.com/acme/pulumi-random"]);
    let workflow = sandbox.read(".github/workflows/release.yml");
    let steps =
        workflow.split_once("      - run: tfbridge check").unwrap().1.split_once("      - id: platforms").unwrap().0;
    let commands =
        steps.lines().filter_map(|line| line.strip_prefix("      - run: ").or(line.strip_prefix("          ")));
    let gate = commands.collect::<Vec<_>>().join("\n");
    let push_tag = |tag: &str| {
        sandbox.commit_all();
        let verdict = outcome(sandbox.in_project("sh", &["-ec", &gate]).env("TAG", tag));
        sandbox.git(&["stash", "--quiet", "--include-untracked"]);
        (verdict.code != Some(0)).then(|| verdict.stdout + &verdict.stderr)
    };
    let record = || run(&mut sandbox.in_project("tfbridge", &["release"]));

    assert_contains(&push_tag("v0.1.0").unwrap(), &["::error::Nothing was published. Run 'tfbridge release'"]);
    record();
    assert_eq!(push_tag("v0.1.0"), None);

    sandbox.write("tfbridge.toml", &(sandbox.read("tfbridge.toml") + "\n[resources.random_pet]\nname = 'Cat'\n"));
    sandbox.configure(&[("package", "version", "0.1.1")]);
    assert_contains(&push_tag("v0.1.1").unwrap(), &["0.1.1 is too low", "0.2.0"]);
    sandbox.configure(&[("package", "version", "0.2.0")]);
    record();
    assert_eq!(push_tag("v0.2.0"), None);
}

#[test]
fn a_clone_with_autocrlf_is_clean() {
    let mut sandbox = Sandbox::new();
    sandbox.scaffold_small(&[]);
    sandbox.commit_all();
    assert_eq!(sandbox.git(&["status", "--porcelain", "--ignored"]), "", "a generated file is ignored");
    sandbox.git(&["clone", "--quiet", "--config", "core.autocrlf=true", ".", "../clone"]);
    sandbox.project = sandbox.dir.join("clone");
    assert!(!sandbox.git(&["ls-files", "--eol"]).contains("w/crlf"));
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
    run(&mut sandbox.in_project("tfbridge", &["check"]));
}

#[test]
fn the_dev_container_has_the_workflows_versions() {
    let sandbox = Sandbox::new();
    sandbox.scaffold_small(&[]);
    let container: serde_json::Value = serde_json::from_str(&sandbox.read(".devcontainer/devcontainer.json")).unwrap();
    let workflow = sandbox.read(".github/workflows/build.yml");
    for (feature, key) in [
        ("go:1", "go-"),
        ("node:1", "node-"),
        ("python:1", "python-"),
        ("dotnet:2", "dotnet-"),
        ("terraform:1", "terraform_"),
    ] {
        let version = &container["features"][format!("ghcr.io/devcontainers/features/{feature}")]["version"];
        assert_contains(&workflow, &[&format!("{key}version: {version}")]);
    }
}

#[test]
#[ignore = "needs toolchains"]
fn the_build_program_is_formatted_as_generated() {
    let sandbox = Sandbox::new();
    sandbox.scaffold_small(&[]);
    assert_eq!(run(Command::new("gofmt").arg("-l").arg(sandbox.project.join("tools"))), "");
}
