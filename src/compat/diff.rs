//! The changes between two versions: the package, and its resources and functions as wholes.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

use super::change::{Change, Kind, Severity, Subject, quoted};
use super::pairing::Pairing;
use super::properties::{Members, Place, Walk};
use super::{Both, lookalikes, names, signatures};
use crate::project::Language;
use crate::published::Published;
use crate::pulumi::{Api, Entity, sdk_name};
use crate::terraform::parse_version;

/// Two versions, and what decides how grave a change between them is.
#[derive(Clone, Copy)]
pub struct Versions<'a> {
    published: Both<&'a Published>,
    pub apis: Both<&'a Api>,
    /// Set while the lock has yet to keep anything. A change that it always prevents then does not count as breaking.
    pub is_preview: bool,
}

impl Versions<'_> {
    pub fn both_have(&self, language: Language) -> bool {
        [self.published.old, self.published.new].iter().all(|it| it.names.contains_key(language.name()))
    }
}

/// Every change, breaking ones first.
pub fn diff(old: &Published, new: &Published) -> Vec<Change> {
    compare(Both { old, new }, false)
}

/// The same for the packages of two upstream releases, each built without regard to the other.
pub fn preview_bump(old: &Published, new: &Published) -> Vec<Change> {
    compare(Both { old, new }, true)
}

fn compare(published: Both<&Published>, is_preview: bool) -> Vec<Change> {
    let apis = published.map(|it| &it.api);
    let versions = Versions { published, apis, is_preview };
    let mut changes = package(versions);
    changes.extend(settings(versions));
    changes.extend(entities(versions, Subject::Resource, apis.map(|api| &api.resources)));
    changes.extend(entities(versions, Subject::Function, apis.map(|api| &api.functions)));
    changes.extend(names::changes(published, !is_preview));
    changes.sort();
    changes.dedup();
    changes
}

fn package(versions: Versions) -> Vec<Change> {
    let mut walk = Walk::new(versions, Subject::Package, None);
    let (place, Both { old, new }) = (Place::default(), versions.published);
    if old.api.name != new.api.name {
        walk.report(&place, Kind::Renamed, format!("{} is now {}", quoted(&old.api.name), quoted(&new.api.name)));
    }
    if old.is_schema_only == new.is_schema_only {
        for language in old.names.keys().filter(|language| !new.names.contains_key(*language)) {
            walk.report(&place, Kind::SdkChanged, format!("no longer has a {language} SDK"));
        }
        for language in new.names.keys().filter(|language| !old.names.contains_key(*language)) {
            walk.report(&place, Kind::Added, format!("has a new {language} SDK"));
        }
    }
    // From 2.0.0 on, the path of a Go module ends in its major version.
    let majors = versions.apis.map(|api| Some(parse_version(api.version.as_ref()?).ok()?.major.max(1)));
    if let Some((was, now)) = majors.old.zip(majors.new).filter(|(was, now)| was != now)
        && versions.both_have(Language::Go)
    {
        let message = format!("in Go, the import path follows the major version from {was} to {now}");
        walk.report_as(Severity::Notable, &place, Kind::SdkChanged, message);
    }
    walk.finish()
}

/// The provider and the stack configuration hold the same settings, so a change to both is reported once.
fn settings(versions: Versions) -> Vec<Change> {
    let providers = versions.apis.map(|api| &api.provider);
    let place = Place::root(providers.map(Some), providers.map(|_| "Provider".to_owned()));
    let mut provider = Walk::new(versions, Subject::Provider, None);
    whole(&mut provider, &place, providers);
    provider.members(place.clone(), providers.map(Members::of_provider));
    let mut changes = provider.finish();

    let mut config = Walk::new(versions, Subject::Config, None);
    config.members(place, versions.apis.map(|api| Members::of_config(&api.config)));
    let gravest: HashMap<_, _> = changes.iter().rev().map(|change| (change.path.clone(), change.severity)).collect();
    let is_news = |change: &Change| gravest.get(&change.path).is_none_or(|it| change.severity.is_graver_than(*it));
    changes.extend(config.finish().into_iter().filter(is_news));
    changes
}

fn entities(versions: Versions, subject: Subject, tables: Both<&BTreeMap<String, Entity>>) -> Vec<Change> {
    let Both { old, new } = tables.map(|table| table.keys().map(String::as_str));
    // A deprecated copy, which has no Terraform name, goes on serving the programs that use its token.
    let is_copy =
        |token: &&str| versions.published.new.has_terraform_names() && tables.new[*token].terraform_name.is_none();
    let pairing = Pairing::new(old, new)
        .by(Some, |token| Some(token).filter(is_copy))
        .by(|token| tables.old[token].terraform_name.as_ref(), |token| tables.new[token].terraform_name.as_ref())
        .by_name()
        .by(Some, |token| tables.new[token].aliases.iter().map(String::as_str))
        .by(|token| Some(sdk_name(token)), |token| Some(sdk_name(token)));
    let place = |tokens: Both<&str>| {
        Place::root(Both { old: tables.old.get(tokens.old), new: tables.new.get(tokens.new) }, tokens.map(sdk_name))
    };
    let noun = if subject == Subject::Resource { "resource" } else { "function" };

    let compared = pairing.pairs.par_iter().flat_map_iter(|&(old, new)| {
        let (mut walk, place) = (Walk::new(versions, subject, Some(old)), place(Both { old, new }));
        let entities = Both { old: &tables.old[old], new: &tables.new[new] };
        if old != new {
            token_change(&mut walk, &place, Both { old, new }, subject == Subject::Resource, entities.new);
        }
        whole(&mut walk, &place, entities);
        if subject == Subject::Function {
            signatures::compare_calls(&mut walk, &place, entities);
        }
        if entities.old.signature.parameters.is_empty() || entities.new.signature.parameters.is_empty() {
            walk.members(place, entities.map(|entity| Members::of_entity(entity, subject == Subject::Function)));
        } else {
            walk.members(place.clone(), entities.map(Members::of_parameters));
            walk.members(place, entities.map(Members::of_results));
        }
        walk.finish()
    });
    let mut changes: Vec<Change> = compared.collect();

    let renamed = lookalikes::find(Both { old: &pairing.removed, new: &pairing.added }, tables);
    for &old in &pairing.removed {
        let mut walk = Walk::new(versions, subject, Some(old));
        let successor = renamed.get(old).map(|&new| (new, &tables.new[new]));
        let guess = successor.map(|(new, _)| format!("; it looks renamed to {}", quoted(sdk_name(new))));
        walk.report(
            &place(Both { old, new: "" }),
            Kind::Removed,
            format!("{noun} removed{}", guess.unwrap_or_default()),
        );
        let restore = successor.map(|(new, added)| lookalikes::restoring_override(subject, Both { old, new }, added));
        changes.extend(walk.finish().into_iter().map(|change| Change { restore: restore.clone(), ..change }));
    }
    for &new in &pairing.added {
        let mut walk = Walk::new(versions, subject, Some(new));
        walk.report(&place(Both { old: "", new }), Kind::Added, format!("new {noun}"));
        changes.extend(walk.finish());
    }
    changes
}

/// Programs know a resource by its module and name, and stacks know it by its whole token.
fn token_change(walk: &mut Walk, place: &Place, tokens: Both<&str>, in_stacks: bool, new: &Entity) {
    let replaced = in_stacks && !new.aliases.iter().any(|alias| alias == tokens.old);
    let stacks = if replaced { "; without an alias, stacks will replace it" } else { "" };
    if sdk_name(tokens.old) != sdk_name(tokens.new) {
        walk.report(place, Kind::Renamed, format!("renamed to {}{stacks}", quoted(sdk_name(tokens.new))));
    } else {
        let severity = if replaced { Severity::Breaking } else { Severity::Notable };
        walk.report_as(severity, place, Kind::TokenChanged, format!("its token is now {}{stacks}", quoted(tokens.new)));
    }
}

fn whole(walk: &mut Walk, place: &Place, entities: Both<&Entity>) {
    let Both { old, new } = entities;
    walk.annotations(place, entities.map(|it| (it.deprecated, it.description)));
    if place.type_names.old == place.type_names.new {
        for alias in old.aliases.iter().filter(|alias| !new.aliases.contains(alias)) {
            walk.report(
                place,
                Kind::AliasRemoved,
                format!("stacks that still know it as {} will replace it", quoted(alias)),
            );
        }
    }
}
