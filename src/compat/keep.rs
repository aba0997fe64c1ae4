//! Keeping published names and shapes across a bump, wherever the plugin can still serve them.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::mem;

use super::Both;
use super::entities::{AnyEntity, entities, kept_entity, kept_property};
use crate::error::Result;
use crate::model::{self, Field, PARAMETERS, Package, Section, Shape, Unmatched, join, versioned};
use crate::project::{Kept, KeptEntity, KeptProperty, Language, NumberType, Project};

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
    drop_properties(&mut project.lock.kept);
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
    drop_properties(kept);
    kept.sdks.clear();
    kept.promised_outputs = false;
}

fn drop_properties(kept: &mut Kept) {
    let Kept { provider, resources, data_sources, functions, .. } = kept;
    for entity in [resources, data_sources, functions].into_iter().flat_map(BTreeMap::values_mut).chain([provider]) {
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
    for entities in [&mut kept.resources, &mut kept.data_sources, &mut kept.functions] {
        entities.retain(|_, entity| holds_something(entity));
    }
}

/// Adds what moved to `kept`, and returns whether there was anything to add.
fn keep(round: Round, packages: Both<&Package>, kept: &mut Kept) -> bool {
    let before = kept.clone();
    let published: BTreeMap<_, _> =
        entities(packages.old).map(|it| ((it.section, &it.upstream.terraform_name), it)).collect();
    let present: BTreeSet<_> = entities(packages.new).map(|it| (it.section, &it.upstream.terraform_name)).collect();
    let still_exists = |old: &AnyEntity| present.contains(&(old.section, &old.upstream.terraform_name));
    let has_go = packages.new.meta.languages.contains(&Language::Go);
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
        visit_entity(Both { old, new: &new }, &mut |path, fields| {
            let Both { old: was, new: now } = fields;
            if round == Round::Shapes && new.section == Section::DataSources && is_in_argument(old, path) {
                for newcomer in demanding_newcomers(fields) {
                    kept_property(kept, new.section, name, &join(path, newcomer)).optional_output = true;
                }
            }
            let mut entry = KeptProperty::default();
            match round {
                Round::Shapes => entry = shape_to_keep(fields, new.section, path, has_go),
                // A list's name would mislead on one value, and the other way round.
                _ if is_list(was) != is_list(now) => {}
                Round::Names if was.name != now.name && (!now.hidden || path == "id") => {
                    entry.name = Some(was.name.clone());
                }
                Round::Names => {}
                Round::TypeNames => {
                    let enums = fields.map(|field| Some(&field.choices.as_ref()?.type_name));
                    entry.type_name = enums.old.zip(enums.new).and_then(|(was, now)| (was != now).then(|| was.clone()));
                    if let Some((old_type, new_type)) = was.shape.object().zip(now.shape.object()) {
                        let type_name = (&new.token.module, &old_type.type_name);
                        if old_type.type_name == new_type.type_name {
                            served_types.insert(type_name);
                        } else {
                            moved_types.push((new.section, name, path.to_owned(), type_name));
                        }
                    }
                }
            }
            if entry != KeptProperty::default() {
                kept_property(kept, new.section, name, path).merge(entry);
            }
        });
    }
    // Paths that shared a type may have grown apart, and then only one of them can have its name.
    for (section, name, path, type_name) in moved_types {
        if served_types.insert(type_name) {
            kept_property(kept, section, name, &path).type_name = Some(type_name.1.clone());
        }
    }
    if round == Round::TypeNames {
        move_types_off_enums(packages, kept);
    }
    *kept != before
}

/// What must be kept for a field to have the type that it had.
fn shape_to_keep(fields: Both<&Field>, section: Section, path: &str, has_go: bool) -> KeptProperty {
    let Both { old: was, new: now } = fields;
    let is_parameter = section == Section::Functions && path.rsplit_once('.').is_some_and(|(it, _)| it == PARAMETERS);
    let is_argument = matches!(section, Section::DataSources | Section::Functions);
    let optional_output = !is_parameter && output_loses_optional_type(was, now);
    // Nothing is gained by keeping an input required where its output became optional, which breaks programs anyway.
    let may_stay_required = has_go && (is_parameter || (!path.contains('.') && now.required_output));
    // A provider function is served only in the shapes that upstream gives it.
    let flips = section != Section::Functions && is_list(was) != is_list(now) && can_flip(&was.shape, &now.shape);
    KeptProperty {
        optional_output,
        required_input: may_stay_required && input_loses_required_type(was, now, is_argument),
        max_items_one: flips.then_some(!is_list(was)),
        number_type: match (leaf(&was.shape), leaf(&now.shape)) {
            (Shape::Integer, Shape::Number) => Some(NumberType::Integer),
            (Shape::Number, Shape::Integer) => Some(NumberType::Number),
            _ => None,
        },
        members: lost_members(was, now),
        ..KeptProperty::default()
    }
}

fn is_in_argument(function: &AnyEntity, path: &str) -> bool {
    let top_level = path.split('.').next();
    function.upstream.fields.iter().any(|field| Some(&*field.terraform_name) == top_level && field.is_input())
}

/// The new fields of an object that the provider always fills in. Outside Node, a data source's argument demands all
/// that its result promises, so programs would have to give them.
fn demanding_newcomers(fields: Both<&Field>) -> impl Iterator<Item = &str> {
    let Both { old, new } = fields.map(|field| field.shape.object().map(|object| &object.fields));
    let is_new = move |it: &Field| {
        old.is_some_and(|old| old.binary_search_by_key(&&it.terraform_name, |field| &field.terraform_name).is_err())
    };
    let demanding = new.into_iter().flatten().filter(move |it| it.required_output && !it.required_input && is_new(it));
    demanding.map(|it| it.terraform_name.as_str())
}

/// The members of a published enum, by value, that a string input no longer has under their names.
fn lost_members(was: &Field, now: &Field) -> BTreeMap<String, String> {
    let Some(old) = was.choices.as_ref().filter(|_| now.is_input() && matches!(leaf(&now.shape), Shape::String)) else {
        return BTreeMap::new();
    };
    let new: HashSet<_> = now.choices.iter().flat_map(|it| &it.members).map(|it| (&it.value, &it.name)).collect();
    let lost = old.members.iter().filter(|it| !new.contains(&(&it.value, &it.name)));
    lost.map(|it| (it.value.clone(), it.name.clone())).collect()
}

/// An enum gives way to any nested type, so a new type that has the name of a published enum gets another.
fn move_types_off_enums(packages: Both<&Package>, kept: &mut Kept) {
    let key = |module: &str, name: &str| format!("{module}:{name}").to_ascii_lowercase();
    let enums: HashSet<_> = packages.old.enums.iter().map(|it| key(&it.token.module, &it.token.name)).collect();
    if enums.is_empty() {
        return;
    }
    let types = [packages.old, packages.new].into_iter().flat_map(|package| &package.types);
    let types: HashSet<_> = types.map(|it| key(&it.token.module, &it.token.name)).collect();
    for it in entities(packages.new) {
        let key = |name: &str| key(&it.token.module, name);
        let is_free = |name: &str| !types.contains(&key(name)) && !enums.contains(&key(name));
        visit_entity(Both { old: &it, new: &it }, &mut |path, fields| {
            if let Some(object) = fields.new.shape.object().filter(|object| enums.contains(&key(&object.type_name))) {
                let other = format!("{}Type", object.type_name);
                let other = if is_free(&other) { other } else { versioned(&other, is_free) };
                kept_property(kept, it.section, &it.upstream.terraform_name, path).type_name.get_or_insert(other);
            }
        });
    }
}

/// Go and C# spell an optional value with a type of its own, so a program that reads it would no longer compile.
/// Nothing is gained by keeping that where the input became required, which breaks programs anyway.
fn output_loses_optional_type(was: &Field, now: &Field) -> bool {
    !was.required_output && now.required_output && was.required_input == now.required_input
}

/// In Go, a function's argument or an object that becomes optional takes a type that does not accept the old values.
fn input_loses_required_type(was: &Field, now: &Field, is_argument: bool) -> bool {
    let value = if let Shape::One(element) = &now.shape { element } else { &now.shape };
    let takes_pointer = match value {
        Shape::List(_) | Shape::One(_) | Shape::Map(_) | Shape::Any => false,
        Shape::Object(_) => true,
        Shape::Bool | Shape::Integer | Shape::Number | Shape::String => is_argument,
    };
    takes_pointer && was.required_input && !now.required_input && now.is_input()
}

/// Calls `visitor` on each published field and parameter that is still there, with its Terraform path.
fn visit_entity<'a>(entities: Both<&AnyEntity<'a>>, visitor: &mut impl FnMut(&str, Both<&'a Field>)) {
    visit("", entities.map(|it| &it.upstream.fields[..]), visitor);
    // Terraform passes arguments by position, so upstream is free to rename a parameter.
    let parameters = entities.map(|it| it.parameters);
    let has = |fields: &[Field], other: &Field| fields.iter().any(|it| it.terraform_name == other.terraform_name);
    for (old, new) in parameters.old.iter().zip(parameters.new) {
        if old.terraform_name == new.terraform_name || !(has(parameters.new, old) || has(parameters.old, new)) {
            visit_field(PARAMETERS, Both { old, new }, visitor);
        }
    }
}

fn visit<'a>(parent: &str, fields: Both<&'a [Field]>, visitor: &mut impl FnMut(&str, Both<&'a Field>)) {
    for old in fields.old.iter().filter(|field| !field.hidden) {
        if let Ok(index) = fields.new.binary_search_by_key(&&old.terraform_name, |field| &field.terraform_name) {
            visit_field(parent, Both { old, new: &fields.new[index] }, visitor);
        }
    }
}

fn visit_field<'a>(parent: &str, fields: Both<&'a Field>, visitor: &mut impl FnMut(&str, Both<&'a Field>)) {
    let path = join(parent, &fields.new.terraform_name);
    visitor(&path, fields);
    if let Some((old, new)) = fields.old.shape.object().zip(fields.new.shape.object()) {
        visit(&path, Both { old: &old.fields, new: &new.fields }, visitor);
    }
}

fn is_list(field: &Field) -> bool {
    matches!(field.shape, Shape::List(_))
}

/// What lies below any collections.
fn leaf(shape: &Shape) -> &Shape {
    match shape {
        Shape::List(element) | Shape::One(element) | Shape::Map(element) => leaf(element),
        _ => shape,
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
        // The kind of number is kept by itself.
        (Shape::Integer | Shape::Number, Shape::Integer | Shape::Number) => true,
        _ => mem::discriminant(a) == mem::discriminant(b),
    }
}
