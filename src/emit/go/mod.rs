//! The Go SDK: a package per module, and in it a file per resource or function with the types that it owns.

mod comment;
mod example;
mod fields;
mod forms;
mod names;
mod resource;
mod types;
mod view;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use ahash::HashMap;
use include_dir::{Dir, include_dir};
use rayon::prelude::*;
use serde::Serialize;

use self::forms::Forms;
use self::names::{CONFIG, Holder, Names};
use super::curly;
use super::curly::listing::{Layout, Listing};
use super::curly::text::quoted;
use super::file_names::FileNames;
use super::go_module;
use super::sdk::{GENERATED, PluginRecord, Sdk};
use super::templates::Templates;
use crate::error::Result;
use crate::model::{Doc, Mention, Package, Token, TypeId};
use crate::plan::{Output, PlannedFile};

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/sdk-templates/go");
static TEMPLATES: LazyLock<Templates> = LazyLock::new(|| Templates::load(&SOURCES));

/// Pulumi's runtime takes versions in this module's type.
const SEMVER: (&str, &str) = ("github.com/blang/semver", "v3.5.1+incompatible");

pub fn sdk(package: &Package) -> Box<dyn Sdk + '_> {
    Box::new(Go::new(package))
}

struct Go<'a> {
    package: &'a Package,
    forms: Vec<Forms>,
    names: Names<'a>,
    root: Folder,
    modules: BTreeMap<&'a str, Folder>,
    /// The index of each function, by its name in the schema.
    functions: HashMap<&'a str, usize>,
}

/// A Go package.
struct Folder {
    /// Relative to the project.
    path: String,
    import: String,
    package: String,
}

impl<'a> Go<'a> {
    fn new(package: &'a Package) -> Self {
        let meta = &package.meta;
        let root = Folder {
            path: format!("sdk/go/{}", meta.go_package),
            import: meta.go_import_path(),
            package: meta.go_package.clone(),
        };
        let below = |folder: &str, module: &str| Folder {
            path: format!("{}/{folder}", root.path),
            import: format!("{}/{folder}", root.import),
            package: names::package_name(module),
        };
        let mut folders = FileNames::default();
        let modules =
            curly::modules(package).into_iter().map(|it| (it, below(&folders.claim(&it.to_ascii_lowercase()), it)));
        let modules = modules.chain([(CONFIG, below(CONFIG, CONFIG))]).collect();
        let forms = forms::forms(package);
        let functions =
            package.functions.iter().enumerate().map(|(index, it)| (it.token.name.as_str(), index)).collect();
        Self { package, names: Names::new(package, &forms), forms, root, modules, functions }
    }

    fn folder(&self, module: &str) -> &Folder {
        self.modules.get(module).unwrap_or(&self.root)
    }

    /// The struct of the resource with this index, or else of the provider.
    fn resource_holder(&self, index: Option<usize>) -> Holder<'_> {
        Holder {
            name: index.map_or("Provider", |index| &self.names.resources[index]),
            is_resource: true,
            has_defaults: false,
        }
    }

    fn function_holder<'n>(&self, index: usize, result: &'n str) -> Holder<'n> {
        let has_defaults = self.package.functions[index].properties.iter().any(|it| self.fills(it));
        Holder { name: result, is_resource: false, has_defaults }
    }

    fn type_holder(&self, id: TypeId) -> Holder<'_> {
        Holder { name: &self.names.types[id.0], is_resource: false, has_defaults: self.forms[id.0].defaults }
    }

    fn spelled<'d>(&self, doc: &'d Doc) -> Cow<'d, str> {
        doc.spelled(|mention| match (mention, self.functions.get(mention.name())) {
            (Mention::Function(_), Some(&index)) => self.names.functions[index].to_string(),
            _ => names::exported(mention.name()).into_owned(),
        })
    }

    /// The files that do not depend on any resource.
    fn frame(&self) -> Vec<PlannedFile<'_>> {
        #[derive(Serialize)]
        struct Identity<'a> {
            name: &'a str,
            version: String,
            download_url: String,
        }
        let meta = &self.package.meta;
        let identity = || Identity {
            name: &meta.name,
            version: meta.version.to_string(),
            download_url: quoted(meta.plugin_download_url.as_deref().unwrap_or_default()),
        };
        let root = &self.root.path;
        let mut files = vec![
            go_module::sdk(meta, &[SEMVER]).expect("the required versions are constants"),
            PlannedFile::generated(format!("{root}/pulumi-plugin.json"), || PluginRecord::new(meta).render()),
            PlannedFile::streamed(format!("{root}/doc.go"), |out| {
                self.render("doc", Token::ROOT, &meta.name, &[], &[], out)
            }),
            PlannedFile::generated(format!("{root}/internal/plugin.go"), move || {
                TEMPLATES.render("plugin", &identity())
            }),
        ];
        for source in SOURCES.get_dir("internal").into_iter().flat_map(Dir::files) {
            let name = source.path().file_name().unwrap_or_default().to_string_lossy();
            let render = || Ok([b"// ", GENERATED.as_bytes(), b"\n\n", source.contents()].concat());
            files.push(PlannedFile::generated(format!("{root}/internal/{name}"), render));
        }
        files
    }
}

impl Layout for Go<'_> {
    const EXTENSION: &'static str = "go";
    const RESERVED: &'static str = "doc";

    fn folder_path(&self, module: &str) -> &str {
        &self.folder(module).path
    }

    fn render_types(&self, module: &str, types: &[TypeId], out: &mut Output) -> Result<()> {
        self.render("types", module, (), &[], types, out)
    }
}

impl Sdk for Go<'_> {
    fn files(&self) -> Vec<PlannedFile<'_>> {
        let Package { provider, resources, functions, config, config_types, .. } = self.package;
        let mut listing = Listing::new(self, self.frame());
        listing.add(Token::ROOT, "provider", &provider.types, |types, out| self.render_resource(None, types, out));
        if !config.is_empty() {
            listing.add(CONFIG, "config", &[], |_, out| self.render_config(out));
        }
        if !config_types.is_empty() {
            listing.add(CONFIG, "types", config_types, |types, out| self.render_types(CONFIG, types, out));
        }
        for (index, it) in resources.iter().enumerate() {
            let stem = names::file_stem(&it.token.name);
            listing.add(&it.token.module, &stem, &it.types, move |types, out| {
                self.render_resource(Some(index), types, out)
            });
        }
        for (index, it) in functions.iter().enumerate() {
            let stem = names::file_stem(&it.token.name);
            listing.add(&it.token.module, &stem, &it.types, move |types, out| self.render_function(index, types, out));
        }
        listing.finish()
    }

    fn example(&self, resource: usize) -> String {
        example::program(self, resource)
    }

    fn renames(&self) -> Vec<String> {
        let package = self.package;
        let mut renames = self.names.renames(package);
        for (module, folder) in self
            .modules
            .iter()
            .filter(|(module, it)| !it.import.ends_with(&module.to_ascii_lowercase()) || it.package.ends_with('_'))
        {
            renames.push(format!(
                "In Go, the module `{module}` is the package `{}` at `{}`.",
                folder.package, folder.import
            ));
        }
        renames.extend(self.resource_holder(None).renames(&package.provider.properties));
        for (index, it) in package.resources.iter().enumerate() {
            renames.extend(self.resource_holder(Some(index)).renames(&it.properties));
        }
        for (index, it) in package.functions.iter().enumerate() {
            renames.extend(
                self.function_holder(index, &format!("{}Result", self.names.functions[index])).renames(&it.properties),
            );
        }
        renames.par_extend(
            package
                .types
                .par_iter()
                .enumerate()
                .flat_map_iter(|(id, it)| self.type_holder(TypeId(id)).renames(&it.properties)),
        );
        renames
    }
}
