//! How TypeScript spells names and comments.

use std::borrow::Cow;

use crate::model::{Mention, Property};
use crate::sdk::text::{is_identifier, is_invisible, plain_length, push_escape, quoted};

/// Words that cannot name a declaration, and names that the generated files need for themselves.
#[rustfmt::skip]
pub const RESERVED: [&str; 58] = [
    "arguments", "await", "break", "case", "catch", "class", "const", "continue", "debugger", "default", "delete",
    "do", "else", "enum", "eval", "export", "extends", "false", "finally", "for", "function", "if", "implements",
    "import", "in", "instanceof", "interface", "let", "new", "null", "package", "private", "protected", "public",
    "return", "static", "super", "switch", "this", "throw", "true", "try", "typeof", "undefined", "var", "void",
    "while", "with", "yield",
    "exports", "globalThis", "module", "require", "pulumi", "_catalog", "_spec", "_types", "_utilities",
];

/// Lowers everything before the first lower-case letter: `JSONObject` gives `jsonobject`.
pub fn lower_leading(name: &str) -> Cow<'_, str> {
    match name.find(|c: char| c.is_ascii_lowercase()).unwrap_or(name.len()) {
        0 => name.into(),
        end => (name[..end].to_ascii_lowercase() + &name[end..]).into(),
    }
}

/// `name`, with `_` for each character that cannot stand in an identifier and before a leading digit.
pub fn identifier(name: &str) -> Cow<'_, str> {
    if is_identifier(name) {
        return name.into();
    }
    let legal = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if is_identifier(&legal) { legal.into() } else { format!("_{legal}").into() }
}

/// A property's name as a member or an object literal has it.
pub fn key(name: &str) -> Cow<'_, str> {
    if is_identifier(name) { name.into() } else { quoted(name).into() }
}

pub fn spell(mention: &Mention) -> String {
    mention.name().to_owned()
}

pub fn property_comment(property: &Property, indent: &str) -> String {
    comment(&property.doc.spelled(spell), property.deprecation.as_deref(), indent)
}

/// A doc comment, then a line break and `indent` for what it documents. Empty if there is nothing to say.
pub fn comment(text: &str, deprecation: Option<&str>, indent: &str) -> String {
    let text = text.trim();
    if text.is_empty() && deprecation.is_none() {
        return String::new();
    }
    let mut out = String::with_capacity(text.len() + 3 * indent.len() + 16);
    if deprecation.is_none() && !text.contains(['\n', '\r']) {
        out.push_str("/** ");
        push_line(&mut out, text);
    } else {
        out.push_str("/**");
        let message = deprecation.map(|message| message.lines().chain(message.is_empty().then_some("")));
        let tagged = message.into_iter().flatten().enumerate().map(|(at, line)| (at == 0, line));
        for (starts_tag, line) in text.lines().map(|line| (false, line)).chain(tagged) {
            out.extend(["\n", indent, if starts_tag { " * @deprecated" } else { " *" }]);
            if !line.trim_end().is_empty() {
                out.push(' ');
                push_line(&mut out, line.trim_end());
            }
        }
        out.extend(["\n", indent]);
    }
    out.extend([" */\n", indent]);
    out
}

/// A backslash, which Markdown does not show, keeps `*/` from ending the comment and `@` from starting a tag.
fn push_line(out: &mut String, mut rest: &str) {
    loop {
        let (plain, special) = rest.split_at(plain_length(rest, *b"/@"));
        out.push_str(plain);
        let Some(c) = special.chars().next() else { return };
        match c {
            '/' if out.ends_with('*') => out.push_str("\\/"),
            '@' if out.ends_with(|c: char| c.is_whitespace() || matches!(c, '*' | '/' | '{')) => out.push_str("\\@"),
            '\t' => out.push(c),
            c if is_invisible(c) => push_escape(out, c),
            c => out.push(c),
        }
        rest = &special[c.len_utf8()..];
    }
}
