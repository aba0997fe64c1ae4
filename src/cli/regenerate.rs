//! `tfbridge regenerate`: its flags and its report.

use std::path::PathBuf;

use super::report::{self, Format};
use super::ui::Ui;
use super::{docs, facts, link};
use crate::compat::{KeptEntry, quoted};
use crate::error::{Result, Status};
use crate::ops::acquire::Sources;
use crate::ops::regenerate::{self, Outcome, Report};
use crate::plan::Action;
use crate::text::counted;

const EXAMPLES: &str = "\
Examples:
  tfbridge regenerate                                   after editing tfbridge.toml
  tfbridge regenerate --upstream-version 3.9.0          with terraform or tofu
  tfbridge regenerate --schema schema.json --upstream-version 3.9.0 --dry-run

Exit status: 0 done, 1 a hand edit or a pin conflict is in the way, 3 breaking changes. With 1 and 3 nothing is written.";

const NEW_SECRETS: &str = "Named like credentials, and so secret unless you override them with `secret = false`";
const DELETED_OVERRIDES: &str = "Gone upstream, and so their `secret` lines leave `tfbridge.toml`";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    project: super::ProjectArg,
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
    #[command(flatten)]
    facts: facts::Args,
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
    let options = regenerate::Options {
        root: args.project.root,
        upstream_version: args.upstream_version,
        sources: Sources {
            schema: args.schema,
            binary: args.provider_binary,
            docs: args.docs.docs,
            no_facts: args.facts.no_facts,
            link: args.link.into(),
        },
        allow_breaking: args.allow_breaking,
        drop_kept: args.drop_kept,
        force: args.force,
        dry_run: args.dry_run,
    };
    match regenerate::run(&options, ui)? {
        Outcome::Compared { report, stops } => {
            let status = stops.iter().map(|stop| stop.status).max().unwrap_or(Status::Done);
            report.print(ui, args.format, args.all, status)?;
            stops.iter().for_each(|stop| ui.error(stop));
            Ok(status)
        }
        Outcome::Unplanned { conflict, changes, stop } => {
            ui.error(&conflict);
            ui.note(changes.render(Format::Text, args.all).trim_end());
            Err(stop)
        }
    }
}

impl Report {
    fn print(&self, ui: &Ui, format: Format, all: bool, status: Status) -> Result<()> {
        match format {
            Format::Json => report::print_json(ui, "regenerate", status, self),
            Format::Text if status == Status::Done && (self.written || self.files.is_empty()) => {
                ui.summary(&self.render(format, all))
            }
            Format::Text if self.is_first_curation && status == Status::Breaking && !all => {
                report::print(ui, &self.changes.render_briefly())
            }
            _ => report::print(ui, &self.render(format, all)),
        }
    }

    fn render(&self, format: Format, all: bool) -> String {
        if self.files.is_empty() {
            return "The project is up to date.\n".to_owned();
        }
        let list = |title: &str, lines: Vec<String>| {
            let total = lines.len();
            let mut lines = if all { lines } else { report::within_budget(lines) };
            lines.extend(
                (lines.len() < total).then(|| format!("and {} more (`--all` lists them)", total - lines.len())),
            );
            if total == 0 { String::new() } else { report::list(format, title, total, &lines) }
        };
        let edits = self.files.iter().filter(|file| file.edited).map(|file| quoted(&file.path));
        let pins =
            self.files.iter().flat_map(|file| file.lines.iter().map(|line| format!("{}: {line}", quoted(&file.path))));
        let count = |action| self.files.iter().filter(|file| file.action == action).count();
        let (created, updated, removed) = (count(Action::Create), count(Action::Update), count(Action::Remove));
        let (done, edits_title) =
            if self.written { ("Changed", "Hand edits discarded") } else { ("Would change", "Edited by hand") };
        [
            match (&self.upstream.from, &self.upstream.to) {
                (Some(from), Some(to)) if from != to => format!("Upstream moves from {from} to {to}.\n\n"),
                (None, Some(to)) => format!("Upstream is pinned to {to}.\n\n"),
                _ => String::new(),
            },
            self.changes.render(format, all) + "\n",
            list(NEW_SECRETS, self.guesses.new_secrets.iter().map(quoted).collect()),
            list(DELETED_OVERRIDES, self.guesses.deleted_overrides.iter().map(quoted).collect()),
            list("Kept as published, in the lock", self.kept.iter().map(KeptEntry::sentence).collect()),
            list(if self.written { "Corrected in go.mod" } else { "To correct in go.mod" }, pins.collect()),
            list(edits_title, edits.collect()),
            format!(
                "{done} {}: {created} new, {updated} updated, {removed} removed.\n",
                counted(self.files.len(), "file")
            ),
        ]
        .concat()
    }
}
