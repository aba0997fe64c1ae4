//! Where each SDK is published.

use super::Metadata;
use crate::project::{Config, Language};

/// The value of a `registry` key that keeps an SDK out of every registry.
pub const NO_REGISTRY: &str = "none";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Registry {
    /// The language's usual one.
    Public,
    /// Its URL.
    Private(String),
    /// The package is only attached to the GitHub release.
    None,
}

#[derive(Clone, Debug)]
pub struct Outlet {
    pub registry: Registry,
    /// What the registry calls the package.
    pub name: String,
    /// Whether that name is a placeholder, or in the public registry Pulumi's.
    pub is_foreign: bool,
    /// Where the public registry shows the package.
    pub page: String,
}

impl Outlet {
    pub(super) fn of(language: Language, config: &Config, meta: &Metadata) -> Self {
        let (registry, name, is_foreign, pages) = match language {
            Language::Nodejs => {
                let name = meta.node_package.clone();
                (&config.nodejs.registry, name, meta.node_package.starts_with("@pulumi/"), "www.npmjs.com/package")
            }
            // PyPI has no scopes, so a name that the user wrote down is taken to be theirs.
            Language::Python => (
                &config.python.registry,
                meta.python_package.clone(),
                config.python.package.is_none(),
                "pypi.org/project",
            ),
            Language::Dotnet => {
                let name = format!("{}.{}", meta.dotnet_root_namespace, meta.dotnet_name);
                let is_reserved = name.to_ascii_lowercase().starts_with("pulumi.");
                (&config.dotnet.registry, name, is_reserved, "www.nuget.org/packages")
            }
            Language::Go => {
                let is_placeholder = config.package.repository.is_none() && config.go.module.is_none();
                (&None, meta.go_import_path(), is_placeholder, "pkg.go.dev")
            }
            Language::Java => {
                let is_pulumis = format!("{}.", meta.java.group).starts_with("com.pulumi.");
                let name = format!("{}/{}", meta.java.group, meta.java.artifact);
                (&config.java.registry, name, is_pulumis, "central.sonatype.com/artifact")
            }
        };
        let registry = match registry.as_deref() {
            None => Registry::Public,
            Some(NO_REGISTRY) => Registry::None,
            Some(url) => Registry::Private(url.to_owned()),
        };
        Self { registry, page: format!("https://{pages}/{name}"), name, is_foreign }
    }

    /// Whether asking the public registry for the name gets this package, once it is released.
    pub fn is_public(&self) -> bool {
        self.registry == Registry::Public && !self.is_foreign
    }
}
