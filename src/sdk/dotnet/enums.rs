//! The file that has the enums of one module. Each is a class of string constants, which any input of strings takes.

use serde::Serialize;

use super::{Dotnet, TEMPLATES};
use crate::error::Result;
use crate::model::EnumId;
use crate::plan::Output;
use crate::sdk::text::quoted;

#[derive(Serialize)]
struct Enum<'a> {
    name: &'a str,
    members: Vec<Constant>,
}

#[derive(Serialize)]
struct Constant {
    name: String,
    value: String,
    obsolete: Option<String>,
}

impl Dotnet<'_> {
    pub(super) fn render_enums(&self, module: &str, enums: &[EnumId], out: &mut Output) -> Result<()> {
        let view = |&id: &EnumId| {
            let class = &*self.names.enums[id.0];
            let members = self.package[id].members.iter().map(|it| Constant {
                // C# forbids a member that is named as its class, and no other member ends in `_`.
                name: [&*it.name, if it.name == class { "_" } else { "" }].concat(),
                value: quoted(&it.value),
                obsolete: it.deprecation().map(quoted),
            });
            Enum { name: class, members: members.collect() }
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
