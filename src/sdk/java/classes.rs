//! The classes that have a builder: arguments, state, nested types and results.

use std::borrow::Cow;

use serde::Serialize;

use super::javadoc::{BUILDER_MEMBER, Javadoc, MEMBER};
use super::names::{Class, Form};
use super::syntax::{literal, strings, variable};
use super::types::reader;
use super::{Java, TEMPLATES};
use crate::error::Result;
use crate::model::{Owner, Parent, Property, Type};
use crate::plan::Output;

#[derive(Serialize)]
struct ClassView {
    /// The runtime's class that inputs extend. Outputs have none.
    base: &'static str,
}

/// What a class holds: Outputs or plain values that it sends, or values that it has received.
#[derive(Serialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Input,
    Plain,
    Output,
}

#[derive(Serialize, Clone, Copy)]
#[serde(rename_all = "snake_case")]
enum Collection {
    None,
    List,
    Map,
}

#[derive(Serialize)]
struct Member<'a> {
    #[serde(skip)]
    property: &'a Property,
    #[serde(skip)]
    javadoc: Javadoc,
    kind: Kind,
    name: &'a str,
    field: Cow<'a, str>,
    wire: &'a str,
    /// Without `Output` or `Optional`.
    #[serde(rename = "type")]
    ty: String,
    collection: Collection,
    /// Whether its getter gives no `Optional`.
    required: bool,
    /// Whether it is an error to leave it out.
    enforced: bool,
    deprecated: bool,
    /// Whether it is sent as JSON text, which a second field holds.
    json: bool,
}

#[derive(Serialize)]
struct Getter<'a> {
    it: &'a Member<'a>,
    doc: String,
    /// Whether Gson, which reads settings, has to be told its name.
    renamed: bool,
}

#[derive(Serialize)]
struct Setter<'a> {
    it: &'a Member<'a>,
    doc: String,
    /// Of a list, which can be given as variable arguments.
    element: String,
    has_generic_element: bool,
    /// The enum that can stand for it, or for its elements.
    choices: String,
}

#[derive(Serialize)]
struct Field<'a> {
    field: &'a str,
}

/// What `build` does with an input.
#[derive(Serialize)]
struct Completion<'a> {
    it: &'a Member<'a>,
    class: &'a str,
    default: String,
    secret: bool,
}

impl Java<'_> {
    pub(super) fn render_class(&self, parent: Parent, form: Form, out: &mut Output) -> Result<()> {
        let class = self.names.class(parent, form);
        let owner = if let Parent::Type(id) = parent { self.package[id].owner.into() } else { parent };
        let of_function = matches!(owner, Parent::Function(_));
        let (kind, base) = match form {
            Form::Main | Form::Output => (Kind::Output, ""),
            Form::Plain => (Kind::Plain, "InvokeArgs"),
            Form::Args | Form::State if matches!(parent, Parent::Function(_)) => (Kind::Input, "InvokeArgs"),
            Form::Args | Form::State => (Kind::Input, "ResourceArgs"),
        };
        let names = self.names.members(parent, form);
        let properties = self.package.properties(parent).iter().zip(&names);
        let members: Vec<_> = properties
            .filter(|(it, _)| it.input || matches!(form, Form::State | Form::Output))
            .map(|(it, name)| self.member(class, (parent, form, kind), it, name))
            .collect();

        let getters = |out: &mut Output| {
            let is_setting = owner == Owner::Config.into();
            let getter = |it| Getter { it, doc: it.javadoc.at(MEMBER), renamed: is_setting && it.field != it.wire };
            TEMPLATES.stamp_all("getter", members.iter().map(getter), out)
        };
        let copies =
            |out: &mut Output| TEMPLATES.stamp_all("copy", members.iter().map(|it| Field { field: &it.field }), out);
        let setters = |out: &mut Output| {
            TEMPLATES.stamp_all("setter", members.iter().map(|it| self.setter(class, form, it)), out)
        };
        let completions = |out: &mut Output| {
            let completions = members.iter().filter(|_| kind != Kind::Output).map(|it| Completion {
                it,
                class: class.name,
                // State describes what exists, so it takes no defaults.
                default: if form == Form::State { String::new() } else { default_value(it.property) },
                // A secret argument would make the whole result secret.
                secret: it.property.secret && !of_function,
            });
            let matters = |it: &Completion| it.it.enforced || it.it.json || it.secret || !it.default.is_empty();
            TEMPLATES.stamp_all("completion", completions.filter(matters), out)
        };
        let gaps: [crate::templates::Gap; 4] =
            [("getters", &getters), ("copies", &copies), ("setters", &setters), ("completions", &completions)];
        self.frame("class", class, ClassView { base }, &gaps, out)
    }

    /// Whether the getter of a property gives its value as it is.
    pub(super) fn is_required(&self, parent: Parent, form: Form, property: &Property) -> bool {
        match (parent, form) {
            (_, Form::State) => false,
            (Parent::Type(id), Form::Output) => self.package[id].promises(property),
            (Parent::Type(id), _) => self.package[id].requires(property),
            (Parent::Function(at), Form::Output) if self.package.functions[at].value().is_some() => true,
            (_, Form::Main | Form::Output) => property.required_output,
            (_, Form::Args | Form::Plain) => property.required_input,
        }
    }

    fn member<'m>(
        &self,
        class: Class,
        (parent, form, kind): (Parent, Form, Kind),
        property: &'m Property,
        name: &'m str,
    ) -> Member<'m> {
        let required = self.is_required(parent, form, property);
        let deprecation = property.deprecation.as_deref();
        Member {
            property,
            javadoc: Javadoc::default().text(&self.spelled(&property.doc)).deprecation(deprecation),
            kind,
            name,
            field: variable(name),
            wire: &property.name,
            ty: self.type_name(&property.ty, form, &|it| it.seen_from(class.package)),
            collection: match property.ty {
                Type::List(_) => Collection::List,
                Type::Map(_) => Collection::Map,
                Type::Bool | Type::Integer | Type::Number | Type::String | Type::Any | Type::Object(_) => {
                    Collection::None
                }
            },
            required,
            enforced: property.is_enforced(required),
            deprecated: deprecation.is_some(),
            json: parent == Parent::Provider && !property.is_text_setting(),
        }
    }

    fn setter<'m>(&self, class: Class, form: Form, it: &'m Member<'m>) -> Setter<'m> {
        let element = if let Type::List(element) = &it.property.ty { Some(&**element) } else { None };
        let takes_enum = it.kind != Kind::Output && *element.unwrap_or(&it.property.ty) == Type::String;
        let choices = it.property.choices.filter(|_| takes_enum).map(|id| self.names.enumeration(id).full_name());
        Setter {
            it,
            doc: it.javadoc.at(BUILDER_MEMBER),
            element: element.map(|ty| self.type_name(ty, form, &|it| it.seen_from(class.package))).unwrap_or_default(),
            has_generic_element: matches!(element, Some(Type::List(_) | Type::Map(_))),
            choices: choices.unwrap_or_default(),
        }
    }
}

/// An expression for the property's default, which is null if that is only a variable that is not set. Empty for none.
pub fn default_value(property: &Property) -> String {
    let Some(reader) = reader(&property.ty).filter(|_| property.has_default()) else { return String::new() };
    let fixed = property.default.as_ref().map_or_else(|| "null".to_owned(), |value| literal(value, &property.ty));
    if property.env.is_empty() {
        return fixed;
    }
    format!("Utilities.getEnv{reader}({}).orElse({fixed})", strings(&property.env))
}
