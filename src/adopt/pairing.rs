//! Finds the Terraform name behind each published token.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::members::{Members, skeleton};
use super::{Bridge, entries};
use crate::model::{Entity, Package, Section, Token, singular};
use crate::pulumi;

/// A guess from properties alone needs this many in common, and this share of all.
const MIN_COMMON_PROPERTIES: usize = 3;
const MIN_SIMILARITY: f64 = 0.75;

/// A published resource or function that upstream still has.
pub struct Pair<'a> {
    pub token: Token,
    pub spec: &'a pulumi::Entity,
    /// Earlier tokens that are published as copies of it.
    pub copies: Vec<String>,
}

/// By section and Terraform name.
pub struct Pairs<'a>(pub BTreeMap<(Section, String), Pair<'a>>);

impl<'a> Pairs<'a> {
    /// `defaults` is the package with no token overridden.
    pub fn new(bridge: &'a Bridge, defaults: &Package) -> Self {
        let mut pairs = BTreeMap::new();
        for (section, published, key, history_key) in [
            (Section::Resources, &bridge.api.resources, "resources", "resources"),
            (Section::DataSources, &bridge.api.functions, "functions", "datasources"),
        ] {
            let upstream: Vec<_> = defaults
                .entities()
                .filter(|(of, ..)| *of == section)
                .map(|(_, token, entity)| (token, entity))
                .collect();
            let recorded =
                recorded_names(&bridge.metadata["renames"][key], &bridge.metadata["auto-aliasing"][history_key]);
            let mut published: Vec<_> =
                published.iter().filter_map(|(text, spec)| Some((Token::parse(&bridge.name, text)?, spec))).collect();
            // What the metadata names is taken before any guess, and a deprecated copy comes after its original.
            published.sort_by_key(|(token, spec)| (!recorded.contains_key(&*token.text), spec.deprecated));

            for (token, spec) in published {
                let is_free = |entity: &Entity| !pairs.contains_key(&(section, entity.terraform_name.clone()));
                let name = match recorded.get(&*token.text) {
                    Some(name) => upstream.iter().map(|(_, entity)| &entity.terraform_name).find(|known| known == name),
                    None => by_name(&bridge.name, &token, &upstream)
                        .filter(|entity| is_free(entity) || spec.deprecated)
                        .or_else(|| {
                            by_properties(
                                Members::of_entity("", spec),
                                upstream.iter().map(|(_, entity)| *entity).filter(|entity| is_free(entity)),
                            )
                        })
                        .map(|entity| &entity.terraform_name),
                };
                let Some(name) = name else { continue };
                let copy = token.text.clone();
                pairs
                    .entry((section, name.clone()))
                    .and_modify(|pair: &mut Pair| pair.copies.push(copy))
                    .or_insert(Pair { token, spec, copies: Vec::new() });
            }
        }
        Self(pairs)
    }

    /// Each original resource and function of `package` that was published, with its pair.
    pub fn of<'p>(&self, package: &'p Package) -> impl Iterator<Item = (Section, &'p Token, &'p Entity, &Pair<'a>)> {
        let originals = package.entities().filter(|(.., entity)| !entity.is_copy);
        originals.filter_map(|(section, token, entity)| {
            Some((section, token, entity, self.0.get(&(section, entity.terraform_name.clone()))?))
        })
    }
}

/// Terraform names by token. The table of renames is often years old, so the history of tokens wins.
fn recorded_names<'a>(renames: &'a Value, history: &'a Value) -> BTreeMap<&'a str, &'a str> {
    let mut names: BTreeMap<_, _> =
        entries(renames).filter_map(|(token, name)| Some((token, name.as_str()?))).collect();
    for (name, tokens) in entries(history) {
        let past = tokens["past"].as_array().into_iter().flatten().map(|past| &past["name"]);
        names.extend(past.chain([&tokens["current"]]).filter_map(Value::as_str).map(|token| (token, name)));
    }
    names
}

/// Authors spell a token from its Terraform name, with a module split off it or the provider's name left in it.
fn by_name<'a>(package: &str, token: &Token, upstream: &[(&Token, &'a Entity)]) -> Option<&'a Entity> {
    let bare = |token: &Token| skeleton(token.name.strip_prefix("get").unwrap_or(&token.name));
    let name = bare(token);
    let spellings = [
        skeleton(&token.module) + &name,
        name.clone(),
        name.strip_prefix(&skeleton(package)).unwrap_or(&name).to_owned(),
    ];
    spellings
        .iter()
        .find_map(|spelling| upstream.iter().find(|(token, _)| bare(token) == *spelling))
        .map(|(_, entity)| *entity)
}

/// The entity whose properties are nearly these, if only one's are.
fn by_properties<'a>(members: Members, upstream: impl Iterator<Item = &'a Entity>) -> Option<&'a Entity> {
    let key = |name: &str| singular(&skeleton(name));
    let published: BTreeSet<_> = members.names().filter(|name| *name != "timeouts").map(key).collect();
    let mut similar = upstream.filter(|entity| {
        let fields = entity.fields.iter().filter(|field| !["id", "timeouts"].contains(&field.terraform_name.as_str()));
        let ours: BTreeSet<_> = fields.map(|field| key(&field.name)).collect();
        let common = published.intersection(&ours).count();
        common >= MIN_COMMON_PROPERTIES && common as f64 >= MIN_SIMILARITY * published.union(&ours).count() as f64
    });
    similar.next().filter(|_| similar.next().is_none())
}
