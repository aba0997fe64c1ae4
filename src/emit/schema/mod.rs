//! The Pulumi package schema.

mod members;
mod property;

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::sdk::Sdk;
use crate::error::Result;
use crate::model::{Metadata, Package, Resource};
use crate::plan::Output;
use crate::project::Language;
use members::{ConfigSpec, FunctionSpec, ObjectSpec, ResourceSpec};
use property::described;

/// Down to a line per property of a resource or type.
const INDENTED_LEVELS: usize = 4;

pub fn render(package: &Package, sdks: &[(Language, Box<dyn Sdk + '_>)], out: &mut Output) -> Result<()> {
    let meta = &package.meta;
    let method = format!("pulumi:providers:{}/terraformConfig", meta.name);
    let mut types: Vec<_> = package.types.iter().collect();
    types.sort_unstable_by_key(|ty| &ty.token.text);

    let resources = package.resources.iter().enumerate().map(|(index, resource)| {
        (&resource.token.text, ResourceSpec::new(package, resource, resource_description(resource, index, sdks)))
    });
    let functions =
        package.functions.iter().map(|function| (&function.token.text, FunctionSpec::new(package, function)));
    let spec = PackageSpec {
        name: &meta.name,
        display_name: &meta.display_name,
        version: meta.version.to_string(),
        description: &meta.description,
        keywords: &meta.keywords,
        homepage: meta.homepage.as_deref(),
        license: &meta.license,
        repository: &meta.repository,
        logo_url: meta.logo_url.as_deref(),
        plugin_download_url: meta.plugin_download_url.as_deref(),
        publisher: meta.publisher.as_deref(),
        meta: json!({ "moduleFormat": "(.*)(?:/[^/]*)" }),
        language: language_settings(package),
        config: ConfigSpec::new(package),
        types: Entries(types.iter().map(|ty| (&ty.token.text, ObjectSpec::nested(package, ty)))),
        provider: ResourceSpec::provider(package, &method),
        resources: Entries(resources),
        functions: Entries(functions.chain(std::iter::once_with(|| (&method, FunctionSpec::terraform_config())))),
    };
    crate::json::write_outlined(out, &spec, INDENTED_LEVELS)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PackageSpec<'a, T, R, F> {
    name: &'a str,
    display_name: &'a str,
    version: String,
    description: &'a str,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    keywords: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    homepage: Option<&'a str>,
    license: &'a str,
    repository: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    logo_url: Option<&'a str>,
    #[serde(rename = "pluginDownloadURL", skip_serializing_if = "Option::is_none")]
    plugin_download_url: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    publisher: Option<&'a str>,
    meta: Value,
    language: Value,
    config: ConfigSpec<'a>,
    types: T,
    provider: ResourceSpec<'a>,
    resources: R,
    functions: F,
}

/// A JSON object whose entries are made while it is written.
struct Entries<I>(I);

impl<K: Serialize, V: Serialize, I: Iterator<Item = (K, V)> + Clone> Serialize for Entries<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.clone())
    }
}

/// In the sections and the code chooser that Pulumi's registry renders.
fn resource_description(resource: &Resource, index: usize, sdks: &[(Language, Box<dyn Sdk + '_>)]) -> String {
    let mut text = described(&resource.doc).trim_end().to_owned();
    if !sdks.is_empty() {
        text.push_str("\n\n## Example Usage\n\n<!--Start PulumiCodeChooser -->\n");
        for (language, sdk) in sdks {
            let fence = match language {
                Language::Nodejs => "typescript",
                Language::Dotnet => "csharp",
                Language::Python | Language::Go => language.name(),
            };
            text.extend(["```", fence, "\n", sdk.example(index).trim_end(), "\n```\n"]);
        }
        text.push_str("<!--End PulumiCodeChooser -->");
    }
    if !resource.import_doc.is_empty() {
        text.extend(["\n\n## Import\n\n", &described(&resource.import_doc)]);
    }
    text.trim_start().to_owned()
}

/// With these, Pulumi's own generators give the names that ours do.
fn language_settings(package: &Package) -> Value {
    let meta: &Metadata = &package.meta;
    let mut namespaces: BTreeMap<_, _> = meta.dotnet_namespaces.iter().collect();
    namespaces.insert(&meta.name, &meta.dotnet_name);
    json!({
        "csharp": {
            "compatibility": "tfbridge20",
            "liftSingleValueMethodReturns": true,
            "namespaces": namespaces,
            "respectSchemaVersion": true,
            "rootNamespace": meta.dotnet_root_namespace,
        },
        "go": {
            "generateExtraInputTypes": true,
            "generateResourceContainerTypes": true,
            "importBasePath": meta.go_import_path(),
            "liftSingleValueMethodReturns": true,
            "respectSchemaVersion": true,
            "rootPackageName": meta.go_package,
        },
        "nodejs": {
            "compatibility": "tfbridge20",
            "disableUnionOutputTypes": true,
            "liftSingleValueMethodReturns": true,
            "packageName": meta.node_package,
            "respectSchemaVersion": true,
        },
        "python": {
            "compatibility": "tfbridge20",
            "packageName": meta.python_package,
            "pyproject": { "enabled": true },
            "respectSchemaVersion": true,
        },
    })
}
