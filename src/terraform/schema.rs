//! One provider's schema, in the form that `terraform providers schema -json` prints.

use std::collections::BTreeMap;
use std::io::Write;
use std::ops::Not;
use std::sync::Arc;

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use super::named::Named;
use super::{Address, Type};
use crate::error::Result;

#[derive(Clone, Debug, PartialEq)]
pub struct Provider {
    pub address: Address,
    pub config: Schema,
    pub resources: Named<Schema>,
    pub data_sources: Named<Schema>,
    pub functions: Named<Function>,
    /// The names in each section that is not bridged, by section. `functions` is one of them.
    pub other_sections: BTreeMap<String, Vec<String>>,
    /// What had to be cut while reading.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, expecting = "an object with a `block`")]
pub struct Schema {
    pub version: u64,
    pub block: Block,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, expecting = "a block")]
pub struct Block {
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub attributes: Named<Attribute>,
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub block_types: Named<NestedBlock>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Not::not")]
    pub deprecated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprecation_message: Option<Arc<str>>,
}

/// Reading checks that it has exactly one of `ty` and `nested_type`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, expecting = "an attribute")]
pub struct Attribute {
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub ty: Option<Type>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nested_type: Option<Box<NestedType>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Not::not")]
    pub required: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub optional: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub computed: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub sensitive: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub write_only: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub deprecated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprecation_message: Option<Arc<str>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "a nested type")]
pub struct NestedType {
    pub nesting_mode: Nesting,
    #[serde(default)]
    pub attributes: Named<Attribute>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "a nested block")]
pub struct NestedBlock {
    pub nesting_mode: Nesting,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub min_items: u64,
    /// Zero means no limit.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub max_items: u64,
    #[serde(default)]
    pub block: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Nesting {
    Single,
    Group,
    List,
    Set,
    Map,
}

/// A function that the provider defines, called in Terraform as `provider::NAME::FUNCTION(...)`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, expecting = "a function")]
pub struct Function {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprecation_message: Option<Arc<str>>,
    /// `None` if the signature is not known: a snapshot of format 1 has only the names of functions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub return_type: Option<Type>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<Parameter>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variadic_parameter: Option<Parameter>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "a parameter")]
pub struct Parameter {
    #[serde(default)]
    pub name: String,
    #[serde(rename = "type")]
    pub ty: Type,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<Arc<str>>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub is_nullable: bool,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Provider {
    /// Writes a schema file with this provider alone and a line per resource: the same bytes whatever the input's layout.
    pub fn write_json(&self, out: &mut impl Write) -> Result<()> {
        #[derive(Serialize)]
        struct File<'a> {
            format_version: &'a str,
            provider_schemas: BTreeMap<String, &'a Provider>,
        }
        let provider_schemas = BTreeMap::from([(self.address.to_string(), self)]);
        crate::json::write_outlined(out, &File { format_version: "1.0", provider_schemas }, 4)
    }
}

impl Serialize for Provider {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("provider", &self.config)?;
        map.serialize_entry("resource_schemas", &self.resources)?;
        map.serialize_entry("data_source_schemas", &self.data_sources)?;
        for (section, names) in &self.other_sections {
            if section == "functions" {
                map.serialize_entry(section, &self.functions)?;
            } else {
                let entries: BTreeMap<_, _> = names.iter().map(|name| (name, Named::<()>::default())).collect();
                map.serialize_entry(section, &entries)?;
            }
        }
        map.end()
    }
}
