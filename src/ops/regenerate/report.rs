//! What `regenerate` did, or would do.

use semver::Version;
use serde::Serialize;

use crate::compat::KeptEntry;
use crate::error::Error;
use crate::ops::bump::Guesses;
use crate::ops::changes::Changes;
use crate::plan::{Action, Comparison, State};

pub enum Outcome {
    /// The files were compared. `stops` are the reasons why none was written.
    Compared { report: Report, stops: Vec<Error> },
    /// No file could be planned, since the Go pins conflict, and breaking changes would stop the run too.
    Unplanned { conflict: Error, changes: Changes, stop: Error },
}

#[derive(Serialize)]
pub struct Upstream {
    pub from: Option<Version>,
    pub to: Option<Version>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FileChange {
    pub path: String,
    pub action: Action,
    /// Whether the action discards a hand edit.
    pub edited: bool,
    /// What changes in a go.mod.
    pub lines: Vec<String>,
}

#[derive(Serialize)]
pub struct Report {
    pub written: bool,
    pub upstream: Upstream,
    #[serde(flatten)]
    pub changes: Changes,
    pub kept: Vec<KeptEntry>,
    #[serde(flatten)]
    pub guesses: Guesses,
    pub files: Vec<FileChange>,
    /// Whether nothing is released and only the config has changed, so that the changes are no news to anyone.
    #[serde(skip)]
    pub is_first_curation: bool,
}

impl Report {
    pub fn new(
        comparison: &Comparison,
        changes: Changes,
        kept: Vec<KeptEntry>,
        guesses: Guesses,
        upstream: Upstream,
        may_write: bool,
    ) -> Self {
        let mut files = Vec::new();
        for difference in &comparison.differences {
            let lines = if let State::Lines(lines) = &difference.state { lines.clone() } else { Vec::new() };
            files.push(FileChange {
                path: difference.path.clone(),
                action: difference.action,
                edited: difference.loses_work(),
                lines,
            });
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Self {
            written: may_write && !files.is_empty(),
            upstream,
            changes,
            kept,
            guesses,
            files,
            is_first_curation: false,
        }
    }
}
