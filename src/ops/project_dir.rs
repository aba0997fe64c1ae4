//! A project on disk: reading it, and comparing it with the files that its inputs give.

use std::path::{Path, PathBuf};

use super::Reporter;
use crate::compat::Baseline;
use crate::emit::Emitter;
use crate::error::{Error, Result};
use crate::model::{Package, Unmatched};
use crate::plan::{Access, Comparison, Unmanaged, Workspace};
use crate::project::{CONFIG, ConfigFile, LOCK, Lock, Project};
use crate::published;
use crate::text::shell_word;

/// A project on disk, held against other runs.
pub struct ProjectDir<'a> {
    pub root: PathBuf,
    pub workspace: Workspace,
    reporter: &'a dyn Reporter,
}

impl<'a> ProjectDir<'a> {
    pub fn open(root: &Path, access: Access, reporter: &'a dyn Reporter) -> Result<Self> {
        if !root.join(CONFIG).exists() {
            ConfigFile::read(&root.join(CONFIG))?;
        }
        let workspace = Workspace::open(root, access, || {
            reporter.note("waiting for another tfbridge to finish with this project")
        })?;
        Ok(Self { root: root.to_owned(), workspace, reporter })
    }

    /// `tfbridge regenerate` for this project, as the user can type it.
    pub fn regenerate_command(&self, flags: &str) -> String {
        let directory = if self.root == Path::new(".") {
            String::new()
        } else {
            format!(" -C {}", shell_word(&self.root.to_string_lossy()))
        };
        format!("tfbridge regenerate{directory} {flags}").trim_end().to_owned()
    }

    /// The project as this tfbridge would lock it.
    pub fn read(&self) -> Result<Project> {
        let mut project = Project::read(&self.root)?;
        let (ours, place) = (Lock::default().tfbridge, self.root.join(LOCK));
        let theirs = std::mem::replace(&mut project.lock.tfbridge, ours.clone());
        if theirs.cmp_precedence(&ours).is_gt() {
            return Err(Error::new(format!("tfbridge {theirs} generated this project, and this is the older {ours}"))
                .at(place.display())
                .hint(format!("upgrade tfbridge to {theirs} or later")));
        }
        if project.stored_lock.is_none() {
            let lost = |error: Error| {
                Error::new(format!("the lock is missing, and the names that it kept cannot be recovered ({error})"))
                    .at(place.display())
                    .hint(format!("restore `{LOCK}` or `{}` from version control", published::PATH))
            };
            project.lock.kept = published::recover_kept(&self.root, &project).map_err(lost)?;
        }
        // Checksums belong to a release, and the config may have been pointed at another by hand.
        let upstream = &project.config.upstream;
        if project.snapshot.version.is_some()
            && project.snapshot.version != upstream.version
            && upstream.binary.is_none()
        {
            project.lock.checksums.clear();
        }
        Ok(project)
    }

    /// Compares the project with the disk, once the lock has what it needs of the version that was last generated.
    ///
    /// Returns that version too, or why it cannot be read.
    pub fn compare(&self, project: &mut Project, package: &mut Package) -> Result<(Comparison<'_>, Result<Baseline>)> {
        project.assume_pinned_version();
        let emitter = Emitter::new(project, package);
        match Baseline::read(&self.root, project, emitter.record()?) {
            Ok(baseline) if !baseline.is_current() => {
                drop(emitter);
                baseline.carry_over(project, package, Unmatched::Refuse)?;
                Ok((self.compare_files(project, &Emitter::new(project, package))?, Ok(baseline)))
            }
            baseline => Ok((self.compare_files(project, &emitter)?, baseline)),
        }
    }

    fn compare_files(&self, project: &Project, emitter: &Emitter) -> Result<Comparison<'_>> {
        let mut files = emitter.files()?;
        // However the user has saved the config and the lock, they are written only to change a value.
        let same_lock = project.stored_lock.as_ref() == Some(&project.lock);
        files.retain(|file| !(file.path == LOCK && same_lock));
        let unmanaged = Unmanaged::new(project.config.unmanaged.iter().map(String::as_str));
        let progress = self.reporter.progress("Comparing", files.len());
        self.workspace.compare(&files, &unmanaged, &progress)
    }
}
