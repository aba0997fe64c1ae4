//! The report of `check` as text, JSON or GitHub's annotations.

use std::fmt::Write;
use std::path::Path;

use serde::Serialize;

use super::finding::{Finding, Kind};
use crate::cli::diff::report::{self, Changes};
use crate::cli::ui::Ui;
use crate::error::{Result, Status};
use crate::text::counted;

/// Findings of one kind that are listed. GitHub shows no more than ten errors of a step.
const LISTED: usize = 10;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Github,
}

#[derive(Serialize)]
pub struct Report {
    pub findings: Vec<Finding>,
    /// The one command that settles every finding, if any does.
    pub fix: Option<String>,
    #[serde(flatten)]
    pub changes: Changes,
}

impl Report {
    pub fn status(&self) -> Status {
        self.changes.status().max(if self.findings.is_empty() { Status::Done } else { Status::Finding })
    }

    pub fn print(&self, ui: &Ui, format: Format, all: bool, root: &Path) -> Result<()> {
        match format {
            Format::Json => report::print_json(ui, "check", self.status(), self),
            _ if self.findings.is_empty() => ui.summary(&self.text(all)),
            Format::Text => report::print(ui, &self.text(all)),
            Format::Github => report::print(ui, &self.annotations(all, root)),
        }
    }

    fn groups(&self, all: bool) -> impl Iterator<Item = (Kind, &[Finding], usize)> {
        let groups = self.findings.chunk_by(|a, b| a.kind == b.kind);
        groups.map(move |group| {
            (group[0].kind, &group[..group.len().min(if all { usize::MAX } else { LISTED })], group.len())
        })
    }

    fn text(&self, all: bool) -> String {
        let mut text = String::new();
        if !self.changes.changes.is_empty() {
            text += &self.changes.render(report::Format::Text, all);
            text.push('\n');
        }
        for (kind, listed, total) in self.groups(all).filter(|(kind, ..)| *kind != Kind::Breaking) {
            let mut lines = Vec::new();
            for finding in listed {
                let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
                lines.push(format!("{}{line}: {}", finding.path, finding.message));
                lines.extend(finding.diff.iter().flat_map(|diff| diff.lines()).map(|line| format!("  {line}")));
            }
            lines.extend(
                (total > listed.len()).then(|| format!("and {} more (`--all` lists them)", total - listed.len())),
            );
            text += &report::list(report::Format::Text, kind.title(), total, &lines);
        }
        if self.findings.is_empty() {
            text + "No drift.\n"
        } else {
            text + &self.advice(self.groups(all).map(|(kind, ..)| kind))
        }
    }

    fn advice(&self, kinds: impl Iterator<Item = Kind>) -> String {
        let first = match &self.fix {
            Some(command) => format!("To fix: {command}\n"),
            None => "To fix: release this as a major version\n".to_owned(),
        };
        kinds.filter_map(Kind::alternative).fold(first, |text, alternative| text + "Or " + alternative + ".\n")
    }

    /// Nothing but workflow commands, in which text from a file cannot start another.
    fn annotations(&self, all: bool, root: &Path) -> String {
        let data = |text: &str| text.trim_end().replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let mut text = String::new();
        for (kind, listed, total) in self.groups(all) {
            let title = property(&format!("tfbridge: {}", kind.title()));
            for finding in listed {
                let path = root.join(&finding.path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
                let path = path.trim_start_matches("./");
                let details = match kind {
                    Kind::Breaking | Kind::UpstreamMoved => self.changes.render(report::Format::Text, all),
                    _ => finding.diff.clone().unwrap_or_default(),
                };
                let message = format!("{path}: {}\n{details}{}", finding.message, self.advice([kind].into_iter()));
                let line = finding.line.unwrap_or(1);
                let _ = writeln!(text, "::error file={},line={line},title={title}::{}", property(path), data(&message));
            }
            if total > listed.len() {
                let _ = writeln!(text, "::error title={title}::and {}", counted(total - listed.len(), "more file"));
            }
        }
        text
    }
}
