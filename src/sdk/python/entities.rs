//! The views of a resource and of a function.

use serde::Serialize;

use super::TEMPLATES;
use super::classes::{Class, Member, class_options, defaults, parameter, required_first, wire_names};
use super::fields::Field;
use super::positions::Signature;
use super::syntax::{escaped, spell};
use super::types::{File, Header, Object, wrap};
use crate::error::Result;
use crate::model::{Parent, Property, Resource, Type};
use crate::plan::Output;
use crate::sdk::Sdk;
use crate::sdk::markdown::{resource_page, with_deprecation};
use crate::sdk::text::{quoted, quoted_list};

#[derive(Serialize)]
struct ResourceView<'a> {
    #[serde(flatten)]
    header: Header,
    is_provider: bool,
    name: &'a str,
    token: String,
    /// What the base class is given as the type.
    pulumi_type: String,
    doc: String,
    args: Class,
    args_optional: bool,
    /// What extends `args` with the outputs that are no inputs, if there are any.
    state: Option<Class>,
    /// The arguments of `_utilities.Resource`.
    spec: Vec<String>,
    parameters: Vec<&'a str>,
    parameter_docs: Vec<String>,
    state_parameters: Vec<&'a str>,
}

#[derive(Serialize)]
struct Getter<'a> {
    name: &'a str,
    wire: String,
    ty: String,
    doc: String,
    deprecation: Option<String>,
}

#[derive(Serialize)]
pub struct FunctionView<'a> {
    #[serde(flatten)]
    header: Header,
    plain: &'a str,
    lifted: &'a str,
    awaitable: &'a str,
    doc: String,
    result: Class,
    /// The arguments of `_utilities.Function`.
    spec: Vec<String>,
    /// `None` is `opts`.
    parameters: Vec<Option<String>>,
    lifted_parameters: Vec<Option<String>>,
    parameter_docs: Vec<String>,
    /// The type of a result that is no object.
    value: Option<String>,
    synonyms: &'a [String],
}

impl<'a> File<'a> {
    /// `None` is the provider.
    pub fn write_resource(&self, at: Option<usize>, out: &mut Output) -> Result<()> {
        let (package, names) = (self.sdk.package, self.sdk.names.resource(at));
        let (resource, parent) =
            at.map_or((&package.provider, Parent::Provider), |at| (&package.resources[at], Parent::Resource(at)));
        let page = match at {
            Some(at) => resource_page(resource, spell, "python", &self.sdk.example(self.sdk.package, at)).into(),
            None => resource.doc.spelled(spell),
        };
        let fields = self.sdk.names.members(parent);
        let members: Vec<_> = fields
            .iter()
            .map(|field| Member::new(field, field.property.input && field.property.required_input))
            .collect();
        let (inputs, computed): (Vec<_>, Vec<_>) = members.iter().partition(|member| member.field.property.input);
        let state = (!computed.is_empty()).then(|| self.state_class(&names.class, &computed));
        let order = |signature| self.sdk.names.positions.order(parent, signature).into_iter().flatten();
        let keywords: Vec<_> = members.iter().map(|member| self.keyword(member)).collect();
        let outputs = members.iter().filter(|member| at.is_some() || member.field.property.is_text_setting());
        let mut spec =
            vec![names.args.to_string(), state.as_ref().map_or(&*names.args, |state| &state.name).to_owned()];
        spec.extend(self.resource_options(resource, &members, at.is_none()));
        if self.sdk.names.positions.is_kept(parent, Signature::Constructor) {
            spec.push(format!("order={}", quoted_list(order(Signature::Constructor).map(|at| fields[at].parameter()))));
        }
        spec.extend(warning(&names.class, resource.deprecation.as_deref()));
        let view = ResourceView {
            header: self.header(),
            is_provider: at.is_none(),
            name: &names.class,
            token: quoted(&resource.token.text),
            pulumi_type: quoted(if at.is_some() { &resource.token.text } else { &package.meta.name }),
            doc: escaped(&with_deprecation(page, "Deprecated:", resource.deprecation.as_deref()), "    "),
            args: self.input_class(names.args.to_string(), &required_first(inputs.iter().copied())),
            args_optional: !inputs.iter().any(|member| member.required),
            state,
            spec,
            parameters: order(Signature::Constructor).map(|at| keywords[at].as_str()).collect(),
            parameter_docs: parameter_docs(&inputs, "        "),
            state_parameters: order(Signature::Get).map(|at| keywords[at].as_str()).collect(),
        };
        TEMPLATES.write("resource.py", &view, out)?;
        TEMPLATES.stamp_all("output.py", outputs.map(|member| self.getter(member)), out)
    }

    fn state_class(&self, class: &str, computed: &[&Member]) -> Class {
        let attribute = |member: &&Member| {
            parameter(&member.field.name, true, |out| self.push_attribute(out, member.field.property, false))
        };
        Class {
            name: format!("_{class}State"),
            options: wire_names(computed.iter().map(|member| (&*member.field.name, member.field.property)))
                .unwrap_or_default(),
            attributes: computed.iter().map(attribute).collect(),
            parameters: Vec::new(),
        }
    }

    fn resource_options(&self, resource: &Resource, members: &[Member], is_provider: bool) -> Vec<String> {
        let named = |wanted: &dyn Fn(&Property) -> bool| {
            quoted_list(members.iter().filter(|member| wanted(member.field.property)).map(|member| &member.field.name))
        };
        let renamed = members.iter().map(|member| member.field).filter(|field| field.parameter() != field.name);
        let keywords: Vec<_> = renamed.map(|field| format!("\"{}\": \"{}\"", field.name, field.parameter())).collect();
        let options = [
            ("keywords", format!("{{{}}}", keywords.join(", "))),
            ("required", named(&|property| property.input && property.required_input)),
            ("secrets", named(&|property| property.secret)),
            ("json", named(&|property| is_provider && !property.is_text_setting())),
            ("defaults_below", named(&|property| property.input && self.sdk.usage.has_defaults_below(property))),
            ("aliases", quoted_list(&resource.aliases)),
        ];
        let given = options.into_iter().filter(|(_, value)| !matches!(value.as_str(), "[]" | "{}"));
        given.map(|(keyword, value)| format!("{keyword}={value}")).collect()
    }

    /// Every keyword of a constructor may be left out, as far as its signature goes.
    fn keyword(&self, member: &Member) -> String {
        parameter(member.field.parameter(), false, |out| {
            self.push_input(out, member.field.property, Object::Either, false)
        })
    }

    fn getter<'m>(&self, member: &'m Member) -> Getter<'m> {
        let property = member.field.property;
        let mut ty = String::new();
        self.push_output(&mut ty, &property.ty, property.required_output);
        Getter {
            name: &member.field.name,
            wire: quoted(&property.name),
            ty,
            doc: indented(&member.doc, "    "),
            deprecation: property.deprecation.as_deref().map(quoted),
        }
    }

    pub fn function(&self, at: usize) -> FunctionView<'a> {
        let (function, names) = (&self.sdk.package.functions[at], &self.sdk.names.functions[at]);
        let fields = self.sdk.names.members(Parent::Function(at));
        let order = |signature| self.sdk.names.positions.order(Parent::Function(at), signature).into_iter();
        let members: Vec<_> = fields.iter().map(|field| Member::new(field, field.property.required_output)).collect();
        let members: Vec<_> = members.iter().collect();
        let positional = Field::parameters(function.parameters());
        let positional: Vec<_> = positional.iter().map(|it| Member::new(it, it.property.required_input)).collect();
        let arguments: Vec<_> =
            members.iter().copied().filter(|it| it.field.property.input).chain(&positional).collect();
        let named = || arguments.iter().map(|member| (member.field.parameter(), member.field.property));
        let mut spec = vec![quoted(&function.token.text)];
        spec.extend([&names.plain, &names.result, &names.awaitable].map(ToString::to_string));
        spec.extend(
            [wire_names(named()), defaults(named()), warning(&names.plain, function.deprecation.as_deref())]
                .into_iter()
                .flatten(),
        );
        let parameters = |lifted: bool| {
            let declared = |member: &Member, required| {
                let property = member.field.property;
                let is_there = required && !function.takes_null(property);
                parameter(member.field.parameter(), required, |out| {
                    wrap(out, lifted && property.ty != Type::Any, ["pulumi.", "Input["], |out| {
                        self.push_input(out, property, Object::Either, is_there)
                    });
                })
            };
            let keywords = order(Signature::Call).map(|at| at.map(|at| declared(members[at], false)));
            positional.iter().map(|it| Some(declared(it, it.required))).chain(keywords).collect()
        };
        let value = function.value().map(|value| {
            let mut ty = String::new();
            self.push_output(&mut ty, &value.ty, value.required_output);
            ty
        });
        let doc = with_deprecation(function.doc.spelled(spell), "Deprecated:", function.deprecation.as_deref());
        FunctionView {
            header: self.header(),
            plain: &names.plain,
            lifted: &names.lifted,
            awaitable: &names.awaitable,
            doc: escaped(&doc, "    "),
            result: self.result_class(&names.result, &members, order(Signature::Result).flatten()),
            spec,
            parameters: parameters(false),
            lifted_parameters: parameters(true),
            value,
            synonyms: &names.synonyms,
            parameter_docs: parameter_docs(&arguments, "    "),
        }
    }

    fn result_class(&self, name: &str, members: &[&Member], order: impl Iterator<Item = usize>) -> Class {
        let attribute = |m: &&Member| m.attribute(|out| self.push_output(out, &m.field.property.ty, m.required));
        Class {
            name: name.to_owned(),
            options: class_options(members, false),
            attributes: members.iter().map(attribute).collect(),
            parameters: order
                .map(|at| parameter(&members[at].field.name, false, |out| out.extend([self.typing, "Any"])))
                .collect(),
        }
    }
}

fn warning(name: &str, deprecation: Option<&str>) -> Option<String> {
    deprecation.map(|message| format!("warning={}", quoted(&format!("{name} is deprecated: {message}"))))
}

/// The `:param` entries of a docstring whose lines start with `indent`.
fn parameter_docs(members: &[&Member], indent: &str) -> Vec<String> {
    let described = members.iter().filter(|member| !member.doc.is_empty());
    described.map(|member| format!(":param {}: {}", member.field.parameter(), indented(&member.doc, indent))).collect()
}

/// Moves the lines of an escaped description, but for the first, further in.
fn indented(doc: &str, indent: &str) -> String {
    if doc.contains('\n') { doc.replace("\n ", &format!("\n{indent} ")) } else { doc.to_owned() }
}
