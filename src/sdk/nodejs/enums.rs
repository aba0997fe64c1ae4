//! `types/enums`, which has a file for each module, as in Pulumi's SDKs.

use serde::Serialize;

use super::syntax::comment;
use super::{Node, TEMPLATES};
use crate::error::Result;
use crate::model::{EnumId, Package};
use crate::plan::Output;
use crate::sdk::modules::Module;
use crate::sdk::text::quoted;

#[derive(Serialize)]
struct File<'a> {
    /// The modules within this one, each with its folder there.
    modules: Vec<[&'a str; 2]>,
}

#[derive(Serialize)]
struct Enum<'a> {
    name: &'a str,
    /// Each with its comment.
    members: Vec<String>,
}

/// By module: whether it, or one within it, has an enum.
pub fn holders(package: &Package, modules: &[Module]) -> Vec<bool> {
    let mut holders = vec![false; modules.len()];
    for (at, module) in modules.iter().enumerate().rev() {
        holders[at] |= module.enums(package).next().is_some();
        holders[module.parent] |= holders[at];
    }
    holders
}

impl Node<'_> {
    pub(super) fn write_enums(&self, module: usize, out: &mut Output) -> Result<()> {
        let names = &self.names.modules;
        let inner = self.children(module).filter(|&at| self.has_enums[at]);
        let modules = inner.map(|at| [&*names[at].identifier, &names[at].folder[names[module].folder.len()..]]);
        TEMPLATES.write("enums.ts", &File { modules: modules.collect() }, out)?;
        TEMPLATES.stamp_all("enum.ts", self.modules[module].enums(self.package).map(|id| self.enumeration(id)), out)
    }

    fn enumeration(&self, id: EnumId) -> Enum<'_> {
        let members = self.package[id].members.iter();
        let members =
            members.map(|it| format!("{}{}: {}", comment("", it.deprecation(), "    "), it.name, quoted(&it.value)));
        Enum { name: self.names.of_enum(id), members: members.collect() }
    }
}
