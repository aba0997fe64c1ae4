//! `regenerate`: changes a project's inputs, then its files.

mod example;
mod report;

use std::collections::HashSet;
use std::path::PathBuf;

pub use report::{Outcome, Report};

use super::acquire::{self, Release, Sources};
use super::changes::{Basis, Changes, changes_since};
use super::project_dir::ProjectDir;
use super::{Reporter, bump, guesses, last_release};
use crate::compat::{self, Baseline, Bump};
use crate::error::{Error, Result, Status};
use crate::model::{self, Package, Unmatched};
use crate::plan::{Access, Comparison, State};
use crate::project::{CONFIG, ConfigFile, LOCK, Project, Snapshot};
use crate::terraform::{self, Query};
use crate::text::counted;
use report::Upstream;

pub struct Options {
    pub root: PathBuf,
    /// A version, or `latest`.
    pub upstream_version: Option<String>,
    pub sources: Sources,
    pub allow_breaking: bool,
    pub drop_kept: bool,
    /// Overwrite hand edits, and take a damaged snapshot as it is.
    pub force: bool,
    pub dry_run: bool,
}

impl Options {
    fn names_a_release(&self) -> bool {
        self.sources.schema.is_some() || self.upstream_version.is_some() || self.sources.binary.is_some()
    }
}

pub fn run(options: &Options, reporter: &dyn Reporter) -> Result<Outcome> {
    let dir = ProjectDir::open(&options.root, if options.dry_run { Access::Read } else { Access::Write }, reporter)?;
    let lost_schema = prepare(options, &dir, reporter)?;
    let replacement = lost_schema.then(|| obtain(options, &dir.read_config()?, reporter)).transpose()?;
    let mut project = dir.read(replacement.as_ref().map(|release| release.provider.clone()))?;
    let config_before = project.config.clone();
    let upstream_before = project.snapshot.version.clone();
    let kept_before: HashSet<_> = compat::kept_list(&project.lock.kept).into_iter().collect();
    if project.stored_lock.is_none() {
        reporter.warn(&format!("`{LOCK}` is missing: its kept names come from what was last generated, but any checksums are lost until the next `--upstream-version`"));
    }
    upgrade(&mut project, reporter)?;

    let release = match replacement {
        None if options.names_a_release() => Some(obtain(options, &project.config, reporter)?),
        replacement => replacement,
    };
    let update = acquire::update(&mut project, release, &options.sources, &options.root, reporter)?;
    if options.drop_kept {
        compat::drop_kept(&mut project.lock.kept);
    }
    let new_schema = update.previous.is_some();
    let (mut package, guesses) = match update.previous {
        Some(previous) => bump::build(&mut project, previous, !options.drop_kept, Unmatched::Refuse)?,
        None => (model::build(&project, Unmatched::Refuse)?, bump::Guesses::default()),
    };
    if let Some(conflict) = update.conflict {
        return without_pins(options, &dir, &mut project, &mut package, conflict);
    }
    let (comparison, baseline) = dir.compare(&mut project, &mut package, !options.drop_kept)?;
    let upstream = Upstream { from: upstream_before, to: project.config.upstream.version.clone() };
    if let Some(mismatch) = project.pin_mismatch() {
        let flag = if project.snapshot.superseded { dir.name_version_flags() } else { dir.fetch_flag(&project.config) };
        reporter.warn(&format!("{mismatch}: `check` fails until you run `{}`", dir.command("regenerate", &flag)));
    }
    comparison.ensure_possible()?;

    let edits = comparison.differences.iter().filter(|difference| difference.loses_work() && !options.force).count();
    let changes = match baseline {
        Ok(old) => changes_since(&old, &project, &package)?,
        Err(error) if !options.allow_breaking && edits == 0 => {
            let hint = "breaking changes are judged against this file: restore it from version control, or pass `--allow-breaking`";
            return Err(Error { hints: vec![hint.to_owned()], ..error });
        }
        Err(_) => Changes::new(Vec::new(), Some(&package.meta.version.to_string())),
    };
    let upstream_moved = upstream.from != upstream.to || new_schema;
    let mut changes = changes.at_least(if upstream_moved { Bump::Patch } else { Bump::None });
    if !comparison.differences.is_empty() {
        changes = last_release::count_from(changes, &dir.root, &project, &package, reporter);
    }
    let is_first_curation =
        changes.basis == Basis::NothingReleased && !upstream_moved && edits == 0 && !options.dry_run;
    let stops = stops(options, &changes, edits);

    let mut kept = compat::kept_list(&project.lock.kept);
    kept.retain(|entry| !kept_before.contains(entry));
    let report = Report::new(&comparison, changes, kept, guesses, upstream, stops.is_empty() && !options.dry_run);
    let report = Report { is_first_curation, ..report };
    if report.written {
        write(comparison, &dir, &config_before, reporter)?;
        example::warn_if_stale(&dir.root, &package, reporter);
    } else {
        drop(comparison);
    }
    super::leak((project, package));
    Ok(Outcome::Compared { report, stops })
}

/// Makes sure that the inputs on disk are whole. Returns whether upstream's schema is lost, and this run replaces it.
fn prepare(options: &Options, dir: &ProjectDir, reporter: &dyn Reporter) -> Result<bool> {
    if dir.workspace.recover()? {
        if options.dry_run {
            let error = Error::new("an earlier run was interrupted, and a dry run cannot finish it");
            return Err(error.hint(format!("run `{}` first", dir.command("regenerate", ""))));
        }
        reporter.note("finished an earlier run that was interrupted");
    }
    let damaged = dir.workspace.damaged_snapshot()?;
    if dir.has_lost_schema(&damaged) {
        if options.force && options.names_a_release() {
            return Ok(true);
        }
        let command = dir.command("regenerate", &format!("--force {}", dir.fetch_flag(&*dir.read_config()?)));
        return Err(Error::new("this copy of upstream's schema is gone or cannot be read")
            .at(dir.root.join(Snapshot::SCHEMA).display())
            .hint(format!("restore `.tfbridge` from version control, or get the schema again with `{command}`"))
            .with_status(if options.force { Status::Failed } else { Status::Finding }));
    }
    match damaged.first() {
        Some(path) if !options.force => Err(Error::new("this stored file is gone or not as tfbridge wrote it")
            .at(dir.root.join(path).display())
            .hint("restore `.tfbridge` from version control, or take it as it is with `--force`")
            .with_status(Status::Finding)),
        _ => Ok(false),
    }
}

/// Carries over what a project of tfbridge 0.1 meant, and says what will be different. It is written in the new format.
fn upgrade(project: &mut Project, reporter: &dyn Reporter) -> Result<()> {
    if project.is_stored_as_format1() {
        reporter.warn(&format!(
            "the order of a replacement changes: the plugin now deletes the old resource first, as Terraform does, \
             unless the new one gets another made-up name. It also replaces a resource whose create failed, and leaves \
             out an optional name that the provider would leave out. Tell your users. To go on creating first, set \
             `delete-before-replace = false` for a resource, or for `[resources.\"*\"]`, in `{CONFIG}`"
        ));
    }
    for value in guesses::keep_undone(project)? {
        reporter.warn(&format!(
            "`{value}` is named like a credential but was no secret, so `{CONFIG}` gets `secret = false` for it: \
             delete that key to make it one"
        ));
    }
    Ok(())
}

/// No file can be planned while the pins conflict, but breaking changes still come first.
fn without_pins(
    options: &Options,
    dir: &ProjectDir,
    project: &mut Project,
    package: &mut Package,
    conflict: Error,
) -> Result<Outcome> {
    let changes = Baseline::read(&dir.root, project, &[]).and_then(|old| {
        old.carry_over(project, package, Unmatched::Refuse)?;
        if !options.drop_kept {
            old.keep_names(project, package);
        }
        changes_since(&old, project, package)
    });
    let changes = changes.ok();
    match changes.and_then(|changes| Some((stops(options, &changes, 0).pop()?, changes))) {
        Some((stop, changes)) => Ok(Outcome::Unplanned { conflict, changes, stop }),
        None => Err(conflict),
    }
}

/// The release that the options name.
fn obtain(options: &Options, config: &ConfigFile, reporter: &dyn Reporter) -> Result<Release> {
    let Sources { schema, binary, .. } = &options.sources;
    let version = match options.upstream_version.as_deref() {
        Some("latest") if schema.is_some() || binary.is_some() => {
            return Err(Error::new("`latest` does not say which version a file is")
                .at("--upstream-version")
                .hint("give the number"));
        }
        None | Some("latest") => None,
        Some(text) => Some(terraform::parse_version(text).map_err(|error| error.at("--upstream-version"))?),
    };
    let query = if schema.is_some() { config.query_for_file() } else { Query::from(&config.upstream.address) };
    acquire::obtain(Some(&Query { version, ..query }), &options.sources, &options.root, reporter)
}

/// Why nothing may be written.
fn stops(options: &Options, changes: &Changes, edits: usize) -> Vec<Error> {
    let breaking = (changes.breaking() > 0 && !options.allow_breaking).then(|| {
        let restore = format!("restore the old API with overrides in `{CONFIG}`");
        let hint = if changes.basis == Basis::NothingReleased {
            format!("nothing is released yet, so accept with `--allow-breaking`; if it does have users, {restore}")
        } else {
            format!("accept with `--allow-breaking`, or {restore}")
        };
        Error::new(format!("nothing was written, because of {}", counted(changes.breaking(), "breaking change")))
            .hint(hint)
            .with_status(Status::Breaking)
    });
    let edited = (edits > 0).then(|| {
        Error::new(format!("nothing was written, because edits to {} would be lost", counted(edits, "file")))
            .hint(format!("keep a file by listing it under `unmanaged` at the top of `{CONFIG}`, or discard the edits with `--force`"))
            .with_status(Status::Finding)
    });
    breaking.into_iter().chain(edited).collect()
}

fn write(comparison: Comparison, dir: &ProjectDir, config_before: &ConfigFile, reporter: &dyn Reporter) -> Result<()> {
    // Fetching a provider leaves time enough to save the config in an editor.
    let place = dir.root.join(CONFIG);
    if comparison.get(CONFIG).is_some_and(|config| config.state == State::Input)
        && ConfigFile::read(&place)?.text() != config_before.text()
    {
        return Err(Error::new("the file changed while tfbridge was running, so nothing was written")
            .at(place.display())
            .hint("run the command again"));
    }
    for path in comparison.apply()? {
        reporter.warn(&format!(
            "`{path}` changed while tfbridge was running and was left alone: run `{}` again",
            dir.command("regenerate", "")
        ));
    }
    Ok(())
}
