//! `schema`: the Pulumi schema of a Terraform provider, with no overrides.

use std::path::PathBuf;

use super::Reporter;
use crate::emit::Emitter;
use crate::error::Result;
use crate::model::{self, Unmatched};
use crate::project::Project;
use crate::terraform::{self, MAX_SCHEMA_BYTES, Provider, Query};
use crate::text::Source;

pub struct Options {
    pub file: PathBuf,
    pub wanted: Option<Query>,
    pub name: Option<String>,
}

pub struct Report {
    /// The Pulumi schema's JSON.
    pub schema: Vec<u8>,
    pub provider: Provider,
    /// A sentence for each name that differs from the usual rule.
    pub renames: Vec<String>,
}

pub fn run(options: Options, reporter: &dyn Reporter) -> Result<Report> {
    options.name.as_deref().map_or(Ok(()), model::check_name).map_err(|error| error.at("--name"))?;
    let provider = terraform::parse(&Source::read(&options.file, MAX_SCHEMA_BYTES)?, options.wanted.as_ref())?;
    provider.warnings.iter().for_each(|warning| reporter.warn(warning));
    let name = options.name.unwrap_or_else(|| model::package_name(&provider.address.name));
    let project = Project::with_defaults(provider, &name)?;
    let package = model::build(&project, Unmatched::Refuse)?;
    let (schema, renames) = {
        let emitter = Emitter::new(&project, &package);
        (emitter.schema()?, emitter.schema_renames())
    };
    Ok(Report { schema, provider: project.snapshot.provider, renames })
}
