//! What a provider knows but its schema does not say: integers, allowed values, one-item limits, defaults, what forces
//! a replacement, and why something is deprecated.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::{Deserialize, Serialize};

/// All that was learnt of one provider, by Terraform name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    #[serde(skip_serializing_if = "EntityFacts::is_empty")]
    pub provider: EntityFacts,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub resources: BTreeMap<String, EntityFacts>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub data_sources: BTreeMap<String, EntityFacts>,
}

/// The facts of a resource, a data source or the provider's settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EntityFacts {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprecation: Option<String>,
    /// By dotted Terraform path.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub properties: BTreeMap<String, Fact>,
}

/// The facts of one property. For a collection, those of numbers and strings speak of its elements.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fact {
    #[serde(skip_serializing_if = "Not::not")]
    pub integer: bool,
    /// A number that is known to take a fraction. One that got no answer is neither this nor `integer`.
    #[serde(skip_serializing_if = "Not::not")]
    pub fraction: bool,
    /// The greatest integer that the provider accepts, if it names one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<i64>,
    /// The strings that the provider accepts, sorted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
    /// A list or set that takes at most one element, though the schema has no such limit.
    #[serde(skip_serializing_if = "Not::not")]
    pub one_item: bool,
    /// The boolean, number or string that the provider plans when the input is left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<serde_json::Value>,
    /// Whether a change to it replaces the resource.
    #[serde(skip_serializing_if = "Not::not")]
    pub replaces: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprecation: Option<String>,
}

impl Facts {
    pub fn is_empty(&self) -> bool {
        self.entities().all(EntityFacts::is_empty)
    }

    /// How many facts of each kind there are, such as `12 integers, 1 default`.
    pub fn summary(&self) -> String {
        let count = |has: fn(&Fact) -> bool| {
            self.entities().flat_map(|entity| entity.properties.values()).filter(|fact| has(fact)).count()
        };
        let deprecated_entities = self.entities().filter(|entity| entity.deprecation.is_some()).count();
        let counts = [
            (count(|fact| fact.integer), "integer", "integers"),
            (count(|fact| !fact.values.is_empty()), "list of allowed values", "lists of allowed values"),
            (count(|fact| fact.one_item), "one-item limit", "one-item limits"),
            (count(|fact| fact.default.is_some()), "default", "defaults"),
            (count(|fact| fact.replaces), "cause of replacement", "causes of replacement"),
            (count(|fact| fact.deprecation.is_some()) + deprecated_entities, "deprecation text", "deprecation texts"),
        ];
        let parts: Vec<_> = (counts.iter().filter(|(count, ..)| *count > 0))
            .map(|(count, one, many)| format!("{count} {}", if *count == 1 { one } else { many }))
            .collect();
        if parts.is_empty() { "no facts".to_owned() } else { parts.join(", ") }
    }

    pub fn entities(&self) -> impl Iterator<Item = &EntityFacts> {
        std::iter::once(&self.provider).chain(self.resources.values()).chain(self.data_sources.values())
    }
}

impl EntityFacts {
    pub fn is_empty(&self) -> bool {
        self.deprecation.is_none() && self.properties.is_empty()
    }

    /// Whether it is still open if the number at `path` takes a fraction.
    pub fn lacks_number_type(&self, path: &str) -> bool {
        !self.properties.get(path).is_some_and(|fact| fact.integer || fact.fraction)
    }

    /// The record of a path, to add a fact to.
    pub fn at(&mut self, path: &str) -> &mut Fact {
        self.properties.entry(path.to_owned()).or_default()
    }
}
