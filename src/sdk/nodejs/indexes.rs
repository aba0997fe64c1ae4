//! The files that name what other files define: indexes, and the catalog that loads on demand.

use serde::Serialize;

use super::Node;
use crate::model::{Owner, upper_first};
use crate::sdk::modules::Module;
use crate::sdk::text::quoted;

#[derive(Serialize)]
pub struct Identity {
    name: String,
    version: String,
    download_url: Option<String>,
}

#[derive(Serialize)]
pub struct Index<'a> {
    /// Empty for the root.
    folder: &'a str,
    files: Vec<File<'a>>,
    /// Only the root has any.
    modules: Vec<Submodule<'a>>,
}

#[derive(Serialize)]
struct Submodule<'a> {
    identifier: &'a str,
    folder: &'a str,
    files: Vec<File<'a>>,
}

/// What one file exports.
#[derive(Serialize)]
struct File<'a> {
    stem: &'a str,
    class: Option<&'a str>,
    values: Vec<&'a str>,
    interfaces: Vec<&'a str>,
}

#[derive(Serialize)]
pub struct Catalog<'a> {
    modules: Vec<Listing<'a>>,
}

/// The `Listing` of `catalog.ts`. Most names follow a rule, which keeps the catalog small and quick to load.
#[derive(Default, Serialize)]
struct Listing<'a> {
    folder: &'a str,
    /// The module as most tokens spell it.
    module: String,
    /// Each by its file, as are `functions`.
    resources: Vec<&'a str>,
    functions: Vec<&'a str>,
    /// Other names, each with its file.
    others: Vec<[&'a str; 2]>,
    /// Other tokens, quoted, each with its class.
    tokens: Vec<(String, &'a str)>,
    /// Names for whole modules, each with its folder.
    modules: Vec<[&'a str; 2]>,
}

impl Node<'_> {
    pub(super) fn identity(&self) -> Identity {
        let meta = &self.package.meta;
        Identity {
            name: quoted(&meta.name),
            version: quoted(&meta.version.to_string()),
            download_url: meta.plugin_download_url.as_deref().map(quoted),
        }
    }

    pub(super) fn index(&self, at: usize) -> Index<'_> {
        let files = |module: &Module| module.owners().filter_map(|owner| self.file(owner)).collect();
        let submodules = self.modules.iter().zip(&self.names.modules).skip(1).filter(|_| at == 0);
        Index {
            folder: &self.names.modules[at].folder,
            files: files(&self.modules[at]),
            modules: submodules
                .map(|(module, names)| Submodule {
                    identifier: &names.identifier,
                    folder: &names.folder,
                    files: files(module),
                })
                .collect(),
        }
    }

    /// A resource called `Config` has the import path of the configuration in published SDKs, so that path has both.
    pub(super) fn config_index(&self) -> Index<'_> {
        let mut index = self.index(0);
        index.files.retain(|file| file.class == Some("Config"));
        index
    }

    fn file(&self, owner: Owner) -> Option<File<'_>> {
        let stem = &self.names.file(owner)?.stem;
        let names = match owner {
            Owner::Function(at) => {
                let names = &self.names.functions[at];
                let interfaces = names.args.iter().flatten().chain([&names.result]).map(AsRef::as_ref).collect();
                return Some(File { stem, class: None, values: vec![&names.plain, &names.lifted], interfaces });
            }
            Owner::Resource(at) => &self.names.resources[at],
            Owner::Provider | Owner::Config => &self.names.provider,
        };
        let interfaces = [&*names.args, &names.state].into_iter().filter(|name| !name.is_empty()).collect();
        Some(File { stem, class: Some(&names.class), values: vec![&names.class], interfaces })
    }

    pub(super) fn catalog(&self) -> Catalog<'_> {
        let mut modules: Vec<_> =
            self.modules.iter().enumerate().map(|(at, module)| self.listing(at, module)).collect();
        modules[0].others.push(["Provider", "provider"]);
        modules[0].modules = vec![["config", "config/"], ["types", "types/"]];
        modules[0].modules.extend(self.names.modules[1..].iter().map(|names| [&*names.identifier, &names.folder]));
        Catalog { modules }
    }

    fn listing<'a>(&'a self, at: usize, module: &'a Module) -> Listing<'a> {
        let mut listing = Listing {
            folder: &self.names.modules[at].folder,
            module: module.name.to_ascii_lowercase(),
            ..Listing::default()
        };
        for &resource in &module.resources {
            let (token, names) = (&self.package.resources[resource].token, &self.names.resources[resource]);
            let (class, stem) = (&*names.class, &*names.file.stem);
            if stem.starts_with(|c: char| c.is_ascii_lowercase())
                && upper_first(stem) == class
                && token.text == format!("{}:{}/{stem}:{class}", self.package.meta.name, listing.module)
            {
                listing.resources.push(stem);
            } else {
                listing.others.push([class, stem]);
                listing.tokens.push((quoted(&token.text), class));
            }
        }
        for &function in &module.functions {
            let names = &self.names.functions[function];
            let stem = &*names.file.stem;
            if names.plain == stem && names.lifted.strip_suffix("Output") == Some(stem) {
                listing.functions.push(stem);
            } else {
                listing.others.extend([[&*names.plain, stem], [&*names.lifted, stem]]);
            }
        }
        listing
    }
}
