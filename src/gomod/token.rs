//! The words of one go.mod line. No token of that format spans lines.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::version::pattern;
use crate::error::{Error, Result};

const PUNCTUATION: [char; 7] = ['(', ')', '[', ']', '{', '}', ','];

/// Splits a line into its words, still quoted, and its comment from `//` on.
pub fn split(line: &str) -> Result<(Vec<&str>, &str)> {
    let mut words = Vec::new();
    let mut rest = line;
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r']);
        let Some(first) = rest.chars().next().filter(|_| !rest.starts_with("//")) else {
            return Ok((words, rest.trim_end()));
        };
        let length = match first {
            '"' | '`' => quoted_length(rest, first)?,
            _ if PUNCTUATION.contains(&first) => 1,
            _ => word_length(rest)?,
        };
        words.push(&rest[..length]);
        rest = &rest[length..];
    }
}

fn quoted_length(text: &str, quote: char) -> Result<usize> {
    let mut chars = text.char_indices().skip(1);
    while let Some((offset, c)) = chars.next() {
        if c == quote {
            return Ok(offset + 1);
        } else if c == '\\' && quote == '"' {
            chars.next();
        }
    }
    Err(Error::new("a quoted string does not end on its line").hint(format!("close it with {quote}")))
}

fn word_length(text: &str) -> Result<usize> {
    for (offset, c) in text.char_indices() {
        if text[offset..].starts_with("/*") {
            return Err(Error::new("a go.mod file cannot have `/* */` comments").hint("use `//`"));
        } else if matches!(c, ' ' | '\t' | '\r') || PUNCTUATION.contains(&c) || text[offset..].starts_with("//") {
            return Ok(offset);
        } else if !is_visible(c) {
            return Err(Error::new(format!("the invisible character U+{:04X} is not allowed here", u32::from(c)))
                .hint("type the line again; such characters come from pasting"));
        }
    }
    Ok(text.len())
}

fn is_visible(c: char) -> bool {
    static VISIBLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\pL\pM\pN\pP\pS]"));
    c.is_ascii_graphic() || VISIBLE.is_match(c.encode_utf8(&mut [0; 4]))
}

/// The text that a word stands for.
pub fn unquote(word: &str) -> Result<String> {
    let invalid = || Error::new(format!("{word} is not quoted correctly")).hint("use double quotes, or none");
    let Some(inner) = word.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return if word.contains(['"', '\'', '`']) { Err(invalid()) } else { Ok(word.to_owned()) };
    };
    let mut bytes = Vec::new();
    let mut rest = inner;
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.as_bytes());
        rest = unescape(escape, &mut bytes).ok_or_else(invalid)?;
    }
    bytes.extend(rest.as_bytes());
    String::from_utf8(bytes).map_err(|_| invalid())
}

/// Decodes the escape at the start of `text`, which follows a backslash, and returns what is left.
fn unescape<'a>(text: &'a str, out: &mut Vec<u8>) -> Option<&'a str> {
    let number = |from: usize, to: usize, radix: u32| {
        text.get(from..to)?.chars().try_fold(0, |value, digit| Some(value * radix + digit.to_digit(radix)?))
    };
    let (value, length) = match text.bytes().next()? {
        b'x' => (number(1, 3, 16)?, 3),
        b'0'..=b'7' => (number(0, 3, 8)?, 3),
        letter @ (b'u' | b'U') => {
            let length = if letter == b'u' { 5 } else { 9 };
            out.extend(char::from_u32(number(1, length, 16)?)?.encode_utf8(&mut [0; 4]).as_bytes());
            return text.get(length..);
        }
        letter => (b"\x07\x08\x0c\n\r\t\x0b\\\""[b"abfnrtv\\\"".iter().position(|&known| known == letter)?].into(), 1),
    };
    out.push(u8::try_from(value).ok()?);
    text.get(length..)
}

/// The word that stands for `text`, quoted only where it must be.
pub fn quote(text: &str) -> Cow<'_, str> {
    let plain = |c: char| is_visible(c) && !PUNCTUATION.contains(&c) && !matches!(c, '"' | '\'' | '`');
    if !matches!(text, "" | "=>") && text.chars().all(plain) && !text.contains("//") && !text.contains("/*") {
        return Cow::Borrowed(text);
    }
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c == ' ' || is_visible(c) => c.to_string(),
        _ => format!("\\U{:08x}", u32::from(c)),
    });
    Cow::Owned(format!("\"{}\"", escaped.collect::<String>()))
}
