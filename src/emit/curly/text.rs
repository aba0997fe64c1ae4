//! Arbitrary text inside comments and string literals.

use std::borrow::Cow;
use std::fmt::Write;

/// The lines of a text, by every line break that a compiler knows, without trailing space.
///
/// A character that a compiler rejects, or that hides what stands beside it, is shown as its `\u` escape.
pub fn lines(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    text.trim().lines().flat_map(|line| line.split(is_line_break)).map(|line| visible(line.trim_end()))
}

/// The text as a double-quoted literal.
pub fn quoted(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    out.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            _ if is_hidden(c) || is_line_break(c) => push_escape(&mut out, c),
            _ => out.push(c),
        }
    }
    out.push('"');
    out
}

fn visible(line: &str) -> Cow<'_, str> {
    if !line.contains(is_hidden) {
        return Cow::Borrowed(line);
    }
    let mut out = String::new();
    line.chars().for_each(|c| if is_hidden(c) { push_escape(&mut out, c) } else { out.push(c) });
    Cow::Owned(out)
}

fn push_escape(out: &mut String, c: char) {
    let _ = write!(out, "\\u{:04x}", u32::from(c));
}

fn is_line_break(c: char) -> bool {
    matches!(c, '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_hidden(c: char) -> bool {
    (c.is_control() && c != '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
