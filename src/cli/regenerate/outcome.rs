//! What `regenerate` did, or would do.

use semver::Version;
use serde::Serialize;

use crate::cli::diff::report::{self, Changes, Format};
use crate::cli::ui::Ui;
use crate::compat::{Keeping, quoted};
use crate::error::{Result, Status};
use crate::plan::{Action, Comparison, State};
use crate::text::counted;

#[derive(Serialize)]
pub struct Upstream {
    pub from: Option<Version>,
    pub to: Option<Version>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct File {
    path: String,
    action: Action,
    /// Whether the action discards a hand edit.
    edited: bool,
    /// What changes in a go.mod.
    lines: Vec<String>,
}

#[derive(Serialize)]
pub struct Outcome {
    pub written: bool,
    upstream: Upstream,
    #[serde(flatten)]
    changes: Changes,
    kept: Vec<Keeping>,
    files: Vec<File>,
}

impl Outcome {
    pub fn new(
        comparison: &Comparison,
        changes: Changes,
        kept: Vec<Keeping>,
        upstream: Upstream,
        may_write: bool,
    ) -> Self {
        let mut files = Vec::new();
        for difference in &comparison.differences {
            let lines = if let State::Lines(lines) = &difference.state { lines.clone() } else { Vec::new() };
            files.push(File {
                path: difference.path.clone(),
                action: difference.action,
                edited: difference.loses_work(),
                lines,
            });
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Self { written: may_write && !files.is_empty(), upstream, changes, kept, files }
    }

    pub fn print(&self, ui: &Ui, format: Format, all: bool, status: Status) -> Result<()> {
        match format {
            Format::Json => report::print_json(ui, "regenerate", status, self),
            Format::Text if status == Status::Done && (self.written || self.files.is_empty()) => {
                ui.summary(&self.render(format, all))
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
            list("Kept as published, in the lock", self.kept.iter().map(Keeping::sentence).collect()),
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
