//! The class that has a module's functions as static methods.

use serde::Serialize;

use super::javadoc::{Javadoc, MEMBER};
use super::names::{Class, Form};
use super::syntax::{method_name, string, variable};
use super::types::{OUTPUT, generic};
use super::{Java, TEMPLATES};
use crate::error::Result;
use crate::model::{Parent, Property};
use crate::plan::Output;
use crate::sdk::Sdk;
use crate::sdk::names::parameter_names;

const INVOKE_ARGS: &str = "com.pulumi.resources.InvokeArgs";
const OPTIONS: &str = "com.pulumi.deployment.InvokeOptions options";
const OUTPUT_OPTIONS: &str = "com.pulumi.deployment.InvokeOutputOptions options";

/// One of a function's overloads.
#[derive(Serialize)]
struct Method<'a> {
    doc: &'a str,
    deprecated: bool,
    /// Whether it gives a future, and takes no Outputs.
    plain: bool,
    name: &'a str,
    parameters: String,
    token: &'a str,
    /// An expression for the `InvokeArgs`.
    arguments: String,
    has_options: bool,
    result: &'a str,
    /// The type of the result's one property, if that is given in its place.
    value: &'a str,
}

/// The private method that puts a provider function's arguments under their names.
#[derive(Serialize)]
struct Packer<'a> {
    name: &'a str,
    parameters: Vec<Parameter<'a>>,
}

#[derive(Serialize)]
struct Parameter<'a> {
    name: &'a str,
    wire: &'a str,
}

/// What an overload declares, and the `InvokeArgs` that it makes of that.
struct Overload {
    plain: bool,
    parameters: Vec<String>,
    arguments: String,
}

impl Overload {
    /// Itself, and then the same with each kind of options.
    fn with_options(self) -> Vec<Self> {
        let options: &[_] = if self.plain { &[OPTIONS] } else { &[OPTIONS, OUTPUT_OPTIONS] };
        let with = |options: &&str| Self {
            plain: self.plain,
            parameters: [&self.parameters[..], &[(*options).to_owned()]].concat(),
            arguments: self.arguments.clone(),
        };
        let mut all: Vec<_> = options.iter().map(with).collect();
        all.insert(0, self);
        all
    }
}

impl Java<'_> {
    pub(super) fn render_functions(&self, class: Class, functions: &[usize], out: &mut Output) -> Result<()> {
        let methods = |out: &mut Output| functions.iter().try_for_each(|&at| self.write_function(at, out));
        self.frame("functions", class, (), &[("methods", &methods)], out)
    }

    fn write_function(&self, at: usize, out: &mut Output) -> Result<()> {
        let (function, parent) = (&self.package.functions[at], Parent::Function(at));
        let deprecation = function.deprecation.as_deref();
        let description = || Javadoc::default().text(&self.spelled(&function.doc));
        let doc = description().deprecation(deprecation).at(MEMBER);
        let (overloads, first_doc) = match &function.signature {
            Some(signature) => (self.positional(at, &signature.parameters, out)?, doc.clone()),
            None => {
                let example = self.program(self.package.first_example(parent));
                (self.by_name(at), description().example(&example).deprecation(deprecation).at(MEMBER))
            }
        };
        let (token, result) = (string(&function.token.text), self.names.class(parent, Form::Output).full_name());
        let value =
            function.value().map(|it| self.type_name(&it.ty, Form::Output, &|it| it.full_name())).unwrap_or_default();
        let methods =
            overloads.into_iter().enumerate().map(|(number, Overload { plain, parameters, arguments })| Method {
                doc: if number == 0 { &first_doc } else { &doc },
                deprecated: deprecation.is_some(),
                plain,
                name: &self.names.methods[at][usize::from(plain)],
                has_options: parameters.last().is_some_and(|it| it == OPTIONS || it == OUTPUT_OPTIONS),
                parameters: parameters.join(", "),
                token: &token,
                arguments,
                result: &result,
                value: &value,
            });
        TEMPLATES.stamp_all("method", methods, out)
    }

    /// The overloads of a data source, which takes its arguments in an object.
    fn by_name(&self, at: usize) -> Vec<Overload> {
        let inputs = || self.package.functions[at].properties.iter().filter(|it| it.input);
        let mut overloads = Vec::new();
        for (plain, form) in [(false, Form::Args), (true, Form::Plain)] {
            let class = inputs().next().map(|_| self.names.class(Parent::Function(at), form).full_name());
            // `Empty` has not been through `build`, which fills in defaults. No variable can hide what follows `new`.
            let arguments = class.as_ref().map_or_else(
                || "args".to_owned(),
                |class| format!("Utilities.isEmpty(args) ? new {class}.Builder().build() : args"),
            );
            let parameters = vec![format!("{} args", class.as_deref().unwrap_or(INVOKE_ARGS))];
            overloads.extend(Overload { plain, parameters, arguments }.with_options());
            if !inputs().any(|it| it.required_input) {
                let arguments =
                    class.map_or_else(|| format!("{INVOKE_ARGS}.Empty"), |it| format!("new {it}.Builder().build()"));
                overloads.push(Overload { plain, parameters: Vec::new(), arguments });
            }
        }
        overloads
    }

    /// The overloads of a provider function. It writes the method that they all call.
    fn positional(&self, at: usize, parameters: &[Property], out: &mut Output) -> Result<Vec<Overload>> {
        let spell = |name: &str| variable(&method_name(name)).into_owned();
        let names = parameter_names(parameters, spell, |name| name == "options" || name == "it");
        let packer = format!("{}$arguments", self.names.methods[at][0]);
        let packed = parameters.iter().zip(&names).map(|(it, name)| Parameter { name, wire: &it.name });
        TEMPLATES.write("packer", &Packer { name: &packer, parameters: packed.collect() }, out)?;

        let required = parameters.iter().take_while(|it| it.required_input).count();
        let mut overloads = Vec::new();
        for (plain, takes_outputs) in [(false, false), (false, true), (true, false)] {
            // With only the first `count` parameters.
            let overload = |count: usize| {
                let declare = |(it, name): (&Property, &String)| {
                    let ty = self.type_name(&it.ty, if plain { Form::Plain } else { Form::Args }, &|it| it.full_name());
                    format!("{} {name}", if takes_outputs { generic(OUTPUT, &ty) } else { ty })
                };
                let given = names.iter().enumerate().map(|(at, name)| if at < count { name } else { "null" });
                Overload {
                    plain,
                    parameters: parameters.iter().zip(&names).take(count).map(declare).collect(),
                    arguments: format!("{packer}({})", given.collect::<Vec<_>>().join(", ")),
                }
            };
            // Without parameters, taking Outputs is no different.
            if !takes_outputs || !parameters.is_empty() {
                overloads.extend(overload(parameters.len()).with_options());
            }
            if required < parameters.len() && (!takes_outputs || required > 0) {
                overloads.push(overload(required));
            }
        }
        Ok(overloads)
    }
}
