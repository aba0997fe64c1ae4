//! What the repo's templates are told, with every string escaped for the files that use it.

use serde::Serialize;
use serde_json::json;

use super::escape;
use crate::model::program::Starter;
use crate::model::{Metadata, Package, Parent, Registry, Repository};
use crate::project::{Project, Runtime};
use crate::sdk::{Build, LanguageId, yaml};
use crate::terraform::tool_names;
use crate::text::shell_word;

/// The versions that the workflows and the dev container install for the plugin. Each SDK has its own.
#[derive(Serialize)]
pub struct Toolchains {
    pub go: &'static str,
    pub terraform: &'static str,
    pub tofu: &'static str,
    pub pulumi: &'static str,
}

const TOOLCHAINS: Toolchains = Toolchains { go: "1.26", terraform: "1.15.5", tofu: "1.11.5", pulumi: "3.277.0" };

#[derive(Serialize)]
pub struct Repo<'a> {
    name: &'a str,
    /// Markdown, as is `description`.
    title: String,
    description: String,
    license: String,
    repository: &'a str,
    /// The project's folder in the repository, unless it is the top.
    directory: Option<&'a str>,
    /// The same as the start of a path, and the way back from it. At the top, both are empty.
    folder: String,
    way_up: String,
    /// What keeps the names of its workflows and branches apart from those of other projects in the repository.
    pub prefix: String,
    tag_prefix: String,
    /// A shell command. Without a download URL, the CLI would look for Pulumi's own plugin of this name.
    plugin_install: Option<String>,
    /// Whether something can be installed only from the source.
    needs_checkout: bool,
    linked: bool,
    /// Whether the build runs Terraform or OpenTofu.
    fetches: bool,
    tofu: bool,
    upstream: Upstream,
    toolchains: Toolchains,
    sdks: Vec<SdkView>,
    #[serde(skip)]
    pub starter: Option<Starter>,
    example: Option<Example>,
    /// Shell commands.
    required_settings: Vec<String>,
}

#[derive(Serialize)]
struct Upstream {
    address: String,
    version: Option<String>,
    variable: String,
    binary: bool,
    license: Option<String>,
    repository: Option<String>,
    /// A shell word, where a bump may need upstream's source.
    clone_url: Option<String>,
}

#[derive(Serialize)]
struct Example {
    name: String,
    is_function: bool,
    is_converted: bool,
    yaml: String,
}

#[derive(Serialize)]
struct SdkView {
    id: &'static str,
    title: &'static str,
    /// A shell command.
    install: String,
    /// Where `install` gets it: the page in the public registry, or a private registry. With neither, from the source.
    page: Option<String>,
    registry: Option<String>,
    #[serde(flatten)]
    build: Build,
    /// Its parts of the Makefile and of the workflows.
    make: String,
    setup: String,
    publish: Option<String>,
}

impl<'a> Repo<'a> {
    pub fn new(project: &'a Project, package: &'a Package) -> Self {
        let (meta, config) = (&package.meta, &project.config);
        let upstream = &config.upstream;
        let linked = config.plugin.runtime == Runtime::Linked;
        let plugin_install = meta.plugin_download_url.as_deref().map(|url| {
            format!("pulumi plugin install resource {} {} --server {}", meta.name, meta.version, shell_word(url))
        });
        let sdks: Vec<_> = meta.languages.iter().map(|&language| SdkView::new(language, meta)).collect();
        let source = upstream.source_repository();
        let starter = Starter::choose(package);
        let required = package.provider.properties.iter().filter(|setting| package.needs_setting(setting));
        Self {
            name: &meta.name,
            title: escape::markdown_text(&meta.display_name),
            description: escape::markdown_text(&meta.description),
            license: escape::line(&meta.license),
            repository: &meta.repository,
            directory: meta.directory.as_deref(),
            folder: meta.folder(),
            way_up: "../".repeat(meta.folder().matches('/').count()),
            prefix: meta.directory.as_ref().map(|_| format!("{}-", meta.name)).unwrap_or_default(),
            tag_prefix: meta.tag_prefix(),
            needs_checkout: plugin_install.is_none()
                || sdks.iter().any(|sdk| sdk.page.is_none() && sdk.registry.is_none()),
            plugin_install,
            linked,
            fetches: !linked && upstream.binary.is_none(),
            tofu: tool_names(Some(&upstream.address.host))[0] == "tofu",
            upstream: Upstream {
                address: upstream.address.to_string(),
                version: upstream.version.as_ref().map(ToString::to_string),
                variable: meta.provider_variable(),
                binary: upstream.binary.is_some(),
                license: upstream.license.as_deref().map(escape::line),
                repository: source.as_deref().map(escape::line),
                clone_url: source.filter(|_| linked).map(|url| shell_word(&Repository::clone_url(&url))),
            },
            toolchains: TOOLCHAINS,
            sdks,
            example: starter.as_ref().map(|Starter { program, subject, is_converted }| Example {
                name: package.token(*subject).name.clone(),
                is_function: matches!(subject, Parent::Function(_)),
                is_converted: *is_converted,
                yaml: yaml::print(program, &[package]).trim_end().to_owned(),
            }),
            starter,
            required_settings: required
                .map(|setting| {
                    let flag = if setting.secret { " --secret" } else { "" };
                    format!("pulumi config set{flag} {}:{}", meta.name, setting.name)
                })
                .collect(),
        }
    }

    pub fn toolchains(&self) -> &Toolchains {
        &self.toolchains
    }
}

impl SdkView {
    fn new(language: LanguageId, meta: &Metadata) -> Self {
        let (build, outlet) = (language.build(), meta.outlet(language));
        let registry = if let Registry::Private(url) = &outlet.registry { Some(url.clone()) } else { None };
        let variables = json!({
            "version": build.version,
            "folder": meta.folder(),
            "registry": registry,
            "package": language.package_name(meta),
            "go_module": meta.go_sdk_module,
        });
        let part = |name: &str| {
            let text = language.templates().render(&format!("repo/{name}"), &variables).expect("no value can fail it");
            String::from_utf8_lossy(&text).trim_end().to_owned()
        };
        let is_published = outlet.registry != Registry::None;
        // A name that is not the user's own would install somebody else's package.
        let installs_by_name = is_published && !outlet.is_foreign;
        let (command, package) = language.install(meta);
        Self {
            id: language.name(),
            title: language.title(),
            install: if installs_by_name { format!("{command} {}", shell_word(&package)) } else { part("install") },
            page: outlet.is_public().then(|| outlet.page.clone()),
            registry: registry.filter(|_| installs_by_name),
            make: part("make"),
            setup: part("setup"),
            publish: is_published.then(|| part("publish")),
            build,
        }
    }
}
