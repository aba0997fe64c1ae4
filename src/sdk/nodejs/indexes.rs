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
    has_enums: bool,
}

#[derive(Serialize)]
pub struct Index<'a> {
    /// Empty for the root.
    folder: &'a str,
    root: &'a str,
    files: Vec<File<'a>>,
    /// All that are within this one, at any depth.
    modules: Vec<Submodule<'a>>,
    has_enums: bool,
    /// Whether `config` is among those modules.
    has_config_module: bool,
}

/// Its `path` and `folder` start at the index that names it.
#[derive(Serialize)]
struct Submodule<'a> {
    path: &'a str,
    /// What the index imports it as.
    alias: String,
    folder: &'a str,
    is_child: bool,
    /// The names of its types.
    types: Vec<&'a str>,
}

/// What one file exports.
#[derive(Default, Serialize)]
struct File<'a> {
    /// What the index imports it as, after a `$`.
    stem: &'a str,
    /// From the module's folder, without a suffix.
    path: String,
    values: Vec<&'a str>,
    /// The values that are types too.
    classes: Vec<&'a str>,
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
    enums: Vec<&'a str>,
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
            has_enums: self.has_enums[0],
        }
    }

    /// The positions of the modules directly within one.
    pub(super) fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        self.descendants(parent).filter(move |&at| self.modules[at].parent == parent)
    }

    /// Those at any depth. They follow it in the list.
    fn descendants(&self, outer: usize) -> impl Iterator<Item = usize> {
        (outer + 1..self.modules.len()).take_while(move |&at| self.modules[at].parent >= outer)
    }

    pub(super) fn index(&self, at: usize) -> Index<'_> {
        let own = &self.names.modules[at];
        let submodule = |inner: usize| {
            let names = &self.names.modules[inner];
            let path = names.path[own.path.len()..].trim_start_matches('.');
            Submodule {
                path,
                alias: format!("$${}", path.replace('.', "$")),
                folder: &names.folder[own.folder.len()..],
                is_child: self.modules[inner].parent == at,
                types: self.files_of(inner).into_iter().flat_map(|it| [it.classes, it.interfaces]).flatten().collect(),
            }
        };
        Index {
            folder: &own.folder,
            root: own.root(),
            files: self.files_of(at),
            modules: self.descendants(at).map(submodule).collect(),
            has_enums: self.has_enums[at],
            has_config_module: self.children(at).any(|at| self.modules[at].is_config()),
        }
    }

    /// A resource called `Config` has the import path of the configuration in published SDKs, so that path has both.
    pub(super) fn config_index(&self) -> Index<'_> {
        let mut index = self.index(0);
        index.files.retain(|file| file.classes.contains(&"Config") && !file.interfaces.is_empty());
        index.files.iter_mut().for_each(|file| file.path.insert(0, '.'));
        index
            .files
            .extend(self.modules.iter().position(Module::is_config).into_iter().flat_map(|at| self.files_of(at)));
        index
    }

    fn files_of(&self, at: usize) -> Vec<File<'_>> {
        let (module, names) = (&self.modules[at], &self.names.modules[at]);
        let values: Vec<_> = module.enums(self.package).map(|id| self.names.of_enum(id)).collect();
        let enums = (!values.is_empty()).then(|| {
            let path = format!("{}/{}", names.root(), names.enums_path());
            File { stem: "$$enums", path, classes: values.clone(), values, interfaces: Vec::new() }
        });
        module.owners().filter_map(|owner| self.file(owner)).chain(enums).collect()
    }

    fn file(&self, owner: Owner) -> Option<File<'_>> {
        let stem = &self.names.file(owner)?.stem;
        let mut file = File { stem, path: format!("./{stem}"), ..File::default() };
        if let Owner::Function(at) = owner {
            let names = &self.names.functions[at];
            file.values = vec![&names.plain, &names.lifted];
            file.interfaces = names.args.iter().flatten().chain([&names.result]).map(AsRef::as_ref).collect();
        } else {
            let names = if let Owner::Resource(at) = owner { &self.names.resources[at] } else { &self.names.provider };
            (file.values, file.classes) = (vec![&*names.class], vec![&*names.class]);
            file.interfaces = vec![&names.args, &names.state];
        }
        file.interfaces.retain(|name| !name.is_empty());
        Some(file)
    }

    pub(super) fn catalog(&self) -> Catalog<'_> {
        let mut modules: Vec<_> =
            self.modules.iter().enumerate().map(|(at, module)| self.listing(at, module)).collect();
        modules[0].others.push(["Provider", "provider"]);
        modules[0].modules.splice(0..0, [["config", "config/"], ["types", "types/"]]);
        Catalog { modules }
    }

    fn listing<'a>(&'a self, at: usize, module: &'a Module) -> Listing<'a> {
        let inner = self.children(at).filter(|&at| !self.modules[at].is_config()).map(|at| &self.names.modules[at]);
        let mut listing = Listing {
            modules: inner.map(|names| [&*names.identifier, &names.folder]).collect(),
            enums: module.enums(self.package).map(|id| self.names.of_enum(id)).collect(),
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
