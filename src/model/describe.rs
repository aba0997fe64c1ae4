//! What is said of a resource or function as a whole: its description, its import and its deprecation.

use std::collections::HashMap;
use std::sync::Arc;

use super::members::deprecation;
use super::tokens::Entry;
use super::{Doc, Entity, Function, Mention, Resource, Token};
use crate::terraform::docs::{Import, Page};
use crate::terraform::facts::EntityFacts;

/// An entity whose nested types, and so whose properties, are still to be published.
pub struct Described<'a> {
    pub entry: &'a Entry<'a>,
    pub upstream: Entity,
    pub facts: Option<&'a EntityFacts>,
    pub page: Option<&'a Page>,
    /// Every resource and data source, by Terraform name.
    pub entities: &'a HashMap<&'a str, Mention>,
}

impl Described<'_> {
    pub fn resource(self) -> Resource {
        let import = self.page.and_then(|page| page.import.as_ref());
        Resource {
            token: self.entry.token.clone(),
            doc: self.description(),
            import_doc: self.doc(import.map(|import| import_text(import, &self.entry.token).into())),
            deprecation: self.deprecation(),
            aliases: self.entry.aliases.clone(),
            csharp_name: self.entry.settings.csharp_name.clone(),
            properties: Vec::new(),
            types: Vec::new(),
            upstream: self.upstream,
        }
    }

    pub fn function(self) -> Function {
        Function {
            token: self.entry.token.clone(),
            doc: self.description(),
            deprecation: self.deprecation(),
            aliases: self.entry.aliases.clone(),
            properties: Vec::new(),
            types: Vec::new(),
            upstream: self.upstream,
        }
    }

    /// A page's introduction holds the schema's description, and mostly more.
    fn description(&self) -> Doc {
        let in_schema = self.entry.block.description.clone().filter(|text| !text.trim().is_empty());
        self.doc(self.page.and_then(|page| page.description.clone()).or(in_schema))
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

fn import_text(import: &Import, token: &Token) -> String {
    let commands = import.ids.iter().map(|id| {
        let is_plain = id.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:,=@+".contains(c));
        let id = if is_plain { id.clone() } else { format!("'{}'", id.replace('\'', r"'\''")) };
        format!("pulumi import {token} example {id}\n")
    });
    match commands.collect::<String>() {
        commands if commands.is_empty() => import.text.clone(),
        commands => format!("{}\n\n```sh\n{commands}```", import.text).trim_start().to_owned(),
    }
}
