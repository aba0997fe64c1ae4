//! Names and shapes that were published, and that the default rules would no longer give.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::NumberType;

/// By Terraform name. The config wins over it, and an entry that no longer fits anything is ignored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Kept {
    /// Format 1 required the provider's settings and every field of an object-typed input. They are optional now, but
    /// in a project with this flag their outputs keep the types that they had.
    #[serde(skip_serializing_if = "Not::not")]
    pub promised_outputs: bool,
    #[serde(skip_serializing_if = "KeptEntity::is_empty")]
    pub provider: KeptEntity,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub resources: BTreeMap<String, KeptEntity>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub data_sources: BTreeMap<String, KeptEntity>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub functions: BTreeMap<String, KeptEntity>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub sdks: KeptNames,
}

/// Names in one language alone: by language, then by what has the name.
pub type KeptNames = BTreeMap<String, BTreeMap<String, String>>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct KeptEntity {
    /// It holds while the config leaves the entity in this token's module and gives it no name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    /// Tokens that a resource was once published under.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// By dotted Terraform path.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub properties: BTreeMap<String, KeptProperty>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct KeptProperty {
    /// On a resource's `id`, it also keeps the property from being hidden.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_items_one: Option<bool>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub number_type: Option<NumberType>,
    /// The name of this one nested type, or of a string's enum. Types below it are not affected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub type_name: Option<String>,
    /// It stays an optional output, though upstream now always gives it.
    #[serde(skip_serializing_if = "Not::not")]
    pub optional_output: bool,
    /// It stays a required input, though upstream no longer needs it.
    #[serde(skip_serializing_if = "Not::not")]
    pub required_input: bool,
    /// Names that the property was once published under, and that a stack's state may still use.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub former_names: Vec<String>,
    /// The names of members of its enum, by their values.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub members: BTreeMap<String, String>,
}

impl Kept {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Adds what another branch kept. Where both have a value, this one's stays.
    pub fn merge(&mut self, other: Self) {
        self.provider.merge(other.provider);
        self.promised_outputs |= other.promised_outputs;
        for (ours, theirs) in [
            (&mut self.resources, other.resources),
            (&mut self.data_sources, other.data_sources),
            (&mut self.functions, other.functions),
        ] {
            theirs.into_iter().for_each(|(name, entity)| ours.entry(name).or_default().merge(entity));
        }
        for (language, mut names) in other.sdks {
            names.extend(self.sdks.remove(&language).unwrap_or_default());
            self.sdks.insert(language, names);
        }
    }
}

impl KeptEntity {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn merge(&mut self, other: Self) {
        self.token = self.token.take().or(other.token);
        unite(&mut self.aliases, other.aliases);
        for (path, property) in other.properties {
            self.properties.entry(path).or_default().merge(property);
        }
    }
}

impl KeptProperty {
    pub fn merge(&mut self, other: Self) {
        let Self {
            name,
            max_items_one,
            number_type,
            type_name,
            optional_output,
            required_input,
            former_names,
            members,
        } = other;
        self.number_type = self.number_type.or(number_type);
        for (value, name) in members {
            self.members.entry(value).or_insert(name);
        }
        self.name = self.name.take().or(name);
        self.max_items_one = self.max_items_one.or(max_items_one);
        self.type_name = self.type_name.take().or(type_name);
        self.optional_output |= optional_output;
        self.required_input |= required_input;
        unite(&mut self.former_names, former_names);
    }
}

fn unite(names: &mut Vec<String>, more: Vec<String>) {
    names.extend(more);
    names.sort();
    names.dedup();
}
