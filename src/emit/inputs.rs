//! The files that a project is computed from, and the config's JSON Schema for editors.

use crate::json;
use crate::plan::{Content, PlannedFile};
use crate::project::{CONFIG, Config, LOCK, Project, Snapshot};

pub fn files(project: &Project) -> Vec<PlannedFile<'_>> {
    let snapshot = &project.snapshot;
    let mut files = vec![
        PlannedFile {
            path: Snapshot::SCHEMA.to_owned(),
            content: Content::Input(Box::new(|out| snapshot.provider.write_json(out))),
        },
        PlannedFile::input(CONFIG, || Ok(project.config.text().into())),
        PlannedFile::input(LOCK, || project.lock.to_toml().map(String::into_bytes)),
        PlannedFile::generated(".tfbridge/config.schema.json", || {
            let generator = schemars::generate::SchemaSettings::draft07().into_generator();
            json::pretty(&generator.into_root_schema_for::<Config>())
        }),
    ];
    if let Some(go_mod) = &snapshot.go_mod {
        files.push(PlannedFile::input(Snapshot::GO_MOD, || Ok(go_mod.clone().into_bytes())));
    }
    if !snapshot.docs.is_empty() {
        files.push(PlannedFile::input(Snapshot::DOCS, || json::outlined(&snapshot.docs, 4)));
    }
    files
}
