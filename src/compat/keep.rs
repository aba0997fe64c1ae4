//! Keeping published names and shapes across a bump, wherever the plugin can still serve them.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::mem;

use super::Both;
use super::entities::{AnyEntity, entities, kept_entity, kept_property};
use crate::error::Result;
use crate::model::{self, Field, Package, Section, Shape, Unmatched, join};
use crate::project::{Kept, KeptEntity, KeptProperty, Language, Project};

/// Names follow from tokens and shapes, and type names from names. Settling them in this order keeps the lock short.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Round {
    Shapes,
    Names,
    TypeNames,
}

/// Builds `project`, whose snapshot is new, with a lock that keeps what it can of `published` and nothing else.
pub fn keep_published(project: &mut Project, published: &Package, unmatched: Unmatched) -> Result<Package> {
    // The names in each language are settled later, against the record.
    let sdks = mem::take(&mut project.lock.kept.sdks);
    drop_kept(&mut project.lock.kept);
    project.lock.kept.sdks = sdks;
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
pub fn drop_kept(kept: &mut Kept) {
    for entity in kept.resources.values_mut().chain(kept.data_sources.values_mut()).chain([&mut kept.provider]) {
        entity.token = None;
        for property in entity.properties.values_mut() {
            *property = KeptProperty { former_names: mem::take(&mut property.former_names), ..KeptProperty::default() };
        }
    }
    kept.sdks.clear();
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

/// Adds what moved to `kept`, and returns whether there was anything to add.
fn keep(round: Round, packages: Both<&Package>, kept: &mut Kept) -> bool {
    let before = kept.clone();
    let published: BTreeMap<_, _> =
        entities(packages.old).map(|it| ((it.section, &it.upstream.terraform_name), it)).collect();
    let present: BTreeSet<_> = entities(packages.new).map(|it| (it.section, &it.upstream.terraform_name)).collect();
    let still_exists = |old: &AnyEntity| present.contains(&(old.section, &old.upstream.terraform_name));
    let languages = &packages.new.meta.languages;
    let by_token: BTreeMap<_, _> = published.values().map(|it| (&it.token.text, it)).collect();
    let mut served_types = HashSet::new();
    let mut moved_types = Vec::new();
    for new in entities(packages.new) {
        let name = &new.upstream.terraform_name;
        // Where upstream renamed it and the config gives it its old token, that token finds it.
        let by_token = || by_token.get(&new.token.text).copied().filter(|old| !still_exists(old));
        let Some(old) = published.get(&(new.section, name)).or_else(by_token) else { continue };
        if round == Round::Shapes && old.token != new.token {
            kept_entity(kept, new.section, name).token = Some(old.token.text.clone());
        }
        visit(
            "",
            Both { old: &old.upstream.fields, new: &new.upstream.fields },
            &mut |path, Both { old: was, new: now }| {
                let is_list = |field: &Field| matches!(field.shape, Shape::List(_));
                if round == Round::Shapes {
                    let is_argument = new.section == Section::DataSources;
                    if output_loses_optional_type(was, now) {
                        kept_property(kept, new.section, name, path).optional_output = true;
                    } else if !path.contains('.') && input_loses_required_type(was, now, is_argument, languages) {
                        kept_property(kept, new.section, name, path).required_input = true;
                    }
                }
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

/// Go and C# spell an optional value with a type of its own, so a program that reads it would no longer compile.
/// Nothing is gained by keeping that where the input became required, which breaks programs anyway.
fn output_loses_optional_type(was: &Field, now: &Field) -> bool {
    !was.required_output && now.required_output && was.required_input == now.required_input
}

/// In Go, a function's argument or an object that becomes optional takes a type that does not accept the old values.
/// Nothing is gained by keeping that where the output became optional too, which breaks programs anyway.
fn input_loses_required_type(was: &Field, now: &Field, is_argument: bool, languages: &[Language]) -> bool {
    let value = if let Shape::One(element) = &now.shape { element } else { &now.shape };
    let takes_pointer = match value {
        Shape::List(_) | Shape::One(_) | Shape::Map(_) | Shape::Any => false,
        Shape::Object(_) => true,
        Shape::Bool | Shape::Integer | Shape::Number | Shape::String => is_argument,
    };
    let became_optional = was.required_input && !now.required_input && now.is_input() && now.required_output;
    languages.contains(&Language::Go) && takes_pointer && became_optional
}

/// Calls `visitor` on each published field that is still there, with its Terraform path.
fn visit<'a>(parent: &str, fields: Both<&'a [Field]>, visitor: &mut impl FnMut(&str, Both<&'a Field>)) {
    for old in fields.old.iter().filter(|field| !field.hidden) {
        let Ok(index) = fields.new.binary_search_by_key(&&old.terraform_name, |field| &field.terraform_name) else {
            continue;
        };
        let new = &fields.new[index];
        let path = join(parent, &old.terraform_name);
        visitor(&path, Both { old, new });
        if let Some((old, new)) = old.shape.object().zip(new.shape.object()) {
            visit(&path, Both { old: &old.fields, new: &new.fields }, visitor);
        }
    }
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
