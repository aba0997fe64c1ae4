//! Which names differ between two releases, and what the lock must hold so that they do not.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::{Key, Name, Namer, PublicNames};
use crate::model::{Package, Usage};
use crate::project::KeptNames;
use crate::sdk::LanguageId;
use crate::sdk::language::Input;

/// Whether a release has the subject of a key, and the property if it names one.
pub type Exists<'a> = &'a (dyn Fn(&Key) -> bool + Sync);

/// A name that programs use, and that the new release no longer has for the same thing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moved {
    pub language: LanguageId,
    pub key: Key,
    pub was: String,
    /// Empty if it has no such name any more.
    pub now: String,
    /// Whether the config states either name.
    pub configured: bool,
}

impl Moved {
    fn can_be_kept(&self) -> bool {
        !self.configured && !self.now.is_empty()
    }

    /// For an order: the first argument that lost its place, and the one that has it now.
    pub fn displaced_argument(&self) -> Option<(&str, &str)> {
        let (was, now) = self.key.is_order().then(|| first_shift(&self.was, &self.now))??;
        Some((was.trim_start_matches('~'), now.trim_start_matches('~')))
    }
}

/// The names that differ in the languages of both releases, for the subjects of both. Each breaks programs.
pub fn moved(old: &PublicNames, new: &PublicNames, in_both: Exists) -> Vec<Moved> {
    let in_language = |&language: &LanguageId| {
        Some(moved_in(language, old.get(language.name())?, new.get(language.name())?, in_both))
    };
    LanguageId::ALL.iter().filter_map(in_language).flatten().collect()
}

fn moved_in(language: LanguageId, old: &BTreeMap<Key, Name>, new: &BTreeMap<Key, Name>, in_both: Exists) -> Vec<Moved> {
    let keys: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    let moved = |key: &Key| {
        let (old, new) = (old.get(key), new.get(key));
        let was = old.map_or(&new.or(old)?.usual, |name| &name.is);
        let now = new.map_or(&old.or(new)?.usual, |name| &name.is);
        let differs = if key.is_order() { was != now && first_shift(was, now).is_some() } else { was != now };
        (differs && !was.is_empty() && in_both(key)).then(|| Moved {
            language,
            key: key.clone(),
            was: was.clone(),
            now: now.clone(),
            configured: old.iter().chain(&new).any(|name| name.configured),
        })
    };
    keys.into_iter().filter_map(moved).collect()
}

/// The arguments of `was` up to the first that is gone. That loss is a breaking change, and moves all after it.
fn remaining<'a>(was: &'a str, now: &str) -> Vec<&'a str> {
    let now: HashSet<_> = now.split(',').collect();
    was.split(',').take_while(|argument| now.contains(argument)).collect()
}

fn first_shift<'a>(was: &'a str, now: &'a str) -> Option<(&'a str, &'a str)> {
    remaining(was, now).into_iter().zip(now.split(',')).find(|(was, now)| was != now)
}

/// What the lock holds for an order: the arguments that follow those that are still in byte order.
fn latecomers(was: &str, now: &str) -> String {
    let mut order = remaining(was, now);
    let known: HashSet<_> = order.iter().copied().collect();
    order.extend(now.split(',').filter(|argument| !known.contains(argument)));
    let sorted = order.windows(2).take_while(|pair| pair[0] < pair[1]).count() + 1;
    order[sorted..].join(",")
}

/// The kept names with which `package` has the names that were published, wherever it can.
///
/// The `current` ones stay as they are while they are enough, and none is needless.
pub fn keep(package: &Package, published: &PublicNames, was_published: Exists, current: &KeptNames) -> KeptNames {
    let usage = Arc::new(Usage::new(package));
    let of_language = |&language: &LanguageId| {
        let published = published.get(language.name())?;
        let moved = |kept: &BTreeMap<String, String>| {
            let input = Input { package, usage: Arc::clone(&usage), namer: Namer::new(package, Some(kept)) };
            let names = language.sdk(input).names().into_iter().collect();
            moved_in(language, published, &names, was_published)
        };
        let kept = settle(moved);
        let suffices = |current: &&BTreeMap<String, String>| {
            current.len() < kept.len()
                && current.iter().all(|(key, name)| kept.get(key) == Some(name))
                && moved(current).iter().all(|moved| !moved.can_be_kept())
        };
        let kept = current.get(language.name()).filter(suffices).cloned().unwrap_or(kept);
        (!kept.is_empty()).then(|| (language.name().to_owned(), kept))
    };
    package.meta.languages.par_iter().filter_map(of_language).collect()
}

/// Keeps each name that `moved` finds, until it finds no new one: taking a name back can displace another.
fn settle(moved: impl Fn(&BTreeMap<String, String>) -> Vec<Moved>) -> BTreeMap<String, String> {
    let (mut kept, mut tried) = (BTreeMap::new(), HashSet::new());
    loop {
        let mut changed = false;
        for Moved { key, was, now, .. } in moved(&kept).into_iter().filter(Moved::can_be_kept) {
            let text = key.to_string();
            if tried.insert(text.clone()) {
                kept.insert(text, if key.is_order() { latecomers(&was, &now) } else { was });
                changed = true;
            } else {
                // Its subject is gone, the name is reserved now, or two published names want the same place.
                changed |= kept.remove(&text).is_some();
            }
        }
        if !changed {
            return kept;
        }
    }
}
