//! Changing many files so that a run can die at any moment.
//!
//! New content is first written to a folder of our own. Then a journal that lists every step appears there, in one
//! rename. Until that moment the project is untouched; from then on any run can finish the steps, which only rename
//! and remove. A step is skipped if its file has changed since it was compared.

use std::fs::Permissions;
use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::{Deserialize, Serialize};

use super::InterruptHold;
use super::disk::{Disk, Found};
use super::paths::{self, PENDING_DIR};
use crate::error::{Error, Result};

const JOURNAL: &str = ".tfbridge/pending/journal.json";
const JOURNAL_DRAFT: &str = ".tfbridge/pending/journal.draft";
const IGNORE_FILE: &str = ".tfbridge/pending/.gitignore";

#[derive(Serialize, Deserialize)]
pub struct Step {
    pub path: String,
    /// The fingerprint of what was there.
    pub before: Option<String>,
    /// The number of the file that holds the new content. Without one the path is removed.
    pub staged: Option<usize>,
}

fn staged_path(number: usize) -> String {
    format!("{PENDING_DIR}/{number}")
}

/// New content that is not in place yet. Dropping it before [`Staging::commit`] leaves the project as it was.
pub struct Staging<'a> {
    disk: &'a Disk,
    /// Set by the first write, so that a run which changes nothing writes nothing.
    opened: OnceLock<Result<(), String>>,
    count: AtomicUsize,
    committed: bool,
    pub hold: InterruptHold,
}

impl<'a> Staging<'a> {
    pub fn new(disk: &'a Disk) -> Self {
        Self {
            disk,
            opened: OnceLock::new(),
            count: AtomicUsize::new(0),
            committed: false,
            hold: InterruptHold::start(),
        }
    }

    /// Stores new content for `path` and returns its number. A `precious` file cannot be generated again, so it is flushed.
    pub fn stage(&self, path: &str, bytes: &[u8], like: Option<&Permissions>, precious: bool) -> Result<usize> {
        self.open()?;
        let number = self.count.fetch_add(1, Ordering::Relaxed);
        self.disk
            .write_new(&staged_path(number), bytes, like, precious)
            .map_err(|error| self.unchanged(path, error))?;
        Ok(number)
    }

    /// Carries out `steps` in order, and returns the paths that were skipped because they had changed meanwhile.
    pub fn commit(mut self, steps: &[Step]) -> Result<Vec<String>> {
        if steps.is_empty() {
            return Ok(Vec::new());
        }
        self.hold.check()?;
        self.open()?;
        self.disk
            .write_new(JOURNAL_DRAFT, &crate::json::outlined(&steps, 1)?, None, true)
            .and_then(|()| self.disk.rename(JOURNAL_DRAFT, JOURNAL))
            .map_err(|error| self.unchanged(JOURNAL, error))?;
        self.committed = true;
        carry_out(self.disk, steps)
    }

    fn open(&self) -> Result<()> {
        let opened = self.opened.get_or_init(|| {
            let made = self.disk.make_folders(PENDING_DIR);
            made.and_then(|()| self.disk.write_new(IGNORE_FILE, b"*\n", None, false)).map_err(|error| error.to_string())
        });
        opened.clone().map_err(|error| self.unchanged(PENDING_DIR, io::Error::other(error)))
    }

    fn unchanged(&self, path: &str, error: io::Error) -> Error {
        Error::io("write", &self.disk.root.join(path), &error)
            .hint("nothing was changed: check the permissions and the free space, then run the command again")
    }
}

impl Drop for Staging<'_> {
    fn drop(&mut self) {
        if self.opened.get().is_some() && !self.committed {
            // What cannot be cleared now, the next run clears.
            let _ = self.disk.remove_tree(PENDING_DIR);
        }
    }
}

pub fn is_pending(disk: &Disk) -> Result<bool> {
    Ok(matches!(disk.look(JOURNAL)?, Found::File { .. }))
}

/// Finishes or clears whatever an earlier run left. Returns whether there were steps to finish.
pub fn recover(disk: &Disk) -> Result<bool> {
    let steps = match disk.look(JOURNAL)? {
        Found::Obstacle(reason) => {
            return Err(Error::new(format!("cannot write safely: {reason}"))
                .at(disk.root.display())
                .hint("replace it with a real folder"));
        }
        Found::File { bytes, .. } => serde_json::from_slice::<Vec<Step>>(&bytes).ok(),
        Found::Nothing | Found::Link => None,
    };
    match steps.filter(|steps| steps.iter().all(|step| paths::is_safe(&step.path))) {
        Some(steps) if !is_overtaken(disk, &steps)? => carry_out(disk, &steps).map(|_| true),
        _ if disk.root.join(PENDING_DIR).exists() => close(disk).map(|()| false),
        _ => Ok(false),
    }
}

/// Whether the journal is obsolete: the user undid all its finished steps, as `git restore` does, or edited a file
/// before any step was done.
fn is_overtaken(disk: &Disk, steps: &[Step]) -> Result<bool> {
    let (mut restored, mut edited) = (false, false);
    for step in steps.iter().filter(|step| step.before.is_some()) {
        let Some(number) = step.staged else { continue };
        let as_before = disk.look(&step.path)?.fingerprint() == step.before;
        match (disk.root.join(staged_path(number)).exists(), as_before) {
            (false, false) => return Ok(false),
            (false, true) => restored = true,
            (true, false) => edited = true,
            (true, true) => {}
        }
    }
    Ok(restored || edited)
}

fn carry_out(disk: &Disk, steps: &[Step]) -> Result<Vec<String>> {
    let _hold = InterruptHold::start();
    let mut skipped = Vec::new();
    for step in steps {
        let staged = step.staged.map(staged_path);
        if staged
            .as_ref()
            .is_some_and(|staged| !disk.root.join(staged).symlink_metadata().is_ok_and(|file| file.is_file()))
        {
            continue;
        }
        let found = disk.look(&step.path)?;
        if matches!(found, Found::Obstacle(_)) || found.fingerprint().is_some_and(|now| Some(now) != step.before) {
            skipped.push(step.path.clone());
            continue;
        }
        let (action, outcome) = match staged {
            Some(staged) => ("write", disk.rename(&staged, &step.path)),
            None => ("remove", disk.remove_file(&step.path).and_then(|()| disk.prune(&step.path))),
        };
        outcome.map_err(|error| unfinished(disk, action, &step.path, &error))?;
    }
    close(disk).map(|()| skipped)
}

/// Removes the journal first, since no run acts on staged files that have no journal.
fn close(disk: &Disk) -> Result<()> {
    let removed = disk.remove_file(JOURNAL).and_then(|()| disk.remove_tree(PENDING_DIR));
    removed.map_err(|error| unfinished(disk, "remove", PENDING_DIR, &error))
}

fn unfinished(disk: &Disk, action: &str, path: &str, error: &io::Error) -> Error {
    Error::io(action, &disk.root.join(path), error)
        .hint("nothing is lost: check the permissions and the free space, and `tfbridge regenerate` finishes the job")
}
