//! The Markdown of the SDKs whose doc comments hold it, and their `README.md`.

use std::borrow::Cow;

use super::LanguageId;
use super::text::one_line;
use crate::model::{Metadata, Resource};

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
    /// Whether the package can be installed by its name.
    is_public: bool,
    example: Option<String>,
}

impl<'a> Readme<'a> {
    pub fn new(meta: &'a Metadata, language: LanguageId, example: Option<String>) -> Self {
        let outlet = meta.outlet(language);
        Self {
            title: markdown_line(&meta.display_name),
            description: markdown_line(&meta.description),
            logo: meta.logo_url.as_deref(),
            repository: &meta.repository,
            package: &outlet.name,
            is_public: outlet.is_public(),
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
