//! Whether the installed Go can build a module.

use std::fmt;

use super::Finding;
use crate::gomod::{GoMod, GoVersion};

pub struct Toolchain {
    /// `None` for a development build.
    pub version: Option<GoVersion>,
    /// Whether it downloads a newer Go when a go.mod asks for one.
    pub upgrades: bool,
}

impl Toolchain {
    /// `name` is what messages call `go_mod`.
    pub fn too_old_for(&self, name: &str, go_mod: &GoMod) -> Option<Finding> {
        let (installed, needed) = (self.version.as_ref()?, go_mod.go()?);
        (installed < needed && !self.upgrades).then(|| {
            Finding::new("go-too-old", format!("{name} needs Go {needed}, and {installed} is installed"))
                .fix(format!("install Go {needed} or later from https://go.dev/dl"))
                .fix("or let Go 1.21 or later fetch it: `go env -w GOTOOLCHAIN=auto`")
        })
    }
}

impl fmt::Display for Toolchain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.version {
            Some(version) => write!(f, "Go {version}"),
            None => f.write_str("a development build of Go"),
        }
    }
}
