//! What a project stores: `tfbridge.toml`, the lock and the snapshot of upstream. Every other file follows from them.

mod config;
mod config_file;
pub mod conflict;
pub mod format1;
mod kept;
pub mod linked;
mod lock;
mod override_set;
mod overrides;
mod snapshot;
mod toml_file;

use std::path::Path;

pub use config::{Config, Runtime};
pub use config_file::ConfigFile;
pub use kept::{Kept, KeptEntity, KeptNames, KeptProperty};
pub use lock::Lock;
pub use override_set::{Overrides, Section};
pub use overrides::{EntityOverride, Literal, NumberType, PropertyOverride};
pub use snapshot::Snapshot;

use crate::error::Result;
pub use crate::sdk::LanguageId as Language;
use crate::terraform::Provider;

pub const CONFIG: &str = "tfbridge.toml";
pub const LOCK: &str = "tfbridge.lock";

#[derive(Clone)]
pub struct Project {
    /// Derefs to the [`Config`].
    pub config: ConfigFile,
    pub lock: Lock,
    /// The lock as it is on disk. There is none in a new project, or where it was deleted.
    pub stored_lock: Option<Lock>,
    pub snapshot: Snapshot,
}

impl Project {
    pub fn new(config: ConfigFile, snapshot: Snapshot) -> Self {
        Self { config, lock: Lock::default(), stored_lock: None, snapshot }
    }

    /// A project, on no disk, that says what upstream's schema says: it has no override and makes no guess.
    pub fn with_defaults(provider: Provider, name: &str) -> Result<Self> {
        let mut config = ConfigFile::starter(name, &provider.address)?;
        config.set("package", "guess-secrets", false)?;
        Ok(Self::new(config, Snapshot::new(provider)))
    }

    /// Puts `provider`, under the project's address, into the snapshot. Returns the old snapshot if that changes it.
    pub fn replace_provider(&mut self, mut provider: Provider, warn: impl Fn(&str)) -> Option<Snapshot> {
        std::mem::take(&mut provider.warnings).iter().for_each(|warning| warn(warning));
        provider.address = self.config.upstream.address.clone();
        (provider != self.snapshot.provider).then(|| {
            let previous = self.snapshot.clone();
            self.snapshot.provider = provider;
            previous
        })
    }

    /// Whether nothing says which executable the plugin launches, so that it cannot be released.
    pub fn is_unpinned(&self) -> bool {
        let upstream = &self.config.upstream;
        self.config.plugin.runtime == Runtime::Binary && upstream.version.is_none() && upstream.binary.is_none()
    }

    pub fn read(root: &Path) -> Result<Self> {
        Self::read_with(root, None)
    }

    /// `stand_in` takes the place of a stored schema that is lost.
    pub fn read_with(root: &Path, stand_in: Option<Provider>) -> Result<Self> {
        let config = ConfigFile::read(&root.join(CONFIG))?;
        let stored_lock = Lock::read(&root.join(LOCK))?;
        let lock = stored_lock.as_ref().map(Lock::in_current_format).unwrap_or_default();
        let mut project = Self { config, lock, stored_lock, snapshot: Snapshot::read(root, stand_in)? };
        if project.snapshot.version.is_none() && project.may_be_format1() {
            // The pin may have been edited since, so the version that was last generated is the better guess.
            let generated = format1::Mapping::read(root, &project.config.package.name).map(|it| it.upstream.version);
            project.snapshot.version = generated.unwrap_or_else(|_| project.config.upstream.version.clone());
        }
        Ok(project)
    }

    /// A schema that came with no version is taken to be of the next release that the project is pinned to.
    pub fn assume_pinned_version(&mut self) {
        let (snapshot, pinned) = (&mut self.snapshot, &self.config.upstream.version);
        if snapshot.version.is_none() || (snapshot.superseded && snapshot.version != *pinned) {
            (snapshot.version, snapshot.superseded) = (pinned.clone(), false);
        }
    }

    /// A sentence, if the stored schema is not that of the pinned release.
    pub fn pin_mismatch(&self) -> Option<String> {
        let (pinned, stored) = (self.config.upstream.version.as_ref()?, self.snapshot.version.as_ref()?);
        match (pinned == stored, self.snapshot.superseded) {
            (true, true) => Some(format!("the schema is new, but the project is still pinned to {pinned}")),
            (false, false) => Some(format!("the config says {pinned}, but the stored schema is that of {stored}")),
            _ => None,
        }
    }

    /// Whether there is a lock on disk, and it has the first format.
    pub fn is_stored_as_format1(&self) -> bool {
        self.stored_lock.is_some() && self.may_be_format1()
    }

    /// Whether the lock on disk, if there is one, has the first format.
    pub fn may_be_format1(&self) -> bool {
        self.stored_lock.as_ref().is_none_or(|lock| lock.format == 1)
    }
}
