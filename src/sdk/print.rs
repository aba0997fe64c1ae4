//! What the printers of programs share: layout, and text that stays text.

use super::text::{is_invisible, plain_length, quoted};
use crate::markdown::without_shortcodes;
use crate::model::program::Value;

/// Entries that are longer than this together get a line each.
const INLINE_WIDTH: usize = 72;
/// What Pulumi's registry acts on even inside code, and the same as the content of a string literal.
const MARKUP: [(&str, &str); 3] = [("{{%", "{{\\u0025"), ("{{<", "{{\\u003c"), ("<!--", "\\u003c!--")];

/// How a language lays out brackets and comments.
pub struct Layout {
    pub indent: &'static str,
    pub comment: &'static str,
}

impl Layout {
    /// Comments for what starts at `depth`. They end with its indent.
    pub fn comments(&self, lines: &[String], depth: usize) -> String {
        let mut out = String::new();
        for line in lines {
            let line =
                without_shortcodes(line.replace(is_invisible, " ")).replace("<!--", "<! --").replace("*/", "* /");
            out.extend([format!("{} {line}", self.comment).trim_end(), "\n", &self.indent.repeat(depth)]);
        }
        out
    }

    /// A line for each entry, with a comma, between brackets that stand at `depth`.
    pub fn block(&self, open: &str, entries: &[String], close: &str, depth: usize) -> String {
        let indent = self.indent.repeat(depth);
        let mut out = open.to_owned();
        entries.iter().for_each(|entry| out.extend(["\n", &indent, self.indent, entry, ","]));
        if !entries.is_empty() {
            out.extend(["\n", &indent]);
        }
        out + close
    }

    /// As `block`, but on one line if that is short.
    pub fn list(&self, open: &str, entries: &[String], close: &str, depth: usize) -> String {
        if is_short(entries) {
            [open, &entries.join(", "), close].concat()
        } else {
            self.block(open, entries, close, depth)
        }
    }
}

pub fn is_short(entries: &[String]) -> bool {
    entries.iter().map(|entry| entry.len() + 2).sum::<usize>() <= INLINE_WIDTH
        && !entries.iter().any(|it| it.contains('\n'))
}

/// A number as every language reads it.
pub fn number(value: f64) -> String {
    if value == 0.0 || (1e-7..1e16).contains(&value.abs()) { value.to_string() } else { format!("{value:e}") }
}

/// A string literal on one line, as every language reads it.
pub fn string(text: &str) -> String {
    if plain_length(text, *b"\"\\{<") == text.len() {
        return ["\"", text, "\""].concat();
    }
    let escape = |text: String, (markup, escaped): &(&str, &str)| {
        if text.contains(markup) { text.replace(markup, escaped) } else { text }
    };
    MARKUP.iter().fold(quoted(text), escape)
}

/// Whether the text has several lines, and can stand in code as it is, where no escape could hide a part of it.
pub fn suits_raw_string(text: &str) -> bool {
    text.trim_end().contains('\n')
        && !text.contains(|c| is_invisible(c) && c != '\n' && c != '\t')
        && !["```", "~~~", "*/", " \n", "\t\n"]
            .iter()
            .chain(MARKUP.iter().map(|(markup, _)| markup))
            .any(|it| text.contains(it))
}

/// The text of a template, with each literal part through `escape` and each other as `hole` writes it.
pub fn template<'a>(
    parts: &'a [Value],
    escape: impl Fn(&str) -> String,
    mut hole: impl FnMut(&'a Value) -> String,
) -> String {
    parts.iter().map(|part| if let Value::String(text) = part { escape(text) } else { hole(part) }).collect()
}

/// Whether a template's literal parts suit a raw string.
pub fn suits_raw_template(parts: &[Value], escape: impl Fn(&str) -> String) -> bool {
    suits_raw_string(&template(parts, escape, |_| "x".to_owned()))
}

/// What stands between the quotes of [`string`].
pub fn string_content(text: &str) -> String {
    let quoted = string(text);
    quoted[1..quoted.len() - 1].to_owned()
}

/// Parts of a program with a blank line between them. Empty ones are left out.
pub fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}
