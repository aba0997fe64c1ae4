//! The classes of resources, of the settings and of enums.

use std::borrow::Cow;

use serde::Serialize;

use super::classes::default_value;
use super::javadoc::{Javadoc, MEMBER};
use super::names::{Class, Form};
use super::syntax::{string, strings, variable};
use super::types::reader;
use super::{Java, TEMPLATES};
use crate::error::Result;
use crate::model::{EnumId, Parent, Property};
use crate::plan::Output;
use crate::sdk::Sdk;

#[derive(Serialize)]
struct Resource<'a> {
    doc: String,
    deprecated: bool,
    /// A string literal, as is `base_type`.
    token: String,
    /// What the base class's constructor takes: the token, or for the provider the package's name.
    base_type: String,
    args: &'a str,
    /// The provider has none.
    state: String,
    /// Whether it has the method `terraformConfig`, as the provider does unless a setting takes that name.
    has_method: bool,
    /// String literals with commas, as are `aliases`.
    secret_outputs: String,
    aliases: String,
}

/// What outputs and settings have in common.
#[derive(Serialize)]
struct Getter<'a> {
    doc: String,
    deprecated: bool,
    name: &'a str,
    wire: &'a str,
    #[serde(rename = "type")]
    ty: String,
    required: bool,
}

#[derive(Serialize)]
struct Export<'a> {
    it: Getter<'a>,
    field: Cow<'a, str>,
    refs: String,
    tree: String,
}

#[derive(Serialize)]
struct Setting<'a> {
    it: Getter<'a>,
    /// How the names of the methods of `com.pulumi.Config` end that read it.
    reader: &'static str,
    /// What those are told of a type that is not primitive.
    shape: String,
    default: String,
}

#[derive(Serialize)]
struct Constant<'a> {
    name: &'a str,
    value: String,
    doc: String,
    retired: bool,
}

impl Java<'_> {
    pub(super) fn render_resource(&self, parent: Parent, out: &mut Output) -> Result<()> {
        let index = if let Parent::Resource(at) = parent { Some(at) } else { None };
        let resource = index.map_or(&self.package.provider, |at| &self.package.resources[at]);
        let class = self.names.class(parent, Form::Main);
        let names = self.names.members(parent, Form::Main);
        let outputs =
            || resource.properties.iter().zip(&names).filter(|(it, _)| index.is_some() || it.is_text_setting());

        let mut doc = Javadoc::default().text(&self.spelled(&resource.doc));
        if let Some(at) = index {
            doc = doc.example(&self.example(self.package, at));
        }
        doc = doc.section("Import", &self.spelled(&resource.import_doc)).deprecation(resource.deprecation.as_deref());
        let view = Resource {
            doc: doc.at(""),
            deprecated: resource.deprecation.is_some(),
            token: string(&resource.token.text),
            base_type: string(if index.is_some() { &resource.token.text } else { &self.package.meta.name }),
            args: self.names.class(parent, Form::Args).name,
            state: index.map(|_| self.names.class(parent, Form::State).seen_from(class.package)).unwrap_or_default(),
            has_method: index.is_none() && outputs().all(|(_, name)| name != "terraformConfig"),
            secret_outputs: strings(outputs().filter(|(it, _)| it.secret).map(|(it, _)| &it.name)),
            aliases: strings(&resource.aliases),
        };
        let exports = |out: &mut Output| {
            let exports = outputs().map(|(property, name)| {
                let it = self.getter(class, parent, property, name);
                let (refs, tree) = self.export(&property.ty, !it.required, &|it| it.seen_from(class.package));
                Export { it, field: variable(name), refs, tree }
            });
            TEMPLATES.stamp_all("export", exports, out)
        };
        self.frame("resource", class, view, &[("exports", &exports)], out)
    }

    pub(super) fn render_config(&self, out: &mut Output) -> Result<()> {
        let class = self.names.class(Parent::Config, Form::Main);
        let names = self.names.members(Parent::Config, Form::Main);
        let settings = |out: &mut Output| {
            let settings = self.package.config.iter().zip(&names).map(|(property, name)| {
                let (reader, shape) = match reader(&property.ty) {
                    Some(reader) => (reader, String::new()),
                    None => ("Object", self.type_shape(&property.ty, &|it| it.full_name())),
                };
                let it = self.getter(class, Parent::Config, property, name);
                Setting { it, reader, shape, default: default_value(property) }
            });
            TEMPLATES.stamp_all("setting", settings, out)
        };
        self.frame("config", class, (), &[("settings", &settings)], out)
    }

    pub(super) fn render_enum(&self, id: EnumId, out: &mut Output) -> Result<()> {
        let constants = |out: &mut Output| {
            let constants = self.package[id].members.iter().map(|it| Constant {
                name: &it.name,
                value: string(&it.value),
                doc: Javadoc::default().deprecation(it.deprecation()).at(MEMBER),
                retired: it.retired,
            });
            TEMPLATES.stamp_all("constant", constants, out)
        };
        self.frame("enum", self.names.enumeration(id), (), &[("constants", &constants)], out)
    }

    fn getter<'g>(&self, class: Class, parent: Parent, property: &'g Property, name: &'g str) -> Getter<'g> {
        let deprecation = property.deprecation.as_deref();
        Getter {
            doc: Javadoc::default().text(&self.spelled(&property.doc)).deprecation(deprecation).at(MEMBER),
            deprecated: deprecation.is_some(),
            name,
            wire: &property.name,
            ty: self.type_name(&property.ty, Form::Main, &|it| it.seen_from(class.package)),
            required: self.is_required(parent, Form::Main, property),
        }
    }
}
