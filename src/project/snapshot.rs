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
use crate::terraform::facts::Facts;
use crate::terraform::{self, MAX_SCHEMA_BYTES, Provider};
use crate::text::Source;

const RESTORE_HINT: &str = "this file is tfbridge's copy of upstream: restore it from version control";

#[derive(Clone, Debug)]
pub struct Snapshot {
    pub provider: Provider,
    /// The release that the schema came from, if it was named. The config's pin can be edited away from it.
    pub version: Option<semver::Version>,
    /// Whether the schema has since been replaced by one whose release was not named.
    pub superseded: bool,
    /// Upstream's go.mod, in a linked project.
    pub go_mod: Option<String>,
    pub docs: Docs,
    /// What the executable told when it was asked. Empty if it was not.
    pub facts: Facts,
}

/// The content of [`Snapshot::RELEASE`].
#[derive(Serialize, Deserialize)]
struct Release {
    version: semver::Version,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    superseded: bool,
}

impl Snapshot {
    pub const RELEASE: &str = ".tfbridge/upstream.json";
    pub const SCHEMA: &str = ".tfbridge/upstream-schema.json";
    pub const GO_MOD: &str = ".tfbridge/upstream-go.mod";
    pub const DOCS: &str = ".tfbridge/upstream-docs.json";
    pub const FACTS: &str = ".tfbridge/upstream-facts.json";

    pub fn new(provider: Provider) -> Self {
        Self {
            provider,
            version: None,
            superseded: false,
            go_mod: None,
            docs: Docs::default(),
            facts: Facts::default(),
        }
    }

    /// `stand_in` takes the place of a stored schema that is lost.
    pub fn read(root: &Path, stand_in: Option<Provider>) -> Result<Self> {
        Self::read_files(root, stand_in).map_err(|error| Error { hints: vec![RESTORE_HINT.to_owned()], ..error })
    }

    pub fn read_schema(root: &Path) -> Result<Provider> {
        terraform::parse(&Source::read(&root.join(Self::SCHEMA), MAX_SCHEMA_BYTES)?, None)
    }

    fn read_files(root: &Path, stand_in: Option<Provider>) -> Result<Self> {
        let release: Option<Release> = read_json_part(root, Self::RELEASE)?;
        Ok(Self {
            provider: stand_in.map_or_else(|| Self::read_schema(root), Ok)?,
            superseded: release.as_ref().is_some_and(|release| release.superseded),
            version: release.map(|release| release.version),
            go_mod: read_part(root, Self::GO_MOD)?.map(|source| source.with_lf().text),
            facts: read_json_part(root, Self::FACTS)?.unwrap_or_default(),
            docs: read_json_part(root, Self::DOCS)?.unwrap_or_default(),
        })
    }

    /// A file for each part that the snapshot has.
    pub fn files(&self) -> Vec<PlannedFile<'_>> {
        let schema = Content::Input(Box::new(|out| self.provider.write_json(out)));
        let mut files = vec![PlannedFile { path: Self::SCHEMA.to_owned(), content: schema }];
        if let Some(version) = &self.version {
            let release = Release { version: version.clone(), superseded: self.superseded };
            files.push(PlannedFile::input(Self::RELEASE, move || json::pretty(&release)));
        }
        if let Some(go_mod) = &self.go_mod {
            files.push(PlannedFile::input(Self::GO_MOD, || Ok(go_mod.clone().into_bytes())));
        }
        if !self.docs.is_empty() {
            files.push(PlannedFile::input(Self::DOCS, || json::outlined(&self.docs, 4)));
        }
        if !self.facts.is_empty() {
            files.push(PlannedFile::input(Self::FACTS, || json::outlined(&self.facts, 4)));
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
