//! `tfbridge.lock`: what tfbridge resolved, and must resolve the same way next time.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::linked::Pins;
use super::{Kept, toml_file};
use crate::error::{Error, Result};

const FORMAT: u32 = 1;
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
}

impl Default for Lock {
    fn default() -> Self {
        Self {
            format: FORMAT,
            tfbridge: crate::VERSION.parse().expect("Cargo accepts only semantic versions"),
            checksums: Vec::new(),
            pins: Pins::default(),
            kept: Kept::default(),
        }
    }
}

impl Lock {
    /// `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        path.exists().then(|| toml_file::parse(&toml_file::read(path)?, FORMAT)).transpose()
    }

    pub fn to_toml(&self) -> Result<String> {
        let body =
            toml::to_string_pretty(self).map_err(|error| Error::new(format!("cannot write the lock: {error}")))?;
        Ok(format!("{HEADER}{body}"))
    }
}
