//! What an SDK sends to the engine and makes of the answer. The cases are data, the same for every language.
//!
//! A case names properties as the schema does, and an adapter spells them as its language does:
//!
//! | key | meaning |
//! | --- | --- |
//! | `name` | unique; also the resource's name |
//! | `do` | `create`, `get` (the ID is `known-id`), `invoke`, `invokeOutput`, `config`, or `rehydrate` (build the resource from a URN, through its registered module) |
//! | `token` | of the resource, provider or function; for `config`, the setting's name |
//! | `inputs` | arguments or state. `{"$output": V}` is `V` inside an Output |
//! | `order` | for a provider function: the names of its parameters, which it takes by position |
//! | `unwraps` | true if that function returns the one property `result` itself |
//! | `options` | any of `version`, `pluginDownloadURL`, `aliases` (types) and `secretOutputs` |
//! | `env`, `config` | variables and this package's settings, as text, while the case runs |
//! | `returns` | the mock's state or result. The default is none |
//! | `expect` | keys of the record, each compared whole |
//!
//! The record of a case has:
//!
//! | key | meaning |
//! | --- | --- |
//! | `token`, `version`, `pluginDownloadURL` | of the request. For `rehydrate`, only `token`: that of the class built |
//! | `inputs` | without nulls; a secret is `{"$secret": V}` |
//! | `id` | for `get` |
//! | `aliases`, `secretOutputs` | sorted, each once; empty for a function |
//! | `outputs` | each key of `returns`, as read through the SDK's typed members, without nulls |
//! | `value` | for `config` |
//! | `warnings` | logged messages, joined |
//! | `error` | the message, in place of all else, if the SDK refused |
//!
//! In `expect`, `{"$contains": TEXT}` matches part of a string, whatever its case, and `{"$json": V}` is how a
//! provider's input `V` is sent.

use serde_json::{Map, Value, json};

use crate::corpus;
use crate::language::Language;
use crate::repo::Repo;

pub fn behaves_as_specified<L: Language>() {
    check::<L>(&corpus::shop(), serde_json::from_str(include_str!("fixtures/shop.cases.json")).unwrap());
}

pub fn sends_every_awkward_input<L: Language>() {
    for repo in [corpus::awkward(), corpus::fixture("shared")] {
        check::<L>(&repo, cases_from_schema(&repo.schema()));
    }
}

/// Panics unless our SDK gives what each case expects.
pub fn check<L: Language>(repo: &Repo, cases: Vec<Value>) {
    let cases = observable::<L>(cases);
    let records = L::observe(repo, &repo.sdk(L::NAME), &cases);
    assert_eq!(records.len(), cases.len());
    let mut faults = Vec::new();
    for (case, record) in cases.iter().zip(&records) {
        for (key, wanted) in case["expect"].as_object().unwrap() {
            if !matches::<L>(wanted, &record[key]) {
                let found = record.get(key).unwrap_or(record);
                faults.push(format!("{}: {key}\n  wanted {wanted}\n  found  {found}", case["name"]));
            }
        }
    }
    assert!(faults.is_empty(), "{} faults in {}:\n{:.12000}", faults.len(), repo.label, faults.join("\n"));
}

pub fn observable<L: Language>(mut cases: Vec<Value>) -> Vec<Value> {
    cases.retain(|case| L::cannot_observe(case).inspect(|why| println!("left out {}: {why}", case["name"])).is_none());
    assert!(!cases.is_empty());
    cases
}

fn matches<L: Language>(wanted: &Value, found: &Value) -> bool {
    if let Some(part) = wanted.get("$contains").and_then(Value::as_str) {
        return found.as_str().is_some_and(|text| text.to_lowercase().contains(&part.to_lowercase()));
    }
    if let Some(value) = wanted.get("$json") {
        if !L::PROVIDER_INPUTS_AS_JSON {
            return matches::<L>(value, found);
        }
        let parsed = found.as_str().and_then(|text| serde_json::from_str(text).ok());
        return parsed.is_some_and(|parsed| matches::<L>(value, &parsed));
    }
    match (wanted, found) {
        (Value::Object(wanted), Value::Object(found)) => {
            wanted.len() == found.len()
                && wanted.iter().all(|(key, value)| found.get(key).is_some_and(|found| matches::<L>(value, found)))
        }
        (Value::Array(wanted), Value::Array(found)) => {
            wanted.len() == found.len() && wanted.iter().zip(found).all(|(wanted, found)| matches::<L>(wanted, found))
        }
        (Value::Number(wanted), Value::Number(found)) => wanted.as_f64() == found.as_f64(),
        _ => wanted == found,
    }
}

/// Cases that set every input of every resource and function, each string to a value of its own, and read every output.
/// They expect the token, the outputs and, secret or not, the inputs.
pub fn cases_from_schema(schema: &Value) -> Vec<Value> {
    let mut cases = Vec::new();
    let case = |number: usize, action: &str, token: &str, inputs: &Value, outputs: &Value| {
        let (sent, returns) = (sample_object(schema, inputs), sample_object(schema, outputs));
        let mut expect = json!({"token": token, "outputs": returns});
        // Languages differ in whether they mark secrets below the top level, in state and in arguments.
        if action == "create" && !has_nested_secret(schema, inputs) {
            let mark = |(name, value): (&String, &Value)| {
                (name.clone(), if inputs[name]["secret"] == true { json!({"$secret": value}) } else { value.clone() })
            };
            expect["inputs"] = sent.iter().map(mark).collect();
        } else if !has_secret(schema, inputs) {
            expect["inputs"] = sent.clone().into();
        }
        let name = format!("{action}-{number}");
        json!({"name": name, "do": action, "token": token, "inputs": sent, "returns": returns, "expect": expect})
    };
    for (token, resource) in entries(&schema["resources"]) {
        cases.push(case(cases.len(), "create", token, &resource["inputProperties"], &resource["properties"]));
        cases.push(case(cases.len(), "get", token, &resource["stateInputs"]["properties"], &resource["properties"]));
    }
    for (token, function) in entries(&schema["functions"]).filter(|(token, _)| !token.starts_with("pulumi:")) {
        let unwraps = function["outputs"].get("properties").is_none();
        let outputs =
            if unwraps { json!({"result": function["outputs"]}) } else { function["outputs"]["properties"].clone() };
        // Only a data source always has an `id`.
        let is_positional = function.get("inputs").is_none() && outputs.get("id").is_none();
        let order = function.get("multiArgumentInputs").cloned().or(is_positional.then(|| json!([])));
        for action in ["invoke", "invokeOutput"] {
            let mut full = case(cases.len(), action, token, &function["inputs"]["properties"], &outputs);
            if let Some(order) = &order {
                (full["order"], full["unwraps"]) = (order.clone(), unwraps.into());
                cases.push(with_required_only(full.clone(), &function["inputs"]["required"]));
            }
            cases.push(full);
        }
    }
    cases
}

fn with_required_only(mut case: Value, required: &Value) -> Value {
    let is_required = |name: &String| required.as_array().is_some_and(|names| names.iter().any(|it| it == name));
    case["inputs"].as_object_mut().unwrap().retain(|name, _| is_required(name));
    case["expect"]["inputs"] = case["inputs"].clone();
    case
}

pub fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

/// The properties of the nested type that `ty` refers to, through any lists and maps.
pub fn nested<'a>(schema: &'a Value, ty: &Value) -> Option<&'a Value> {
    match ty.get("items").or(ty.get("additionalProperties")) {
        Some(element) => nested(schema, element),
        None => Some(&schema["types"][ty["$ref"].as_str()?.strip_prefix("#/types/")?]["properties"]),
    }
}

fn has_secret(schema: &Value, properties: &Value) -> bool {
    entries(properties).any(|(_, property)| property["secret"] == true) || has_nested_secret(schema, properties)
}

fn has_nested_secret(schema: &Value, properties: &Value) -> bool {
    entries(properties).filter_map(|(_, property)| nested(schema, property)).any(|inner| has_secret(schema, inner))
}

pub fn sample_object(schema: &Value, properties: &Value) -> Map<String, Value> {
    entries(properties).map(|(name, ty)| (name.clone(), sample(schema, name, ty))).collect()
}

fn sample(schema: &Value, name: &str, ty: &Value) -> Value {
    match ty["type"].as_str() {
        Some("string") if ty.get("oneOf").is_some() => {
            let token = ty["oneOf"][1]["$ref"].as_str().unwrap().trim_start_matches("#/types/");
            schema["types"][token]["enum"].as_array().unwrap().last().unwrap()["value"].clone()
        }
        Some("boolean") => json!(true),
        Some("integer") => json!(7),
        Some("number") => json!(1.5),
        Some("array") => json!([sample(schema, name, &ty["items"])]),
        Some("object") if ty.get("$ref").is_none() => {
            json!({"some_Key": sample(schema, name, &ty["additionalProperties"])})
        }
        _ => match nested(schema, ty) {
            Some(properties) => sample_object(schema, properties).into(),
            None => json!(format!("value of {name}")),
        },
    }
}
