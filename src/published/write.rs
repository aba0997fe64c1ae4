//! Writes the record of a package.

use std::borrow::Cow;
use std::collections::BTreeMap;

use ahash::HashMap;
use rayon::prelude::*;

use super::label;
use super::layout::{
    Block, EXTENDS_PARENT, Entity, EnumMember, INDENTED_LEVELS, PARAMETERS, Property, Record, Settings, TOP_LEVEL,
};
use crate::error::Result;
use crate::model::{self, Doc, EnumId, Field, Function, Package, Resource, Section, Type};
use crate::project::{Lock, Project};
use crate::pulumi::{Fingerprint, Signature};
use crate::sdk::PublicNames;

pub fn render(project: &Project, package: &Package, names: &PublicNames) -> Result<Vec<u8>> {
    let (meta, provider) = (&package.meta, &package.provider);
    let resources = package.resources.par_iter();
    let config = Entity {
        terraform: Some(label(Section::Provider, "")),
        blocks: blocks(package, "", &package.config, &provider.upstream.fields, None),
        ..Entity::default()
    };
    let record = Record {
        format: Lock::FORMAT,
        name: meta.name.clone(),
        version: meta.version.to_string(),
        upstream_version: project.config.upstream.version.clone(),
        kept: Cow::Borrowed(&project.lock.kept),
        settings: Settings { config, provider: resource(package, Section::Provider, provider) },
        resources: resources.map(|it| (Cow::from(&it.token.text), resource(package, Section::Resources, it))).collect(),
        functions: package.functions.par_iter().map(|it| (Cow::from(&it.token.text), function(package, it))).collect(),
        sdks: Cow::Borrowed(names),
    };
    crate::json::outlined(&record, INDENTED_LEVELS)
}

fn resource<'a>(package: &'a Package, section: Section, resource: &'a Resource) -> Entity<'a> {
    let upstream = &resource.upstream;
    Entity {
        terraform: (!upstream.is_copy).then(|| label(section, &upstream.terraform_name)),
        description: if resource.import_doc.is_empty() {
            Fingerprint::of(&text(&resource.doc))
        } else {
            Fingerprint::of_sections(&text(&resource.doc), &text(&resource.import_doc))
        },
        deprecated: resource.deprecation.is_some(),
        aliases: resource.aliases.clone(),
        blocks: blocks(package, &resource.token.name, &resource.properties, &upstream.fields, None),
        enums: enums(package, &resource.enums),
        signature: None,
    }
}

fn function<'a>(package: &'a Package, function: &'a Function) -> Entity<'a> {
    let (upstream, signature) = (&function.upstream, function.signature.as_ref());
    Entity {
        terraform: (!upstream.is_copy).then(|| label(function.section(), &upstream.terraform_name)),
        description: Fingerprint::of(&text(&function.doc)),
        deprecated: function.deprecation.is_some(),
        signature: signature.map(|it| Signature {
            parameters: it.parameters.iter().map(|parameter| parameter.name.clone()).collect(),
            variadic: Some(it.variadic),
            returns_value: it.returns_value,
        }),
        blocks: blocks(package, &function.token.name, &function.properties, &upstream.fields, signature),
        enums: enums(package, &function.enums),
        ..Entity::default()
    }
}

fn enums<'a>(package: &'a Package, ids: &[EnumId]) -> BTreeMap<Cow<'a, str>, BTreeMap<Cow<'a, str>, EnumMember<'a>>> {
    let member = |it: &'a model::EnumMember| {
        (Cow::from(&it.value), EnumMember { name: Cow::from(&it.name), deprecated: it.deprecation().is_some() })
    };
    ids.iter()
        .map(|&id| (Cow::from(&package[id].token.text), package[id].members.iter().map(member).collect()))
        .collect()
}

/// A description as the schema has it.
fn text(doc: &Doc) -> Cow<'_, str> {
    doc.spelled(|mention| mention.name().to_owned())
}

/// The blocks of the entity that is called `name`.
fn blocks<'a>(
    package: &'a Package,
    name: &str,
    properties: &'a [model::Property],
    fields: &'a [Field],
    signature: Option<&'a model::Signature>,
) -> BTreeMap<String, Block<'a>> {
    let mut writer = BlockWriter { package, named: HashMap::default() };
    let top_level = writer.block(TOP_LEVEL, name, properties, fields);
    let parameters = signature.map(|it| writer.block(PARAMETERS, name, &it.parameters, &it.fields));
    let nested = writer.named.into_iter().map(|(block, name)| (name, block));
    nested.chain([(TOP_LEVEL.to_owned(), top_level)]).chain(parameters.map(|it| (PARAMETERS.to_owned(), it))).collect()
}

struct BlockWriter<'a> {
    package: &'a Package,
    /// Each distinct nested block, and the first path that has it.
    named: HashMap<Block<'a>, String>,
}

impl<'a> BlockWriter<'a> {
    /// `parent` is the name of the entity or type that has these properties.
    fn block(&mut self, path: &str, parent: &str, properties: &'a [model::Property], fields: &'a [Field]) -> Block<'a> {
        let visible: Vec<_> = fields.iter().filter(|field| !field.hidden).collect();
        let entry = |property: &'a model::Property| {
            // The `id` that a function is given has no field.
            let field = visible.get(property.position).copied();
            let terraform = field.map(|field| &field.terraform_name).filter(|name| **name != property.name);
            let stored = Property {
                terraform: terraform.map(Cow::from),
                ty: self.type_text(&property.ty, parent),
                block: field.and_then(|field| self.nested_block(path, property, field)),
                choices: property.choices.map(|id| Cow::from(&self.package[id].token.text)),
                computed: !property.input,
                required_input: property.required_input,
                required_output: property.required_output,
                was_required: property.was_required,
                secret: property.secret,
                deprecated: property.deprecation.is_some(),
                env: property.env.clone(),
                default: property.default.as_ref().map(|default| serde_json::json!(default)),
                description: Fingerprint::of(&text(&property.doc)),
            };
            (Cow::from(&property.name), stored)
        };
        properties.iter().map(entry).collect()
    }

    /// The name of the block of the property's nested type, if it has one.
    fn nested_block(&mut self, parent_path: &str, property: &model::Property, field: &'a Field) -> Option<String> {
        let (ty, object) = (&self.package[property.ty.object()?], field.shape.object()?);
        let path = model::join(parent_path, &property.name);
        let block = self.block(&path, &ty.token.name, &ty.properties, &object.fields);
        Some(self.named.entry(block).or_insert(path).clone())
    }

    fn type_text(&self, ty: &Type, parent: &str) -> Cow<'a, str> {
        match ty {
            Type::Bool => "boolean".into(),
            Type::Integer => "integer".into(),
            Type::Number => "number".into(),
            Type::String => "string".into(),
            Type::Any => "Any".into(),
            Type::List(element) => format!("list<{}>", self.type_text(element, parent)).into(),
            Type::Map(element) => format!("map<{}>", self.type_text(element, parent)).into(),
            Type::Object(id) => {
                let token = &self.package[*id].token;
                match token.name.strip_prefix(parent) {
                    Some(suffix) => format!("{EXTENDS_PARENT}{suffix}").into(),
                    None => Cow::from(&token.text),
                }
            }
        }
    }
}
