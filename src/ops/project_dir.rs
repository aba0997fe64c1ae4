//! A project on disk: reading it, and comparing it with the files that its inputs give.

use std::fs;
use std::path::{Path, PathBuf};

use super::Reporter;
use crate::compat::{self, Api, Mapping, Version};
use crate::emit::Emitter;
use crate::error::{Error, Result};
use crate::model::{self, Package, Unmatched};
use crate::plan::{Access, Comparison, State, Unmanaged, Workspace};
use crate::project::{CONFIG, ConfigFile, LOCK, Lock, Project};
use crate::terraform::MAX_SCHEMA_BYTES;
use crate::text::{Source, shell_word};

const SCHEMA: &str = "schema.json";
const MAPPING: &str = "mapping.json";

/// A project on disk, held against other runs.
pub struct ProjectDir<'a> {
    pub root: PathBuf,
    pub workspace: Workspace,
    reporter: &'a dyn Reporter,
}

/// The Pulumi schema on disk, against which changes are judged.
pub enum Baseline {
    /// It is, or was before a hand edit, the schema that the project gives.
    Current,
    Outdated(Box<Version>),
    Unreadable(Error),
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
                    .hint(format!("restore `{LOCK}` or `{MAPPING}` from version control"))
            };
            project.lock.kept = self.mapping(&project).map_err(lost)?.kept;
        }
        Ok(project)
    }

    /// The plugin's folder on disk, which has the old name if the package was renamed.
    fn plugin_dir(&self, project: &Project) -> String {
        let named = format!("pulumi-resource-{}", project.config.package.name);
        let commands = fs::read_dir(self.root.join("provider/cmd")).into_iter().flatten().flatten();
        let plugins = commands
            .filter(|entry| entry.path().join(MAPPING).exists())
            .filter_map(|entry| entry.file_name().into_string().ok());
        format!("provider/cmd/{}", plugins.min_by_key(|name| (*name != named, name.clone())).unwrap_or(named))
    }

    fn source(&self, project: &Project, name: &str) -> Result<Source> {
        Source::read(&self.root.join(self.plugin_dir(project)).join(name), MAX_SCHEMA_BYTES)
    }

    fn mapping(&self, project: &Project) -> Result<Mapping> {
        Mapping::parse(&self.source(project, MAPPING)?)
    }

    /// Compares the project with the disk. Where it renames something, the lock learns the old name first.
    ///
    /// Returns the mapping on disk too, if it is ours and about to change.
    pub fn compare_and_record_renames(
        &self,
        project: &mut Project,
        package: &mut Package,
    ) -> Result<(Comparison<'_>, Option<Mapping>)> {
        let comparison = self.compare(project, package)?;
        let state =
            comparison.get(&format!("{}/{MAPPING}", self.plugin_dir(project))).map(|difference| &difference.state);
        let changing = matches!(state, Some(State::Stale | State::LeftOver | State::Foreign));
        let Some(mapping) = changing.then(|| self.mapping(project).ok()).flatten() else {
            return Ok((comparison, None));
        };

        let renamed = compat::record_renames(&mut project.lock.kept, &mapping.origins, package);
        // Checksums belong to a release, and the config may have been pointed at another by hand.
        let same_checksums =
            project.stored_lock.as_ref().is_some_and(|stored| stored.checksums == project.lock.checksums);
        let moved = mapping.upstream_version.is_some() && mapping.upstream_version != project.config.upstream.version;
        let outdated =
            moved && same_checksums && project.config.upstream.binary.is_none() && !project.lock.checksums.is_empty();
        if outdated {
            project.lock.checksums.clear();
        }
        if !renamed && !outdated {
            return Ok((comparison, Some(mapping)));
        }
        drop(comparison);
        *package = model::build(project, Unmatched::Refuse)?;
        Ok((self.compare(project, package)?, Some(mapping)))
    }

    fn compare(&self, project: &Project, package: &Package) -> Result<Comparison<'_>> {
        let emitter = Emitter::new(project, package);
        let mut files = emitter.files()?;
        // However the user has saved the config and the lock, they are written only to change a value.
        let same_lock = project.stored_lock.as_ref() == Some(&project.lock);
        files.retain(|file| !(file.path == LOCK && same_lock));
        let unmanaged = Unmanaged::new(project.config.unmanaged.iter().map(String::as_str));
        let progress = self.reporter.progress("Comparing", files.len());
        self.workspace.compare(&files, &unmanaged, &progress)
    }

    /// The package as it is on disk.
    pub fn published(&self, project: &Project) -> Result<Version> {
        let api = Api::parse(&self.source(project, SCHEMA)?)?;
        Ok(Version { api, origins: self.mapping(project).ok().map(|mapping| mapping.origins) })
    }

    /// Reads the schema only if the comparison found it outdated.
    pub fn baseline(&self, project: &Project, comparison: &Comparison, mapping: Option<Mapping>) -> Baseline {
        match comparison.get(&format!("{}/{SCHEMA}", self.plugin_dir(project))).map(|difference| &difference.state) {
            None | Some(State::Edited { stale: false } | State::Missing { stale: false }) => Baseline::Current,
            Some(_) => match self.source(project, SCHEMA).and_then(|source| Api::parse(&source)) {
                Ok(api) => {
                    Baseline::Outdated(Box::new(Version { api, origins: mapping.map(|mapping| mapping.origins) }))
                }
                Err(error) => Baseline::Unreadable(error),
            },
        }
    }
}
