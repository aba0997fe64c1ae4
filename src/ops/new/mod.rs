//! `new`: writes a project's inputs, then its files.

mod checkout;
mod starter;

use std::path::PathBuf;

use self::checkout::Checkout;
use super::Reporter;
use super::acquire::{self, Sources};
use super::create::{self, Created};
use crate::error::{Error, Result};
use crate::model::{Metadata, Repository};
use crate::project::{ConfigFile, Language, Runtime};
use crate::terraform::Query;
use crate::{model, plan};

/// A key of the config that a flag sets as it is.
#[derive(Clone, Copy)]
pub struct Setting {
    flag: &'static str,
    table: &'static str,
    key: &'static str,
}

pub const PUBLISHER: Setting = Setting { flag: "--publisher", table: "package", key: "publisher" };
pub const NODEJS_PACKAGE: Setting = Setting { flag: "--nodejs-package", table: "nodejs", key: "package" };
pub const PYTHON_PACKAGE: Setting = Setting { flag: "--python-package", table: "python", key: "package" };
pub const DOTNET_PACKAGE: Setting = Setting { flag: "--dotnet-package", table: "dotnet", key: "package" };
pub const JAVA_PACKAGE: Setting = Setting { flag: "--java-package", table: "java", key: "package" };
const DIRECTORY: Setting = Setting { flag: "--out", table: "package", key: "directory" };

impl Setting {
    /// Tries the value in a config of its own, so that a wrong one is refused before anything is fetched.
    pub fn check(self, value: &str) -> Result<()> {
        let mut config = ConfigFile::starter("example", &"example".parse::<Query>()?.address())?;
        config.set(self.table, self.key, value)?;
        Metadata::new(&config).map(drop).map_err(|error| Error { place: Some(self.flag.to_owned()), ..error })
    }
}

pub struct Options {
    pub wanted: Option<Query>,
    pub sources: Sources,
    pub out: Option<PathBuf>,
    pub name: Option<String>,
    pub repository: Option<String>,
    pub settings: Vec<(Setting, String)>,
    pub languages: Option<Vec<Language>>,
    pub precise: bool,
    pub runtime: Runtime,
    /// Take the modules that the names suggest.
    pub modules: bool,
}

pub fn run(options: Options, reporter: &dyn Reporter) -> Result<Created> {
    options.name.as_deref().map_or(Ok(()), model::check_name).map_err(|error| error.at("--name"))?;
    let repository = options.repository.as_deref().map(repository).transpose()?;
    options.settings.iter().try_for_each(|(setting, value)| setting.check(value))?;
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
    // In a clone of the repository, the project's place is known. In any other checkout it may not be meant to stay.
    let checkout = Checkout::around(&root).filter(|checkout| !checkout.directory.is_empty());
    if let Some(repository) = &repository {
        config.set("package", "repository", &repository.url)?;
        let clone = checkout.as_ref().filter(|checkout| checkout.is_clone_of(repository));
        if let Some(directory) = repository.directory.as_ref().or(clone.map(|clone| &clone.directory)) {
            DIRECTORY.check(directory)?;
            config.set(DIRECTORY.table, DIRECTORY.key, directory)?;
        }
    }
    for (setting, value) in options.settings {
        config.set(setting.table, setting.key, value)?;
    }
    if let Some(languages) = options.languages {
        config.set("package", "languages", toml_edit::Array::from_iter(languages.into_iter().map(Language::name)))?;
    }
    let mut project = acquire::start(config, release, &options.sources, &root, reporter)?;
    let (package, mut advice) = starter::advise(&mut project, options.modules)?;
    if let Some(Checkout { directory, .. }) = checkout.filter(|_| package.meta.directory.is_none()) {
        advice.push(format!(
            "It is inside a Git checkout. To release it from there, set `directory = \"{directory}\"` under [package]."
        ));
    }
    create::write(project, package, root, advice, reporter)
}

pub fn default_folder(name: &str) -> PathBuf {
    PathBuf::from(format!("pulumi-{name}"))
}

pub fn repository(text: &str) -> Result<Repository> {
    Repository::parse(text).ok_or_else(|| {
        Error::new(format!("`{text}` is not the URL of a repository"))
            .at("--repository")
            .hint("write it like `https://github.com/OWNER/pulumi-NAME`")
    })
}
