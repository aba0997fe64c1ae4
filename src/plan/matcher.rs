//! Comparing a file with the disk while it is rendered, so that one that is up to date is never held.

use std::fs::File;
use std::io::{BufRead, BufReader};

use super::output::PIECE;

pub enum Match {
    Same,
    /// The disk differs from the first piece on, so the whole rendered file was kept.
    Other(Vec<u8>),
    /// The disk differs further down, and the pieces before that are gone.
    Prefix,
}

/// A file that cannot be read counts as different. Whoever looks at it next reports why.
pub struct Matcher {
    /// The file on disk. `None` once it has differed from a piece.
    disk: Option<BufReader<File>>,
    /// The rendered pieces so far. `None` once one has matched the disk, since they are then not kept.
    kept: Option<Vec<u8>>,
}

impl Matcher {
    pub fn new(file: Option<File>) -> Self {
        Self { disk: file.map(|file| BufReader::with_capacity(PIECE, file)), kept: Some(Vec::new()) }
    }

    pub fn take(&mut self, piece: &[u8]) {
        self.disk.take_if(|disk| !skip(disk, piece));
        if self.disk.is_some() {
            self.kept = None;
        } else if let Some(kept) = &mut self.kept {
            kept.extend_from_slice(piece);
        }
    }

    pub fn finish(self) -> Match {
        if self.disk.is_some_and(|mut disk| disk.fill_buf().is_ok_and(<[u8]>::is_empty)) {
            return Match::Same;
        }
        self.kept.map_or(Match::Prefix, Match::Other)
    }
}

/// Reads past `wanted`, and says whether that is what came.
fn skip(disk: &mut impl BufRead, mut wanted: &[u8]) -> bool {
    while !wanted.is_empty() {
        let Ok(read) = disk.fill_buf() else { return false };
        let length = read.len().min(wanted.len());
        if length == 0 || read[..length] != wanted[..length] {
            return false;
        }
        disk.consume(length);
        wanted = &wanted[length..];
    }
    true
}
