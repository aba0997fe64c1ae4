//! Names and literals that Node and Python write alike.

use std::borrow::Cow;

use crate::emit::escape;
use crate::model::{Literal, Metadata, Resource};

/// A string literal that JavaScript and Python both read as `text`.
pub fn quoted(text: &str) -> String {
    escape::quoted(text, is_invisible)
}

/// `["a", "b"]`.
pub fn quoted_list<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    format!("[{}]", items.into_iter().map(|item| quoted(item.as_ref())).collect::<Vec<_>>().join(", "))
}

/// `booleans` is how the language writes false and true.
pub fn literal(value: &Literal, booleans: [&str; 2]) -> String {
    match value {
        Literal::Bool(value) => booleans[usize::from(*value)].to_owned(),
        Literal::Integer(value) => value.to_string(),
        Literal::Number(value) => format!("{value:?}"),
        Literal::String(value) => quoted(value),
    }
}

/// Characters that end a line for some tool, or make an editor show code other than it is.
pub fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// A description, and under it the deprecation, which `label` introduces.
pub fn with_deprecation<'a>(text: Cow<'a, str>, label: &str, deprecation: Option<&str>) -> Cow<'a, str> {
    match deprecation {
        Some(message) => format!("{}\n\n{label} {message}", text.trim_end()).into(),
        None => text,
    }
}

/// The Markdown of a resource's class: its description, an example and how to import one.
pub fn resource_page(
    resource: &Resource,
    spell: impl Fn(&crate::model::Mention) -> String,
    fence: &str,
    example: &str,
) -> String {
    let mut page =
        format!("{}\n\n## Example Usage\n\n```{fence}\n{example}```", resource.doc.spelled(&spell).trim_end());
    if !resource.import_doc.is_empty() {
        page.push_str("\n\n## Import\n\n");
        page.push_str(&resource.import_doc.spelled(&spell));
    }
    page
}

/// The variables of a package's `README.md`.
#[derive(serde::Serialize)]
pub struct Readme<'a> {
    title: String,
    description: String,
    logo: Option<&'a str>,
    repository: &'a str,
    package: &'a str,
    example: Option<String>,
}

impl<'a> Readme<'a> {
    pub fn new(meta: &'a Metadata, package: &'a str, example: Option<String>) -> Self {
        Self {
            title: markdown_line(&meta.display_name),
            description: markdown_line(&meta.description),
            logo: meta.logo_url.as_deref(),
            repository: &meta.repository,
            package,
            example,
        }
    }
}

/// `text` on one line, with nothing in it that starts a link, a tag or a block.
fn markdown_line(text: &str) -> String {
    let mut out = String::new();
    for c in one_line(text).chars() {
        if matches!(c, '\\' | '`' | '<' | '[' | '#' | '~') {
            out.push('\\');
        }
        out.push(c);
    }
    out
}

/// For package metadata, which registries want on one line.
pub fn one_line(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || is_invisible(c))
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
