//! An existing project, held for the length of one command.

use std::path::Path;

use super::compare::{Comparer, Difference, obstacle};
use super::disk::{Disk, Found};
use super::folder_lock::{Access, FolderLock};
use super::journal::{self, Staging, Step};
use super::manifest::{Manifest, Owner, with_lf};
use super::paths::{MANIFEST, Unmanaged};
use super::{Content, PlannedFile};
use crate::error::{Error, Result};

pub struct Workspace {
    pub(super) disk: Disk,
    access: Access,
    _lock: FolderLock,
}

/// How the disk differs from a plan. With write access it holds the new content, out of sight until it is applied.
pub struct Comparison<'a> {
    pub differences: Vec<Difference>,
    staging: Option<Staging<'a>>,
    root: &'a Path,
}

impl Workspace {
    /// Waits for any other run on the project, calling `waiting` first if there is one.
    pub fn open(root: &Path, access: Access, waiting: impl FnOnce()) -> Result<Self> {
        Ok(Self { disk: Disk::new(root), access, _lock: FolderLock::take(root, access, waiting)? })
    }

    /// Whether an earlier run stopped halfway. A writer finishes that run here, and must ask before it reads the project.
    pub fn recover(&self) -> Result<bool> {
        match self.access {
            Access::Read => journal::is_pending(&self.disk),
            Access::Write => journal::recover(&self.disk),
        }
    }

    /// The parts of the snapshot that are gone or not as we wrote them. The plan follows from them, so it cannot tell.
    pub fn damaged_snapshot(&self) -> Result<Vec<String>> {
        let manifest = Manifest::parse(self.disk.look(MANIFEST)?.bytes());
        let mut damaged = Vec::new();
        for path in
            manifest.paths().filter(|path| manifest.entries(path).iter().all(|entry| entry.owner == Owner::Snapshot))
        {
            if !self.disk.look(path)?.fingerprint().is_some_and(|hash| manifest.records(path, &hash)) {
                damaged.push(path.to_owned());
            }
        }
        Ok(damaged)
    }

    /// Renders the files in parallel, and calls `progress` after each.
    pub fn compare(
        &self,
        files: &[PlannedFile],
        unmanaged: &Unmanaged,
        progress: &(dyn Fn() + Sync),
    ) -> Result<Comparison<'_>> {
        let staging = (self.access == Access::Write).then(|| Staging::new(&self.disk));
        let differences = Comparer { disk: &self.disk, unmanaged, staging: staging.as_ref() }.run(files, progress)?;
        Ok(Comparison { differences, staging, root: &self.disk.root })
    }

    /// Writes one file that is in no plan and no manifest, as safely as [`Comparison::apply`] would.
    pub fn store(&self, path: &str, bytes: &[u8]) -> Result<()> {
        let (found, staging) = (self.disk.look(path)?, Staging::new(&self.disk));
        if let Some(obstacle) = obstacle(path, &found) {
            let error = Error::new(format!("cannot update the project: {obstacle}")).at(self.disk.root.display());
            return Err(error.hint("nothing was changed: make it an ordinary writable file"));
        }
        let staged = Some(staging.stage(path, bytes, None, true)?);
        let skipped = staging.commit(&[Step { path: path.to_owned(), before: found.fingerprint(), staged }])?;
        if skipped.is_empty() {
            return Ok(());
        }
        Err(Error::new(format!("`{path}` changed while tfbridge was running")).hint("run the command again"))
    }

    /// The text on disk and the text wanted, to show a diff. `None` unless a regular file is there.
    pub fn versions(&self, file: &PlannedFile) -> Result<Option<(String, String)>> {
        let Found::File { bytes, .. } = self.disk.look(&file.path)? else { return Ok(None) };
        let text = |bytes: &[u8]| String::from_utf8_lossy(&with_lf(bytes)).into_owned();
        let actual = text(&bytes);
        let wanted = match &file.content {
            Content::Merged(merge) => merge(Some(&actual))?.text,
            _ => text(&file.fresh()?),
        };
        Ok(Some((actual, wanted)))
    }
}

impl Comparison<'_> {
    pub fn get(&self, path: &str) -> Option<&Difference> {
        self.differences.iter().find(|difference| difference.path == path)
    }

    /// Fails if some file cannot be written at all.
    pub fn ensure_possible(&self) -> Result<()> {
        let Some(obstacle) = self.differences.iter().find_map(|difference| difference.obstacle.as_ref()) else {
            return Ok(());
        };
        Err(Error::new(format!("cannot update the project: {obstacle}"))
            .at(self.root.display())
            .hint("nothing was changed: make it an ordinary writable file or folder, or list it under `unmanaged` in `tfbridge.toml`"))
    }

    /// Settles every difference, hand edits too; with read access it does nothing.
    ///
    /// Returns the paths that were left alone because they changed after they were compared.
    pub fn apply(self) -> Result<Vec<String>> {
        self.ensure_possible()?;
        let steps: Vec<Step> = self.differences.into_iter().map(|difference| difference.step).collect();
        self.staging.map_or(Ok(Vec::new()), |staging| staging.commit(&steps))
    }
}
