//! JSON for people: a layout that they can review, and errors that they can read.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;

use crate::error::{Error, Result};

/// Indented JSON with a final newline.
pub fn pretty(value: &impl Serialize) -> Result<Vec<u8>> {
    outlined(value, usize::MAX)
}

/// JSON that is indented for `levels` levels, with anything deeper on one line.
///
/// A large document stays a fraction of its fully indented size and still gives line diffs.
pub fn outlined(value: &impl Serialize, levels: usize) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    write_outlined(&mut out, value, levels).map(|()| out)
}

/// The same, onto the end of `out`.
pub fn write_outlined(out: &mut impl Write, value: &impl Serialize, levels: usize) -> Result<()> {
    let outline = Outline { levels, depth: 0, empty: false };
    value
        .serialize(&mut serde_json::Serializer::with_formatter(&mut *out, outline))
        .and_then(|()| out.write_all(b"\n").map_err(serde_json::Error::io))
        .map_err(|error| Error::new(format!("cannot write JSON: {error}")))
}

/// The parser's message without its position, and short even if it quotes a huge value.
pub fn message(error: &serde_json::Error) -> String {
    let text = error.to_string();
    text.rsplit_once(" at line ").map_or(text.as_str(), |(message, _)| message).chars().take(300).collect()
}

struct Outline {
    levels: usize,
    depth: usize,
    /// Whether the innermost array or object has no entry yet.
    empty: bool,
}

impl Outline {
    fn open<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.depth += 1;
        self.empty = true;
        out.write_all(bracket)
    }

    fn close<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.depth -= 1;
        if !self.empty && self.depth < self.levels {
            self.new_line(out)?;
        }
        self.empty = false;
        out.write_all(bracket)
    }

    fn entry<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.empty = false;
        if !first {
            out.write_all(b",")?;
        }
        if self.depth <= self.levels { self.new_line(out) } else { Ok(()) }
    }

    fn new_line<W: ?Sized + Write>(&self, out: &mut W) -> io::Result<()> {
        out.write_all(b"\n")?;
        (0..self.depth).try_for_each(|_| out.write_all(b"  "))
    }
}

impl Formatter for Outline {
    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"[")
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"]")
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.entry(out, first)
    }

    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"{")
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"}")
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.entry(out, first)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(if self.depth <= self.levels { b": " } else { b":" })
    }
}
