//! The package's identity, with every default filled in.

mod licence;
mod obstacles;
mod outlet;
mod python_version;
mod repository;

use std::collections::BTreeMap;

use heck::ToUpperCamelCase;

pub use self::obstacles::{Obstacle, ObstacleKind};
use self::outlet::NO_REGISTRY;
pub use self::outlet::{Outlet, Registry};
pub use self::repository::Repository;
use self::repository::{is_directory, is_module_path};
use super::names::{is_identifier, upper_first};
use crate::error::{Error, Result};
use crate::gomod::without_major;
use crate::project::{ConfigFile, Language};
use crate::sdk::JavaCoordinates;

/// Go's keywords, and the names that Go gives a meaning as a package or folder.
const GO_RESERVED: &str = "break case chan const continue default defer else fallthrough for func go goto if import init \
    interface internal main map package range return select struct switch testdata type var vendor";
const PYTHON_RESERVED: &str = "False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass pulumi raise return try while with yield";
/// Classes of Pulumi's own assembly. No program could name a namespace that is called as one of them.
const DOTNET_RESERVED: &str = "Alias Archive Asset Config Deployment Log Output Resource Stack Stash Urn";
const MAX_NAME: usize = 48;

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
    /// The project's folder in the repository, unless it is the top.
    pub directory: Option<String>,
    /// Markdown. Pulumi's registry takes a package without one for a native provider.
    pub attribution: String,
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
    /// The C# namespace of a module, where it is not the module's name with a capital.
    pub dotnet_namespaces: BTreeMap<String, String>,
    /// The module of `sdk/go.mod`: `github.com/acme/pulumi-random/sdk`, with `/vN` from version 2 on.
    pub go_sdk_module: String,
    /// The root Go package, `random`, in `sdk/go/random`.
    pub go_package: String,
    /// The module of `provider/go.mod`.
    pub go_provider_module: String,
    pub java: JavaCoordinates,
    /// What stands in the way of a release.
    pub obstacles: Vec<Obstacle>,
    outlets: BTreeMap<Language, Outlet>,
}

impl Metadata {
    pub fn new(config: &ConfigFile) -> Result<Self> {
        validate(config)?;
        let package = &config.package;
        let name = package.name.clone();
        let mut repository = (package.repository.as_deref().and_then(Repository::parse))
            .unwrap_or_else(|| Repository { url: format!("https://example.com/pulumi-{name}"), directory: None });
        if let Some(directory) = &package.directory {
            repository.directory = folder_path(directory).map(str::to_owned);
        }
        let location = repository.go_path();
        let major = if package.version.major >= 2 { format!("/v{}", package.version.major) } else { String::new() };
        let dotnet_default = match name.split('-').map(upper_first).collect::<String>() {
            word if is_among(DOTNET_RESERVED, &word) => format!("Pulumi.{word}Provider"),
            word => format!("Pulumi.{word}"),
        };
        let dotnet = config.dotnet.package.as_ref().unwrap_or(&dotnet_default);
        let (dotnet_root_namespace, dotnet_name) = dotnet.rsplit_once('.').unwrap_or_default();
        let defaults = || Language::ALL.iter().copied().filter(|language| language.is_default()).collect();
        let mut languages = package.languages.clone().unwrap_or_else(defaults);
        languages.sort();
        languages.dedup();
        let upstream = &config.upstream.address.name;
        let credited = match config.upstream.source_repository() {
            Some(url) => format!("[`{upstream}` Terraform provider](<{url}>)"),
            None => format!("`{upstream}` Terraform provider"),
        };
        let go_module = config.go.module.clone().unwrap_or_else(|| format!("{location}/sdk"));

        let mut meta = Self {
            version: package.version.clone(),
            display_name: package.display_name.clone().unwrap_or_else(|| name.to_upper_camel_case()),
            description: (package.description.clone())
                .unwrap_or_else(|| format!("A Pulumi package bridged from the Terraform provider {upstream}.")),
            publisher: package.publisher.clone(),
            license: licence::expression(package.license.as_deref().unwrap_or("Apache-2.0")),
            homepage: package.homepage.clone(),
            logo_url: package.logo.clone(),
            plugin_download_url: package.plugin_download_url.clone().or_else(|| repository.download_url()),
            keywords: package.keywords.clone(),
            languages,
            java: JavaCoordinates::new(config)?,
            node_package: config.nodejs.package.clone().unwrap_or_else(|| format!("@pulumi/{name}")),
            python_package: (config.python.package.clone())
                .unwrap_or_else(|| format!("pulumi_{}", name.replace('-', "_"))),
            dotnet_root_namespace: dotnet_root_namespace.to_owned(),
            dotnet_name: dotnet_name.to_owned(),
            dotnet_namespaces: config.dotnet.namespaces.clone(),
            go_sdk_module: if major.is_empty() { go_module } else { format!("{}{major}", without_major(&go_module)) },
            go_package: config.go.package.clone().unwrap_or_else(|| match name.replace('-', "") {
                word if is_among(GO_RESERVED, &word) => format!("{word}pkg"),
                word => word,
            }),
            go_provider_module: format!("{location}/provider{major}"),
            repository: repository.url,
            directory: repository.directory,
            attribution: format!("This Pulumi package is based on the {credited}."),
            name,
            obstacles: Vec::new(),
            outlets: BTreeMap::new(),
        };
        meta.outlets = Language::ALL.iter().map(|&language| (language, Outlet::of(language, config, &meta))).collect();
        meta.obstacles = obstacles::all(config, &meta);
        Ok(meta)
    }

    pub fn outlet(&self, language: Language) -> &Outlet {
        &self.outlets[&language]
    }

    /// What comes before a path of the project to make it one of the repository: nothing, or such as `bridges/dns/`.
    pub fn folder(&self) -> String {
        self.directory.as_ref().map(|directory| format!("{directory}/")).unwrap_or_default()
    }

    /// What comes before `vX.Y.Z` in the tag of a release. A `github://` download finds only bare tags.
    pub fn tag_prefix(&self) -> String {
        let needs_bare_tags = self.plugin_download_url.as_ref().is_some_and(|url| url.starts_with("github://"));
        if needs_bare_tags { String::new() } else { self.folder() }
    }

    pub fn tag(&self) -> String {
        format!("{}v{}", self.tag_prefix(), self.version)
    }

    pub fn python_version(&self) -> String {
        python_version::pep_440(&self.version)
    }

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

/// Refuses a name that Pulumi or an SDK could not use, and suggests one that would do.
pub fn check_name(name: &str) -> Result<()> {
    let suggestion = package_name(name);
    if suggestion == name {
        return Ok(());
    }
    let cause = match tool_prefix(name) {
        Some(prefix) => format!(
            "the package name `{name}` must not start with `{prefix}`, which names repositories and executables"
        ),
        None if name == "pulumi" => "the package name `pulumi` is Pulumi's own".to_owned(),
        None => format!(
            "`{name}` is not a package name: use up to {MAX_NAME} lower-case letters, digits, `-` and `_`, starting with a letter"
        ),
    };
    Err(Error::new(cause).hint(format!("use `{suggestion}`")))
}

/// The valid package name that is nearest to `text`.
pub fn package_name(text: &str) -> String {
    let lower = text.to_ascii_lowercase();
    let words: Vec<_> =
        lower.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
    let joined = words.join("-");
    let mut rest = joined.trim_start_matches(['_', '-']);
    while let Some(prefix) = tool_prefix(rest) {
        rest = rest[prefix.len()..].trim_start_matches(['_', '-']);
    }
    let name: String = super::names::spell_leading_digit(rest).chars().take(MAX_NAME).collect();
    match name.to_ascii_lowercase().trim_end_matches(['_', '-']) {
        "" | "pulumi" => "bridged".to_owned(),
        name => name.to_owned(),
    }
}

fn is_among(words: &str, name: &str) -> bool {
    words.split(' ').any(|word| word == name)
}

fn tool_prefix(name: &str) -> Option<&'static str> {
    ["terraform-provider-", "pulumi-resource-", "pulumi-"].into_iter().find(|prefix| name.starts_with(prefix))
}

/// An `https://` URL whose host and path can be a Go module path.
pub fn is_repository_url(url: &str) -> bool {
    url.strip_prefix("https://").is_some_and(|location| is_module_path(location.trim_end_matches('/')))
}

fn is_url(url: &str) -> bool {
    url.split_once("://").is_some_and(|(scheme, rest)| is_identifier(scheme) && !rest.is_empty())
        && url.chars().all(|c| c.is_ascii_alphanumeric() || "-._~:/?#@!&()*+,;=%${}".contains(c))
}

/// A workflow prints it, so it holds neither credentials nor anything that a shell or GitHub would expand.
fn is_registry(text: &str) -> bool {
    let is_plain =
        |rest: &str| !rest.is_empty() && rest.chars().all(|c| c.is_ascii_alphanumeric() || "-._~:/%".contains(c));
    text == NO_REGISTRY || text.strip_prefix("https://").or(text.strip_prefix("http://")).is_some_and(is_plain)
}

/// `package.directory` without the dot and the slashes that it may be written with. `None` is the top.
fn folder_path(directory: &str) -> Option<&str> {
    Some(directory.trim_start_matches("./").trim_matches('/')).filter(|path| !["", "."].contains(path))
}

fn is_npm_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "-._".contains(c))
    };
    match name.strip_prefix('@').map(|scoped| scoped.split_once('/')) {
        Some(parts) => parts.is_some_and(|(scope, name)| is_part(scope) && is_part(name)),
        None => is_part(name),
    }
}

fn validate(config: &ConfigFile) -> Result<()> {
    let package = &config.package;
    check_name(&package.name).map_err(|error| error.at(config.place(&["package", "name"])))?;
    let check = |keys: &[&str], value: &Option<String>, valid: &dyn Fn(&str) -> bool, example: &str| match value {
        Some(value) if !valid(value) => Err(Error::new(format!("`{value}` cannot be `{}`", keys.join(".")))
            .at(config.place(keys))
            .hint(format!("write it like `{example}`"))),
        _ => Ok(()),
    };
    let is_spdx = |text: &str| {
        text.contains(|c: char| c.is_ascii_alphanumeric())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || " -.+():".contains(c))
    };
    let is_short_identifier = |name: &str| is_identifier(name) && name.len() <= 2 * MAX_NAME;
    let is_go_package =
        |name: &str| is_short_identifier(name) && !name.starts_with('_') && !is_among(GO_RESERVED, name);
    let is_dotted = |name: &str| name.split('.').all(is_short_identifier);
    let is_namespace = |name: &str| name.contains('.') && is_dotted(name);
    let repository = "https://example.com/owner/repository";
    check(&["package", "repository"], &package.repository, &|text| Repository::parse(text).is_some(), repository)?;
    check(
        &["package", "directory"],
        &package.directory,
        &|text| folder_path(text).is_none_or(is_directory),
        "bridges/dns",
    )?;
    for (table, registry, example) in [
        ("nodejs", &config.nodejs.registry, "https://npm.example.com"),
        ("python", &config.python.registry, "https://pypi.example.com/legacy/"),
        ("dotnet", &config.dotnet.registry, "https://nuget.example.com/v3/index.json"),
        ("java", &config.java.registry, "https://maven.example.com/releases"),
    ] {
        check(&[table, "registry"], registry, &is_registry, example)?;
    }
    check(&["package", "homepage"], &package.homepage, &is_url, "https://example.com")?;
    check(&["package", "logo"], &package.logo, &is_url, "https://example.com/logo.png")?;
    check(
        &["package", "plugin-download-url"],
        &package.plugin_download_url,
        &is_url,
        "github://api.github.com/OWNER/REPO",
    )?;
    check(&["package", "license"], &package.license, &is_spdx, "Apache-2.0")?;
    check(&["upstream", "license"], &config.upstream.license, &is_spdx, "MPL-2.0")?;
    check(&["upstream", "repository"], &config.upstream.repository, &is_url, repository)?;
    check(&["tfbridge", "repository"], &config.tfbridge.repository, &is_url, repository)?;
    check(&["nodejs", "package"], &config.nodejs.package, &is_npm_name, "@scope/name")?;
    let is_python_package = |name: &str| is_short_identifier(name) && !is_among(PYTHON_RESERVED, name);
    check(&["python", "package"], &config.python.package, &is_python_package, "pulumi_name")?;
    check(&["dotnet", "package"], &config.dotnet.package, &is_namespace, "Company.Name")?;
    check(&["go", "module"], &config.go.module, &is_module_path, "example.com/owner/repository/sdk")?;
    check(&["go", "package"], &config.go.package, &is_go_package, "name")?;
    config.dotnet.namespaces.iter().try_for_each(|(module, namespace)| {
        check(&["dotnet", "namespaces", module], &Some(namespace.clone()), &is_dotted, "BlockStorage")
    })
}
