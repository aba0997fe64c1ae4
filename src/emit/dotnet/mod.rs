//! The .NET SDK: a namespace per module, and a file per resource or function with the types that it owns.

mod classes;
mod example;
mod names;
mod project;
mod types;
mod view;
mod xml;

use std::borrow::Cow;
use std::sync::LazyLock;

use ahash::HashMap;
use include_dir::{Dir, include_dir};
use rayon::prelude::*;

use self::names::{Holder, Names, identifier};
use super::curly;
use super::curly::listing::{Layout, Listing};
use super::file_names::FileNames;
use super::sdk::Sdk;
use super::templates::Templates;
use crate::error::Result;
use crate::model::{Doc, Owner, Package, Token, TypeId};
use crate::plan::{Output, PlannedFile};

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/sdk-templates/dotnet");
static TEMPLATES: LazyLock<Templates> = LazyLock::new(|| Templates::load(&SOURCES));

const FOLDER: &str = "sdk/dotnet";

pub fn sdk(package: &Package) -> Box<dyn Sdk + '_> {
    Box::new(Dotnet::new(package))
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
    fn new(package: &'a Package) -> Self {
        let namespace = format!("{}.{}", package.meta.dotnet_root_namespace, package.meta.dotnet_name);
        // The build leaves out whatever is in its own two folders.
        let mut folders = FileNames::reserving(["bin", "obj"]);
        let modules = curly::modules(package).into_iter().map(|module| {
            let name = names::namespace(&package.meta, module);
            (
                module,
                Folder { path: format!("{FOLDER}/{}", folders.claim(&name)), namespace: format!("{namespace}.{name}") },
            )
        });
        let modules = modules.collect();
        let resources =
            package.resources.iter().enumerate().map(|(index, it)| (it.token.name.as_str(), index)).collect();
        Self {
            package,
            names: Names::new(package),
            root: Folder { path: FOLDER.to_owned(), namespace },
            modules,
            resources,
        }
    }

    fn folder(&self, module: &str) -> &Folder {
        self.modules.get(module).unwrap_or(&self.root)
    }

    /// The classes of the resource with this index, or else of the provider.
    fn resource_holder(&self, index: Option<usize>) -> Holder<'_> {
        match index {
            Some(index) => {
                Holder { classes: vec![(&self.names.resources[index], " Args State")], members: &["Get", "Id", "Urn"] }
            }
            None => Holder { classes: vec![("Provider", " Args")], members: &["Id", "TerraformConfig", "Urn"] },
        }
    }

    fn function_holder(&self, index: usize) -> Holder<'_> {
        Holder { classes: vec![(&self.names.functions[index], "Args InvokeArgs Result")], members: &[] }
    }

    fn config_holder() -> Holder<'static> {
        Holder { classes: Vec::new(), members: &["Config", "Types"] }
    }

    fn type_holder(&self, id: TypeId) -> Holder<'_> {
        let names = &self.names.types[id.0];
        let (inputs, output) = match self.package[id].owner {
            Owner::Function(_) => ("Args InputArgs", "Result"),
            _ => ("Args GetArgs", ""),
        };
        let classes = names.input.as_deref().map(|name| (name, inputs)).into_iter();
        Holder { classes: classes.chain(names.output.as_deref().map(|name| (name, output))).collect(), members: &[] }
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
        listing.finish()
    }

    fn example(&self, resource: usize) -> String {
        example::program(self, resource)
    }

    fn renames(&self) -> Vec<String> {
        let package = self.package;
        let mut renames = self.names.renames(package);
        renames.extend(Self::config_holder().renames("Config", &package.config));
        renames.extend(self.resource_holder(None).renames("Provider", &package.provider.properties));
        for (index, it) in package.resources.iter().enumerate() {
            renames.extend(self.resource_holder(Some(index)).renames(&it.token.name, &it.properties));
        }
        for (index, it) in package.functions.iter().enumerate() {
            renames.extend(self.function_holder(index).renames(&it.token.name, &it.properties));
        }
        let types = package.types.par_iter().enumerate();
        renames.par_extend(
            types.flat_map_iter(|(id, it)| self.type_holder(TypeId(id)).renames(&it.token.name, &it.properties)),
        );
        renames
    }
}
