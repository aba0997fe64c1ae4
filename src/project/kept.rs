//! Names and shapes that were published, and that the default rules would no longer give.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// By Terraform name. The config wins over it, and an entry that no longer fits anything is ignored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Kept {
    #[serde(skip_serializing_if = "KeptEntity::is_empty")]
    pub provider: KeptEntity,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub resources: BTreeMap<String, KeptEntity>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub data_sources: BTreeMap<String, KeptEntity>,
}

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
    /// The name of this one nested type; those below it are not affected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub type_name: Option<String>,
    /// Names that the property was once published under, and that a stack's state may still use.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub former_names: Vec<String>,
}

impl Kept {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl KeptEntity {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
