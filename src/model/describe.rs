//! What is said of a resource or function as a whole: its description, the rest of its page, and its deprecation.

use std::collections::HashMap;
use std::sync::Arc;

use super::doc::fuller;
use super::members::deprecation;
use super::tokens::Entry;
use super::{Doc, Entity, Function, Mention, Resource, Signature, Token};
use crate::markdown::fenced;
use crate::terraform::docs::{Import, Page, Part};
use crate::terraform::facts::EntityFacts;

/// A heading of upstream's page, with what stands under it.
pub struct Chapter {
    /// From 2, for `##`.
    pub level: usize,
    pub title: Doc,
    pub passages: Vec<Passage>,
}

pub enum Passage {
    Text(Doc),
    /// An example, as upstream wrote it. [`super::Package::examples`] converts those of a page.
    Hcl(Arc<str>),
}

/// An entity whose nested types, and so whose properties, are still to be published.
pub struct Described<'a> {
    pub entry: &'a Entry<'a>,
    pub upstream: Entity,
    pub signature: Option<Signature>,
    pub facts: Option<&'a EntityFacts>,
    pub page: Option<&'a Page>,
    /// Every resource and data source, by Terraform name.
    pub entities: &'a HashMap<&'a str, Mention>,
}

impl Described<'_> {
    pub fn resource(self) -> Resource {
        let import = self.page.and_then(|page| page.import.as_ref()).map(Import::parts).unwrap_or_default();
        let mut chapters = self.chapters();
        chapters.extend((!import.is_empty()).then(|| self.chapter(2, &"Import".into(), &import)));
        let import: Vec<_> = import.iter().filter_map(|part| self.text(part)).collect();
        Resource {
            token: self.entry.token.clone(),
            doc: self.description(),
            import_doc: self.doc((!import.is_empty()).then(|| import.join("\n\n").into())),
            chapters,
            deprecation: self.deprecation(),
            aliases: self.entry.aliases.clone(),
            csharp_name: self.entry.settings.csharp_name.clone(),
            properties: Vec::new(),
            types: Vec::new(),
            enums: Vec::new(),
            upstream: self.upstream,
        }
    }

    pub fn function(self) -> Function {
        Function {
            token: self.entry.token.clone(),
            doc: self.description(),
            chapters: self.chapters(),
            deprecation: self.deprecation(),
            aliases: self.entry.aliases.clone(),
            properties: Vec::new(),
            types: Vec::new(),
            enums: Vec::new(),
            upstream: self.upstream,
            signature: self.signature,
        }
    }

    fn description(&self) -> Doc {
        let introduction = self.page.and_then(|page| page.description.as_ref());
        self.doc(fuller(self.entry.block.description.as_ref(), introduction).cloned())
    }

    fn chapters(&self) -> Vec<Chapter> {
        let sections = self.page.iter().flat_map(|page| &page.sections);
        sections.map(|section| self.chapter(section.level, &section.title, &section.parts)).collect()
    }

    fn chapter(&self, level: usize, title: &Arc<str>, parts: &[Part]) -> Chapter {
        let passage = |part: &Part| match part {
            Part::Hcl(code) => Passage::Hcl(Arc::clone(code)),
            Part::Text(_) | Part::ImportIds(_) => Passage::Text(self.doc(self.text(part))),
        };
        Chapter {
            level: level.clamp(2, 6),
            title: self.doc(Some(Arc::clone(title))),
            passages: parts.iter().map(passage).collect(),
        }
    }

    fn text(&self, part: &Part) -> Option<Arc<str>> {
        match part {
            Part::Text(text) => Some(Arc::clone(text)),
            Part::ImportIds(ids) => Some(import_commands(ids, &self.entry.token).into()),
            Part::Hcl(_) => None,
        }
    }

    fn doc(&self, text: Option<Arc<str>>) -> Doc {
        let fields = &self.upstream.fields;
        let mut doc = Doc::new(text);
        doc.find_mentions(|word| match fields.binary_search_by_key(&word, |field| &field.terraform_name) {
            Ok(index) => (word != "id").then(|| Mention::Property(fields[index].name.clone())),
            Err(_) => self.entities.get(word).cloned(),
        });
        doc
    }

    fn deprecation(&self) -> Option<String> {
        let block = self.entry.block;
        match &self.entry.original {
            Some(original) => Some(format!("Use {original} instead.")),
            None => {
                let in_schema = deprecation(block.deprecated, block.deprecation_message.as_ref())?;
                Some(self.facts.and_then(|facts| facts.deprecation.clone()).unwrap_or_else(|| in_schema.to_owned()))
            }
        }
    }
}

fn import_commands(ids: &[String], token: &Token) -> String {
    let commands = ids.iter().map(|id| format!("pulumi import {token} example {}\n", crate::text::shell_word(id)));
    fenced("sh", &commands.collect::<String>())
}
