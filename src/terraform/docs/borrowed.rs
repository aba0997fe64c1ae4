//! Describes the fields of object-typed attributes, for which the schema's JSON has no room.
//!
//! A data source mostly returns what the resource of its name takes, and there the same fields are described.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use rayon::prelude::*;

use super::{Docs, Page};
use crate::terraform::{Attribute, Block, Named, Provider, Schema, Type};

/// Fields below this depth are left as they are: the deepest schemas have tens of thousands.
const MAX_DEPTH: usize = 6;

/// What one resource's schema and page say of its properties.
#[derive(Default)]
struct Survey {
    by_path: HashMap<String, Arc<str>>,
    /// `None` for a name that is described in more than one way.
    by_name: HashMap<String, Option<Arc<str>>>,
    /// The paths of the fields of objects that nothing describes.
    bare: Vec<String>,
}

pub fn add(docs: &mut Docs, provider: &Provider) {
    let resources = survey(&provider.resources, &docs.resources);
    let data_sources = survey(&provider.data_sources, &docs.data_sources);
    fill(&mut docs.resources, &resources, &data_sources);
    fill(&mut docs.data_sources, &data_sources, &resources);
}

fn survey<'a>(schemas: &'a Named<Schema>, pages: &BTreeMap<String, Page>) -> HashMap<&'a str, Survey> {
    let schemas: Vec<_> = schemas.iter().collect();
    let of = |&(name, schema): &(&'a str, &Schema)| {
        let mut walk = Walk { page: pages.get(name), survey: Survey::default() };
        walk.block("", &schema.block);
        (name, walk.survey)
    };
    schemas.par_iter().map(of).collect()
}

fn fill(pages: &mut BTreeMap<String, Page>, own_kind: &HashMap<&str, Survey>, other_kind: &HashMap<&str, Survey>) {
    for (name, page) in pages {
        let Some(own) = own_kind.get(name.as_str()) else { continue };
        let twin = other_kind.get(name.as_str());
        // `users` lists what `user` describes.
        let singular =
            [("ies", "y"), ("es", ""), ("s", "")].map(|(from, to)| Some(name.strip_suffix(from)?.to_owned() + to));
        let elements: Vec<_> = singular
            .iter()
            .flatten()
            .flat_map(|name| [other_kind, own_kind].map(|kind| kind.get(name.as_str())))
            .flatten()
            .collect();
        for path in &own.bare {
            let Some((block, field)) = path.rsplit_once('.') else { continue };
            let in_element = || {
                let (_, rest) = path.split_once('.').filter(|(list, _)| name.ends_with(list))?;
                elements.iter().find_map(|element| element.by_path.get(rest))
            };
            // A single word, such as `name`, means something else in every object.
            let namesake = || {
                let surveys = [Some(own), twin].into_iter().flatten().filter(|_| field.contains('_'));
                surveys.filter_map(|survey| survey.by_name.get(field)).next()?.as_ref()
            };
            if let Some(text) = twin.and_then(|twin| twin.by_path.get(path)).or_else(in_element).or_else(namesake) {
                page.blocks.entry(block.to_owned()).or_default().insert(field.to_owned(), Arc::clone(text));
            }
        }
    }
}

struct Walk<'a> {
    page: Option<&'a Page>,
    survey: Survey,
}

impl Walk<'_> {
    fn block(&mut self, parent: &str, block: &Block) {
        self.attributes(parent, &block.attributes);
        for (name, nested) in block.block_types.iter() {
            if let Some(path) = self.note(parent, name, nested.block.description.as_ref()) {
                self.block(&path, &nested.block);
            }
        }
    }

    fn attributes(&mut self, parent: &str, attributes: &Named<Attribute>) {
        for (name, attribute) in attributes.iter() {
            let Some(path) = self.note(parent, name, attribute.description.as_ref()) else { continue };
            attribute.nested_type.iter().for_each(|nested| self.attributes(&path, &nested.attributes));
            attribute.ty.iter().for_each(|ty| self.ty(&path, ty));
        }
    }

    fn ty(&mut self, parent: &str, ty: &Type) {
        match ty {
            Type::List(element) | Type::Set(element) | Type::Map(element) => self.ty(parent, element),
            Type::Object(object) => {
                for (name, ty) in object.fields.iter() {
                    let Some(path) = self.note(parent, name, None) else { continue };
                    self.ty(&path, ty);
                    if !self.survey.by_path.contains_key(&path) {
                        self.survey.bare.push(path);
                    }
                }
            }
            Type::Bool | Type::Number | Type::String | Type::Dynamic | Type::Tuple(_) => {}
        }
    }

    /// Records a property's description, and gives its path unless that is too deep.
    fn note(&mut self, parent: &str, name: &str, in_schema: Option<&Arc<str>>) -> Option<String> {
        if parent.matches('.').count() + 1 >= MAX_DEPTH {
            return None;
        }
        let path = if parent.is_empty() { name.to_owned() } else { format!("{parent}.{name}") };
        let in_schema = in_schema.filter(|text| !text.trim().is_empty());
        if let Some(text) = in_schema.or_else(|| self.page?.property(&path)) {
            let known = self.survey.by_name.entry(name.to_owned()).or_insert_with(|| Some(Arc::clone(text)));
            known.take_if(|known| known != text);
            self.survey.by_path.insert(path.clone(), Arc::clone(text));
        }
        Some(path)
    }
}
