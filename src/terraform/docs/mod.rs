//! Upstream's Markdown documentation, reduced to what the generated docs use.

mod borrowed;
mod folder;
mod import;
mod markdown;
mod outline;
pub mod page;
mod reference;
mod shared;
mod variables;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use folder::read;
pub use variables::variables_in;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Docs {
    /// The provider's own page.
    pub index: Page,
    /// By Terraform name, as are `data_sources`.
    pub resources: BTreeMap<String, Page>,
    pub data_sources: BTreeMap<String, Page>,
    /// The environment variables that the provider's page gives for each setting, by its dotted path.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub variables: BTreeMap<String, Vec<String>>,
}

/// Its text is Markdown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Page {
    /// The text between the title and the first heading.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<Arc<str>>,
    /// The examples, and all else that is neither a list of properties nor about import, in the page's order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sections: Vec<Section>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub import: Option<Import>,
    /// Descriptions by block and property. A block is named by its path or by its own name; the top level is `""`.
    pub blocks: BTreeMap<String, BTreeMap<String, Arc<str>>>,
}

/// A heading, and what stands between it and the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Section {
    /// From 2, for `##`, to 6.
    pub level: usize,
    pub title: Arc<str>,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// A paragraph, a list or a block of code other than Terraform's.
    Text(Arc<str>),
    /// An example in Terraform's language, as upstream wrote it.
    Hcl(Arc<str>),
    /// The IDs in a block of sample import commands.
    ImportIds(Vec<String>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Import {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parts: Vec<Part>,
    /// Project format 1 has all of the prose here, and all IDs in `ids`.
    #[serde(skip_serializing_if = "String::is_empty")]
    text: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ids: Vec<String>,
}

impl Import {
    pub fn parts(&self) -> Vec<Part> {
        let text = (!self.text.is_empty()).then(|| Part::Text(self.text.as_str().into()));
        let ids = (!self.ids.is_empty()).then(|| Part::ImportIds(self.ids.clone()));
        self.parts.iter().cloned().chain(text).chain(ids).collect()
    }
}

impl Docs {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Page {
    /// The description of the property at a dotted path, from the block that names most of that path.
    pub fn property(&self, path: &str) -> Option<&Arc<str>> {
        let (mut block, name) = path.rsplit_once('.').unwrap_or(("", path));
        loop {
            if let Some(text) = self.blocks.get(block).and_then(|properties| properties.get(name)) {
                return Some(text);
            }
            block = block.split_once('.')?.1;
        }
    }
}
