//! Shapes that have broken bridged providers, each with its right result in the schema.
//! The suite of every language compiles the same fixture and sends all of its inputs.

use serde_json::{Value, json};

use crate::behaviour::{entries, nested};
use crate::corpus;

fn resource<'a>(schema: &'a Value, name: &str) -> &'a Value {
    let found = entries(&schema["resources"]).find(|(token, _)| token.ends_with(&format!(":{name}")));
    found.unwrap_or_else(|| panic!("there is no resource {name}")).1
}

/// The property at a dotted path such as `Press.platen.bolts`.
fn property<'a>(schema: &'a Value, path: &str) -> &'a Value {
    let mut steps = path.split('.');
    let top = &resource(schema, steps.next().unwrap())["properties"][steps.next().unwrap()];
    steps.fold(top, |parent, step| &nested(schema, parent).unwrap()[step])
}

fn names(properties: &Value) -> Vec<&str> {
    entries(properties).map(|(name, _)| name.as_str()).collect()
}

fn fields<'a>(schema: &'a Value, path: &str) -> Vec<&'a str> {
    names(nested(schema, property(schema, path)).unwrap())
}

#[test]
fn types_of_one_name_keep_their_own_properties() {
    let schema = corpus::awkward().schema();
    assert_eq!(fields(&schema, "Press.platen.bolts"), ["torque"]);
    assert_eq!(fields(&schema, "PressPlaten.bolts"), ["thread"]);
}

#[test]
fn singular_and_plural_siblings_both_survive() {
    let schema = corpus::awkward().schema();
    assert_eq!(names(&resource(&schema, "Ferry")["properties"]), ["berth", "berths", "horn", "horns", "toll", "tolls"]);
    let fields = ["berth", "berths", "toll", "tolls"].map(|name| fields(&schema, &format!("Ferry.{name}")));
    assert_eq!(fields, [["length"], ["depth"], ["coins"], ["notes"]]);
}

#[test]
fn tokens_differ_in_more_than_case() {
    let schema = corpus::awkward().schema();
    let wheels = |section| -> Vec<_> {
        let names = names(&schema[section]).into_iter().filter_map(|token| token.rsplit(':').next());
        names.filter(|name| name.contains("Fly")).collect()
    };
    assert_eq!(wheels("resources"), ["FlyWheel", "FlywheelV2"]);
    assert_eq!(wheels("functions"), ["getFlyWheel", "getFlywheelV2"]);
}

#[test]
fn id_and_urn_are_usable_under_other_names() {
    let schema = corpus::awkward().schema();
    assert_eq!(resource(&schema, "Chosen")["requiredInputs"], json!(["chosenId"]));
    assert_eq!(property(&schema, "Counted.countedId")["type"], "number");
    assert_eq!(names(&resource(&schema, "Nameless")["properties"]), ["note"]);
    let labelled = names(&resource(&schema, "Labelled")["properties"]);
    assert_eq!(labelled.iter().filter(|name| name.ends_with("Urn")).count(), 1, "{labelled:?}");
    assert_eq!(fields(&schema, "Labelled.origin"), ["id", "urn"]);
}

#[test]
fn no_property_is_called_pulumi() {
    let schema = corpus::awkward().schema();
    let names = names(&resource(&schema, "Shadow")["inputProperties"]);
    assert!(names.contains(&"pulumiInfo") && !names.contains(&"pulumi"), "{names:?}");
}

#[test]
fn members_named_as_their_class_get_a_csharp_name() {
    let schema = corpus::awkward().schema();
    for (path, class) in [("Gauge.gauge", "Gauge"), ("Dials.dials", "Dials")] {
        let name = property(&schema, path)["language"]["csharp"]["name"].as_str();
        assert!(name.is_some_and(|name| name != class), "{path} is {name:?}");
    }
}

#[test]
fn names_with_another_prefix_are_kept_whole() {
    let schema = corpus::fixture("mill-pond").schema();
    for name in ["MillpondGate", "MillPondPump", "FlowTest"] {
        assert!(resource(&schema, name).is_object());
    }
}

#[test]
fn dynamic_values_are_any() {
    let schema = corpus::awkward().schema();
    let places =
        ["body", "seen", "header.payload", "spec.payload"].map(|path| property(&schema, &format!("Manifest.{path}")));
    let others = [&property(&schema, "Manifest.batches")["items"], &schema["config"]["variables"]["freeForm"]];
    for place in places.into_iter().chain(others) {
        assert_eq!(place["$ref"], "pulumi.json#/Any");
    }
}

#[test]
fn nested_secrets_are_marked() {
    let schema = corpus::awkward().schema();
    assert_eq!(property(&schema, "Safe.doors.pinCode")["secret"], true);
    for sign_in in [&schema["config"]["variables"]["signIn"], &schema["provider"]["inputProperties"]["signIn"]] {
        assert_eq!(nested(&schema, sign_in).unwrap()["passPhrase"]["secret"], true);
    }
}
