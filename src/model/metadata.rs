//! The package's identity, with every default filled in.

use crate::project::Language;

/// Names, the version and URLs are validated; the other strings are arbitrary text.
#[derive(Clone, Debug)]
pub struct Metadata {
    /// Lower-case letters, digits, `-` and `_`, starting with a letter.
    pub name: String,
    pub version: semver::Version,
    pub display_name: String,
    pub description: String,
    pub publisher: Option<String>,
    /// An SPDX expression.
    pub license: String,
    /// An `https://` URL without a trailing slash.
    pub repository: String,
    pub homepage: Option<String>,
    pub logo_url: Option<String>,
    pub plugin_download_url: Option<String>,
    pub keywords: Vec<String>,
    /// Sorted, each once.
    pub languages: Vec<Language>,
    /// `@pulumi/random`.
    pub node_package: String,
    /// `pulumi_random`: the name to import and the name on PyPI.
    pub python_package: String,
    /// `Pulumi`: what comes before `dotnet_name` in the namespace and the NuGet ID.
    pub dotnet_root_namespace: String,
    /// `Random`.
    pub dotnet_name: String,
    /// The module of `sdk/go.mod`: `github.com/acme/pulumi-random/sdk`, with `/vN` from version 2 on.
    pub go_sdk_module: String,
    /// The root Go package, `random`, in `sdk/go/random`.
    pub go_package: String,
    /// The module of `provider/go.mod`.
    pub go_provider_module: String,
}

impl Metadata {
    pub fn go_import_path(&self) -> String {
        format!("{}/go/{}", self.go_sdk_module, self.go_package)
    }

    /// The folder of the plugin's `main.go`, schema and mapping.
    pub fn plugin_dir(&self) -> String {
        format!("provider/cmd/pulumi-resource-{}", self.name)
    }

    /// The variable that overrides where the `binary` plugin finds upstream's executable.
    pub fn provider_variable(&self) -> String {
        format!("TFBRIDGE_PROVIDER_{}", self.name.to_uppercase().replace('-', "_"))
    }
}
