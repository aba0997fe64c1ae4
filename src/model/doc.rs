//! Descriptions, and the names in them that each language spells its own way.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use crate::markdown;

/// Markdown from upstream. It is arbitrary text: every emitter escapes it.
#[derive(Clone, Debug, Default)]
pub struct Doc {
    text: Option<Arc<str>>,
    mentions: Vec<(Range<usize>, Mention)>,
}

/// The Pulumi name of something that a description calls by its Terraform name.
#[derive(Clone, Debug)]
pub enum Mention {
    Property(String),
    Resource(String),
    Function(String),
}

impl Mention {
    pub fn name(&self) -> &str {
        match self {
            Self::Property(name) | Self::Resource(name) | Self::Function(name) => name,
        }
    }
}

impl Doc {
    pub fn new(text: Option<Arc<str>>) -> Self {
        // A reader would take Terraform's language for Pulumi code.
        let without_hcl = |text: &str| markdown::without_fences(text, |fence| markdown::is_hcl(&fence.language));
        let text = text.map(|text| if markdown::may_have_fences(&text) { without_hcl(&text).into() } else { text });
        Self { text, mentions: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.raw().is_empty()
    }

    /// Adds the sentences that `more` makes of the text so far. Nothing in them is respelled.
    pub(super) fn append(&mut self, more: impl FnOnce(&str) -> Vec<String>) {
        let sentences = more(self.raw());
        if sentences.is_empty() {
            return;
        }
        let text = self.raw().trim_end();
        let gap = match text.chars().last() {
            None => "",
            Some('.') if !text.contains('\n') => " ",
            Some(_) => "\n\n",
        };
        self.text = Some(format!("{text}{gap}{}", sentences.join(" ")).into());
    }

    fn raw(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }

    /// Records each word in backticks that `lookup` knows.
    pub(super) fn find_mentions(&mut self, lookup: impl Fn(&str) -> Option<Mention>) {
        let text = self.raw();
        self.mentions =
            markdown::code_spans(text).filter_map(|word| Some((word.clone(), lookup(&text[word])?))).collect();
    }

    /// The text, with each mention as `spell` writes it.
    pub fn spelled(&self, spell: impl Fn(&Mention) -> String) -> Cow<'_, str> {
        let text = self.raw();
        if self.mentions.is_empty() {
            return Cow::Borrowed(text);
        }
        let mut out = String::with_capacity(text.len());
        let mut done = 0;
        for (word, mention) in &self.mentions {
            out.push_str(&text[done..word.start]);
            out.push_str(&spell(mention));
            done = word.end;
        }
        out.push_str(&text[done..]);
        Cow::Owned(out)
    }
}

/// Of what the schema and upstream's docs say of one thing, that which says more.
pub fn fuller<'a>(in_schema: Option<&'a Arc<str>>, in_docs: Option<&'a Arc<str>>) -> Option<&'a Arc<str>> {
    let in_schema = in_schema.filter(|text| !text.trim().is_empty());
    // Beyond ASCII, the first byte of each character counts.
    let count = |text: &str| text.bytes().filter(|byte| byte.is_ascii_alphanumeric() || *byte >= 0xc0).count();
    let letters = |text: &str| match markdown::may_have_fences(text) {
        true => count(&markdown::without_fences(text, |_| true)),
        false => count(text),
    };
    match (in_schema, in_docs) {
        (Some(schema), Some(docs)) if schema != docs && letters(docs) > letters(schema) => in_docs,
        _ => in_schema.or(in_docs),
    }
}
