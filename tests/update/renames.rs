//! A resource or data source that upstream renames, and a package that its author renames.

use serde_json::{Value, json};

use crate::fixture::{SCHEMA, changes, lines, project_of, report};
use crate::support::{assert_contains, outcome, run};

fn crate_members(form: &str) -> Value {
    json!({ "width": "number optional", "depth": "number optional", "lid": { "#": form, "colour": "string optional" } })
}

fn restoring_overrides(found: &Value) -> Vec<&str> {
    found["changes"].as_array().unwrap().iter().filter_map(|change| change["restore"].as_str()).collect()
}

#[test]
fn what_looks_like_a_rename_gets_the_override_that_restores_the_api() {
    let lookup = json!({ "label": "string required" });
    let old = json!({ "p_crate": crate_members("one"), "data.p_crate": lookup });
    let mut new = json!({ "p_store_chest": crate_members("list"), "p_glue": { "brand": "string optional" }, "data.p_crate_v2": lookup });
    new["p_store_chest"]["weight"] = json!("number optional");
    new["p_store_shelf"] = json!({});
    let project = project_of(&old, &[]);
    project.append_config("[modules]\nstore = ['store_']");

    let found = report(&mut project.with_schema("regenerate", &new), 3);
    let overrides = [
        "[resources.p_store_chest]\nmodule = \"index\"\nname = \"Crate\"\n",
        "[data-sources.p_crate_v2]\nname = \"getCrate\"\n",
    ];
    assert_eq!(restoring_overrides(&found), overrides);
    let text = outcome(&mut project.with_schema("regenerate", &new)).stdout;
    assert_contains(&text, &["Crate: resource removed; it looks renamed to `store.Chest`"]);

    // Pasted as it is printed.
    let advice = text.split_once("keep the published names:\n").unwrap().1.split_once("Changes:").unwrap().0;
    project.append_config(advice);
    let found = report(&mut project.with_schema("regenerate", &new), 0);
    let added = ["p_store_chest.weight", "p_glue", "p_store_shelf"].map(|name| format!("compatible added {name}"));
    assert_eq!(changes(&found), added);
    assert_eq!(lines(&found["kept"], &["terraform", "value"]), ["p_store_chest.lid single", "- weight", "- weight"]);
    project.assert_clean();
}

#[test]
fn unlike_or_equally_like_newcomers_are_no_rename() {
    let project = project_of(&json!({ "p_crate": crate_members("one") }), &["--languages", "nodejs"]);
    let unlike = json!({ "p_crate_label": { "width": "number optional", "text": "string optional" } });
    let twins = json!({ "p_chest": crate_members("one"), "p_trunk": crate_members("one") });
    for new in [unlike, twins] {
        assert_eq!(restoring_overrides(&report(&mut project.with_schema("regenerate", &new), 3)), [""; 0]);
    }
}

#[test]
fn aliases_follow_a_resource_through_upstreams_rename_and_the_packages() {
    let project = project_of(&json!({ "p_store_crate": crate_members("one") }), &["--languages", "nodejs"]);
    project.configure("[modules]\nstore = ['store_']");
    project.append_config("[resources.p_store_chest]\nname = 'Crate'");
    run(&mut project.with_schema("regenerate", &json!({ "p_store_chest": crate_members("one") })));
    project.replace("tfbridge.toml", "name = \"p\"", "name = \"q\"");
    run(project.command("regenerate").arg("--allow-breaking"));

    let schema: Value = serde_json::from_str(&project.read(&SCHEMA.replace("resource-p", "resource-q"))).unwrap();
    let aliases = lines(&schema["resources"]["q:store/crate:Crate"]["aliases"], &["type"]).join(" ");
    assert_contains(&aliases, &["p:index/storeCrate:StoreCrate", "p:store/crate:Crate"]);
    project.assert_clean();
}
