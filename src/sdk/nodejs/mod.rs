//! The Node SDK: TypeScript, with one file for each resource and function, which also holds its nested types.

mod aliases;
mod app;
mod entities;
mod enums;
mod indexes;
mod manifest;
mod names;
mod program;
mod signature;
mod syntax;
mod types;

use std::sync::{Arc, LazyLock};

use include_dir::include_dir;
use serde_json::{Value, json};

use self::names::Names;
use crate::error::Result;
use crate::model::program::Program;
use crate::model::{Metadata, Owner, Package, Usage};
use crate::plan::{Output, PlannedFile};
use crate::sdk::app::{App, Local};
use crate::sdk::language::{Build, Input, Language, Sdk};
use crate::sdk::markdown::Readme;
use crate::sdk::modules::{Module, modules};
use crate::sdk::names::{Exception, Key, Name};
use crate::templates::Templates;

static TEMPLATES: LazyLock<Templates> =
    LazyLock::new(|| Templates::load(&include_dir!("$CARGO_MANIFEST_DIR/sdk-templates/nodejs")));

pub struct NodeLanguage;

impl Language for NodeLanguage {
    fn name(&self) -> &'static str {
        "nodejs"
    }

    fn label(&self) -> &'static str {
        "Node"
    }

    fn title(&self) -> &'static str {
        "TypeScript, JavaScript"
    }

    fn fence(&self) -> &'static str {
        "typescript"
    }

    fn package_name(&self, meta: &Metadata) -> String {
        meta.node_package.clone()
    }

    fn install(&self, meta: &Metadata) -> (&'static str, String) {
        ("npm install", self.package_name(meta))
    }

    fn schema_settings(&self, meta: &Metadata) -> (&'static str, Value) {
        let settings = json!({
            "compatibility": "tfbridge20",
            "disableUnionOutputTypes": true,
            "liftSingleValueMethodReturns": true,
            "packageName": meta.node_package,
            "respectSchemaVersion": true,
        });
        ("nodejs", settings)
    }

    fn read_schema_settings(&self, settings: &Value, meta: &mut Metadata) {
        if let Some(name) = settings["packageName"].as_str() {
            meta.node_package = name.to_owned();
        }
    }

    fn build(&self) -> Build {
        Build { version: "24", feature: "node:1", has_archive: true, ignored: &[] }
    }

    fn templates(&self) -> &'static Templates {
        &TEMPLATES
    }

    fn sdk<'a>(&self, input: Input<'a>) -> Box<dyn Sdk + 'a> {
        Box::new(Node::new(input))
    }

    fn app(&self, program: &Program, name: &str, locals: Vec<Local>) -> App {
        app::write(program, name, locals)
    }
}

struct Node<'a> {
    package: &'a Package,
    usage: Arc<Usage>,
    modules: Vec<Module<'a>>,
    /// By module: whether it, or one within it, has an enum.
    has_enums: Vec<bool>,
    names: Names<'a>,
}

/// A TypeScript file of the SDK. A number is the position of a module.
#[derive(Clone, Copy)]
enum Source {
    Utilities,
    Catalog,
    Index(usize),
    Exports(usize),
    Enums(usize),
    Owner(Owner),
    ConfigIndex,
    TypesIndex,
    InputTypes,
    OutputTypes,
}

impl<'a> Node<'a> {
    fn new(Input { package, usage, namer }: Input<'a>) -> Self {
        let modules = modules(package);
        let has_enums = enums::holders(package, &modules);
        Self { names: Names::new(namer, &usage, &modules), has_enums, package, usage, modules }
    }

    /// Each source, with its path in the package but for `.ts`.
    fn sources(&self) -> Vec<(String, Source)> {
        let mut sources = vec![
            ("utilities".to_owned(), Source::Utilities),
            ("_catalog".to_owned(), Source::Catalog),
            ("types/index".to_owned(), Source::TypesIndex),
            ("types/input".to_owned(), Source::InputTypes),
            ("types/output".to_owned(), Source::OutputTypes),
            ("config/index".to_owned(), Source::ConfigIndex),
            (self.names.path(Owner::Config), Source::Owner(Owner::Config)),
        ];
        for (at, module) in self.modules.iter().enumerate() {
            let folder = &self.names.modules[at].folder;
            if !module.is_config() {
                sources.push((format!("{folder}index"), Source::Index(at)));
                sources.push((format!("{folder}_exports"), Source::Exports(at)));
            }
            sources.extend(self.has_enums[at].then(|| (self.names.modules[at].enums_path(), Source::Enums(at))));
            sources.extend(module.owners().map(|owner| (self.names.path(owner), Source::Owner(owner))));
        }
        sources
    }

    fn render(&self, source: Source, out: &mut Output) -> Result<()> {
        match source {
            Source::Utilities => TEMPLATES.write("utilities.ts", &self.identity(), out),
            Source::Catalog => TEMPLATES.write("catalog.ts", &self.catalog(), out),
            Source::Index(module) => TEMPLATES.write("index.ts", &self.index(module), out),
            Source::Exports(module) => TEMPLATES.write("exports.ts", &self.index(module), out),
            Source::Enums(module) => self.write_enums(module, out),
            Source::Owner(owner) => self.owner_file(owner, out),
            Source::ConfigIndex => TEMPLATES.write("config-index.ts", &self.config_index(), out),
            Source::TypesIndex => TEMPLATES.write("types-index.ts", &self.identity(), out),
            Source::InputTypes => TEMPLATES.write("types.ts", &self.input_aliases(), out),
            Source::OutputTypes => TEMPLATES.write("types.ts", &self.output_aliases(), out),
        }
    }

    fn owner_file(&self, owner: Owner, out: &mut Output) -> Result<()> {
        match owner {
            Owner::Config => TEMPLATES.write("config.ts", &self.config(), out)?,
            Owner::Provider => TEMPLATES.write("resource.ts", &self.resource(None), out)?,
            Owner::Resource(at) => TEMPLATES.write("resource.ts", &self.resource(Some(at)), out)?,
            Owner::Function(at) if self.package.is_provider_function(owner) => {
                TEMPLATES.write("provider-function.ts", &self.provider_function(at), out)?;
            }
            Owner::Function(at) => TEMPLATES.write("function.ts", &self.function(at), out)?,
        }
        self.write_nested(owner, out)
    }

    fn readme(&self) -> Result<Vec<u8>> {
        let example = (!self.package.resources.is_empty()).then(|| self.example(self.package, 0));
        TEMPLATES.render("README.md", &Readme::new(&self.package.meta, crate::sdk::LanguageId::Nodejs, example))
    }
}

impl Sdk for Node<'_> {
    fn files(&self) -> Vec<PlannedFile<'_>> {
        let path = |name: &str| format!("sdk/nodejs/{name}");
        let mut files = vec![
            PlannedFile::generated(path("package.json"), || manifest::package(&self.package.meta)),
            PlannedFile::generated(path("tsconfig.json"), || {
                manifest::tsconfig(self.sources().into_iter().map(|(stem, _)| stem + ".ts").collect())
            }),
            PlannedFile::generated(path("README.md"), || self.readme()),
            PlannedFile::generated(path(".gitignore"), || TEMPLATES.render("gitignore", &self.identity())),
        ];
        let source = |(stem, source)| {
            PlannedFile::streamed(format!("sdk/nodejs/{stem}.ts"), move |out| self.render(source, out))
        };
        files.extend(self.sources().into_iter().map(source));
        files
    }

    fn program(&self, program: &Program) -> String {
        program::print(program, &[self])
    }

    fn names(&self) -> Vec<(Key, Name)> {
        self.names.exceptions.iter().map(Exception::entry).collect()
    }

    fn renames(&self) -> Vec<String> {
        self.names.renames(self.package)
    }
}
