//! The names of properties. Nearly all have the usual one, so only the parents of the others are stored.

use std::borrow::Cow;
use std::collections::BTreeMap;

use ahash::HashSet;
use rayon::prelude::*;

use super::{Key, Name, Namer, Place};
use crate::model::{Package, Parent, Property};

/// One name for each property, such as its field, or its getter.
pub struct Members<'a> {
    package: &'a Package,
    role: &'static str,
    usual: fn(&str) -> Cow<'_, str>,
    irregular: BTreeMap<Parent, Vec<String>>,
}

impl<'a> Members<'a> {
    /// `choose` names all the properties of a parent, given what the lock keeps for each. It is asked only where one
    /// is kept or `is_plain` fails, which must mean that a property might not get its `usual` name.
    pub fn new(
        namer: &Namer<'a>,
        role: &'static str,
        usual: fn(&str) -> Cow<'_, str>,
        is_plain: impl Fn(Parent, &Property) -> bool + Sync,
        choose: impl Fn(Parent, &[Option<&str>]) -> Vec<String> + Sync,
    ) -> Self {
        let (package, keeps_any) = (namer.package, namer.keeps_members(role));
        let irregular = |parent: Parent| {
            let properties = package.properties(parent);
            let kept = |it: &'a Property| keeps_any.then(|| namer.kept(namer.place(parent, role).member(&it.name)))?;
            if properties.iter().all(|it| is_plain(parent, it) && kept(it).is_none()) {
                return None;
            }
            let names = choose(parent, &properties.iter().map(kept).collect::<Vec<_>>());
            properties.iter().zip(&names).any(|(it, name)| *name != usual(&it.name)).then_some((parent, names))
        };
        let parents: Vec<_> = package.parents().collect();
        Self { package, role, usual, irregular: parents.into_par_iter().filter_map(irregular).collect() }
    }

    /// In the order of the parent's properties.
    pub fn of(&self, parent: Parent) -> Vec<String> {
        let usual = || self.package.properties(parent).iter().map(|it| (self.usual)(&it.name).into_owned()).collect();
        self.irregular.get(&parent).map_or_else(usual, Vec::clone)
    }

    pub fn are_usual(&self, parent: Parent) -> bool {
        !self.irregular.contains_key(&parent)
    }

    /// Each property that does not have its usual name, with the name that it has.
    pub fn exceptions(&self) -> impl Iterator<Item = (Parent, &'a Property, &str)> {
        let all = self.irregular.iter().flat_map(|(&parent, names)| {
            self.package.properties(parent).iter().zip(names).map(move |(it, name)| (parent, it, name.as_str()))
        });
        all.filter(|(_, it, name)| *name != (self.usual)(&it.name))
    }

    /// The exceptions, for the list of public names.
    pub fn entries(&self, is_configured: fn(&Property) -> bool) -> impl Iterator<Item = (Key, Name)> {
        self.exceptions().map(move |(parent, it, name)| {
            let usual = (self.usual)(&it.name).into_owned();
            let key = Place::of(self.package, parent, self.role).member(&it.name).key();
            (key, Name { is: name.to_owned(), usual, configured: is_configured(it) })
        })
    }
}

/// The names of a provider function's parameters: each as `spell` gives it, with `_` appended until it is free.
pub fn parameter_names(
    parameters: &[Property],
    spell: impl Fn(&str) -> String,
    is_reserved: impl Fn(&str) -> bool,
) -> Vec<String> {
    let names = parameters.iter().map(|parameter| spell(&parameter.name)).collect();
    separate(names, &vec![None; parameters.len()], |_, name| is_reserved(name), &is_reserved, "_")
}

/// Makes the names of one parent's properties distinct and unreserved, by appending `suffix` as often as it takes.
///
/// Kept names choose first, and the others by their `rank`, lowest first.
pub fn separate<R: Ord>(
    mut names: Vec<String>,
    kept: &[Option<&str>],
    rank: impl Fn(usize, &str) -> R,
    is_reserved: impl Fn(&str) -> bool,
    suffix: &str,
) -> Vec<String> {
    let mut order: Vec<_> = (0..names.len()).collect();
    order.sort_by_cached_key(|&at| (kept[at].is_none(), rank(at, &names[at])));
    let mut taken = HashSet::default();
    for at in order {
        let name = &mut names[at];
        if let Some(kept) = kept[at] {
            kept.clone_into(name);
        }
        while is_reserved(name) || !taken.insert(name.clone()) {
            name.push_str(suffix);
        }
    }
    names
}
