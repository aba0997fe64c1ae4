//! Classes that only hold values. `_utilities.py` turns their annotations into the properties that Pulumi reads.

use serde::Serialize;

use super::fields::Field;
use super::syntax::{describe, is_camel_of};
use super::types::{File, Object, wrap};
use crate::model::{Literal, Parent, Property, TypeId};
use crate::sdk::text::{literal, quoted, quoted_list, setting_kind};

const DICT_METHODS: [&str; 11] =
    ["clear", "copy", "fromkeys", "get", "items", "keys", "pop", "popitem", "setdefault", "update", "values"];

#[derive(Serialize)]
pub struct Class {
    pub name: String,
    /// The arguments of its decorator.
    pub options: String,
    /// Each with its docstring.
    pub attributes: Vec<String>,
    pub parameters: Vec<String>,
}

#[derive(Serialize)]
pub struct Nested {
    typing: &'static str,
    input: Option<Class>,
    /// Of the input's typed dict.
    entries: Vec<String>,
    output: Option<Class>,
}

/// A field, ready to be written in several classes.
pub struct Member<'a> {
    pub field: &'a Field<'a>,
    /// Escaped, and indented for a class.
    pub doc: String,
    pub required: bool,
}

impl<'a> Member<'a> {
    pub fn new(field: &'a Field<'a>, required: bool) -> Self {
        Self { field, doc: describe(field.property, "    "), required }
    }

    /// `name: TYPE`, and below it the docstring.
    pub fn attribute(&self, push_type: impl FnOnce(&mut String)) -> String {
        let mut out = String::with_capacity(self.doc.len() + 128);
        out.extend([&self.field.name, ": "]);
        push_type(&mut out);
        if !self.doc.is_empty() {
            out.extend(["\n    \"\"\"", &self.doc, "\"\"\""]);
        }
        out
    }

    fn is_demanded(&self) -> bool {
        let property = self.field.property;
        property.must_be_given(property.is_enforced(self.required))
    }
}

/// `name: TYPE`, or `name: TYPE = None`.
pub fn parameter(name: &str, required: bool, push_type: impl FnOnce(&mut String)) -> String {
    let mut out = String::with_capacity(128);
    out.extend([name, ": "]);
    push_type(&mut out);
    if !required {
        out.push_str(" = None");
    }
    out
}

impl File<'_> {
    pub fn nested(&self, id: TypeId) -> Nested {
        let (package, names) = (self.sdk.package, &self.sdk.names);
        let fields = names.members(Parent::Type(id));
        let members: Vec<_> =
            fields.iter().map(|field| Member::new(field, package[id].requires(field.property))).collect();
        // The two sides differ only where an input was once required.
        let promised: Vec<_> = if members.iter().any(|it| it.field.property.was_required) {
            fields.iter().map(|field| Member::new(field, package[id].promises(field.property))).collect()
        } else {
            Vec::new()
        };
        let outputs = required_first(if promised.is_empty() { &members } else { &promised });
        let members = required_first(&members);
        let is_input = self.sdk.usage.is_input(id);
        Nested {
            typing: self.typing,
            input: is_input.then(|| self.input_class(format!("{}Args", names.input(id)), &members)),
            entries: members.iter().filter(|_| is_input).map(|member| self.entry(member)).collect(),
            output: self.sdk.usage.is_output(id).then(|| self.output_class(names.output_class(id), &outputs)),
        }
    }

    pub fn input_class(&self, name: String, members: &[&Member]) -> Class {
        // What was required keeps its type, for programs that read it.
        let is_there = |m: &Member| m.required || m.field.property.was_required;
        let attribute = |m: &&Member| m.attribute(|out| self.push_attribute(out, m.field.property, is_there(m)));
        let parameter = |m: &&Member| {
            parameter(&m.field.name, m.is_demanded(), |out| {
                self.push_input(out, m.field.property, Object::Class, m.is_demanded())
            })
        };
        Class {
            name,
            options: class_options(members, true),
            attributes: members.iter().map(attribute).collect(),
            parameters: members.iter().map(parameter).collect(),
        }
    }

    fn entry(&self, member: &Member) -> String {
        member.attribute(|out| {
            wrap(out, !member.is_demanded(), [self.typing, "NotRequired["], |out| {
                self.push_input(out, member.field.property, Object::Dict, member.is_demanded());
            });
        })
    }

    fn output_class(&self, name: &str, members: &[&Member]) -> Class {
        let attribute = |member: &&Member| {
            member.attribute(|out| {
                self.push_output(out, &member.field.property.ty, member.required);
                if DICT_METHODS.contains(&member.field.name.as_str()) {
                    out.push_str("  # type: ignore[assignment, unused-ignore]");
                }
            })
        };
        let parameter = |m: &&Member| {
            parameter(&m.field.name, m.required, |out| self.push_output(out, &m.field.property.ty, m.required))
        };
        Class {
            name: name.to_owned(),
            options: class_options(members, false),
            attributes: members.iter().map(attribute).collect(),
            parameters: members.iter().map(parameter).collect(),
        }
    }
}

/// The order of published SDKs, which shows in a provider's JSON.
pub fn required_first<'m, 'a>(members: impl IntoIterator<Item = &'m Member<'a>>) -> Vec<&'m Member<'a>> {
    let mut sorted: Vec<_> = members.into_iter().collect();
    sorted.sort_by_key(|member| !member.required);
    sorted
}

pub fn class_options(members: &[&Member], with_defaults: bool) -> String {
    let named = || members.iter().map(|member| (member.field.name.as_str(), member.field.property));
    let deprecations = table("deprecated", named(), |_, property| property.deprecation.as_deref().map(quoted));
    let defaults = with_defaults.then(|| defaults(named())).flatten();
    [wire_names(named()), deprecations, defaults].into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// The names in the schema that are not the camelCase of Python's.
pub fn wire_names<'a>(named: impl Iterator<Item = (&'a str, &'a Property)>) -> Option<String> {
    table("wire", named, |name, property| (!is_camel_of(name, &property.name)).then(|| quoted(&property.name)))
}

pub fn defaults<'a>(named: impl Iterator<Item = (&'a str, &'a Property)>) -> Option<String> {
    table("defaults", named, |_, property| property.has_default().then(|| fallback(property)))
}

/// `keyword={"name": value}`, unless no property has a value.
fn table<'a>(
    keyword: &str,
    named: impl Iterator<Item = (&'a str, &'a Property)>,
    value: impl Fn(&str, &Property) -> Option<String>,
) -> Option<String> {
    let entries: Vec<_> =
        named.filter_map(|(name, property)| Some(format!("\"{name}\": {}", value(name, property)?))).collect();
    (!entries.is_empty()).then(|| format!("{keyword}={{{}}}", entries.join(", ")))
}

pub fn fallback(property: &Property) -> String {
    let value = match &property.default {
        None => "None".to_owned(),
        Some(Literal::Bool(value)) => if *value { "True" } else { "False" }.to_owned(),
        Some(value) => literal(value),
    };
    format!("_utilities.Fallback(\"{}\", {}, {value})", setting_kind(&property.ty), quoted_list(&property.env))
}
