//! Upstream's Markdown documentation, reduced to what the generated docs use.

mod folder;
mod markdown;
mod outline;
pub mod page;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use folder::read;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Docs {
    /// The provider's own page.
    pub index: Page,
    /// By Terraform name, as are `data_sources`.
    pub resources: BTreeMap<String, Page>,
    pub data_sources: BTreeMap<String, Page>,
}

/// All of its text is Markdown without code blocks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Page {
    /// The text between the title and the first heading.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub import: Option<Import>,
    /// Descriptions by block and property. A block is named by its path or by its own name; the top level is `""`.
    pub blocks: BTreeMap<String, BTreeMap<String, Arc<str>>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Import {
    pub text: String,
    /// The IDs of upstream's sample commands.
    pub ids: Vec<String>,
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
