//! Arbitrary text inside comments and string literals.

use std::borrow::Cow;

use crate::emit::escape::{self, plain_length, push_escape};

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

/// The text as a double-quoted literal.
pub fn quoted(text: &str) -> String {
    escape::quoted(text, |c| is_hidden(c) || is_line_break(c))
}

fn visible(line: &str) -> Cow<'_, str> {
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

fn is_hidden(c: char) -> bool {
    (c.is_control() && c != '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
