//! The changes between two Pulumi schemas: the package, and its resources and functions as wholes.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

use super::api::{Api, Entity, sdk_name};
use super::change::{Change, Kind, Severity, Subject, quoted};
use super::origins::{Origin, Origins};
use super::pairing::Pairing;
use super::properties::{Members, Place, Walk};
use super::{Both, go_names};

/// The setting of each language that says what users install and import.
const SDK_NAMES: [(&str, &str); 4] =
    [("nodejs", "packageName"), ("python", "packageName"), ("go", "importBasePath"), ("csharp", "rootNamespace")];

/// One version of a package.
pub struct Version {
    pub api: Api,
    /// With them a name that moved is one change. Without them only aliases and plurals show that it moved.
    pub origins: Option<Origins>,
}

/// Every change, breaking ones first.
pub fn diff(old: &Version, new: &Version) -> Vec<Change> {
    let apis = Both { old: &old.api, new: &new.api };
    let origins = Both { old: old.origins.as_ref(), new: new.origins.as_ref() };
    let mut changes = sdks(apis);
    changes.extend(settings(apis, origins.map(|origins| Some(&origins?.provider))));
    let resources = origins.map(|origins| Some(&origins?.resources));
    changes.extend(entities(apis, Subject::Resource, apis.map(|api| &api.resources), resources));
    let functions = origins.map(|origins| Some(&origins?.functions));
    changes.extend(entities(apis, Subject::Function, apis.map(|api| &api.functions), functions));
    changes.extend(go_names::moved(apis));
    changes.sort();
    changes.dedup();
    changes
}

fn sdks(apis: Both<&Api>) -> Vec<Change> {
    let mut walk = Walk::new(apis, Subject::Package, None);
    let place = Place::default();
    if apis.old.name != apis.new.name {
        walk.report(&place, Kind::Renamed, format!("{} is now {}", quoted(&apis.old.name), quoted(&apis.new.name)));
    }
    for (language, key) in SDK_NAMES {
        let Both { old, new } = apis.map(|api| api.language.get(language).map(|settings| settings[key].as_str()));
        match (old, new) {
            (Some(_), None) => walk.report(&place, Kind::SdkChanged, format!("no longer has a {language} SDK")),
            (Some(Some(old)), Some(Some(new))) if old != new => {
                walk.report(
                    &place,
                    Kind::SdkChanged,
                    format!("the {language} SDK moved from {} to {}", quoted(old), quoted(new)),
                );
            }
            _ => {}
        }
    }
    walk.finish()
}

/// The provider and the stack configuration hold the same settings, so a change to both is told once.
fn settings(apis: Both<&Api>, origins: Both<Option<&Origin>>) -> Vec<Change> {
    let place = Place::root(origins, apis.map(|_| "Provider".to_owned()));
    let mut provider = Walk::new(apis, Subject::Provider, None);
    whole(&mut provider, &place, apis.map(|api| &api.provider));
    provider.members(place.clone(), apis.map(|api| Members::of_provider(&api.provider)));
    let mut changes = provider.finish();

    let mut config = Walk::new(apis, Subject::Config, None);
    config.members(place, apis.map(|api| Members::of_config(&api.config.variables)));
    let told: HashMap<_, _> = changes.iter().rev().map(|change| (change.path.clone(), change.severity)).collect();
    changes.extend(
        config.finish().into_iter().filter(|change| told.get(&change.path).is_none_or(|told| change.severity < *told)),
    );
    changes
}

fn entities(
    apis: Both<&Api>,
    subject: Subject,
    tables: Both<&BTreeMap<String, Entity>>,
    origins: Both<Option<&Origin>>,
) -> Vec<Change> {
    let Both { old, new } = tables.map(|table| table.keys().map(String::as_str));
    // A deprecated copy, which has no origin, goes on serving the programs that use its token.
    let is_copy = |token: &&str| origins.new.is_some() && Origin::name_in(origins.new, token).is_none();
    let pairing = Pairing::new(old, new)
        .by(Some, |token| Some(token).filter(is_copy))
        .by(|token| Origin::name_in(origins.old, token), |token| Origin::name_in(origins.new, token))
        .by_name()
        .by(Some, |token| tables.new[token].aliases.iter().map(String::as_str))
        .by(|token| Some(sdk_name(token)), |token| Some(sdk_name(token)));
    let place = |tokens: Both<&str>| {
        Place::root(origins.zip(tokens).map(|(origin, token)| origin?.children.get(token)), tokens.map(sdk_name))
    };
    let noun = if subject == Subject::Resource { "resource" } else { "function" };

    let compared = pairing.pairs.par_iter().flat_map_iter(|&(old, new)| {
        let (mut walk, place) = (Walk::new(apis, subject, Some(old)), place(Both { old, new }));
        let entities = Both { old: &tables.old[old], new: &tables.new[new] };
        if old != new {
            token_change(&mut walk, &place, Both { old, new }, subject == Subject::Resource, entities.new);
        }
        whole(&mut walk, &place, entities);
        if subject == Subject::Function
            && entities.old.inputs.properties.is_empty()
            && !entities.new.inputs.properties.is_empty()
        {
            walk.report(
                &place,
                Kind::SignatureChanged,
                "had no arguments; calls in Go and Node now take them before the options",
            );
        }
        walk.members(place, entities.map(|entity| Members::of_entity(entity, subject == Subject::Function)));
        walk.finish()
    });
    let mut changes: Vec<Change> = compared.collect();
    let removed = pairing
        .removed
        .iter()
        .map(|&token| (token, Both { old: token, new: "" }, Kind::Removed, format!("{noun} removed")));
    let added =
        pairing.added.iter().map(|&token| (token, Both { old: "", new: token }, Kind::Added, format!("new {noun}")));
    for (token, tokens, kind, message) in removed.chain(added) {
        let mut walk = Walk::new(apis, subject, Some(token));
        walk.report(&place(tokens), kind, message);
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
        let name = place.type_names.new.rsplit('.').next().unwrap_or_default();
        walk.csharp_name(place, name, entities.map(|it| it.csharp_name.as_deref()));
        for alias in old.aliases.iter().filter(|alias| !new.aliases.contains(alias)) {
            walk.report(
                place,
                Kind::AliasRemoved,
                format!("stacks that still know it as {} will replace it", quoted(alias)),
            );
        }
    }
}
