//! TypeScript types: of members, and the nested types in their owner's file.

use serde::Serialize;

use super::syntax::{key, property_comment};
use super::{Node, TEMPLATES};
use crate::error::Result;
use crate::model::{EnumId, ObjectType, Owner, Property, Type, TypeId};
use crate::plan::Output;
use crate::templates::Gap;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// What a program receives.
    Output,
    /// What the plain form of a function takes.
    Plain,
    /// What takes Outputs and promises, at every level.
    Input,
}

/// The two namespaces at the end of a file.
#[derive(Serialize)]
struct Namespaces {
    has_inputs: bool,
    has_outputs: bool,
}

#[derive(Serialize)]
pub struct Interface<'a> {
    pub name: &'a str,
    /// Each with its comment.
    pub members: Vec<String>,
}

impl Node<'_> {
    pub(super) fn write_nested(&self, owner: Owner, out: &mut Output) -> Result<()> {
        let types = self.package.types_of(owner).iter().copied();
        let inputs = || types.clone().filter(|&id| self.usage.is_input(id));
        let outputs = || types.clone().filter(|&id| self.usage.is_output(id));
        let interface =
            |id, name, form, out: &mut Output| TEMPLATES.stamp("interface.ts", &self.interface(id, name, form), out);
        let input = |id, out: &mut Output| match self.names.of_lifted_type(id) {
            Some(lifted) => {
                interface(id, self.names.of_type(id), Form::Plain, out)?;
                interface(id, lifted, Form::Input, out)
            }
            None => interface(id, self.names.of_type(id), Form::Input, out),
        };
        let gaps: [Gap; 2] = [
            ("inputs", &|out| inputs().try_for_each(|id| input(id, out))),
            ("outputs", &|out| outputs().try_for_each(|id| interface(id, self.names.of_type(id), Form::Output, out))),
        ];
        let view = Namespaces { has_inputs: inputs().next().is_some(), has_outputs: outputs().next().is_some() };
        TEMPLATES.frame("nested.ts", &view, &gaps, out)
    }

    fn interface<'n>(&self, id: TypeId, name: &'n str, form: Form) -> Interface<'n> {
        let ObjectType { owner, properties, .. } = &self.package[id];
        let member = |property| self.member(*owner, &property_comment(property, "        "), property, form);
        Interface { name, members: properties.iter().map(member).collect() }
    }

    /// `name: Type` or `name?: Type`, after `prefix`, as the file of `from` writes it.
    pub(super) fn member(&self, from: Owner, prefix: &str, property: &Property, form: Form) -> String {
        let required = match form {
            Form::Output => property.required_output,
            Form::Plain | Form::Input => property.must_be_given(property.required_input),
        };
        self.member_with(from, prefix, property, form, required)
    }

    pub(super) fn member_with(
        &self,
        from: Owner,
        prefix: &str,
        property: &Property,
        form: Form,
        required: bool,
    ) -> String {
        let mut out = String::with_capacity(prefix.len() + property.name.len() + 64);
        out.extend([prefix, &key(&property.name), if required { ": " } else { "?: " }]);
        let choices = property.choices.filter(|_| form != Form::Output);
        self.push_type(&mut out, from, (&property.ty, choices), form, required);
        out
    }

    pub(super) fn output_type(&self, from: Owner, ty: &Type, required: bool) -> String {
        let mut out = String::new();
        self.push_type(&mut out, from, (ty, None), Form::Output, true);
        if !required && *ty != Type::Any {
            out.push_str(" | undefined");
        }
        out
    }

    fn push_type(
        &self,
        out: &mut String,
        from: Owner,
        (ty, choices): (&Type, Option<EnumId>),
        form: Form,
        required: bool,
    ) {
        let wrapped = form == Form::Input && *ty != Type::Any;
        if wrapped {
            out.push_str("pulumi.Input<");
        }
        match ty {
            Type::Bool => out.push_str("boolean"),
            Type::Integer | Type::Number => out.push_str("number"),
            Type::String => {
                out.push_str("string");
                if let Some((id, file)) = choices.zip(self.names.file(from)) {
                    let path = self.names.modules[file.module].enums_path();
                    out.extend([
                        " | import(\"",
                        self.names.root_from(from),
                        "/",
                        &path,
                        "\").",
                        self.names.of_enum(id),
                    ]);
                }
            }
            Type::Any => out.push_str("any"),
            Type::List(element) => {
                let is_union = choices.is_some() && form == Form::Plain;
                out.extend(is_union.then_some("("));
                self.push_type(out, from, (element, choices), form, true);
                out.push_str(if is_union { ")[]" } else { "[]" });
            }
            Type::Map(element) => {
                out.push_str("{ [key: string]: ");
                self.push_type(out, from, (element, choices), form, true);
                out.push_str(" }");
            }
            Type::Object(id) => self.push_reference(out, from, *id, form),
        }
        if wrapped {
            out.push_str(if required { ">" } else { " | undefined>" });
        }
    }

    fn push_reference(&self, out: &mut String, from: Owner, id: TypeId, form: Form) {
        let owner = self.package[id].owner;
        if owner != from {
            out.extend(["import(\"", self.names.root_from(from), "/", &self.names.path(owner), "\")."]);
        }
        let lifted = self.names.of_lifted_type(id).filter(|_| form == Form::Input);
        out.extend([
            if form == Form::Output { "outputs." } else { "inputs." },
            lifted.unwrap_or(self.names.of_type(id)),
        ]);
    }
}
