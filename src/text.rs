//! Reading input files as text, and small helpers for messages.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use crate::error::{Error, Result};

pub const MIB: u64 = 1024 * 1024;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// A decoded input file and the name that messages call it by.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// Reads a file of at most `limit` bytes, or standard input for `-`. One in gzip is unpacked, to the same limit.
    pub fn read(path: &Path, limit: u64) -> Result<Self> {
        let failed = |error: io::Error| Error::io("read", path, &error).hint("check the path and its permissions");
        let mut bytes = Vec::new();
        let (name, mut size) = if path == Path::new("-") {
            ("<stdin>".to_owned(), io::stdin().take(limit + 1).read_to_end(&mut bytes).map_err(failed)? as u64)
        } else {
            let file = File::open(path).map_err(failed)?;
            let mut size = file.metadata().map_err(failed)?.len();
            if size <= limit {
                bytes.reserve_exact(size as usize + 1);
                size = file.take(limit + 1).read_to_end(&mut bytes).map_err(failed)? as u64;
            }
            (path.display().to_string(), size)
        };
        if size <= limit && bytes.starts_with(&GZIP_MAGIC) {
            let packed = std::mem::take(&mut bytes);
            size = MultiGzDecoder::new(&packed[..]).take(limit + 1).read_to_end(&mut bytes).map_err(|error| {
                Error::new(format!("the file is in gzip, but cannot be unpacked: {error}"))
                    .at(&name)
                    .hint("it may be cut short: get it again")
            })? as u64;
        }
        if size > limit {
            return Err(Error::new(format!("the file is larger than the limit of {} MiB", limit / MIB))
                .at(name)
                .hint("check that this is the file you meant"));
        }
        Self::decode(name, &bytes)
    }

    /// Decodes UTF-8, or the encoding that a byte order mark names.
    pub fn decode(name: String, bytes: &[u8]) -> Result<Self> {
        match encoding_rs::UTF_8.decode(bytes) {
            (text, _, false) => Ok(Self { name, text: Cow::into_owned(text) }),
            (_, encoding, true) => Err(Error::new(format!("the file is not {} text", encoding.name()))
                .at(name)
                .hint("unpack it if it is compressed, or save it as UTF-8")),
        }
    }

    /// The same text with `\n` line ends, which every checkout of it agrees on.
    pub fn with_lf(self) -> Self {
        Self { text: self.text.replace("\r\n", "\n"), ..self }
    }

    /// `name:line:column` of a byte offset.
    pub fn place(&self, offset: usize) -> String {
        let before = &self.text.as_bytes()[..offset.min(self.text.len())];
        let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
        let column = before.iter().rev().take_while(|&&byte| byte != b'\n').count() + 1;
        format!("{}:{line}:{column}", self.name)
    }
}

/// `1 resource`, `2 resources`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// One word for `sh`.
pub fn shell_word(text: &str) -> String {
    if !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-./:@+".contains(c)) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
