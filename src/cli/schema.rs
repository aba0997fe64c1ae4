//! `tfbridge schema`: the Pulumi schema of a Terraform provider, with no overrides.

use std::path::PathBuf;

use super::new::summary;
use super::ui::Ui;
use crate::emit::Emitter;
use crate::error::{Result, Status};
use crate::model::{self, Unmatched};
use crate::project::{ConfigFile, Project, Snapshot};
use crate::terraform::{self, MAX_SCHEMA_BYTES, Provider, Query};
use crate::text::Source;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  terraform providers schema -json | tfbridge schema - hashicorp/random > schema.json"
)]
pub struct Args {
    /// The output of `terraform providers schema -json`, or - for stdin
    file: PathBuf,
    /// The provider, if the file holds several: [[HOST/]NAMESPACE/]TYPE
    address: Option<String>,
    /// The Pulumi package's name [default: the provider's type]
    #[arg(long)]
    name: Option<String>,
}

pub fn run(args: Args, ui: &Ui) -> Result<Status> {
    let wanted = args.address.as_deref().map(str::parse::<Query>).transpose()?;
    check_name(args.name.as_deref())?;
    let provider = terraform::parse(&Source::read(&args.file, MAX_SCHEMA_BYTES)?, wanted.as_ref())?;
    provider.warnings.iter().for_each(|warning| ui.warn(warning));
    let project = default_project(provider, args.name.as_deref())?;
    let package = model::build(&project, Unmatched::Refuse)?;
    ui.result(Emitter::new(&project, &package).schema()?)?;
    summary::unserved(&project.snapshot.provider).into_iter().for_each(|line| ui.note(line));
    summary::renames(&package.renames, None).into_iter().for_each(|line| ui.note(line));
    Ok(Status::Done)
}

/// Checks `--name`.
pub fn check_name(name: Option<&str>) -> Result<()> {
    name.map_or(Ok(()), model::check_name).map_err(|error| error.at("--name"))
}

/// A project, on no disk, with every default and no override.
pub fn default_project(provider: Provider, name: Option<&str>) -> Result<Project> {
    let name = name.map_or_else(|| model::package_name(&provider.address.name), str::to_owned);
    Ok(Project::new(ConfigFile::starter(&name, &provider.address)?, Snapshot::new(provider)))
}
