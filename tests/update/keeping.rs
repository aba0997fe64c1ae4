//! The lock keeps published names and shapes, and nothing more.

use serde_json::{Value, json};

use crate::fixture::{RECORD, SCHEMA, changes, first_version, grown_version, lines, project, project_of, report};
use crate::support::{Scaffold, assert_contains, fail, run};

const NODE_ONLY: &[&str] = &["--languages", "nodejs"];

fn kept(report: &Value) -> Vec<String> {
    lines(&report["kept"], &["terraform", "kind", "value"])
}

fn flipping(flipped: bool) -> Value {
    let (one, list) = if flipped { ("list", "one") } else { ("one", "list") };
    let members = json!({ "rules": { "#": one, "port": { "#": list, "n": "number optional" } } });
    json!({ "provider": { "proxy": { "#": one } }, "p_a": members, "data.p_a": { "filter": { "#": list } } })
}

fn flipped_project() -> Scaffold {
    let project = project_of(&flipping(false), NODE_ONLY);
    run(&mut project.with_schema("regenerate", &flipping(true)));
    project
}

#[test]
fn flips_are_kept_at_any_depth_until_upstream_flips_back() {
    let project = project_of(&flipping(false), NODE_ONLY);
    let (before, schema) = (project.tree(), project.read(SCHEMA));
    let found = report(&mut project.with_schema("regenerate", &flipping(true)), 0);
    assert_eq!(found["changes"], json!([]));
    let shapes = [
        "provider.proxy shape single",
        "p_a.rules shape single",
        "p_a.rules.port shape list",
        "data.p_a.filter shape list",
    ];
    assert_eq!(kept(&found), shapes);
    assert_eq!(project.read(SCHEMA), schema);
    project.assert_clean();
    assert_eq!(report(&mut project.with_schema("regenerate", &flipping(true)), 0)["files"], json!([]));

    run(&mut project.with_schema("regenerate", &flipping(false)));
    assert_eq!(project.tree(), before);
}

#[test]
fn a_single_value_that_becomes_a_list_is_kept_but_not_the_reverse() {
    let version = |form, tag| json!({ "p_a": { "rule": { "#": form }, "tag": tag } });
    let (single, lists) = (version("single", "string optional"), version("list", "[]string optional"));
    let found = report(&mut project_of(&single, NODE_ONLY).with_schema("regenerate", &lists), 0);
    assert_eq!(kept(&found), ["p_a.rule shape single", "p_a.tag shape single"]);
    let found = report(&mut project_of(&lists, NODE_ONLY).with_schema("regenerate", &single), 3);
    assert_eq!((kept(&found).len(), changes(&found).len()), (0, 2));
}

#[test]
fn newcomers_give_way_to_published_tokens_names_and_types() {
    let old = json!({
        "p_warpbeam": { "stop": "[]string optional" },
        "p_oven": { "program": { "#": "one", "ramp": { "a": "string optional" } } },
    });
    let mut new = old.clone();
    new["p_warp_beam"] = json!({});
    new["p_warpbeam"]["stops"] = json!("number optional");
    new["p_oven_program"] = json!({ "ramp": { "b": "number optional" } });
    let project = project_of(&old, NODE_ONLY);
    let found = report(&mut project.with_schema("regenerate", &new), 0);
    assert_eq!(
        changes(&found),
        ["compatible added p_oven_program", "compatible added p_warp_beam", "compatible added p_warpbeam.stops"]
    );
    let expected = [
        "p_oven.program.ramp type-name OvenProgramRamp",
        "p_warpbeam token p:index/warpbeam:Warpbeam",
        "p_warpbeam.stop name stops",
    ];
    assert_eq!(kept(&found), expected);

    // What the newcomers got is published now, and stays when the others go.
    let survivors = json!({ "p_warp_beam": {}, "p_oven_program": new["p_oven_program"] });
    let found = report(project.with_schema("regenerate", &survivors).arg("--allow-breaking"), 0);
    assert_eq!(changes(&found), ["breaking removed p_oven", "breaking removed p_warpbeam"]);
    assert!(!project.read("tfbridge.lock").contains("p_warpbeam"));
    project.assert_clean();
}

#[test]
fn an_id_that_is_no_longer_an_input_stays_readable() {
    let project = project_of(&json!({ "p_a": { "id": "string optional computed" } }), NODE_ONLY);
    let found = report(&mut project.with_schema("regenerate", &json!({ "p_a": { "id": "string computed" } })), 3);
    assert_eq!(
        (changes(&found), kept(&found)),
        (vec!["breaking input-removed p_a.id".into()], vec!["p_a.id name aId".into()])
    );
}

#[test]
fn whether_a_value_is_optional_is_kept_where_its_type_depends_on_that() {
    let version = |output: &str, input: &str| {
        let part = json!({ "#": "one", "x": output });
        json!({ "p_a": { "x": output, "y": input }, "data.p_b": { "y": input, "part": part } })
    };
    let (old, new) = (
        version("number optional", "string required"),
        version("number optional computed", "string optional computed"),
    );
    let project = project_of(&old, &["--languages", "go"]);
    let function = project.read("sdk/go/p/getB.go");
    let found = report(&mut project.with_schema("regenerate", &new), 0);
    assert_eq!(kept(&found), ["p_a.x output optional", "data.p_b.part.x output optional", "data.p_b.y input required"]);
    assert_eq!(changes(&found), ["compatible input-optional p_a.y"]);
    assert_eq!(project.read("sdk/go/p/getB.go"), function);
    assert_contains(&project.read("sdk/go/p/a.go"), &["X pulumi.Float64PtrOutput"]);

    project.append_config("[resources.p_a]\nproperties.x.required-output = true");
    project.append_config("[data-sources.p_b]\nproperties.y.required-input = false");
    let found = report(&mut project.command("regenerate"), 3);
    assert_eq!(changes(&found), ["breaking output-required p_a.x", "breaking input-optional data.p_b.y"]);
}

#[test]
fn a_computed_newcomer_in_an_argument_need_not_be_given() {
    let old = json!({ "data.p_b": { "filter": { "name": "string optional" } } });
    let mut new = old.clone();
    new["data.p_b"]["filter"]["hits"] = json!("number computed");
    let project = project_of(&old, &["--languages", "go"]);
    let found = report(&mut project.with_schema("regenerate", &new), 0);
    assert_eq!(kept(&found), ["data.p_b.filter.hits output optional"]);
    new["p_a"] = json!({});
    assert_eq!(changes(&report(&mut project.with_schema("regenerate", &new), 0)), ["compatible added p_a"]);
}

#[test]
fn no_unmanaged_pattern_hides_a_break() {
    for pattern in ["provider", ".tfbridge", "*"] {
        let project = project_of(&first_version(), NODE_ONLY);
        project.replace("tfbridge.toml", "format = 1\n", &format!("format = 1\nunmanaged = ['{pattern}']\n"));
        run(&mut project.with_schema("regenerate", &grown_version()));
        let found = report(&mut project.with_schema("regenerate", &first_version()), 3);
        assert_eq!(changes(&found), ["breaking removed p_box.weight", "breaking removed p_new"], "{pattern}");
    }
}

#[test]
fn dropping_what_is_kept_is_breaking_and_gives_the_default_api() {
    let project = flipped_project();
    assert_eq!(report(project.command("regenerate").arg("--drop-kept"), 3)["counts"]["breaking"], 4);
    run(project.command("regenerate").args(["--drop-kept", "--allow-breaking"]));
    assert_eq!(project.read(SCHEMA), project_of(&flipping(true), NODE_ONLY).read(SCHEMA));
    assert!(!project.read("tfbridge.lock").contains("max-items-one"));
    project.assert_clean();
}

#[test]
fn a_missing_lock_is_rebuilt_from_the_record_or_refused() {
    let project = flipped_project();
    let before = project.tree();
    project.remove("tfbridge.lock");
    assert_eq!(project.findings(1), ["missing tfbridge.lock"]);
    run(&mut project.command("regenerate"));
    assert_eq!(project.tree(), before);

    project.remove("tfbridge.lock");
    project.remove(RECORD);
    let message = fail(project.command("regenerate").args(["--force", "--allow-breaking"]), 2);
    assert_contains(&message, &["the lock is missing", "restore"]);
}

#[test]
fn a_lock_that_lost_an_entry_renames_nothing_silently() {
    let project = flipped_project();
    project.replace("tfbridge.lock", "[kept.provider.properties.proxy]\nmax-items-one = true\n", "");
    assert_eq!(changes(&report(&mut project.command("regenerate"), 3)), ["breaking shape-changed provider.proxy"]);
}

#[test]
fn a_rename_that_leaves_a_deprecated_copy_breaks_nothing() {
    let project = project();
    project.append_config("[resources.p_box]\nname = 'Carton'\ndeprecated-tokens = ['p:index/box:Box']");
    let found = report(&mut project.command("regenerate"), 0);
    assert!(lines(&found["changes"], &["kind", "token"]).contains(&"deprecated p:index/box:Box".to_owned()));
    assert_eq!(kept(&report(&mut project.with_schema("regenerate", &grown_version()), 0)), [""; 0]);
}

#[test]
fn renaming_twice_leaves_an_alias_and_a_former_name_for_stacks() {
    let project = project();
    project.configure("[resources.p_box]\nname = 'Carton'\nproperties.size.name = 'bulk'");
    assert!(!project.read("tfbridge.lock").contains("[kept"));
    project.replace("tfbridge.toml", "'Carton'", "'Case'");
    project.replace("tfbridge.toml", "'bulk'", "'volume'");
    let found = report(project.command("regenerate").arg("--allow-breaking"), 0);
    let renames = lines(&found["changes"], &["terraform", "message"]);
    assert_eq!(renames, ["p_box renamed to `Case`", "p_box.size renamed to `volume`"]);
    let schema: Value = serde_json::from_str(&project.read(SCHEMA)).unwrap();
    assert_eq!(
        lines(&schema["resources"]["p:index/case:Case"]["aliases"], &["type"]),
        ["p:index/box:Box", "p:index/carton:Carton"]
    );
    assert_contains(&project.read("tfbridge.lock"), &["former-names = [\"bulk\"]"]);
    project.assert_clean();
}
