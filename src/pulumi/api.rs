//! A Pulumi package, reduced to what the users of its SDKs depend on.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Fingerprint;

/// By Pulumi name.
pub type Properties = BTreeMap<String, Property>;

#[derive(Default)]
pub struct Api {
    pub name: String,
    pub version: Option<String>,
    /// The schema's other top-level keys as they are, such as `displayName` and `language`.
    pub settings: Value,
    pub config: Properties,
    pub provider: Entity,
    /// By token, as are `functions` and `types`.
    pub resources: BTreeMap<String, Entity>,
    pub functions: BTreeMap<String, Entity>,
    pub types: HashMap<String, Object>,
}

/// A resource, the provider or a function.
#[derive(Default)]
pub struct Entity {
    /// Upstream's name for it, which a schema does not tell and other sources add.
    pub terraform_name: Option<String>,
    pub description: Fingerprint,
    pub deprecated: bool,
    pub aliases: Vec<String>,
    pub csharp_name: Option<String>,
    pub inputs: Properties,
    pub outputs: Properties,
    pub signature: Signature,
}

/// How a provider function is called. A resource and a data source have the default.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Signature {
    /// The names of the inputs, in the order of the call.
    pub parameters: Vec<String>,
    /// Whether the last one takes any number of arguments. A schema does not tell.
    pub variadic: Option<bool>,
    /// Whether the result is no object. It then stands as the one output, [`Self::RESULT`].
    pub returns_value: bool,
}

impl Signature {
    pub const RESULT: &str = "result";
}

/// An object type, or an enum.
#[derive(Default)]
pub struct Object {
    pub properties: Properties,
    /// An enum's values. An object has none.
    pub values: Vec<EnumValue>,
}

pub struct EnumValue {
    /// A schema may leave it to each language.
    pub name: Option<String>,
    pub value: Value,
    pub deprecated: bool,
}

#[derive(Clone)]
pub struct Property {
    /// Known where that of its entity is.
    pub terraform_name: Option<String>,
    pub ty: Type,
    /// The token of a type that it takes in place of its primitive. In our packages that is an enum.
    pub choices: Option<Box<str>>,
    pub description: Fingerprint,
    pub deprecated: bool,
    pub secret: bool,
    /// These two differ only in a nested type. An entity has one list of properties for each direction.
    pub required_input: Required,
    pub required_output: Required,
    /// See [`crate::model::Property::was_required`].
    pub was_required: bool,
    /// Variables that supply an input that was left out, in order; then comes `default`.
    pub env: Vec<String>,
    pub default: Option<Value>,
    pub csharp_name: Option<String>,
}

/// In which SDKs a property is required. Only Node's nested types tell inputs from outputs, so Node can differ.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Required {
    pub in_node: bool,
    pub in_others: bool,
}

impl Required {
    pub fn anywhere(self) -> bool {
        self.in_node || self.in_others
    }

    /// The SDKs in which `self` holds and `other` does not.
    pub fn without(self, other: Self) -> Self {
        Self { in_node: self.in_node && !other.in_node, in_others: self.in_others && !other.in_others }
    }
}

#[derive(Clone)]
pub enum Type {
    List(Box<Type>),
    Map(Box<Type>),
    /// The token of one of the package's types.
    Named(Box<str>),
    /// A primitive, a union or another package's type, as it is shown.
    Other(Box<str>),
}

impl Type {
    /// The type at the bottom of any lists and maps.
    pub fn leaf(&self) -> &Self {
        match self {
            Self::List(element) | Self::Map(element) => element.leaf(),
            Self::Named(_) | Self::Other(_) => self,
        }
    }

    /// How many lists and maps lie above the leaf.
    pub fn depth(&self) -> usize {
        match self {
            Self::List(element) | Self::Map(element) => 1 + element.depth(),
            Self::Named(_) | Self::Other(_) => 0,
        }
    }

    /// The leaf's token, if it is one of the package's types.
    pub fn token(&self) -> Option<&str> {
        if let Self::Named(token) = self.leaf() { Some(token) } else { None }
    }

    /// Whether it is the primitive that the schema calls `name`.
    pub fn is(&self, name: &str) -> bool {
        matches!(self, Self::Other(other) if **other == *name)
    }

    /// Equal but for the named type at the bottom.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List(a), Self::List(b)) | (Self::Map(a), Self::Map(b)) => a.is_like(b),
            (Self::Named(_), Self::Named(_)) => true,
            (Self::Other(a), Self::Other(b)) => a == b,
            _ => false,
        }
    }

    pub fn is_list_of(&self, other: &Self) -> bool {
        matches!(self, Self::List(element) if element.is_like(other))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::List(element) => write!(f, "list<{element}>"),
            Self::Map(element) => write!(f, "map<{element}>"),
            Self::Named(token) => f.write_str(&sdk_name(token)),
            Self::Other(name) => f.write_str(name),
        }
    }
}

/// The module and the name of a token: `ec2` and `Vpc` of `aws:ec2/vpc:Vpc`.
pub fn module_and_name(token: &str) -> (&str, &str) {
    let (rest, name) = token.rsplit_once(':').unwrap_or(("", token));
    let middle = rest.split_once(':').map_or("", |(_, middle)| middle);
    (middle.rsplit_once('/').map_or(middle, |(module, _)| module), name)
}

/// What a program calls a token: `ec2.Vpc`, or the bare name in the root module.
pub fn sdk_name(token: &str) -> String {
    match module_and_name(token) {
        ("index" | "", name) => name.to_owned(),
        (module, name) => format!("{module}.{name}"),
    }
}
