//! Deciding which names of two versions stand for the same thing.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

/// Pairs names by one rule after another, each rule taking from what the earlier ones left.
pub struct Pairing<'a> {
    pub pairs: Vec<(&'a str, &'a str)>,
    pub removed: BTreeSet<&'a str>,
    pub added: BTreeSet<&'a str>,
}

impl<'a> Pairing<'a> {
    pub fn new(old: impl IntoIterator<Item = &'a str>, new: impl IntoIterator<Item = &'a str>) -> Self {
        Self { pairs: Vec::new(), removed: old.into_iter().collect(), added: new.into_iter().collect() }
    }

    /// Pairs an old name with a new one that has its key.
    pub fn by<K: Hash + Eq, I: IntoIterator<Item = K>>(
        mut self,
        old_key: impl Fn(&'a str) -> Option<K>,
        new_keys: impl Fn(&'a str) -> I,
    ) -> Self {
        if self.removed.is_empty() || self.added.is_empty() {
            return self;
        }
        let keyed = |&name: &&'a str| new_keys(name).into_iter().map(move |key| (key, name));
        let by_key: HashMap<K, &str> = self.added.iter().flat_map(keyed).collect();
        self.removed.retain(|&old| {
            let new = old_key(old).and_then(|key| self.added.take(by_key.get(&key)?));
            self.pairs.extend(new.map(|new| (old, new)));
            new.is_none()
        });
        self
    }

    pub fn by_name(self) -> Self {
        self.by(Some, Some)
    }
}
