//! The published properties that are compared with the model.

use crate::pulumi::{Api, Entity, Properties, Property};

/// The properties of a resource, a function, the provider or a nested type.
#[derive(Clone, Copy)]
pub struct Members<'a> {
    /// Under which `bridge-metadata.json` lists their Terraform names.
    pub token: &'a str,
    inputs: &'a Properties,
    outputs: &'a Properties,
    is_nested: bool,
}

impl<'a> Members<'a> {
    pub fn of_entity(token: &'a str, entity: &'a Entity) -> Self {
        Self { token, inputs: &entity.inputs, outputs: &entity.outputs, is_nested: false }
    }

    /// Those of the nested type below a property's collections, if it has one.
    pub fn of_type(api: &'a Api, property: &Property) -> Option<Self> {
        let (token, object) = api.types.get_key_value(property.ty.token()?)?;
        object.values.is_empty().then_some(Self {
            token,
            inputs: &object.properties,
            outputs: &object.properties,
            is_nested: true,
        })
    }

    pub fn names(self) -> impl Iterator<Item = &'a str> {
        self.outputs.keys().chain(self.inputs.keys()).map(String::as_str)
    }

    /// The input where there is one, since only that has defaults.
    pub fn get(self, name: &str) -> Option<&'a Property> {
        self.inputs.get(name).or_else(|| self.outputs.get(name))
    }

    /// A nested type does not tell its inputs from its outputs.
    pub fn is_top_level_input(self, name: &str) -> bool {
        !self.is_nested && self.inputs.contains_key(name)
    }

    /// `None` if it is no input.
    pub fn requires_input(self, name: &str) -> Option<bool> {
        self.inputs.get(name).map(|property| property.required_input.in_node)
    }

    /// `None` if it is no output.
    pub fn requires_output(self, name: &str) -> Option<bool> {
        self.outputs.get(name).map(|property| property.required_output.in_node)
    }
}

/// A name with nothing left that a casing rule or a plural could have changed.
pub fn skeleton(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}
