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
    #[arg(required_unless_present = "schema")]
    file: Option<PathBuf>,
    /// The provider, if the file holds several: [[HOST/]NAMESPACE/]TYPE
    address: Option<String>,
    /// The same as the argument FILE
    #[arg(long, value_name = "FILE", conflicts_with = "file")]
    schema: Option<PathBuf>,
    /// The same as the argument ADDRESS
    #[arg(long = "address", value_name = "ADDRESS", conflicts_with = "address")]
    address_flag: Option<String>,
    /// The Pulumi package's name [default: the provider's type]
    #[arg(long)]
    name: Option<String>,
}

pub fn run(args: Args, ui: &Ui) -> Result<Status> {
    let wanted = args.address.or(args.address_flag).as_deref().map(super::provider::parse).transpose()?;
    let file = args.file.or(args.schema).unwrap_or_default();
    let report = schema::run(schema::Options { file, wanted, name: args.name }, ui)?;
    ui.result(&report.schema)?;
    summary::unserved(&report.provider).into_iter().for_each(|line| ui.note(line));
    report.renames.iter().for_each(|line| ui.note(line));
    Ok(Status::Done)
}
