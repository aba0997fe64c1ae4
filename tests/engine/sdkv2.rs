//! An SDKv2 provider: blocks, secrets, timeouts, import, explicit providers and state upgrades.

use std::fs;

use serde_json::json;

use crate::plugins::{Runtime, assert_absent, calls, only_record, plain, records, stack};
use crate::support::assert_contains;
use crate::support::engine::{fixture_executable, is_secret};

in_both_runtimes!(
    goes_through_the_life_cycle,
    keeps_secrets_out_of_the_state_and_the_log,
    honours_timeouts,
    imports_what_a_program_can_set,
    serves_two_explicit_providers,
    upgrades_the_state,
);

fn program(wood: &str, colour: &str) -> String {
    format!(
        r#"
resources:
  crate:
    type: depot:Crate
    properties:
      wood: {wood}
      size: 101
      tags: {{snake_case: a, camelCase: b}}
      lid: {{colour: {colour}, hingeCount: 2}}
      straps: [{{material: rope}}, {{material: steel}}]
outputs:
  serial: ${{crate.serial}}"#
    )
}

fn goes_through_the_life_cycle(runtime: Runtime) {
    let stack = stack(plain("depot", runtime));
    assert_contains(&stack.program(&program("oak", "red")).preview(), &["+ 2 to create", "serial: [unknown]"]);
    assert_contains(&stack.up(), &["warning: this crate blocks the aisle"]);
    let (id, record) = only_record(&stack);
    assert_eq!(stack.resource("crate")["id"], id);
    assert_eq!(record["tags"], json!({"snake_case": "a", "camelCase": "b"}));
    assert_eq!(record["lid"], json!([{"colour": "red", "hinge_count": 2}]));
    assert_eq!(record["strap"][1]["material"], "steel");
    let name = record["name"].as_str().unwrap();
    assert!(name.starts_with("crate-") && name.len() == "crate-".len() + 7, "{name}");
    assert_eq!(calls(&stack, "configure")[0], "configure terraform=1.11.0");
    stack.up_unchanged();

    stack.install(plain("depot", runtime.other()));
    stack.up_unchanged();
    stack.install(plain("depot", runtime));

    assert_contains(&stack.program(&program("oak", "blue")).up(), &["~ 1 updated"]);
    let mut drifted = only_record(&stack).1;
    assert_eq!((&drifted["lid"][0]["colour"], &drifted["name"]), (&json!("blue"), &json!(name)));
    drifted["size"] = json!(5);
    fs::write(stack.path(&format!("store/{id}.json")), drifted.to_string()).unwrap();
    stack.refresh();
    assert_eq!(stack.resource("crate")["outputs"]["size"], 5);

    assert_contains(&stack.program(&program("pine", "blue")).up(), &["+-1 replaced"]);
    assert_ne!(only_record(&stack).0, id);
    stack.destroy();
    assert!(records(&stack).is_empty());
}

fn keeps_secrets_out_of_the_state_and_the_log(runtime: Runtime) {
    let mut stack = stack(plain("depot", runtime));
    stack.program(
        r#"
resources:
  depot: {type: pulumi:providers:depot, properties: {passphrase: let-me-in}}
  crate:
    type: depot:Crate
    properties:
      combinationWo: left-then-right
      label: {fn::secret: fragile-china}
      straps: [{pin: four-two-four}]
    options: {provider: "${depot}"}
variables:
  key: {fn::invoke: {function: depot:getKey, arguments: {door: north, wing: east}}}
outputs:
  cutting: ${key.cutting}"#,
    );
    let secrets = [
        "let-me-in",
        "left-then-right",
        "fragile-china",
        "four-two-four",
        "sealed-with-wax",
        "registered-in-ink",
        "cut-for",
    ];
    let output = stack.pulumi(&["up", "--yes", "--skip-preview", "--diff", "--debug"]);
    assert_contains(&output, &["The depot has one wing now."]);
    assert_contains(&stack.env("TF_LOG", "DEBUG").up(), &["with the passphrase [secret]"]);
    assert_absent(&output, &secrets);
    assert_absent(&stack.state(), &secrets);
    assert_eq!(only_record(&stack).1["combination_wo"], "left-then-right");
    assert!(is_secret(&stack.resource("crate")["inputs"]["combinationWo"]));
    assert_eq!(stack.outputs()["cutting"], "cut-for-north");

    assert_absent(&stack.env("TF_LOG", "").up_unchanged(), &["with the passphrase"]);
    assert_absent(&stack.refresh(), &secrets);
    assert_absent(&stack.state(), &secrets);
}

fn honours_timeouts(runtime: Runtime) {
    let stack = stack(plain("depot", runtime));
    let program = |size: u32| {
        format!(
            r#"
resources:
  byOption:
    type: depot:Crate
    properties: {{name: a, size: {size}}}
    options: {{customTimeouts: {{create: 7m, update: 8m, delete: 9m}}}}
  byProperty:
    type: depot:Crate
    properties: {{name: b, timeouts: {{delete: 90m}}}}
  without:
    type: depot:Scale
    options: {{customTimeouts: {{create: 1m}}}}"#
        )
    };
    assert_contains(&stack.program(&program(1)).up(), &["warning: the provider has no create timeout"]);
    stack.up_unchanged();
    stack.program(&program(2)).up();
    stack.destroy();
    let log = calls(&stack, "").join("\n");
    assert_contains(&log, &["create a timeout=7m0s", "update a timeout=8m0s", "delete a timeout=9m0s"]);
    assert_contains(&log, &["create b timeout=5m0s", "delete b timeout=1h30m0s"]);
}

fn imports_what_a_program_can_set(runtime: Runtime) {
    let stack = stack(plain("depot", runtime));
    let record = json!({"name": "old", "size": 0, "sealed": false, "label": "", "lid": [{"colour": "red"}]});
    fs::write(stack.path("store/found.json"), record.to_string()).unwrap();
    stack.pulumi(&[
        "import",
        "--yes",
        "--skip-preview",
        "--protect=false",
        "depot:index/crate:Crate",
        "crate",
        "found",
    ]);
    // `sealed` stays, since its default is true.
    let inputs = json!({"name": "old", "sealed": false, "lid": {"colour": "red"}});
    assert_eq!(stack.resource("crate")["inputs"], inputs);
    stack.program(&format!("resources: {{crate: {{type: depot:Crate, properties: {inputs}}}}}")).up_unchanged();

    stack.program("resources: {seen: {type: depot:Crate, get: {id: found, state: {label: any}}}}\noutputs: {name: \"${seen.name}\"}");
    assert_contains(&stack.preview(), &["name: \"old\""]);
}

fn serves_two_explicit_providers(runtime: Runtime) {
    let stack = stack(plain("depot", runtime));
    stack.program(
        r#"
resources:
  north: {type: pulumi:providers:depot, properties: {owner: Nora}}
  south: {type: pulumi:providers:depot, properties: {owner: Sam}}
  first: {type: depot:Crate, properties: {namePrefix: north-}, options: {provider: "${north}"}}
  second: {type: depot:Crate, options: {provider: "${south}"}}
outputs:
  all: ["${first.owner}", "${second.owner}", "${first.name}"]"#,
    );
    stack.up();
    // An auto-name would conflict with the prefix.
    assert_eq!(stack.outputs()["all"], json!(["Nora", "Sam", "north-unnamed"]));
    stack.up_unchanged();
}

fn upgrades_the_state(runtime: Runtime) {
    let mut stack = stack(plain("depot", runtime));
    let kept = "resources:\n  kept: {type: depot:Scale}";
    stack.program(&format!("{kept}\n  dropped: {{type: depot:Scale}}")).up();
    assert_eq!(stack.resource("kept")["outputs"]["reading"], 2);
    match runtime {
        Runtime::Binary => stack.env("TFBRIDGE_PROVIDER_DEPOT", fixture_executable("depot", 2)),
        Runtime::Linked => stack.env("DEPOT_VERSION", "2.0.0"),
    };
    assert_contains(&stack.program(kept).up(), &["- 1 deleted", "2 unchanged"]);
    stack.refresh();
    assert_eq!(stack.resource("kept")["outputs"]["reading"], 2000);
    stack.destroy();
    assert_eq!(calls(&stack, "delete"), ["delete scale reading=2000"; 2]);
}
