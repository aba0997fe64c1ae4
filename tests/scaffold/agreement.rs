//! Our schema against the official dynamic bridge's, on released providers.
//!
//! Each difference that is let through here is one of those listed in `docs/mapping.md`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use heck::ToUpperCamelCase;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::garden::{keys, mapped, provider};
use crate::support::{gunzip, official_sdk, reference_data, reference_schema, released_schema, run, tfbridge};

/// A schema of this size, gzipped, takes an unoptimised build too long for a plain `cargo test`.
const LARGE: u64 = 400_000;

/// The releases whose official schema is large, or is not.
fn releases(large: bool) -> Vec<String> {
    let files = fs::read_dir(reference_data("official")).unwrap().map(Result::unwrap);
    let files = files.filter(|file| (file.metadata().unwrap().len() >= LARGE) == large);
    let names: Vec<_> = files.map(|file| file.file_name().to_str().unwrap().replace(".json.gz", "")).collect();
    assert!(!names.is_empty());
    names
}

fn our_schema(release: &str, dir: &Path) -> String {
    run(tfbridge().arg("schema").arg(reference_schema(release, dir)))
}

fn agree(large: bool) {
    let dir = TempDir::new().unwrap();
    for release in releases(large) {
        let official =
            serde_json::from_slice(&gunzip(&reference_data(&format!("official/{release}.json.gz")))).unwrap();
        let ours = serde_json::from_str(&our_schema(&release, dir.path())).unwrap();
        let input = serde_json::from_slice(&fs::read(dir.path().join(format!("{release}.json"))).unwrap()).unwrap();
        let differences = differences(&official, &ours, &timeouts_lists(&input));
        assert!(differences.is_empty(), "{release}: {} differences, first {:#?}", differences.len(), &differences[..1]);
    }
}

#[test]
#[ignore = "needs toolchains"]
fn pulumis_validator_accepts_released_providers() {
    let dir = TempDir::new().unwrap();
    let path = dir.path().join("ours.json");
    for release in ["random-3.9.0", "tls-4.3.0", "openstack-1.31.0", "docker-4.2.0", "helm-3.1.2", "keycloak-5.7.0"] {
        fs::write(&path, run(tfbridge().arg("schema").arg(released_schema(release)))).unwrap();
        run(official_sdk().arg(&path));
    }
}

#[test]
fn the_comparison_notices_each_kind_of_difference() {
    let block =
        json!({ "nesting_mode": "list", "block": { "attributes": { "n": { "type": "number", "required": true } } } });
    let attributes = json!({ "key": { "type": "string", "required": true, "sensitive": true } });
    let original = mapped(&provider(json!({ "p_a": { "attributes": attributes, "block_types": { "rule": block } } })));
    assert_eq!(differences(&original, &original, &[]), [""; 0]);
    let text = original.to_string();
    let changes = [
        (":A\"", ":B\""),
        ("\"key\"", "\"code\""),
        ("number", "integer"),
        ("requiredInputs", "x"),
        ("secret", "x"),
        ("ARule", "ARuleV2"),
    ];
    for (from, to) in changes {
        let changed = serde_json::from_str(&text.replace(from, to)).unwrap();
        assert_ne!(differences(&original, &changed, &[]), [""; 0], "{from}");
    }
}

fn differences(official: &Value, ours: &Value, timeouts_lists: &[String]) -> Vec<String> {
    let is_left_out = |token: &str| timeouts_lists.iter().any(|name| token.ends_with(&format!(":{name}")));
    let mut comparison = Comparison { ours, differences: Vec::new() };
    for section in ["config", "provider"] {
        // No SDK requires a setting.
        let theirs = without(&official[section], &["defaults", "required", "requiredInputs"]);
        comparison.values(section, &theirs, &ours[section], false);
    }
    for section in ["resources", "functions"] {
        for token in union(&official[section], &ours[section]) {
            if official[section][token].is_null() && section == "functions" && !token.contains(":get") {
                continue; // That bridge has no provider functions.
            }
            let (mut theirs, mut mine) = (official[section][token].clone(), ours[section][token].clone());
            if let Some(mine) = mine.as_object_mut() {
                mine.remove("deprecationMessage"); // We mark a deprecated resource or function.
            }
            if token.ends_with("/terraformConfig") {
                theirs["inputs"]["type"] = json!("object"); // The bridge has the method's token here, which Pulumi ignores.
            }
            if theirs["properties"]["timeouts"]["$ref"].as_str().is_some_and(is_left_out) {
                for list in ["/properties", "/inputProperties", "/stateInputs/properties"] {
                    theirs.pointer_mut(list).unwrap().as_object_mut().unwrap().remove("timeouts");
                }
            }
            comparison.values(token, &theirs, &mine, false);
        }
    }

    let used = referenced_types(ours);
    for token in union(&official["types"], &ours["types"]) {
        match (&official["types"][token], &ours["types"][token]) {
            (Value::Null, _) if used.contains(token) && comparison.lost_its_name_to(token).is_some() => {}
            (_, Value::Null) if is_left_out(token) => {}
            (theirs, mine) if is_all_required(theirs) && mine.is_object() && mine.get("required").is_none() => {
                // The fields of an object-typed input are optional.
                comparison.values(token, &without(theirs, &["required", "language"]), mine, false);
            }
            (theirs, mine) => comparison.values(token, theirs, mine, false),
        }
    }
    comparison.differences
}

fn without(object: &Value, keys: &[&str]) -> Value {
    let mut object = object.clone();
    object.as_object_mut().into_iter().for_each(|entries| entries.retain(|key, _| !keys.contains(&key.as_str())));
    object
}

fn is_all_required(ty: &Value) -> bool {
    ty["required"].as_array().is_some_and(|required| required.len() == keys(&ty["properties"]).len())
}

/// The names of the types of the resources' `timeouts` that are list blocks, as the official bridge spells them.
fn timeouts_lists(input: &Value) -> Vec<String> {
    let providers = input["provider_schemas"].as_object().unwrap().values();
    let resources = providers.flat_map(|provider| provider["resource_schemas"].as_object().into_iter().flatten());
    let lists =
        resources.filter(|(_, resource)| resource["block"]["block_types"]["timeouts"]["nesting_mode"] == "list");
    lists.map(|(name, _)| format!("{}Timeouts", name.split_once('_').unwrap().1.to_upper_camel_case())).collect()
}

fn union<'a>(a: &'a Value, b: &'a Value) -> BTreeSet<&'a str> {
    keys(a).into_iter().chain(keys(b)).collect()
}

fn referenced_types(value: &Value) -> BTreeSet<&str> {
    let mut found = BTreeSet::new();
    let mut pending = vec![value];
    while let Some(value) = pending.pop() {
        found.extend(value["$ref"].as_str().and_then(|reference| reference.strip_prefix("#/types/")));
        pending.extend(value.as_object().into_iter().flat_map(|object| object.values()));
    }
    found
}

struct Comparison<'a> {
    ours: &'a Value,
    differences: Vec<String>,
}

impl Comparison<'_> {
    /// `are_names` says that the keys are property names, not keywords of the schema.
    fn values(&mut self, place: &str, theirs: &Value, mine: &Value, are_names: bool) {
        if !(theirs.is_object() && mine.is_object()) {
            if theirs != mine {
                self.differences.push(format!("{place}: {theirs} against {mine}"));
            }
            return;
        }
        for key in union(theirs, mine) {
            let (a, b) = (&theirs[key], &mine[key]);
            let is_deliberate = !are_names
                && match key {
                    "description" => true,
                    "language" => a.is_null() && keys(b) == ["csharp"],
                    "$ref" if a != b => {
                        let winner =
                            b.as_str().and_then(|reference| self.lost_its_name_to(reference.strip_prefix("#/types/")?));
                        winner.is_some_and(|winner| *a == format!("#/types/{winner}"))
                    }
                    _ => false,
                };
            if !is_deliberate && a != b {
                let holds_names = !are_names && ["properties", "inputProperties", "variables"].contains(&key);
                self.values(&format!("{place}/{key}"), a, b, holds_names);
            }
        }
    }

    /// For our `NameV2`, the token of our `Name`, if that is a type of another shape.
    fn lost_its_name_to(&self, token: &str) -> Option<String> {
        let (start, name) = token.rsplit_once(':')?;
        let (base, version) = name.rsplit_once('V')?;
        version.parse::<u32>().ok()?;
        let winner = format!("{}/{base}:{base}", start.rsplit_once('/')?.0);
        let types = &self.ours["types"];
        (types[&winner].is_object() && without_descriptions(&types[&winner]) != without_descriptions(&types[token]))
            .then_some(winner)
    }
}

fn without_descriptions(ty: &Value) -> Value {
    let mut ty = ty.clone();
    for property in ty["properties"].as_object_mut().into_iter().flat_map(|properties| properties.values_mut()) {
        property.as_object_mut().unwrap().remove("description");
    }
    ty
}

mod reference {
    use super::*;

    #[test]
    #[ignore = "needs the reference data"]
    fn small_providers_agree_with_the_official_bridge() {
        agree(false);
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn large_providers_agree_with_the_official_bridge() {
        agree(true);
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn pulumis_validator_accepts_every_schema() {
        let dir = TempDir::new().unwrap();
        let path = dir.path().join("ours.json");
        for release in [releases(false), releases(true)].concat() {
            fs::write(&path, our_schema(&release, dir.path())).unwrap();
            run(official_sdk().arg(&path));
        }
    }
}
