//! What a project last generated, which a new run keeps what it can of and is judged against.

use std::path::Path;

use super::history::record_renames;
use super::{Change, diff, names};
use crate::error::Result;
use crate::model::{self, Package, Unmatched};
use crate::project::Project;
use crate::published::Published;

/// Usually one version. After a merge conflict it has each branch's, and none if nothing changes.
#[derive(Default)]
pub struct Baseline(Vec<Published>);

impl From<Published> for Baseline {
    fn from(published: Published) -> Self {
        Self(vec![published])
    }
}

impl Baseline {
    /// `planned` is the record that the project gives now.
    pub fn read(root: &Path, project: &Project, planned: &[u8]) -> Result<Self> {
        Published::before(root, project, planned).map(Self)
    }

    /// Whether the project still gives exactly what it last generated.
    pub fn is_current(&self) -> bool {
        self.0.is_empty()
    }

    pub fn version(&self) -> Option<&str> {
        self.0.first()?.api.version.as_deref()
    }

    /// Adds to the lock the tokens and names that `package` replaces, and builds it again if that changes it.
    pub fn carry_over(&self, project: &mut Project, package: &mut Package, unmatched: Unmatched) -> Result<()> {
        let before = project.lock.kept.clone();
        self.0.iter().for_each(|published| record_renames(&mut project.lock.kept, &published.api, package));
        if project.lock.kept != before {
            *package = model::build(project, unmatched)?;
        }
        Ok(())
    }

    /// Has the lock keep each name that `package` would move in one language alone.
    pub fn keep_names(&self, project: &mut Project, package: &Package) {
        if !self.is_current() {
            project.lock.kept.sdks = names::keep(&self.0, package, &project.lock.kept.sdks);
        }
    }

    /// What `package` changes for the users of any of the versions.
    pub fn changes(&self, project: &Project, package: &Package) -> Result<Vec<Change>> {
        if self.is_current() {
            return Ok(Vec::new());
        }
        let new = Published::of(project, package)?;
        let mut changes: Vec<_> = self.0.iter().flat_map(|old| diff(old, &new)).collect();
        changes.sort();
        changes.dedup();
        Ok(changes)
    }
}
