//! The file of a function that the provider defines, which takes its arguments by position.

use serde::Serialize;

use super::Dotnet;
use super::classes::MEMBER;
use super::names::{escaped, identifier};
use super::types::{Form, Place};
use super::xml::Comment;
use crate::error::Result;
use crate::model::{Parent, Property, TypeId};
use crate::plan::Output;
use crate::sdk::names::parameter_names;
use crate::sdk::text::quoted;

#[derive(Serialize)]
struct Function<'a> {
    name: &'a str,
    token: String,
    doc: String,
    obsolete: Option<String>,
    parameters: Vec<Parameter<'a>>,
    /// A result that is no object.
    value: Option<Value<'a>>,
}

#[derive(Serialize)]
struct Parameter<'a> {
    name: String,
    /// The field that carries it.
    field: String,
    wire: &'a str,
    plain: String,
    lifted: String,
    required: bool,
}

#[derive(Serialize)]
struct Value<'a> {
    wire: &'a str,
    #[serde(rename = "type")]
    ty: String,
}

impl Dotnet<'_> {
    pub(super) fn render_provider_function(&self, index: usize, types: &[TypeId], out: &mut Output) -> Result<()> {
        let (function, name) = (&self.package.functions[index], &*self.names.functions[index]);
        let variables = parameter_names(function.parameters(), variable, |it| it == "invokeOptions");
        let named = || function.parameters().iter().zip(&variables);
        let described = named().filter(|(it, _)| !it.doc.is_empty());
        let remarks: Vec<_> = described.map(|(it, name)| format!("`{name}`: {}", self.spelled(&it.doc))).collect();
        let doc = Comment::new(MEMBER).element(&["summary"], &self.spelled(&function.doc));
        let view = Function {
            name,
            token: quoted(&function.token.text),
            doc: doc.element(&["remarks"], &remarks.join("\n\n")).finish(),
            obsolete: function.deprecation.as_deref().map(quoted),
            parameters: named().map(|(it, name)| self.parameter(it, name, function.takes_null(it))).collect(),
            value: (function.value())
                .map(|it| Value { wire: &it.name, ty: self.output_type(&it.ty, !it.required_output, "Outputs.") }),
        };
        let members = self.members(Parent::Function(index), MEMBER);
        let result = |out: &mut Output| match function.value() {
            Some(_) => Ok(()),
            None => {
                self.output_class([name, "Result"].concat(), &members, "Outputs.", |it| it.required_output).write(out)
            }
        };
        self.render("provider_function", &function.token.module, view, &[("classes", &result)], types, out)
    }

    fn parameter<'p>(&self, it: &'p Property, name: &str, takes_null: bool) -> Parameter<'p> {
        let or_null = if takes_null { "?" } else { "" };
        let ty = |form| self.input_type(&it.ty, Place { form, qualifier: "Inputs." }) + or_null;
        Parameter {
            name: escaped(name).into_owned(),
            field: format!("Argument{}", it.position),
            wire: &it.name,
            plain: ty(Form::Plain),
            lifted: ty(Form::Invoke),
            required: it.required_input,
        }
    }
}

fn variable(name: &str) -> String {
    let mut name = identifier(name).into_owned();
    name[..1].make_ascii_lowercase();
    name
}
