//! File and folder names that are safe on every platform.

use ahash::HashSet;

/// Keeps the longest path of a project well inside Windows' 260 characters.
const MAX_STEM: usize = 64;
const HASH_DIGITS: usize = 8;

/// Hands out the names in one folder: short, none special to Windows, no two equal but for case.
#[derive(Default)]
pub struct FileNames(HashSet<String>);

impl FileNames {
    /// A folder in which `reserved` stems are already taken.
    pub fn reserving<'a>(reserved: impl IntoIterator<Item = &'a str>) -> Self {
        Self(reserved.into_iter().map(str::to_ascii_lowercase).collect())
    }

    /// Returns the ASCII `stem`, shortened with a hash if it is long, and with `_` appended until it is free.
    pub fn claim(&mut self, stem: &str) -> String {
        let mut stem = shortened(stem);
        while is_windows_device(&stem) || !self.0.insert(stem.to_ascii_lowercase()) {
            stem.push('_');
        }
        stem
    }
}

fn shortened(stem: &str) -> String {
    if stem.len() <= MAX_STEM {
        return stem.to_owned();
    }
    let start: String = stem.chars().take(MAX_STEM - HASH_DIGITS - 1).collect();
    format!("{start}_{}", &blake3::hash(stem.as_bytes()).to_hex()[..HASH_DIGITS])
}

pub fn is_windows_device(stem: &str) -> bool {
    matches!(
        stem.to_ascii_lowercase().as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    )
}
