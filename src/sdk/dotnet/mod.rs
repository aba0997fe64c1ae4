//! The .NET SDK: a namespace per module, and a file per resource or function with the types that it owns.

mod app;
mod classes;
mod enums;
mod names;
mod program;
mod project;
mod signature;
mod stated;
mod types;
mod view;
mod xml;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use ahash::HashMap;
use include_dir::{Dir, include_dir};
use serde_json::{Value, json};

use self::names::{Names, escaped, identifier};
pub use self::stated::StatedNames;
use crate::error::Result;
use crate::model::program::Program;
use crate::model::{Doc, Metadata, Package, Token, TypeId};
use crate::plan::{Output, PlannedFile};
use crate::sdk::app::{App, Local};
use crate::sdk::file_names::FileNames;
use crate::sdk::language::{Build, Input, Language, Sdk};
use crate::sdk::listing::{Layout, Listing};
use crate::sdk::modules::modules;
use crate::sdk::names::{Key, Name};
use crate::templates::Templates;

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/sdk-templates/dotnet");
static TEMPLATES: LazyLock<Templates> = LazyLock::new(|| Templates::load(&SOURCES));

const FOLDER: &str = "sdk/dotnet";

pub struct DotnetLanguage;

impl Language for DotnetLanguage {
    fn name(&self) -> &'static str {
        "dotnet"
    }

    fn label(&self) -> &'static str {
        "C#"
    }

    fn fence(&self) -> &'static str {
        "csharp"
    }

    /// The NuGet ID, and the namespace.
    fn package_name(&self, meta: &Metadata) -> String {
        format!("{}.{}", meta.dotnet_root_namespace, meta.dotnet_name)
    }

    fn install(&self, meta: &Metadata) -> (&'static str, String) {
        ("dotnet add package", self.package_name(meta))
    }

    fn schema_settings(&self, meta: &Metadata) -> (&'static str, Value) {
        let mut namespaces: BTreeMap<_, _> = meta.dotnet_namespaces.iter().collect();
        namespaces.insert(&meta.name, &meta.dotnet_name);
        let settings = json!({
            "compatibility": "tfbridge20",
            "liftSingleValueMethodReturns": true,
            "namespaces": namespaces,
            "respectSchemaVersion": true,
            "rootNamespace": meta.dotnet_root_namespace,
        });
        ("csharp", settings)
    }

    fn read_schema_settings(&self, settings: &Value, meta: &mut Metadata) {
        if let Some(root) = settings["rootNamespace"].as_str() {
            meta.dotnet_root_namespace = root.to_owned();
        }
        let namespaces = settings["namespaces"].as_object().into_iter().flatten();
        meta.dotnet_namespaces =
            namespaces.filter_map(|(module, name)| Some((module.clone(), name.as_str()?.to_owned()))).collect();
        if let Some(name) = meta.dotnet_namespaces.get(&meta.name) {
            meta.dotnet_name = name.clone();
        }
    }

    fn build(&self) -> Build {
        Build {
            version: "10.0",
            feature: "dotnet:2",
            has_archive: true,
            ignored: &["/sdk/dotnet/bin/", "/sdk/dotnet/obj/"],
        }
    }

    fn templates(&self) -> &'static Templates {
        &TEMPLATES
    }

    fn sdk<'a>(&self, input: Input<'a>) -> Box<dyn Sdk + 'a> {
        Box::new(Dotnet::new(input))
    }

    fn app(&self, program: &Program, name: &str, locals: Vec<Local>) -> App {
        app::write(program, name, locals)
    }
}

struct Dotnet<'a> {
    package: &'a Package,
    names: Names<'a>,
    root: Folder,
    modules: HashMap<&'a str, Folder>,
    /// The index of each resource, by its name in the schema.
    resources: HashMap<&'a str, usize>,
}

struct Folder {
    /// Relative to the project.
    path: String,
    namespace: String,
}

impl<'a> Dotnet<'a> {
    fn new(Input { package, usage, namer }: Input<'a>) -> Self {
        let namespace = DotnetLanguage.package_name(&package.meta);
        let mut modules = modules(package);
        modules[1..].sort_by_key(|module| module.name);
        let names = Names::new(namer, &usage, &modules);
        // The build leaves out whatever is in its own two folders.
        let mut folders = FileNames::reserving(["bin", "obj"]);
        let modules = modules.iter().filter_map(|module| {
            let name = Some(names::namespace(&package.meta, module.name)).filter(|name| !name.is_empty())?;
            let levels: Vec<_> = name.split('.').map(escaped).collect();
            // Windows would take `Aux.V1` for the device.
            let path = format!("{FOLDER}/{}", folders.claim(&name.replace('.', "_")));
            Some((module.name, Folder { path, namespace: format!("{namespace}.{}", levels.join(".")) }))
        });
        let modules = modules.collect();
        let resources =
            package.resources.iter().enumerate().map(|(index, it)| (it.token.name.as_str(), index)).collect();
        Self { package, names, root: Folder { path: FOLDER.to_owned(), namespace }, modules, resources }
    }

    fn folder(&self, module: &str) -> &Folder {
        self.modules.get(module).unwrap_or(&self.root)
    }

    fn spelled<'d>(&self, doc: &'d Doc) -> Cow<'d, str> {
        doc.spelled(|mention| match self.resources.get(mention.name()) {
            Some(&index) => self.names.resources[index].to_string(),
            None => identifier(mention.name()).into_owned(),
        })
    }
}

impl Layout for Dotnet<'_> {
    const EXTENSION: &'static str = "cs";
    const RESERVED: &'static str = "Utilities";

    fn folder_path(&self, module: &str) -> &str {
        &self.folder(module).path
    }

    fn render_types(&self, module: &str, types: &[TypeId], out: &mut Output) -> Result<()> {
        self.render("types", module, (), &[], types, out)
    }
}

impl Sdk for Dotnet<'_> {
    fn files(&self) -> Vec<PlannedFile<'_>> {
        let Package { meta, provider, resources, functions, config, .. } = self.package;
        let mut listing = Listing::new(self, project::files(meta, &self.root.namespace));
        listing.add(Token::ROOT, "Provider", &provider.types, |types, out| self.render_resource(None, types, out));
        if !config.is_empty() {
            listing.add(Token::ROOT, "Config", &[], |_, out| self.render_config(out));
        }
        for (index, (it, name)) in resources.iter().zip(&self.names.resources).enumerate() {
            listing.add(&it.token.module, name, &it.types, move |types, out| {
                self.render_resource(Some(index), types, out)
            });
        }
        for (index, (it, name)) in functions.iter().zip(&self.names.functions).enumerate() {
            listing.add(&it.token.module, name, &it.types, move |types, out| self.render_function(index, types, out));
        }
        for module in modules(self.package) {
            let (name, enums) = (module.name, module.enums(self.package).collect::<Vec<_>>());
            if !enums.is_empty() {
                listing.add(name, "Enums", &[], move |_, out| self.render_enums(name, &enums, out));
            }
        }
        listing.finish()
    }

    fn program(&self, program: &Program) -> String {
        program::print(program, &[self])
    }

    fn names(&self) -> Vec<(Key, Name)> {
        self.names.entries()
    }

    fn renames(&self) -> Vec<String> {
        self.names.renames(self.package)
    }
}
