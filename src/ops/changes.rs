//! The changes between two versions of a package, and the version that they call for.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::compat::{self, Api, Bump, Change, Origins, Severity, Version};
use crate::emit::Emitter;
use crate::error::{Error, Result, Status};
use crate::model::Package;
use crate::project::{Language, Project};
use crate::text::Source;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Changes {
    pub bump: Bump,
    pub next_version: Option<semver::Version>,
    #[serde(skip)]
    pub last_version: Option<semver::Version>,
    pub counts: BTreeMap<Severity, usize>,
    pub changes: Vec<Change>,
}

impl Changes {
    /// `last_version` is that of the old package.
    pub fn new(changes: Vec<Change>, last_version: Option<&str>) -> Self {
        let count = |severity| (severity, changes.iter().filter(|change| change.severity == severity).count());
        let last_version = last_version.and_then(|text| text.trim_start_matches('v').parse().ok());
        let counts = Severity::ALL.map(count).into();
        let bump = Bump::needed_for(&changes);
        Self { bump: Bump::None, next_version: None, last_version, counts, changes }.at_least(bump)
    }

    pub fn at_least(mut self, bump: Bump) -> Self {
        self.bump = self.bump.max(bump);
        self.next_version = self.last_version.as_ref().and_then(|last| self.bump.after(last));
        self
    }

    pub fn breaking(&self) -> usize {
        self.counts[&Severity::Breaking]
    }

    pub fn status(&self) -> Status {
        if self.breaking() > 0 { Status::Breaking } else { Status::Done }
    }
}

/// The package as its schema publishes it.
pub fn planned_version(project: &Project, package: &Package) -> Result<Version> {
    let text =
        String::from_utf8(Emitter::new(project, package).schema()?).map_err(|error| Error::new(error.to_string()))?;
    let mut api = Api::parse(&Source { name: "schema.json".to_owned(), text })?;
    api.without_go = !package.meta.languages.contains(&Language::Go);
    Ok(Version { api, origins: Some(Origins::of(package)) })
}

/// The changes from `old` to the package.
pub fn changes_since(old: &Version, project: &Project, package: &Package) -> Result<Changes> {
    Ok(Changes::new(compat::diff(old, &planned_version(project, package)?), old.api.version.as_deref()))
}
