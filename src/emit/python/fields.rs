//! The Python names of an object's properties.

use std::collections::HashSet;

use super::syntax::{is_camel_of, snake};
use crate::model::{Package, Property, Resource, Token};

/// What the body of every class and function refers to.
const ALWAYS_TAKEN: [&str; 4] = ["pulumi", "_builtins", "_typing", "_utilities"];

/// Members of Pulumi's resource classes, and of ours.
#[rustfmt::skip]
const RESOURCE_MEMBERS: [&str; 20] = [
    "get", "get_provider", "id", "urn", "pulumi_resource_name", "pulumi_resource_type", "translate_input_property",
    "translate_output_property", "_aliases", "_name", "_parent", "_plugin_download_url", "_protect", "_provider",
    "_providers", "_remote", "_transformations", "_transforms", "_type", "_version",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Holder {
    Nested,
    Function,
    Resource,
    Provider,
    Config,
}

impl Holder {
    fn takes(self, name: &str) -> bool {
        ALWAYS_TAKEN.contains(&name)
            || match self {
                Self::Nested | Self::Function => false,
                Self::Resource => RESOURCE_MEMBERS.contains(&name),
                Self::Provider => name == "terraform_config" || (name != "get" && RESOURCE_MEMBERS.contains(&name)),
                Self::Config => name == "outputs",
            }
    }
}

pub struct Field<'a> {
    pub property: &'a Property,
    /// The attribute, and the keyword of an args class.
    pub name: String,
    /// The keyword of a constructor or function, where `name` is one of its own.
    parameter: Option<String>,
}

impl Field<'_> {
    pub fn parameter(&self) -> &str {
        self.parameter.as_deref().unwrap_or(&self.name)
    }
}

pub fn fields(properties: &[Property], holder: Holder) -> Vec<Field<'_>> {
    let mut fields: Vec<_> =
        properties.iter().map(|property| Field { property, name: snake(&property.name), parameter: None }).collect();
    // Names that can be turned back into the schema's are distinct already.
    if fields.iter().any(|field| !is_camel_of(&field.name, &field.property.name) || holder.takes(&field.name)) {
        separate(&mut fields, holder);
    }
    let own_keywords: &[&str] = match holder {
        Holder::Resource | Holder::Provider => &["opts", "resource_name"],
        Holder::Function => &["opts"],
        Holder::Nested | Holder::Config => &[],
    };
    for at in 0..fields.len() {
        if own_keywords.contains(&fields[at].name.as_str()) {
            let mut parameter = fields[at].name.clone();
            while fields.iter().any(|field| field.name == parameter) {
                parameter.push('_');
            }
            fields[at].parameter = Some(parameter);
        }
    }
    fields
}

/// Appends `_` to names that are taken. The plainest spelling of a name keeps it.
fn separate(fields: &mut [Field], holder: Holder) {
    let mut order: Vec<_> = fields.iter_mut().collect();
    order.sort_by_key(|field| (field.name != field.property.name, !is_camel_of(&field.name, &field.property.name)));
    let mut taken = HashSet::new();
    for field in order {
        while holder.takes(&field.name) || !taken.insert(field.name.clone()) {
            field.name.push('_');
        }
    }
}

/// Whether `name` is ordinary camelCase. No two such names have one snake_case, and no nested type needs one.
fn is_plain(name: &str) -> bool {
    let bytes = name.as_bytes();
    bytes.first().is_some_and(u8::is_ascii_lowercase)
        && bytes.iter().all(u8::is_ascii_alphanumeric)
        && !bytes.windows(2).any(|pair| pair.iter().all(u8::is_ascii_uppercase))
        && !ALWAYS_TAKEN.contains(&name)
}

/// A sentence for each property whose name is not its snake_case.
pub fn renames(package: &Package) -> Vec<String> {
    fn of_resource(resource: &Resource, holder: Holder) -> (&Token, &[Property], Holder) {
        (&resource.token, &resource.properties, holder)
    }
    let holders =
        [of_resource(&package.provider, Holder::Provider), (&package.provider.token, &package.config, Holder::Config)]
            .into_iter()
            .chain(package.resources.iter().map(|resource| of_resource(resource, Holder::Resource)))
            .chain(package.functions.iter().map(|function| (&function.token, &*function.properties, Holder::Function)))
            .chain(package.types.iter().map(|object| (&object.token, &*object.properties, Holder::Nested)));
    let mut renames = Vec::new();
    for (token, properties, holder) in holders {
        if holder == Holder::Nested && properties.iter().all(|property| is_plain(&property.name)) {
            continue;
        }
        for Field { property, name, .. } in fields(properties, holder) {
            if name.ends_with('_') && name != snake(&property.name) {
                renames.push(format!("`{}` of `{token}` is `{name}`, because its usual name is taken", property.name));
            }
        }
    }
    renames.dedup();
    renames
}
