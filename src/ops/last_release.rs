//! The record of the last release, from which version numbers are judged.
//!
//! It is a copy of the record of what is published, made by `tfbridge release`. No generated file depends on it.

use std::path::Path;

use semver::Version;

use super::Reporter;
use super::changes::{Basis, Changes, changes_since};
use crate::compat::Bump;
use crate::error::{Error, Result};
use crate::model::Package;
use crate::project::Project;
use crate::published::Published;
use crate::terraform::MAX_SCHEMA_BYTES;
use crate::text::Source;

pub const PATH: &str = ".tfbridge/released.json";

/// The changes from the last release to `package`. `None` if no release is recorded.
pub fn changes(root: &Path, project: &Project, package: &Package) -> Result<Option<Changes>> {
    let path = root.join(PATH);
    if !path.exists() {
        return Ok(None);
    }
    let release = Published::parse(&Source::read(&path, MAX_SCHEMA_BYTES)?)?;
    let upstream_moved = release.upstream_version != project.config.upstream.version;
    let mut changes = changes_since(&release.into(), project, package)?;
    changes = changes.at_least(if upstream_moved { Bump::Patch } else { Bump::None });
    let released = changes.last_version.clone().ok_or_else(|| {
        Error::new("the record has no version").at(path.display()).hint("restore it from version control")
    })?;

    // A pre-release leads up to its version, and so counts as that.
    let numbers = |version: &Version| (version.major, version.minor, version.patch);
    let (version, least) = (&project.config.package.version, changes.next_version.as_ref().unwrap_or(&released));
    let is_enough = numbers(version) >= numbers(least) && version.cmp_precedence(&released).is_ge();
    changes.basis = Basis::LastRelease { enough: is_enough.then(|| version.clone()) };
    changes.released = Some(released);
    Ok(Some(changes))
}

/// Makes the bump of `listed` count from the last release, and not from what was last generated.
pub fn count_from(
    listed: Changes,
    root: &Path,
    project: &Project,
    package: &Package,
    reporter: &dyn Reporter,
) -> Changes {
    match changes(root, project, package) {
        Ok(Some(since_release)) => Changes { counts: listed.counts, changes: listed.changes, ..since_release },
        Ok(None) => Changes { basis: Basis::NothingReleased, ..listed },
        Err(error) => {
            reporter.warn(&format!("{error}; the bump counts only this run's changes until you restore that file"));
            listed
        }
    }
}
