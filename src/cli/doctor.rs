//! `tfbridge doctor`: check the toolchain and the go.mod files, and explain a failed build.

use std::fmt::Write;
use std::io::{self, BufRead, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::report::{self, Plain};
use super::ui::{Ui, printable};
use crate::error::{Result, Status};
use crate::gomod::diagnose::LOG_LIMIT;
use crate::ops::doctor::{self, Options, Report};
use crate::text::{Source, counted};

/// How long to wait for a log that nobody asked us to read. CI runners and editors leave a pipe open and never write.
const PIPE_PATIENCE: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  make provider 2>&1 | tfbridge doctor -\n  \
    tfbridge doctor -C pulumi-acme --go-mod terraform-provider-acme/go.mod build.log")]
pub struct Args {
    /// The log of a failed build, or `-` for standard input [default: a pipe, unless it stays silent for 5 seconds]
    log: Option<PathBuf>,
    /// The project, or a hand-made bridge's repository [default: the one around the current folder]
    #[arg(short = 'C', long = "directory", value_name = "DIR")]
    dir: Option<PathBuf>,
    /// Upstream's go.mod, to check a hand-made bridge against
    #[arg(long, value_name = "FILE")]
    go_mod: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Plain,
}

pub fn run(args: Args, ui: &Ui) -> Result<Status> {
    let log = match &args.log {
        Some(path) => Some(Source::read(path, LOG_LIMIT)?.text),
        None if args.go_mod.as_deref() == Some(Path::new("-")) => None,
        None => piped_log(ui)?,
    };
    let dir = args.dir.or_else(|| Some(super::nearest_project()).filter(|dir| dir != Path::new(".")));
    let report = doctor::run(&Options { log, dir, go_mod: args.go_mod }, ui)?;
    match args.format {
        Plain::Text => ui.result(printable(&text(&report)))?,
        Plain::Json => report::print_json(ui, "doctor", report.status(), &report)?,
    }
    Ok(report.status())
}

/// What is on standard input, if that is not a terminal and starts to arrive in time.
fn piped_log(ui: &Ui) -> Result<Option<String>> {
    if io::stdin().is_terminal() {
        return Ok(None);
    }
    let (sender, arrived) = mpsc::channel();
    // The first bytes stay in stdin's buffer for the read below.
    thread::spawn(move || sender.send(io::stdin().lock().fill_buf().is_ok()));
    if arrived.recv_timeout(PIPE_PATIENCE).is_err() {
        ui.warn(format_args!(
            "nothing came on standard input for {} seconds, so no log is read; `tfbridge doctor -` waits for one",
            PIPE_PATIENCE.as_secs()
        ));
        return Ok(None);
    }
    Ok(Some(Source::read(Path::new("-"), LOG_LIMIT)?.text).filter(|log| !log.trim().is_empty()))
}

fn text(report: &Report) -> String {
    let mut out = String::new();
    for finding in &report.findings {
        let _ = writeln!(out, "{}: {}", finding.code, finding.cause);
        if !finding.evidence.is_empty() {
            let _ = writeln!(out, "  seen: {}", finding.evidence);
        }
        out.extend(finding.fixes.iter().map(|fix| format!("  fix: {fix}\n")));
        out.push('\n');
    }
    if let Some(line) = &report.unrecognised {
        let _ = writeln!(out, "tfbridge does not recognise this error:\n  {line}\n");
    }
    let found =
        if report.findings.is_empty() { "no known fault".to_owned() } else { counted(report.findings.len(), "fault") };
    let checked = if report.checked.is_empty() { String::new() } else { format!(" in {}", report.checked.join(", ")) };
    out + &format!("Found {found}{checked}\n")
}
