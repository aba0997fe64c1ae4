//! Classes of inputs and of outputs, as the templates see them.

use std::borrow::Cow;

use serde::Serialize;

use super::names::escaped;
use super::types::{Form, Place, is_collection, is_value_type};
use super::xml::Comment;
use super::{Dotnet, TEMPLATES};
use crate::error::Result;
use crate::model::{Literal, Parent, Property, Type};
use crate::plan::Output;
use crate::sdk::text::{is_identifier, literal, quoted};

/// The indentation of a class in a namespace, and of its members.
pub const CLASS: &str = "    ";
pub const MEMBER: &str = "        ";

/// A property with all that is the same in every class that holds it.
pub struct Member<'a> {
    pub property: &'a Property,
    pub name: String,
    pub doc: String,
    /// The private field behind the property, where it needs one.
    pub field: String,
}

#[derive(Serialize)]
pub struct InputClass<'a> {
    name: String,
    base: &'static str,
    /// Each has its own template.
    #[serde(skip)]
    inputs: Vec<Input<'a>>,
    /// Statements of the constructor.
    defaults: Vec<String>,
    /// False where a property has the name `Empty`.
    has_empty: bool,
}

impl InputClass<'_> {
    pub fn write(&self, out: &mut Output) -> Result<()> {
        let inputs = |out: &mut Output| TEMPLATES.stamp_all("input", &self.inputs, out);
        TEMPLATES.frame("input_class", self, &[("inputs", &inputs)], out)
    }
}

#[derive(Serialize)]
struct Input<'a> {
    name: &'a str,
    doc: &'a str,
    wire: &'a str,
    /// What follows the name in the `[Input]` attribute.
    flags: &'static str,
    #[serde(rename = "type")]
    ty: String,
    kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    obsolete: Option<String>,
}

#[derive(Serialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Optional,
    /// A required reference, which is null until it is set.
    Required,
    /// A number or boolean whose type cannot be null. A field behind it tells whether it was set.
    Value,
    Secret,
    Collection,
    SecretCollection,
}

#[derive(Serialize)]
pub struct OutputClass<'a> {
    name: String,
    outputs: Vec<OutputMember<'a>>,
}

impl OutputClass<'_> {
    pub fn write(&self, out: &mut Output) -> Result<()> {
        TEMPLATES.stamp("output_class", self, out)
    }
}

#[derive(Serialize)]
pub struct OutputMember<'a> {
    name: &'a str,
    doc: &'a str,
    wire: &'a str,
    #[serde(rename = "type")]
    ty: String,
    /// The runtime fills a constructor by the names of its parameters. None if the wire name cannot be one.
    parameter: Option<Cow<'a, str>>,
}

impl Dotnet<'_> {
    pub(super) fn members<'s>(&'s self, parent: Parent, indent: &'static str) -> Vec<Member<'s>> {
        let (properties, names) = (self.package.properties(parent), self.names.members(parent));
        let is_capitalized = names.iter().all(|name| name.starts_with(|c: char| c.is_ascii_uppercase()));
        let member = |(property, name): (&'s Property, String)| {
            let mut doc = Comment::new(indent).element(&["summary"], &self.spelled(&property.doc));
            if let Some(message) = &property.deprecation {
                doc = doc.element(&["remarks"], message);
            }
            let mut field = [if is_capitalized { "_" } else { "m_" }, &name].concat();
            field[..2].make_ascii_lowercase();
            Member {
                property,
                name: if is_capitalized { name } else { escaped(&name).into_owned() },
                doc: doc.finish(),
                field,
            }
        };
        properties.iter().zip(names).map(member).collect()
    }

    /// The class of the members that `required` has an answer for.
    pub(super) fn input_class<'m>(
        &self,
        (name, base): (String, &'static str),
        members: &'m [Member],
        place: Place,
        required: impl Fn(&Property) -> Option<bool>,
    ) -> InputClass<'m> {
        let mut class =
            InputClass { name, base, inputs: Vec::with_capacity(members.len()), defaults: Vec::new(), has_empty: true };
        for member in members {
            let property = member.property;
            let Some(required) = required(property) else { continue };
            // What was required keeps its type.
            let kind = kind(property, required || property.was_required, place.form);
            let required = property.is_enforced(required);
            class.has_empty &= member.name != "Empty";
            // State describes what exists, so it takes no defaults.
            if property.has_default() && place.form != Form::State {
                class.defaults.push(self.default_statement(member, class.defaults.len()));
            }
            class.inputs.push(Input {
                name: &member.name,
                doc: &member.doc,
                wire: &property.name,
                flags: match (required, place.form == Form::Settings && !property.is_text_setting()) {
                    (false, false) => "",
                    (true, false) => ", required: true",
                    (false, true) => ", json: true",
                    (true, true) => ", required: true, json: true",
                },
                ty: self.input_type(&property.ty, place),
                field: matches!(kind, Kind::Value | Kind::Secret | Kind::Collection | Kind::SecretCollection)
                    .then_some(&member.field),
                kind,
                obsolete: property.deprecation.as_deref().map(quoted),
            });
        }
        class
    }

    fn default_statement(&self, member: &Member, number: usize) -> String {
        let (name, value) = (&member.name, self.default_value(member.property));
        match member.property.default {
            Some(_) => format!("this.{name} = {value};"),
            None => format!("if ({value} is {{ }} value{number}) this.{name} = value{number};"),
        }
    }

    /// An expression for the property's default. It may be null if that comes from the environment alone.
    pub(super) fn default_value(&self, property: &Property) -> String {
        let variables: Vec<_> = property.env.iter().map(|name| quoted(name)).collect();
        let from_env = format!(
            "global::{}.Utilities.GetEnv{}({})",
            self.root.namespace,
            reader(&property.ty),
            variables.join(", ")
        );
        let fixed = property.default.as_ref().map(|value| match (value, &property.ty) {
            (Literal::Integer(value), Type::Number) => format!("{value}d"),
            _ => literal(value),
        });
        [(!variables.is_empty()).then_some(from_env), fixed].into_iter().flatten().collect::<Vec<_>>().join(" ?? ")
    }

    pub(super) fn output<'m>(&self, member: &'m Member, optional: bool, qualifier: &str) -> OutputMember<'m> {
        let wire = &member.property.name;
        let ty = self.output_type(&member.property.ty, optional, qualifier);
        OutputMember {
            name: &member.name,
            doc: &member.doc,
            wire,
            ty,
            parameter: is_identifier(wire).then(|| escaped(wire)),
        }
    }

    pub(super) fn output_class<'m>(
        &self,
        name: String,
        members: &'m [Member],
        qualifier: &str,
        required: impl Fn(&Property) -> bool,
    ) -> OutputClass<'m> {
        OutputClass {
            name,
            outputs: members.iter().map(|it| self.output(it, !required(it.property), qualifier)).collect(),
        }
    }
}

fn kind(property: &Property, required: bool, form: Form) -> Kind {
    let is_plain = form == Form::Plain;
    match (is_collection(&property.ty), property.secret) {
        (true, true) if !is_plain => Kind::SecretCollection,
        (true, _) => Kind::Collection,
        (false, true) if !is_plain => Kind::Secret,
        (false, false) if required && is_plain && is_value_type(&property.ty) => Kind::Value,
        (false, false) if required => Kind::Required,
        (false, _) => Kind::Optional,
    }
}

/// The word for a type in the names of the methods that read settings and variables.
pub fn reader(ty: &Type) -> &'static str {
    match ty {
        Type::Bool => "Boolean",
        Type::Integer => "Int32",
        Type::Number => "Double",
        Type::String | Type::Any | Type::List(_) | Type::Map(_) | Type::Object(_) => "",
    }
}
