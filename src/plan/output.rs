//! Where a file is rendered to: a buffer that is handed on each time it is full.

use std::io;

use crate::error::Result;

/// Small enough to stay in the processor's cache while it is hashed and written. A power of two hashes fastest.
pub const PIECE: usize = 128 * 1024;

/// Writing to it never fails: whoever takes the pieces keeps its own errors.
pub struct Output<'a> {
    piece: Vec<u8>,
    take: &'a mut dyn FnMut(&[u8]),
}

impl Output<'_> {
    /// Hands `take` what `render` writes, in pieces that are all full but the last.
    pub fn stream(render: impl FnOnce(&mut Output) -> Result<()>, mut take: impl FnMut(&[u8])) -> Result<()> {
        let mut out = Output { piece: Vec::with_capacity(PIECE), take: &mut take };
        render(&mut out).map(|()| (out.take)(&out.piece))
    }

    /// All that `render` writes.
    pub fn collect(render: impl FnOnce(&mut Output) -> Result<()>) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        Output::stream(render, |piece| bytes.extend_from_slice(piece)).map(|()| bytes)
    }

    #[inline]
    pub fn push(&mut self, bytes: &[u8]) {
        if self.piece.len() + bytes.len() <= PIECE {
            self.piece.extend_from_slice(bytes);
        } else {
            self.overflow(bytes);
        }
    }

    #[cold]
    fn overflow(&mut self, mut bytes: &[u8]) {
        while let Some((fits, rest)) = bytes.split_at_checked(PIECE - self.piece.len()) {
            self.piece.extend_from_slice(fits);
            (self.take)(&self.piece);
            self.piece.clear();
            bytes = rest;
        }
        self.piece.extend_from_slice(bytes);
    }
}

impl io::Write for Output<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.push(bytes);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
