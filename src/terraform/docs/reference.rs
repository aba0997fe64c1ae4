//! Reads a page's lists of arguments and attributes, and decides which block each is about.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, LazyLock};

use heck::ToSnakeCase;
use regex::Regex;

use super::markdown::{Item, code_words, tidy};
use super::outline::Outline;
use crate::terraform::Block;

/// One list describes at most this many blocks.
const MAX_BLOCKS: usize = 64;
/// A longer heading is no block's name in words.
const MAX_HEADING_BYTES: usize = 200;

/// `` `name` - (Optional) Text `` and its variants.
static PROPERTY: LazyLock<Regex> = LazyLock::new(|| {
    let qualifiers =
        "Optional|Required|Computed|Output|String|Number|Boolean|Block|Attributes|List|Map|Set|Object|Dynamic";
    let pattern = format!(
        r"(?s)^(?:<a[^>]*>(?:</a>)?\s*)?[*\[]*`([\w./#*-]+)`(?:\]\([^)]*\))?\**[\s:–—-]*(?:[*_]*\(\**(?i:{qualifiers})(?:[^()]|\([^()]*\))*\)[*_]*[\s:–—-]*)*(.*)"
    );
    Regex::new(&pattern).expect("a valid pattern")
});

type Descriptions = BTreeMap<String, BTreeMap<String, Arc<str>>>;

pub struct Reference<'a> {
    outline: Outline<'a>,
    owners: HashMap<&'a str, Vec<&'a str>>,
    /// The blocks that the next list describes.
    blocks: Vec<String>,
    /// Whether a heading named them, so that a line such as "The following arguments are optional:" stays in them.
    under_block_heading: bool,
    stated: Descriptions,
    /// From lists whose block only their names tell. They yield to `stated`.
    inferred: Descriptions,
}

/// One item of a list of properties.
struct Entry<'i> {
    path: String,
    text: &'i str,
    children: &'i [Item<'i>],
}

impl<'a> Reference<'a> {
    pub fn new(schema: &'a Block) -> Self {
        let outline = Outline::of(schema);
        Self {
            owners: outline.owners(),
            outline,
            blocks: Vec::new(),
            under_block_heading: false,
            stated: Descriptions::new(),
            inferred: Descriptions::new(),
        }
    }

    /// Notes that a heading has made the next lists about `blocks`, of which the top level is `""`.
    pub fn enter(&mut self, blocks: Vec<String>) {
        self.under_block_heading = blocks.iter().any(|block| !block.is_empty());
        self.blocks = blocks;
    }

    /// ``Nested Schema for `a.b` ``, `` `rule` Block `` or `Health Check Arguments`.
    pub fn blocks_in_heading(&self, text: &str) -> Vec<String> {
        let quoted = self.blocks_in(text);
        if !quoted.is_empty() {
            return quoted;
        }
        if text.len() > MAX_HEADING_BYTES {
            return Vec::new();
        }
        let mut name = text.to_snake_case();
        loop {
            if self.outline.is_object(&name) {
                return vec![name];
            }
            let endings = [
                "_block",
                "_blocks",
                "_configuration",
                "_reference",
                "_argument",
                "_arguments",
                "_attribute",
                "_attributes",
                "_object",
            ];
            match endings.iter().find_map(|ending| name.strip_suffix(ending)).or_else(|| name.strip_prefix("nested_")) {
                Some(shorter) => name = shorter.to_owned(),
                None => return Vec::new(),
            }
        }
    }

    fn blocks_in(&self, text: &str) -> Vec<String> {
        let named: BTreeSet<_> = code_words(text).map(dotted).filter(|path| self.is_block(path)).collect();
        named.into_iter().take(MAX_BLOCKS).collect()
    }

    fn is_block(&self, path: &str) -> bool {
        path.len() <= MAX_HEADING_BYTES * 4 && self.outline.is_object(path)
    }

    /// A paragraph among the lists: it may say which block the next list is about.
    pub fn lead_in(&mut self, text: &str) {
        let lower = text.to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| lower.contains(word));
        if text.starts_with(['~', '-', '!', '>'])
            || !(text.ends_with(':') || says(&["support", "following", "contains", "exports"]))
        {
            return;
        }
        let blocks = self.blocks_in(text);
        if !blocks.is_empty() {
            self.blocks = blocks;
        } else if text.contains('`') && says(&[" block"]) {
            self.blocks.clear(); // A block that this schema does not have.
        } else if !self.under_block_heading && says(&["following arguments", "following attributes", "in addition"]) {
            self.blocks = vec![String::new()];
        }
    }

    pub fn list(&mut self, items: &[Item]) {
        self.properties(items, &self.blocks.clone());
    }

    fn properties(&mut self, items: &[Item], blocks: &[String]) {
        let entries: Vec<_> = items.iter().filter_map(Entry::new).collect();
        let fitting = self.best_fit(&entries);
        for Entry { path, text, children } in &entries {
            let (parent, name) = path.rsplit_once('.').unwrap_or(("", path));
            let mut text = tidy(text);
            if self.is_block(path) {
                self.properties(children, std::slice::from_ref(path));
            } else {
                // The values that it can take.
                children.iter().for_each(|child| text.extend(["\n* ", &tidy(child.text)]));
            }
            if text.is_empty() || text.to_lowercase().starts_with("see argument") {
                continue;
            }
            let text: Arc<str> = text.trim().into();

            let stated = [parent.to_owned()];
            let candidates = if parent.is_empty() { blocks } else { &stated };
            let has = |block: &&str| self.outline.has(block, name);
            let mut owners: Vec<_> = candidates.iter().map(String::as_str).filter(has).collect();
            let mut target = &mut self.stated;
            if owners.is_empty() && parent.is_empty() {
                owners.extend(fitting.iter().copied().filter(has));
                // Some pages go back to the top level without saying so.
                if owners.is_empty() && !blocks.is_empty() && has(&"") {
                    owners.push("");
                }
                target = &mut self.inferred;
            }
            for owner in owners {
                let described = target.entry(owner.to_owned()).or_default();
                described.entry(name.to_owned()).or_insert_with(|| Arc::clone(&text));
            }
        }
    }

    /// The objects that have the most of a list's names, if that is most of them and no mere chance.
    fn best_fit(&self, entries: &[Entry]) -> Vec<&'a str> {
        let names: BTreeSet<_> = entries.iter().map(|entry| entry.path.as_str()).collect();
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for &object in names.iter().filter_map(|name| self.owners.get(name)).flatten() {
            *counts.entry(object).or_default() += 1;
        }
        let most = counts.values().copied().max().unwrap_or(0);
        let is_chance = most == 1 && (counts.len() > 1 || !names.iter().all(|name| name.contains('_')));
        if 2 * most <= names.len() || is_chance {
            return Vec::new();
        }
        counts.into_iter().filter(|&(_, count)| count == most).map(|(object, _)| object).take(MAX_BLOCKS).collect()
    }

    /// Descriptions by block and property.
    pub fn finish(mut self) -> Descriptions {
        for (block, properties) in self.stated {
            self.inferred.entry(block).or_default().extend(properties);
        }
        self.inferred
    }
}

impl<'i> Entry<'i> {
    fn new(item: &'i Item) -> Option<Self> {
        let found = PROPERTY.captures(item.text)?;
        Some(Self { path: dotted(&found[1]), text: found.get(2)?.as_str(), children: &item.children })
    }
}

/// `network/uuid`, `network.0.uuid` and `network.#.uuid` are all `network.uuid`.
fn dotted(path: &str) -> String {
    let names = path.split(['.', '/']).filter(|name| name.contains(|c: char| c.is_alphabetic()));
    names.collect::<Vec<_>>().join(".")
}
