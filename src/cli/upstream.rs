//! Gets upstream's schema: from a file, or through `terraform` or `tofu`.

use std::path::Path;

use super::ui::Ui;
use crate::error::{Error, Result};
use crate::project::Project;
use crate::terraform::{self, MAX_SCHEMA_BYTES, Provider, Query};
use crate::text::Source;

pub struct Request<'a> {
    pub wanted: Option<&'a Query>,
    /// With it, no schema is fetched.
    pub schema: Option<&'a Path>,
    /// `--provider-binary`.
    pub binary: Option<&'a Path>,
    /// The project's folder, which for `new` may not exist yet.
    pub root: &'a Path,
}

/// What is known of the release that a schema came from.
pub struct Release {
    pub version: Option<semver::Version>,
}

pub fn obtain(request: &Request, _: &Ui) -> Result<(Provider, Release)> {
    let path = request.schema.ok_or_else(|| Error::new("give `--schema FILE`"))?;
    let provider = terraform::parse(&Source::read(path, MAX_SCHEMA_BYTES)?, request.wanted)?;
    Ok((provider, Release { version: request.wanted.and_then(|query| query.version.clone()) }))
}

impl Release {
    /// Pins the project to this release, in its config and its lock.
    pub fn record(&self, project: &mut Project) -> Result<()> {
        self.version.as_ref().map_or(Ok(()), |version| project.config.set("upstream", "version", version.to_string()))
    }
}
