//! From the model to files, as data. An emitter never sees Terraform's JSON and never invents a Pulumi name.

mod examples;
pub mod go_module;
mod inputs;
mod plugin;
mod repo;

use std::sync::OnceLock;

use rayon::prelude::*;

pub use self::examples::{EXAMPLES, example_count};
pub use self::repo::{EXAMPLE, REGISTRY_PAGE};
use crate::error::Result;
use crate::model::Package;
use crate::plan::{Content, Output, PlannedFile};
use crate::project::Project;
use crate::published;
use crate::pulumi::schema;
use crate::sdk::{Sdks, StatedNames};
use crate::templates;

/// Lists every name that differs from the usual rule.
pub const RENAMES: &str = ".tfbridge/renames.txt";

pub struct Emitter<'a> {
    project: &'a Project,
    package: &'a Package,
    sdks: Sdks<'a>,
    renames: OnceLock<Vec<String>>,
    record: OnceLock<Vec<u8>>,
}

impl<'a> Emitter<'a> {
    pub fn new(project: &'a Project, package: &'a Package) -> Self {
        Self {
            project,
            package,
            sdks: Sdks::new(package, &project.lock.kept.sdks),
            renames: OnceLock::new(),
            record: OnceLock::new(),
        }
    }

    /// The names in the Pulumi schema that differ from the usual rule.
    pub fn schema_renames(&self) -> Vec<String> {
        [self.package.renames.clone(), StatedNames::new(self.package).renames].concat()
    }

    /// The Pulumi schema.
    pub fn schema(&self) -> Result<Vec<u8>> {
        Output::collect(|out| schema::render(self.package, &self.sdks, out))
    }

    /// The record of what the project publishes.
    pub fn record(&self) -> Result<&[u8]> {
        if let Some(record) = self.record.get() {
            return Ok(record);
        }
        let record = published::render(self.project, self.package, self.sdks.names())?;
        Ok(self.record.get_or_init(|| record))
    }

    /// The schema's renames, then each language's.
    pub fn renames(&self) -> &[String] {
        self.renames.get_or_init(|| {
            let mut renames = self.schema_renames();
            renames.par_extend(self.sdks.par_iter().flat_map_iter(|(_, sdk)| sdk.renames()));
            renames
        })
    }

    /// Every file of the project, its inputs too.
    pub fn files(&self) -> Result<Vec<PlannedFile<'_>>> {
        let (project, package) = (self.project, self.package);
        let (repo, (sdks, renames)) = rayon::join(
            || repo::files(project, package, &self.sdks),
            || (self.sdks.par_iter().map(|(_, sdk)| sdk.files()).collect::<Vec<_>>(), self.renames()),
        );
        let schema = move |out: &mut Output| schema::render(package, &self.sdks, out);
        let mut files = vec![PlannedFile::streamed(format!("{}/schema.json", package.meta.plugin_dir()), schema)];
        let record = Content::Input(Box::new(|out| self.record().map(|record| out.push(record))));
        files.push(PlannedFile { path: published::PATH.to_owned(), content: record });
        files.extend(inputs::files(project));
        files.extend(plugin::files(project, package)?);
        files.extend(go_module::files(project, package)?);
        files.extend(repo?);
        files.extend(examples::file(package));
        files.extend(sdks.into_iter().flatten());
        if !renames.is_empty() {
            files.push(PlannedFile::generated(RENAMES, move || Ok((renames.join("\n") + "\n").into_bytes())));
        }
        Ok(files)
    }
}
