//! Everything that prints: results on stdout, the rest on stderr.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::error::{Error, Result};
use crate::ops::{Progress, Reporter};

const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const HINT: Style = AnsiColor::Cyan.on_default().bold();

/// Work on fewer things than this is over before a bar could be read.
const LONG_WORK: usize = 500;

pub struct Ui {
    pub quiet: bool,
}

impl Ui {
    /// Writes a command's result as it is. A reader that has gone away is no error.
    pub fn result(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        let mut stdout = io::stdout().lock();
        match stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Error::new(format!("cannot write to stdout: {error}")))
            }
            _ => Ok(()),
        }
    }

    /// Writes a report of what was done, unless `--quiet` is given.
    pub fn summary(&self, text: &str) -> Result<()> {
        if self.quiet { Ok(()) } else { self.result(printable(text)) }
    }

    pub fn note(&self, message: impl Display) {
        if !self.quiet {
            labelled(HINT, "note", message);
        }
    }

    pub fn warn(&self, message: impl Display) {
        if !self.quiet {
            labelled(WARNING, "warning", message);
        }
    }

    pub fn error(&self, error: &Error) {
        labelled(ERROR, "error", error);
        error.hints.iter().for_each(|hint| labelled(HINT, "hint", hint));
        error.others.iter().for_each(|other| self.error(other));
    }
}

impl Reporter for Ui {
    fn note(&self, message: &str) {
        Ui::note(self, message);
    }

    fn warn(&self, message: &str) {
        Ui::warn(self, message);
    }

    /// A bar that shows only on a terminal, and clears itself when dropped.
    fn progress(&self, action: &'static str, count: usize, unit: &'static str) -> Progress {
        if self.quiet || count < LONG_WORK {
            return Box::new(|| ());
        }
        let style = ProgressStyle::with_template(&format!("{{msg}} {{wide_bar}} {{pos}}/{{len}} {unit}"))
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(count as u64).with_style(style).with_message(action);
        let bar = bar.with_finish(ProgressFinish::AndClear);
        Box::new(move || bar.inc(1))
    }
}

fn labelled(style: Style, label: &str, message: impl Display) {
    // With stderr gone there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", printable(&message.to_string()));
}

/// Spells out control characters, so that text from a file cannot drive the terminal.
pub fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() && !matches!(c, '\n' | '\t') { out.extend(c.escape_default()) } else { out.push(c) }
    }
    out
}
