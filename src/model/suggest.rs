//! Overrides that are worth offering to a new project, though they change names.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::Section;
use super::tokens::{self, is_module};
use super::types::count_shapes;
use super::{Entity, Field, Owner, Package, Token};
use crate::terraform::Provider;

/// Sharing pays where it removes at least this many types, and at least half of the entity's.
const MIN_TYPES_SAVED: usize = 500;
/// A smaller package reads best as one module.
const MIN_ENTITIES_FOR_MODULES: usize = 30;
const MIN_ENTITIES_IN_MODULE: usize = 3;

/// What `share-types` would do for one resource or data source.
pub struct Saving {
    pub section: Section,
    pub terraform_name: String,
    pub types: usize,
    pub shapes: usize,
}

pub fn sharing_suggestions(package: &Package) -> Vec<Saving> {
    let saving = |section, owner, entity: &Entity| {
        let types = count_objects(&entity.fields);
        let shapes = if types > MIN_TYPES_SAVED { count_shapes(&entity.fields, owner) } else { types };
        let pays = types - shapes >= MIN_TYPES_SAVED.max(types / 2);
        pays.then(|| Saving { section, terraform_name: entity.terraform_name.clone(), types, shapes })
    };
    let resources = package.resources.par_iter().enumerate();
    let functions = package.functions.par_iter().enumerate();
    (resources.filter_map(|(index, resource)| saving(Section::Resources, Owner::Resource(index), &resource.upstream)))
        .chain(
            functions
                .filter_map(|(index, function)| saving(function.section(), Owner::Function(index), &function.upstream)),
        )
        .collect()
}

fn count_objects(fields: &[Field]) -> usize {
    let objects = fields.iter().filter(|field| !field.hidden).filter_map(|field| field.shape.object());
    objects.map(|object| 1 + count_objects(&object.fields)).sum()
}

/// A module for each first word that several names share, with its prefix.
pub fn module_suggestions(provider: &Provider) -> Vec<(String, String)> {
    if provider.resources.len() + provider.data_sources.len() < MIN_ENTITIES_FOR_MODULES {
        return Vec::new();
    }
    let prefix = tokens::prefix(provider);
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for name in provider.resources.names().chain(provider.data_sources.names()) {
        if let Some((word, _)) = tokens::short_name(prefix, name).split_once('_') {
            *counts.entry(word).or_default() += 1;
        }
    }
    let common = counts
        .into_iter()
        .filter(|(word, count)| *count >= MIN_ENTITIES_IN_MODULE && is_module(word) && *word != Token::CONFIG);
    common.map(|(word, _)| (word.to_owned(), format!("{word}_"))).collect()
}
