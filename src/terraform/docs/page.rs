//! Reads one page: hand-written in the registry's usual style, or made by tfplugindocs.

use std::sync::LazyLock;

use heck::ToSnakeCase;
use regex::Regex;

use super::markdown::{self, Item, Node, code_words, tidy};
use super::outline::Outline;
use super::{Import, Page};
use crate::terraform::Block;

const MAX_IMPORT_IDS: usize = 8;

/// `` `name` - (Optional) Text `` and its variants.
static PROPERTY: LazyLock<Regex> = LazyLock::new(|| {
    let qualifiers =
        "Optional|Required|Computed|Output|String|Number|Boolean|Block|Attributes|List|Map|Set|Object|Dynamic";
    let pattern = format!(
        r"(?s)^(?:<a[^>]*>(?:</a>)?\s*)?[*\[]*`([\w./#*-]+)`(?:\]\([^)]*\))?\**[\s:–—-]*(?:[*_]*\(\**(?i:{qualifiers})(?:[^()]|\([^()]*\))*\)[*_]*[\s:–—-]*)*(.*)"
    );
    Regex::new(&pattern).expect("a valid pattern")
});
static IMPORT_ID: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)\b(?:terraform|tofu) import\s+(?:-\S+\s+)*\S+[ \t]+(?:\\\s*)?(\S.*)$"#).expect("a valid pattern")
});

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Introduction,
    Reference,
    Import,
    Other,
}

struct Reader<'a> {
    outline: Outline<'a>,
    page: Page,
    section: Section,
    /// The blocks that the next list describes.
    blocks: Vec<String>,
    /// Whether a heading named them, so that a line such as "The following arguments are optional:" stays in them.
    under_block_heading: bool,
    introduction: Vec<String>,
    import: Vec<String>,
    import_ids: Vec<String>,
}

/// Takes from `text` what describes the properties of `schema`.
pub fn parse(text: &str, schema: &Block) -> Page {
    let mut reader = Reader {
        outline: Outline::of(schema),
        page: Page::default(),
        section: Section::Introduction,
        blocks: Vec::new(),
        under_block_heading: false,
        introduction: Vec::new(),
        import: Vec::new(),
        import_ids: Vec::new(),
    };
    for node in markdown::parse(text) {
        match (reader.section, node) {
            (_, Node::Heading { level, text }) => reader.heading(level, &tidy(text)),
            (Section::Introduction, Node::Paragraph(text) | Node::List { source: text, .. }) => {
                reader.introduction.extend(prose(text));
            }
            (Section::Reference, Node::Paragraph(text)) => reader.lead_in(text),
            (Section::Reference, Node::List { items, .. }) => reader.properties(&items, &reader.blocks.clone()),
            (Section::Import, Node::Paragraph(text) | Node::List { source: text, .. }) => {
                let text = prose(text).map(|text| text.replace("terraform import", "pulumi import"));
                reader.import.extend(
                    text.filter(|text| !text.to_lowercase().contains("terraform") && !text.contains("`import` block")),
                );
            }
            (Section::Import, Node::Code(code)) => {
                let ids =
                    IMPORT_ID.captures_iter(code).map(|found| found[1].trim().trim_matches(['"', '\'']).to_owned());
                reader.import_ids.extend(ids.filter(|id| !id.is_empty()));
            }
            _ => {}
        }
    }
    reader.finish()
}

/// The title of a page, which names its resource.
pub fn title(text: &str) -> Option<String> {
    markdown::parse(text).into_iter().find_map(|node| match node {
        Node::Heading { text, .. } => Some(tidy(text)),
        _ => None,
    })
}

/// Tidied text, unless it is empty or holds code.
fn prose(text: &str) -> Option<String> {
    Some(tidy(text)).filter(|text| !text.is_empty() && !text.contains("```"))
}

impl Reader<'_> {
    fn heading(&mut self, level: usize, text: &str) {
        let lower = text.to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| lower.contains(word));
        let is_reference = says(&["argument", "attribute", "schema", "parameter", "configuration reference"]);
        let blocks = self.blocks_in_heading(text);
        self.under_block_heading = !blocks.is_empty();
        (self.section, self.blocks) = match self.section {
            Section::Introduction if level == 1 && self.introduction.is_empty() => (Section::Introduction, Vec::new()),
            _ if lower.starts_with("import") && blocks.is_empty() && self.import_ids.is_empty() => {
                (Section::Import, Vec::new())
            }
            _ if says(&["example"]) && blocks.is_empty() => (Section::Other, Vec::new()),
            section if !blocks.is_empty() && (section == Section::Reference || level <= 2) => {
                (Section::Reference, blocks)
            }
            section if is_reference && (section == Section::Reference || level <= 3) => {
                (Section::Reference, vec![String::new()])
            }
            Section::Reference if level > 2 && says(&["required", "optional", "read-only"]) => {
                (Section::Reference, vec![String::new()])
            }
            // Its lists may be about anything, until a line names a block.
            Section::Reference if level > 2 => (Section::Reference, Vec::new()),
            _ => (Section::Other, Vec::new()),
        };
    }

    /// ``Nested Schema for `a.b` ``, `` `rule` Block `` or `Health Check Arguments`.
    fn blocks_in_heading(&self, text: &str) -> Vec<String> {
        let quoted = self.blocks_in(text);
        if !quoted.is_empty() {
            return quoted;
        }
        let mut name = text.to_snake_case();
        loop {
            if self.outline.is_object(&name) {
                return vec![name];
            }
            let endings = [
                "_block",
                "_blocks",
                "_configuration",
                "_reference",
                "_argument",
                "_arguments",
                "_attribute",
                "_attributes",
                "_object",
            ];
            match endings.iter().find_map(|ending| name.strip_suffix(ending)).or_else(|| name.strip_prefix("nested_")) {
                Some(shorter) => name = shorter.to_owned(),
                None => return Vec::new(),
            }
        }
    }

    fn blocks_in(&self, text: &str) -> Vec<String> {
        code_words(text).map(dotted).filter(|path| self.outline.is_object(path)).collect()
    }

    /// A paragraph among the lists: it may say which block the next list is about.
    fn lead_in(&mut self, text: &str) {
        let lower = text.to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| lower.contains(word));
        if text.starts_with(['~', '-', '!', '>'])
            || !(text.ends_with(':') || says(&["support", "following", "contains", "exports"]))
        {
            return;
        }
        let blocks = self.blocks_in(text);
        if !blocks.is_empty() {
            self.blocks = blocks;
        } else if text.contains('`') && says(&[" block"]) {
            self.blocks.clear(); // A block that this schema does not have.
        } else if !self.under_block_heading && says(&["following arguments", "following attributes", "in addition"]) {
            self.blocks = vec![String::new()];
        }
    }

    fn properties(&mut self, items: &[Item], blocks: &[String]) {
        for item in items {
            let Some(found) = PROPERTY.captures(item.text) else { continue };
            let path = dotted(&found[1]);
            let (parent, name) = path.rsplit_once('.').unwrap_or(("", &path));
            let mut text = tidy(&found[2]);
            if self.outline.is_object(name) {
                self.properties(&item.children, std::slice::from_ref(&path));
            } else {
                // The values that it can take.
                item.children.iter().for_each(|child| text.extend(["\n* ", &tidy(child.text)]));
            }
            if text.is_empty() || text.to_lowercase().starts_with("see argument") {
                continue;
            }

            let stated = [parent.to_owned()];
            let candidates = if parent.is_empty() { blocks } else { &stated };
            let mut owners: Vec<_> =
                candidates.iter().map(String::as_str).filter(|block| self.outline.has(block, name)).collect();
            // Some pages go back to the top level without saying so.
            if owners.is_empty() && parent.is_empty() && !blocks.is_empty() && self.outline.has("", name) {
                owners.push("");
            }
            for owner in owners {
                let described = self.page.blocks.entry(owner.to_owned()).or_default();
                described.entry(name.to_owned()).or_insert_with(|| text.trim().into());
            }
        }
    }

    fn finish(mut self) -> Page {
        let mut seen = std::collections::HashSet::new();
        self.import_ids.retain(|id| seen.len() < MAX_IMPORT_IDS && seen.insert(id.clone()));
        let import = Import { text: self.import.join("\n\n"), ids: self.import_ids };
        Page {
            description: (!self.introduction.is_empty()).then(|| self.introduction.join("\n\n").into()),
            import: (import != Import::default()).then_some(import),
            ..self.page
        }
    }
}

/// `network/uuid`, `network.0.uuid` and `network.#.uuid` are all `network.uuid`.
fn dotted(path: &str) -> String {
    let names = path.split(['.', '/']).filter(|name| name.contains(|c: char| c.is_alphabetic()));
    names.collect::<Vec<_>>().join(".")
}
