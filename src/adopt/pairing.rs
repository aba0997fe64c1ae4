//! Finds the Terraform name behind each published token.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::Value;

use super::members::{Members, skeleton};
use super::{Bridge, entries, only};
use crate::model::{Entity, Package, Section, Token, singular};
use crate::pulumi::{self, module_and_name};

/// A guess from properties alone needs this many in common, and this share of all.
const MIN_COMMON_PROPERTIES: usize = 3;
const MIN_SIMILARITY: f64 = 0.75;

/// A published resource or function that upstream still has.
pub struct Pair<'a> {
    pub token: &'a str,
    pub spec: &'a pulumi::Entity,
    /// Earlier tokens that are published as copies of it.
    pub copies: Vec<&'a str>,
}

impl<'a> Pair<'a> {
    pub fn members(&self) -> Members<'a> {
        Members::of_entity(self.token, self.spec)
    }
}

pub struct Pairs<'a> {
    /// By section and Terraform name.
    pub by_name: BTreeMap<(Section, String), Pair<'a>>,
    /// The published tokens that have no pair.
    pub unpaired: Vec<&'a str>,
}

impl<'a> Pairs<'a> {
    /// `defaults` is the package with no token overridden.
    pub fn new(bridge: &'a Bridge, defaults: &Package) -> Self {
        let mut pairs = Self { by_name: BTreeMap::new(), unpaired: Vec::new() };
        for (section, published, key, history_key) in [
            (Section::Resources, &bridge.api.resources, "resources", "resources"),
            (Section::DataSources, &bridge.api.functions, "functions", "datasources"),
        ] {
            let upstream = Upstream::new(defaults, section);
            let recorded =
                recorded_names(&bridge.metadata["renames"][key], &bridge.metadata["auto-aliasing"][history_key]);
            // The others are methods of the provider.
            let mut published: Vec<_> = published.iter().filter(|(token, _)| !token.starts_with("pulumi:")).collect();
            // A deprecated copy comes after its original, and what the metadata names is taken before any guess.
            let aliases: BTreeSet<_> = published.iter().flat_map(|(_, spec)| &spec.aliases).collect();
            published.sort_by_key(|(token, spec)| {
                (spec.deprecated && aliases.contains(token), !recorded.contains_key(token.as_str()), spec.deprecated)
            });

            for (token, spec) in published {
                let name = match recorded.get(token.as_str()) {
                    Some(name) => upstream.entities.get_key_value(name).map(|(name, _)| (*name).to_owned()),
                    None => pairs.guess(&bridge.name, section, token, spec, &upstream),
                };
                match name.map(|name| pairs.by_name.entry((section, name))) {
                    Some(Entry::Vacant(free)) => _ = free.insert(Pair { token, spec, copies: Vec::new() }),
                    Some(Entry::Occupied(mut original)) => original.get_mut().copies.push(token),
                    None => pairs.unpaired.push(token),
                }
            }
        }
        pairs
    }

    /// The Terraform name of a token that the metadata does not know.
    fn guess(
        &self,
        package: &str,
        section: Section,
        token: &str,
        spec: &pulumi::Entity,
        upstream: &Upstream,
    ) -> Option<String> {
        let is_free = |name: &&str| !self.by_name.contains_key(&(section, (*name).to_owned()));
        // What a deprecated token may be a copy of.
        let originals = || {
            let of_section = self.by_name.iter().filter(move |((of, _), _)| *of == section && spec.deprecated);
            of_section.map(|((_, name), pair)| (name.as_str(), pair))
        };
        let by_alias = originals().find(|(_, pair)| pair.spec.aliases.iter().any(|alias| alias == token));
        // A function has no aliases.
        let by_likeness = || {
            let names = |spec| Members::of_entity("", spec).names();
            only(originals().filter(|(_, pair)| names(pair.spec).eq(names(spec)))).map(|(name, _)| name)
        };
        (by_alias.map(|(name, _)| name))
            .or_else(|| upstream.by_spelling(package, token).filter(|name| is_free(name) || spec.deprecated))
            .or_else(|| {
                let free = upstream.entities.iter().filter(|(name, _)| is_free(name)).map(|(_, entity)| *entity);
                by_properties(Members::of_entity("", spec), free).map(|entity| entity.terraform_name.as_str())
            })
            .or_else(by_likeness)
            .map(str::to_owned)
    }

    /// Each original resource and function of `package` that was published, with its pair.
    pub fn of<'p>(&self, package: &'p Package) -> impl Iterator<Item = (Section, &'p Token, &'p Entity, &Pair<'a>)> {
        let originals = package.entities().filter(|(.., entity)| !entity.is_copy);
        originals.filter_map(|(section, token, entity)| {
            Some((section, token, entity, self.by_name.get(&(section, entity.terraform_name.clone()))?))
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

/// Upstream's resources, or its data sources.
struct Upstream<'a> {
    /// By Terraform name.
    entities: BTreeMap<&'a str, &'a Entity>,
    /// Terraform names, by the [`bare`] name of their default token.
    spellings: HashMap<String, &'a str>,
}

impl<'a> Upstream<'a> {
    fn new(defaults: &'a Package, section: Section) -> Self {
        let mut upstream = Self { entities: BTreeMap::new(), spellings: HashMap::new() };
        for (_, token, entity) in defaults.entities().filter(|(of, ..)| *of == section) {
            upstream.entities.insert(&entity.terraform_name, entity);
            upstream.spellings.entry(bare(&token.name)).or_insert(&entity.terraform_name);
        }
        upstream
    }

    /// Authors spell a token from its Terraform name, with a module split off it or the provider's name left in it.
    fn by_spelling(&self, package: &str, token: &str) -> Option<&'a str> {
        let (module, name) = module_and_name(token);
        let name = bare(name);
        // `wheel_v1` and `water_wheel_v1` both become `water/v1/wheel:Wheel`.
        let (first, rest) = module.split_once('/').unwrap_or((module, ""));
        let (first, rest) = (skeleton(first), skeleton(rest));
        let spellings = [
            format!("{first}{rest}{name}"),
            format!("{first}{name}{rest}"),
            format!("{name}{rest}"),
            name.clone(),
            name.strip_prefix(&skeleton(package)).unwrap_or(&name).to_owned(),
        ];
        spellings.iter().find_map(|spelling| self.spellings.get(spelling).copied())
    }
}

fn bare(name: &str) -> String {
    skeleton(name.strip_prefix("get").unwrap_or(name))
}

/// The entity whose properties are nearly these, if only one's are.
fn by_properties<'a>(members: Members, upstream: impl Iterator<Item = &'a Entity>) -> Option<&'a Entity> {
    let key = |name: &str| singular(&skeleton(name));
    let published: BTreeSet<_> = members.names().filter(|name| *name != "timeouts").map(key).collect();
    only(upstream.filter(|entity| {
        let fields = entity.fields.iter().filter(|field| !["id", "timeouts"].contains(&field.terraform_name.as_str()));
        let ours: BTreeSet<_> = fields.map(|field| key(&field.name)).collect();
        let common = published.intersection(&ours).count();
        common >= MIN_COMMON_PROPERTIES && common as f64 >= MIN_SIMILARITY * published.union(&ours).count() as f64
    }))
}
