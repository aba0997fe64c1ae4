//! The kinds of drift, and what fixes each.

use serde::Serialize;

use crate::error::Error;
use crate::plan::{Action, Difference, State};
use crate::project::CONFIG;

/// In the order of a report.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Interrupted,
    Snapshot,
    UpstreamVersion,
    ToolVersion,
    Edited,
    Missing,
    LeftOver,
    Pin,
    Stale,
    Manifest,
    UpstreamMoved,
    Override,
    Breaking,
}

impl Kind {
    pub fn title(self) -> &'static str {
        match self {
            Self::Interrupted => "Interrupted",
            Self::Snapshot => "Damaged snapshot of upstream",
            Self::UpstreamVersion => "Pinned to another release than the snapshot",
            Self::Override => "Overrides that the new schema leaves dead",
            Self::ToolVersion => "Made by another tfbridge version",
            Self::Edited => "Edited by hand",
            Self::Missing => "Missing",
            Self::LeftOver => "Left over",
            Self::Pin => "Missing or changed pins",
            Self::Stale => "Stale against the config",
            Self::Manifest => "Damaged manifest",
            Self::UpstreamMoved => "Upstream has moved",
            Self::Breaking => "Breaking",
        }
    }

    pub fn has_diff(self) -> bool {
        matches!(self, Self::Edited | Self::Pin | Self::Stale)
    }

    /// What the user may prefer to the command that fixes it.
    pub fn alternative(self) -> Option<&'static str> {
        match self {
            Self::Snapshot => Some("restore `.tfbridge` from version control"),
            Self::UpstreamVersion => {
                Some("give the pinned release's schema with `--schema FILE --upstream-version VERSION`")
            }
            Self::Edited => Some("keep the edits: list the files under `unmanaged` at the top of `tfbridge.toml`"),
            Self::Breaking => Some("restore the old API with overrides in `tfbridge.toml`"),
            _ => None,
        }
    }
}

#[derive(Serialize)]
pub struct Finding {
    pub kind: Kind,
    pub path: String,
    pub line: Option<usize>,
    pub message: String,
    pub diff: Option<String>,
}

impl Finding {
    pub fn new(kind: Kind, path: impl Into<String>, message: impl Into<String>) -> Self {
        Self { kind, path: path.into(), line: None, message: message.into(), diff: None }
    }

    /// One for each fault of an error in the config.
    pub fn of_overrides(mut error: Error) -> Vec<Self> {
        let others = std::mem::take(&mut error.others);
        let finding = |error: Error| Self {
            line: error.place.and_then(|place| place.rsplit(':').nth(1)?.parse().ok()),
            ..Self::new(Kind::Override, CONFIG, [vec![error.cause], error.hints].concat().join("; "))
        };
        [error].into_iter().chain(others).map(finding).collect()
    }

    pub fn of(difference: &Difference) -> Vec<Self> {
        let (kind, message) = match (&difference.state, difference.action) {
            (State::Lines(lines), _) => {
                return lines.iter().map(|line| Self::new(Kind::Pin, &difference.path, line)).collect();
            }
            (State::Edited { .. }, Action::Remove) => (Kind::Edited, "was edited, and is no longer generated"),
            (State::Edited { .. }, _) => (Kind::Edited, "is not as tfbridge wrote it"),
            (State::Foreign, _) => {
                (Kind::Edited, "is where a generated file belongs, and is not in `.tfbridge/manifest`")
            }
            (State::Missing { .. }, _) | (State::Input, Action::Create) => (Kind::Missing, "is gone"),
            (State::LeftOver, _) => (Kind::LeftOver, "is no longer generated"),
            (State::Stale, Action::Create) => (Kind::Stale, "has not been generated yet"),
            (State::Stale | State::Input, _) => (Kind::Stale, "is out of date"),
            (State::Manifest, _) => (Kind::Manifest, "does not list the files as they are"),
        };
        let obstacle = difference.obstacle.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
        vec![Self::new(kind, &difference.path, format!("{message}{obstacle}"))]
    }
}
