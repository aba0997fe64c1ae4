//! What each source file's template is given.

use serde::Serialize;

use super::classes::{CLASS, MEMBER, Member, OutputClass, reader};
use super::types::{Form, Place};
use super::xml::Comment;
use super::{Dotnet, TEMPLATES};
use crate::error::Result;
use crate::model::{Owner, Parent, Property, Token, Type, TypeId};
use crate::plan::Output;
use crate::sdk::Sdk;
use crate::sdk::text::quoted;
use crate::templates::Gap;

/// The indentation of the members of a class in `Config.Types`.
const SETTING_MEMBER: &str = "                ";

#[derive(Serialize)]
struct File<'a, T> {
    namespace: &'a str,
    it: T,
    has_inputs: bool,
    has_outputs: bool,
}

#[derive(Serialize)]
struct Resource<'a> {
    name: &'a str,
    token: String,
    /// What the base class's constructor takes: the token, or for the provider the package's name.
    base_type: String,
    version: String,
    doc: String,
    obsolete: Option<String>,
    is_provider: bool,
    needs_args: bool,
    /// String literals, as are `aliases`.
    secret_outputs: Vec<String>,
    aliases: Vec<String>,
}

#[derive(Serialize)]
struct Function<'a> {
    name: &'a str,
    token: String,
    doc: String,
    obsolete: Option<String>,
    needs_args: bool,
    has_args: bool,
}

#[derive(Serialize)]
struct Config<'a> {
    settings: Vec<Setting<'a>>,
    classes: Vec<OutputClass<'a>>,
}

#[derive(Serialize)]
struct Setting<'a> {
    name: &'a str,
    doc: &'a str,
    field: &'a str,
    #[serde(rename = "type")]
    ty: String,
    /// The call that reads it from a `Pulumi.Config`, and then any default.
    read: String,
}

impl Dotnet<'_> {
    /// The file of the resource with this index, or else of the provider.
    pub(super) fn render_resource(&self, index: Option<usize>, types: &[TypeId], out: &mut Output) -> Result<()> {
        let resource = index.map_or(&self.package.provider, |index| &self.package.resources[index]);
        let is_provider = index.is_none();
        let name = index.map_or("Provider", |index| &self.names.resources[index]);
        let members = self.members(index.map_or(Parent::Provider, Parent::Resource), MEMBER);
        let outputs = || members.iter().filter(|it| !is_provider || it.property.is_text_setting());

        let class = |ending: &str| ([name, ending].concat(), "ResourceArgs");
        let place = |form| Place { form, qualifier: "Inputs." };
        let mut classes = vec![self.input_class(
            class("Args"),
            &members,
            place(if is_provider { Form::Settings } else { Form::Args }),
            argument,
        )];
        classes.extend(index.map(|_| self.input_class(class("State"), &members, place(Form::State), |_| Some(false))));

        let mut doc = Comment::new(CLASS).element(&["summary"], &self.spelled(&resource.doc));
        if !resource.import_doc.is_empty() {
            doc = doc.element(&["remarks"], &format!("## Import\n\n{}", self.spelled(&resource.import_doc)));
        }
        if let Some(index) = index {
            doc = doc.element(&["example", "code"], &self.example(self.package, index));
        }
        let view = Resource {
            name,
            token: quoted(&resource.token.text),
            base_type: quoted(if is_provider { &self.package.meta.name } else { &resource.token.text }),
            version: self.package.meta.version.to_string(),
            doc: doc.finish(),
            obsolete: resource.deprecation.as_deref().map(quoted),
            is_provider,
            needs_args: needs_args(&resource.properties),
            secret_outputs: outputs().filter(|it| it.property.secret).map(|it| quoted(&it.property.name)).collect(),
            aliases: resource.aliases.iter().map(|alias| quoted(alias)).collect(),
        };
        let classes = |out: &mut Output| classes.iter().try_for_each(|class| class.write(out));
        let properties = |out: &mut Output| {
            let properties = outputs().map(|it| self.output(it, !it.property.required_output, "Outputs."));
            TEMPLATES.stamp_all("output_property", properties, out)
        };
        self.render(
            "resource",
            &resource.token.module,
            view,
            &[("properties", &properties), ("classes", &classes)],
            types,
            out,
        )
    }

    pub(super) fn render_function(&self, index: usize, types: &[TypeId], out: &mut Output) -> Result<()> {
        let function = &self.package.functions[index];
        if function.signature.is_some() {
            return self.render_provider_function(index, types, out);
        }
        let name = &*self.names.functions[index];
        let members = self.members(Parent::Function(index), MEMBER);
        let has_args = function.properties.iter().any(|it| it.input);
        let classes = |out: &mut Output| {
            for (ending, form) in [("Args", Form::Plain), ("InvokeArgs", Form::Invoke)].into_iter().filter(|_| has_args)
            {
                let class = ([name, ending].concat(), "InvokeArgs");
                self.input_class(class, &members, Place { form, qualifier: "Inputs." }, argument).write(out)?;
            }
            self.output_class([name, "Result"].concat(), &members, "Outputs.", |it| it.required_output).write(out)
        };
        let view = Function {
            name,
            token: quoted(&function.token.text),
            doc: Comment::new(MEMBER).element(&["summary"], &self.spelled(&function.doc)).finish(),
            obsolete: function.deprecation.as_deref().map(quoted),
            needs_args: needs_args(&function.properties),
            has_args,
        };
        self.render("function", &function.token.module, view, &[("classes", &classes)], types, out)
    }

    pub(super) fn render_config(&self, out: &mut Output) -> Result<()> {
        let members = self.members(Parent::Config, MEMBER);
        let types = self.type_members(&self.package.config_types, SETTING_MEMBER);
        let classes = types.iter().map(|(id, members)| self.nested_output_class(*id, members));
        let view = Config { settings: members.iter().map(|it| self.setting(it)).collect(), classes: classes.collect() };
        self.render("config", Token::ROOT, view, &[], &[], out)
    }

    fn setting<'m>(&self, member: &'m Member) -> Setting<'m> {
        let Member { property, name, doc, field } = member;
        let method = match &property.ty {
            Type::Bool | Type::Integer | Type::Number | Type::String => reader(&property.ty).to_owned(),
            ty @ (Type::Any | Type::List(_) | Type::Map(_) | Type::Object(_)) => {
                format!("Object<{}>", self.output_type(ty, false, "Types."))
            }
        };
        let mut read = format!("Get{method}({})", quoted(&property.name));
        if property.has_default() {
            read = format!("{read} ?? {}", self.default_value(property));
        }
        Setting { name, doc, field, ty: self.output_type(&property.ty, true, "Types."), read }
    }

    /// Renders a file of `module` that ends with `types`.
    pub(super) fn render(
        &self,
        template: &'static str,
        module: &str,
        it: impl Serialize,
        gaps: &[Gap],
        types: &[TypeId],
        out: &mut Output,
    ) -> Result<()> {
        let types = self.type_members(types, MEMBER);
        let inputs = || types.iter().filter(|(id, _)| self.names.types[id.0].input.is_some());
        let outputs = || types.iter().filter(|(id, _)| self.names.types[id.0].output.is_some());
        let file = File {
            namespace: &self.folder(module).namespace,
            it,
            has_inputs: inputs().next().is_some(),
            has_outputs: outputs().next().is_some(),
        };
        let nested: [Gap; 2] = [
            ("inputs", &|out| inputs().try_for_each(|(id, members)| self.write_nested_inputs(*id, members, out))),
            ("outputs", &|out| {
                outputs().try_for_each(|(id, members)| self.nested_output_class(*id, members).write(out))
            }),
        ];
        TEMPLATES.frame(template, &file, &[gaps, &nested].concat(), out)
    }

    fn write_nested_inputs(&self, id: TypeId, members: &[Member], out: &mut Output) -> Result<()> {
        let object = &self.package[id];
        let forms: &[_] = match object.owner {
            Owner::Resource(_) => &[(Form::Args, "ResourceArgs"), (Form::State, "ResourceArgs")],
            Owner::Function(_) => &[(Form::Plain, "InvokeArgs"), (Form::Invoke, "ResourceArgs")],
            Owner::Provider | Owner::Config => &[(Form::Args, "ResourceArgs")],
        };
        forms.iter().try_for_each(|&(form, base)| {
            let class = (self.class(id, form).concat(), base);
            self.input_class(class, members, Place { form, qualifier: "" }, |it| Some(object.requires(it))).write(out)
        })
    }

    fn type_members(&self, types: &[TypeId], indent: &'static str) -> Vec<(TypeId, Vec<Member<'_>>)> {
        types.iter().map(|&id| (id, self.members(Parent::Type(id), indent))).collect()
    }

    fn nested_output_class<'m>(&self, id: TypeId, members: &'m [Member]) -> OutputClass<'m> {
        self.output_class(self.class(id, Form::Output).concat(), members, "", |it| self.package[id].promises(it))
    }
}

/// Whether a top-level property is required, if it is an input at all.
fn argument(property: &Property) -> Option<bool> {
    property.input.then_some(property.required_input)
}

fn needs_args(properties: &[Property]) -> bool {
    properties.iter().any(|it| argument(it) == Some(true))
}
