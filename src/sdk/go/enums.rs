//! The file that has the enums of one package.

use serde::Serialize;

use super::{Go, TEMPLATES};
use crate::error::Result;
use crate::model::EnumId;
use crate::plan::Output;
use crate::sdk::text::quoted;

#[derive(Serialize)]
struct Enum<'a> {
    name: &'a str,
    members: Vec<Constant<'a>>,
}

#[derive(Serialize)]
struct Constant<'a> {
    name: &'a str,
    value: String,
    deprecation: Option<&'a str>,
}

impl Go<'_> {
    pub(super) fn render_enums(&self, module: &str, enums: &[EnumId], out: &mut Output) -> Result<()> {
        let view = |&id: &EnumId| {
            let names = &self.names.enums[id.0];
            let members = self.package[id].members.iter().zip(&names.constants);
            let members =
                members.map(|(it, name)| Constant { name, value: quoted(&it.value), deprecation: it.deprecation() });
            Enum { name: &names.name, members: members.collect() }
        };
        self.render(
            "enums",
            module,
            (),
            &[("enums", &|out| TEMPLATES.stamp_all("enum", enums.iter().map(view), out))],
            &[],
            out,
        )
    }
}
