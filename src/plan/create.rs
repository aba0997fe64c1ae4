//! Writing a new project: all of it, or nothing.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::folder_lock::{self, Access, FolderLock};
use super::manifest::{Entry, Manifest};
use super::paths::{self, MANIFEST};
use super::{InterruptHold, PlannedFile};
use crate::error::{Error, Result};

/// The project is built here and then moved up, so a killed run leaves only this, which the next one clears.
const DRAFT_DIR: &str = ".tfbridge-new";
/// What a folder may hold and still count as empty.
const IGNORED_NAMES: [&str; 4] = [".git", ".DS_Store", DRAFT_DIR, folder_lock::STAND_IN];
/// What a hosting service puts into a new repository, in lower case and without an extension. Such a file is kept.
const STARTER_FILES: [&str; 7] =
    ["readme", "license", "licence", "unlicense", "copying", ".gitignore", ".gitattributes"];

/// Writes `files` and their manifest into `root`, which must be new or empty. `progress` is called once per file.
pub fn create(root: &Path, files: &[PlannedFile], progress: &(dyn Fn() + Sync)) -> Result<()> {
    paths::validate(files)?;
    ensure_vacant(root)?;
    let hold = InterruptHold::start();
    let missing = |folder: &&Path| !folder.as_os_str().is_empty() && fs::symlink_metadata(folder).is_err();
    let made: Vec<&Path> = root.ancestors().take_while(missing).collect();
    let outcome = fs::create_dir_all(root)
        .map_err(|error| unwritable(root, &error))
        .and_then(|()| fill(root, files, &|| hold.check().map(|()| progress())));
    if outcome.is_err() {
        for folder in made {
            let _ = fs::remove_dir(folder);
        }
    }
    outcome
}

/// Refuses a folder that is not empty. [`create`] does so too; call this to fail before slow work.
pub fn ensure_vacant(root: &Path) -> Result<()> {
    let failed = |error: io::Error| Error::io("use this as a folder", root, &error).hint("choose another `--out`");
    let entries = match fs::read_dir(root) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        entries => entries.and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(failed)?,
    };
    let is_starter = |path: &Path| {
        path.is_file()
            && STARTER_FILES.iter().any(|name| path.file_stem().is_some_and(|it| it.eq_ignore_ascii_case(name)))
    };
    let entries = entries.iter().filter(|entry| !is_starter(&entry.path()));
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    let Some(name) = names.filter(|name| !IGNORED_NAMES.contains(&name.as_str())).min() else { return Ok(()) };
    let error = Error::new(format!("the folder is not empty: it holds `{name}`")).at(root.display());
    Err(if root.join(MANIFEST).exists() {
        error.hint("it is a project already: update it with `tfbridge regenerate`, or choose another `--out`")
    } else {
        error.hint("choose a new or empty folder with `--out`")
    })
}

fn fill(root: &Path, files: &[PlannedFile], tick: &(dyn Fn() -> Result<()> + Sync)) -> Result<()> {
    let _lock = FolderLock::take(root, Access::Write, || ())?;
    ensure_vacant(root)?;
    let draft = root.join(DRAFT_DIR);
    let _ = fs::remove_dir_all(&draft);
    fs::create_dir(&draft).map_err(|error| unwritable(root, &error))?;
    let outcome = write_draft(root, &draft, files, tick).and_then(|()| move_up(root, &draft));
    let _ = fs::remove_dir_all(&draft);
    outcome
}

fn write_draft(root: &Path, draft: &Path, files: &[PlannedFile], tick: &(dyn Fn() -> Result<()> + Sync)) -> Result<()> {
    let all_paths = files.iter().map(|file| file.path.as_str()).chain([MANIFEST]);
    for folder in all_paths.flat_map(paths::folders).collect::<BTreeSet<_>>() {
        fs::create_dir(draft.join(folder)).map_err(|error| unwritable(&root.join(folder), &error))?;
    }
    // Sizes differ a thousandfold, so files are handed out one at a time.
    let entries = files.par_iter().with_max_len(1).map(|file| {
        let failed = |error| unwritable(&root.join(&file.path), &error);
        let mut target = File::create(draft.join(&file.path)).map_err(failed)?;
        let mut written = Ok(());
        let entry = Entry::of(file, |piece| {
            if written.is_ok() {
                written = target.write_all(piece);
            }
        })?;
        written.map_err(failed)?;
        tick()?;
        Ok(entry.map(|entry| (file.path.clone(), entry)))
    });
    let manifest: Manifest = entries.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    fs::write(draft.join(MANIFEST), manifest.render()).map_err(|error| unwritable(&root.join(MANIFEST), &error))
}

fn move_up(root: &Path, draft: &Path) -> Result<()> {
    let mut moved: Vec<PathBuf> = Vec::new();
    let outcome = fs::read_dir(draft).and_then(Iterator::collect::<io::Result<Vec<_>>>).and_then(|entries| {
        // Only a seeded file can meet one of the user's, which then stands for it.
        entries.iter().filter(|entry| !root.join(entry.file_name()).exists()).try_for_each(|entry| {
            fs::rename(entry.path(), root.join(entry.file_name())).map(|()| moved.push(entry.file_name().into()))
        })
    });
    outcome.map_err(|error| {
        for name in &moved {
            let _ = fs::rename(root.join(name), draft.join(name));
        }
        unwritable(root, &error)
    })
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::io("write", path, error).hint("check the folder's permissions and the free space")
}
