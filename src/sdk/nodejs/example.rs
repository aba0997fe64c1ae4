//! A minimal TypeScript program.

use heck::ToLowerCamelCase;

use super::Node;
use super::syntax::{RESERVED, key};
use crate::model::{Property, TypeId};
use crate::sdk::example::{Syntax, entries};
use crate::sdk::text::quoted;

impl Syntax for Node<'_> {
    const TRUE: &'static str = "true";

    fn demanded(&self, id: TypeId) -> Vec<(String, &Property)> {
        demanded(&self.package[id].properties)
    }
}

fn demanded(properties: &[Property]) -> Vec<(String, &Property)> {
    let demanded = properties.iter().filter(|property| property.must_be_given(property.required_input));
    demanded.map(|property| (key(&property.name).into_owned(), property)).collect()
}

impl Node<'_> {
    pub(super) fn program(&self, resource: usize) -> String {
        let (meta, names) = (&self.package.meta, &self.names.resources[resource]);
        let mut alias = meta.name.to_lower_camel_case();
        if alias == "example" || RESERVED.contains(&alias.as_str()) {
            alias.push_str("Sdk");
        }
        let module = &self.names.modules[names.file.module].identifier;
        let dot = if module.is_empty() { "" } else { "." };
        let inputs = entries(self, &demanded(&self.package.resources[resource].properties), ": ", 0);
        let args = if inputs.is_empty() { inputs } else { format!(", {{{inputs}}}") };
        format!(
            "import * as {alias} from {};\n\nconst example = new {alias}.{module}{dot}{}(\"example\"{args});\n",
            quoted(&meta.node_package),
            names.class
        )
    }
}
