//! Reads a page's section on import: its prose, and the IDs of its commands, in their order.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::markdown::prose;
use super::{Import, Part};

const MAX_IDS: usize = 16;

static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)\b(?:terraform|tofu) import\s+(?:-\S+\s+)*\S+[ \t]+(?:\\\s*)?(\S.*)$").expect("a valid pattern")
});
static IMPORT_BLOCK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)^[ \t]*import *\{").expect("a valid pattern"));
static BLOCK_ID: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?m)^[ \t]*id *= *"([^"\\\n]+)""#).expect("a valid pattern"));

#[derive(Default)]
pub struct ImportReader {
    parts: Vec<Part>,
    ids: HashSet<String>,
    /// Those of `import` blocks, which mostly repeat the commands.
    block_ids: Vec<String>,
    /// Whether the lists that follow are about a resource's identity, which only an `import` block can give.
    in_identity: bool,
}

impl ImportReader {
    pub fn has_commands(&self) -> bool {
        !self.ids.is_empty()
    }

    pub fn heading(&mut self, title: &str) {
        let lower = title.to_lowercase();
        self.in_identity =
            lower.contains("identity") || (self.in_identity && matches!(&*lower, "required" | "optional"));
        if !self.in_identity {
            self.text(&format!("### {title}"));
        }
    }

    pub fn paragraph(&mut self, text: &str) {
        self.in_identity = false;
        if text.trim_start_matches(['$', '%', ' ']).starts_with("terraform import ") {
            self.commands(text);
        } else {
            self.text(text);
        }
    }

    pub fn list(&mut self, text: &str) {
        if !self.in_identity {
            self.text(text);
        }
        if !crate::markdown::fences(text).is_empty() {
            self.commands(text);
        }
    }

    /// Keeps prose that holds for Pulumi too.
    fn text(&mut self, text: &str) {
        let text = prose(text).map(|text| text.replace("terraform import", "pulumi import"));
        let text = text.filter(|text| !text.to_lowercase().contains("terraform") && !text.contains("`import` block"));
        self.parts.extend(text.map(|text| Part::Text(text.into())));
    }

    pub fn commands(&mut self, code: &str) {
        self.add_ids(COMMAND.captures_iter(code).map(|found| found[1].trim().trim_matches(['"', '\'']).to_owned()));
    }

    pub fn hcl(&mut self, code: &str) {
        if IMPORT_BLOCK.is_match(code) {
            self.block_ids.extend(BLOCK_ID.captures_iter(code).map(|found| found[1].to_owned()));
        } else {
            self.parts.push(Part::Hcl(code.into()));
        }
        self.commands(code);
    }

    fn add_ids(&mut self, ids: impl Iterator<Item = String>) {
        let new: Vec<_> =
            ids.filter(|id| !id.is_empty() && self.ids.len() < MAX_IDS && self.ids.insert(id.clone())).collect();
        match self.parts.last_mut() {
            _ if new.is_empty() => {}
            Some(Part::ImportIds(ids)) => ids.extend(new),
            _ => self.parts.push(Part::ImportIds(new)),
        }
    }

    pub fn finish(mut self) -> Option<Import> {
        if !self.has_commands() {
            let ids = std::mem::take(&mut self.block_ids);
            self.add_ids(ids.into_iter());
        }
        (!self.parts.is_empty()).then(|| Import { parts: self.parts, ..Import::default() })
    }
}
