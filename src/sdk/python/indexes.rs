//! The modules that name what other files define. Each is a table for the interpreter and a stub for type checkers.

use serde::Serialize;

use super::Python;
use super::classes::fallback;
use super::syntax::describe;
use crate::model::{Owner, Parent, Type};
use crate::sdk::modules::{Module, depth};
use crate::sdk::text::{quoted, setting_kind};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Exported {
    Entities,
    Inputs,
    Outputs,
}

#[derive(Serialize)]
pub struct Identity {
    name: String,
    version: String,
    download_url: Option<String>,
}

#[derive(Serialize)]
pub struct Index<'a> {
    root: String,
    exported: Exported,
    files: Vec<Exports<'a>>,
    /// The modules within this one.
    modules: Vec<&'a str>,
    has_inputs: bool,
    /// In the root's `__init__`: each resource's token, and the path of its class from the root.
    classes: Vec<String>,
}

#[derive(Serialize)]
struct Exports<'a> {
    stem: &'a str,
    names: Vec<&'a str>,
    /// Names that the file defines as something else, each with that.
    displaced: Vec<[&'a str; 2]>,
}

#[derive(Serialize)]
pub struct Config {
    settings: Vec<Setting>,
}

#[derive(Serialize)]
struct Setting {
    name: String,
    wire: String,
    kind: &'static str,
    fallback: Option<String>,
    ty: String,
    doc: String,
}

impl Python<'_> {
    pub(super) fn identity(&self) -> Identity {
        let meta = &self.package.meta;
        Identity {
            name: quoted(&meta.name),
            version: quoted(&meta.version.to_string()),
            download_url: meta.plugin_download_url.as_deref().map(quoted),
        }
    }

    /// Those that the module has something for.
    pub(super) fn indexes(&self, module: &Module) -> Vec<Exported> {
        let mut indexes = vec![Exported::Entities];
        if module.types(self.package).any(|id| self.usage.is_input(id)) {
            indexes.push(Exported::Inputs);
        }
        if module.types(self.package).any(|id| self.usage.is_output(id)) {
            indexes.push(Exported::Outputs);
        }
        indexes
    }

    pub(super) fn index(&self, at: usize, exported: Exported) -> Index<'_> {
        let module = &self.modules[at];
        let names = if exported == Exported::Entities { self.enum_names(module) } else { Vec::new() };
        let enums = Exports { stem: "_enums", names, displaced: Vec::new() };
        let files = module.owners().map(|owner| self.exports(owner, exported)).chain([enums]);
        let mut index = Index {
            root: ".".repeat(depth(module.name) + 1),
            exported,
            files: files.filter(|file| !file.names.is_empty() || !file.displaced.is_empty()).collect(),
            modules: Vec::new(),
            has_inputs: false,
            classes: Vec::new(),
        };
        if exported == Exported::Entities {
            let indexes = self.indexes(module);
            index.has_inputs = indexes.contains(&Exported::Inputs);
            index.modules.extend(indexes.contains(&Exported::Outputs).then_some("outputs"));
            if module.is_root() {
                index.modules.push("config");
                index.classes = self.classes();
            }
            let others = self.modules.iter().zip(&self.names.modules).skip(at + 1);
            let within =
                others.take_while(|(it, _)| it.parent >= at).filter(|(it, _)| it.parent == at && !it.is_config());
            index.modules.extend(within.filter_map(|(_, path)| path.rsplit('.').next()));
        }
        index
    }

    fn exports(&self, owner: Owner, exported: Exported) -> Exports<'_> {
        let mut exports = Exports { stem: self.names.stem(owner), names: Vec::new(), displaced: Vec::new() };
        let types = self.package.types_of(owner).iter().copied();
        match exported {
            Exported::Entities => exports.names = self.names.exports(owner),
            Exported::Inputs => {
                exports.names = types.filter(|&id| self.usage.is_input(id)).map(|id| self.names.input(id)).collect();
            }
            Exported::Outputs => {
                for id in types.filter(|&id| self.usage.is_output(id)) {
                    match [self.names.output(id), self.names.output_class(id)] {
                        [name, class] if name == class => exports.names.push(name),
                        pair => exports.displaced.push(pair),
                    }
                }
            }
        }
        exports
    }

    fn classes(&self) -> Vec<String> {
        let resources = self.package.resources.iter().enumerate();
        resources.map(|(at, resource)| format!("{} {}", resource.token, self.path_of(Parent::Resource(at)))).collect()
    }

    pub(super) fn config(&self) -> Config {
        let settings = self.names.members(Parent::Config).into_iter().map(|field| {
            let property = field.property;
            // As in published SDKs, a list or an object comes as its JSON text.
            let ty = match property.ty {
                Type::Bool => "_builtins.bool",
                Type::Integer => "_builtins.int",
                Type::Number => "_builtins.float",
                Type::String | Type::Any | Type::List(_) | Type::Map(_) | Type::Object(_) => "_builtins.str",
            };
            Setting {
                name: field.name,
                wire: quoted(&property.name),
                kind: setting_kind(&property.ty),
                fallback: property.has_default().then(|| fallback(property)),
                ty: if property.default.is_some() { ty.to_owned() } else { format!("Optional[{ty}]") },
                doc: describe(property, ""),
            }
        });
        Config { settings: settings.collect() }
    }
}
