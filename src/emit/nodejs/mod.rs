//! The Node SDK: TypeScript, with one file for each resource and function, which also holds its nested types.

mod entities;
mod example;
mod indexes;
mod manifest;
mod names;
mod syntax;
mod types;

use std::sync::LazyLock;

use include_dir::include_dir;
use serde::Serialize;

use self::names::Names;
use super::dynamic::text::Readme;
use super::dynamic::{Marked, Outline};
use super::sdk::Sdk;
use super::templates::Templates;
use crate::error::Result;
use crate::model::{Owner, Package};
use crate::plan::PlannedFile;

static TEMPLATES: LazyLock<Templates> =
    LazyLock::new(|| Templates::load(&include_dir!("$CARGO_MANIFEST_DIR/sdk-templates/nodejs")));

pub fn sdk(package: &Package) -> Box<dyn Sdk + '_> {
    let outline = Outline::new(package);
    Box::new(Node { names: Names::new(package, &outline), package, outline })
}

fn source_file(template: &str, view: &impl Serialize) -> Result<Vec<u8>> {
    TEMPLATES.render(template, &Marked::new(view))
}

struct Node<'a> {
    package: &'a Package,
    outline: Outline,
    names: Names<'a>,
}

/// A TypeScript file of the SDK. A number is the position of a module.
#[derive(Clone, Copy)]
enum Source {
    Utilities,
    Catalog,
    Index(usize),
    Exports(usize),
    Owner(Owner),
    ConfigIndex,
    TypesIndex,
    InputTypes,
    OutputTypes,
}

impl Node<'_> {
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
        for (at, module) in self.outline.modules.iter().enumerate() {
            let folder = &self.names.modules[at].folder;
            sources.push((format!("{folder}index"), Source::Index(at)));
            sources.push((format!("{folder}_exports"), Source::Exports(at)));
            sources.extend(module.owners().map(|owner| (self.names.path(owner), Source::Owner(owner))));
        }
        sources
    }

    fn render(&self, source: Source) -> Result<Vec<u8>> {
        match source {
            Source::Utilities => source_file("utilities.ts", &self.identity()),
            Source::Catalog => source_file("catalog.ts", &self.catalog()),
            Source::Index(module) => source_file("index.ts", &self.index(module)),
            Source::Exports(module) => source_file("exports.ts", &self.index(module)),
            Source::Owner(Owner::Config) => source_file("config.ts", &self.config()),
            Source::Owner(Owner::Function(at)) => source_file("function.ts", &self.function(at)),
            Source::Owner(Owner::Resource(at)) => source_file("resource.ts", &self.resource(Some(at))),
            Source::Owner(Owner::Provider) => source_file("resource.ts", &self.resource(None)),
            Source::ConfigIndex => source_file("config-index.ts", &self.config_index()),
            Source::TypesIndex => source_file("types-index.ts", &self.identity()),
            Source::InputTypes => source_file("types.ts", &self.input_aliases()),
            Source::OutputTypes => source_file("types.ts", &self.output_aliases()),
        }
    }

    fn readme(&self) -> Result<Vec<u8>> {
        let example = (!self.package.resources.is_empty()).then(|| self.program(0));
        TEMPLATES.render("README.md", &Readme::new(&self.package.meta, &self.package.meta.node_package, example))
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
        let source =
            |(stem, source)| PlannedFile::generated(format!("sdk/nodejs/{stem}.ts"), move || self.render(source));
        files.extend(self.sources().into_iter().map(source));
        files
    }

    fn example(&self, resource: usize) -> String {
        self.program(resource)
    }

    fn renames(&self) -> Vec<String> {
        self.names.renames.iter().map(|rename| format!("In Node, {rename}")).collect()
    }
}
