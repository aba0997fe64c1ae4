//! What each key of `tfbridge.toml` does to the Pulumi schema.

use serde_json::json;

use crate::garden::{BED, TIMER, configured, keys};

#[test]
fn modules_and_renames_move_tokens_and_types_and_leave_aliases() {
    let schema = configured(
        r#"
        [modules]
        water = ["water_"]
        ground = ["garden_bed", "crop"]
        [resources.garden_bed]
        name = "RaisedBed"
        aliases = ["yard:index/bed:Bed"]
        csharp-name = "Planter"
        "#,
    );
    assert_eq!(keys(&schema["resources"]), ["garden:ground/raisedBed:RaisedBed", "garden:water/timer:Timer"]);
    assert!(schema["functions"]["garden:ground/getCrop:getCrop"].is_object());
    assert!(schema["types"]["garden:ground/RaisedBedRow:RaisedBedRow"].is_object());
    let bed = &schema["resources"]["garden:ground/raisedBed:RaisedBed"];
    assert_eq!(bed["aliases"], json!([{ "type": BED }, { "type": "yard:index/bed:Bed" }]));
    assert_eq!(bed["language"]["csharp"]["name"], "Planter");
    assert_eq!(schema["resources"]["garden:water/timer:Timer"]["aliases"], json!([{ "type": TIMER }]));
}

#[test]
fn a_deprecated_token_stays_as_a_copy() {
    let schema = configured(&format!(
        "[resources.garden_bed]\ntoken = \"garden:soil/plot:Bed\"\ndeprecated-tokens = [\"{BED}\"]"
    ));
    let (current, copy) = (&schema["resources"]["garden:soil/plot:Bed"], &schema["resources"][BED]);
    assert_eq!(current["aliases"], json!([{ "type": BED }]));
    assert_eq!(copy["deprecationMessage"], "Use garden:soil/plot:Bed instead.");
    assert_eq!(keys(&copy["properties"]), keys(&current["properties"]));
}

#[test]
fn property_keys_change_names_types_shapes_and_flags() {
    let schema = configured(
        r#"
        [provider.properties]
        endpoint = { env = ["GARDEN_URL", "URL"] }
        retries = { type = "integer", default = 3 }
        [resources.garden_bed.properties]
        length_cm = { name = "length", csharp-name = "Size" }
        cover = { max-items-one = false, required-output = true }
        row = { max-items-one = true, type-name = "Furrow" }
        gate_code = { secret = false, required-input = true }
        serial = { secret = true }
        "#,
    );
    let bed = &schema["resources"][BED];
    assert_eq!(
        keys(&bed["inputProperties"]),
        ["bedId", "covers", "gateCode", "length", "name", "row", "tags", "timeouts"]
    );
    assert_eq!(bed["requiredInputs"], json!(["gateCode", "length"]));
    assert_eq!(bed["required"], json!(["covers", "bedId", "length", "name", "serial"]));
    let properties = &bed["properties"];
    assert_eq!(properties["covers"]["items"]["$ref"], "#/types/garden:index/BedCover:BedCover");
    assert_eq!(properties["row"]["$ref"], "#/types/garden:index/Furrow:Furrow");
    assert_eq!(properties["length"]["language"]["csharp"]["name"], "Size");
    assert_eq!([&properties["gateCode"]["secret"], &properties["serial"]["secret"]], [&json!(null), &json!(true)]);

    for settings in [&schema["provider"]["inputProperties"], &schema["config"]["variables"]] {
        assert_eq!(settings["endpoint"]["defaultInfo"]["environment"], json!(["GARDEN_URL", "URL"]));
        assert_eq!([&settings["retries"]["type"], &settings["retries"]["default"]], [&json!("integer"), &json!(3)]);
    }
    assert!(schema["provider"]["requiredInputs"].is_null() && schema["config"]["defaults"].is_null());
}

#[test]
fn a_pattern_passes_over_what_it_does_not_fit_and_yields_to_an_exact_name() {
    let schema = configured(
        r#"
        [resources.garden_bed.properties]
        length_cm = { type = "number" }
        [resources."*"]
        hide-id = true
        hide-timeouts = true
        auto-name = false
        properties."*" = { type = "integer" }
        [resources."*_timer"]
        exclude = true
        "#,
    );
    assert_eq!(keys(&schema["resources"]), [BED]);
    let bed = &schema["resources"][BED];
    assert_eq!(keys(&bed["inputProperties"]), ["cover", "gateCode", "lengthCm", "name", "rows", "tags"]);
    assert_eq!(bed["requiredInputs"], json!(["lengthCm", "name"]));
    assert_eq!(bed["properties"]["lengthCm"]["type"], "number");
    assert_eq!(schema["types"]["garden:index/BedRow:BedRow"]["properties"]["spacingCm"]["type"], "integer");
}

#[test]
fn another_property_can_be_the_auto_name_or_the_id() {
    let schema = configured("[resources.garden_water_timer]\nauto-name-property = \"bed_id\"\nid = \"bed_id\"");
    let timer = &schema["resources"][TIMER];
    assert_eq!(timer["requiredInputs"], json!(["startTimes"]));
    assert!(timer["properties"]["waterTimerId"].is_object(), "upstream's `id` needs a place in the state");
}

#[test]
fn package_names_are_set_per_language() {
    let schema = configured(
        r#"
        [nodejs]
        package = "@acme/garden"
        [python]
        package = "acme_garden"
        [dotnet]
        package = "Acme.Cloud.Yard"
        [go]
        module = "go.example.com/garden"
        package = "yard"
        "#,
    );
    let language = &schema["language"];
    assert_eq!(
        [&language["nodejs"]["packageName"], &language["python"]["packageName"]],
        ["@acme/garden", "acme_garden"]
    );
    assert_eq!(
        [&language["csharp"]["rootNamespace"], &language["csharp"]["namespaces"]["garden"]],
        ["Acme.Cloud", "Yard"]
    );
    assert_eq!(language["go"]["importBasePath"], "go.example.com/garden/go/yard");
}
