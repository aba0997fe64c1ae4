//! How `diff` classes changes, and how it prints them.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::fixture::{
    SCHEMA, broken_version, changes, first_version, grown_version, lines, project, report, write_schema,
};
use crate::support::{assert_contains, fail, outcome, run, tfbridge};

fn diff(dir: &TempDir, old: &Value, new: &Value) -> Command {
    let mut command = tfbridge();
    command.arg("diff").arg(write_schema(dir.path(), "old.json", old)).arg(write_schema(dir.path(), "new.json", new));
    command
}

fn diff_pulumi(dir: &TempDir, old: &Value, new: &Value) -> Command {
    fs::write(dir.path().join("old.json"), old.to_string()).unwrap();
    fs::write(dir.path().join("new.json"), new.to_string()).unwrap();
    let mut command = tfbridge();
    command.args(["diff", "old.json", "new.json"]).current_dir(dir);
    command
}

#[track_caller]
fn assert_changes(old: Value, new: Value, expected: &[&str]) {
    let code = if expected.iter().any(|line| line.starts_with("breaking")) { 3 } else { 0 };
    assert_eq!(changes(&report(&mut diff(&TempDir::new().unwrap(), &old, &new), code)), expected);
}

#[test]
fn inputs_and_outputs_break_in_opposite_directions() {
    let cases: [(&str, &str, &[&str]); 11] = [
        ("string optional", "string optional", &[]),
        ("string optional", "string required", &["breaking input-required", "notable output-required"]),
        ("string required", "string optional", &["breaking output-optional", "compatible input-optional"]),
        ("string required", "string optional computed", &["compatible input-optional"]),
        ("string optional", "string optional computed", &["notable output-required"]),
        ("string required", "string computed", &["breaking input-removed"]),
        ("string computed", "string optional computed", &["compatible input-added"]),
        ("string optional", "number optional", &["breaking type-changed"]),
        ("string optional", "string optional sensitive", &["notable secret-gained"]),
        ("string optional sensitive", "string optional", &["breaking secret-lost"]),
        ("string optional", "string optional deprecated", &["notable deprecated"]),
    ];
    for (old, new, expected) in cases {
        let expected: Vec<_> = expected.iter().map(|line| format!("{line} p_a.x")).collect();
        let expected: Vec<_> = expected.iter().map(String::as_str).collect();
        assert_changes(json!({ "p_a": { "x": old } }), json!({ "p_a": { "x": new } }), &expected);
    }
}

#[test]
fn a_change_to_a_setting_is_told_once() {
    let version = |port| json!({ "provider": { "proxy": { "port": port } }, "p_a": {} });
    assert_changes(
        version("string optional"),
        version("number optional"),
        &["breaking type-changed provider.proxy.port"],
    );
}

#[test]
fn a_flip_is_one_change_with_or_without_terraform_names() {
    let version = |form| json!({ "p_a": { "rules": { "#": form, "port": { "n": "number optional" } }, "policy": { "#": form } } });
    let expected = ["breaking shape-changed p_a.policy", "breaking shape-changed p_a.rules"];
    assert_changes(version("one"), version("list"), &expected);
    assert_changes(version("list"), version("one"), &expected);
    assert_changes(version("one"), version("single"), &[]);

    let dir = TempDir::new().unwrap();
    let published = |form| {
        let text = run(tfbridge().arg("schema").arg(write_schema(dir.path(), "terraform.json", &version(form))));
        serde_json::from_str::<Value>(&text).unwrap()
    };
    let found = report(&mut diff_pulumi(&dir, &published("one"), &published("list")), 3);
    assert_eq!(lines(&found["changes"], &["kind", "path"]), ["shape-changed policy", "shape-changed rules"]);
}

#[test]
fn names_that_a_newcomer_displaces_are_breaking() {
    assert_changes(
        json!({ "p_a": { "stop": "[]string optional" } }),
        json!({ "p_a": { "stop": "[]string optional", "stops": "[]string optional" } }),
        &["breaking renamed p_a.stop", "compatible added p_a.stops"],
    );
    assert_changes(
        json!({ "p_warpbeam": {} }),
        json!({ "p_warpbeam": {}, "p_warp_beam": {} }),
        &["breaking renamed p_warpbeam", "compatible added p_warp_beam"],
    );
    let oven = json!({ "program": { "#": "one", "ramp": { "a": "string optional" } } });
    let found = report(
        &mut diff(
            &TempDir::new().unwrap(),
            &json!({ "p_oven": oven }),
            &json!({ "p_oven": oven, "p_oven_program": { "ramp": {} } }),
        ),
        3,
    );
    assert_eq!(lines(&found["changes"], &["kind", "path"]), ["type-renamed program.ramps", "go-renamed -", "added -"]);
}

#[test]
fn pulumi_types_may_be_cyclic_deep_or_enums() {
    let version = |leaf: &str, colours: &[&str]| {
        let reference = |name: String| json!({ "$ref": format!("#/types/x:index:{name}") });
        let mut types = json!({ "x:index:Colour": { "type": "string", "enum": colours.iter().map(|it| json!({ "value": it })).collect::<Value>() } });
        // Each level doubles the paths to the last, which leads back to the first.
        for level in 0..200 {
            let next = reference(format!("T{}", (level + 1) % 200));
            types[format!("x:index:T{level}")] = json!({ "properties": { "a": next, "b": next } });
        }
        types["x:index:T199"]["properties"]["leaf"] = json!({ "type": leaf });
        let properties = json!({ "colour": reference("Colour".into()), "tree": reference("T0".into()) });
        json!({ "name": "x", "types": types, "resources": { "x:index:R": { "inputProperties": properties, "properties": properties } } })
    };
    let found = report(
        &mut diff_pulumi(&TempDir::new().unwrap(), &version("number", &["red"]), &version("integer", &["blue"])),
        3,
    );
    assert_eq!(lines(&found["changes"], &["kind"]), ["removed", "type-changed", "added"]);
}

#[test]
fn a_pulumi_schema_compares_with_a_terraform_one_under_a_projects_overrides() {
    let project = project();
    project.configure("[resources.p_box]\nname = 'Carton'");
    let same = write_schema(project.dir.path(), "same.json", &first_version());
    let found = report(tfbridge().arg("diff").arg(project.root.join(SCHEMA)).arg(&same), 3);
    assert_eq!(
        lines(&found["changes"], &["kind", "token"]),
        ["removed p:index/carton:Carton", "added p:index/box:Box"]
    );
    let found = report(project.command("diff").arg(project.root.join(SCHEMA)).arg(&same), 0);
    assert_eq!((&found["changes"], &found["bump"]), (&json!([]), &json!("none")));
}

#[test]
fn the_bump_follows_the_gravest_change() {
    let dir = TempDir::new().unwrap();
    assert_eq!(report(&mut diff(&dir, &first_version(), &grown_version()), 0)["bump"], "minor");
    assert_eq!(report(&mut diff(&dir, &first_version(), &broken_version()), 3)["bump"], "major");
    let version =
        |text| json!({ "name": "x", "version": "2.3.4", "resources": { "x:index:R": { "description": text } } });
    let found = report(&mut diff_pulumi(&dir, &version("Old."), &version("New.")), 0);
    assert_eq!((&found["bump"], &found["nextVersion"]), (&json!("patch"), &json!("2.3.5")));
}

#[test]
fn a_huge_diff_is_summarised_with_breaking_changes_first() {
    let many = |start: &str| json!({ "p_a": (0..3000).map(|n| (format!("{start}_{n}"), json!("string optional"))).collect::<Value>() });
    let dir = TempDir::new().unwrap();
    let markdown = outcome(diff(&dir, &many("was"), &many("now")).args(["--format", "markdown"])).stdout;
    assert!(markdown.starts_with("### Breaking changes (3000)\n\n- `A.was0`: removed\n"), "{markdown}");
    assert_contains(&markdown, &["- and 2950 removed", "### Compatible changes (3000)", "bump: major"]);
    assert!(markdown.len() < 10_000);
    assert!(outcome(diff(&dir, &many("was"), &many("now")).arg("--all")).stdout.lines().count() > 6000);
}

#[test]
fn names_stay_text_in_markdown() {
    let old = json!({ "name": "x", "resources": { "x:index:R": { "properties": { "a`\n# <b>\u{1b}": { "type": "string" } } } } });
    let new = json!({ "name": "x", "resources": { "x:index:R": {} } });
    let markdown = outcome(diff_pulumi(&TempDir::new().unwrap(), &old, &new).args(["--format", "markdown"])).stdout;
    assert_contains(&markdown, &["- `R.a\u{fffd}\u{fffd}# <b>\u{fffd}`: removed\n"]);
}

#[test]
fn bad_input_names_the_file_and_the_place() {
    let dir = TempDir::new().unwrap();
    let good = json!({ "name": "x" });
    let message = fail(&mut diff_pulumi(&dir, &good, &json!({ "name": "x", "resources": [] })), 2);
    assert_contains(&message, &["new.json:1:", "not a Pulumi schema"]);
    assert_contains(&fail(&mut diff_pulumi(&dir, &json!([1]), &good), 2), &["old.json"]);
    assert_contains(&fail(tfbridge().args(["diff", "-", "-"]), 2), &["stdin"]);
}
