//! A Pulumi schema, reduced to what the users of its SDKs depend on.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Deserialize;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::text::Source;

const EXAMPLES_START: &str = "## Example Usage\n\n<!--Start PulumiCodeChooser -->";
const EXAMPLES_END: &str = "<!--End PulumiCodeChooser -->";

pub type Properties = BTreeMap<String, Property>;

#[derive(Deserialize)]
#[serde(expecting = "a Pulumi package schema")]
pub struct Api {
    pub name: String,
    #[serde(default)]
    pub version: Option<String>,
    /// Set for a project that publishes no Go SDK, though its schema has the settings for one.
    #[serde(skip)]
    pub without_go: bool,
    #[serde(default)]
    pub(super) language: BTreeMap<String, Value>,
    #[serde(default)]
    pub(super) config: Config,
    #[serde(default)]
    pub(super) provider: Entity,
    #[serde(default)]
    pub(super) resources: BTreeMap<String, Entity>,
    #[serde(default)]
    pub(super) functions: BTreeMap<String, Entity>,
    #[serde(default)]
    pub(super) types: HashMap<String, Object>,
}

impl Api {
    pub fn parse(source: &Source) -> Result<Self> {
        serde_json::from_str(&source.text).map_err(|error| {
            Error::new(format!("this is not a Pulumi schema: {}", crate::json::message(&error)))
                .at(format!("{}:{}:{}", source.name, error.line(), error.column()))
                .hint("give a package's whole `schema.json`, as `pulumi package get-schema` prints it")
        })
    }

    /// Whether `source` is meant as a Pulumi schema. Terraform's formats have no `name` at the top.
    pub fn is_meant_by(source: &Source) -> bool {
        #[derive(Deserialize)]
        struct Named {
            name: Option<String>,
        }
        serde_json::from_str(&source.text).is_ok_and(|named: Named| named.name.is_some())
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Config {
    pub variables: Properties,
}

/// A resource, the provider or a function. The schema spells their inputs and outputs in two ways.
#[derive(Default, Deserialize)]
#[serde(from = "EntitySpec")]
pub struct Entity {
    pub description: Fingerprint,
    pub deprecated: bool,
    pub aliases: Vec<String>,
    pub csharp_name: Option<String>,
    pub inputs: Object,
    pub outputs: Object,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct EntitySpec {
    description: Fingerprint,
    deprecation_message: String,
    aliases: Vec<Alias>,
    language: Languages,
    input_properties: Properties,
    required_inputs: BTreeSet<String>,
    properties: Properties,
    required: BTreeSet<String>,
    inputs: Option<Object>,
    outputs: Option<Object>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Alias {
    Token(String),
    Parts { r#type: Option<String> },
}

impl From<EntitySpec> for Entity {
    fn from(spec: EntitySpec) -> Self {
        let object = |properties, required| Object { properties, required, ..Object::default() };
        let token = |alias| match alias {
            Alias::Token(token) => Some(token),
            Alias::Parts { r#type } => r#type,
        };
        Self {
            description: spec.description,
            deprecated: !spec.deprecation_message.is_empty(),
            aliases: spec.aliases.into_iter().filter_map(token).collect(),
            csharp_name: spec.language.csharp.name,
            inputs: spec.inputs.unwrap_or_else(|| object(spec.input_properties, spec.required_inputs)),
            outputs: spec.outputs.unwrap_or_else(|| object(spec.properties, spec.required)),
        }
    }
}

/// An object type, or an enum.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Object {
    pub properties: Properties,
    required: BTreeSet<String>,
    language: Option<Box<Languages>>,
    #[serde(rename = "enum")]
    pub values: Vec<EnumValue>,
}

#[derive(Deserialize, PartialEq)]
pub struct EnumValue {
    pub value: Value,
}

/// Whether a property is required: in Node, which tells the directions apart, and in the other languages.
pub type Required = [bool; 2];

impl Object {
    pub fn required_input(&self, name: &str) -> Required {
        self.required_by(name, self.language.as_ref().and_then(|language| language.nodejs.required_inputs.as_ref()))
    }

    pub fn required_output(&self, name: &str) -> Required {
        self.required_by(name, self.language.as_ref().and_then(|language| language.nodejs.required_outputs.as_ref()))
    }

    fn required_by(&self, name: &str, node: Option<&BTreeSet<String>>) -> Required {
        [node.unwrap_or(&self.required).contains(name), self.required.contains(name)]
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Languages {
    csharp: CsharpSpec,
    nodejs: NodeSpec,
}

#[derive(Default, Deserialize)]
struct CsharpSpec {
    name: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct NodeSpec {
    required_inputs: Option<BTreeSet<String>>,
    required_outputs: Option<BTreeSet<String>>,
}

#[derive(Deserialize)]
#[serde(from = "PropertySpec")]
pub struct Property {
    pub ty: Type,
    pub description: Fingerprint,
    pub deprecated: bool,
    pub secret: bool,
    /// The environment variables and the default value, in the order in which they are tried.
    pub default: Option<Box<str>>,
    pub csharp_name: Option<Box<str>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PropertySpec {
    r#type: Option<String>,
    #[serde(rename = "$ref")]
    reference: Option<String>,
    items: Option<Property>,
    additional_properties: Option<Property>,
    one_of: Vec<Property>,
    description: Fingerprint,
    deprecation_message: String,
    secret: bool,
    default: Option<Value>,
    default_info: DefaultInfo,
    language: Languages,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct DefaultInfo {
    environment: Vec<String>,
}

impl From<PropertySpec> for Property {
    fn from(spec: PropertySpec) -> Self {
        let element = |element: Option<Property>| Box::new(element.map_or(Type::Other("string".into()), |it| it.ty));
        let ty = match (spec.reference, spec.r#type.as_deref()) {
            (Some(reference), _) => match reference.strip_prefix("#/types/") {
                Some(token) => Type::Named(token.replace("%2F", "/").into()),
                None => Type::Other(reference.strip_prefix("pulumi.json#/").unwrap_or(&reference).into()),
            },
            _ if !spec.one_of.is_empty() => {
                let choices: BTreeSet<String> = spec.one_of.iter().map(|choice| choice.ty.to_string()).collect();
                Type::Other(Vec::from_iter(choices).join(" | ").into())
            }
            (None, Some("array")) => Type::List(element(spec.items)),
            (None, Some("object")) => Type::Map(element(spec.additional_properties)),
            (None, name) => Type::Other(name.unwrap_or("Any").into()),
        };
        let variables = spec.default_info.environment.iter().map(|name| format!("${name}"));
        let defaults: Vec<String> = variables.chain(spec.default.map(|value| value.to_string())).collect();
        Self {
            ty,
            description: spec.description,
            deprecated: !spec.deprecation_message.is_empty(),
            secret: spec.secret,
            default: (!defaults.is_empty()).then(|| defaults.join(" or ").into()),
            csharp_name: spec.language.csharp.name.map(Into::into),
        }
    }
}

pub enum Type {
    List(Box<Type>),
    Map(Box<Type>),
    /// The token of one of the package's types.
    Named(Box<str>),
    /// A primitive, a union or another package's type, as it is shown.
    Other(Box<str>),
}

impl Type {
    /// The token at the bottom of any lists and maps.
    pub fn token(&self) -> Option<&str> {
        match self {
            Self::List(element) | Self::Map(element) => element.token(),
            Self::Named(token) => Some(token),
            Self::Other(_) => None,
        }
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

/// Stands in for a description, of which only equality matters.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(from = "String")]
pub struct Fingerprint(u64);

impl From<String> for Fingerprint {
    fn from(text: String) -> Self {
        let mut hasher = DefaultHasher::new();
        // Examples are made from the inputs, whose changes are told already.
        let (before, rest) = text.split_once(EXAMPLES_START).unwrap_or((&text, ""));
        let prose = [before, rest.split_once(EXAMPLES_END).map_or(rest, |(_, after)| after)].map(str::trim);
        prose.hash(&mut hasher);
        if prose == ["", ""] { Self::default() } else { Self(hasher.finish()) }
    }
}
