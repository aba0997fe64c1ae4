//! `tfbridge check`: its flags, and its report as text, JSON or GitHub's annotations.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::report;
use super::ui::Ui;
use crate::error::{Result, Status};
use crate::ops::check::{self, Finding, Kind, Report};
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

const EXAMPLES: &str = "\
Examples:
  tfbridge check
  tfbridge check --schema latest.json --format github

Exit status: 0 no drift, 1 drift, 3 breaking changes.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    project: super::ProjectArg,
    /// Also check whether upstream has moved: the output of `terraform providers schema -json`, or - for stdin
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// Judge breaking changes against this released Pulumi schema instead of the project's own
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// List every file and change, however many there are
    #[arg(long)]
    all: bool,
}

pub fn run(args: Args, ui: &Ui) -> Result<Status> {
    let options = check::Options { root: args.project.root, schema: args.schema, against: args.against };
    let report = check::run(&options, ui)?;
    report.print(ui, args.format, args.all, &options.root)?;
    Ok(report.status())
}

impl Report {
    fn print(&self, ui: &Ui, format: Format, all: bool, root: &Path) -> Result<()> {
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
        let has = |kind| self.findings.iter().any(|finding| finding.kind == kind);
        let first = match &self.fix {
            Some(command) if has(Kind::Override) => {
                format!("To fix: correct or delete those overrides, then run {command}\n")
            }
            Some(command) => format!("To fix: {command}\n"),
            None if has(Kind::Snapshot) => return "To fix: restore `.tfbridge` from version control\n".to_owned(),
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
