//! Descriptions, and the names in them that each language spells its own way.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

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
        let text = text.map(|text| if text.contains("```") { without_hcl(&text).into() } else { text });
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
        let mut ticks = text.match_indices('`').map(|(at, _)| at);
        let mut mentions = Vec::new();
        while let (Some(open), Some(close)) = (ticks.next(), ticks.next()) {
            let word = open + 1..close;
            mentions.extend(lookup(&text[word.clone()]).map(|mention| (word, mention)));
        }
        self.mentions = mentions;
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

/// Drops code blocks of Terraform's language, which a reader would take for Pulumi code.
fn without_hcl(text: &str) -> String {
    let mut in_hcl = false;
    let keep = |line: &&str| {
        let language = line.trim().strip_prefix("```").map(str::to_ascii_lowercase);
        let was_in_hcl = in_hcl;
        if let Some(language) = language {
            in_hcl = !in_hcl && matches!(language.trim(), "hcl" | "hcl-terraform" | "terraform" | "tf");
        }
        !was_in_hcl && !in_hcl
    };
    text.split_inclusive('\n').filter(keep).collect()
}
