//! `tfbridge.toml` as both text and values, so that an edit keeps the user's comments and an error has a line.

use std::ops::Deref;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use toml_edit::{Document, DocumentMut, Item, Value};

use super::{CONFIG, Config, toml_file};
use crate::error::{Error, Result};
use crate::terraform::Address;
use crate::text::Source;

#[derive(Clone, Debug)]
pub struct ConfigFile {
    source: Source,
    values: Config,
    /// Errors name places in the text as it was read, since a run that fails writes none of its edits.
    original: Arc<Original>,
}

#[derive(Debug)]
struct Original {
    source: Source,
    /// Parsed when an error first needs a place.
    document: OnceLock<Option<Document<String>>>,
}

impl ConfigFile {
    pub const FORMAT: u32 = 1;

    pub fn read(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Err(Error::new(format!("there is no `{CONFIG}` here"))
                .at(path.display())
                .hint("name the project's folder with `-C DIR`, or start one with `tfbridge new`"));
        }
        Self::parse(toml_file::read(path)?)
    }

    /// The config that a new project starts from.
    pub fn starter(name: &str, address: &Address) -> Result<Self> {
        let text = include_str!("../../templates/config/tfbridge.toml").to_owned();
        let mut config = Self::parse(Source { name: CONFIG.to_owned(), text })?;
        config.set("package", "name", name)?;
        config.set("upstream", "address", address.to_string())?;
        Ok(config)
    }

    /// Adds text at the end.
    pub fn append(&mut self, text: &str) -> Result<()> {
        *self = Self::parse(Source { name: self.source.name.clone(), text: [self.text(), text].concat() })?;
        Ok(())
    }

    pub fn parse(source: Source) -> Result<Self> {
        let original = Arc::new(Original { source: source.clone(), document: OnceLock::new() });
        Ok(Self { values: toml_file::parse(&source, Self::FORMAT)?, source, original })
    }

    /// The decoded text, with `\n` line ends.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// `file:line:column` of a key, or of its nearest parent that the file has.
    pub fn place(&self, keys: &[&str]) -> String {
        let Original { source, document } = &*self.original;
        let document = document.get_or_init(|| Document::parse(source.text.clone()).ok());
        toml_file::place_in(source, document.as_ref(), keys)
    }

    /// Changes the text, keeping all that `change` leaves alone, and reads it again.
    pub fn edit(&mut self, change: impl FnOnce(&mut DocumentMut)) -> Result<()> {
        let mut document: DocumentMut =
            self.text().parse().map_err(|error| Error::new(format!("{error}")).at(&self.source.name))?;
        change(&mut document);
        let edited = Self::parse(Source { name: self.source.name.clone(), text: document.to_string() })?;
        *self = Self { original: Arc::clone(&self.original), ..edited };
        Ok(())
    }

    /// Sets `key` in `[table]`, keeping a comment on its line.
    pub fn set(&mut self, table: &str, key: &str, value: impl Into<Value>) -> Result<()> {
        self.edit(|document| {
            let item = &mut document.entry(table).or_insert_with(toml_edit::table)[key];
            let mut value = value.into();
            if let Some(old) = item.as_value() {
                *value.decor_mut() = old.decor().clone();
            }
            *item = Item::Value(value);
        })
    }
}

impl Deref for ConfigFile {
    type Target = Config;

    fn deref(&self) -> &Config {
        &self.values
    }
}
