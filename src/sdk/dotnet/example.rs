//! A whole program that creates one resource.

use std::fmt::Write;

use super::Dotnet;
use super::names::escaped;
use super::types::{Form, Place};
use crate::model::{Parent, Type};

const INDENT: &str = "    ";

pub fn program(dotnet: &Dotnet, index: usize) -> String {
    let resource = &dotnet.package.resources[index];
    let namespace = &dotnet.folder(&resource.token.module).namespace;
    let qualifier = format!("{namespace}.Inputs.");
    let writer = Writer { dotnet, place: Place { form: Form::Args, qualifier: &qualifier } };
    let args = writer.object("", Parent::Resource(index), 1);
    let name = &dotnet.names.resources[index];
    format!(
        "return await Pulumi.Deployment.RunAsync(() =>\n{{\n{INDENT}var example = new {namespace}.{name}(\"example\", {args});\n}});\n"
    )
}

struct Writer<'a> {
    dotnet: &'a Dotnet<'a>,
    place: Place<'a>,
}

impl Writer<'_> {
    /// An object of `class`, or of the class that its place implies.
    fn object(&self, class: &str, parent: Parent, depth: usize) -> String {
        let properties = self.dotnet.package.properties(parent);
        let needed = self
            .dotnet
            .names
            .members(parent)
            .into_iter()
            .zip(properties)
            .filter(|(_, it)| it.must_be_given(it.required_input));
        let entries: Vec<_> =
            needed.map(|(name, it)| format!("{} = {}", escaped(&name), self.input(&it.ty, depth + 1))).collect();
        match (class, entries.is_empty()) {
            ("", true) => "new()".to_owned(),
            ("", false) => format!("new(){}", block(&entries, depth)),
            (_, true) => format!("new {class}()"),
            (_, false) => format!("new {class}{}", block(&entries, depth)),
        }
    }

    /// A list or map at the top of an input takes a collection initializer.
    fn input(&self, ty: &Type, depth: usize) -> String {
        let (key, element) = match ty {
            Type::List(element) => ("", element),
            Type::Map(element) => ("[\"key\"] = ", element),
            Type::Bool | Type::Integer | Type::Number | Type::String | Type::Any | Type::Object(_) => {
                return self.value(ty, depth);
            }
        };
        let entry = format!("{key}{}", self.value(element, depth + 1));
        if entry.contains('\n') { format!("new(){}", block(&[entry], depth)) } else { format!("new() {{ {entry} }}") }
    }

    fn value(&self, ty: &Type, depth: usize) -> String {
        let immutable = "System.Collections.Immutable";
        match ty {
            Type::Bool => "false".to_owned(),
            Type::Integer | Type::Number => "1".to_owned(),
            Type::String | Type::Any => "\"example\"".to_owned(),
            Type::List(_) | Type::Map(_) => format!("{}.Empty", self.dotnet.value_type(ty, self.place))
                .replace("ImmutableArray<", &format!("{immutable}.ImmutableArray<"))
                .replace("ImmutableDictionary<", &format!("{immutable}.ImmutableDictionary<")),
            Type::Object(id) => {
                let class = self.dotnet.value_type(ty, self.place);
                self.object(&class, Parent::Type(*id), depth)
            }
        }
    }
}

fn block(entries: &[String], depth: usize) -> String {
    let indent = INDENT.repeat(depth);
    let mut out = format!("\n{indent}{{");
    for entry in entries {
        let _ = write!(out, "\n{indent}{INDENT}{entry},");
    }
    format!("{out}\n{indent}}}")
}
