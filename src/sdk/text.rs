//! Names, literals and arbitrary text, as every language writes them.

use std::borrow::Cow;
use std::fmt::Write;

use crate::model::{Literal, Type, upper_first};

/// Bytes that are tested at once, which compiles to a few vector instructions.
const BLOCK: usize = 16;

/// The length of the start of `text` that is printable ASCII, none of it `special`, and so needs no escape.
pub fn plain_length<const N: usize>(text: &str, special: [u8; N]) -> usize {
    let stops = |byte: &u8| special.iter().fold(!(b' '..=b'~').contains(byte), |stops, it| stops | (it == byte));
    let (blocks, _) = text.as_bytes().as_chunks::<BLOCK>();
    let start = BLOCK * blocks.iter().take_while(|block| !block.iter().fold(false, |any, it| any | stops(it))).count();
    text.as_bytes()[start..].iter().position(stops).map_or(text.len(), |at| start + at)
}

/// The text as a double-quoted literal that every language reads as `text`.
pub fn quoted(text: &str) -> String {
    let (plain, rest) = text.split_at(plain_length(text, *b"\"\\"));
    let mut out = String::with_capacity(text.len() + 2);
    out.extend(["\"", plain]);
    for c in rest.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            _ if is_unprintable(c) => push_escape(&mut out, c),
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

/// `["a", "b"]`.
pub fn quoted_list<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    format!("[{}]", items.into_iter().map(|item| quoted(item.as_ref())).collect::<Vec<_>>().join(", "))
}

/// The literal as source text.
pub fn literal(value: &Literal) -> String {
    match value {
        Literal::Bool(value) => value.to_string(),
        Literal::Integer(value) => value.to_string(),
        Literal::Number(value) => format!("{value:?}"),
        Literal::String(value) => quoted(value),
    }
}

/// Characters that end a line for some tool, or make an editor show code other than it is.
pub fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// Those, and the two that XML refuses.
fn is_unprintable(c: char) -> bool {
    is_invisible(c) || matches!(c, '\u{fffe}' | '\u{ffff}')
}

/// The lines of a text, by every line break that a compiler knows, without trailing space.
///
/// A character that a compiler rejects, or that hides what stands beside it, is shown as its `\u` escape.
pub fn lines(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let mut rest = text.trim();
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let plain = plain_length(rest, []);
        let (line, after) = rest.split_at(rest[plain..].find(is_line_break).map_or(rest.len(), |at| plain + at));
        rest = after.strip_prefix("\r\n").or_else(|| after.strip_prefix(is_line_break)).unwrap_or(after);
        Some(if line.len() == plain { line.trim_ascii_end().into() } else { visible(line.trim_end()) })
    })
}

fn visible(line: &str) -> Cow<'_, str> {
    let is_hidden = |c: char| c != '\t' && is_unprintable(c);
    if !line.contains(is_hidden) {
        return Cow::Borrowed(line);
    }
    let mut out = String::new();
    line.chars().for_each(|c| if is_hidden(c) { push_escape(&mut out, c) } else { out.push(c) });
    Cow::Owned(out)
}

fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// For package metadata, which registries want on one line.
pub fn one_line(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || is_invisible(c))
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// The name with a capital first and in place of each `-` and the letter after it. Other signs become `_`.
pub fn pascal_case(name: &str) -> Cow<'_, str> {
    if is_word(name) {
        return upper_first(name);
    }
    let mut out = String::with_capacity(name.len());
    for piece in name.split('-') {
        let start = out.len();
        out.extend(piece.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }));
        if let Some(first) = out.get_mut(start..=start) {
            first.make_ascii_uppercase();
        }
    }
    Cow::Owned(out)
}

/// Whether only the case of the first letter separates the name from its [`pascal_case`] form.
///
/// Such names cannot collide with each other.
pub fn is_regular(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase()) && is_word(name)
}

/// Whether it has only ASCII letters, digits and `_`. Never stopping early lets many bytes be tested at once.
pub fn is_word(name: &str) -> bool {
    name.bytes().fold(true, |all, byte| all & (byte.is_ascii_alphanumeric() | (byte == b'_')))
}

/// Whether every language takes it as an identifier, keywords aside.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit()) && is_word(name)
}

/// How the run-time code of the Node and Python SDKs is told to read a variable or a setting.
pub fn setting_kind(ty: &Type) -> &'static str {
    match ty {
        Type::Bool => "boolean",
        Type::Integer => "integer",
        Type::Number => "number",
        Type::String | Type::Any | Type::List(_) | Type::Map(_) | Type::Object(_) => "string",
    }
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
