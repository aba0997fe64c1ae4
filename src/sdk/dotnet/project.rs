//! The files that make the sources a NuGet package.

use serde::Serialize;

use super::TEMPLATES;
use super::xml::msbuild_value;
use crate::model::Metadata;
use crate::plan::PlannedFile;
use crate::sdk::plugin_record::PluginRecord;
use crate::sdk::text::quoted;

/// NuGet refuses a description of more than 4,000 UTF-16 units.
const MAX_DESCRIPTION: usize = 2000;

#[derive(Serialize)]
struct Project<'a> {
    name: &'a str,
    namespace: &'a str,
    version: String,
    /// Whether the package can be installed by its name.
    is_public: bool,
    /// A C# expression.
    download_url: Option<String>,
    properties: Vec<ProjectProperty>,
}

#[derive(Serialize)]
struct ProjectProperty {
    name: &'static str,
    value: String,
}

pub fn files<'a>(meta: &'a Metadata, namespace: &'a str) -> Vec<PlannedFile<'a>> {
    let path = |name: &str| format!("{}/{name}", super::FOLDER);
    let templated = |name: &str, template: &'static str| {
        PlannedFile::generated(path(name), move || TEMPLATES.render(template, &project(meta, namespace)))
    };
    vec![
        templated(&format!("{namespace}.csproj"), "project"),
        templated("Utilities.cs", "utilities"),
        templated("README.md", "readme"),
        PlannedFile::generated(path(".gitignore"), || Ok(b"/bin/\n/obj/\n".to_vec())),
        PlannedFile::generated(path("version.txt"), || Ok(format!("{}\n", meta.version).into_bytes())),
        PlannedFile::generated(path("pulumi-plugin.json"), || PluginRecord::new(meta).render()),
    ]
}

fn project<'a>(meta: &'a Metadata, namespace: &'a str) -> Project<'a> {
    let description: String = meta.description.chars().take(MAX_DESCRIPTION).collect();
    let properties = [
        ("Title", Some(&meta.display_name)),
        ("Description", Some(&description)),
        ("Authors", meta.publisher.as_ref()),
        ("PackageLicenseExpression", Some(&meta.license)),
        ("PackageProjectUrl", meta.homepage.as_ref().or(Some(&meta.repository))),
        ("RepositoryUrl", Some(&meta.repository)),
        ("PackageIconUrl", meta.logo_url.as_ref()),
        ("PackageTags", Some(&meta.keywords.join(" "))),
    ]
    .map(|(name, value)| value.map(|value| ProjectProperty { name, value: msbuild_value(value) }));
    Project {
        name: &meta.name,
        namespace,
        version: meta.version.to_string(),
        is_public: meta.outlet(crate::sdk::LanguageId::Dotnet).is_public(),
        download_url: meta.plugin_download_url.as_deref().map(quoted),
        properties: properties.into_iter().flatten().filter(|it| !it.value.is_empty()).collect(),
    }
}
