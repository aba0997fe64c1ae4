//! A provider on the newest of HashiCorp's libraries, which the bridge's own server does not compile with.

use std::process::Command;

use tempfile::TempDir;

use crate::support::engine::{Plugin, Stack};
use crate::support::{self, assert_contains, outcome, run};
use crate::{BRIDGE, HASHICORP, archive, offline, write};

#[test]
#[ignore = "needs toolchains"]
fn it_links_on_the_tested_bridge_and_deploys_with_no_flag() {
    let dir = TempDir::new().unwrap();
    let (source, root) = (dir.path().join("source"), dir.path().join("project"));
    for (name, text) in archive(include_str!("fixtures/newest.txt")) {
        write(source.join(name), text);
    }
    let mut new = support::tfbridge();
    new.args(["new", "--runtime", "linked", "--schema"]).arg(source.join("schema.json"));
    let made = outcome(new.arg("--source").arg(&source).arg("--out").arg(&root));
    assert!(made.code == Some(0) && !made.stderr.contains("warning"), "{}", made.stderr);

    let plugin = Plugin::build(&root, None);
    let modules = run(Command::new("go").args(["version", "-m"]).arg(plugin.executable())).replace('\t', " ");
    assert!(!modules.contains("github.com/pulumi/terraform-plugin-sdk"), "{modules}");
    assert_contains(
        &modules,
        &[&format!("{BRIDGE} v3.120.0"), &format!("{HASHICORP}-go v0.31.0"), &format!("{HASHICORP}-framework v1.19.0")],
    );
    for command in ["check", "doctor"] {
        run(offline().args([command, "-C"]).arg(&root));
    }

    let stack = Stack::new(&plugin);
    for (text, status) in [("one", "created one"), ("two", "updated two")] {
        let label = format!("label:\n    type: acme:Label\n    properties: {{ text: {text} }}");
        stack.program(&format!("resources:\n  vm:\n    type: acme:Machine\n  {label}")).up();
        assert_eq!(stack.resource("label")["outputs"]["status"], status);
    }
    assert_eq!(stack.resource("vm")["outputs"]["layout"], "2.41.1");
    stack.destroy();
}
