//! A minimal Python program.

use super::Python;
use super::names::ResourceNames;
use super::syntax::snake;
use crate::model::{Parent, Property, TypeId};
use crate::sdk::example::{Syntax, entries};

impl Syntax for Python<'_> {
    const TRUE: &'static str = "True";

    fn demanded(&self, id: TypeId) -> Vec<(String, &Property)> {
        let (object, fields) = (&self.package[id], self.names.members(Parent::Type(id)).into_iter());
        let demanded = fields.filter(|field| field.property.must_be_given(object.requires(field.property)));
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
        let keywords: Vec<_> = self
            .names
            .members(Parent::Resource(resource))
            .iter()
            .filter(|field| field.property.must_be_given(field.property.required_input))
            .map(|field| (field.parameter().to_owned(), field.property))
            .collect();
        let inputs = entries(self, &keywords, "=", 0);
        let name = if inputs.is_empty() { "\"example\"" } else { "\n    \"example\"," };
        let class = self.class_path(&self.names.resources[resource]);
        format!("import {} as {alias}\n\nexample = {alias}.{class}({name}{inputs})\n", meta.python_package)
    }

    /// `Class`, or `module.Class`.
    pub(super) fn class_path(&self, names: &ResourceNames) -> String {
        match &*self.names.modules[names.module] {
            "" => names.class.to_string(),
            module => format!("{module}.{}", names.class),
        }
    }
}
