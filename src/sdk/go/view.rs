//! What each source file's template is given.

use serde::Serialize;

use super::comment::Comment;
use super::fields::{Defaults, Field, Getter, default_value, reader};
use super::names::CONFIG;
use super::{Go, TEMPLATES};
use crate::error::Result;
use crate::model::{Parent, Property, Type, TypeId};
use crate::plan::Output;
use crate::sdk::text::quoted;
use crate::templates::Gap;

#[derive(Serialize)]
struct File<'a, T> {
    package: &'a str,
    /// The import path of the root package.
    root: &'a str,
    it: T,
    has_types: bool,
}

#[derive(Serialize)]
struct Function<'a> {
    name: &'a str,
    token: String,
    doc: String,
    deprecation: String,
    inputs: Vec<Field<'a>>,
    outputs: Vec<Field<'a>>,
    defaults: Option<Defaults<'a>>,
    result_defaults: Option<Defaults<'a>>,
}

#[derive(Serialize)]
struct Object<'a> {
    family: Family<'a>,
    fields: Vec<Field<'a>>,
    pointer_getters: Vec<Getter<'a>>,
    defaults: Option<Defaults<'a>>,
}

/// The Go types that one nested type becomes.
#[derive(Serialize)]
struct Family<'a> {
    name: &'a str,
    has_pointer: bool,
    collections: Vec<Collection>,
}

/// A list or map of objects or resources.
#[derive(Serialize)]
pub struct Collection {
    name: String,
    is_list: bool,
    /// What comes before `Input` and `Output` in the types of its elements.
    element: String,
    plain: String,
}

#[derive(Serialize)]
struct Setting<'a> {
    getter: &'a str,
    doc: String,
    key: String,
    reader: &'static str,
    plain: String,
    default: Option<String>,
}

impl Go<'_> {
    pub(super) fn render_function(&self, index: usize, types: &[TypeId], out: &mut Output) -> Result<()> {
        let function = &self.package.functions[index];
        if function.signature.is_some() {
            return self.render_provider_function(index, types, out);
        }
        let name = &self.names.functions[index];
        let members = self.members(Parent::Function(index));
        let (mut doc, mut deprecation) = (self.function_doc(index), Comment::default());
        doc.deprecation(function.deprecation.as_deref());
        deprecation.deprecation(function.deprecation.as_deref());
        let defaults = self.defaults(&members, |it| !it.required_input);
        let view = Function {
            name,
            token: quoted(&function.token.text),
            doc: doc.finish(name),
            deprecation: deprecation.finish(name),
            inputs: members
                .iter()
                .filter(|it| it.property.input)
                .map(|it| it.input(self, !it.property.required_input))
                .collect(),
            outputs: members.iter().map(|it| it.output(self, !it.property.required_output)).collect(),
            result_defaults: defaults.as_ref().and_then(Defaults::nested_only),
            defaults,
        };
        self.render("function", &function.token.module, view, &[], types, out)
    }

    pub(super) fn function_doc(&self, index: usize) -> Comment {
        let (function, mut doc) = (&self.package.functions[index], Comment::default());
        doc.markdown(&self.spelled(&function.doc));
        if function.doc.is_empty() {
            doc.markdown(&format!("{} calls the function `{}`.", self.names.functions[index], function.token));
        }
        doc
    }

    pub(super) fn render_config(&self, out: &mut Output) -> Result<()> {
        let settings = self.package.config.iter().zip(&self.names.config_getters).map(|(property, getter)| {
            let reader = reader(&property.ty);
            Setting {
                getter,
                doc: self.property_doc(property, getter),
                key: quoted(&format!("{}:{}", self.package.meta.name, property.name)),
                reader,
                plain: self.plain_type(if reader.is_empty() { &Type::String } else { &property.ty }, false),
                default: property.has_default().then(|| default_value(property)),
            }
        });
        #[derive(Serialize)]
        struct Config<'a> {
            settings: Vec<Setting<'a>>,
            has_defaults: bool,
        }
        let view = Config {
            settings: settings.collect(),
            has_defaults: self.package.config.iter().any(Property::has_default),
        };
        self.render("config", CONFIG, view, &[], &[], out)
    }

    /// Renders a file of `module` that ends with `types`.
    pub(super) fn render(
        &self,
        template: &'static str,
        module: &str,
        it: impl Serialize,
        gaps: &[Gap],
        types: &[TypeId],
        out: &mut Output,
    ) -> Result<()> {
        let file =
            File { package: &self.folder(module).package, root: &self.root.import, it, has_types: !types.is_empty() };
        let nested: [Gap; 2] = [
            ("objects", &|out| types.iter().try_for_each(|&id| self.write_object(id, out))),
            ("registrations", &|out| {
                TEMPLATES.stamp_all("register_object", types.iter().map(|&id| self.family(id)), out)
            }),
        ];
        TEMPLATES.frame(template, &file, &[gaps, &nested].concat(), out)
    }

    fn write_object(&self, id: TypeId, out: &mut Output) -> Result<()> {
        let (parent, object) = (Parent::Type(id), &self.package[id]);
        let members = self.members(parent);
        let getters = if self.forms[id.0].pointer { self.names.members.pointer_getters.of(parent) } else { Vec::new() };
        // One struct serves both directions, and an input that is nil is not sent, whatever its type.
        let is_optional = |property: &Property| !object.promises(property);
        let view = Object {
            family: self.family(id),
            fields: members.iter().map(|it| it.input_and_output(self, is_optional(it.property))).collect(),
            pointer_getters: members.iter().zip(&getters).map(|(it, name)| it.getter(self, name, true)).collect(),
            defaults: self.defaults(&members, is_optional),
        };
        TEMPLATES.stamp("object", &view, out)
    }

    fn family(&self, id: TypeId) -> Family<'_> {
        let (name, forms) = (&self.names.types[id.0], &self.forms[id.0]);
        let collections = forms.collections.iter().map(|ending| collection(name, "", ending)).collect();
        Family { name, has_pointer: forms.pointer, collections }
    }
}

/// The collection of `name` with an `ending` such as `MapArray`. Its innermost elements are `name` after `sigil`.
pub fn collection(name: &str, sigil: &str, ending: &str) -> Collection {
    let mut plain = String::new();
    let mut rest = ending;
    while let Some((inner, word)) = outermost(rest) {
        plain.push_str(word);
        rest = inner;
    }
    plain.extend([sigil, name]);
    let inner = outermost(ending).map_or("", |(inner, _)| inner);
    Collection {
        name: [name, ending].concat(),
        is_list: ending.ends_with("Array"),
        element: [name, inner].concat(),
        plain,
    }
}

/// The ending of a collection's elements, and how Go starts the collection's plain type.
fn outermost(ending: &str) -> Option<(&str, &'static str)> {
    let list = ending.strip_suffix("Array").map(|inner| (inner, "[]"));
    list.or_else(|| ending.strip_suffix("Map").map(|inner| (inner, "map[string]")))
}
