//! Which output of a dependency a value came from.
//!
//! A state has values and no expressions, so this goes by equality. A wrong guess would tie two values that only happen
//! to agree, so a value that is short or common stays a literal.

use std::collections::BTreeSet;

use ahash::HashMap;

use super::data::Data;
use super::exchange::Converted;
use super::graph::Graph;
use crate::model::program::Access;
use crate::model::{Resource, Type};

/// A value that more instances of one block have says nothing about which is meant.
const MOST_ALIKE: usize = 64;
/// Of a text that is looked for inside others.
const PART_LENGTHS: std::ops::RangeInclusive<usize> = 6..=256;

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub member: usize,
    /// An index into the resource's properties, or `None` for its ID.
    property: Option<usize>,
    name: &'a str,
    /// Whether the provider made the value. Otherwise it is, or repeats, an input.
    is_made: bool,
    pub is_secret: bool,
}

impl Source<'_> {
    pub fn access(&self) -> Access {
        self.property.map_or(Access::Id, Access::Property)
    }
}

/// Where a value is wanted.
#[derive(Clone, Copy)]
pub struct Want<'a> {
    /// `None` for an output of the stack, which may come from any resource.
    pub member: Option<usize>,
    /// The innermost property.
    pub name: &'a str,
    pub is_secret: bool,
}

type ByBlock<'a> = HashMap<usize, Vec<Source<'a>>>;

#[derive(Default)]
pub struct Sources<'a> {
    texts: HashMap<String, ByBlock<'a>>,
    numbers: HashMap<u64, ByBlock<'a>>,
    /// The lengths of the texts that are looked for inside others, by their first bytes.
    parts: HashMap<Vec<u8>, BTreeSet<usize>>,
}

impl<'a> Sources<'a> {
    /// Offers a resource's ID, and the strings and numbers among its top-level outputs.
    pub fn add(&mut self, member: usize, block: usize, resource: &'a Resource, converted: &Converted) {
        let is_given =
            |text: &str| converted.inputs.values().any(|it| matches!(it.plain(), Data::Text(it) if it == text));
        let id = &converted.id;
        if id != super::deployment::MISSING_ID && !converted.secret_id {
            self.add_text(
                id,
                block,
                Source { member, property: None, name: "id", is_made: !is_given(id), is_secret: false },
            );
        }
        for (at, property) in resource.properties.iter().enumerate() {
            let Some(output) = converted.outputs.get(&property.name) else { continue };
            let (name, is_secret) = (property.name.as_str(), matches!(output, Data::Secret(_)));
            let source = Source { member, property: Some(at), name, is_made: !property.input, is_secret };
            match (output.plain(), &property.ty) {
                (Data::Text(text), Type::String) if !text.is_empty() => self.add_text(text, block, source),
                (Data::Number(number), Type::Integer | Type::Number) if source.is_made && number.abs() >= 100.0 => {
                    self.numbers.entry(number.to_bits()).or_default().entry(block).or_default().push(source);
                }
                _ => {}
            }
        }
    }

    fn add_text(&mut self, text: &str, block: usize, source: Source<'a>) {
        self.texts.entry(text.to_owned()).or_default().entry(block).or_default().push(source);
        // A plain word, such as a status, may stand in any sentence.
        let is_distinct = source.is_secret || (source.is_made && !text.chars().all(char::is_alphabetic));
        if is_distinct && PART_LENGTHS.contains(&text.len()) {
            self.parts.entry(text.as_bytes()[..*PART_LENGTHS.start()].to_vec()).or_default().insert(text.len());
        }
    }

    pub fn of_number(&self, number: f64, want: Want, graph: &Graph) -> Option<Source<'a>> {
        best(self.numbers.get(&number.to_bits())?, want, graph, |_| Some(0))
    }

    pub fn of_text(&self, text: &str, want: Want, graph: &Graph) -> Option<Source<'a>> {
        best(self.texts.get(text)?, want, graph, |source| rank(source, text, want))
    }

    /// The ranges of a text that came from dependencies. Each starts and ends between words.
    pub fn within(&self, text: &str, want: Want, graph: &Graph) -> Vec<(std::ops::Range<usize>, Source<'a>)> {
        let bytes = text.as_bytes();
        let is_break = |at: usize| {
            text.is_char_boundary(at)
                && (at == 0
                    || at == bytes.len()
                    || !bytes[at - 1].is_ascii_alphanumeric()
                    || !bytes[at].is_ascii_alphanumeric())
        };
        let (mut found, mut start) = (Vec::new(), 0);
        while let Some(first) = bytes.get(start..start + PART_LENGTHS.start()) {
            let lengths = is_break(start).then(|| self.parts.get(first)).flatten().into_iter().flatten().rev();
            let part = lengths.map(|length| start..start + length).filter(|it| is_break(it.end)).find_map(|range| {
                let part = &text[range.clone()];
                let ranked = |source: &Source| rank(source, part, want).filter(|_| source.is_made || source.is_secret);
                Some((range, best(self.texts.get(part)?, want, graph, ranked)?))
            });
            start = part.as_ref().map_or(start + 1, |(range, _)| range.end);
            found.extend(part);
        }
        found
    }
}

/// Lower is likelier, and `None` is too likely a coincidence.
fn rank(source: &Source, text: &str, want: Want) -> Option<u8> {
    let wants_id = ["Id", "Ids"].iter().any(|ending| want.name.ends_with(ending));
    let (rank, shortest) = match source {
        // A secret must not be left in clear wherever it has spread, but a weak one may be any common word.
        Source { is_secret: true, is_made: false, .. } if !want.is_secret => (4, 12),
        // Two resources often have the same name, or the same input from one variable.
        Source { is_made: false, .. } if want.name == "name" || want.name == source.name => return None,
        Source { property: None, .. } => (1, if wants_id { 1 } else { 3 }),
        Source { name: "name", .. } => (if wants_id { 2 } else { 0 }, 3),
        Source { is_made: true, .. } => (3, 3),
        Source { is_made: false, .. } => (4, 8),
    };
    (text.len() >= shortest).then_some(rank)
}

/// Of equally likely blocks the first is taken, since the others tend to have the value from it. Of equally likely
/// instances of one block, only the one with the same key.
fn best<'a>(all: &ByBlock<'a>, want: Want, graph: &Graph, rank: impl Fn(&Source) -> Option<u8>) -> Option<Source<'a>> {
    let lists: Vec<_> = match want.member.map(|member| graph.before(member)) {
        None => all.values().collect(),
        Some(blocks) if blocks.len() < all.len() => blocks.iter().filter_map(|block| all.get(block)).collect(),
        Some(blocks) => all.iter().filter(|(block, _)| blocks.contains(block)).map(|(_, list)| list).collect(),
    };
    let sources = lists.into_iter().filter(|list| list.len() <= MOST_ALIKE).flatten();
    let sources = sources.filter(|source| want.member.is_none_or(|member| graph.are_neighbours(member, source.member)));
    let order = |source: &Source| {
        let has_other_key = want.member.is_none_or(|member| !graph.have_same_key(member, source.member));
        Some((rank(source)?, graph.before(source.member).len(), graph.block(source.member), has_other_key))
    };
    let ranked: Vec<_> = sources.filter_map(|source| Some((order(source)?, *source))).collect();
    let (least, source) = *ranked.iter().min_by_key(|(order, _)| *order)?;
    ranked.iter().all(|(order, other)| *order != least || other.member == source.member).then_some(source)
}
