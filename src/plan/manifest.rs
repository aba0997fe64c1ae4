//! The record of what we wrote, which tells a hand edit from stale output.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Write;

use super::paths::{self, STATE_DIR};
use super::{Content, Output, PlannedFile};
use crate::error::Result;

const HEADER: &str = "# What tfbridge wrote: owner, hash, path. After a merge conflict, run `tfbridge regenerate`.\n";
const HASH_DIGITS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Generated,
    Seeded,
    Merged,
    Snapshot,
}

impl Owner {
    const ALL: [Self; 4] = [Self::Generated, Self::Seeded, Self::Merged, Self::Snapshot];

    fn word(self) -> &'static str {
        match self {
            Self::Generated => "generated",
            Self::Seeded => "seeded",
            Self::Merged => "merged",
            Self::Snapshot => "snapshot",
        }
    }

    /// `None` for the config and the lock, which are the user's to edit and so have no entry.
    pub fn of(file: &PlannedFile) -> Option<Self> {
        match file.content {
            Content::Generated(_) => Some(Self::Generated),
            Content::Seeded(_) => Some(Self::Seeded),
            Content::Merged(_) => Some(Self::Merged),
            Content::Input(_) => (paths::folders(&file.path).next() == Some(STATE_DIR)).then_some(Self::Snapshot),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub owner: Owner,
    /// Of the file as a new project would have it. A seeded file has none.
    pub hash: String,
}

impl Entry {
    pub fn seeded() -> Self {
        Self { owner: Owner::Seeded, hash: "-".to_owned() }
    }

    /// Renders `file`, hands each piece of it to `take`, and returns its entry, if it has one.
    pub fn of(file: &PlannedFile, mut take: impl FnMut(&[u8])) -> Result<Option<Self>> {
        let mut hasher = Hasher::default();
        Output::stream(
            |out| file.render(out),
            |piece| {
                hasher.add(piece);
                take(piece);
            },
        )?;
        let entry = |owner| if owner == Owner::Seeded { Self::seeded() } else { Self { owner, hash: hasher.finish() } };
        Ok(Owner::of(file).map(entry))
    }
}

/// A path has several entries only in a manifest with both sides of a merge conflict, and then either counts.
#[derive(Default)]
pub struct Manifest(BTreeMap<String, Vec<Entry>>);

impl Manifest {
    /// Skips whatever is not an entry with a safe path. The damage shows when the whole text is compared.
    pub fn parse(bytes: &[u8]) -> Self {
        let entry = |line: &str| {
            let (word, rest) = line.split_once(' ')?;
            let (hash, path) = rest.split_once(' ')?;
            let owner = Owner::ALL.into_iter().find(|owner| owner.word() == word)?;
            paths::is_safe(path).then(|| (path.to_owned(), Entry { owner, hash: hash.to_owned() }))
        };
        String::from_utf8_lossy(bytes).lines().filter_map(entry).collect()
    }

    pub fn render(&self) -> Vec<u8> {
        let mut text = HEADER.to_owned();
        for (path, entries) in &self.0 {
            for entry in entries {
                let _ = writeln!(text, "{} {} {path}", entry.owner.word(), entry.hash);
            }
        }
        text.into_bytes()
    }

    pub fn entries(&self, path: &str) -> &[Entry] {
        self.0.get(path).map_or(&[], Vec::as_slice)
    }

    pub fn lists(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    pub fn records(&self, path: &str, hash: &str) -> bool {
        self.entries(path).iter().any(|entry| entry.hash == hash)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

impl FromIterator<(String, Entry)> for Manifest {
    fn from_iter<I: IntoIterator<Item = (String, Entry)>>(entries: I) -> Self {
        let mut manifest = Self::default();
        for (path, entry) in entries {
            manifest.0.entry(path).or_default().push(entry);
        }
        manifest
    }
}

/// The same for a file and for its checkout with CRLF line ends.
pub fn hash(bytes: &[u8]) -> String {
    let mut hasher = Hasher::default();
    hasher.add(bytes);
    hasher.finish()
}

#[derive(Default)]
struct Hasher {
    state: blake3::Hasher,
    /// Whether the last piece ended in a carriage return, which counts unless a line feed comes next.
    holds_return: bool,
}

impl Hasher {
    fn add(&mut self, piece: &[u8]) {
        let Some((&last, before)) = piece.split_last() else { return };
        if self.holds_return && piece[0] != b'\n' {
            self.state.update(b"\r");
        }
        self.holds_return = last == b'\r';
        self.state.update(&with_lf(if self.holds_return { before } else { piece }));
    }

    fn finish(mut self) -> String {
        if self.holds_return {
            self.state.update(b"\r");
        }
        self.state.finalize().to_hex()[..HASH_DIGITS].to_owned()
    }
}

pub fn with_lf(bytes: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr(b'\r', bytes).is_none() {
        return Cow::Borrowed(bytes);
    }
    let mut out = Vec::with_capacity(bytes.len());
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_suffix(b"\r\n") {
            Some(text) => out.extend(text.iter().chain(b"\n")),
            None => out.extend_from_slice(line),
        }
    }
    Cow::Owned(out)
}
