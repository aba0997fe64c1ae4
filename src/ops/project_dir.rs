//! A project on disk: reading it, and comparing it with the files that its inputs give.

use std::path::{Path, PathBuf};

use super::Reporter;
use crate::compat::Baseline;
use crate::emit::Emitter;
use crate::error::{Error, Result};
use crate::model::{Package, Unmatched};
use crate::plan::{Access, Comparison, Unmanaged, Workspace};
use crate::project::{CONFIG, Config, ConfigFile, LOCK, Lock, Project, Snapshot};
use crate::published;
use crate::terraform::Provider;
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

    /// A tfbridge command for this project, as the user can type it.
    pub fn command(&self, name: &str, flags: &str) -> String {
        let directory = if self.root == Path::new(".") {
            String::new()
        } else {
            format!(" -C {}", shell_word(&self.root.to_string_lossy()))
        };
        format!("tfbridge {name}{directory} {flags}").trim_end().to_owned()
    }

    /// The flag with which `regenerate` gets the schema of the release that the config names.
    pub fn fetch_flag(&self, config: &Config) -> String {
        let version = config.upstream.version.as_ref().map(|version| format!("--upstream-version {version}"));
        let binary = config.upstream.binary.as_ref().map(|path| {
            let path = self.root.join(path);
            format!("--provider-binary {}", shell_word(&path.to_string_lossy()))
        });
        let flags: Vec<_> = binary.into_iter().chain(version).collect();
        if flags.is_empty() { "--schema FILE".to_owned() } else { flags.join(" ") }
    }

    /// The flags with which `regenerate` learns, offline, which release the stored schema is from.
    pub fn name_version_flags(&self) -> String {
        let stored = self.root.join(Snapshot::SCHEMA);
        format!("--schema {} --upstream-version VERSION", shell_word(&stored.to_string_lossy()))
    }

    /// Whether upstream's schema is among the `damaged` files, and so badly that it cannot be taken as it is.
    pub fn has_lost_schema(&self, damaged: &[String]) -> bool {
        damaged.iter().any(|path| path == Snapshot::SCHEMA) && Snapshot::read_schema(&self.root).is_err()
    }

    pub fn read_config(&self) -> Result<ConfigFile> {
        ConfigFile::read(&self.root.join(CONFIG))
    }

    /// The project as this tfbridge would lock it. `stand_in` takes the place of a stored schema that is lost.
    pub fn read(&self, stand_in: Option<Provider>) -> Result<Project> {
        let mut project = Project::read_with(&self.root, stand_in)?;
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
    /// Returns that version too, or why it cannot be read. Without `keep_names`, its names in each language may move.
    pub fn compare(
        &self,
        project: &mut Project,
        package: &mut Package,
        keep_names: bool,
    ) -> Result<(Comparison<'_>, Result<Baseline>)> {
        project.assume_pinned_version();
        let emitter = Emitter::new(project, package);
        match Baseline::read(&self.root, project, emitter.record()?) {
            Ok(baseline) if !baseline.is_current() => {
                drop(emitter);
                baseline.carry_over(project, package, Unmatched::Refuse)?;
                if keep_names {
                    baseline.keep_names(project, package);
                }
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
        let progress = self.reporter.progress("Comparing", files.len(), "files");
        self.workspace.compare(&files, &unmanaged, &progress)
    }
}
