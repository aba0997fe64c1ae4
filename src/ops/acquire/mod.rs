//! Brings upstream into a project. All that runs `terraform`, a provider, `go` or `git` is here.
//!
//! What it finds is stored in the snapshot and the lock, so that generating and checking need none of them.

mod docs;
mod facts;
pub mod link;
mod terraform;
mod upstream;

use std::path::{Path, PathBuf};

pub use upstream::{Release, obtain};

use super::Reporter;
use crate::error::{Error, Result, Status};
use crate::project::{ConfigFile, Project, Snapshot};

/// What the user has of upstream, beside its address.
#[derive(Default)]
pub struct Sources {
    /// The output of `terraform providers schema -json`. With it, no schema is fetched.
    pub schema: Option<PathBuf>,
    /// The executable of a provider that is in no registry.
    pub binary: Option<PathBuf>,
    /// Upstream's Markdown docs: a folder, or the URL of a Git repository.
    pub docs: Option<PathBuf>,
    /// Do not ask the executable for facts.
    pub no_facts: bool,
    pub link: link::Options,
}

/// What [`update`] did to a project.
pub struct Update {
    /// The snapshot that was replaced, if upstream is not what it was.
    pub previous: Option<Snapshot>,
    /// Go pins that cannot be resolved. All else was done, so that the changes can still be reported.
    pub conflict: Option<Error>,
}

/// A new project, on no disk yet, that is pinned to `release`.
pub fn start(
    config: ConfigFile,
    release: Release,
    sources: &Sources,
    root: &Path,
    reporter: &dyn Reporter,
) -> Result<Project> {
    let mut project = Project::new(config, Snapshot::new(release.provider));
    project.snapshot.facts = release.facts.unwrap_or_default();
    release.pin.record(&mut project)?;
    link_and_document(&mut project, sources, false, root, reporter)?.map_or(Ok(project), Err)
}

/// Moves a project to `release`, if there is one, and to the other sources.
pub fn update(
    project: &mut Project,
    release: Option<Release>,
    sources: &Sources,
    root: &Path,
    reporter: &dyn Reporter,
) -> Result<Update> {
    let mut previous = None;
    let has_moved = release.is_some();
    if let Some(Release { provider, facts, pin }) = release {
        previous = project.replace_provider(provider, |warning| reporter.warn(warning));
        facts::update(project, facts, &mut previous, reporter);
        pin.record(project)?;
        pin.record_in_snapshot(project, previous.is_some());
    }
    Ok(Update { previous, conflict: link_and_document(project, sources, has_moved, root, reporter)? })
}

/// The steps that follow the schema. Returns a conflict of the Go pins, if there is one.
fn link_and_document(
    project: &mut Project,
    sources: &Sources,
    has_moved: bool,
    root: &Path,
    reporter: &dyn Reporter,
) -> Result<Option<Error>> {
    let conflict = match link::apply(&sources.link, project, root, reporter) {
        Err(error) if error.status != Status::Finding => return Err(error),
        linked => linked.err(),
    };
    docs::apply(sources, project, has_moved, root, reporter)?;
    Ok(conflict)
}
