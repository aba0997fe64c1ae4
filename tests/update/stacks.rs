//! Stacks that were deployed before a bump, on the real engine.

use std::process::Command;

use serde_json::json;
use tempfile::TempDir;

use crate::fixture::{lines, report};
use crate::support::engine::{Plugin, Stack, fixture, fixture_executable};
use crate::support::{provider_executable, released_schema, run, scaffold};

const CRATE: &str = "
resources:
  box:
    type: depot:Crate
    properties:
      name: box
      lid: { colour: red, hingeCount: 2 }
      straps: [{ material: hemp }]
outputs:
  colour: ${box.lid.colour}
  material: ${box.straps[0].material}
";

#[test]
#[ignore = "needs toolchains"]
fn a_stack_shows_no_change_after_its_blocks_flip_upstream() {
    let project = scaffold(&fixture("depot").join("schema.json"), &[]);
    let mut stack = Stack::new(&Plugin::assemble(&project.root, &fixture_executable("depot", 1)));
    run(Command::new("go").args(["mod", "tidy"]).current_dir(project.root.join("provider")));
    project.assert_clean();
    let depot = TempDir::new().unwrap();
    stack.env("DEPOT_DIRECTORY", depot.path()).program(CRATE).up();

    let tidied = project.read("provider/go.mod");
    let found = report(project.command("regenerate").arg("--schema").arg(fixture("depot").join("schema-2.json")), 0);
    assert_eq!(lines(&found["kept"], &["terraform", "value"]), ["depot_crate.lid single", "depot_crate.strap list"]);
    assert_eq!(project.read("provider/go.mod"), tidied);
    stack.install(&Plugin::assemble(&project.root, &fixture_executable("depot", 2)));
    stack.up_unchanged();
    stack.pulumi(&["refresh", "--yes", "--skip-preview", "--diff", "--expect-no-changes"]);
    assert_eq!(stack.outputs(), json!({ "colour": "red", "material": "hemp" }));
    stack.program(&CRATE.replace("red", "blue")).up();
    assert_eq!(stack.outputs()["colour"], "blue");

    // At a major version the program follows upstream's shapes, and the crate stays as it is.
    run(project.command("regenerate").args(["--drop-kept", "--allow-breaking"]));
    stack.install(&Plugin::assemble(&project.root, &fixture_executable("depot", 2)));
    let flipped = "resources:\n  box:\n    type: depot:Crate\n    properties:\n      name: box\n      \
        lids: [{ colour: blue, hingeCount: 2 }]\n      strap: { material: hemp }";
    let id = stack.resource("box")["id"].clone();
    let output = stack.program(flipped).up();
    assert!(!output.contains("updated") && stack.resource("box")["id"] == id, "{output}");
    stack.destroy();
    project.assert_clean();
}

const RANDOM: &str = "
resources:
  pet: { type: random:Pet, properties: { length: 3, keepers: { a: b } } }
  password: { type: random:Password, properties: { length: 20, number: true } }
  string: { type: random:String, properties: { length: 12, special: false } }
  integer: { type: random:Integer, properties: { min: 1, max: 1000000 } }
  bytes: { type: random:Id, properties: { byteLength: 8 } }
  uuid: { type: random:Uuid }
  shuffle: { type: random:Shuffle, properties: { inputs: [a, b, c, d, e] } }
outputs:
  values: ['${pet.id}', '${password.result}', '${string.result}', '${integer.result}', '${bytes.hex}', '${uuid.result}', '${shuffle.results}']
";

#[test]
#[ignore = "needs toolchains"]
fn a_stack_from_random_3_1_survives_the_bump_to_3_9() {
    let project = scaffold(&released_schema("random-3.1.0"), &["random@3.1.0"]);
    let stack = Stack::new(&Plugin::assemble(&project.root, &provider_executable("random", "3.1.0")));
    stack.program(RANDOM).up();
    let values = stack.outputs();

    project.replace("tfbridge.toml", "version = \"0.1.0\"", "version = \"0.2.0\"");
    run(project
        .command("regenerate")
        .arg("--schema")
        .arg(released_schema("random-3.9.0"))
        .args(["--upstream-version", "3.9.0"]));
    stack.install(&Plugin::assemble(&project.root, &provider_executable("random", "3.9.0")));
    stack.up_unchanged();
    stack.refresh();
    stack.up_unchanged();
    assert_eq!(stack.outputs(), values);
    assert!(stack.resource("pet")["provider"].as_str().unwrap().contains("default"));
    stack.destroy();
    project.assert_clean();
}
