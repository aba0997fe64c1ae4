//! Reads any package's `schema.json`, ours or another generator's. The `Spec` types have the file's layout.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Deserializer};
use serde_json::{Value, from_value};

use super::{Api, Entity, EnumValue, Fingerprint, Object, Properties, Property, Required, Signature, Type};
use crate::error::{Error, Result};
use crate::text::Source;

impl Api {
    pub fn parse(source: &Source) -> Result<Self> {
        let spec: PackageSpec = serde_json::from_str(&source.text).map_err(|error| {
            Error::new(format!("this is not a Pulumi schema: {}", crate::json::message(&error)))
                .at(format!("{}:{}:{}", source.name, error.line(), error.column()))
                .hint("give a package's whole `schema.json`, as `pulumi package get-schema` prints it")
        })?;
        let PackageSpec { name, version, config, provider, mut resources, functions, types, settings } = spec;
        // tfgen makes a deprecated copy an alias of itself, which means nothing.
        resources.iter_mut().for_each(|(token, resource)| resource.aliases.retain(|alias| alias != token));
        let config = config.variables;
        Ok(Self { name, version, settings, config, provider, resources, functions, types })
    }

    /// Tells a Pulumi schema from one of Terraform's files, which have no `name` at the top.
    pub fn is_schema(source: &Source) -> bool {
        #[derive(Deserialize)]
        struct Named {
            name: Option<String>,
        }
        serde_json::from_str(&source.text).is_ok_and(|named: Named| named.name.is_some())
    }
}

#[derive(Deserialize)]
#[serde(expecting = "a Pulumi package schema")]
struct PackageSpec {
    name: String,
    version: Option<String>,
    #[serde(default)]
    config: ConfigSpec,
    #[serde(default)]
    provider: Entity,
    #[serde(default)]
    resources: BTreeMap<String, Entity>,
    #[serde(default)]
    functions: BTreeMap<String, Entity>,
    #[serde(default)]
    types: HashMap<String, Object>,
    #[serde(flatten)]
    settings: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ConfigSpec {
    variables: Properties,
}

/// A function has `inputs` and the keys after it, and a resource has the four before.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct EntitySpec {
    description: String,
    deprecation_message: String,
    aliases: Vec<AliasSpec>,
    language: LanguageSpec,
    input_properties: Properties,
    required_inputs: BTreeSet<String>,
    properties: Properties,
    required: BTreeSet<String>,
    inputs: Option<Object>,
    multi_argument_inputs: Vec<String>,
    outputs: Option<ResultSpec>,
}

/// An object's properties, or the type of one value.
enum ResultSpec {
    Object(Object),
    Value(Property),
}

impl<'de> Deserialize<'de> for ResultSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let spec = Value::deserialize(deserializer)?;
        let is_value = ["$ref", "additionalProperties", "oneOf"].iter().any(|key| spec.get(key).is_some())
            || spec.get("type").is_some_and(|ty| ty != "object");
        let result = if is_value { from_value(spec).map(Self::Value) } else { from_value(spec).map(Self::Object) };
        result.map_err(serde::de::Error::custom)
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
enum AliasSpec {
    Token(String),
    Parts { r#type: Option<String> },
}

impl<'de> Deserialize<'de> for Entity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let spec = EntitySpec::deserialize(deserializer)?;
        let listed = |object: Option<Object>, properties, required| {
            object.unwrap_or_else(|| ObjectSpec { properties, required, ..ObjectSpec::default() }.into()).properties
        };
        let token = |alias| match alias {
            AliasSpec::Token(token) => Some(token),
            AliasSpec::Parts { r#type } => r#type,
        };
        let returns_value = matches!(spec.outputs, Some(ResultSpec::Value(_)));
        let results = spec.outputs.map(|results| match results {
            ResultSpec::Object(object) => object,
            ResultSpec::Value(value) => {
                let name = || Signature::RESULT.to_owned();
                ObjectSpec { properties: [(name(), value)].into(), required: [name()].into(), ..Default::default() }
                    .into()
            }
        });
        Ok(Self {
            terraform_name: None,
            description: Fingerprint::of(&spec.description),
            deprecated: !spec.deprecation_message.is_empty(),
            aliases: spec.aliases.into_iter().filter_map(token).collect(),
            csharp_name: spec.language.csharp.name,
            inputs: listed(spec.inputs, spec.input_properties, spec.required_inputs),
            outputs: listed(results, spec.properties, spec.required),
            signature: Signature { parameters: spec.multi_argument_inputs, variadic: None, returns_value },
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ObjectSpec {
    properties: Properties,
    required: BTreeSet<String>,
    language: LanguageSpec,
    #[serde(rename = "enum")]
    values: Vec<EnumValueSpec>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct EnumValueSpec {
    name: Option<String>,
    value: Value,
    #[serde(default)]
    deprecation_message: String,
}

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        ObjectSpec::deserialize(deserializer).map(Self::from)
    }
}

impl From<ObjectSpec> for Object {
    fn from(mut spec: ObjectSpec) -> Self {
        let node = &spec.language.nodejs;
        for (name, property) in &mut spec.properties {
            let in_others = spec.required.contains(name);
            let required = |in_node: &Option<BTreeSet<String>>| Required {
                in_node: in_node.as_ref().map_or(in_others, |names| names.contains(name)),
                in_others,
            };
            property.required_input = required(&node.required_inputs);
            property.required_output = required(&node.required_outputs);
            property.required_output.in_others |= property.was_required;
        }
        let value = |it: EnumValueSpec| EnumValue {
            name: it.name,
            value: it.value,
            deprecated: !it.deprecation_message.is_empty(),
        };
        Self { properties: spec.properties, values: spec.values.into_iter().map(value).collect() }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LanguageSpec {
    csharp: CsharpSpec,
    nodejs: NodeSpec,
    tfbridge: OwnSpec,
}

/// What our SDKs do that the rest of a schema cannot say.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct OwnSpec {
    was_required: bool,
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

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PropertySpec {
    r#type: Option<String>,
    #[serde(rename = "$ref")]
    reference: Option<String>,
    items: Option<Property>,
    additional_properties: Option<Property>,
    one_of: Vec<Property>,
    description: String,
    deprecation_message: String,
    secret: bool,
    default: Option<Value>,
    default_info: DefaultSpec,
    language: LanguageSpec,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct DefaultSpec {
    environment: Vec<String>,
}

impl<'de> Deserialize<'de> for Property {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let spec = PropertySpec::deserialize(deserializer)?;
        let element = |element: Option<Property>| Box::new(element.map_or(Type::Other("string".into()), |it| it.ty));
        let mut choices = spec.items.iter().chain(&spec.additional_properties).find_map(|it| it.choices.clone());
        let ty = match (spec.reference, spec.r#type.as_deref()) {
            (Some(reference), _) => match reference.strip_prefix("#/types/") {
                Some(token) => Type::Named(token.replace("%2F", "/").into()),
                None => Type::Other(reference.strip_prefix("pulumi.json#/").unwrap_or(&reference).into()),
            },
            _ if !spec.one_of.is_empty() => match spec.one_of.iter().map(|it| &it.ty).collect::<Vec<_>>()[..] {
                [plain @ Type::Other(_), Type::Named(token)] | [Type::Named(token), plain @ Type::Other(_)] => {
                    choices = Some(token.clone());
                    plain.clone()
                }
                ref all => {
                    let all: BTreeSet<String> = all.iter().map(ToString::to_string).collect();
                    Type::Other(Vec::from_iter(all).join(" | ").into())
                }
            },
            (None, Some("array")) => Type::List(element(spec.items)),
            (None, Some("object")) => Type::Map(element(spec.additional_properties)),
            (None, name) => Type::Other(name.unwrap_or("Any").into()),
        };
        Ok(Self {
            terraform_name: None,
            ty,
            choices,
            description: Fingerprint::of(&spec.description),
            deprecated: !spec.deprecation_message.is_empty(),
            secret: spec.secret,
            // The object that holds the property lists the required ones.
            required_input: Required::default(),
            required_output: Required::default(),
            was_required: spec.language.tfbridge.was_required,
            env: spec.default_info.environment,
            default: spec.default,
            csharp_name: spec.language.csharp.name,
        })
    }
}
