//! A minimal Python program.

use super::Python;
use super::fields::{Holder, fields};
use super::names::ResourceNames;
use super::syntax::snake;
use crate::emit::dynamic::example::{Syntax, entries};
use crate::emit::dynamic::is_demanded;
use crate::model::{ObjectType, Property};

struct Dicts;

impl Syntax for Dicts {
    const TRUE: &'static str = "True";

    fn demanded(object: &ObjectType) -> Vec<(String, &Property)> {
        let fields = fields(&object.properties, Holder::Nested).into_iter();
        let demanded = fields.filter(|field| is_demanded(field.property, object.requires(field.property)));
        demanded.map(|field| (format!("\"{}\"", field.name), field.property)).collect()
    }
}

impl Python<'_> {
    pub(super) fn program(&self, resource: usize) -> String {
        let meta = &self.package.meta;
        let mut alias = snake(&meta.name);
        if alias == "example" {
            alias.push_str("_sdk");
        }
        let keywords: Vec<_> = fields(&self.package.resources[resource].properties, Holder::Resource)
            .iter()
            .filter(|field| field.property.input && is_demanded(field.property, field.property.required_input))
            .map(|field| (field.parameter().to_owned(), field.property))
            .collect();
        let inputs = entries::<Dicts>(self.package, &keywords, "=", 0);
        let name = if inputs.is_empty() { "\"example\"" } else { "\n    \"example\"," };
        let class = self.class_path(&self.names.resources[resource]);
        format!("import {} as {alias}\n\nexample = {alias}.{class}({name}{inputs})\n", meta.python_package)
    }

    /// `Class`, or `module.Class`.
    pub(super) fn class_path(&self, names: &ResourceNames) -> String {
        match self.names.modules[names.module].as_str() {
            "" => names.class.to_string(),
            module => format!("{module}.{}", names.class),
        }
    }
}
