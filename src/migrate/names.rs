//! The name in the stack of each Terraform address: made from the address, or taken from a file of names.

use std::collections::BTreeMap;
use std::path::Path;

use ahash::HashMap;
use toml_edit::{Document, Item, TableLike};

use super::address::Keyed;
use crate::error::{Error, Result};
use crate::text::{MIB, Source};

/// The file beside a new program that lists its names.
pub const FILE: &str = "names.toml";
const MAX_BYTES: u64 = 64 * MIB;
/// Pulumi has no limit, but a name that is made up for a replacement starts with this one.
const MAX_LENGTH: usize = 100;

/// The names and keys of an address, joined by `-`.
pub fn readable<'a>(parts: impl IntoIterator<Item = &'a Keyed>) -> String {
    let texts = parts.into_iter().flat_map(|part| [Some(&part.name), part.key.as_ref()]).flatten();
    let words = texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '.'));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").chars().take(MAX_LENGTH).collect()
}

/// Takes an address, a token and a readable name for each resource. All that share a token and a name get a hash of
/// their address after it, so that no name depends on the order of the state.
pub fn distinct(resources: &[(&str, &str, String)]) -> Vec<String> {
    let mut counts: HashMap<(&str, &str), usize> = HashMap::default();
    resources.iter().for_each(|(_, token, name)| *counts.entry((token, name)).or_default() += 1);
    let name = |(address, token, name): &(&str, &str, String)| match counts[&(*token, name.as_str())] {
        1 if !name.is_empty() => name.clone(),
        _ => format!("{name}-{}", &blake3::hash(address.as_bytes()).to_hex()[..8]),
    };
    resources.iter().map(name).collect()
}

/// One line of a file of names.
pub fn line(address: &str, name: &str) -> String {
    format!("{} = {}\n", toml_edit::Key::new(address), toml_edit::Value::from(name))
}

/// A file of names.
pub struct Names {
    source: Source,
    /// The name, which `false` leaves out, and the offset of each address.
    entries: BTreeMap<String, (Option<String>, usize)>,
}

impl Names {
    pub fn read(path: &Path) -> Result<Self> {
        let source = Source::read(path, MAX_BYTES)?;
        let document = Document::parse(source.text.as_str()).map_err(|error| {
            Error::new(format!("the file of names is not valid TOML: {}", error.message().trim()))
                .at(source.place(error.span().map_or(0, |span| span.start)))
                .hint(r#"write each line like `'aws_instance.web["a"]' = "web-a"`; `--dry-run` prints such a file"#)
        })?;
        let mut entries = BTreeMap::new();
        let mut tables: Vec<(String, &dyn TableLike)> = vec![(String::new(), document.as_table())];
        // An address without quotes is a dotted key.
        while let Some((prefix, table)) = tables.pop() {
            for (key, item) in table.iter() {
                let address = format!("{prefix}{key}");
                let offset = table.key(key).and_then(|key| key.span()).map_or(0, |span| span.start);
                let refuse = |cause: String| Error::new(cause).at(source.place(offset));
                if let Some(inner) = item.as_table_like() {
                    tables.push((address + ".", inner));
                } else if let Some(name) = name_of(item) {
                    if entries.insert(address.clone(), (name, offset)).is_some() {
                        return Err(refuse(format!("`{address}` is there twice")).hint("remove one"));
                    }
                } else {
                    return Err(refuse(format!("`{address}` has no name"))
                        .hint("give its name or URN in quotes, or `false` to leave it out"));
                }
            }
        }
        drop(document);
        Ok(Self { source, entries })
    }

    /// `None` if the file lacks the address, and `Some(None)` if it says `false`.
    pub fn get(&self, address: &str) -> Option<Option<&str>> {
        self.entries.get(address).map(|(name, _)| name.as_deref())
    }

    pub fn addresses(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    /// Where the file has an address, or else the file's name.
    pub fn place(&self, address: &str) -> String {
        self.entries.get(address).map_or_else(|| self.source.name.clone(), |(_, offset)| self.source.place(*offset))
    }
}

fn name_of(item: &Item) -> Option<Option<String>> {
    match (item.as_str(), item.as_bool()) {
        (Some(name), _) if !name.is_empty() => Some(Some(name.to_owned())),
        (_, Some(false)) => Some(None),
        _ => None,
    }
}
