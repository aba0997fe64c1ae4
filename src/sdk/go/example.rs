//! A whole program that creates one resource.

use std::fmt::Write;

use super::Go;
use super::types::expressible;
use crate::model::{Parent, Type};

/// The names that the program itself uses, which an import must not hide.
const IN_USE: [&str; 6] = ["pulumi", "main", "ctx", "err", "error", "false"];

pub fn program(go: &Go, index: usize) -> String {
    let resource = &go.package.resources[index];
    let folder = go.folder(&resource.token.module);
    let package = if IN_USE.contains(&folder.package.as_str()) { "sdk" } else { &folder.package };
    let alias = if folder.import.rsplit('/').next() == Some(package) { String::new() } else { format!("{package} ") };
    let args = Writer { go, package }.object(Parent::Resource(index), 2);
    let (import, name) = (&folder.import, &go.names.resources[index]);
    format!(
        "package main

import (
\t\"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"

\t{alias}\"{import}\"
)

func main() {{
\tpulumi.Run(func(ctx *pulumi.Context) error {{
\t\t_, err := {package}.New{name}(ctx, \"example\", {args})
\t\treturn err
\t}})
}}
"
    )
}

struct Writer<'a> {
    go: &'a Go<'a>,
    package: &'a str,
}

impl Writer<'_> {
    fn object(&self, parent: Parent, depth: usize) -> String {
        let properties = self.go.package.properties(parent);
        let needed = self
            .go
            .names
            .members(parent)
            .into_iter()
            .zip(properties)
            .filter(|(_, it)| it.must_be_given(it.required_input));
        let entries: Vec<_> =
            needed.map(|(field, it)| (field + ":", self.value(expressible(&it.ty), depth + 1))).collect();
        let mut out = format!("&{}.{}Args{{", self.package, self.go.names.of_struct(parent));
        // gofmt aligns the values of neighbours that take one line each.
        for run in entries.chunk_by(|(_, first), (_, second)| !first.contains('\n') && !second.contains('\n')) {
            let width = run.iter().map(|(key, _)| key.len()).max().unwrap_or_default();
            for (key, value) in run {
                let _ = write!(out, "\n{}{key:width$} {value},", "\t".repeat(depth + 1));
            }
        }
        if !entries.is_empty() {
            let _ = write!(out, "\n{}", "\t".repeat(depth));
        }
        out + "}"
    }

    fn value(&self, ty: &Type, depth: usize) -> String {
        let (key, element) = match ty {
            Type::Bool => return "pulumi.Bool(false)".to_owned(),
            Type::Integer | Type::Number => return self.go.stem(ty) + "(1)",
            Type::String => return "pulumi.String(\"example\")".to_owned(),
            Type::Any => return "pulumi.Any(\"example\")".to_owned(),
            Type::Object(id) => return self.object(Parent::Type(*id), depth),
            Type::List(element) => ("", element),
            Type::Map(element) => ("\"key\": ", element),
        };
        let stem = self.go.stem(ty);
        if ty.object().is_none() {
            return format!("{stem}{{{key}{}}}", self.value(element, depth));
        }
        let indent = "\t".repeat(depth);
        format!("{}.{stem}{{\n{indent}\t{key}{},\n{indent}}}", self.package, self.value(element, depth + 1))
    }
}
