//! The views of a resource, a function and the configuration.

use serde::Serialize;

use super::Node;
use super::names::is_inherited;
use super::syntax::{comment, key, property_comment, spell};
use super::types::{Form, Interface};
use crate::model::{Owner, Property, Resource, Type};
use crate::sdk::Sdk;
use crate::sdk::markdown::resource_page;
use crate::sdk::text::{literal, quoted, quoted_list, setting_kind};

const INDENT: &str = "    ";

#[derive(Serialize)]
pub struct ResourceView<'a> {
    root: &'a str,
    is_provider: bool,
    comment: String,
    /// The name that is exported.
    name: &'a str,
    /// The name that is declared: TypeScript allows no class `Object`.
    class: &'a str,
    /// What the base class is given as the type.
    pulumi_type: String,
    /// The entries of the table that `utilities.ts` works from.
    spec: Vec<String>,
    outputs: Vec<String>,
    args: Interface<'a>,
    args_optional: bool,
    /// Holds only what it does not inherit from `args`.
    state: Interface<'a>,
    /// The union of the names that `state` makes optional, if any.
    demanded: String,
}

#[derive(Serialize)]
pub struct FunctionView<'a> {
    root: &'a str,
    comment: String,
    plain: &'a str,
    lifted: &'a str,
    spec: Vec<String>,
    /// Of the plain and of the lifted form, or none.
    args: Vec<Interface<'a>>,
    args_optional: bool,
    result: Interface<'a>,
}

#[derive(Serialize)]
pub struct ConfigView<'a> {
    settings: Vec<Setting<'a>>,
}

#[derive(Serialize)]
struct Setting<'a> {
    comment: String,
    identifier: &'a str,
    ty: String,
    name: String,
    is_text: bool,
    fallback: Option<String>,
}

/// A table's entries. Empty lists are left out.
pub struct Spec(pub Vec<String>);

impl Spec {
    pub fn new(token: &str, name: &str, deprecation: Option<&str>) -> Self {
        let warning =
            deprecation.map(|message| format!("warning: {}", quoted(&format!("{name} is deprecated: {message}"))));
        Self([format!("token: {}", quoted(token))].into_iter().chain(warning).collect())
    }

    pub fn list<S: AsRef<str>>(&mut self, key: &str, items: impl IntoIterator<Item = S>) {
        let list = quoted_list(items);
        if list != "[]" {
            self.0.push(format!("{key}: {list}"));
        }
    }
}

impl Node<'_> {
    /// `None` is the provider.
    pub(super) fn resource(&self, at: Option<usize>) -> ResourceView<'_> {
        let (owner, resource, names) = match at {
            Some(at) => (Owner::Resource(at), &self.package.resources[at], &self.names.resources[at]),
            None => (Owner::Provider, &self.package.provider, &self.names.provider),
        };
        let page = match at {
            Some(at) => resource_page(resource, spell, "typescript", &self.example(self.package, at)).into(),
            None => resource.doc.spelled(spell),
        };
        let (mut outputs, mut args, mut state, mut demanded) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for property in &resource.properties {
            let comment = property_comment(property, INDENT);
            if (at.is_some() || property.is_text_setting()) && !is_inherited(resource, property) {
                let ty = self.output_type(owner, &property.ty, property.required_output);
                outputs.push(format!("{comment}declare readonly {}: pulumi.Output<{ty}>", key(&property.name)));
            }
            let is_demanded = property.must_be_given(property.required_input);
            if property.input {
                args.push(self.member(owner, &comment, property, Form::Input));
            }
            if is_demanded {
                demanded.push(quoted(&property.name));
            }
            if is_demanded || !property.input {
                state.push(self.member_with(owner, &comment, property, Form::Input, false));
            }
        }
        ResourceView {
            root: self.names.root_from(owner),
            is_provider: at.is_none(),
            comment: comment(&page, resource.deprecation.as_deref(), ""),
            name: &names.class,
            class: if names.class == "Object" { "Object$" } else { &names.class },
            pulumi_type: quoted(if at.is_some() { &resource.token.text } else { &self.package.meta.name }),
            spec: self.resource_spec(resource, &names.class, at.is_none()),
            outputs,
            args: Interface { name: &names.args, members: args },
            args_optional: demanded.is_empty(),
            state: Interface { name: &names.state, members: state },
            demanded: demanded.join(" | "),
        }
    }

    fn resource_spec(&self, resource: &Resource, class: &str, is_provider: bool) -> Vec<String> {
        let named = |wanted: &dyn Fn(&Property) -> bool| -> Vec<&str> {
            resource.properties.iter().filter(|property| wanted(property)).map(|property| &*property.name).collect()
        };
        let mut spec = Spec::new(&resource.token.text, class, resource.deprecation.as_deref());
        spec.list("inputs", named(&|property| property.input));
        spec.list("computed", named(&|property| !property.input));
        spec.list("required", named(&|property| property.input && property.required_input));
        spec.list("secrets", named(&|property| property.secret));
        spec.list("json", named(&|property| is_provider && !property.is_text_setting()));
        spec.list("aliases", &resource.aliases);
        spec.0.extend(self.defaults_entry(&resource.properties));
        spec.0
    }

    pub(super) fn function(&self, at: usize) -> FunctionView<'_> {
        let (owner, function, names) = (Owner::Function(at), &self.package.functions[at], &self.names.functions[at]);
        let described: Vec<_> = function.properties.iter().map(|p| (p, property_comment(p, INDENT))).collect();
        let arguments = || described.iter().filter(|(property, _)| property.input);
        let args = names.args.iter().flatten().zip([Form::Plain, Form::Input]).map(|(name, form)| Interface {
            name,
            members: arguments().map(|(property, comment)| self.member(owner, comment, property, form)).collect(),
        });
        let result =
            described.iter().map(|(p, comment)| self.member(owner, &format!("{comment}readonly "), p, Form::Output));
        let mut spec = Spec::new(&function.token.text, &names.plain, function.deprecation.as_deref());
        spec.list("inputs", arguments().map(|(property, _)| &property.name));
        spec.0.extend(self.defaults_entry(&function.properties));
        FunctionView {
            root: self.names.root_from(owner),
            comment: comment(&function.doc.spelled(spell), function.deprecation.as_deref(), ""),
            plain: &names.plain,
            lifted: &names.lifted,
            spec: spec.0,
            args: args.collect(),
            args_optional: !arguments().any(|(property, _)| property.must_be_given(property.required_input)),
            result: Interface { name: &names.result, members: result.collect() },
        }
    }

    pub(super) fn config(&self) -> ConfigView<'_> {
        let settings = self.package.config.iter().zip(&self.names.settings).map(|(property, identifier)| Setting {
            comment: property_comment(property, ""),
            identifier,
            ty: self.output_type(Owner::Config, &property.ty, property.default.is_some()),
            name: quoted(&property.name),
            is_text: property.is_text_setting(),
            fallback: property.has_default().then(|| fallback(property)),
        });
        ConfigView { settings: settings.collect() }
    }

    fn defaults_entry(&self, properties: &[Property]) -> Option<String> {
        let rules = self.defaults(properties);
        (!rules.is_empty()).then(|| format!("defaults: {{ {rules} }}"))
    }

    /// The `Defaults` of `utilities.ts` for an object with these properties, without the braces.
    fn defaults(&self, properties: &[Property]) -> String {
        let rule = |property: &Property| {
            let rule = if property.has_default() {
                fallback(property)
            } else if self.usage.has_defaults_below(property) {
                self.rule_below(&property.ty)
            } else {
                return None;
            };
            Some(format!("{}: {rule}", key(&property.name)))
        };
        properties.iter().filter(|property| property.input).filter_map(rule).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn rule_below(&self, ty: &Type) -> String {
        match ty {
            Type::List(element) | Type::Map(element) => format!("{{ each: {} }}", self.rule_below(element)),
            Type::Object(id) => format!("{{ fields: {{ {} }} }}", self.defaults(&self.package[*id].properties)),
            Type::Bool | Type::Integer | Type::Number | Type::String | Type::Any => {
                unreachable!("only objects have defaults below them")
            }
        }
    }
}

/// The `Fallback` of `utilities.ts`.
fn fallback(property: &Property) -> String {
    let kind = setting_kind(&property.ty);
    let value = property.default.as_ref().map(|value| format!(", value: {}", literal(value))).unwrap_or_default();
    format!("{{ kind: \"{kind}\", env: {}{value} }}", quoted_list(&property.env))
}
