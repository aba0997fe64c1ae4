//! `tfbridge schema`: its flags.

use std::path::PathBuf;

use super::summary;
use super::ui::Ui;
use crate::error::{Result, Status};
use crate::ops::schema;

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
    let wanted = args.address.as_deref().map(str::parse).transpose()?;
    let report = schema::run(schema::Options { file: args.file, wanted, name: args.name }, ui)?;
    ui.result(&report.schema)?;
    summary::unserved(&report.provider).into_iter().for_each(|line| ui.note(line));
    report.renames.iter().for_each(|line| ui.note(line));
    Ok(Status::Done)
}
