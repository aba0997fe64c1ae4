//! The Python SDK: one file for each resource and function, which also holds its nested types.

mod classes;
mod entities;
mod example;
mod fields;
mod indexes;
mod manifest;
mod names;
mod syntax;
mod types;

use std::sync::LazyLock;

use include_dir::include_dir;

use self::indexes::Exported;
use self::names::Names;
use self::types::File;
use super::dynamic::text::Readme;
use super::dynamic::{Module, Outline};
use super::sdk::{PluginRecord, Sdk};
use super::templates::Templates;
use crate::error::Result;
use crate::model::{Owner, Package};
use crate::plan::{Output, PlannedFile};

static TEMPLATES: LazyLock<Templates> =
    LazyLock::new(|| Templates::load(&include_dir!("$CARGO_MANIFEST_DIR/sdk-templates/python")));

pub fn sdk(package: &Package) -> Box<dyn Sdk + '_> {
    let outline = Outline::new(package);
    Box::new(Python { names: Names::new(package, &outline), package, outline })
}

struct Python<'a> {
    package: &'a Package,
    outline: Outline,
    names: Names<'a>,
}

impl Python<'_> {
    fn owner_file(&self, owner: Owner, out: &mut Output) -> Result<()> {
        let file = File::new(self, owner);
        match owner {
            Owner::Config => TEMPLATES.write("header.py", &file.header(), out)?,
            Owner::Provider => file.write_resource(None, out)?,
            Owner::Resource(at) => file.write_resource(Some(at), out)?,
            Owner::Function(at) => TEMPLATES.write("function.py", &file.function(at), out)?,
        }
        let types = Module::types_of(self.package, owner).iter();
        TEMPLATES.stamp_all("nested.py", types.map(|&id| file.nested(id)), out)?;
        file.shared_types().map_or(Ok(()), |imports| TEMPLATES.write("shared.py", &imports, out))
    }

    fn readme(&self) -> Result<Vec<u8>> {
        let example = (!self.package.resources.is_empty()).then(|| self.program(0));
        TEMPLATES.render("README.md", &Readme::new(&self.package.meta, &self.package.meta.python_package, example))
    }

    fn module_files<'s>(&'s self, at: usize, module: &'s Module, files: &mut Vec<PlannedFile<'s>>) {
        let path = |name: &str| self.path(&self.names.modules[at], name);
        for exported in self.indexes(module) {
            let stem = match exported {
                Exported::Entities => "__init__",
                Exported::Inputs => "_inputs",
                Exported::Outputs => "outputs",
            };
            for (suffix, template) in [("py", "index.py"), ("pyi", "index.pyi")] {
                let render = move |out: &mut Output| TEMPLATES.write(template, &self.index(at, exported), out);
                files.push(PlannedFile::streamed(path(&format!("{stem}.{suffix}")), render));
            }
        }
        files.extend(module.owners().map(|owner| {
            PlannedFile::streamed(path(&format!("{}.py", self.names.stem(owner))), move |out| {
                self.owner_file(owner, out)
            })
        }));
    }

    /// `module` is empty for the root.
    fn path(&self, module: &str, name: &str) -> String {
        let slash = if module.is_empty() { "" } else { "/" };
        format!("sdk/python/{}/{module}{slash}{name}", self.package.meta.python_package)
    }
}

impl Sdk for Python<'_> {
    fn files(&self) -> Vec<PlannedFile<'_>> {
        let meta = &self.package.meta;
        let mut files = vec![
            PlannedFile::generated("sdk/python/pyproject.toml", || manifest::pyproject(meta, &self.names.modules[1..])),
            PlannedFile::generated("sdk/python/README.md", || self.readme()),
            PlannedFile::generated("sdk/python/.gitignore", || TEMPLATES.render("gitignore", &self.identity())),
            PlannedFile::generated(self.path("", "py.typed"), || Ok(Vec::new())),
            PlannedFile::generated(self.path("", "pulumi-plugin.json"), || PluginRecord::new(meta).render()),
            PlannedFile::generated(self.path("", "_utilities.py"), || {
                TEMPLATES.render("utilities.py", &self.identity())
            }),
            PlannedFile::generated(self.path("config", "__init__.py"), || {
                TEMPLATES.render("config.py", &self.config())
            }),
            PlannedFile::generated(self.path("config", "__init__.pyi"), || {
                TEMPLATES.render("config.pyi", &self.config())
            }),
            PlannedFile::streamed(self.path("config", "outputs.py"), |out| self.owner_file(Owner::Config, out)),
        ];
        for (at, module) in self.outline.modules.iter().enumerate() {
            self.module_files(at, module, &mut files);
        }
        files
    }

    fn example(&self, resource: usize) -> String {
        self.program(resource)
    }

    fn renames(&self) -> Vec<String> {
        let properties = fields::renames(self.package);
        self.names.renames.iter().chain(&properties).map(|rename| format!("In Python, {rename}")).collect()
    }
}
