//! Reads a versioned TOML file, with errors that name the line and the nearest key.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml_edit::Document;

use crate::error::{Error, Result};
use crate::text::{MIB, Source};

const MAX_BYTES: u64 = 32 * MIB;

/// The file's text with `\n` line ends, so that a multi-line string means the same in every checkout.
pub fn read(path: &Path) -> Result<Source> {
    Source::read(path, MAX_BYTES).map(Source::with_lf)
}

/// Parses a file whose `format` is at most `newest`.
pub fn parse<T: DeserializeOwned>(source: &Source, newest: u32) -> Result<T> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    // A newer file may have keys that we would call wrong, so its format is read first.
    let Header { format } = toml::from_str(&source.text).map_err(|error| explain(source, &error))?;
    if !(1..=newest).contains(&format) {
        let hint = if format > newest { "upgrade tfbridge" } else { "the first format is 1" };
        let cause =
            format!("the file has format {format}, and tfbridge {} reads formats up to {newest}", crate::VERSION);
        return Err(Error::new(cause).at(place(source, &["format"])).hint(hint));
    }
    toml::from_str(&source.text).map_err(|error| explain(source, &error))
}

fn explain(source: &Source, error: &toml::de::Error) -> Error {
    let start = error.span().map_or(0, |span| span.start);
    let message = error.message().trim();
    // serde says: unknown field `x`, expected one of `a`, `b`.
    let mut quoted = message.split('`').skip(1).step_by(2);
    let explained = match quoted.next() {
        _ if source.text.lines().any(|line| line.starts_with("<<<<<<< ")) => {
            Error::new("the file holds the markers of a merge conflict").hint("resolve the conflict")
        }
        Some(key) if message.starts_with("unknown field") => {
            let error = Error::new(format!("unknown key `{key}`")).nearest(key, quoted.clone());
            error.hint(format!("the keys here are: {}", quoted.collect::<Vec<_>>().join(", ")))
        }
        Some(value) if message.starts_with("unknown variant") => {
            Error::new(message.replacen("variant", "value", 1)).nearest(value, quoted)
        }
        Some(key) if message.starts_with("missing field") => {
            Error::new(format!("the key `{key}` is missing")).hint("add it to this table")
        }
        _ => Error::new(message).hint("correct the value or the TOML syntax at this place"),
    };
    explained.at(source.place(start))
}

/// `file:line:column` of the last of `keys` that the file has.
pub fn place(source: &Source, keys: &[&str]) -> String {
    place_in(source, Document::parse(source.text.clone()).ok().as_ref(), keys)
}

/// The same, for a caller that has parsed `source`.
pub fn place_in(source: &Source, document: Option<&Document<String>>, keys: &[&str]) -> String {
    let Some(document) = document else { return source.name.clone() };
    let mut item = document.as_item();
    let mut start = None;
    for key in keys {
        let Some((key, value)) = item.as_table_like().and_then(|table| table.get_key_value(key)) else { break };
        start = key.span().map(|span| span.start).or(start);
        item = value;
    }
    start.map_or_else(|| source.name.clone(), |start| source.place(start))
}
