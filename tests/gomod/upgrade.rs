//! Projects whose pins tfbridge 0.1.1 wrote, for a plugin that compiled the whole bridge.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::source::{SDK_MAIN, checkout, new_linked};
use crate::support::{assert_contains, fail, outcome, run, scaffold};
use crate::{BRIDGE, FORK, HASHICORP, offline, read, schema, write};

/// Gives a project the requires that 0.1.1 wrote in both runtimes, and `more`, in its go.mod and its lock.
fn pin_as_0_1_1(root: &Path, bridge: &str, [pulumi, plugin_go, sdk]: [&str; 3], more: &[String]) {
    let mut lines = vec![
        format!("require {HASHICORP}-go {plugin_go}"),
        format!("require {HASHICORP}-sdk/v2 {sdk}"),
        format!("require {BRIDGE} {bridge}"),
        format!("require github.com/pulumi/pulumi/pkg/v3 {pulumi}"),
        format!("require github.com/pulumi/pulumi/sdk/v3 {pulumi}"),
    ];
    lines.extend_from_slice(more);
    let go_mod = format!("module example.com/pulumi-acme/provider\ngo 1.25.6\n{}\n", lines.join("\n"));
    write(root.join("provider/go.mod"), go_mod);
    let mut lock: toml::Table = read(root.join("tfbridge.lock")).parse().unwrap();
    (lock["pins"]["bridge"], lock["pins"]["provider"]) = (bridge.into(), lines.into());
    write(root.join("tfbridge.lock"), lock.to_string());
}

/// Returns what `regenerate` said on stderr, and the go.mod that it left.
fn upgrade(root: &Path) -> (String, String) {
    let tfbridge = |command| outcome(offline().args([command, "-C"]).arg(root));
    assert_eq!(tfbridge("check").code, Some(1));
    let regenerated = tfbridge("regenerate");
    assert_eq!((regenerated.code, tfbridge("check").code), (Some(0), Some(0)), "{}", regenerated.stderr);
    (regenerated.stderr, read(root.join("provider/go.mod")))
}

fn linked_on_plugin_go_31(dir: &TempDir) -> PathBuf {
    let (source, root) = (checkout(&dir.path().join("source"), "main.go", SDK_MAIN), dir.path().join("project"));
    write(source.join("go.mod"), read(source.join("go.mod")).replace("v0.29.0", "v0.31.0").replace("38.1", "40.1"));
    run(&mut new_linked(&source, &root));
    root
}

#[test]
fn a_project_that_was_given_an_untested_bridge_moves_to_the_tested_one() {
    let dir = TempDir::new().unwrap();
    let root = linked_on_plugin_go_31(&dir);
    let fork = format!("{FORK} v2.0.0-20260318212141-5525259d096b");
    pin_as_0_1_1(&root, "v3.125.0", ["v3.226.0", "v0.31.0", "v2.40.0"], std::slice::from_ref(&fork));
    let (said, go_mod) = upgrade(&root);
    assert_contains(&said, &[&format!("no longer needs `{fork}`")]);
    assert_contains(&go_mod, &[&format!("{BRIDGE} v3.120.0"), "sdk/v3 v3.218.0", "plugin-go v0.31.0", "mux v0.23.1"]);
    assert!(!go_mod.contains("pulumi/terraform-plugin-sdk") && !go_mod.contains("v3.226.0"), "{go_mod}");
}

#[test]
fn requires_that_hooks_may_depend_on_are_left_for_go_to_tidy() {
    let project = scaffold(&schema(), &[]);
    pin_as_0_1_1(&project.root, "v3.120.0", ["v3.218.0", "v0.29.0", "v2.38.1"], &[]);
    let (_, go_mod) = upgrade(&project.root);
    assert_contains(&go_mod, &["pkg/v3 v3.218.0", "sdk/v2 v2.38.1"]);
    assert!(!project.read("tfbridge.lock").contains("pkg/v3"));
}

#[test]
fn an_older_bridge_is_given_up_where_it_was_in_use_and_refused_anywhere_else() {
    let project = scaffold(&schema(), &[]);
    let config = project.read("tfbridge.toml").replace("[plugin]\n", "[plugin]\nbridge-version = \"v3.118.0\"\n");
    write(project.root.join("tfbridge.toml"), config);
    assert_contains(&fail(&mut project.command("regenerate"), 2), &["tfbridge.toml:", "v3.118.0 is too old"]);

    let fork = format!("{FORK} v2.0.0-20250923233607-7f1981c8674a");
    pin_as_0_1_1(&project.root, "v3.118.0", ["v3.209.0", "v0.29.0", "v2.38.1"], &[fork]);
    let asked_again = fail(project.command("regenerate").args(["--bridge-version", "v3.118.0"]), 2);
    assert_contains(&asked_again, &["--bridge-version: bridge v3.118.0 is too old"]);
    let (said, go_mod) = upgrade(&project.root);
    assert_contains(&said, &["`bridge-version` leaves tfbridge.toml"]);
    assert_contains(&go_mod, &[&format!("{BRIDGE} v3.120.0")]);
    assert!(!project.read("tfbridge.toml").contains("v3.118.0"));
}
