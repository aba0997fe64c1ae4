//! The file of a function that the provider defines, which takes its arguments by position.

use serde::Serialize;

use super::Go;
use super::comment::Comment;
use super::fields::Field;
use super::names::is_keyword;
use crate::error::Result;
use crate::model::{Parent, Property, TypeId};
use crate::plan::Output;
use crate::sdk::names::parameter_names;
use crate::sdk::text::{pascal_case, quoted};

/// What the bodies of both forms refer to, besides names with a capital.
const IN_USE: &str = "any bool ctx err float64 int internal nil opts pulumi string";

#[derive(Serialize)]
struct Function<'a> {
    name: &'a str,
    token: String,
    doc: String,
    deprecation: String,
    parameters: Vec<Parameter<'a>>,
    outputs: Vec<Field<'a>>,
    /// Whether the one output is the result.
    returns_value: bool,
}

#[derive(Serialize)]
struct Parameter<'a> {
    name: String,
    wire: &'a str,
    plain: String,
    input: String,
}

impl Go<'_> {
    pub(super) fn render_provider_function(&self, index: usize, types: &[TypeId], out: &mut Output) -> Result<()> {
        let (function, name) = (&self.package.functions[index], &*self.names.functions[index]);
        let private = ["result", "pending"].map(|start| [start, name].concat());
        let is_reserved = |it: &str| {
            is_keyword(it)
                || it == "result"
                || IN_USE.split(' ').any(|used| used == it)
                || private.iter().any(|used| used == it)
        };
        let variables = parameter_names(function.parameters(), variable, is_reserved);
        let named = || function.parameters().iter().zip(&variables);

        let (mut doc, mut deprecation) = (self.function_doc(index), Comment::default());
        for (it, variable) in named().filter(|(it, _)| !it.doc.is_empty()) {
            doc.markdown(&format!("{variable}: {}", self.spelled(&it.doc)));
        }
        doc.deprecation(function.deprecation.as_deref());
        deprecation.deprecation(function.deprecation.as_deref());
        let members = self.members(Parent::Function(index));
        let view = Function {
            name,
            token: quoted(&function.token.text),
            doc: doc.finish(name),
            deprecation: deprecation.finish(name),
            parameters: named().map(|(it, name)| self.parameter(it, name)).collect(),
            outputs: members.iter().map(|it| it.output(self, !it.property.required_output)).collect(),
            returns_value: function.value().is_some(),
        };
        self.render("provider_function", &function.token.module, view, &[], types, out)
    }

    fn parameter<'p>(&self, it: &'p Property, name: &str) -> Parameter<'p> {
        let (plain, input) = (self.plain_type(&it.ty, !it.required_input), self.input_type(&it.ty, !it.required_input));
        Parameter { name: name.to_owned(), wire: &it.name, plain, input }
    }
}

/// A name that starts with a lower-case letter, and so hides no type of the package.
fn variable(name: &str) -> String {
    let mut name = pascal_case(name).into_owned();
    name[..1].make_ascii_lowercase();
    if name.starts_with(|c: char| c.is_ascii_lowercase()) { name } else { format!("x{name}") }
}
