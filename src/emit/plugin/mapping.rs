//! `mapping.json`: the Pulumi name and shape of every Terraform attribute. `mapping.go` in the templates reads it.

use std::collections::BTreeMap;
use std::ops::Not;

use rayon::prelude::*;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::error::{Error, Result};
use crate::model::{Entity, Field, Function, IdSource, Literal, Package, Shape, Signature, Token};
use crate::project::Project;

/// Each entity is one line, so that a diff names what changed and a large provider's file stays small.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Mapping<'a> {
    upstream: Upstream<'a>,
    config: Box<RawValue>,
    resources: BTreeMap<&'a str, Box<RawValue>>,
    data_sources: BTreeMap<&'a str, Box<RawValue>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    functions: BTreeMap<&'a str, Box<RawValue>>,
}

#[derive(Serialize)]
struct Upstream<'a> {
    #[serde(rename = "type")]
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<&'a semver::Version>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct EntityView<'a> {
    token: &'a str,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    aliases: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    delete_before_replace: Option<bool>,
    fields: BTreeMap<&'a str, FieldView<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FunctionView<'a> {
    token: &'a str,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    aliases: &'a [String],
    parameters: Vec<FieldView<'a>>,
    results: BTreeMap<&'a str, FieldView<'a>>,
    #[serde(skip_serializing_if = "Not::not")]
    returns_value: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FieldView<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Not::not")]
    required: bool,
    #[serde(skip_serializing_if = "Not::not")]
    output: bool,
    #[serde(skip_serializing_if = "Not::not")]
    secret: bool,
    #[serde(skip_serializing_if = "Not::not")]
    hidden: bool,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    env: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    default: Option<&'a Literal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    auto_name: Option<AutoNameView<'a>>,
    #[serde(flatten)]
    shape: ShapeView<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AutoNameView<'a> {
    max_length: usize,
    separator: &'a str,
    #[serde(skip_serializing_if = "Not::not")]
    always: bool,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    former_names: &'a [String],
}

#[derive(Serialize)]
struct ShapeView<'a> {
    /// Empty for a string, the commonest.
    #[serde(rename = "type", skip_serializing_if = "str::is_empty")]
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    elem: Option<Box<ShapeView<'a>>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    fields: BTreeMap<&'a str, FieldView<'a>>,
}

pub fn render(project: &Project, package: &Package) -> Result<Vec<u8>> {
    encode(project, package).map_err(|error| Error::new(format!("cannot write the plugin's mapping: {error}")))
}

fn encode(project: &Project, package: &Package) -> serde_json::Result<Vec<u8>> {
    let upstream = &project.config.upstream;
    let resources = package.resources.par_iter().map(|it| (&it.token, &it.aliases, &it.upstream));
    let data_sources = package
        .functions
        .par_iter()
        .filter(|it| it.signature.is_none())
        .map(|it| (&it.token, &it.aliases, &it.upstream));
    let originals = package.functions.iter().filter(|it| !it.upstream.is_copy);
    let functions = originals.filter_map(|it| Some(function_line(it, it.signature.as_ref()?)));
    let mut json = serde_json::to_vec_pretty(&Mapping {
        upstream: Upstream { name: &upstream.address.name, version: upstream.version.as_ref() },
        config: line(&package.provider.token.text, &[], &package.provider.upstream)?.1,
        resources: lines(resources)?,
        data_sources: lines(data_sources)?,
        functions: functions.collect::<serde_json::Result<_>>()?,
    })?;
    json.push(b'\n');
    Ok(json)
}

/// A deprecated copy is served as an alias of its original.
fn lines<'a>(
    entities: impl ParallelIterator<Item = (&'a Token, &'a Vec<String>, &'a Entity)>,
) -> serde_json::Result<BTreeMap<&'a str, Box<RawValue>>> {
    let originals = entities.filter(|(_, _, entity)| !entity.is_copy);
    originals.map(|(token, aliases, entity)| line(&token.text, aliases, entity)).collect()
}

fn line<'a>(token: &str, aliases: &[String], entity: &'a Entity) -> serde_json::Result<(&'a str, Box<RawValue>)> {
    let view = EntityView {
        token,
        aliases,
        id: match &entity.id {
            IdSource::Attribute(name) => Some(name),
            IdSource::Missing => None,
        },
        delete_before_replace: entity.delete_before_replace,
        fields: fields(&entity.fields),
    };
    Ok((&entity.terraform_name, to_raw_value(&view)?))
}

fn function_line<'a>(function: &'a Function, signature: &Signature) -> serde_json::Result<(&'a str, Box<RawValue>)> {
    let view = FunctionView {
        token: &function.token.text,
        aliases: &function.aliases,
        parameters: signature.fields.iter().map(field).collect(),
        results: fields(&function.upstream.fields),
        returns_value: signature.returns_value,
    };
    Ok((&function.upstream.terraform_name, to_raw_value(&view)?))
}

fn fields(fields: &[Field]) -> BTreeMap<&str, FieldView<'_>> {
    fields.iter().map(|it| (it.terraform_name.as_str(), field(it))).collect()
}

fn field(field: &Field) -> FieldView<'_> {
    FieldView {
        name: &field.name,
        required: !field.optional && !field.computed,
        output: !field.is_input(),
        secret: field.secret,
        hidden: field.hidden,
        env: &field.env,
        default: field.default.as_ref(),
        auto_name: field.auto_name.as_ref().map(|auto_name| AutoNameView {
            max_length: auto_name.max_length,
            separator: &auto_name.separator,
            always: auto_name.always,
            former_names: &field.former_names,
        }),
        shape: shape(&field.shape),
    }
}

fn shape(of: &Shape) -> ShapeView<'_> {
    let (kind, element) = match of {
        Shape::String => ("", None),
        Shape::Bool => ("bool", None),
        Shape::Integer => ("integer", None),
        Shape::Number => ("number", None),
        Shape::Any => ("any", None),
        Shape::List(element) => ("list", Some(element)),
        Shape::One(element) => ("one", Some(element)),
        Shape::Map(element) => ("map", Some(element)),
        Shape::Object(object) => return ShapeView { kind: "object", elem: None, fields: fields(&object.fields) },
    };
    ShapeView { kind, elem: element.map(|element| Box::new(shape(element))), fields: BTreeMap::new() }
}
