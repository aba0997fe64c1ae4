//! The schema's entries: configuration, types, resources and functions.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::property::{Context, Properties, TypeSpec, csharp_name, described};
use crate::markdown::without_shortcodes;
use crate::model::{Enum, Parent, Property, TypeId};

#[derive(Serialize)]
pub struct ConfigSpec<'a> {
    #[serde(skip_serializing_if = "Properties::is_empty")]
    variables: Properties<'a>,
    /// The schema's odd name for the required ones.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    defaults: Vec<&'a str>,
}

impl<'a> ConfigSpec<'a> {
    pub fn new(context: Context<'a>) -> Self {
        let variables = Properties::inputs(context, Parent::Config);
        Self { defaults: variables.names(|property| property.required_output), variables }
    }
}

/// An entry of `types`.
#[derive(Serialize)]
#[serde(untagged)]
pub enum NamedTypeSpec<'a> {
    Object(Box<ObjectSpec<'a>>),
    Enum(Value),
}

impl NamedTypeSpec<'_> {
    pub fn of_enum(it: &Enum) -> Self {
        let members = it.members.iter().map(|member| {
            let mut spec = json!({ "name": member.name, "value": member.value });
            if let Some(message) = member.deprecation() {
                spec["deprecationMessage"] = message.into();
            }
            spec
        });
        Self::Enum(json!({ "type": "string", "enum": members.collect::<Value>() }))
    }
}

#[derive(Serialize)]
pub struct ObjectSpec<'a> {
    #[serde(skip_serializing_if = "Properties::is_empty")]
    properties: Properties<'a>,
    #[serde(rename = "type")]
    kind: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    required: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    language: Option<NodeLanguage<'a>>,
}

#[derive(Serialize)]
struct NodeLanguage<'a> {
    nodejs: NodeRequired<'a>,
}

/// Each list is there only if it differs from `required`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct NodeRequired<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    required_inputs: Option<Vec<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    required_outputs: Option<Vec<&'a str>>,
}

impl<'a> ObjectSpec<'a> {
    fn new(properties: Properties<'a>, is_required: impl Fn(&Property) -> bool) -> Self {
        Self { properties, kind: "object", required: properties.names(is_required), language: None }
    }

    pub fn nested(context: Context<'a>, id: TypeId) -> Self {
        let ty = &context.package[id];
        let if_different = |is_required: fn(&Property) -> bool| {
            let differs = ty.properties.iter().any(|property| is_required(property) != ty.requires(property));
            differs.then(|| {
                ty.properties
                    .iter()
                    .filter(|property| is_required(property))
                    .map(|property| property.name.as_str())
                    .collect()
            })
        };
        let nodejs = NodeRequired {
            required_inputs: if_different(|property| property.required_input),
            required_outputs: if_different(|property| property.required_output),
        };
        Self {
            language: (nodejs.required_inputs.is_some() || nodejs.required_outputs.is_some())
                .then_some(NodeLanguage { nodejs }),
            ..Self::new(Properties::inputs(context, Parent::Type(id)), |property| ty.requires(property))
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ResourceSpec<'a> {
    #[serde(skip_serializing_if = "String::is_empty")]
    description: String,
    #[serde(skip_serializing_if = "Properties::is_empty")]
    properties: Properties<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    required: Vec<&'a str>,
    #[serde(skip_serializing_if = "Properties::is_empty")]
    input_properties: Properties<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    required_inputs: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    state_inputs: Option<ObjectSpec<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    aliases: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deprecation_message: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    language: Option<Value>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    methods: BTreeMap<&'static str, &'a str>,
}

impl<'a> ResourceSpec<'a> {
    /// `None` is the provider.
    pub fn new(context: Context<'a>, at: Option<usize>, description: String) -> Self {
        let resource = at.map_or(&context.package.provider, |at| &context.package.resources[at]);
        let parent = at.map_or(Parent::Provider, Parent::Resource);
        let inputs = Properties::inputs(context, parent);
        let outputs = Properties::outputs(context, parent);
        Self {
            description,
            properties: outputs,
            required: outputs.names(|property| property.required_output),
            input_properties: inputs,
            required_inputs: inputs.names(|property| property.required_input),
            state_inputs: Some(ObjectSpec::new(Properties { takes_enums: true, ..outputs }, |_| false)),
            aliases: resource.aliases.iter().map(|token| json!({ "type": token })).collect(),
            deprecation_message: resource.deprecation.as_deref().map(without_shortcodes),
            language: at.and_then(|at| context.csharp.class(at)).map(csharp_name),
            methods: BTreeMap::new(),
        }
    }

    /// `method` is the token of its one method.
    pub fn provider(context: Context<'a>, method: &'a str) -> Self {
        let spec = Self::new(context, None, described(&context.package.provider.doc).into_owned());
        Self {
            properties: spec.input_properties,
            state_inputs: None,
            methods: BTreeMap::from([("terraformConfig", method)]),
            ..spec
        }
    }
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum FunctionSpec<'a> {
    Invoke {
        #[serde(skip_serializing_if = "str::is_empty")]
        description: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        inputs: Option<Box<ObjectSpec<'a>>>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        multi_argument_inputs: Vec<&'a str>,
        outputs: ResultSpec<'a>,
        #[serde(skip_serializing_if = "Option::is_none")]
        deprecation_message: Option<Cow<'a, str>>,
    },
    Method(Value),
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum ResultSpec<'a> {
    Object(Box<ObjectSpec<'a>>),
    Value(TypeSpec<'a>),
}

impl<'a> FunctionSpec<'a> {
    pub fn new(context: Context<'a>, at: usize, description: &'a str) -> Self {
        let function = &context.package.functions[at];
        let mut inputs = Properties::inputs(context, Parent::Function(at));
        if let Some(signature) = &function.signature {
            inputs.all = &signature.parameters;
        }
        let outputs = Properties::outputs(context, Parent::Function(at));
        Self::Invoke {
            description,
            inputs: (!inputs.is_empty()).then(|| Box::new(ObjectSpec::new(inputs, |property| property.required_input))),
            multi_argument_inputs: function.parameters().iter().map(|it| it.name.as_str()).collect(),
            outputs: match function.value() {
                Some(value) => ResultSpec::Value(TypeSpec { package: context.package, ty: &value.ty, choices: None }),
                None => ResultSpec::Object(Box::new(ObjectSpec::new(outputs, |property| property.required_output))),
            },
            deprecation_message: function.deprecation.as_deref().map(without_shortcodes),
        }
    }

    /// The method that the bridge gives every provider.
    pub fn terraform_config() -> Self {
        Self::Method(json!({
            "description": "The provider's settings under their Terraform names, as a Terraform module takes them.",
            "inputs": {
                "properties": { "__self__": { "$ref": "#/provider", "type": "ref" } },
                "required": ["__self__"],
                "type": "object",
            },
            "outputs": {
                "properties": { "result": { "additionalProperties": { "$ref": "pulumi.json#/Any" }, "type": "object" } },
                "required": ["result"],
                "type": "object",
            },
        }))
    }
}
