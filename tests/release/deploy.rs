//! From a mirror to `pulumi up`, with the real plugin and the seeded example.

use std::fs;

use crate::build::archive;
use crate::sandbox::{HOST, Layout, RANDOM, Sandbox, publish_real};
use crate::support::engine::Stack;
use crate::support::run;

/// Runs the example as it is, but for the project's name.
pub fn deploy_example(sandbox: &Sandbox, stack: &Stack) {
    stack.program(sandbox.read("examples/basic/Pulumi.yaml").split_once("runtime: yaml\n").unwrap().1);
    stack.up();
    let id = &stack.outputs()["id"];
    assert!(id.as_str().unwrap().len() > 8, "the resource's ID is {id}");
    stack.up_unchanged();
    stack.destroy();
}

pub fn install_and_deploy(sandbox: &Sandbox) {
    let stack = Stack::without_plugin();
    run(sandbox.make(&["install"]).env("PULUMI_HOME", stack.path("home")));
    deploy_example(sandbox, &stack);
}

#[test]
#[ignore = "needs toolchains"]
fn the_release_archive_deploys_on_a_clean_home() {
    let sandbox = Sandbox::with("terraform");
    publish_real(&sandbox.mirror, &format!("{RANDOM}@3.9.0"), Layout::Packed);
    run(&mut sandbox.scaffold(&[RANDOM]));
    sandbox.commit_all();
    run(sandbox.make(&["dist"]).env("PLATFORMS", HOST.replace('_', "-")));
    for gone in [&sandbox.mirror, &sandbox.project.join("bin")] {
        fs::remove_dir_all(gone).unwrap();
    }
    let stack = Stack::without_plugin();
    run(stack
        .command(&["plugin", "install", "resource", "random", "0.1.0"])
        .arg("--file")
        .arg(archive(&sandbox, HOST)));
    deploy_example(&sandbox, &stack);

    // Building leaves no drift, and nothing to commit but Go's own files.
    run(&mut sandbox.make(&["check"]));
    let status = sandbox.git(&["status", "--porcelain"]);
    assert!(
        status.lines().all(|line| line.ends_with("provider/go.mod") || line.ends_with("provider/go.sum")),
        "{status}"
    );
}

#[test]
#[ignore = "needs toolchains"]
fn make_install_is_enough_for_the_example() {
    let sandbox = Sandbox::with("tofu");
    let release = "terraform.io/hashicorp/tls@3.1.0";
    publish_real(&sandbox.dir.join("terraform.d/plugins"), release, Layout::Unpacked);
    run(&mut sandbox.scaffold(&[release]));
    install_and_deploy(&sandbox);
}
