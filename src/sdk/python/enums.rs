//! `_enums.py`, which has the enums of one module.

use serde::Serialize;

use super::syntax::snake;
use super::{Python, TEMPLATES};
use crate::error::Result;
use crate::model::EnumMember;
use crate::plan::Output;
use crate::sdk::modules::Module;
use crate::sdk::text::quoted;

#[derive(Serialize)]
struct File<'a> {
    names: Vec<&'a str>,
}

#[derive(Serialize)]
struct Enum<'a> {
    name: &'a str,
    /// Each with its docstring.
    members: Vec<String>,
}

impl Python<'_> {
    pub(super) fn enum_names(&self, module: &Module) -> Vec<&str> {
        module.enums(self.package).map(|id| self.names.enumeration(id)).collect()
    }

    pub(super) fn write_enums(&self, module: &Module, out: &mut Output) -> Result<()> {
        TEMPLATES.write("enums.py", &File { names: self.enum_names(module) }, out)?;
        let view = |id| Enum {
            name: self.names.enumeration(id),
            members: self.package[id].members.iter().map(member).collect(),
        };
        TEMPLATES.stamp_all("enum.py", module.enums(self.package).map(view), out)
    }
}

fn member(it: &EnumMember) -> String {
    let doc = it.deprecation().map(|message| format!("\n    \"\"\"Deprecated: {message}\"\"\"")).unwrap_or_default();
    format!("{} = {}{doc}", snake(&it.name).to_ascii_uppercase(), quoted(&it.value))
}
