//! A page as a list of the few kinds of Markdown block that provider docs are made of.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

/// Lists nested deeper than this are kept as the text of their item.
const MAX_LIST_DEPTH: usize = 16;

pub enum Node<'a> {
    Heading { level: usize, text: &'a str },
    Paragraph(&'a str),
    Code { language: String, code: String },
    List { source: &'a str, items: Vec<Item<'a>> },
}

/// A list item: its own text, which holds no code block, and the items of its lists.
#[derive(Default)]
pub struct Item<'a> {
    pub text: &'a str,
    pub children: Vec<Item<'a>>,
}

type Events<'a> = pulldown_cmark::OffsetIter<'a>;

pub fn parse(page: &str) -> Vec<Node<'_>> {
    let mut events = Parser::new_ext(page, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS).into_offset_iter();
    let mut nodes = Vec::new();
    while let Some((event, range)) = events.next() {
        let source = &page[range];
        nodes.push(match event {
            Event::Start(Tag::Heading { level, .. }) => Node::Heading {
                level: level as usize,
                text: source.lines().next().unwrap_or_default().trim_matches(['#', ' ']),
            },
            // An anchor alone on a line starts an HTML block, which swallows the lines below it.
            Event::Start(Tag::Paragraph | Tag::HtmlBlock) => match source.lines().find(|line| line.starts_with("##")) {
                Some(heading) => Node::Heading { level: 3, text: heading.trim_matches(['#', ' ']) },
                None if source.starts_with("<!--") => continue,
                None => Node::Paragraph(source.trim()),
            },
            Event::Start(Tag::CodeBlock(kind)) => code(&kind, &mut events),
            Event::Start(Tag::List(_)) => Node::List { source: source.trim(), items: items(page, &mut events, 1) },
            _ => continue,
        });
    }
    nodes
}

/// Reads to the end of the code block that has just started.
fn code<'a>(kind: &CodeBlockKind, events: &mut Events<'a>) -> Node<'a> {
    let mut code = String::new();
    while let Some((Event::Text(text), _)) = events.next() {
        code.push_str(&text);
    }
    let info = if let CodeBlockKind::Fenced(info) = kind { info } else { "" };
    Node::Code { language: crate::markdown::language(info), code }
}

/// Reads to the end of the list that has just started.
fn items<'a>(page: &'a str, events: &mut Events<'a>, depth: usize) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    while let Some((Event::Start(Tag::Item), range)) = events.next() {
        items.push(item(page, events, range, depth));
    }
    items
}

fn item<'a>(page: &'a str, events: &mut Events<'a>, mut own: Range<usize>, depth: usize) -> Item<'a> {
    let mut children = Vec::new();
    let mut open_items = 1;
    while let Some((event, range)) = events.next() {
        match event {
            Event::Start(Tag::List(_)) if depth < MAX_LIST_DEPTH => {
                own.end = own.end.min(range.start);
                children.extend(items(page, events, depth + 1));
            }
            Event::Start(Tag::CodeBlock(_)) => own.end = own.end.min(range.start),
            Event::Start(Tag::Item) => open_items += 1,
            Event::End(TagEnd::Item) if open_items == 1 => break,
            Event::End(TagEnd::Item) => open_items -= 1,
            _ => {}
        }
    }
    let text = page.get(own).unwrap_or_default().trim();
    Item { text: text.split_once(char::is_whitespace).map_or("", |(_marker, text)| text.trim_start()), children }
}

/// Text that reads well away from its page: no indents, anchors or relative links, and callouts as quotes.
pub fn tidy(text: &str) -> String {
    static PATTERNS: LazyLock<[(Regex, &str); 5]> = LazyLock::new(|| {
        // No pattern reads past the start of its own next match, or a page of unclosed ones would take quadratic time.
        [
            (r"(?m)^[ \t]+|[ \t]+$|</?a\b[^<>\n]*>", ""),
            (r"\s*\(see \[below for nested schema\]\([^()]*\)\)", ""),
            (r"\[([^\[\]]*)\]\((?:[#./][^()]*|[\w-]+\.(?:html|md)[^()]*)\)", "$1"),
            (r"(?m)^[-~!]> ?", "> "),
            (r"\\_", "_"),
        ]
        .map(|(pattern, replacement)| (Regex::new(pattern).expect("a valid pattern"), replacement))
    });
    let tidied =
        PATTERNS.iter().fold(text.to_owned(), |text, (pattern, with)| pattern.replace_all(&text, *with).into_owned());
    tidied.trim().to_owned()
}

/// Tidied text, unless it is empty or holds code.
pub fn prose(text: &str) -> Option<String> {
    Some(tidy(text)).filter(|text| !text.is_empty() && crate::markdown::fences(text).is_empty())
}

/// The words in backticks.
pub fn code_words(text: &str) -> impl Iterator<Item = &str> {
    crate::markdown::code_spans(text).map(|span| &text[span])
}
