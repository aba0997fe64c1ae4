//! `tfbridge adopt` on each kind of thing that published bridges have and a default package does not.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::adopt::adopt;
use crate::garden::{keys, provider, published};
use crate::support::{Scaffold, assert_contains, run};

const UNBROKEN: &str = "No breaking change";
const GATE: &str = "p:index/gate:Gate";

/// Adopts the bridge that has the sections of `old` in its schema, and `go_mod`.
fn adopted_with(upstream: &Value, mut old: Value, go_mod: &str) -> (Scaffold, Value) {
    let dir = TempDir::new().unwrap();
    let plugin = dir.path().join("provider/cmd/pulumi-resource-p");
    fs::create_dir_all(&plugin).unwrap();
    old["name"] = json!("p");
    fs::write(plugin.join("schema.json"), old.to_string()).unwrap();
    fs::write(dir.path().join("provider/go.mod"), format!("module example.com/p\n\ngo 1.24\n\n{go_mod}")).unwrap();
    fs::write(dir.path().join("upstream.json"), upstream.to_string()).unwrap();
    let project = adopt(dir.path(), &dir.path().join("upstream.json"));
    run(&mut project.command("check"));
    let schema = published(&project.root);
    (project, schema)
}

fn adopted(upstream: &Value, old: Value) -> (Scaffold, Value) {
    adopted_with(upstream, old, "")
}

/// A block whose attributes are strings, given as `name:flag+flag`.
fn block(attributes: &str) -> Value {
    let attribute = |text: &str| {
        let (name, flags) = text.split_once(':').unwrap_or((text, "optional"));
        let mut attribute = json!({"type": "string"});
        flags.split('+').for_each(|flag| attribute[flag] = json!(true));
        (name.to_owned(), attribute)
    };
    json!({"attributes": attributes.split(' ').map(attribute).collect::<Value>()})
}

fn strings(names: &str) -> Value {
    names.split_whitespace().map(|name| (name, json!({"type": "string"}))).collect()
}

fn resource(names: &str) -> Value {
    json!({"inputProperties": strings(names), "properties": strings(names)})
}

fn with(mut object: Value, key: &str, value: Value) -> Value {
    object[key] = value;
    object
}

fn with_data_sources(mut upstream: Value, blocks: Value) -> Value {
    let schemas = provider(blocks)["provider_schemas"]["example.com/acme/p"]["resource_schemas"].take();
    upstream["provider_schemas"]["example.com/acme/p"]["data_source_schemas"] = schemas;
    upstream
}

#[test]
fn a_deprecated_copy_is_found_by_its_alias_or_by_its_properties() {
    const COPY: &str = "p:index/door:Door";
    let upstream = provider(json!({"p_gate": block("text"), "p_wall": block("text")}));
    let upstream = with_data_sources(upstream, json!({"p_map": block("scale")}));
    let deprecated = |spec| with(spec, "deprecationMessage", json!("Use the other."));
    let function = json!({"inputs": {"properties": strings("scale")}, "outputs": {"properties": strings("scale")}});
    let older = json!([{"type": COPY}, {"type": "p:index/hatch:Hatch"}]);
    let old = json!({
        "resources": {
            COPY: with(deprecated(resource("text")), "aliases", older),
            GATE: with(resource("text"), "aliases", json!([{"type": COPY}])),
            "p:index/wall:Wall": resource("text"),
        },
        "functions": {"p:index/getChart:getChart": deprecated(function.clone()), "p:index/getMap:getMap": function},
    });
    let (project, schema) = adopted(&upstream, old);
    assert_contains(&project.summary, &[UNBROKEN]);
    assert_contains(schema["resources"][COPY]["deprecationMessage"].as_str().unwrap(), &[GATE]);
    assert_contains(&schema["resources"][GATE]["aliases"].to_string(), &[COPY, "p:index/hatch:Hatch"]);
}

#[test]
fn a_token_that_no_sdk_can_have_stays_an_alias_and_one_written_in_go_is_named() {
    const ODD: &str = "p:front-yard/gate:Gate";
    let old = json!({"resources": {ODD: resource("text"), "p:index/native:Native": resource("other")}});
    let (project, schema) = adopted(&provider(json!({"p_gate": block("text")})), old);
    assert_contains(&schema["resources"][GATE]["aliases"].to_string(), &[ODD]);
    assert_contains(&project.summary, &["cannot be a token", "Nothing in upstream's schema was found for `Native`"]);
}

#[test]
fn a_function_takes_an_id_only_if_it_did() {
    let blocks = json!({"p_level": block("id:optional+computed"), "p_map": block("id:optional+computed")});
    let outputs = json!({"properties": strings("id"), "required": ["id"]});
    let old = json!({"functions": {
        "p:index/getLevel:getLevel": {"outputs": outputs},
        "p:index/getMap:getMap": {"inputs": {"properties": strings("id")}, "outputs": outputs},
    }});
    let (project, schema) = adopted(&with_data_sources(provider(json!({})), blocks), old);
    assert_contains(&project.summary, &[UNBROKEN]);
    let [level, map] = ["getLevel", "getMap"].map(|name| &schema["functions"][format!("p:index/{name}:{name}")]);
    assert_eq!((keys(&level["inputs"]["properties"]), keys(&map["inputs"]["properties"])), (vec![], vec!["id"]));
}

#[test]
fn an_id_keeps_its_published_property_and_is_not_demanded_without_one() {
    let upstream = provider(json!({
        "p_gate": block("id:required text"),
        "p_post": block("id:optional+computed text"),
        "p_wall": block("id:required text"),
        "p_well": block("id:optional+computed text"),
    }));
    let with_id = |name: &str| with(resource(&format!("{name} text")), "required", json!([name]));
    let old = json!({"resources": {
        GATE: with(with_id("customId"), "requiredInputs", json!(["customId"])),
        "p:index/post:Post": with_id("postId"),
        "p:index/wall:Wall": resource("text"),
        "p:index/well:Well": resource("text"),
    }});
    let (project, schema) = adopted(&upstream, old);
    assert_contains(&project.summary, &[UNBROKEN, "`p_gate.id` is named `customId`", "`p_wall.id` is optional"]);
    assert_eq!(keys(&schema["resources"]["p:index/well:Well"]["properties"]), ["text"]);
}

#[test]
fn only_a_lone_leftover_of_the_same_type_is_taken_for_a_rename() {
    let old = || json!({"resources": {GATE: resource("label text")}});
    let (project, schema) = adopted(&provider(json!({"p_gate": block("sign text")})), old());
    assert_contains(&project.summary, &[UNBROKEN, "`p_gate.sign` is named `label`"]);
    assert_eq!(keys(&schema["resources"][GATE]["properties"]), ["label", "text"]);

    let (project, _) = adopted(&provider(json!({"p_gate": block("label_text plate text")})), old());
    assert_contains(&project.summary, &[UNBROKEN, "`p_gate.label_text` is named `label`"]);

    let mut of_other_type = block("sign text");
    of_other_type["attributes"]["sign"]["type"] = json!("number");
    for gate in [of_other_type, block("plate sign text"), block("sign:computed text")] {
        assert_contains(&adopted(&provider(json!({"p_gate": gate})), old()).0.summary, &["Gate.label: removed"]);
    }
}

#[test]
fn modules_of_two_levels_and_one_called_config_keep_their_tokens() {
    let tokens = ["p:config/post:Post", "p:yard/v1/gate:Gate"];
    let old = json!({
        "resources": {tokens[0]: resource("text"), tokens[1]: resource("text")},
        "language": {"csharp": {"namespaces": {"yard/v1": "Yard.V1", "gone": "Not one"}}},
    });
    let upstream = provider(json!({"p_config_post": block("text"), "p_yard_gate_v1": block("text")}));
    let (project, schema) = adopted(&upstream, old);
    assert_eq!(keys(&schema["resources"]), tokens);
    assert_eq!(schema["language"]["csharp"]["namespaces"]["yard/v1"], "Yard.V1");
    assert_contains(&project.summary, &[UNBROKEN, "`Not one` cannot be the C# namespace"]);
}

#[test]
fn a_placeholder_is_not_taken_for_upstreams_version() {
    for (module, version) in [("p", "v0.0.0"), ("p/v3", "v3.0.0")] {
        let module = format!("example.com/acme/terraform-provider-{module}");
        let go_mod = format!("require {module} {version}\n\nreplace {module} => ../upstream\n");
        let old = json!({"resources": {GATE: resource("text")}});
        let (project, _) = adopted_with(&provider(json!({"p_gate": block("text")})), old, &go_mod);
        assert_contains(&project.summary, &["Unpinned"]);
    }
}
