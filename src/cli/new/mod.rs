//! `tfbridge new`: its flags, and its questions when it has none.

mod ask;

use std::path::PathBuf;

use super::ui::Ui;
use super::{docs, facts, link, summary};
use crate::error::{Result, Status};
use crate::ops::acquire::Sources;
use crate::ops::new;
use crate::project::{Language, Runtime};

const EXAMPLES: &str = "\
Examples:
  tfbridge new hashicorp/random@3.9.0 --precise
  tfbridge new --schema schema.json --out pulumi-random

With no arguments on a terminal, it asks.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The provider: [[HOST/]NAMESPACE/]TYPE[@VERSION]. Without --schema, terraform or tofu fetches it
    address: Option<String>,
    /// The output of `terraform providers schema -json`, or - for stdin
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// The executable of a provider that is in no registry
    #[arg(long, value_name = "FILE")]
    provider_binary: Option<PathBuf>,
    /// The folder to create, or an empty one [default: pulumi-NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The Pulumi package's name [default: the provider's type]
    #[arg(long)]
    name: Option<String>,
    /// Where the project will be hosted; it gives the Go module paths and the plugin's download URL
    #[arg(long, value_name = "URL")]
    repository: Option<String>,
    /// The SDKs to generate [default: all]
    #[arg(long, value_delimiter = ',', value_name = "LIST")]
    languages: Option<Vec<Language>>,
    /// Publish integers, enums and single objects where the provider's facts show them
    #[arg(long)]
    precise: bool,
    /// Where the plugin gets the provider from
    #[arg(long, value_enum, default_value_t)]
    runtime: Runtime,
    /// Sort a large provider into the modules that its names suggest
    #[arg(long)]
    modules: bool,
    #[command(flatten)]
    link: link::Args,
    #[command(flatten)]
    docs: docs::Args,
    #[command(flatten)]
    facts: facts::Args,
}

pub fn run(mut args: Args, ui: &Ui) -> Result<Status> {
    if args.address.is_none() && args.schema.is_none() && args.provider_binary.is_none() {
        ask::complete(&mut args)?;
    }
    let options = new::Options {
        wanted: args.address.as_deref().map(str::parse).transpose()?,
        sources: Sources {
            schema: args.schema,
            binary: args.provider_binary,
            docs: args.docs.docs,
            no_facts: args.facts.no_facts,
            link: args.link.into(),
        },
        out: args.out,
        name: args.name,
        repository: args.repository,
        languages: args.languages,
        precise: args.precise,
        runtime: args.runtime,
        modules: args.modules,
    };
    ui.summary(&summary::created(&new::run(options, ui)?))?;
    Ok(Status::Done)
}
