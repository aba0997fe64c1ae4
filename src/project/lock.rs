//! `tfbridge.lock`: what tfbridge resolved, and must resolve the same way next time.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::linked::Pins;
use super::{Kept, conflict, toml_file};
use crate::error::{Error, Result};

const HEADER: &str = "# Written by tfbridge. Commit it, and change it with `tfbridge regenerate`.\n";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Lock {
    pub format: u32,
    /// The version of tfbridge that generated the project.
    pub tfbridge: semver::Version,
    /// Terraform's `h1:` and `zh:` hashes of upstream's release, sorted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checksums: Vec<String>,
    #[serde(default)]
    pub pins: Pins,
    #[serde(default, skip_serializing_if = "Kept::is_empty")]
    pub kept: Kept,
    /// Whether the file holds a merge conflict, so that it must be written again.
    #[serde(skip)]
    pub has_conflict: bool,
}

impl Default for Lock {
    fn default() -> Self {
        Self {
            format: Self::FORMAT,
            tfbridge: crate::VERSION.parse().expect("Cargo accepts only semantic versions"),
            checksums: Vec::new(),
            pins: Pins::default(),
            kept: Kept::default(),
            has_conflict: false,
        }
    }
}

impl Lock {
    /// The project format, which covers the lock and all that is stored under `.tfbridge`.
    pub const FORMAT: u32 = 2;

    /// `None` if there is no such file. Of a merge conflict, both sides count.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        if !path.exists() {
            return Ok(None);
        }
        let sides = conflict::sides(toml_file::read(path)?);
        let sides = sides.iter().map(|side| toml_file::parse(side, Self::FORMAT)).collect::<Result<Vec<Self>>>()?;
        Ok(sides.into_iter().reduce(Self::merged))
    }

    fn merged(mut self, other: Self) -> Self {
        self.format = self.format.max(other.format);
        self.tfbridge = self.tfbridge.max(other.tfbridge);
        // The branches pinned different releases, and nothing here says which one the merge took.
        if self.checksums != other.checksums {
            self.checksums.clear();
        }
        self.kept.merge(other.kept);
        Self { has_conflict: true, ..self }
    }

    /// The same content, as it is written today.
    pub fn in_current_format(&self) -> Self {
        let mut lock = Self { format: Self::FORMAT, has_conflict: false, ..self.clone() };
        lock.kept.promised_outputs |= self.format == 1;
        lock
    }

    pub fn to_toml(&self) -> Result<String> {
        let body =
            toml::to_string_pretty(self).map_err(|error| Error::new(format!("cannot write the lock: {error}")))?;
        Ok(format!("{HEADER}{body}"))
    }
}
