//! `tfbridge diff`: its flags.

use std::path::PathBuf;

use super::report::{self, Format};
use super::ui::Ui;
use crate::error::{Result, Status};
use crate::ops::diff;

const EXAMPLES: &str = "\
Examples:
  tfbridge diff random-3.1.0.json random-3.9.0.json
  tfbridge diff released/schema.json provider/cmd/pulumi-resource-random/schema.json --format markdown

Exit status: 0 no breaking change, 3 breaking changes.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A Terraform provider's schema or a Pulumi package's, or - for stdin
    old: PathBuf,
    /// The later version, of either kind
    new: PathBuf,
    /// Apply this project's overrides and lock to Terraform schemas
    #[arg(short = 'C', long = "directory", value_name = "DIR")]
    project: Option<PathBuf>,
    /// The provider, if a file holds several: [[HOST/]NAMESPACE/]TYPE
    #[arg(long)]
    address: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// List every change, however many there are
    #[arg(long)]
    all: bool,
}

pub fn run(args: Args, ui: &Ui) -> Result<Status> {
    let wanted = args.address.as_deref().map(super::provider::parse).transpose()?;
    let options = diff::Options { old: args.old, new: args.new, project: args.project, wanted };
    let diff::Report { changes, some_can_be_kept } = diff::run(&options)?;
    match args.format {
        Format::Json => report::print_json(ui, "diff", changes.status(), &changes)?,
        format => report::print(ui, &changes.render(format, args.all))?,
    }
    if some_can_be_kept {
        ui.note("`tfbridge regenerate` keeps old names and shapes where it can; its `--dry-run` shows what remains");
    }
    Ok(changes.status())
}
