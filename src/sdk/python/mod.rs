//! The Python SDK: one file for each resource and function, which also holds its nested types.

mod app;
mod classes;
mod entities;
mod enums;
mod fields;
mod indexes;
mod manifest;
mod names;
mod positions;
mod program;
mod syntax;
mod types;

use std::sync::{Arc, LazyLock};

use include_dir::include_dir;
use serde_json::{Value, json};

use self::indexes::Exported;
use self::names::Names;
use self::types::File;
use crate::error::Result;
use crate::model::program::Program;
use crate::model::{Metadata, Owner, Package, Usage};
use crate::plan::{Output, PlannedFile};
use crate::sdk::app::{App, Local};
use crate::sdk::language::{Build, Input, Language, Sdk};
use crate::sdk::markdown::Readme;
use crate::sdk::modules::{Module, modules};
use crate::sdk::names::{Key, Name};
use crate::sdk::plugin_record::PluginRecord;
use crate::templates::Templates;

static TEMPLATES: LazyLock<Templates> =
    LazyLock::new(|| Templates::load(&include_dir!("$CARGO_MANIFEST_DIR/sdk-templates/python")));

pub struct PythonLanguage;

impl Language for PythonLanguage {
    fn name(&self) -> &'static str {
        "python"
    }

    fn label(&self) -> &'static str {
        "Python"
    }

    fn package_name(&self, meta: &Metadata) -> String {
        meta.python_package.clone()
    }

    fn install(&self, meta: &Metadata) -> (&'static str, String) {
        ("pip install", self.package_name(meta))
    }

    fn schema_settings(&self, meta: &Metadata) -> (&'static str, Value) {
        let settings = json!({
            "compatibility": "tfbridge20",
            "packageName": meta.python_package,
            "pyproject": { "enabled": true },
            "respectSchemaVersion": true,
        });
        ("python", settings)
    }

    fn read_schema_settings(&self, settings: &Value, meta: &mut Metadata) {
        if let Some(name) = settings["packageName"].as_str() {
            meta.python_package = name.to_owned();
        }
    }

    fn build(&self) -> Build {
        Build { version: "3.14", feature: "python:1", has_archive: true, ignored: &[] }
    }

    fn templates(&self) -> &'static Templates {
        &TEMPLATES
    }

    fn sdk<'a>(&self, input: Input<'a>) -> Box<dyn Sdk + 'a> {
        Box::new(Python::new(input))
    }

    fn app(&self, program: &Program, _: &str, locals: Vec<Local>) -> App {
        app::write(program, locals)
    }
}

struct Python<'a> {
    package: &'a Package,
    usage: Arc<Usage>,
    modules: Vec<Module<'a>>,
    names: Names<'a>,
}

impl<'a> Python<'a> {
    fn new(Input { package, usage, namer }: Input<'a>) -> Self {
        let modules = modules(package);
        Self { names: Names::new(namer, &usage, &modules), package, usage, modules }
    }

    fn owner_file(&self, owner: Owner, out: &mut Output) -> Result<()> {
        let file = File::new(self, owner);
        match owner {
            Owner::Config => TEMPLATES.write("header.py", &file.header(), out)?,
            Owner::Provider => file.write_resource(None, out)?,
            Owner::Resource(at) => file.write_resource(Some(at), out)?,
            Owner::Function(at) => TEMPLATES.write("function.py", &file.function(at), out)?,
        }
        let types = self.package.types_of(owner).iter();
        TEMPLATES.stamp_all("nested.py", types.map(|&id| file.nested(id)), out)?;
        if let Some(module) = self.config_module().filter(|_| owner == Owner::Config) {
            TEMPLATES.write("imports.py", &self.index(module, Exported::Outputs), out)?;
        }
        file.shared_types().map_or(Ok(()), |imports| TEMPLATES.write("shared.py", &imports, out))
    }

    /// The position of the module that shares its folder with the configuration, if there is one.
    fn config_module(&self) -> Option<usize> {
        self.modules.iter().position(Module::is_config)
    }

    /// The settings, and then the names of that module.
    fn config_index(&self, template: &str, out: &mut Output) -> Result<()> {
        TEMPLATES.write(template, &self.config(), out)?;
        self.config_module()
            .map_or(Ok(()), |at| TEMPLATES.write("imports.py", &self.index(at, Exported::Entities), out))
    }

    fn readme(&self) -> Result<Vec<u8>> {
        let example = (!self.package.resources.is_empty()).then(|| self.example(self.package, 0));
        TEMPLATES.render("README.md", &Readme::new(&self.package.meta, crate::sdk::LanguageId::Python, example))
    }

    fn module_files<'s>(&'s self, at: usize, module: &'s Module, files: &mut Vec<PlannedFile<'s>>) {
        let path = |name: &str| self.path(&self.names.modules[at], name);
        if module.enums(self.package).next().is_some() {
            files.push(PlannedFile::streamed(path("_enums.py"), move |out| self.write_enums(module, out)));
        }
        for exported in self.indexes(module).into_iter().filter(|&it| it == Exported::Inputs || !module.is_config()) {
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
        format!("sdk/python/{}/{}{slash}{name}", self.package.meta.python_package, module.replace('.', "/"))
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
            PlannedFile::streamed(self.path("config", "__init__.py"), |out| self.config_index("config.py", out)),
            PlannedFile::streamed(self.path("config", "__init__.pyi"), |out| self.config_index("config.pyi", out)),
            PlannedFile::streamed(self.path("config", "outputs.py"), |out| self.owner_file(Owner::Config, out)),
        ];
        for (at, module) in self.modules.iter().enumerate() {
            self.module_files(at, module, &mut files);
        }
        files
    }

    fn program(&self, program: &Program) -> String {
        program::print(program, &[self])
    }

    fn names(&self) -> Vec<(Key, Name)> {
        self.names.entries()
    }

    fn renames(&self) -> Vec<String> {
        self.names.renames()
    }
}
