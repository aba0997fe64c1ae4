//! `tfbridge new`: writes a project's inputs, then its files.

mod ask;
pub mod starter;
pub mod summary;

use std::path::{Path, PathBuf};

use super::schema::{check_name, default_project};
use super::ui::Ui;
use super::{docs, link, upstream};
use crate::emit::Emitter;
use crate::error::{Error, Result, Status};
use crate::model::{self, Package};
use crate::ops::Reporter;
use crate::plan;
use crate::project::{Language, Project, Runtime};
use crate::terraform::Query;

const EXAMPLES: &str = "\
Examples:
  tfbridge new hashicorp/random@3.9.0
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
    /// Where the plugin gets the provider from
    #[arg(long, value_enum, default_value_t)]
    runtime: Runtime,
    #[command(flatten)]
    link: link::Args,
    #[command(flatten)]
    docs: docs::Args,
}

pub fn run(mut args: Args, ui: &Ui) -> Result<Status> {
    if args.address.is_none() && args.schema.is_none() && args.provider_binary.is_none() {
        ask::complete(&mut args)?;
    }
    let wanted = args.address.as_deref().map(str::parse::<Query>).transpose()?;
    check_name(args.name.as_deref())?;
    let repository = args.repository.as_deref().map(repository_url).transpose()?;
    if let Some(out) = &args.out {
        plan::ensure_vacant(out)?;
    }

    // The default folder is named after the provider, which may not be known yet, but it is always a child of this one.
    let root = args.out.clone().unwrap_or_else(|| default_folder("provider"));
    let (schema, binary) = (args.schema.as_deref(), args.provider_binary.as_deref());
    let (provider, release) =
        upstream::obtain(&upstream::Request { wanted: wanted.as_ref(), schema, binary, root: &root }, ui)?;
    let mut project = default_project(provider, args.name.as_deref())?;
    let root = args.out.unwrap_or_else(|| default_folder(&project.config.package.name));

    release.record(&mut project)?;
    project.config.set("plugin", "runtime", args.runtime.name())?;
    if let Some(url) = repository {
        project.config.set("package", "repository", url)?;
    }
    if let Some(languages) = args.languages {
        project.config.set(
            "package",
            "languages",
            toml_edit::Array::from_iter(languages.into_iter().map(Language::name)),
        )?;
    }
    link::apply(&args.link, &mut project, &root, ui)?;
    docs::apply(&args.docs, args.link.source.as_deref(), &mut project, ui)?;

    let (package, advice) = starter::advise(&mut project)?;
    write(&project, &package, &root, &advice, ui)?;
    // The process is about to end, and freeing a large provider piece by piece takes a noticeable time.
    std::mem::forget((project, package));
    Ok(Status::Done)
}

/// Creates the project and says what is in it. `advice` is more for the summary.
pub fn write(project: &Project, package: &Package, root: &Path, advice: &[String], ui: &Ui) -> Result<()> {
    project.snapshot.provider.warnings.iter().for_each(|warning| ui.warn(warning));
    let emitter = Emitter::new(project, package);
    let files = emitter.files()?;
    let progress = ui.progress("Writing", files.len());
    plan::create(root, &files, &progress)?;
    drop(progress);
    ui.summary(&summary::created(project, package, root, emitter.renames(), advice))
}

fn default_folder(name: &str) -> PathBuf {
    PathBuf::from(format!("pulumi-{name}"))
}

/// Takes a repository as people write it: with or without the scheme, or as Git's SSH address.
fn repository_url(text: &str) -> Result<String> {
    let url = match text.strip_prefix("git@") {
        Some(location) => format!("https://{}", location.replacen(':', "/", 1)),
        None if text.contains("://") => text.to_owned(),
        None => format!("https://{text}"),
    };
    if !model::is_repository_url(&url) {
        return Err(Error::new(format!("`{text}` is not the URL of a repository"))
            .at("--repository")
            .hint("write it like `https://github.com/OWNER/pulumi-NAME`"));
    }
    Ok(url.trim_end_matches('/').trim_end_matches(".git").to_owned())
}
