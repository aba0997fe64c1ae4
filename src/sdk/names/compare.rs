//! Which names differ between two releases, and what the lock must hold so that they do not.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::{Key, Name, Namer, ORDER, PublicNames, SubjectKind};
use crate::model::{Package, Usage};
use crate::project::KeptNames;
use crate::sdk::LanguageId;
use crate::sdk::language::Input;

/// Whether a release has the subject of a key, and the property if it names one.
pub type Exists<'a> = &'a (dyn Fn(&Key) -> bool + Sync);

/// A name that programs use, and that the new release no longer has for the same thing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moved {
    pub language: String,
    pub key: Key,
    pub was: String,
    /// Empty if it has no such name any more.
    pub now: String,
    configured: bool,
}

impl Moved {
    /// Without the subject's token.
    pub fn sentence(&self) -> String {
        let Self { language, key, was, now, .. } = self;
        let label = LanguageId::ALL.iter().find(|id| id.name() == language).map_or(&**language, |id| id.label());
        if key.role.ends_with(ORDER) {
            let [was, now] = [was, now].map(|list| list.replace(',', ", ").replace('~', ""));
            return format!("in {label}, the positional arguments were `{was}` and are now `{now}`");
        }
        let what = if key.kind == SubjectKind::Package { "the package " } else { "" };
        match now.as_str() {
            "" => format!("in {label}, {what}`{was}` is gone"),
            _ if self.configured || key.kind == SubjectKind::Package => {
                format!("in {label}, {what}`{was}` is now `{now}`")
            }
            _ => format!("in {label}, `{was}` is now `{now}`, because another name came or went"),
        }
    }
}

/// The names that differ in the languages of both releases, for the subjects of both. Each breaks programs.
pub fn moved(old: &PublicNames, new: &PublicNames, in_both: Exists) -> Vec<Moved> {
    let languages = old.iter().filter_map(|(language, old)| Some((language, old, new.get(language)?)));
    languages.flat_map(|(language, old, new)| moved_in(language, old, new, in_both)).collect()
}

fn moved_in(language: &str, old: &BTreeMap<Key, Name>, new: &BTreeMap<Key, Name>, in_both: Exists) -> Vec<Moved> {
    let keys: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    let moved = |key: &Key| {
        let (old, new) = (old.get(key), new.get(key));
        let was = old.map_or(&new.or(old)?.usual, |name| &name.is);
        let now = new.map_or(&old.or(new)?.usual, |name| &name.is);
        let differs = if key.role.ends_with(ORDER) { shifts(was, now) } else { was != now };
        (differs && !was.is_empty() && in_both(key)).then(|| Moved {
            language: language.to_owned(),
            key: key.clone(),
            was: was.clone(),
            now: now.clone(),
            configured: old.iter().chain(&new).any(|name| name.configured),
        })
    };
    keys.into_iter().filter_map(moved).collect()
}

/// The arguments of `was` that are still there. The loss of one is a breaking change of its own.
fn remaining<'a>(was: &'a str, now: &str) -> Vec<&'a str> {
    let now: HashSet<_> = now.split(',').collect();
    was.split(',').filter(|argument| now.contains(argument)).collect()
}

fn shifts(was: &str, now: &str) -> bool {
    was != now && remaining(was, now).into_iter().zip(now.split(',')).any(|(was, now)| was != now)
}

/// What the lock holds for an order: the arguments that follow those that are still in byte order.
fn latecomers(was: &str, now: &str) -> String {
    let mut order = remaining(was, now);
    let known: HashSet<_> = order.iter().copied().collect();
    order.extend(now.split(',').filter(|argument| !known.contains(argument)));
    let sorted = order.windows(2).take_while(|pair| pair[0] < pair[1]).count() + 1;
    order[sorted..].join(",")
}

/// The fewest kept names with which `package` has the names that were published, wherever it can.
pub fn keep(package: &Package, published: &PublicNames, was_published: Exists) -> KeptNames {
    let usage = Arc::new(Usage::new(package));
    let of_language = |language: &LanguageId| {
        let published = published.get(language.name())?;
        let moved = |kept: &BTreeMap<String, String>| {
            let input = Input { package, usage: Arc::clone(&usage), namer: Namer::new(package, Some(kept)) };
            let names = language.sdk(input).names().into_iter().collect();
            moved_in(language.name(), published, &names, was_published)
        };
        let kept = settle(moved);
        (!kept.is_empty()).then(|| (language.name().to_owned(), kept))
    };
    package.meta.languages.par_iter().filter_map(of_language).collect()
}

/// Keeps each name that `moved` finds, until it finds no new one: taking a name back can displace another.
fn settle(moved: impl Fn(&BTreeMap<String, String>) -> Vec<Moved>) -> BTreeMap<String, String> {
    let (mut kept, mut tried) = (BTreeMap::new(), HashSet::new());
    loop {
        let mut changed = false;
        for Moved { key, was, now, configured, .. } in moved(&kept) {
            if configured || now.is_empty() {
                continue;
            }
            let text = key.to_string();
            if tried.insert(text.clone()) {
                kept.insert(text, if key.role.ends_with(ORDER) { latecomers(&was, &now) } else { was });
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
