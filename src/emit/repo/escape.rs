//! Keeping text from a provider or a user as text, in each kind of file that a repo has.

use crate::markdown::{without_fences, without_shortcodes};

/// The words of `text` on one line.
pub fn line(text: &str) -> String {
    let words: Vec<_> =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()).collect();
    words.join(" ")
}

/// Plain text as one line of Markdown.
pub fn markdown_text(text: &str) -> String {
    let mut out = String::new();
    for (at, c) in line(text).chars().enumerate() {
        if "\\`*_[]<>{}|&~".contains(c) || (at == 0 && "#+-=".contains(c)) {
            out.push('\\');
        }
        out.push(c);
    }
    out
}

/// Upstream's Markdown for the registry: without code blocks, which hold HCL, and without HTML or Hugo's shortcodes.
pub fn markdown(text: &str) -> String {
    without_fences(text, |_| true).lines().map(inline).collect::<Vec<_>>().join("\n").trim().to_owned()
}

/// Upstream's Markdown as a cell of a table.
pub fn markdown_cell(text: &str) -> String {
    line(&markdown(text)).replace("\\|", "|").replace('|', "\\|")
}

fn inline(line: &str) -> String {
    let line: String = line.chars().filter(|&c| !c.is_control() || c == '\t').collect();
    // Only single backticks that pair up, with no backslash about, are sure to make code spans.
    let spans = line.matches('`').count().is_multiple_of(2) && !line.contains("``") && !line.contains("\\`");
    let parts = line
        .split('`')
        .enumerate()
        .map(|(index, part)| if spans && index % 2 == 1 { part.to_owned() } else { part.replace('<', "&lt;") });
    let line = parts.collect::<Vec<_>>().join(if spans { "`" } else { "&#96;" });
    without_shortcodes(line).into_owned()
}
