//! From a mirror to `pulumi up`, with the real plugin and the seeded example.

use std::fs;

use crate::build::{archive, unpack};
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
fn the_release_archive_and_make_install_each_deploy_on_a_clean_home() {
    let sandbox = Sandbox::with("terraform");
    publish_real(&sandbox.mirror, &format!("{RANDOM}@3.9.0"), Layout::Packed);
    run(&mut sandbox.scaffold(&[RANDOM]));
    sandbox.commit_all();
    run(sandbox.make(&["dist"]).env("PLATFORMS", HOST.replace('_', "-")));
    fs::remove_dir_all(sandbox.project.join("bin")).unwrap();
    let mirror_away = sandbox.dir.join("elsewhere");
    fs::rename(&sandbox.mirror, &mirror_away).unwrap();
    let stack = Stack::without_plugin();
    run(stack
        .command(&["plugin", "install", "resource", "random", "0.1.0"])
        .arg("--file")
        .arg(archive(&sandbox, HOST)));
    deploy_example(&sandbox, &stack);

    // Go links nothing if the output is already up to date, so the archive's plugin saves a second link.
    let plugin = "pulumi-resource-random";
    fs::create_dir(sandbox.project.join("bin")).unwrap();
    fs::rename(unpack(&sandbox, HOST).join(plugin), sandbox.project.join("bin").join(plugin)).unwrap();
    fs::create_dir(sandbox.dir.join("terraform.d")).unwrap();
    fs::rename(mirror_away, sandbox.dir.join("terraform.d/plugins")).unwrap();
    fs::create_dir(&sandbox.mirror).unwrap();
    install_and_deploy(&sandbox);

    // Building leaves no drift, and nothing to commit but Go's own files.
    run(&mut sandbox.make(&["check"]));
    let status = sandbox.git(&["status", "--porcelain"]);
    assert!(
        status.lines().all(|line| line.ends_with("provider/go.mod") || line.ends_with("provider/go.sum")),
        "{status}"
    );
}
