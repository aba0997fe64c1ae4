//! The parts of a published schema that are compared with the model.

use serde_json::Value;

use super::{Bridge, entries, strings};
use crate::model::Section;

/// The properties of a resource, a function, the provider or a nested type, whichever way the schema spells them.
#[derive(Clone, Copy)]
pub struct Members<'a> {
    /// Under which `bridge-metadata.json` lists their Terraform names.
    pub token: &'a str,
    inputs: &'a Value,
    outputs: &'a Value,
    required_inputs: &'a Value,
    required_outputs: &'a Value,
}

impl<'a> Members<'a> {
    pub fn of_entity(section: Section, token: &'a str, spec: &'a Value) -> Self {
        match section {
            Section::DataSources => {
                let (inputs, outputs) = (&spec["inputs"], &spec["outputs"]);
                let (required_inputs, required_outputs) = (&inputs["required"], &outputs["required"]);
                Self {
                    token,
                    inputs: &inputs["properties"],
                    outputs: &outputs["properties"],
                    required_inputs,
                    required_outputs,
                }
            }
            Section::Provider | Section::Resources => Self {
                token,
                inputs: &spec["inputProperties"],
                outputs: &spec["properties"],
                required_inputs: &spec["requiredInputs"],
                required_outputs: &spec["required"],
            },
        }
    }

    /// Those of the nested type below a property's collections, if it has one.
    pub fn of_type(bridge: &'a Bridge, property: &Value) -> Option<Self> {
        let token = leaf(property)["$ref"].as_str()?.strip_prefix("#/types/")?.replace("%2F", "/");
        let (token, spec) = bridge.schema["types"].as_object()?.get_key_value(&token)?;
        let required = |key| spec["language"]["nodejs"].get(key).unwrap_or(&spec["required"]);
        let properties = &spec["properties"];
        spec.get("enum").is_none().then(|| Self {
            token,
            inputs: properties,
            outputs: properties,
            required_inputs: required("requiredInputs"),
            required_outputs: required("requiredOutputs"),
        })
    }

    pub fn names(self) -> impl Iterator<Item = &'a str> {
        entries(self.outputs).chain(entries(self.inputs)).map(|(name, _)| name)
    }

    /// The input where there is one, since only that has defaults.
    pub fn get(self, name: &str) -> Option<&'a Value> {
        self.inputs.get(name).or_else(|| self.outputs.get(name))
    }

    /// `None` if it is no input.
    pub fn requires_input(self, name: &str) -> Option<bool> {
        self.inputs.get(name).map(|_| strings(self.required_inputs).any(|required| required == name))
    }

    /// `None` if it is no output.
    pub fn requires_output(self, name: &str) -> Option<bool> {
        self.outputs.get(name).map(|_| strings(self.required_outputs).any(|required| required == name))
    }
}

/// The type below a property's arrays and maps.
pub fn leaf(property: &Value) -> &Value {
    element(property).map_or(property, leaf)
}

/// How many arrays and maps lie above that type.
pub fn collections(property: &Value) -> usize {
    element(property).map_or(0, |element| 1 + collections(element))
}

fn element(property: &Value) -> Option<&Value> {
    property.get("items").or_else(|| property.get("additionalProperties"))
}

pub fn csharp_name(spec: &Value) -> Option<&str> {
    spec["language"]["csharp"]["name"].as_str()
}

/// A name with nothing left that a casing rule or a plural could have changed.
pub fn skeleton(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}
