//! What the repo's templates are told, with every string escaped for the files that use it.

use serde::Serialize;

use super::escape;
use crate::model::program::Starter;
use crate::model::{Metadata, Package, Parent};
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

const TOOLCHAINS: Toolchains = Toolchains { go: "1.26", terraform: "1.11.4", tofu: "1.11.5", pulumi: "3.218.0" };

#[derive(Serialize)]
pub struct Repo<'a> {
    name: &'a str,
    /// Markdown, as is `description`.
    title: String,
    description: String,
    license: String,
    repository: &'a str,
    /// A shell command.
    plugin_install: String,
    linked: bool,
    /// Whether the build runs Terraform or OpenTofu.
    fetches: bool,
    tofu: bool,
    upstream: Upstream,
    tfbridge: Generator,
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
struct Generator {
    version: &'static str,
    /// A shell word.
    repository: Option<String>,
}

#[derive(Serialize)]
struct SdkView {
    id: &'static str,
    title: &'static str,
    install: String,
    #[serde(flatten)]
    build: Build,
    /// Its parts of the Makefile and of the workflows.
    make: String,
    setup: String,
    publish: String,
}

impl<'a> Repo<'a> {
    pub fn new(project: &'a Project, package: &'a Package) -> Self {
        let (meta, config) = (&package.meta, &project.config);
        let upstream = &config.upstream;
        let linked = config.plugin.runtime == Runtime::Linked;
        let server = meta.plugin_download_url.as_deref().map(|url| format!(" --server {}", shell_word(url)));
        let source = upstream.source_repository();
        let starter = Starter::choose(package);
        let required = package.provider.properties.iter().filter(|setting| package.needs_setting(setting));
        Self {
            name: &meta.name,
            title: escape::markdown_text(&meta.display_name),
            description: escape::markdown_text(&meta.description),
            license: escape::line(&meta.license),
            repository: &meta.repository,
            plugin_install: format!("pulumi plugin install resource {} {}", meta.name, meta.version)
                + server.as_deref().unwrap_or_default(),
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
                clone_url: source.filter(|_| linked).as_deref().map(shell_word),
            },
            tfbridge: Generator {
                version: crate::VERSION,
                repository: config.tfbridge.repository.as_deref().map(shell_word),
            },
            toolchains: TOOLCHAINS,
            sdks: meta.languages.iter().map(|&language| SdkView::new(language, meta)).collect(),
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
        let (build, (command, package)) = (language.build(), language.install(meta));
        let [make, setup, publish] = ["make", "setup", "publish"].map(|name| {
            let text = language.templates().render(&format!("repo/{name}"), &build).expect("it prints only constants");
            String::from_utf8_lossy(&text).trim_end().to_owned()
        });
        let install = format!("{command} {}", shell_word(&package));
        Self { id: language.name(), title: language.title(), install, build, make, setup, publish }
    }
}
