//! What the schema and the SDKs make of enums, provider functions and optional fields. No toolchain is needed.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{self, Scaffold, assert_contains, fail, run};
use crate::{corpus, outline};

fn project(text: &str) -> Scaffold {
    let dir = TempDir::new().unwrap();
    fs::write(dir.path().join("schema.json"), outline::schema("mill", text, &|_| String::new())).unwrap();
    support::scaffold(&dir.path().join("schema.json"), &[])
}

fn schema(project: &Scaffold) -> Value {
    serde_json::from_str(&project.read("provider/cmd/pulumi-resource-mill/schema.json")).unwrap()
}

#[test]
fn an_input_takes_its_enum_or_any_string_and_an_output_is_a_string() {
    let schema = corpus::awkward().schema();
    let anvil = &schema["resources"]["odd:index/anvil:Anvil"];
    let either =
        |name| json!([{"type": "string"}, {"type": "string", "$ref": format!("#/types/odd:index/{name}:{name}")}]);
    assert_eq!(anvil["inputProperties"]["metal"]["oneOf"], either("AnvilMetal"));
    assert_eq!(anvil["inputProperties"]["signs"]["items"]["oneOf"], either("AnvilSign"));
    assert_eq!(anvil["properties"]["metal"].get("oneOf"), None);
    // One enum serves both attributes called `metal`, and a resource keeps its name.
    let nested = &schema["types"]["odd:index/AnvilMetalIron:AnvilMetalIron"];
    assert_eq!(nested["properties"]["metal"]["oneOf"], either("AnvilMetal"));
    assert_eq!(anvil["inputProperties"]["shape"]["oneOf"], either("AnvilShapeEnum"));
    let members = json!([{"name": "Flat", "value": "flat"}, {"name": "Horned", "value": "horned"}]);
    assert_eq!(schema["types"]["odd:index/AnvilShapeEnum:AnvilShapeEnum"], json!({"type": "string", "enum": members}));
}

#[test]
fn enums_need_precise_types_and_split_no_shared_type() {
    let project = project(
        "resource mill_wheel\n  wood string\n  hub block:one\n    wood string\n  rim block:one\n    wood string",
    );
    let values = json!({"wood": {"values": ["oak"]}, "hub.wood": {"values": ["elm"]}, "rim.wood": {"values": ["ash"]}});
    let facts = json!({"resources": {"mill_wheel": {"properties": values}}});
    fs::write(project.root.join(".tfbridge/upstream-facts.json"), facts.to_string()).unwrap();
    let types = || schema(&project)["types"].as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    project.configure("[resources.mill_wheel]\nshare-types = true");
    assert_eq!(types(), ["mill:index/WheelHub:WheelHub"]);

    let config = project.read("tfbridge.toml").replace("[package]\n", "[package]\nprecise-types = true\n");
    fs::write(project.root.join("tfbridge.toml"), config).unwrap();
    project.configure("properties.wood.type-name = \"Timber\"");
    let mut types = types();
    types.sort();
    assert_eq!(types, ["mill:index/Timber:Timber", "mill:index/WheelHub:WheelHub"]);
}

#[test]
fn a_provider_function_has_the_signature_that_the_newest_bridge_gives_it() {
    let schema = corpus::awkward().schema();
    let function = |name: &str| &schema["functions"][format!("odd:index/{name}:{name}")];
    let split = function("splitLabel");
    assert_eq!(split["multiArgumentInputs"], json!(["label", "shape", "ctx", "opts", "rest"]));
    assert_eq!(split["inputs"]["required"], json!(["label", "shape", "ctx"]));
    assert_eq!(
        split["inputs"]["properties"]["rest"]["items"]["$ref"],
        "#/types/odd:index/splitLabelRest:splitLabelRest"
    );
    assert_eq!(split["outputs"]["required"], json!(["id", "label", "parts"]));
    let part = "#/types/odd:index/splitLabelResultParts:splitLabelResultParts";
    assert_eq!(split["outputs"]["properties"]["parts"]["items"]["$ref"], part);
    assert_eq!(function("join")["multiArgumentInputs"], json!(["class", "string", "string2", "result"]));
    assert_eq!(function("join")["outputs"], json!({"type": "string"}));
    assert_eq!(function("decode")["outputs"], json!({"$ref": "pulumi.json#/Any"}));
}

#[test]
fn provider_functions_move_no_other_name() {
    let entities = "resource mill_wheel\n  hub block:one\n    wood string\ndata mill_grain\n  kind string\n";
    let functions =
        ["wheel", "wheel_hub", "wheel_args", "get_grain", "get_grain_output", "get", "new_wheel", "provider"];
    let functions = functions.map(|name| format!("function {name} [\"object\",{{\"a\":\"bool\"}}]\n")).concat();
    let (without, with) = (project(entities), project(&format!("{entities}{functions}")));
    let files =
        ["nodejs/wheel.ts", "nodejs/getGrain.ts", "python/pulumi_mill/wheel.py", "python/pulumi_mill/get_grain.py"];
    for file in
        files.into_iter().chain(["go/mill/wheel.go", "go/mill/getGrain.go", "dotnet/Wheel.cs", "dotnet/GetGrain.cs"])
    {
        assert_eq!(with.read(&format!("sdk/{file}")), without.read(&format!("sdk/{file}")), "{file}");
    }
    assert_contains(&with.read(".tfbridge/renames.txt"), &["The provider function `get_grain` is named `getGrainV2`"]);
}

#[test]
fn the_config_renames_a_provider_function_but_leaves_its_signature() {
    let project = project("function weigh number\n  sack [\"list\",\"string\"]");
    project.configure("[functions.weigh]\nname = \"weight\"\nproperties = { \"args.sack\".name = \"sacks\", result.type = \"integer\" }");
    let function = &schema(&project)["functions"]["mill:index/weight:weight"];
    assert_eq!(
        (&function["multiArgumentInputs"], &function["outputs"]),
        (&json!(["sacks"]), &json!({"type": "integer"}))
    );
    let config = project.read("tfbridge.toml").replace("name = \"sacks\"", "max-items-one = true");
    fs::write(project.root.join("tfbridge.toml"), config).unwrap();
    assert_contains(
        &fail(&mut project.command("regenerate"), 2),
        &["`function.weigh.args.sack` cannot take this `max-items-one`"],
    );
}

const SPOKES: &str = r#"provider
  url string required
resource mill_wheel
  spoke ["list",["object",{"wood":"string"}]] optional computed
  mark ["list",["object",{"text":"string"}]] computed"#;

#[test]
fn settings_and_the_fields_of_an_object_typed_input_are_optional() {
    let project = project(SPOKES);
    let schema = schema(&project);
    assert_eq!(schema["types"]["mill:index/WheelSpoke:WheelSpoke"].get("required"), None);
    assert_eq!(schema["types"]["mill:index/WheelMark:WheelMark"]["required"], json!(["text"]));
    assert_eq!([schema["provider"].get("requiredInputs"), schema["config"].get("defaults")], [None, None]);
    assert_contains(&project.read("docs/_index.md"), &["string, required"]);
}

#[test]
fn an_older_project_keeps_the_types_of_their_outputs() {
    let project = project(SPOKES);
    let lock = project.root.join("tfbridge.lock");
    fs::write(&lock, project.read("tfbridge.lock") + "\n[kept]\npromised-outputs = true\n").unwrap();
    run(project.command("regenerate").arg("--allow-breaking"));
    let schema = schema(&project);
    assert_eq!(schema["types"]["mill:index/WheelSpoke:WheelSpoke"].get("required"), None);
    assert_eq!(schema["provider"].get("requiredInputs"), None);
    let has = |file: &str, parts: &[&str]| {
        assert_contains(&project.read(Path::new("sdk").join(file).to_str().unwrap()), parts)
    };
    has("nodejs/wheel.ts", &["wood?: pulumi.Input<string | undefined>;", " wood: string;"]);
    has("nodejs/provider.ts", &["url: pulumi.Output<string>;", "args?: ProviderArgs"]);
    has("python/pulumi_mill/wheel.py", &["wood: NotRequired[", "    wood: _builtins.str\n"]);
    has("dotnet/Wheel.cs", &["[Input(\"wood\")]", "public readonly string Wood;"]);
    has("go/mill/wheel.go", &["Wood string `", "Wood pulumi.StringInput `"]);
    has("go/mill/provider.go", &["Url pulumi.StringOutput", "Url pulumi.StringInput"]);
    assert!(!project.read("sdk/go/mill/provider.go").contains("Missing"));
}

#[test]
fn a_name_that_pulumi_refuses_gives_way() {
    let project = project(
        "provider\n  terraform_config string\nresource mill_pro\n  404 string\n  vider block:one\n    a string",
    );
    let schema = schema(&project);
    assert!(schema["provider"]["inputProperties"]["millTerraformConfig"].is_object());
    assert!(schema["resources"]["mill:index/pro:Pro"]["properties"]["n404"].is_object());
    assert!(schema["types"]["mill:index/ProViderV2:ProViderV2"].is_object());
}

#[test]
fn python_has_a_function_under_its_published_spelling_too() {
    let project = project("data mill_public_ips\n  zone string");
    project.configure("[data-sources.mill_public_ips]\nname = \"getPublicIPs\"");
    assert_contains(
        &project.read("sdk/python/pulumi_mill/get_public_ips.py"),
        &["\nget_public_i_ps = get_public_ips\n"],
    );
    assert_contains(&project.read("sdk/python/pulumi_mill/__init__.py"), &[" get_public_i_ps get_public_i_ps_output"]);
}
