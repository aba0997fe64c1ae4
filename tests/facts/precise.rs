//! What facts make of the package, with precise types and without.

use serde_json::{Value, json};

use crate::kiln::{Kiln, firing, schema};
use crate::support::{assert_contains, run, scaffold};

/// A schema without what facts add to any project.
fn types_only(mut schema: Value) -> Value {
    fn strip(value: &mut Value) {
        if let Some(object) = value.as_object_mut() {
            object.retain(|key, _| !["description", "deprecationMessage", "willReplaceOnChanges"].contains(&&key[..]));
            object.values_mut().for_each(strip);
        }
    }
    strip(&mut schema);
    schema
}

#[test]
#[ignore = "needs toolchains"]
fn by_default_facts_add_only_descriptions_and_marks() {
    let project = Kiln::with(&[]).scaffold(&[]);
    assert_contains(&project.summary, &["precise-types = true"]);
    let without = scaffold(&crate::support::engine::fixture("kiln").join("schema.json"), &["example/kiln@1.0.0"]);
    assert_eq!(types_only(schema(&project, "kiln")), types_only(schema(&without, "kiln")));

    let inputs = &firing(&project)["inputProperties"];
    let air = "The air inside. Allowed values: `oxidation`, `reduction`, `salt glaze`. Defaults to `oxidation`.";
    assert_eq!(inputs["atmosphere"], json!({ "type": "string", "description": air }));
    assert_eq!(inputs["stamps"]["description"], "Takes at most one item.");
    assert_eq!(inputs["name"]["willReplaceOnChanges"], true);
    assert_eq!(inputs["potter"]["deprecationMessage"], "Use stamp.");
    let history = &schema(&project, "kiln")["functions"]["kiln:index/getHistory:getHistory"];
    assert_eq!(history["deprecationMessage"], "Read the firing itself.");
}

#[test]
#[ignore = "needs toolchains"]
fn precise_types_spare_what_may_pass_32_bits_and_yield_to_the_config() {
    let project = Kiln::with(&[]).scaffold(&["--precise"]);
    let types = |names: &[&str]| -> Vec<Value> {
        let firing = firing(&project);
        names.iter().map(|&name| firing["properties"][name]["type"].clone()).collect()
    };
    assert_eq!(types(&["cone", "hours", "peak", "shelfId"]), ["integer"; 4]);
    assert_eq!(types(&["ramp", "loss", "logBytes", "joules"]), ["number"; 4]);
    assert_eq!(types(&["stamp"]), ["string"]);
    assert_eq!(firing(&project)["properties"]["door"]["$ref"], "#/types/kiln:index/FiringDoor:FiringDoor");

    project.configure(
        "[resources.kiln_firing.properties]\ncone = { type = \"number\" }\nlog_bytes = { type = \"integer\" }\n\
         hours = { default = 3000000000 }\nstamp = { max-items-one = false }",
    );
    assert_eq!(types(&["cone", "logBytes", "hours", "stamps"]), ["number", "integer", "number", "array"]);
    run(&mut project.command("check"));
}
