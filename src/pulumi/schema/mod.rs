//! The Pulumi package schema.

mod members;
mod page;
mod property;

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::error::Result;
use crate::model::{Package, Parent, TypeId};
use crate::plan::Output;
use crate::sdk::{LanguageId, Sdks, StatedNames};
use members::{ConfigSpec, FunctionSpec, NamedTypeSpec, ObjectSpec, ResourceSpec};
use property::Context;

/// Down to a line per property of a resource or type.
const INDENTED_LEVELS: usize = 4;

pub fn render(package: &Package, sdks: &Sdks, out: &mut Output) -> Result<()> {
    let meta = &package.meta;
    let method = format!("pulumi:providers:{}/terraformConfig", meta.name);
    let context = Context { package, csharp: &StatedNames::new(package) };
    let mut types: Vec<_> = (0..package.types.len()).map(TypeId).collect();
    types.sort_unstable_by_key(|&id| &package[id].token.text);
    let objects = (types.iter())
        .map(|&id| (&package[id].token.text, NamedTypeSpec::Object(Box::new(ObjectSpec::nested(context, id)))));
    let enums = package.enums.iter().map(|it| (&it.token.text, NamedTypeSpec::of_enum(it)));

    let resource_pages: Vec<_> = (package.resources.par_iter().enumerate())
        .map(|(at, resource)| page::description(package, sdks, Parent::Resource(at), &resource.doc))
        .collect();
    let function_pages: Vec<_> = (package.functions.par_iter().enumerate())
        .map(|(at, function)| match function.signature {
            Some(_) => property::described(&function.doc).trim().to_owned(),
            None => page::description(package, sdks, Parent::Function(at), &function.doc),
        })
        .collect();
    let resources = (package.resources.iter().enumerate())
        .map(|(at, resource)| (&resource.token.text, ResourceSpec::new(context, Some(at), resource_pages[at].clone())));
    let functions = (package.functions.iter().enumerate())
        .map(|(at, function)| (&function.token.text, FunctionSpec::new(context, at, &function_pages[at])));
    let spec = PackageSpec {
        name: &meta.name,
        display_name: &meta.display_name,
        version: meta.version.to_string(),
        description: &meta.description,
        keywords: &meta.keywords,
        homepage: meta.homepage.as_deref(),
        license: &meta.license,
        attribution: &meta.attribution,
        repository: &meta.repository,
        logo_url: meta.logo_url.as_deref(),
        plugin_download_url: meta.plugin_download_url.as_deref(),
        publisher: meta.publisher.as_deref(),
        meta: json!({ "moduleFormat": "(.*)(?:/[^/]*)" }),
        language: (LanguageId::ALL
            .iter()
            .filter(|language| language.is_default() || meta.languages.contains(language)))
        .map(|language| language.schema_settings(meta))
        .collect(),
        config: ConfigSpec::new(context),
        types: Entries(objects.chain(enums)),
        provider: ResourceSpec::provider(context, &method),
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
    attribution: &'a str,
    repository: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    logo_url: Option<&'a str>,
    #[serde(rename = "pluginDownloadURL", skip_serializing_if = "Option::is_none")]
    plugin_download_url: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    publisher: Option<&'a str>,
    meta: Value,
    language: BTreeMap<&'static str, Value>,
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
