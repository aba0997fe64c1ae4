//! What the project remembers of upstream, so that generating needs nothing else.

use std::path::Path;

use crate::error::{Error, Result};
use crate::terraform::docs::Docs;
use crate::terraform::{self, MAX_SCHEMA_BYTES, Provider};
use crate::text::Source;

const RESTORE_HINT: &str = "this file is tfbridge's copy of upstream: restore it from version control";

#[derive(Clone, Debug)]
pub struct Snapshot {
    pub provider: Provider,
    /// Upstream's go.mod, in a linked project.
    pub go_mod: Option<String>,
    pub docs: Docs,
}

impl Snapshot {
    pub const SCHEMA: &str = ".tfbridge/upstream-schema.json";
    pub const GO_MOD: &str = ".tfbridge/upstream-go.mod";
    pub const DOCS: &str = ".tfbridge/upstream-docs.json";

    pub fn new(provider: Provider) -> Self {
        Self { provider, go_mod: None, docs: Docs::default() }
    }

    pub fn read(root: &Path) -> Result<Self> {
        Self::read_files(root).map_err(|error| Error { hints: vec![RESTORE_HINT.to_owned()], ..error })
    }

    fn read_files(root: &Path) -> Result<Self> {
        let read = |name: &str| Source::read(&root.join(name), MAX_SCHEMA_BYTES);
        let optional = |name: &str| root.join(name).exists().then(|| read(name)).transpose();
        let docs = optional(Self::DOCS)?.map(|source| {
            serde_json::from_str(&source.text).map_err(|error| Error::new(error.to_string()).at(source.name))
        });
        Ok(Self {
            provider: terraform::parse(&read(Self::SCHEMA)?, None)?,
            go_mod: optional(Self::GO_MOD)?.map(|source| source.with_lf().text),
            docs: docs.transpose()?.unwrap_or_default(),
        })
    }
}
