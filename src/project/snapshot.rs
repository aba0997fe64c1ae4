//! What the project remembers of upstream, so that generating needs nothing else.
//!
//! Each part is a file of its own under `.tfbridge`, and all but the schema may be absent. The lock's `format` covers them.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::json;
use crate::plan::{Content, PlannedFile};
use crate::terraform::docs::Docs;
use crate::terraform::{self, MAX_SCHEMA_BYTES, Provider};
use crate::text::Source;

const RESTORE_HINT: &str = "this file is tfbridge's copy of upstream: restore it from version control";

#[derive(Clone, Debug)]
pub struct Snapshot {
    pub provider: Provider,
    /// The release that the schema came from, if it was named. The config's pin can be edited away from it.
    pub version: Option<semver::Version>,
    /// Upstream's go.mod, in a linked project.
    pub go_mod: Option<String>,
    pub docs: Docs,
}

/// The content of [`Snapshot::RELEASE`].
#[derive(Serialize, Deserialize)]
struct Release {
    version: semver::Version,
}

impl Snapshot {
    pub const RELEASE: &str = ".tfbridge/upstream.json";
    pub const SCHEMA: &str = ".tfbridge/upstream-schema.json";
    pub const GO_MOD: &str = ".tfbridge/upstream-go.mod";
    pub const DOCS: &str = ".tfbridge/upstream-docs.json";

    pub fn new(provider: Provider) -> Self {
        Self { provider, version: None, go_mod: None, docs: Docs::default() }
    }

    pub fn read(root: &Path) -> Result<Self> {
        Self::read_files(root).map_err(|error| Error { hints: vec![RESTORE_HINT.to_owned()], ..error })
    }

    fn read_files(root: &Path) -> Result<Self> {
        Ok(Self {
            provider: terraform::parse(&Source::read(&root.join(Self::SCHEMA), MAX_SCHEMA_BYTES)?, None)?,
            version: read_json_part(root, Self::RELEASE)?.map(|release: Release| release.version),
            go_mod: read_part(root, Self::GO_MOD)?.map(|source| source.with_lf().text),
            docs: read_json_part(root, Self::DOCS)?.unwrap_or_default(),
        })
    }

    /// A file for each part that the snapshot has.
    pub fn files(&self) -> Vec<PlannedFile<'_>> {
        let schema = Content::Input(Box::new(|out| self.provider.write_json(out)));
        let mut files = vec![PlannedFile { path: Self::SCHEMA.to_owned(), content: schema }];
        if let Some(version) = &self.version {
            files.push(PlannedFile::input(Self::RELEASE, || json::pretty(&Release { version: version.clone() })));
        }
        if let Some(go_mod) = &self.go_mod {
            files.push(PlannedFile::input(Self::GO_MOD, || Ok(go_mod.clone().into_bytes())));
        }
        if !self.docs.is_empty() {
            files.push(PlannedFile::input(Self::DOCS, || json::outlined(&self.docs, 4)));
        }
        files
    }
}

fn read_part(root: &Path, name: &str) -> Result<Option<Source>> {
    let path = root.join(name);
    path.exists().then(|| Source::read(&path, MAX_SCHEMA_BYTES)).transpose()
}

fn read_json_part<T: DeserializeOwned>(root: &Path, name: &str) -> Result<Option<T>> {
    let parse = |source: Source| {
        serde_json::from_str(&source.text).map_err(|error| Error::new(error.to_string()).at(source.name))
    };
    read_part(root, name)?.map(parse).transpose()
}
