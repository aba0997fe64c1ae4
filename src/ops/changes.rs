//! The changes between two versions of a package, and the version that they call for.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::compat::{Baseline, Bump, Change, Severity};
use crate::error::{Result, Status};
use crate::model::Package;
use crate::project::Project;

/// What the bump counts.
#[derive(Clone, PartialEq, Eq)]
pub enum Basis {
    /// The changes that are listed.
    Listed,
    /// Those too, for want of a recorded release. No bump is recommended.
    NothingReleased,
    /// All changes since the last release. `enough` is the package's version, if that is high enough for them.
    LastRelease { enough: Option<semver::Version> },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Changes {
    pub bump: Bump,
    pub next_version: Option<semver::Version>,
    #[serde(skip)]
    pub last_version: Option<semver::Version>,
    /// The version of the last recorded release, where the bump counts from that.
    pub released: Option<semver::Version>,
    #[serde(skip)]
    pub basis: Basis,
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
        Self {
            bump: Bump::None,
            next_version: None,
            last_version,
            released: None,
            basis: Basis::Listed,
            counts,
            changes,
        }
        .at_least(bump)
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

/// The changes from `old` to the package.
pub fn changes_since(old: &Baseline, project: &Project, package: &Package) -> Result<Changes> {
    let version = package.meta.version.to_string();
    Ok(Changes::new(old.changes(project, package)?, if old.is_current() { Some(&version) } else { old.version() }))
}
