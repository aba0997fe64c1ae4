//! From the model to files, as data. An emitter never sees Terraform's JSON and never invents a Pulumi name.

mod curly;
mod dotnet;
mod dynamic;
mod file_names;
mod go;
pub mod go_module;
mod inputs;
mod nodejs;
mod plugin;
mod python;
mod repo;
mod schema;
mod sdk;
mod templates;

use rayon::prelude::*;

use crate::error::Result;
use crate::model::Package;
use crate::plan::PlannedFile;
use crate::project::{Language, Project};
use sdk::Sdk;

/// Lists every name that differs from the usual rule.
pub const RENAMES: &str = ".tfbridge/renames.txt";

pub struct Emitter<'a> {
    project: &'a Project,
    package: &'a Package,
    sdks: Vec<(Language, Box<dyn Sdk + 'a>)>,
}

impl<'a> Emitter<'a> {
    pub fn new(project: &'a Project, package: &'a Package) -> Self {
        let sdk = |&language: &Language| {
            let sdk = match language {
                Language::Nodejs => nodejs::sdk(package),
                Language::Python => python::sdk(package),
                Language::Dotnet => dotnet::sdk(package),
                Language::Go => go::sdk(package),
            };
            (language, sdk)
        };
        Self { project, package, sdks: package.meta.languages.par_iter().map(sdk).collect() }
    }

    /// The Pulumi schema.
    pub fn schema(&self) -> Result<Vec<u8>> {
        schema::render(self.package, &self.sdks)
    }

    /// The model's renames, then each language's.
    pub fn renames(&self) -> Vec<String> {
        self.package.renames.iter().cloned().chain(self.sdks.iter().flat_map(|(_, sdk)| sdk.renames())).collect()
    }

    /// Every file of the project, its inputs too.
    pub fn files(&self) -> Result<Vec<PlannedFile<'_>>> {
        let (project, package) = (self.project, self.package);
        let mut files =
            vec![PlannedFile::generated(format!("{}/schema.json", package.meta.plugin_dir()), || self.schema())];
        files.extend(inputs::files(project));
        files.extend(plugin::files(project, package)?);
        files.extend(go_module::files(project, package)?);
        files.extend(repo::files(project, package, &self.sdks)?);
        files.extend(self.sdks.iter().flat_map(|(_, sdk)| sdk.files()));
        let renames = self.renames();
        if !renames.is_empty() {
            files.push(PlannedFile::generated(RENAMES, move || Ok((renames.join("\n") + "\n").into_bytes())));
        }
        Ok(files)
    }
}
