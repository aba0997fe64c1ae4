//! `new`: writes a project's inputs, then its files.

mod starter;

use std::path::PathBuf;

use super::Reporter;
use super::acquire::{self, Sources};
use super::create::{self, Created};
use crate::error::{Error, Result};
use crate::project::{ConfigFile, Language, Runtime};
use crate::terraform::Query;
use crate::{model, plan};

pub struct Options {
    pub wanted: Option<Query>,
    pub sources: Sources,
    pub out: Option<PathBuf>,
    pub name: Option<String>,
    pub repository: Option<String>,
    pub languages: Option<Vec<Language>>,
    pub precise: bool,
    pub runtime: Runtime,
    /// Take the modules that the names suggest.
    pub modules: bool,
}

pub fn run(options: Options, reporter: &dyn Reporter) -> Result<Created> {
    options.name.as_deref().map_or(Ok(()), model::check_name).map_err(|error| error.at("--name"))?;
    let repository = options.repository.as_deref().map(repository_url).transpose()?;
    if let Some(out) = &options.out {
        plan::ensure_vacant(out)?;
    }

    // The default folder is named after the provider, which may not be known yet, but it is always a child of this one.
    let sibling = options.out.clone().unwrap_or_else(|| default_folder("provider"));
    let release = acquire::obtain(options.wanted.as_ref(), &options.sources, &sibling, reporter)?;
    let address = &release.provider.address;
    let name = options.name.unwrap_or_else(|| model::package_name(&address.name));
    let root = options.out.unwrap_or_else(|| default_folder(&name));

    let mut config = ConfigFile::starter(&name, address)?;
    config.set("plugin", "runtime", options.runtime.name())?;
    if options.precise {
        config.set("package", "precise-types", true)?;
    }
    if let Some(url) = repository {
        config.set("package", "repository", url)?;
    }
    if let Some(languages) = options.languages {
        config.set("package", "languages", toml_edit::Array::from_iter(languages.into_iter().map(Language::name)))?;
    }
    let mut project = acquire::start(config, release, &options.sources, &root, reporter)?;
    let (package, advice) = starter::advise(&mut project, options.modules)?;
    create::write(project, package, root, advice, reporter)
}

pub fn default_folder(name: &str) -> PathBuf {
    PathBuf::from(format!("pulumi-{name}"))
}

/// Takes a repository as people write it: with or without the scheme, or as Git's SSH address.
pub fn repository_url(text: &str) -> Result<String> {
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
