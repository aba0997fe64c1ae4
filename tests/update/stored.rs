//! What a release stored opens in every later one.
//!
//! Each folder of `fixtures/stored` is as the release or format in its name wrote it, without the files that are never
//! read. That of 0.1.0 has no generated file at all.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::fixture::{RECORD, changes, lines, report};
use crate::support::{Scaffold, assert_contains, fail, repo, run};

const SNAPSHOT: &str = ".tfbridge/upstream-schema.json";
const KILN_SCHEMA: &str = "provider/cmd/pulumi-resource-kiln/schema.json";

fn stored(name: &str) -> Scaffold {
    let (from, dir) = (repo("tests/fixtures/stored").join(name), TempDir::new().unwrap());
    let root = dir.path().join("project");
    for entry in walkdir::WalkDir::new(&from).into_iter().map(Result::unwrap) {
        let target = root.join(entry.path().strip_prefix(&from).unwrap());
        if entry.file_type().is_dir() { fs::create_dir(target) } else { fs::copy(entry.path(), target).map(drop) }
            .unwrap();
    }
    Scaffold { dir, root, summary: String::new() }
}

fn json_of(project: &Scaffold, path: &str) -> Value {
    serde_json::from_str(&project.read(path)).unwrap()
}

fn kept_in_lock(project: &Scaffold) -> toml::Value {
    let mut kept = project.read("tfbridge.lock").parse::<toml::Table>().unwrap().remove("kept").unwrap();
    // Every upgrade adds this.
    kept.as_table_mut().unwrap().remove("promised-outputs");
    kept
}

/// `regenerate` with the kiln's stored schema, after `edit` has changed the provider in it.
fn bump_kiln(project: &Scaffold, edit: impl FnOnce(&mut Value)) -> std::process::Command {
    let mut schema = json_of(project, SNAPSHOT);
    edit(&mut schema["provider_schemas"]["registry.terraform.io/acme/kiln"]);
    let path = project.dir.path().join("next.json");
    fs::write(&path, schema.to_string()).unwrap();
    let mut command = project.command("regenerate");
    command.arg("--schema").arg(path).args(["--upstream-version", "1.2.0"]);
    command
}

fn breaking(found: &Value) -> Vec<String> {
    changes(found).into_iter().filter(|change| change.starts_with("breaking")).collect()
}

#[test]
fn every_stored_project_regenerates_with_no_break_and_loses_nothing() {
    for name in ["0.1.0", "0.1.1"] {
        let project = stored(name);
        let before = (project.read("tfbridge.toml"), project.read(SNAPSHOT), kept_in_lock(&project));
        let found = report(&mut project.command("regenerate"), 0);
        let changed: Vec<_> = changes(&found).into_iter().filter(|it| !it.contains("description-changed")).collect();
        assert_eq!((changed, &found["kept"]), (vec![], &json!([])), "{name}");
        assert_eq!((project.read("tfbridge.toml"), project.read(SNAPSHOT), kept_in_lock(&project)), before, "{name}");
        assert_eq!(json_of(&project, ".tfbridge/upstream.json"), json!({ "version": "1.1.0" }));
        assert_contains(&project.read("tfbridge.lock"), &["\nformat = 2\n"]);
        project.assert_clean();
    }
}

#[test]
fn a_project_of_format_2_loses_nothing_that_it_stored() {
    let project = stored("format-2");
    let upstream = ["schema", "facts", "docs"].map(|part| format!(".tfbridge/upstream-{part}.json"));
    let inputs = || (upstream.clone().map(|path| json_of(&project, &path)), kept_in_lock(&project));
    let before = inputs();
    let found = report(&mut project.command("regenerate"), 0);
    let changed: Vec<_> = changes(&found).into_iter().filter(|it| !it.contains("description-changed")).collect();
    assert_eq!((changed, &found["kept"], &found["released"]), (vec![], &json!([]), &json!("0.1.0")));
    assert_eq!(inputs(), before);
    project.assert_clean();
    let schema = project.read("provider/cmd/pulumi-resource-mill/schema.json");
    assert_contains(&schema, &["mill:water/GateWood:GateWood", "multiArgumentInputs", "\\\"upper\\\""]);

    // The record alone tells what each of these was.
    let dropped = report(project.command("regenerate").arg("--drop-kept"), 3);
    let messages = lines(&dropped["changes"], &["message"]).join("\n");
    assert_contains(&messages, &["is now a list", "renamed to `seed`", "`GateRailInitArgs`"]);
}

#[test]
fn the_overrides_and_kept_shapes_of_0_1_0_still_apply() {
    let project = stored("0.1.0");
    run(&mut project.command("regenerate"));
    let schema = json_of(&project, "provider/cmd/pulumi-resource-gate/schema.json");
    let inputs = &schema["resources"]["gate:index/wall:Wall"]["inputProperties"];
    assert_eq!(inputs["title"]["type"], "string");
    assert_eq!(inputs["rule"]["$ref"], "#/types/gate:index/WallRule:WallRule");
    assert_eq!(schema["types"]["gate:index/WallRule:WallRule"]["properties"]["port"]["type"], "integer");
    assert_eq!(schema["config"]["variables"]["token"]["secret"], true);

    let project = stored("0.1.0");
    let stricter =
        project.read(SNAPSHOT).replace("\"label\"", "\"note\":{\"type\":\"string\",\"required\":true},\"label\"");
    project.write("../next.json", stricter);
    let found = report(project.command("regenerate").arg("--schema").arg(project.dir.path().join("next.json")), 3);
    assert_eq!(breaking(&found), ["breaking input-required gate_wall.note"]);
}

#[test]
fn the_run_that_upgrades_may_also_edit_the_config_and_bump() {
    let project = stored("0.1.1");
    project.replace("tfbridge.toml", "[package]\n", "[package]\npublisher = 'Acme'\n");
    let mut bump = bump_kiln(&project, |provider| {
        let shelf = &mut provider["resource_schemas"]["kiln_shelf"]["block"];
        shelf["block_types"]["post_array"]["max_items"] = json!(1);
        shelf["attributes"]["width"] = json!({ "type": "number", "optional": true });
    });
    let found = report(&mut bump, 0);
    assert_contains(&changes(&found).join("\n"), &["compatible added kiln_shelf.width"]);
    assert_eq!(
        lines(&found["kept"], &["terraform", "value"]),
        ["kiln_oven.stops stopsV2", "kiln_shelf.post_array list"]
    );
    assert_eq!(found["upstream"], json!({ "from": "1.1.0", "to": "1.2.0" }));
    project.assert_clean();
}

#[test]
fn the_run_that_upgrades_reports_real_breaks_and_remembers_old_tokens() {
    let project = stored("0.1.1");
    project.replace("tfbridge.toml", "\"Tray\"", "\"Batt\"");
    project.replace("tfbridge.toml", "\"span\"", "\"extent\"");
    project.replace("tfbridge.toml", "[package]\n", "[package]\nlanguages = ['nodejs', 'python', 'go']\n");
    let bump = || {
        bump_kiln(&project, |provider| {
            drop(provider["data_source_schemas"].as_object_mut().unwrap().remove("kiln_clay"))
        })
    };
    let expected = [
        "breaking sdk-changed -",
        "breaking renamed kiln_shelf",
        "breaking renamed kiln_shelf.depth",
        "breaking removed data.kiln_clay",
    ];
    assert_eq!(breaking(&report(&mut bump(), 3)), expected);

    run(bump().arg("--allow-breaking"));
    let aliases = &json_of(&project, KILN_SCHEMA)["resources"]["kiln:index/batt:Batt"]["aliases"];
    assert_eq!(lines(aliases, &["type"]), ["kiln:index/rack:Rack", "kiln:index/shelf:Shelf", "kiln:index/tray:Tray"]);
    let former = &kept_in_lock(&project)["resources"]["kiln_shelf"]["properties"]["depth"]["former-names"];
    assert_eq!(*former, toml::Value::from(vec!["reach", "span"]));
}

#[test]
fn an_upgrade_makes_fields_optional_and_leaves_their_outputs_as_they_were() {
    const SCHEMA: &str = "provider/cmd/pulumi-resource-canal/schema.json";
    let (project, released) = (stored("0.1.1-objects"), stored("0.1.1-objects"));
    let optional = [
        "provider.login",
        "provider.region",
        "canal_lock.sluice.gear",
        "canal_lock.sluice.gear.teeth",
        "canal_lock.sluice.width",
        "data.canal_barge.filter.name",
    ];
    let found = report(&mut project.command("regenerate"), 0);
    assert_eq!(changes(&found), optional.map(|path| format!("compatible input-optional {path}")));
    assert_contains(&project.read("sdk/dotnet/Lock.cs"), &["public readonly double Width;"]);
    for against in [&released, &project].map(|it| it.root.join(SCHEMA)) {
        run(project.command("check").arg("--against").arg(&against));
        run(project.command("diff").arg(&against).arg(project.root.join(SCHEMA)));
    }

    project.remove("tfbridge.lock");
    assert_eq!(changes(&report(&mut project.command("regenerate"), 0)), [""; 0]);
    let dropped = breaking(&report(project.command("regenerate").arg("--drop-kept"), 3));
    assert_contains(&dropped.join("\n"), &["breaking output-optional canal_lock.sluice.width"]);
}

#[test]
fn the_run_that_upgrades_keeps_the_names_that_0_1_gave_each_language() {
    let project = stored("0.1.1-objects");
    let mut schema = json_of(&project, SNAPSHOT);
    let resources = &mut schema["provider_schemas"]["registry.terraform.io/acme/canal"]["resource_schemas"];
    let text = json!({ "type": "string", "optional": true });
    resources["canal_lock"]["block"]["block_types"]["gate"] = json!({ "nesting_mode": "list", "block": {} });
    resources["canal_lock"]["block"]["attributes"]["lock_value"] = text;
    project.write("../next.json", schema.to_string());
    let found = report(project.command("regenerate").arg("--schema").arg(project.dir.path().join("next.json")), 0);
    let expected = ["Lock member lock LockValue", "Lock init-order gates,lockValue", "LockGate args LockGateArgs"];
    assert_contains(&lines(&found["kept"], &["subject", "value"]).join("\n"), &expected);
}

#[test]
fn an_upgrade_is_judged_without_its_lock_or_with_an_unmanaged_schema() {
    let project = stored("0.1.1");
    let kept = kept_in_lock(&project);
    project.remove("tfbridge.lock");
    run(&mut project.command("regenerate"));
    assert_eq!(kept_in_lock(&project), kept);

    // An unmanaged schema is as old as the day that it was taken over.
    let project = stored("0.1.1");
    project.replace("tfbridge.toml", "format = 1\n", "format = 1\nunmanaged = ['provider']\n");
    let mut schema = json_of(&project, KILN_SCHEMA);
    schema["resources"].as_object_mut().unwrap().remove("kiln:glaze/pot:Pot");
    project.write(KILN_SCHEMA, schema.to_string());
    let mut bump = bump_kiln(&project, |provider| provider["resource_schemas"]["kiln_glaze_pot"]["block"] = json!({}));
    assert_eq!(breaking(&report(&mut bump, 3)), ["breaking removed kiln_glaze_pot.name"]);

    let project = stored("0.1.1");
    project.remove(KILN_SCHEMA);
    assert_contains(&fail(&mut project.command("regenerate"), 2), &["schema.json", "judged against this file"]);
}

#[test]
fn the_snapshot_keeps_function_signatures_and_deprecation_texts() {
    let project = stored("0.1.1");
    let cone = json!({
        "summary": "The temperature at which a cone bends.",
        "deprecation_message": "Use `heat`.",
        "return_type": ["list", "number"],
        "parameters": [{ "name": "cone", "type": "string", "is_nullable": true }],
        "variadic_parameter": { "name": "rates", "type": "number", "description": "Degrees an hour." },
    });
    let label = json!({ "type": "string", "optional": true, "deprecated": true, "deprecation_message": "Use a tag." });
    run(&mut bump_kiln(&project, |provider| {
        provider["functions"]["cone"] = cone.clone();
        provider["resource_schemas"]["kiln_oven"]["block"]["attributes"]["label"] = label.clone();
    }));
    let provider = &json_of(&project, SNAPSHOT)["provider_schemas"]["registry.terraform.io/acme/kiln"];
    assert_eq!(provider["functions"]["cone"], cone);
    assert_eq!(provider["resource_schemas"]["kiln_oven"]["block"]["attributes"]["label"], label);
    project.assert_clean();
}

#[test]
fn a_damaged_or_newer_record_is_refused() {
    let edits = [
        ("\"format\": 2,", "\"format\": 3, \"name\": [],", "reads formats up to 2"),
        ("\"resources\": {\n    \"kiln:", "\"resources\": [\n    \"kiln:", "damaged"),
        ("\"block\":\"door\"", "\"block\":\"hatch\"", "no block `hatch`"),
        ("\"block\":\"door\"", "\"block\":\"\"", "without end"),
    ];
    let project = stored("0.1.1");
    run(&mut project.command("regenerate"));
    let record = project.read(RECORD);
    for (from, to, cause) in edits {
        project.write(RECORD, &record);
        project.replace(RECORD, from, to);
        let before = project.tree();
        assert_eq!(project.findings(1), [format!("snapshot {RECORD}")]);
        assert_contains(&fail(project.command("regenerate").arg("--force"), 2), &[RECORD, cause]);
        assert_eq!(project.tree(), before);
    }
}
