//! The keys of `tfbridge.toml`. Their doc comments are the descriptions in its JSON Schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};

use super::linked::LinkedConfig;
use super::overrides::{EntityOverride, ProviderOverride};
use crate::sdk::{JavaConfig, LanguageId};
use crate::terraform::{Address, Query, parse_version};

/// What a tfbridge project bridges, what it is published as, and how it departs from the default names.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "tfbridge.toml")]
pub struct Config {
    /// The version of this file's format.
    #[serde(rename = "format")]
    _format: u32,
    /// Generated files that you have taken over. `*` matches any text, `/` too.
    #[serde(default)]
    pub unmanaged: Vec<String>,
    pub package: PackageConfig,
    pub upstream: UpstreamConfig,
    #[serde(default)]
    pub plugin: PluginConfig,
    #[serde(default)]
    pub linked: LinkedConfig,
    #[serde(default)]
    pub tfbridge: ToolConfig,
    #[serde(default)]
    pub nodejs: NodeConfig,
    #[serde(default)]
    pub python: PythonConfig,
    #[serde(default)]
    pub dotnet: DotnetConfig,
    #[serde(default)]
    pub go: GoConfig,
    #[serde(default)]
    pub java: JavaConfig,
    /// For each module, the prefixes of its Terraform names. A prefix that ends in `_` is left out of the Pulumi name.
    #[serde(default)]
    pub modules: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    pub provider: ProviderOverride,
    /// Overrides by Terraform name. `*` matches any text.
    #[serde(default)]
    pub resources: BTreeMap<String, EntityOverride>,
    /// Overrides by Terraform name. `*` matches any text.
    #[serde(default)]
    pub data_sources: BTreeMap<String, EntityOverride>,
    /// Overrides of the provider's functions, by Terraform name. `*` matches any text.
    #[serde(default)]
    pub functions: BTreeMap<String, EntityOverride>,
}

impl Config {
    pub fn guesses_secrets(&self) -> bool {
        self.package.guess_secrets != Some(false)
    }

    /// Finds the project's provider in a schema file, where Terraform and OpenTofu each print their own host.
    pub fn query_for_file(&self) -> Query {
        Query { host: None, ..Query::from(&self.upstream.address) }
    }
}

/// Takes a version with the `v` of its tag too.
fn version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<semver::Version, D::Error> {
    let text = String::deserialize(deserializer)?;
    parse_version(&text).map_err(|error| de::Error::custom(format!("{error}: {}", error.hints.join("; "))))
}

fn some_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<semver::Version>, D::Error> {
    version(deserializer).map(Some)
}

/// The Pulumi package.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct PackageConfig {
    /// The first part of every token, such as `random`.
    pub name: String,
    /// The version of the plugin and of every SDK.
    #[schemars(with = "String")]
    #[serde(deserialize_with = "version")]
    pub version: semver::Version,
    pub display_name: Option<String>,
    pub description: Option<String>,
    /// Who publishes the package. Pulumi's registry needs it.
    pub publisher: Option<String>,
    /// An SPDX expression. The default is `Apache-2.0`.
    pub license: Option<String>,
    /// Where this project is hosted. It gives the Go module paths and, on GitHub, the plugin's download URL.
    pub repository: Option<String>,
    /// The project's folder in that repository, unless it is the top. It starts the tags and the Go module paths.
    pub directory: Option<String>,
    pub homepage: Option<String>,
    /// The URL of a logo.
    pub logo: Option<String>,
    /// Where the Pulumi CLI downloads the plugin from.
    pub plugin_download_url: Option<String>,
    #[serde(default)]
    pub keywords: Vec<String>,
    /// Whether strings that are named like credentials are secrets, though upstream does not say so. The default is true.
    pub guess_secrets: Option<bool>,
    /// The SDKs to generate. The default is all but Java.
    pub languages: Option<Vec<LanguageId>>,
    /// Publishes integers, enums and single objects where the facts that the provider told show them.
    #[serde(default)]
    pub precise_types: bool,
}

/// The Terraform provider.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct UpstreamConfig {
    /// `HOST/NAMESPACE/TYPE`.
    #[schemars(with = "String")]
    pub address: Address,
    /// The version that the stored schema came from. Without it the project is unpinned and cannot be released.
    #[schemars(with = "Option<String>")]
    #[serde(default, deserialize_with = "some_version")]
    pub version: Option<semver::Version>,
    /// The path, from this file, of an executable that is in no registry.
    pub binary: Option<String>,
    /// The provider's licence as an SPDX expression, for the notice that ships with its executable.
    pub license: Option<String>,
    /// Where the provider's source is, for that notice.
    pub repository: Option<String>,
    /// Where a bump finds the provider's Markdown docs: a path from this file, or the URL of a Git repository.
    pub docs: Option<String>,
}

impl UpstreamConfig {
    /// `repository`, or else the only one from which the public registries take a provider of this address.
    pub fn source_repository(&self) -> Option<String> {
        let Address { host, namespace, name } = &self.address;
        let is_public = ["registry.terraform.io", "registry.opentofu.org"].contains(&host.as_str());
        self.repository
            .clone()
            .or_else(|| is_public.then(|| format!("https://github.com/{namespace}/terraform-provider-{name}")))
    }
}

/// The generated Go plugin.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct PluginConfig {
    pub runtime: Runtime,
    /// The version of pulumi-terraform-bridge, such as `v3.120.0`. By default tfbridge chooses.
    pub bridge_version: Option<String>,
}

/// Where the generated workflows get tfbridge from.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ToolConfig {
    /// The URL of tfbridge's Git repository.
    pub repository: Option<String>,
}

/// The Node SDK.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct NodeConfig {
    /// The name on npm. The default is `@pulumi/NAME`.
    pub package: Option<String>,
    /// The URL of a registry to publish to in place of npm, or `none`.
    pub registry: Option<String>,
}

/// The Python SDK.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct PythonConfig {
    /// The name to import, and the name on PyPI. The default is `pulumi_NAME`.
    pub package: Option<String>,
    /// The upload URL of an index to publish to in place of PyPI, or `none`.
    pub registry: Option<String>,
}

/// The .NET SDK.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct DotnetConfig {
    /// The namespace and the name on NuGet, with at least one dot. The default is `Pulumi.Name`.
    pub package: Option<String>,
    /// The URL of a feed to publish to in place of NuGet, or `none`.
    pub registry: Option<String>,
    /// The C# namespace of each module, where it is not the module's name with a capital. It may have dots.
    pub namespaces: BTreeMap<String, String>,
}

/// The Go SDK.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct GoConfig {
    /// The module of `sdk/go.mod`, without `/vN`. The default is the repository and `/sdk`.
    pub module: Option<String>,
    /// The name of the root package. The default is the package's name without `-`.
    pub package: Option<String>,
}

/// Where the plugin gets the Terraform provider from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Runtime {
    /// Launch the provider's released executable.
    #[default]
    Binary,
    /// Compile the provider's Go package into the plugin.
    Linked,
}

impl Runtime {
    pub fn name(self) -> &'static str {
        match self {
            Self::Binary => "binary",
            Self::Linked => "linked",
        }
    }
}
