//! Provider functions' signatures, and the types that facts give: integers, single values and enums.

use serde_json::{Value, json};

use crate::fixture::{SCHEMA, lines, project_of, report};
use crate::support::engine::{fixture, fixture_executable};
use crate::support::{Scaffold, assert_contains, run, scaffold, tfbridge};

const FACTS: &str = ".tfbridge/upstream-facts.json";

fn found(report: &Value) -> Vec<String> {
    lines(&report["changes"], &["severity", "kind", "message"])
}

fn kept(report: &Value) -> Vec<String> {
    lines(&report["kept"], &["terraform", "kind", "value"])
}

/// `parameters` are names, each a string. One that ends in `?` takes null, and one that ends in `*` is variadic.
fn with_function(parameters: &str, returns: Value) -> Value {
    let mut function = json!({ "return_type": returns, "parameters": [] });
    for word in parameters.split_whitespace() {
        let mut parameter =
            json!({ "name": word.trim_end_matches(['?', '*']), "type": "string", "is_nullable": word.ends_with('?') });
        if word.ends_with('*') {
            function["variadic_parameter"] = parameter.take();
        } else {
            function["parameters"].as_array_mut().unwrap().push(parameter);
        }
    }
    json!({ "p_a": {}, "function.fold": function })
}

#[test]
fn a_function_breaks_where_a_call_would() {
    let old = with_function("text width", json!("string"));
    let object = json!(["object", { "result": "string" }]);
    let cases = [
        ("width text", json!("string"), "its positional parameters were `(text, width)` and are now `(width, text)`"),
        ("text width fill?", json!("string"), "were `(text, width)` and are now `(text, width, fill)`"),
        ("text width rest*", json!("string"), "were `(text, width)` and are now `(text, width, rest)`"),
        ("text", json!("string"), "were `(text, width)` and are now `(text)`"),
        ("text width*", json!("string"), "breaking shape-changed was one value and is now a list"),
        ("text width", json!("number"), "breaking type-changed its type changed from `string` to `number`"),
        ("text width", object, "breaking signature-changed returned one value and now returns an object"),
    ];
    let project = project_of(&old, &["--languages", "nodejs"]);
    for (parameters, returns, expected) in cases {
        let new = with_function(parameters, returns);
        assert_contains(&found(&report(&mut project.with_schema("regenerate", &new), 3)).join("\n"), &[expected]);
        // The two Pulumi schemas tell the same.
        let other = project_of(&new, &["--languages", "nodejs"]);
        let mut diff = tfbridge();
        diff.arg("diff").args([&project, &other].map(|it| it.root.join(SCHEMA)));
        assert_contains(&found(&report(&mut diff, 3)).join("\n"), &[expected]);
    }
    assert_eq!(found(&report(project.command("check").arg("--against").arg(project.root.join(SCHEMA)), 0)), [""; 0]);
}

#[test]
fn a_parameter_keeps_its_name_and_its_type_in_go() {
    let project = project_of(&with_function("text width", json!("string")), &[]);
    let schema = project.read(SCHEMA);
    let bumped = report(&mut project.with_schema("regenerate", &with_function("input width?", json!("string"))), 0);
    assert_eq!(kept(&bumped), ["function.fold.args.input name text", "function.fold.args.width input required"]);
    assert_eq!((found(&bumped), project.read(SCHEMA)), (vec![], schema));
    project.assert_clean();
    assert_contains(&found(&report(project.command("regenerate").arg("--drop-kept"), 3)).join("\n"), &["to `input`"]);
}

/// A project with precise types whose stored facts are these.
fn with_facts(project: Scaffold, facts: &Value) -> Scaffold {
    project.write(FACTS, facts.to_string());
    run(project.command("regenerate").args(["--force", "--allow-breaking"]));
    project
}

fn wheel() -> Value {
    json!({ "p_wheel": { "spokes": "number optional", "wood": "string optional", "tag": "[]string optional" } })
}

fn wheel_facts(values: &[&str]) -> Value {
    let properties =
        json!({ "spokes": { "integer": true }, "wood": { "values": values }, "tag": { "one_item": true } });
    json!({ "resources": { "p_wheel": { "properties": properties } } })
}

#[test]
fn types_outlive_the_facts_that_gave_them() {
    let project = with_facts(project_of(&wheel(), &["--precise"]), &wheel_facts(&["ash", "oak"]));
    let mut grown = wheel();
    // Its type would be `WheelWood`, as the enum is.
    grown["p_wheel"]["woods"] = json!({ "age": "number optional" });
    let bumped = report(&mut project.with_schema("regenerate", &grown), 0);
    let expected = [
        "p_wheel.spokes type integer",
        "p_wheel.tag shape single",
        "p_wheel.wood member Ash",
        "p_wheel.wood member Oak",
        "p_wheel.woods type-name WheelWoodType",
    ];
    let kept = kept(&bumped);
    assert!(expected.iter().all(|line| kept.iter().any(|it| it == line)), "{kept:#?}");
    assert_contains(&project.read(SCHEMA), &["p:index/WheelWood:WheelWood", "\"value\":\"oak\""]);
    project.assert_clean();

    let dropped = found(&report(project.command("regenerate").arg("--drop-kept"), 3)).join("\n");
    assert_contains(&dropped, &["from `integer` to `number`", "no longer takes `WheelWood`"]);
}

#[test]
fn enums_are_judged_by_their_names_and_members() {
    let project = with_facts(project_of(&wheel(), &["--precise"]), &wheel_facts(&["ash", "oak"]));
    let released = project.dir.path().join("released.json");
    std::fs::copy(project.root.join(SCHEMA), &released).unwrap();
    assert_eq!(found(&report(project.command("check").arg("--against").arg(&released), 0)), [""; 0]);

    project.write(FACTS, wheel_facts(&["Oak", "elm", "oak"]).to_string());
    project.append_config("[resources.p_wheel]\nproperties.wood.type-name = 'Timber'");
    let changes = report(project.command("regenerate").args(["--force", "--allow-breaking"]), 0);
    let mut diff = tfbridge();
    for changes in [changes, report(diff.arg("diff").arg(&released).arg(project.root.join(SCHEMA)), 3)] {
        let expected = [
            "breaking removed the value `\"ash\"` was removed",
            "breaking renamed the member `Oak` for the value `\"oak\"` is now named `OakV2`",
            "breaking type-renamed its enum `WheelWood` is now named `Timber`",
            "compatible added new value `\"elm\"`",
        ];
        assert_contains(&found(&changes).join("\n"), &expected);
    }
}

#[test]
#[ignore = "needs toolchains"]
fn a_provider_that_tells_other_facts_changes_no_published_type() {
    let schema = fixture("kiln").join("schema.json");
    let earlier = json!({ "ramp": { "integer": true }, "atmosphere": { "values": ["oxidation", "soda"] } });
    let project = with_facts(
        scaffold(&schema, &["example/kiln@1.0.0", "--precise"]),
        &json!({ "resources": { "kiln_firing": { "properties": earlier } } }),
    );
    let mut bump = project.command("regenerate");
    bump.arg("--schema").arg(&schema).arg("--provider-binary").arg(fixture_executable("kiln", 1));
    let bumped = report(bump.args(["--upstream-version", "1.1.0"]), 0);
    let expected = [
        "kiln_firing.ramp type integer",
        "kiln_firing.cone type number",
        "kiln_firing.stamp shape list",
        "kiln_firing.atmosphere member Soda",
    ];
    assert_contains(&kept(&bumped).join("\n"), &expected);
    assert_contains(&found(&bumped).join("\n"), &["`\"soda\"` is now deprecated", "new value `\"reduction\"`"]);
    project.assert_clean();
}
