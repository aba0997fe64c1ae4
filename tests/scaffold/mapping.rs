//! The default rules, on inputs that no released provider has.

use std::fs;

use serde_json::{Value, json};

use crate::garden::{keys, mapped, provider, schema_command};
use crate::support::{assert_contains, outcome, reference_data, run};

fn optional(ty: Value) -> Value {
    json!({ "type": ty, "optional": true })
}

fn block(nesting: &str, max_items: u64, field: &str) -> Value {
    json!({ "nesting_mode": nesting, "max_items": max_items, "block": { "attributes": { field: optional(json!("string")) } } })
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/types/p:index/{name}:{name}") })
}

#[test]
fn every_type_form_and_nesting_mode_has_a_pulumi_type() {
    let nested = |mode: &str| json!({ "optional": true, "nested_type": { "nesting_mode": mode, "attributes": {} } });
    let schema = mapped(&provider(json!({ "p_a": {
        "attributes": {
            "any": optional(json!("dynamic")),
            "pair": optional(json!(["tuple", ["string", "number"]])),
            "grid": optional(json!(["set", ["list", "number"]])),
            "loose": optional(json!(["map", "dynamic"])),
            "part": optional(json!(["object", { "a": "string", "b": "bool" }, ["b"]])),
            "hive": optional(json!(["list", "string"])),
            "one": nested("single"), "entry": nested("set"), "by_key": nested("map"),
        },
        "block_types": { "group": block("group", 0, "x"), "named": block("map", 0, "x"), "rules": block("set", 1, "x") },
    } })));
    let any = json!({ "$ref": "pulumi.json#/Any" });
    let array = |items| json!({ "type": "array", "items": items });
    let map = |values| json!({ "type": "object", "additionalProperties": values });
    let expected = json!({
        "any": any, "pair": any, "grids": array(array(json!({ "type": "number" }))), "loose": map(json!({ "type": "string" })),
        "part": reference("APart"), "hives": array(json!({ "type": "string" })), "one": reference("AOne"),
        "entries": array(reference("AEntry")), "byKey": map(reference("AByKey")), "group": reference("AGroup"),
        "named": map(reference("ANamed")), "rules": reference("ARules"),
    });
    assert_eq!(schema["resources"]["p:index/a:A"]["inputProperties"], expected);
    assert_eq!(schema["types"]["p:index/APart:APart"]["required"], json!(["a"]));
}

#[test]
fn flags_decide_inputs_outputs_and_secrets() {
    let schema = mapped(&provider(json!({ "p_a": { "deprecated": true, "attributes": {
        "id": { "type": "string", "computed": true },
        "name": { "type": "string", "required": true },
        "needed": { "type": "string", "required": true, "deprecated": true },
        "once": { "type": "string", "optional": true, "write_only": true },
        "result": { "type": "string", "computed": true, "sensitive": true },
    } } })));
    let resource = &schema["resources"]["p:index/a:A"];
    assert_eq!(keys(&resource["inputProperties"]), ["name", "needed", "once"]);
    assert_eq!(resource["requiredInputs"], json!(["needed"]));
    assert_eq!(resource["required"], json!(["name", "needed", "result"]));
    assert_eq!([&resource["properties"]["once"]["secret"], &resource["properties"]["result"]["secret"]], [true, true]);
    assert_eq!(
        [&resource["deprecationMessage"], &resource["properties"]["needed"]["deprecationMessage"]],
        ["Deprecated"; 2]
    );
}

#[test]
fn a_sensitive_id_is_a_secret_output_and_not_the_pulumi_id() {
    let schema = mapped(&provider(
        json!({ "p_a": { "attributes": { "id": { "type": "string", "computed": true, "sensitive": true } } } }),
    ));
    assert_eq!(schema["resources"]["p:index/a:A"]["properties"]["aId"]["secret"], true);
}

#[test]
fn one_type_name_is_shared_only_by_equal_shapes() {
    let outer = |inner: Value| json!({ "block_types": { "b": { "nesting_mode": "single", "block": { "block_types": inner } } } });
    let file = provider(json!({
        "p_a": outer(json!({ "same": block("single", 0, "x"), "other": block("single", 0, "x") })),
        "p_a_b": { "block_types": { "same": block("single", 0, "x"), "other": block("single", 0, "y") } },
    }));
    let schema = mapped(&file);
    assert_eq!(
        schema["types"]["p:index/AB:AB"]["properties"],
        json!({ "same": reference("ABSame"), "other": reference("ABOtherV2") })
    );
    assert_eq!(
        schema["resources"]["p:index/aB:AB"]["properties"],
        json!({ "same": reference("ABSame"), "other": reference("ABOther") })
    );
    assert_eq!(keys(&schema["types"]["p:index/ABOtherV2:ABOtherV2"]["properties"]), ["x"]);
    assert_contains(&outcome(&mut schema_command(file.to_string()).0).stderr, &["`p_a.b.other` is named `ABOtherV2`"]);
}

#[test]
fn names_that_collide_or_that_pulumi_cannot_use_are_changed_and_reported() {
    let text = optional(json!("string"));
    let attributes = json!({ "a1": text, "a_1": text, "pulumi": text, "pulumi_info": text, "urn": text, "x/../y": text, "größe": text, "": text });
    let mut file = provider(
        json!({ "p_get_x": { "attributes": attributes }, "p_getx": {}, "p_provider": {}, "p_3d": {}, "p_../up": {} }),
    );
    let section = &mut file["provider_schemas"]["example.com/acme/p"];
    section["data_source_schemas"] = json!({ "p_x": {} });
    section["provider"] = json!({ "block": { "attributes": { "version": text, "id": text } } });

    let schema = mapped(&file);
    let names: Vec<_> = keys(&schema["resources"]).into_iter().map(|token| token.rsplit(':').next().unwrap()).collect();
    assert_eq!(names, ["GetX", "GetxV2", "PProvider", "ThreeD", "Up"]);
    assert!(schema["functions"]["p:index/getXV3:getXV3"].is_object());
    let properties = keys(&schema["resources"]["p:index/getX:GetX"]["properties"]);
    assert_eq!(properties, ["a1", "a1V2", "gru00f6u00dfe", "pUrn", "pulumiInfo", "pulumiInfoV2", "unnamed", "xY"]);
    assert_eq!(keys(&schema["config"]["variables"]), ["pId", "pVersion"]);
    let notes = outcome(&mut schema_command(file.to_string()).0).stderr;
    assert_contains(
        &notes,
        &["`p_get_x.a1` is named `a1V2`", "`p_getx` is named `GetxV2`", "`provider.version` is named `pVersion`"],
    );
}

#[test]
fn an_address_picks_one_provider_from_any_host() {
    let one = |resource: &str| json!({ "resource_schemas": { resource: {} } });
    let file = json!({ "format_version": "1.0", "provider_schemas": { "localhost:8443/north/mill": one("mill_a"), "b.example/south/mill": one("mill_b") } });
    for (address, token) in [("north/mill", "wheel:index/a:A"), ("B.example/South/mill@1.0.0", "wheel:index/b:B")] {
        let schema = run(schema_command(file.to_string()).0.args([address, "--name", "wheel"]));
        assert_eq!(keys(&serde_json::from_str::<Value>(&schema).unwrap()["resources"]), [token]);
    }
}

#[test]
fn a_type_that_is_no_package_name_still_gives_one() {
    for (ty, name) in [("1box", "onebox"), ("pulumi", "bridged"), ("pulumi-resource-_pulumi-resource-_-l", "l")] {
        let file = json!({ "format_version": "1.0", "provider_schemas": { format!("example.com/acme/{ty}"): {} } });
        assert_eq!(mapped(&file)["name"], name);
    }
}

mod reference {
    use super::*;

    #[test]
    #[ignore = "needs the reference data"]
    fn the_bridges_naming_vectors_hold() {
        let path = reference_data("notes/names.tsv");
        let table = fs::read_to_string(path).unwrap();
        let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|line| line.split('\t').collect()).collect();
        let resources = rows.iter().enumerate().map(|(index, row)| {
            let (name, sibling) = (row[0], row[4]);
            let mut body = match row[1] {
                "scalar" => json!({ "attributes": { name: optional(json!("string")) } }),
                "object" => json!({ "block_types": { name: block("single", 0, "x") } }),
                "maxItemsOne block" => json!({ "block_types": { name: block("list", 1, "x") } }),
                nesting => json!({ "block_types": { name: block(nesting, 0, "x") } }),
            };
            if !sibling.is_empty() {
                body["attributes"][sibling] = optional(json!("string"));
            }
            // One level down, where `id`, `urn` and `timeouts` are ordinary names.
            (format!("p_r{index}"), json!({ "block_types": { "in": { "nesting_mode": "single", "block": body } } }))
        });
        let schema = mapped(&provider(resources.collect()));
        for (index, row) in rows.iter().enumerate() {
            let property = &schema["types"][format!("p:index/R{index}In:R{index}In")]["properties"][row[2]];
            assert!(property.is_object(), "{row:?}");
            if !row[3].is_empty() {
                assert_contains(&property.to_string(), &[&format!(":R{index}In{}\"", row[3].replace("-", ""))]);
            }
        }
    }
}
