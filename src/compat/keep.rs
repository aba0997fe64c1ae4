//! Keeping published names and shapes across a bump, wherever the plugin can still serve them.

use std::collections::{BTreeMap, HashSet};
use std::mem;

use serde::Serialize;

use super::Both;
use super::change::quoted;
use super::sections::{entities, kept_entity, kept_property, label};
use crate::error::Result;
use crate::model::{self, Field, Package, Section, Shape, Unmatched};
use crate::project::{Kept, KeptEntity, KeptProperty, Project};

/// Names follow from tokens and shapes, and type names from names. Settling them in this order keeps the lock short.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Round {
    Shapes,
    Names,
    TypeNames,
}

/// Builds `project`, whose snapshot is new, with a lock that keeps what it can of `published` and nothing else.
pub fn keep_published(project: &mut Project, published: &Package, unmatched: Unmatched) -> Result<Package> {
    let_go(&mut project.lock.kept);
    let mut package = model::build(project, unmatched)?;
    for round in [Round::Shapes, Round::Names, Round::TypeNames] {
        // Taking a name back can displace another.
        while keep(round, Both { old: published, new: &package }, &mut project.lock.kept) {
            drop(package);
            package = model::build(project, unmatched)?;
        }
    }
    Ok(package)
}

/// Drops every kept token, name and shape. Aliases and former names stay, since stacks may still use them.
pub fn let_go(kept: &mut Kept) {
    for entity in kept.resources.values_mut().chain(kept.data_sources.values_mut()).chain([&mut kept.provider]) {
        entity.token = None;
        for property in entity.properties.values_mut() {
            *property = KeptProperty { former_names: mem::take(&mut property.former_names), ..KeptProperty::default() };
        }
    }
    drop_empty(kept);
}

pub fn drop_empty(kept: &mut Kept) {
    let holds_something = |entity: &mut KeptEntity| {
        entity.properties.retain(|_, property| *property != KeptProperty::default());
        !entity.is_empty()
    };
    holds_something(&mut kept.provider);
    kept.resources.retain(|_, entity| holds_something(entity));
    kept.data_sources.retain(|_, entity| holds_something(entity));
}

/// One thing that the lock keeps.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Keeping {
    pub terraform: String,
    /// `token`, `name`, `shape` or `type-name`.
    pub kind: &'static str,
    pub value: String,
}

impl Keeping {
    pub fn sentence(&self) -> String {
        format!("{} keeps the {} {}", quoted(&self.terraform), self.kind.replace('-', " "), quoted(&self.value))
    }
}

pub fn kept_list(kept: &Kept) -> Vec<Keeping> {
    let resources = kept.resources.iter().map(|(name, entity)| (label(Section::Resources, name), entity));
    let functions = kept.data_sources.iter().map(|(name, entity)| (label(Section::DataSources, name), entity));
    let mut list = Vec::new();
    for (owner, entity) in
        [(label(Section::Provider, ""), &kept.provider)].into_iter().chain(resources).chain(functions)
    {
        list.extend(entity.token.clone().map(|value| Keeping { terraform: owner.clone(), kind: "token", value }));
        for (path, property) in &entity.properties {
            let shape = property.max_items_one.map(|one| if one { "single" } else { "list" }.to_owned());
            for (kind, value) in
                [("shape", shape), ("name", property.name.clone()), ("type-name", property.type_name.clone())]
            {
                list.extend(value.map(|value| Keeping { terraform: format!("{owner}.{path}"), kind, value }));
            }
        }
    }
    list
}

/// Adds what moved to `kept`, and returns whether there was anything to add.
fn keep(round: Round, packages: Both<&Package>, kept: &mut Kept) -> bool {
    let before = kept.clone();
    let published: BTreeMap<_, _> =
        entities(packages.old).map(|it| ((it.section, &it.upstream.terraform_name), it)).collect();
    let mut served_types = HashSet::new();
    let mut moved_types = Vec::new();
    for new in entities(packages.new) {
        let name = &new.upstream.terraform_name;
        let Some(old) = published.get(&(new.section, name)) else { continue };
        if round == Round::Shapes && old.token != new.token {
            kept_entity(kept, new.section, name).token = Some(old.token.text.clone());
        }
        visit(
            "",
            Both { old: &old.upstream.fields, new: &new.upstream.fields },
            &mut |path, Both { old: was, new: now }| {
                let is_list = |field: &Field| matches!(field.shape, Shape::List(_));
                match (round, was.shape.object().zip(now.shape.object())) {
                    (Round::Shapes, _) if is_list(was) != is_list(now) && can_flip(&was.shape, &now.shape) => {
                        kept_property(kept, new.section, name, path).max_items_one = Some(!is_list(was));
                    }
                    // A list's name would mislead on one value, and the other way round.
                    (Round::Names, _)
                        if was.name != now.name && is_list(was) == is_list(now) && (!now.hidden || path == "id") =>
                    {
                        kept_property(kept, new.section, name, path).name = Some(was.name.clone());
                    }
                    (Round::TypeNames, Some((old_type, new_type))) if is_list(was) == is_list(now) => {
                        let type_name = (&new.token.module, &old_type.type_name);
                        if old_type.type_name == new_type.type_name {
                            served_types.insert(type_name);
                        } else {
                            moved_types.push((new.section, name, path.to_owned(), type_name));
                        }
                    }
                    _ => {}
                }
            },
        );
    }
    // Paths that shared a type may have grown apart, and then only one of them can have its name.
    for (section, name, path, type_name) in moved_types {
        if served_types.insert(type_name) {
            kept_property(kept, section, name, &path).type_name = Some(type_name.1.clone());
        }
    }
    *kept != before
}

/// Calls `visitor` on each published field that is still there, with its Terraform path.
fn visit<'a>(parent: &str, fields: Both<&'a [Field]>, visitor: &mut impl FnMut(&str, Both<&'a Field>)) {
    for old in fields.old.iter().filter(|field| !field.hidden) {
        let Ok(index) = fields.new.binary_search_by_key(&&old.terraform_name, |field| &field.terraform_name) else {
            continue;
        };
        let new = &fields.new[index];
        let path = joined(parent, &old.terraform_name);
        visitor(&path, Both { old, new });
        if let Some((old, new)) = old.shape.object().zip(new.shape.object()) {
            visit(&path, Both { old: &old.fields, new: &new.fields }, visitor);
        }
    }
}

pub fn joined(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { format!("{parent}.{name}") }
}

/// Only a list or set can be served in either shape, and that helps only if its elements are what they were.
fn can_flip(old: &Shape, new: &Shape) -> bool {
    match (old, new) {
        (Shape::List(old) | Shape::One(old), Shape::List(new) | Shape::One(new)) => is_like(old, new),
        (old, Shape::List(new)) => is_like(old, new),
        _ => false,
    }
}

fn is_like(a: &Shape, b: &Shape) -> bool {
    match (a, b) {
        (Shape::List(a), Shape::List(b)) | (Shape::Map(a), Shape::Map(b)) => is_like(a, b),
        _ => mem::discriminant(a) == mem::discriminant(b),
    }
}
