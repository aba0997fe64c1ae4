//! `tfbridge release`: its flags and its report.

use super::report::{self, Format};
use super::ui::Ui;
use crate::error::{Result, Status};
use crate::ops::release::{self, Report};

const EXAMPLES: &str = "\
Examples:
  tfbridge release           before you commit and tag a version
  tfbridge release --check   in CI

Exit status: 0 done, 1 the project has drift, is unpinned or has a setting that a registry refuses, 3 the version is too low. With 1 and 3 nothing is written.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    project: super::ProjectArg,
    /// Only judge whether the version is high enough for the changes since the last release
    #[arg(long)]
    check: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// List every change, however many there are
    #[arg(long)]
    all: bool,
}

pub fn run(args: Args, ui: &Ui) -> Result<Status> {
    let report = release::run(&release::Options { root: args.project.root, check: args.check }, ui)?;
    let status = report.refusal.as_ref().map_or(Status::Done, |refusal| refusal.status);
    let changes = report.changes.released.as_ref().map(|_| report.changes.render(args.format, args.all));
    let text = changes.unwrap_or_default() + &conclusion(&report, args.check);
    match args.format {
        Format::Json => report::print_json(ui, "release", status, &report)?,
        Format::Text if status == Status::Done => ui.summary(&text)?,
        _ => report::print(ui, &text)?,
    }
    report.refusal.map_or(Ok(Status::Done), Err)
}

fn conclusion(report: &Report, only_checked: bool) -> String {
    let (version, tag, released) = (&report.version, &report.tag, report.changes.released.as_ref());
    if report.refusal.is_some() {
        String::new()
    } else if report.recorded {
        format!("Recorded {version} as released. Commit `.tfbridge`, then push the tag {tag}.\n")
    } else if released == Some(version) {
        format!("{version} is the recorded release.\n")
    } else if !only_checked {
        format!("{version} is a pre-release, so it is not recorded. Commit, then push the tag {tag}.\n")
    } else if released.is_none() {
        "No release is recorded yet, so any version will do.\n".to_owned()
    } else {
        String::new()
    }
}
