//! Properties as the templates see them.

use serde::Serialize;

use super::Go;
use super::comment::Comment;
use crate::model::{Parent, Property, Type};
use crate::sdk::text::{literal, quoted};

/// A property with all that does not depend on the direction in which it is used.
pub struct Member<'a> {
    pub property: &'a Property,
    pub name: String,
    getter: String,
    /// Comment lines for a method, and for a field. Each ends where the declaration starts.
    pub method_doc: String,
    pub field_doc: String,
}

/// A field of a struct, and the getter of its output. A view leaves out the types that its template does not print.
#[derive(Serialize)]
pub struct Field<'a> {
    name: &'a str,
    wire: &'a str,
    doc: &'a str,
    plain: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    getter: Option<Getter<'a>>,
}

#[derive(Serialize)]
pub struct Getter<'a> {
    pub name: &'a str,
    pub field: &'a str,
    pub doc: &'a str,
    pub output: String,
}

/// The inputs of one struct that are filled in when left out.
#[derive(Serialize)]
pub struct Defaults<'a> {
    values: Vec<DefaultValue<'a>>,
    /// The fields that hold objects with defaults of their own.
    holders: Vec<&'a str>,
}

#[derive(Serialize)]
struct DefaultValue<'a> {
    field: &'a str,
    optional: bool,
    /// An expression that gives a pointer to the default, or nil.
    value: String,
    /// The conversion that makes an input of it.
    wrap: String,
}

impl Defaults<'_> {
    /// A function's result has no defaults of its own, but shares its arguments' nested types.
    pub fn nested_only(&self) -> Option<Self> {
        (!self.holders.is_empty()).then(|| Self { values: Vec::new(), holders: self.holders.clone() })
    }
}

impl Member<'_> {
    fn plain(&self, go: &Go, optional: bool) -> Field<'_> {
        let plain = go.plain_type(&self.property.ty, optional);
        Field { name: &self.name, wire: &self.property.name, doc: &self.field_doc, plain, input: None, getter: None }
    }

    pub fn input(&self, go: &Go, optional: bool) -> Field<'_> {
        Field { input: Some(go.input_type(&self.property.ty, optional)), ..self.plain(go, optional) }
    }

    pub fn output(&self, go: &Go, optional: bool) -> Field<'_> {
        Field { getter: Some(self.output_getter(go, optional)), ..self.plain(go, optional) }
    }

    pub fn input_and_output(&self, go: &Go, optional: bool) -> Field<'_> {
        Field { getter: Some(self.output_getter(go, optional)), ..self.input(go, optional) }
    }

    pub fn output_getter(&self, go: &Go, optional: bool) -> Getter<'_> {
        self.getter(go, &self.getter, optional)
    }

    pub fn getter<'m>(&'m self, go: &Go, name: &'m str, optional: bool) -> Getter<'m> {
        Getter { name, field: &self.name, doc: &self.method_doc, output: go.output_type(&self.property.ty, optional) }
    }
}

impl Go<'_> {
    pub(super) fn members(&self, parent: Parent) -> Vec<Member<'_>> {
        let (fields, getters) = (self.names.members(parent), self.names.members.getters.of(parent));
        let member = |((property, name), getter): ((_, String), String)| {
            let method_doc = self.property_doc(property, &name);
            Member { property, name, getter, field_doc: method_doc.replace('\n', "\n\t"), method_doc }
        };
        self.package.properties(parent).iter().zip(fields).zip(getters).map(member).collect()
    }

    pub(super) fn property_doc(&self, property: &Property, subject: &str) -> String {
        let mut comment = Comment::default();
        if !property.doc.is_empty() {
            comment.markdown(&self.spelled(&property.doc));
        }
        comment.deprecation(property.deprecation.as_deref());
        comment.finish(subject)
    }

    pub(super) fn defaults<'m>(
        &'m self,
        members: &'m [Member],
        is_optional: impl Fn(&Property) -> bool,
    ) -> Option<Defaults<'m>> {
        let mut defaults = Defaults { values: Vec::new(), holders: Vec::new() };
        for Member { property, name: field, .. } in members.iter().filter(|it| self.usage.fills(it.property)) {
            let optional = is_optional(property);
            if property.ty.object().is_some() {
                defaults.holders.push(field);
            } else {
                defaults.values.push(DefaultValue {
                    field,
                    optional,
                    value: default_value(property),
                    wrap: self.stem(&property.ty),
                });
            }
        }
        (!defaults.values.is_empty() || !defaults.holders.is_empty()).then_some(defaults)
    }
}

/// The word for a type in the names of the functions that read settings and variables.
pub fn reader(ty: &Type) -> &'static str {
    match ty {
        Type::Bool => "Bool",
        Type::Integer => "Int",
        Type::Number => "Float64",
        Type::String | Type::Any | Type::List(_) | Type::Map(_) | Type::Object(_) => "",
    }
}

pub fn default_value(property: &Property) -> String {
    let variables: Vec<_> = property.env.iter().map(|name| quoted(name)).collect();
    let from_env = format!("internal.Env{}({})", reader(&property.ty), variables.join(", "));
    match &property.default {
        Some(value) => format!("internal.Or({from_env}, {})", literal(value)),
        None => from_env,
    }
}
