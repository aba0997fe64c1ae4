//! The names in one resource's schema, against which every line of its page is checked.

use std::collections::{HashMap, HashSet};

use crate::terraform::{Attribute, Block, Named, Type};

/// The members of each nested object, by the object's own name. The top level is `""`.
#[derive(Default)]
pub struct Outline<'a>(HashMap<&'a str, HashSet<&'a str>>);

impl<'a> Outline<'a> {
    pub fn of(block: &'a Block) -> Self {
        let mut outline = Self::default();
        outline.block("", block);
        outline
    }

    /// Whether the last name of a dotted path is that of a nested object.
    pub fn is_object(&self, path: &str) -> bool {
        !path.is_empty() && self.0.contains_key(last(path))
    }

    pub fn has(&self, path: &str, member: &str) -> bool {
        self.0.get(last(path)).is_some_and(|members| members.contains(member))
    }

    /// For each member's name, the objects that have it.
    pub fn owners(&self) -> HashMap<&'a str, Vec<&'a str>> {
        let mut owners: HashMap<_, Vec<_>> = HashMap::new();
        for (&object, members) in &self.0 {
            members.iter().for_each(|&member| owners.entry(member).or_default().push(object));
        }
        owners
    }

    fn block(&mut self, name: &'a str, block: &'a Block) {
        self.attributes(name, &block.attributes);
        self.0.entry(name).or_default().extend(block.block_types.names());
        block.block_types.iter().for_each(|(name, nested)| self.block(name, &nested.block));
    }

    fn attributes(&mut self, name: &'a str, attributes: &'a Named<Attribute>) {
        self.0.entry(name).or_default().extend(attributes.names());
        for (name, attribute) in attributes.iter() {
            attribute.nested_type.iter().for_each(|nested| self.attributes(name, &nested.attributes));
            attribute.ty.iter().for_each(|ty| self.ty(name, ty));
        }
    }

    fn ty(&mut self, name: &'a str, ty: &'a Type) {
        match ty {
            Type::List(element) | Type::Set(element) | Type::Map(element) => self.ty(name, element),
            Type::Object(object) => {
                self.0.entry(name).or_default().extend(object.fields.names());
                object.fields.iter().for_each(|(name, ty)| self.ty(name, ty));
            }
            _ => {}
        }
    }
}

fn last(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}
