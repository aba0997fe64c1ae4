//! Properties and their types, as the schema writes them.

use std::borrow::Cow;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::markdown::without_shortcodes;
use crate::model::{Doc, EnumId, Package, Parent, Property, Type};
use crate::sdk::StatedNames;

pub fn described(doc: &Doc) -> Cow<'_, str> {
    without_shortcodes(doc.spelled(|mention| mention.name().to_owned()))
}

pub fn csharp_name(name: &str) -> Value {
    json!({ "csharp": { "name": name } })
}

/// What the schema is written from.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub package: &'a Package,
    pub csharp: &'a StatedNames<'a>,
}

/// The inputs among a list of properties, or all of it.
#[derive(Clone, Copy)]
pub struct Properties<'a> {
    pub context: Context<'a>,
    pub parent: Parent,
    pub all: &'a [Property],
    pub only_inputs: bool,
    /// Defaults belong on what a program gives, not on what it gets back.
    pub with_defaults: bool,
    pub takes_enums: bool,
}

impl<'a> Properties<'a> {
    pub fn inputs(context: Context<'a>, parent: Parent) -> Self {
        Self {
            context,
            parent,
            all: context.package.properties(parent),
            only_inputs: true,
            with_defaults: true,
            takes_enums: true,
        }
    }

    pub fn outputs(context: Context<'a>, parent: Parent) -> Self {
        Self { only_inputs: false, with_defaults: false, takes_enums: false, ..Self::inputs(context, parent) }
    }

    fn iter(&self) -> impl Iterator<Item = &'a Property> {
        self.all.iter().filter(|property| property.input || !self.only_inputs)
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// The names of those that `keep` takes, in Terraform's order.
    pub fn names(&self, keep: impl Fn(&Property) -> bool) -> Vec<&'a str> {
        let mut kept: Vec<_> = self.iter().filter(|property| keep(property)).collect();
        kept.sort_by_key(|property| property.position);
        kept.into_iter().map(|property| property.name.as_str()).collect()
    }
}

impl Serialize for Properties<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|property| (&property.name, PropertySpec { list: self, property })))
    }
}

struct PropertySpec<'a> {
    list: &'a Properties<'a>,
    property: &'a Property,
}

impl Serialize for PropertySpec<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let property = self.property;
        let mut map = serializer.serialize_map(None)?;
        let choices = property.choices.filter(|_| self.list.takes_enums);
        TypeSpec { package: self.list.context.package, ty: &property.ty, choices }.write(&mut map)?;
        if !property.doc.is_empty() {
            map.serialize_entry("description", &described(&property.doc))?;
        }
        if let Some(default) = property.default.as_ref().filter(|_| self.list.with_defaults) {
            map.serialize_entry("default", default)?;
        }
        if self.list.with_defaults && !property.env.is_empty() {
            map.serialize_entry("defaultInfo", &json!({ "environment": property.env }))?;
        }
        if let Some(message) = &property.deprecation {
            map.serialize_entry("deprecationMessage", &without_shortcodes(message))?;
        }
        let mut language = self.list.context.csharp.member(self.list.parent, property).map(csharp_name);
        if property.was_required {
            // Only `diff` and `check --against` read this. Without it they would take the output to be optional.
            language.get_or_insert_default()["tfbridge"] = json!({ "wasRequired": true });
        }
        if let Some(language) = &language {
            map.serialize_entry("language", language)?;
        }
        if property.secret {
            map.serialize_entry("secret", &true)?;
        }
        if property.replaces && self.list.with_defaults {
            map.serialize_entry("willReplaceOnChanges", &true)?;
        }
        map.end()
    }
}

pub struct TypeSpec<'a> {
    pub package: &'a Package,
    pub ty: &'a Type,
    pub choices: Option<EnumId>,
}

impl TypeSpec<'_> {
    fn write<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        let Self { package, choices, .. } = *self;
        match self.ty {
            Type::Bool => map.serialize_entry("type", "boolean"),
            Type::Integer => map.serialize_entry("type", "integer"),
            Type::Number => map.serialize_entry("type", "number"),
            Type::String => {
                map.serialize_entry("type", "string")?;
                let Some(id) = choices else { return Ok(()) };
                let reference = format!("#/types/{}", package[id].token);
                map.serialize_entry("oneOf", &json!([{ "type": "string" }, { "type": "string", "$ref": reference }]))
            }
            Type::Any => map.serialize_entry("$ref", "pulumi.json#/Any"),
            Type::Object(id) => map.serialize_entry("$ref", &format_args!("#/types/{}", package[*id].token)),
            Type::List(ty) => {
                map.serialize_entry("type", "array")?;
                map.serialize_entry("items", &TypeSpec { package, ty, choices })
            }
            Type::Map(ty) => {
                map.serialize_entry("type", "object")?;
                map.serialize_entry("additionalProperties", &TypeSpec { package, ty, choices })
            }
        }
    }
}

impl Serialize for TypeSpec<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.write(&mut map)?;
        map.end()
    }
}
