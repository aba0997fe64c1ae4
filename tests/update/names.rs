//! Names that exist in one language alone are kept by the lock, or else reported.

use serde_json::{Value, json};

use crate::fixture::{SCHEMA, first_version, lines, project_of, report};
use crate::support::{Scaffold, assert_contains, outcome, run, tfbridge};

fn kept(report: &Value) -> Vec<String> {
    lines(&report["kept"], &["language", "subject", "value"])
}

fn messages(report: &Value) -> Vec<String> {
    let all = lines(&report["changes"], &["severity", "kind", "message"]);
    all.into_iter().filter(|line| !line.starts_with("compatible")).collect()
}

/// Each newcomer of the second version would take a published name in one language.
fn ovens(grown: bool) -> Value {
    let mut parts = json!({
        "p_oven": { "rack_array": { "rows": "number optional" }, "oven": "string optional" },
        "p_oven_door": { "width": "number optional" },
        "data.p_flue": { "name": "string optional" },
    });
    if grown {
        parts["p_oven"]["door"] = json!({ "glass": "bool optional" });
        parts["p_oven"]["rack"] = json!({ "height": "number optional" });
        parts["p_oven"]["oven_value"] = json!("string optional");
        parts["p_flue"] = json!({});
        parts["data.p_flue"]["draught"] = json!("string optional");
    }
    parts
}

fn grown_ovens() -> Scaffold {
    let project = project_of(&ovens(false), &[]);
    run(&mut project.with_schema("regenerate", &ovens(true)));
    project
}

#[test]
fn newcomers_give_way_in_every_language() {
    let project = project_of(&ovens(false), &[]);
    assert_eq!(report(&mut project.with_schema("check", &ovens(true)), 1)["counts"]["breaking"], 0);
    let found = report(&mut project.with_schema("regenerate", &ovens(true)), 0);
    assert_eq!(messages(&found), [""; 0]);
    assert_contains(
        &kept(&found).join("\n"),
        &[
            "dotnet resource p:index/oven:Oven member oven OvenValue",
            "go function p:index/getFlue:getFlue name GetFlue",
            "go type p:index/OvenRackArray:OvenRackArray name OvenRackArray",
            "python function p:index/getFlue:getFlue call-order draught",
            "python resource p:index/ovenDoor:OvenDoor args OvenDoorArgs",
        ],
    );
    assert_contains(&project.read("sdk/go/p/getFlue.go"), &["\nfunc GetFlue("]);
    assert_contains(&project.read("sdk/go/p/oven.go"), &["\ntype OvenRackArray struct"]);
    assert_contains(&project.read("sdk/python/pulumi_p/oven_door.py"), &["OvenDoorArgs"]);
    project.assert_clean();
}

#[test]
fn kept_names_rest_until_they_are_needless_or_dropped() {
    let project = grown_ovens();
    let lock = project.read("tfbridge.lock");
    project.replace("tfbridge.toml", "\"0.1.0\"", "\"0.2.0\"");
    assert_eq!(kept(&report(&mut project.command("regenerate"), 0)), [""; 0]);
    assert_eq!(project.read("tfbridge.lock"), lock);

    let found = messages(&report(project.command("regenerate").arg("--drop-kept"), 3)).join("\n");
    assert_contains(
        &found,
        &[
            "breaking csharp-renamed in C#, `OvenValue` is now",
            "breaking go-renamed in Go, `GetFlue` is now `LookupFlue`, because another name came or went",
            "breaking sdk-renamed in Python, `OvenDoorArgs` is now `OvenDoorInitArgs`",
            "breaking sdk-renamed in Python, `draught` now stands where `name` did among the positional arguments",
        ],
    );
    run(project.with_schema("regenerate", &ovens(false)).arg("--allow-breaking"));
    assert!(!project.read("tfbridge.lock").contains("[kept"));
}

#[test]
fn a_lock_that_lost_its_names_gets_them_back() {
    let project = grown_ovens();
    let (before, lock) = (project.tree(), project.read("tfbridge.lock"));
    project.write("tfbridge.lock", lock.split_once("[kept").unwrap().0);
    assert_eq!(messages(&report(&mut project.command("regenerate"), 0)), [""; 0]);
    let sdk = |tree: crate::fixture::Tree| tree.into_iter().filter(|(path, _)| path.starts_with("sdk"));
    assert!(sdk(project.tree()).eq(sdk(before)));
}

#[test]
fn a_token_that_programs_cannot_tell_from_the_old_one_has_its_names() {
    let project = grown_ovens();
    project.append_config("[resources.p_oven_door]\ntoken = 'p:index/hatch:OvenDoor'");
    let found = report(&mut project.command("regenerate"), 0);
    assert_contains(&kept(&found).join("\n"), &["python resource p:index/hatch:OvenDoor args OvenDoorArgs"]);
}

#[test]
fn what_the_config_renames_in_one_language_is_reported_and_never_kept() {
    let cases = [
        ("nodejs.package = '@acme/crate'", "sdk-changed in Node, the package `@pulumi/p` is now `@acme/crate`"),
        ("python.package = 'acme_crate'", "sdk-changed in Python, the package `pulumi_p` is now `acme_crate`"),
        ("dotnet.package = 'Acme.Crate'", "sdk-changed in C#, the package `Pulumi.P` is now `Acme.Crate`"),
        ("dotnet.namespaces.store = 'Depot'", "sdk-changed in C#, `Store` is now `Depot`"),
        ("resources.p_old.csharp-name = 'Relic'", "csharp-renamed in C#, `Old` is now `Relic`"),
        ("resources.p_box.properties.size.csharp-name = 'Bulk'", "csharp-renamed in C#, `Size` is now `Bulk`"),
        (
            "go.package = 'crates'",
            "sdk-changed in Go, the package `example.com/pulumi-p/sdk/go/p` is now `example.com/pulumi-p/sdk/go/crates`",
        ),
    ];
    let mut parts = first_version();
    parts["p_store_bin"] = json!({});
    let project = project_of(&parts, &[]);
    project.configure("[modules]\nstore = ['store_']");
    let config = project.read("tfbridge.toml");
    for (line, expected) in cases {
        project.write("tfbridge.toml", format!("{line}\n{config}"));
        let found = report(&mut project.command("regenerate"), 3);
        assert_eq!((messages(&found), kept(&found)), (vec![format!("breaking {expected}")], vec![]));
        let found = report(project.command("check").arg("--against").arg(project.root.join(SCHEMA)), 3);
        assert_eq!(messages(&found), [format!("breaking {expected}")]);
    }
}

#[test]
fn a_go_import_path_may_leave_the_placeholder_and_follow_the_major_version() {
    let project = project_of(&first_version(), &["--languages", "go"]);
    project.replace("tfbridge.toml", "[package]\n", "[package]\nrepository = 'https://github.com/acme/p'\n");
    let found = messages(&report(&mut project.command("regenerate"), 0));
    assert_contains(&found.join("\n"), &["notable sdk-changed in Go, the package `example.com/"]);

    project.replace("tfbridge.toml", "\"0.1.0\"", "\"2.0.0\"");
    let found = messages(&report(&mut project.command("regenerate"), 0));
    assert_eq!(found, ["notable sdk-changed in Go, the import path follows the major version from 1 to 2"]);

    project.replace("tfbridge.toml", "github.com/acme/p", "github.com/other/p");
    assert_eq!(report(&mut project.command("regenerate"), 3)["counts"]["breaking"], 1);
}

#[test]
fn pulumi_schemas_have_the_default_names_or_those_of_a_projects_lock() {
    let (old, new) = (project_of(&ovens(false), &[]), grown_ovens());
    let files = [&old, &new].map(|project| project.root.join(SCHEMA));
    let found = messages(&report(tfbridge().arg("diff").args(&files), 3)).join("\n");
    assert_contains(&found, &["`GetFlue` is now `LookupFlue`", "`OvenDoorArgs` is now `OvenDoorInitArgs`"]);
    assert!(!found.contains("positional"), "{found}");
    assert_eq!(messages(&report(new.command("diff").args(&files), 0)), [""; 0]);
    assert_eq!(messages(&report(new.command("check").arg("--against").arg(&files[0]), 0)), [""; 0]);
}

#[test]
fn any_pulumi_schema_can_be_named() {
    let words = ["", "_", "é", "9", "a b", "a/b", "config", "Provider", "x:y"];
    let looped = json!({ "$ref": "#/types/x:index:Loop" });
    let properties: Value = words.iter().map(|word| (word.to_string(), looped.clone())).collect();
    let entity = json!({ "properties": properties, "language": { "csharp": { "name": "" } } });
    let tokens = words.iter().flat_map(|module| words.map(|name| format!("x:{module}/file:{name}")));
    let entities: Value = tokens.map(|token| (token, entity.clone())).collect();
    let schema = json!({
        "name": "",
        "language": { "nodejs": 1, "python": [], "go": { "importBasePath": "/go/" }, "csharp": { "namespaces": { "_": "" } } },
        "types": { "x:index:Loop": entity },
        "resources": entities,
        "functions": entities,
    });
    let dir = tempfile::TempDir::new().unwrap();
    std::fs::write(dir.path().join("x.json"), schema.to_string()).unwrap();
    let found = outcome(tfbridge().args(["diff", "x.json", "x.json"]).current_dir(&dir));
    assert_eq!((found.code, &*found.stdout), (Some(0), "Nothing changes for users of the SDKs.\n"), "{}", found.stderr);
}
