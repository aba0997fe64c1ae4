//! `tfbridge regenerate`: changes a project's inputs, then its files.

mod outcome;
pub mod revision;

use std::collections::HashSet;
use std::path::PathBuf;

use super::diff::report::{Changes, Format};
use super::ui::Ui;
use super::{docs, link, upstream};
use crate::compat::{self, Bump};
use crate::error::{Error, Result, Status};
use crate::model::{self, Package, Unmatched};
use crate::plan::{Access, Comparison, State};
use crate::project::{CONFIG, ConfigFile, LOCK, Project};
use crate::terraform::{self, Provider, Query};
use crate::text::counted;
use outcome::{Outcome, Upstream};
use revision::{Baseline, Site};

const EXAMPLES: &str = "\
Examples:
  tfbridge regenerate                                   after editing tfbridge.toml
  tfbridge regenerate --upstream-version 3.9.0          with terraform or tofu
  tfbridge regenerate --schema schema.json --upstream-version 3.9.0 --dry-run

Exit status: 0 done, 1 a hand edit or a pin conflict is in the way, 3 breaking changes. With 1 and 3 nothing is written.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The project's folder
    #[arg(short = 'C', long = "directory", value_name = "DIR", default_value = ".")]
    root: PathBuf,
    /// The output of `terraform providers schema -json` for the new version, or - for stdin
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// The provider's version, or `latest`. Without --schema, terraform or tofu fetches it
    #[arg(long, value_name = "VERSION")]
    upstream_version: Option<String>,
    /// The new executable of a provider that is in no registry
    #[arg(long, value_name = "FILE")]
    provider_binary: Option<PathBuf>,
    #[command(flatten)]
    link: link::Args,
    #[command(flatten)]
    docs: docs::Args,
    /// Write even if programs or stacks would break
    #[arg(long)]
    allow_breaking: bool,
    /// Let go of the names and shapes that the lock keeps, for a major version
    #[arg(long)]
    drop_kept: bool,
    /// Overwrite or remove generated files that were edited by hand
    #[arg(long)]
    force: bool,
    /// Report and exit as the real run would, but write nothing
    #[arg(long)]
    dry_run: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// List every change, however many there are
    #[arg(long)]
    all: bool,
}

pub fn run(args: Args, ui: &Ui) -> Result<Status> {
    let site = Site::open(&args.root, if args.dry_run { Access::Read } else { Access::Write }, ui)?;
    prepare(&args, &site, ui)?;
    let mut project = site.read()?;
    let config_before = project.config.clone();
    let kept_before: HashSet<_> = compat::kept_list(&project.lock.kept).into_iter().collect();
    if project.stored_lock.is_none() {
        ui.warn(format!("`{LOCK}` is missing: its kept names come from the plugin's mapping, but any checksums are lost until the next `--upstream-version`"));
    }

    let (mut package, new_schema) = revise(&args, &site, &mut project, ui)?;
    let (comparison, mapping) = site.survey(&mut project, &mut package)?;
    let upstream = Upstream {
        from: mapping.as_ref().map_or(&config_before.upstream.version, |mapping| &mapping.upstream_version).clone(),
        to: project.config.upstream.version.clone(),
    };
    if args.upstream_version.is_none() {
        warn_of_mismatch(&upstream, new_schema, &args, &site, ui);
    }
    comparison.ensure_possible()?;

    let edits = comparison.differences.iter().filter(|difference| difference.loses_work() && !args.force).count();
    let changes = match site.baseline(&project, &comparison, mapping) {
        Baseline::Outdated(old) => revision::changes_since(&old, &project, &package)?,
        Baseline::Unreadable(error) if !args.allow_breaking && edits == 0 => {
            let hint = "breaking changes are judged against this file: restore it from version control, or pass `--allow-breaking`";
            return Err(Error { hints: vec![hint.to_owned()], ..error });
        }
        _ => Changes::new(Vec::new(), Some(&package.meta.version.to_string())),
    };
    let changes = changes.at_least(if upstream.from == upstream.to && !new_schema { Bump::None } else { Bump::Patch });
    let stops = stops(&args, &changes, edits);
    let status = stops.iter().map(|stop| stop.status).max().unwrap_or(Status::Done);

    let mut kept = compat::kept_list(&project.lock.kept);
    kept.retain(|keeping| !kept_before.contains(keeping));
    let outcome = Outcome::new(&comparison, changes, kept, upstream, status == Status::Done && !args.dry_run);
    if outcome.written {
        write(comparison, &site, &config_before, ui)?;
    } else {
        drop(comparison);
    }
    outcome.print(ui, args.format, args.all, status)?;
    stops.iter().for_each(|stop| ui.error(stop));
    // The process is about to end, and freeing a large provider piece by piece takes a noticeable time.
    std::mem::forget((project, package));
    Ok(status)
}

impl Args {
    fn names_a_release(&self) -> bool {
        self.schema.is_some() || self.upstream_version.is_some() || self.provider_binary.is_some()
    }
}

/// Makes sure that the inputs on disk are whole.
fn prepare(args: &Args, site: &Site, ui: &Ui) -> Result<()> {
    if site.workspace.recover()? {
        if args.dry_run {
            let error = Error::new("an earlier run was interrupted, and a dry run cannot finish it");
            return Err(error.hint(format!("run `{}` first", site.command(""))));
        }
        ui.note("finished an earlier run that was interrupted");
    }
    match site.workspace.damaged_snapshot()?.first() {
        Some(path) if !args.force => Err(Error::new("this copy of upstream is gone or not as tfbridge wrote it")
            .at(site.root.join(path).display())
            .hint("restore `.tfbridge` from version control, or take it as it is with `--force`")
            .with_status(Status::Finding)),
        _ => Ok(()),
    }
}

/// Applies the flags to the project. Returns its package, and whether upstream's schema is new.
fn revise(args: &Args, site: &Site, project: &mut Project, ui: &Ui) -> Result<(Package, bool)> {
    let provider = if args.names_a_release() { new_release(args, project, ui)? } else { None };
    let conflict = match link::apply(&args.link, project, &args.root, ui) {
        Err(error) if error.status != Status::Finding => return Err(error),
        linked => linked.err(),
    };
    docs::apply(&args.docs, args.link.source.as_deref(), project, ui)?;
    if args.drop_kept {
        compat::let_go(&mut project.lock.kept);
    }
    let new_schema = provider.is_some();
    let package = match provider {
        Some(provider) => revision::bump(project, provider, !args.drop_kept, Unmatched::Refuse, ui)?,
        None => model::build(project, Unmatched::Refuse)?,
    };
    let Some(conflict) = conflict else { return Ok((package, new_schema)) };

    // No file can be planned without pins, but breaking changes still come first.
    let changes = site.published(project).and_then(|old| revision::changes_since(&old, project, &package)).ok();
    let Some((changes, stop)) = changes.as_ref().and_then(|changes| Some((changes, stops(args, changes, 0).pop()?)))
    else {
        return Err(conflict);
    };
    ui.error(&conflict);
    ui.note(changes.render(Format::Text, args.all).trim_end());
    Err(stop)
}

/// Pins the project to the release that the flags name, and returns its schema if that is new.
fn new_release(args: &Args, project: &mut Project, ui: &Ui) -> Result<Option<Provider>> {
    let (schema, binary) = (args.schema.as_deref(), args.provider_binary.as_deref());
    let version = match args.upstream_version.as_deref() {
        Some("latest") if schema.is_some() || binary.is_some() => {
            return Err(Error::new("`latest` does not say which version a file is")
                .at("--upstream-version")
                .hint("give the number"));
        }
        None | Some("latest") => None,
        Some(text) => Some(terraform::parse_version(text).map_err(|error| error.at("--upstream-version"))?),
    };
    let wanted = Query { version, ..revision::upstream_query(&project.config, schema.is_some()) };
    let (mut provider, release) =
        upstream::obtain(&upstream::Request { wanted: Some(&wanted), schema, binary, root: &args.root }, ui)?;
    release.record(project)?;
    Ok(revision::has_moved(project, &mut provider, ui).then_some(provider))
}

/// A pinned version and a schema belong together, but only `--upstream-version` moves both.
fn warn_of_mismatch(upstream: &Upstream, new_schema: bool, args: &Args, site: &Site, ui: &Ui) {
    match (&upstream.from, &upstream.to) {
        (Some(from), Some(to)) if from == to && new_schema => {
            ui.warn(format!(
                "the schema is new, but the project is still pinned to {to}: give its version with `--upstream-version`"
            ));
        }
        (Some(from), Some(to)) if from != to && !args.names_a_release() => {
            let command = site.command(&format!("--upstream-version {to}"));
            ui.warn(format!("the config says {to}, but the stored schema is that of {from}: run `{command}`"));
        }
        _ => {}
    }
}

/// Why nothing may be written.
fn stops(args: &Args, changes: &Changes, edits: usize) -> Vec<Error> {
    let breaking = (changes.breaking() > 0 && !args.allow_breaking).then(|| {
        Error::new(format!("nothing was written, because of {}", counted(changes.breaking(), "breaking change")))
            .hint(format!("accept with `--allow-breaking`, or restore the old API with overrides in `{CONFIG}`"))
            .with_status(Status::Breaking)
    });
    let edited = (edits > 0).then(|| {
        Error::new(format!("nothing was written, because edits to {} would be lost", counted(edits, "file")))
            .hint(format!("keep a file by listing it under `unmanaged` at the top of `{CONFIG}`, or discard the edits with `--force`"))
            .with_status(Status::Finding)
    });
    breaking.into_iter().chain(edited).collect()
}

fn write(comparison: Comparison, site: &Site, config_before: &ConfigFile, ui: &Ui) -> Result<()> {
    // Fetching a provider leaves time enough to save the config in an editor.
    let place = site.root.join(CONFIG);
    if comparison.get(CONFIG).is_some_and(|config| config.state == State::Input)
        && ConfigFile::read(&place)?.text() != config_before.text()
    {
        return Err(Error::new("the file changed while tfbridge was running, so nothing was written")
            .at(place.display())
            .hint("run the command again"));
    }
    for path in comparison.apply()? {
        ui.warn(format!(
            "`{path}` changed while tfbridge was running and was left alone: run `{}` again",
            site.command("")
        ));
    }
    Ok(())
}
