//! `tfbridge adopt`: its flags.

use std::path::PathBuf;

use super::report::Plain;
use super::ui::Ui;
use super::{docs, facts, provider, summary};
use crate::error::{Result, Status};
use crate::ops::acquire::Sources;
use crate::ops::adopt;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tfbridge adopt ../pulumi-random --schema schema.json --out pulumi-random")]
pub struct Args {
    /// The existing bridge's repository, which is only read
    dir: PathBuf,
    /// The provider, to pin its version or to pick it from several: [[HOST/]NAMESPACE/]TYPE[@VERSION]
    address: Option<String>,
    #[command(flatten)]
    provider: provider::Args,
    /// The output of `terraform providers schema -json`, or - for stdin
    #[arg(long, value_name = "FILE", required_unless_present_any = ["address", "address_flag"])]
    schema: Option<PathBuf>,
    /// The folder to create, or an empty one
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    format: Plain,
    #[command(flatten)]
    docs: docs::Args,
    #[command(flatten)]
    facts: facts::Args,
}

pub fn run(args: Args, ui: &Ui) -> Result<Status> {
    let options = adopt::Options {
        dir: args.dir,
        wanted: args.provider.query(args.address.as_deref())?,
        sources: Sources {
            schema: args.schema,
            docs: args.docs.docs,
            no_facts: args.facts.no_facts,
            ..Sources::default()
        },
        out: args.out,
    };
    summary::print(ui, "adopt", args.format, &adopt::run(&options, ui)?)?;
    Ok(Status::Done)
}
