//! `release`: judges the package's version against the last release, and records it as the next.

use std::path::PathBuf;

use semver::Version;
use serde::Serialize;

use super::acquire::link;
use super::changes::{Basis, Changes};
use super::project_dir::ProjectDir;
use super::{Reporter, guesses, last_release};
use crate::emit::Emitter;
use crate::error::{Error, Result, Status};
use crate::model::{self, Metadata, Obstacle, ObstacleKind, Package, Unmatched};
use crate::plan::Access;
use crate::project::{CONFIG, Project};

pub struct Options {
    pub root: PathBuf,
    /// Judge the version, and record nothing.
    pub check: bool,
}

#[derive(Serialize)]
pub struct Report {
    pub version: Version,
    /// The Git tag that starts the release workflow.
    pub tag: String,
    /// Whether this run wrote the record.
    pub recorded: bool,
    /// Since the last release.
    #[serde(flatten)]
    pub changes: Changes,
    /// Set if the version is too low for them.
    #[serde(skip)]
    pub refusal: Option<Error>,
}

pub fn run(options: &Options, reporter: &dyn Reporter) -> Result<Report> {
    let dir = ProjectDir::open(&options.root, if options.check { Access::Read } else { Access::Write }, reporter)?;
    // A writer has finished an interrupted run by now, and a reader cannot.
    if (dir.workspace.recover()? && options.check) || !dir.workspace.damaged_snapshot()?.is_empty() {
        return Err(drift(&dir));
    }
    let mut project = dir.read(None)?;
    guesses::keep_undone(&mut project)?;
    link::pin(&mut project, reporter)?;
    let mut package = model::build(&project, Unmatched::Refuse)?;

    let version = project.config.package.version.clone();
    let changes = last_release::changes(&dir.root, &project, &package)?
        .unwrap_or_else(|| Changes { basis: Basis::NothingReleased, ..Changes::new(Vec::new(), None) });
    let refusal = too_low(&version, &changes, &dir);
    let mut recorded = false;
    if !options.check && refusal.is_none() {
        ensure_releasable(&dir, &mut project, &mut package)?;
        refuse_wrong_values(&dir, &package.meta, reporter)?;
        // A pre-release promises nothing, so the next version is still judged against the last full release.
        recorded = version.pre.is_empty() && changes.released.as_ref() != Some(&version);
        if recorded {
            dir.workspace.store(last_release::PATH, Emitter::new(&project, &package).record()?)?;
        }
    }
    let tag = package.meta.tag();
    super::leak((project, package));
    Ok(Report { version, tag, recorded, changes, refusal })
}

fn too_low(version: &Version, changes: &Changes, dir: &ProjectDir) -> Option<Error> {
    let released = changes.released.as_ref().filter(|_| changes.basis == Basis::LastRelease { enough: None })?;
    let cause = match changes.next_version {
        Some(_) => format!("version {version} is too low for the changes since the release of {released}"),
        None => format!("version {version} is lower than the released {released}"),
    };
    let (least, regenerate) = (changes.next_version.as_ref().unwrap_or(released), dir.command("regenerate", ""));
    let hint =
        format!("set `version = \"{least}\"` or higher under `[package]` in `{CONFIG}`, then run `{regenerate}`");
    Some(Error::new(cause).hint(hint).with_status(Status::Breaking))
}

/// The record must say what is shipped, and that is built from the files on disk.
fn ensure_releasable(dir: &ProjectDir, project: &mut Project, package: &mut Package) -> Result<()> {
    if project.is_unpinned() {
        let command = dir.command("regenerate", "--upstream-version VERSION");
        let error =
            Error::new("the project is unpinned and cannot be released").hint(format!("pin it with `{command}`"));
        return Err(error.with_status(Status::Finding));
    }
    let (comparison, _) = dir.compare(project, package, true)?;
    if comparison.differences.is_empty() && project.pin_mismatch().is_none() { Ok(()) } else { Err(drift(dir)) }
}

/// Defaults only get a warning: a package that is passed on by hand has releases too, and `make release-check` guards
/// what is published.
fn refuse_wrong_values(dir: &ProjectDir, meta: &Metadata, reporter: &dyn Reporter) -> Result<()> {
    let (mut errors, regenerate) = (Vec::new(), dir.command("regenerate", ""));
    for Obstacle { kind, cause, fix } in &meta.obstacles {
        match kind {
            ObstacleKind::Wrong => errors.push(
                Error::new(cause)
                    .hint(format!("in `{CONFIG}`, {fix}; then run `{regenerate}`"))
                    .with_status(Status::Finding),
            ),
            ObstacleKind::Undecided => {
                reporter.warn(&format!("the workflow will publish nothing, since {cause}: {fix}"))
            }
            ObstacleKind::Advice => reporter.note(&format!("{cause}: {fix}")),
        }
    }
    Error::all(errors)
}

fn drift(dir: &ProjectDir) -> Error {
    Error::new("the project's files are not up to date, so it cannot be released")
        .hint(format!("`{}` says what differs and how to fix it", dir.command("check", "")))
        .with_status(Status::Finding)
}
