//! What the four languages' comments and string literals have in common.

use std::fmt::Write;

/// Bytes that are tested at once, which compiles to a few vector instructions.
const BLOCK: usize = 16;

/// The length of the start of `text` that is printable ASCII, none of it `special`, and so needs no escape.
pub fn plain_length<const N: usize>(text: &str, special: [u8; N]) -> usize {
    let stops = |byte: &u8| special.iter().fold(!(b' '..=b'~').contains(byte), |stops, it| stops | (it == byte));
    let (blocks, _) = text.as_bytes().as_chunks::<BLOCK>();
    let start = BLOCK * blocks.iter().take_while(|block| !block.iter().fold(false, |any, it| any | stops(it))).count();
    text.as_bytes()[start..].iter().position(stops).map_or(text.len(), |at| start + at)
}

/// The text as a double-quoted literal, with a `\u` escape for each character that `is_escaped` names.
pub fn quoted(text: &str, is_escaped: impl Fn(char) -> bool) -> String {
    let (plain, rest) = text.split_at(plain_length(text, *b"\"\\"));
    let mut out = String::with_capacity(text.len() + 2);
    out.extend(["\"", plain]);
    for c in rest.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            _ if is_escaped(c) => push_escape(&mut out, c),
            _ => out.push(c),
        }
    }
    out.push('"');
    out
}

/// Writes a character as `\uXXXX`.
pub fn push_escape(out: &mut String, c: char) {
    write!(out, "\\u{:04x}", u32::from(c)).expect("a string takes any text");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plain_start_ends_at_any_position() {
        for length in 0..4 * BLOCK {
            let plain = "a".repeat(length);
            assert_eq!(plain_length(&plain, *b"<"), length);
            for stop in ["<", "\n", "\u{7f}", "é"] {
                assert_eq!(plain_length(&format!("{plain}{stop}{plain}"), *b"<"), length);
            }
        }
    }
}
