//! The view of a function that the provider defines, which takes its arguments by position.

use serde::Serialize;

use super::Node;
use super::entities::Spec;
use super::syntax::{RESERVED, comment, identifier, key, property_comment, spell};
use super::types::{Form, Interface};
use crate::model::{Owner, Property};
use crate::sdk::names::parameter_names;

#[derive(Serialize)]
pub struct ProviderFunction<'a> {
    root: &'a str,
    comment: String,
    plain: &'a str,
    lifted: &'a str,
    spec: Vec<String>,
    /// Each with its comment, as are `lifted_parameters`.
    parameters: Vec<String>,
    lifted_parameters: Vec<String>,
    /// The entries of the object that is sent.
    arguments: Vec<String>,
    returns: String,
    /// `None` where the result is no object.
    result: Option<Interface<'a>>,
}

impl Node<'_> {
    pub(super) fn provider_function(&self, at: usize) -> ProviderFunction<'_> {
        let (owner, function, names) = (Owner::Function(at), &self.package.functions[at], &self.names.functions[at]);
        let is_reserved = |name: &str| name == "opts" || RESERVED.contains(&name);
        let variables = parameter_names(function.parameters(), |name| identifier(name).into_owned(), is_reserved);
        let named = || function.parameters().iter().zip(&variables);
        let parameters = |form| {
            let parameter = |(it, name): (&Property, &String)| {
                let renamed = Property { name: name.clone(), ..it.clone() };
                let or_none = if it.required_input && function.takes_null(it) { " | undefined" } else { "" };
                self.member(owner, &property_comment(it, "    "), &renamed, form) + or_none
            };
            named().map(parameter).collect()
        };
        let mut spec = Spec::new(&function.token.text, &names.plain, function.deprecation.as_deref());
        spec.list("inputs", function.parameters().iter().map(|it| &it.name));
        spec.0.extend(function.value().map(|_| "unwraps: true".to_owned()));
        let results = function.properties.iter().map(|it| self.member(owner, "readonly ", it, Form::Output));
        ProviderFunction {
            root: self.names.root_from(owner),
            comment: comment(&function.doc.spelled(spell), function.deprecation.as_deref(), ""),
            plain: &names.plain,
            lifted: &names.lifted,
            spec: spec.0,
            parameters: parameters(Form::Plain),
            lifted_parameters: parameters(Form::Input),
            arguments: named().map(|(it, name)| format!("{}: {name}", key(&it.name))).collect(),
            returns: match function.value() {
                Some(value) => self.output_type(owner, &value.ty, value.required_output),
                None => names.result.to_string(),
            },
            result: function.value().is_none().then(|| Interface { name: &names.result, members: results.collect() }),
        }
    }
}
