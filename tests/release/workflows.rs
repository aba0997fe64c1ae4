//! The generated workflows, and the scripts that they call.

use std::fs;

use crate::sandbox::{GIT_ENV, HOST, Layout, RANDOM, Sandbox, launcher, publish, quoted, script};
use crate::support::{self, assert_contains, run};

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
    let scripts = walkdir::WalkDir::new(&sandbox.project).into_iter().map(|entry| entry.unwrap().into_path());
    run(shellcheck.args(scripts.filter(|path| path.extension().is_some_and(|extension| extension == "sh"))));
}

#[test]
#[ignore = "needs toolchains"]
fn every_kind_of_project_passes_actionlint() {
    for languages in ["nodejs,python,dotnet,go", "python"] {
        let sandbox = Sandbox::new();
        sandbox.scaffold_small(&["--languages", languages]);
        lint(&sandbox);
        let release = sandbox.read(".github/workflows/release.yml");
        for language in ["nodejs", "python", "dotnet", "go"] {
            assert_eq!(release.contains(&format!("publish-{language}:")), languages.contains(language));
        }
    }
    let sandbox = Sandbox::new();
    sandbox.scaffold_small(&["--languages", "go"]);
    assert_eq!(run(&mut sandbox.in_project("gofmt", &["-l", "tools"])), "");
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
