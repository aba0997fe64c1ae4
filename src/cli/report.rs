//! A list of changes as text, Markdown or JSON, for every command that reports one.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Serialize;

use super::ui::{Ui, printable};
use crate::compat::{Bump, Change, Kind, Severity, quoted};
use crate::error::{Result, Status};
use crate::ops::changes::{Basis, Changes};
use crate::project::CONFIG;

/// Raised when a key changes its meaning or goes away. New keys and new values may come without that.
const JSON_FORMAT: u32 = 1;
/// What one list may take. Six of them fit the 65,536 characters of a pull request's description.
const LIST_LINES: usize = 50;
const LIST_BYTES: usize = 10_000;
const BRIEF_LINES: usize = 3;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Markdown,
}

/// The formats of a command that reports no changes.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Plain {
    #[default]
    Text,
    Json,
}

impl Changes {
    /// A list per severity, breaking changes first, then the verdict.
    pub fn render(&self, format: Format, all: bool) -> String {
        let mut text = String::new();
        for group in self.changes.chunk_by(|a, b| a.severity == b.severity) {
            let listed = group.iter().filter(|change| all || change.kind != Kind::DescriptionChanged);
            let mut lines = listed.clone().map(|change| line(change, format)).collect();
            if !all {
                lines = within_budget(lines);
            }
            let descriptions = group.iter().filter(|change| !all && change.kind == Kind::DescriptionChanged);
            lines.extend(tally(listed.skip(lines.len()).chain(descriptions), lines.is_empty()));
            let title = format!("{} changes", heck::AsTitleCase(group[0].severity.name()));
            text += &list(format, &title, group.len(), &lines);
        }
        text + &self.restoring_overrides(format, all) + &self.verdict()
    }

    /// The overrides that would undo what looks like a rename upstream, ready to paste.
    fn restoring_overrides(&self, format: Format, all: bool) -> String {
        let tables: Vec<_> = self.changes.iter().filter_map(|change| change.restore.clone()).collect();
        if tables.is_empty() {
            return String::new();
        }
        let tables = if all { tables } else { within_budget(tables) }.join("\n");
        // Indented, it is a code block in Markdown that no name can end.
        let indent = if format == Format::Markdown { "    " } else { "  " };
        let lines = tables.lines().map(|line| format!("{indent}{line}").trim_end().to_owned() + "\n");
        format!(
            "If upstream only renamed them, add this to `{CONFIG}` to keep the published names:\n\n{}\n",
            lines.collect::<String>()
        )
    }

    fn verdict(&self) -> String {
        let mut text = if self.changes.is_empty() {
            "Nothing changes for users of the SDKs.".to_owned()
        } else {
            let counts: Vec<_> =
                self.counts.iter().map(|(severity, count)| format!("{count} {}", severity.name())).collect();
            format!("Changes: {}.", counts.join(", "))
        };
        if self.bump != Bump::None {
            text += &self.recommendation();
        }
        text + "\n"
    }

    fn recommendation(&self) -> String {
        if self.basis == Basis::NothingReleased {
            return " No release is recorded yet, so no version bump is recommended.".to_owned();
        }
        let mut text = format!(" Recommended version bump: {}", format!("{:?}", self.bump).to_lowercase());
        if let (Some(last), Some(next)) = (&self.last_version, &self.next_version) {
            let early = if self.bump == Bump::Major && last.major == 0 { ", since it is before 1.0.0" } else { "" };
            let _ = write!(text, " ({last} to {next}{early})");
        }
        let Basis::LastRelease { enough } = &self.basis else { return text + "." };
        let enough = enough.as_ref().map(|version| format!(" Version {version} is high enough."));
        text + ", for all changes since the last release." + &enough.unwrap_or_default()
    }

    /// The first few breaking changes, then the verdict.
    pub fn render_briefly(&self) -> String {
        let breaking = self.changes.iter().filter(|change| change.severity == Severity::Breaking);
        let mut lines: Vec<_> = breaking.clone().take(BRIEF_LINES).map(|change| line(change, Format::Text)).collect();
        lines.extend(tally(breaking.skip(BRIEF_LINES), false));
        list(Format::Text, "Breaking changes", self.breaking(), &lines) + &self.verdict()
    }
}

fn line(change: &Change, format: Format) -> String {
    let place = if format == Format::Markdown { quoted(change.place()) } else { change.place().replace('\n', " ") };
    format!("{place}: {}", change.message)
}

/// One line that counts, by kind, the changes that are not listed.
fn tally<'a>(changes: impl Iterator<Item = &'a Change>, alone: bool) -> Option<String> {
    let mut counts: BTreeMap<Kind, usize> = BTreeMap::new();
    changes.for_each(|change| *counts.entry(change.kind).or_default() += 1);
    let counts: Vec<_> = counts.iter().map(|(kind, count)| format!("{count} {}", kind.name())).collect();
    (!counts.is_empty())
        .then(|| format!("{}{} (`--all` lists them)", if alone { "" } else { "and " }, counts.join(", ")))
}

/// The first lines, as many as one list may take.
pub fn within_budget(lines: Vec<String>) -> Vec<String> {
    let mut bytes = 0;
    let fits = |line: &String| {
        bytes += line.len();
        bytes <= LIST_BYTES
    };
    lines.into_iter().take(LIST_LINES).take_while(fits).collect()
}

/// A titled list of some of `total` things, and a blank line.
pub fn list(format: Format, title: &str, total: usize, lines: &[String]) -> String {
    let (head, bullet) = match format {
        Format::Markdown => (format!("### {title} ({total})\n\n"), "- "),
        _ => (format!("{title} ({total}):\n"), "  "),
    };
    lines.iter().fold(head, |text, line| text + bullet + line + "\n") + "\n"
}

pub fn print(ui: &Ui, text: &str) -> Result<()> {
    ui.result(printable(text))
}

pub fn print_json(ui: &Ui, command: &str, status: Status, body: &impl Serialize) -> Result<()> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Envelope<'a, T> {
        format: u32,
        command: &'a str,
        exit_code: u8,
        #[serde(flatten)]
        body: T,
    }
    ui.result(crate::json::outlined(&Envelope { format: JSON_FORMAT, command, exit_code: status.code(), body }, 2)?)
}
