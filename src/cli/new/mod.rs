//! `tfbridge new`: its flags, and its questions when it has none.

mod ask;

use std::path::PathBuf;

use super::report::Plain;
use super::ui::Ui;
use super::{docs, facts, link, provider, summary};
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
    /// The provider: [[HOST/]NAMESPACE/]TYPE[@VERSION], or its URL in a registry or on GitHub. Without --schema, terraform or tofu fetches it
    address: Option<String>,
    #[command(flatten)]
    provider: provider::Args,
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
    /// Who publishes the package, for Pulumi's registry
    #[arg(long, value_name = "NAME")]
    publisher: Option<String>,
    /// The name on npm [default: @pulumi/NAME, which only Pulumi can publish]
    #[arg(long, value_name = "NAME")]
    nodejs_package: Option<String>,
    /// The name to import, and on PyPI [default: pulumi_NAME]
    #[arg(long, value_name = "NAME")]
    python_package: Option<String>,
    /// The namespace, and the name on NuGet [default: Pulumi.Name, which only Pulumi can publish]
    #[arg(long, value_name = "NAME")]
    dotnet_package: Option<String>,
    /// The root package in Java, which also gives the Maven group [default: com.pulumi.NAME, which only Pulumi can publish]
    #[arg(long, value_name = "NAME", requires = "languages")]
    java_package: Option<String>,
    /// The SDKs to generate [default: all but java]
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
    #[arg(long, value_enum, default_value_t)]
    format: Plain,
    #[command(flatten)]
    link: link::Args,
    #[command(flatten)]
    docs: docs::Args,
    #[command(flatten)]
    facts: facts::Args,
}

pub fn run(mut args: Args, ui: &Ui) -> Result<Status> {
    if args.address.is_none()
        && args.provider.address_flag.is_none()
        && args.schema.is_none()
        && args.provider_binary.is_none()
    {
        ask::complete(&mut args)?;
    }
    let settings = [
        (new::PUBLISHER, args.publisher),
        (new::NODEJS_PACKAGE, args.nodejs_package),
        (new::PYTHON_PACKAGE, args.python_package),
        (new::DOTNET_PACKAGE, args.dotnet_package),
        (new::JAVA_PACKAGE, args.java_package),
    ];
    let options = new::Options {
        settings: settings.into_iter().filter_map(|(setting, value)| Some((setting, value?))).collect(),
        wanted: args.provider.query(args.address.as_deref())?,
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
    summary::print(ui, "new", args.format, &new::run(options, ui)?)?;
    Ok(Status::Done)
}
