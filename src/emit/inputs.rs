//! The files that a project is computed from, and the config's JSON Schema for editors.

use crate::json;
use crate::plan::PlannedFile;
use crate::project::{CONFIG, Config, LOCK, Project};

pub fn files(project: &Project) -> Vec<PlannedFile<'_>> {
    let mut files = vec![
        PlannedFile::input(CONFIG, || Ok(project.config.text().into())),
        PlannedFile::input(LOCK, || project.lock.to_toml().map(String::into_bytes)),
        PlannedFile::generated(".tfbridge/config.schema.json", || {
            let generator = schemars::generate::SchemaSettings::draft07().into_generator();
            json::pretty(&generator.into_root_schema_for::<Config>())
        }),
    ];
    files.extend(project.snapshot.files());
    files
}
