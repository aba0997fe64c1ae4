//! Reads one page: hand-written in the registry's usual style, or made by tfplugindocs.

use std::sync::LazyLock;

use regex::Regex;

use super::import::ImportReader;
use super::markdown::{self, Node, prose, tidy};
use super::reference::Reference;
use super::{Page, Part, Section, shared};
use crate::markdown::{fenced, is_hcl};
use crate::terraform::Block;

/// The start of a block that only Terraform's language has.
static HCL_BLOCK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"(?m)^[ \t]*(?:(?:resource|data|provider|variable|output|module) +"[\w-]+"|(?:import|locals|terraform) *\{)"#,
    )
    .expect("a valid pattern")
});

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Introduction,
    Reference,
    /// Below a heading of this level.
    Import(usize),
    Other,
}

struct Reader<'a> {
    place: Place,
    introduction: Vec<String>,
    sections: Vec<Section>,
    /// Those that stand in the introduction or among the properties.
    stray_examples: Vec<Part>,
    reference: Reference<'a>,
    import: ImportReader,
}

/// Takes from `text` what describes the resource whose schema is `schema`.
pub fn parse(text: &str, schema: &Block) -> Page {
    read(markdown::parse(text), schema)
}

/// The same for the resource `name`, from a page that is about all of `names`.
pub(super) fn parse_shared(text: &str, schema: &Block, name: &str, names: &[&str]) -> Page {
    read(shared::part_about(markdown::parse(text), name, names), schema)
}

fn read(nodes: Vec<Node>, schema: &Block) -> Page {
    let mut reader = Reader {
        place: Place::Introduction,
        introduction: Vec::new(),
        sections: Vec::new(),
        stray_examples: Vec::new(),
        reference: Reference::new(schema),
        import: ImportReader::default(),
    };
    nodes.into_iter().for_each(|node| reader.node(node));
    reader.finish()
}

/// The title of a page, which names its resource.
pub fn title(text: &str) -> Option<String> {
    markdown::parse(text).into_iter().find_map(|node| match node {
        Node::Heading { text, .. } => Some(tidy(text)),
        _ => None,
    })
}

impl Reader<'_> {
    fn node(&mut self, node: Node) {
        match (self.place, node) {
            (_, Node::Heading { level, text }) => self.heading(level, &tidy(text)),
            (place, Node::Code { language, code }) if is_hcl(&language) || HCL_BLOCK.is_match(&code) => match place {
                Place::Import(_) => self.import.hcl(&code),
                Place::Other => self.add(Part::Hcl(code.into())),
                Place::Introduction | Place::Reference => self.stray_examples.push(Part::Hcl(code.into())),
            },
            (Place::Introduction, Node::Paragraph(text) | Node::List { source: text, .. }) => {
                self.introduction.extend(prose(text));
            }
            (Place::Reference, Node::Paragraph(text)) => self.reference.lead_in(text),
            (Place::Reference, Node::List { items, .. }) => self.reference.list(&items),
            (Place::Introduction | Place::Reference, Node::Code { .. }) => {}
            (Place::Import(_), Node::Paragraph(text)) => self.import.paragraph(text),
            (Place::Import(_), Node::List { source, .. }) => self.import.list(source),
            (Place::Import(_), Node::Code { code, .. }) => self.import.commands(&code),
            (Place::Other, Node::Paragraph(text) | Node::List { source: text, .. }) => {
                prose(text).into_iter().for_each(|text| self.add(Part::Text(text.into())));
            }
            (Place::Other, Node::Code { code, .. }) if code.contains("terraform ") => self.drop_lead_in(),
            (Place::Other, Node::Code { language, code }) => {
                let language = if language.chars().all(char::is_alphanumeric) { &language } else { "" };
                self.add(Part::Text(fenced(language, &code).into()));
            }
        }
    }

    fn add(&mut self, part: Part) {
        self.sections.last_mut().into_iter().for_each(|section| section.parts.push(part.clone()));
    }

    /// Takes back the line that introduces something which is left out.
    fn drop_lead_in(&mut self) {
        if let Some(section) = self.sections.last_mut() {
            section.parts.pop_if(|part| matches!(part, Part::Text(text) if text.ends_with(':')));
        }
    }

    fn heading(&mut self, level: usize, text: &str) {
        let lower = text.to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| lower.contains(word));
        let is_reference = says(&["argument", "attribute", "schema", "parameter", "configuration reference"]);
        let blocks = self.reference.blocks_in_heading(text);
        let top_level = || vec![String::new()];
        let (place, blocks) = match self.place {
            Place::Introduction if level == 1 && self.introduction.is_empty() => (Place::Introduction, Vec::new()),
            Place::Import(above) if level > above && blocks.is_empty() && (!is_reference || says(&["identity"])) => {
                self.import.heading(text);
                (self.place, Vec::new())
            }
            _ if is_about_import(&lower) && blocks.is_empty() && !self.import.has_commands() => {
                (Place::Import(level), Vec::new())
            }
            // The title of an example may name a block, or an argument.
            _ if says(&["example"]) && (blocks.is_empty() || lower.starts_with("example")) => {
                (Place::Other, Vec::new())
            }
            Place::Other
                if level > 2
                    && !lower.starts_with("nested schema")
                    && !lower.ends_with("reference")
                    && !is_bare_reference(&lower) =>
            {
                (Place::Other, Vec::new())
            }
            place if !blocks.is_empty() && (place == Place::Reference || level <= 2 || is_reference) => {
                (Place::Reference, blocks)
            }
            place if is_reference && (place == Place::Reference || level <= 3) => (Place::Reference, top_level()),
            Place::Reference if level > 2 && says(&["required", "optional", "read-only"]) => {
                (Place::Reference, top_level())
            }
            // Its lists may be about anything, until a line names a block.
            Place::Reference if level > 2 => (Place::Reference, Vec::new()),
            _ => (Place::Other, Vec::new()),
        };
        if place == Place::Other {
            // It belongs to no heading above it that was left out.
            let level = if self.place == Place::Other { level.max(2) } else { 2 };
            self.sections.push(Section { level, title: text.into(), parts: Vec::new() });
        }
        self.reference.enter(blocks);
        self.place = place;
    }

    fn finish(mut self) -> Page {
        if !self.stray_examples.is_empty() {
            let has_examples = self.sections.iter().flat_map(|it| &it.parts).any(|part| matches!(part, Part::Hcl(_)));
            let title = if has_examples { "More Examples" } else { "Example Usage" };
            self.sections.push(Section { level: 2, title: title.into(), parts: self.stray_examples });
        }
        Page {
            description: (!self.introduction.is_empty()).then(|| self.introduction.join("\n\n").into()),
            sections: self.sections,
            import: self.import.finish(),
            blocks: self.reference.finish(),
        }
    }
}

fn is_about_import(heading: &str) -> bool {
    heading.starts_with("import") && !heading.starts_with("important")
}

/// `Arguments` or `Optional attributes`, unlike an example's `With a schema registry`.
fn is_bare_reference(heading: &str) -> bool {
    let heading = heading.trim_end_matches(':');
    heading == "schema" || ["arguments", "attributes", "parameters"].iter().any(|word| heading.ends_with(word))
}
