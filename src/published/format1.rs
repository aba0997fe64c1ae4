//! What a project of format 1 published, which only its generated files tell.

use std::fs;
use std::path::Path;

use super::{PATH, Published, label};
use crate::error::Result;
use crate::model::{self, Section, Unmatched};
use crate::plan::Unmanaged;
use crate::project::format1::{Mapping, Node, plugin_dir};
use crate::project::{KeptNames, Project};
use crate::pulumi::{Api, Properties};
use crate::terraform::MAX_SCHEMA_BYTES;
use crate::text::Source;

/// Whether the project has yet to be upgraded, as opposed to having lost its record.
pub fn applies(root: &Path, project: &Project) -> bool {
    project.may_be_format1() && !root.join(PATH).exists() && !manifest(root).is_some_and(|it| it.contains(PATH))
}

fn manifest(root: &Path) -> Option<String> {
    fs::read_to_string(root.join(".tfbridge/manifest")).ok()
}

/// Every version that the project may last have published.
pub fn read(root: &Path, project: &Project) -> Result<Vec<Published>> {
    let package = &project.config.package.name;
    let schema = format!("{}/schema.json", plugin_dir(root, package));
    let manifest = manifest(root);
    let has_schema = root.join(&schema).exists();
    let is_unmanaged = Unmanaged::new(project.config.unmanaged.iter().map(String::as_str)).covers(&schema);
    let mut versions = Vec::new();

    if has_schema || (manifest.is_some() && !is_unmanaged) {
        let api = Api::parse(&Source::read(&root.join(&schema), MAX_SCHEMA_BYTES)?)?;
        // 0.1 kept no name and no order in any one language.
        let mut published = Published::of_schema_in_default_order(api, &KeptNames::new())?;
        // The schema has the settings of every language, published or not.
        published.names.retain(|language, _| {
            let folder = format!("sdk/{language}/");
            manifest.as_ref().map_or_else(|| root.join(&folder).exists(), |it| it.contains(&format!(" {folder}")))
        });
        published.is_schema_only = false;
        if let Ok(mapping) = Mapping::read(root, package) {
            add_terraform_names(&mut published.api, &mapping);
            published.kept = mapping.kept;
        }
        versions.push(published);
    }
    // A schema that tfbridge did not keep up to date may lack what the SDKs had. The inputs on disk still give that.
    if is_unmanaged || versions.is_empty() {
        let mut stored = Project::read(root)?;
        stored.lock.kept.promised_outputs = true;
        // 0.1 had its guesses in the config, and made no others.
        stored.config.set("package", "guess-secrets", false)?;
        versions.push(Published::of(&stored, &model::build(&stored, Unmatched::Ignore)?)?);
    }
    Ok(versions)
}

fn add_terraform_names(api: &mut Api, mapping: &Mapping) {
    let mut nested = Vec::new();
    name_properties(&mut api.config, &mapping.config, &mut nested);
    let mut entities = vec![(&mut api.provider, label(Section::Provider, ""), &mapping.config)];
    for (section, published, nodes) in [
        (Section::Resources, &mut api.resources, &mapping.resources),
        (Section::DataSources, &mut api.functions, &mapping.data_sources),
    ] {
        let by_token: std::collections::HashMap<_, _> = nodes.iter().map(|it| (&it.1.name, it)).collect();
        entities.extend(published.iter_mut().filter_map(|(token, entity)| {
            by_token.get(token).map(|&(name, node)| (entity, label(section, name), node))
        }));
    }
    for (entity, label, node) in entities {
        entity.terraform_name = Some(label);
        name_properties(&mut entity.inputs, node, &mut Vec::new());
        name_properties(&mut entity.outputs, node, &mut nested);
    }
    while let Some((token, node)) = nested.pop() {
        if let Some(object) = api.types.get_mut(&token) {
            name_properties(&mut object.properties, node, &mut nested);
        }
    }
}

/// Adds to `nested` the token and the node of each nested type that is reached.
fn name_properties<'a>(properties: &mut Properties, node: &'a Node, nested: &mut Vec<(String, &'a Node)>) {
    for (terraform_name, field) in node.fields().iter().filter(|(_, field)| !field.hidden) {
        if let Some(property) = properties.get_mut(&field.name) {
            property.terraform_name = Some(terraform_name.clone());
            nested.extend(property.ty.token().map(|token| (token.to_owned(), field)));
        }
    }
}
