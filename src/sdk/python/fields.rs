//! The Python names of properties.

use std::borrow::Cow;

use super::syntax::{is_camel_of, snake};
use crate::model::{Package, Parent, Property};
use crate::sdk::names::{Key, Members, Name, Namer, parameter_names, separate};

/// What the body of every class and function refers to.
const ALWAYS_TAKEN: [&str; 4] = ["pulumi", "_builtins", "_typing", "_utilities"];

/// Members of Pulumi's resource classes, and of ours.
#[rustfmt::skip]
const RESOURCE_MEMBERS: [&str; 20] = [
    "get", "get_provider", "id", "urn", "pulumi_resource_name", "pulumi_resource_type", "translate_input_property",
    "translate_output_property", "_aliases", "_name", "_parent", "_plugin_download_url", "_protect", "_provider",
    "_providers", "_remote", "_transformations", "_transforms", "_type", "_version",
];

pub struct Field<'a> {
    pub property: &'a Property,
    /// The attribute, and the keyword of an args class.
    pub name: String,
    /// The keyword of a constructor or function, where it may differ.
    parameter: Option<String>,
}

impl<'a> Field<'a> {
    /// The parameters of a provider function.
    pub fn parameters(parameters: &'a [Property]) -> Vec<Self> {
        let names = parameter_names(parameters, snake, |name| name == "opts" || ALWAYS_TAKEN.contains(&name));
        parameters.iter().zip(names).map(|(property, name)| Self { property, name, parameter: None }).collect()
    }

    pub fn parameter(&self) -> &str {
        self.parameter.as_deref().unwrap_or(&self.name)
    }
}

pub struct FieldNames<'a> {
    package: &'a Package,
    attributes: Members<'a>,
    keywords: Members<'a>,
}

impl<'a> FieldNames<'a> {
    pub fn new(namer: &Namer<'a>) -> Self {
        let package = namer.package;
        let usual: fn(&str) -> Cow<str> = |name| snake(name).into();
        let is_plain = |parent, it: &Property| {
            // Spelling the name is what takes time, and a nested type reserves none that is longer than a word.
            is_camel_case(&it.name)
                && if let Parent::Type(_) = parent {
                    !is_reserved(parent, &it.name)
                } else {
                    !is_reserved(parent, &snake(&it.name))
                }
        };
        let attributes = Members::new(namer, "attribute", usual, is_plain, |parent, kept| {
            let properties = package.properties(parent);
            // The plainest spelling of a name keeps it.
            let rank = |at: usize, name: &str| (name != properties[at].name, !is_camel_of(name, &properties[at].name));
            let names = properties.iter().map(|it| snake(&it.name)).collect();
            separate(names, kept, rank, |name| is_reserved(parent, name), "_")
        });
        let is_plain = |parent, it: &Property| {
            let own = own_keywords(parent);
            own.is_empty() || (attributes.are_usual(parent) && !own.contains(&snake(&it.name).as_str()))
        };
        let keywords = Members::new(namer, "keyword", usual, is_plain, |parent, kept| {
            let is_own = |name: &str| own_keywords(parent).contains(&name);
            separate(attributes.of(parent), kept, |_, name| is_own(name), is_own, "_")
        });
        Self { package, attributes, keywords }
    }

    pub fn of(&self, parent: Parent) -> Vec<Field<'a>> {
        let is_same =
            own_keywords(parent).is_empty() || (self.attributes.are_usual(parent) && self.keywords.are_usual(parent));
        let mut keywords = (!is_same).then(|| self.keywords.of(parent)).into_iter().flatten();
        let named = self.package.properties(parent).iter().zip(self.attributes.of(parent));
        named.map(|(property, name)| Field { property, name, parameter: keywords.next() }).collect()
    }

    pub fn entries(&self) -> impl Iterator<Item = (Key, Name)> {
        self.attributes.entries(|_| false).chain(self.keywords.entries(|_| false))
    }

    /// A sentence for each property whose name is not its snake_case. Most settings are the provider's inputs too.
    pub fn renames(&self) -> Vec<String> {
        let mut exceptions: Vec<_> = self.attributes.exceptions().collect();
        exceptions.sort_by_key(|(parent, ..)| *parent != Parent::Provider);
        let sentence = |(parent, property, name): (Parent, &Property, &str)| {
            let token = self.package.token(parent);
            format!("`{}` of `{token}` is `{name}`, because its usual name is taken", property.name)
        };
        let mut renames: Vec<_> = exceptions.into_iter().map(sentence).collect();
        renames.dedup();
        renames
    }
}

fn is_reserved(parent: Parent, name: &str) -> bool {
    ALWAYS_TAKEN.contains(&name)
        || match parent {
            Parent::Type(_) | Parent::Function(_) => false,
            Parent::Resource(_) => RESOURCE_MEMBERS.contains(&name),
            Parent::Provider => name == "terraform_config" || (name != "get" && RESOURCE_MEMBERS.contains(&name)),
            Parent::Config => name == "outputs",
        }
}

/// What a constructor or function takes besides the properties.
fn own_keywords(parent: Parent) -> &'static [&'static str] {
    match parent {
        Parent::Resource(_) | Parent::Provider => &["opts", "resource_name"],
        Parent::Function(_) => &["opts"],
        Parent::Type(_) | Parent::Config => &[],
    }
}

/// Whether `name` is ordinary camelCase. No two such names have one snake_case.
fn is_camel_case(name: &str) -> bool {
    let bytes = name.as_bytes();
    bytes.first().is_some_and(u8::is_ascii_lowercase)
        && bytes.iter().all(u8::is_ascii_alphanumeric)
        && !bytes.windows(2).any(|pair| pair.iter().all(u8::is_ascii_uppercase))
}
