//! Keeping text from a provider or a user as text, in each kind of file that a repo has.

use std::fmt::Write;

/// Words that some version of YAML reads as other than a string.
const YAML_WORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];

/// A YAML string, quoted unless it is a plain word.
pub fn yaml(text: &str) -> String {
    let plain = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-./:".contains(c))
        && !text.ends_with(':')
        && !YAML_WORDS.contains(&text.to_ascii_lowercase().as_str());
    if plain {
        return text.to_owned();
    }
    let mut out = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            _ if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}') => {
                let _ = write!(out, "\\u{:04x}", u32::from(c));
            }
            _ => out.push(c),
        }
    }
    out + "\""
}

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
    let mut kept = Vec::new();
    let mut fence = None;
    for line in text.lines() {
        let mark = ["```", "~~~"].into_iter().find(|mark| line.trim_start().starts_with(mark));
        match (fence, mark) {
            (None, None) => kept.push(inline(line)),
            (None, Some(_)) => fence = mark,
            (Some(_), _) if fence == mark => fence = None,
            (Some(_), _) => {}
        }
    }
    kept.join("\n").trim().to_owned()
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
    // Hugo expands shortcodes even in code.
    line.replace("{{<", "{{ <").replace("{{%", "{{ %")
}
