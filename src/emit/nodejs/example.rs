//! A minimal TypeScript program.

use heck::ToLowerCamelCase;

use super::Node;
use super::syntax::{RESERVED, key};
use crate::emit::dynamic::example::{Syntax, entries};
use crate::emit::dynamic::is_demanded;
use crate::emit::dynamic::text::quoted;
use crate::model::{ObjectType, Property};

struct TypeScript;

impl Syntax for TypeScript {
    const TRUE: &'static str = "true";

    fn demanded(object: &ObjectType) -> Vec<(String, &Property)> {
        demanded(&object.properties)
    }
}

fn demanded(properties: &[Property]) -> Vec<(String, &Property)> {
    let demanded =
        properties.iter().filter(|property| property.input && is_demanded(property, property.required_input));
    demanded.map(|property| (key(&property.name).into_owned(), property)).collect()
}

impl Node<'_> {
    pub(super) fn program(&self, resource: usize) -> String {
        let (meta, names) = (&self.package.meta, &self.names.resources[resource]);
        let mut alias = meta.name.to_lower_camel_case();
        if alias == "example" || RESERVED.contains(&alias.as_str()) {
            alias.push_str("Sdk");
        }
        let module = &self.names.modules[names.place.module].identifier;
        let dot = if module.is_empty() { "" } else { "." };
        let inputs =
            entries::<TypeScript>(self.package, &demanded(&self.package.resources[resource].properties), ": ", 0);
        let args = if inputs.is_empty() { inputs } else { format!(", {{{inputs}}}") };
        format!(
            "import * as {alias} from {};\n\nconst example = new {alias}.{module}{dot}{}(\"example\"{args});\n",
            quoted(&meta.node_package),
            names.class
        )
    }
}
