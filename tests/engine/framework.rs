//! A private Plugin Framework provider whose API hands out a `guid_id`, and which has no `id`.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::plugins::{Runtime, assert_absent, calls, edited, only_record, plain, records, stack};
use crate::support::engine::Stack;
use crate::support::{assert_contains, fail, repo, run};

in_both_runtimes!(goes_through_the_life_cycle, imports_by_its_key);

pub fn program(kind: &str, url: &str) -> String {
    format!(
        r#"
resources:
  machine:
    type: orch:IaasResource
    properties: {{name: web, type: {kind}, url: {url}, bootKeyWo: turn-the-crank}}
    options: {{customTimeouts: {{create: 7m, update: 8m, delete: 9m}}}}
variables:
  login: {{fn::invoke: {{function: orch:getLogin, arguments: {{user: root}}}}}}
outputs:
  guid: ${{machine.guidId}}
  phrase: ${{login.phrase}}"#
    )
}

fn goes_through_the_life_cycle(runtime: Runtime) {
    let stack = stack(plain("orch", runtime));
    assert_contains(&stack.program(&program("vm", "one")).preview(), &["guid  : [unknown]", "phrase: [secret]"]);
    stack.up();
    let (guid, record) = only_record(&stack);
    assert_eq!(stack.outputs(), json!({"guid": guid, "phrase": "open-sesame"}));
    assert_eq!(record["boot_key_wo"], "turn-the-crank");
    assert_absent(&stack.state(), &["turn-the-crank", "open-sesame"]);
    stack.up_unchanged();

    stack.install(plain("orch", runtime.other()));
    stack.up_unchanged();
    stack.install(plain("orch", runtime));

    assert_contains(&stack.program(&program("vm", "two")).up(), &["~ 1 updated"]);
    assert_eq!(only_record(&stack).1["url"], "two");
    assert_contains(&stack.refresh(), &["2 unchanged"]);
    assert_contains(&stack.program(&program("container", "two")).up(), &["+-1 replaced"]);
    let log = calls(&stack, "").join("\n");
    for (call, timeout) in [("create", "7m0s"), ("update", "8m0s"), ("delete", "9m0s")] {
        assert_contains(&log, &[&format!("{call} {guid} timeout={timeout}")]);
    }
    stack.destroy();
    assert!(records(&stack).is_empty());
}

fn imports_by_its_key(runtime: Runtime) {
    let stack = stack(plain("orch", runtime));
    let inputs = json!({"name": "web", "type": "vm", "url": "one"});
    fs::write(stack.path("store/g-1.json"), inputs.to_string()).unwrap();
    stack.program(&format!(
        "resources: {{machine: {{type: orch:IaasResource, properties: {inputs}, options: {{import: g-1}}}}}}"
    ));
    assert_contains(&stack.up(), &["= 1 imported"]);
    let machine = stack.resource("machine");
    assert_eq!((&machine["id"], &machine["outputs"]["guidId"]), (&json!("g-1"), &json!("g-1")));
    stack.up_unchanged();
    stack.destroy();
    assert!(records(&stack).is_empty());
}

/// Runs `untyped/main.go`. YAML would not let wrong inputs reach the plugin, and cannot call a method.
fn untyped_program(stack: &Stack, mode: &str) -> Command {
    let mut go = stack.tool("go");
    go.args(["run", "-C"]).arg(repo("tests/engine/untyped")).args([".", mode]);
    go.env("CGO_ENABLED", "0").env("TMPDIR", stack.path("home"));
    go
}

#[test]
#[ignore = "needs toolchains"]
fn wrong_inputs_are_refused_by_name_and_terraform_config_answers() {
    let stack = stack(plain("orch", Runtime::Binary));
    let refusals = ["`guidId` is computed by the provider", "`colour` is not a property", "`url` must be a string"];
    assert_contains(&fail(&mut untyped_program(&stack, "wrong-inputs"), 1), &refusals);
    assert!(records(&stack).is_empty());

    run(&mut untyped_program(&stack, "terraform-config"));
    assert_eq!(stack.outputs()["config"], json!({"result": {"directory": "there"}}));
}

#[test]
#[ignore = "needs toolchains"]
fn the_config_can_name_the_id() {
    let plugin =
        edited("orch", "orch-id", |project| project.configure("[resources.orch_iaas_resource]\nid = \"guid_id\""));
    let stack = stack(plugin);
    stack.program(&program("vm", "one")).up();
    assert_eq!(stack.resource("machine")["id"], only_record(&stack).0);
}
