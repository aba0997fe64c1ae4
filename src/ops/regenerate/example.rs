//! Finds what the seeded example names that the package no longer has. The file is the user's, so it is only pointed to.

use std::collections::HashMap;
use std::path::Path;

use crate::emit::{EXAMPLE, REGISTRY_PAGE};
use crate::model::{Package, Parent, Type};
use crate::ops::Reporter;
use crate::text::{MIB, Source};

pub fn warn_if_stale(root: &Path, package: &Package, reporter: &dyn Reporter) {
    let Ok(source) = Source::read(&root.join(EXAMPLE), MIB) else { return };
    let gone = gone(&source.text, package);
    if !gone.is_empty() {
        reporter.warn(&format!(
            "`{EXAMPLE}` names `{}`, which the package does not have: edit it, or copy the YAML from `{REGISTRY_PAGE}`",
            gone.join("`, `")
        ));
    }
}

/// The tokens and inputs that are gone, going by the indentation of block-style YAML, in which the file was written.
fn gone<'a>(yaml: &'a str, package: &Package) -> Vec<&'a str> {
    let by_token: HashMap<_, _> = package.pages().map(|page| (package.token(page).text.as_str(), page)).collect();
    let prefix = format!("{}:", package.meta.name);
    let mut gone = Vec::new();
    // The column of the last token, and what it names.
    let mut subject = None;
    // The keys above this line, by column, each with whose properties stand below it, if that is known.
    let mut above: Vec<(usize, Option<Parent>)> = Vec::new();
    for line in yaml.lines() {
        let entry = line.trim_start_matches([' ', '-']);
        let Some((key, value)) = entry.split_once(':').filter(|_| !entry.starts_with('#')) else { continue };
        let (column, [key, value]) =
            (line.len() - entry.len(), [key, value].map(|it| it.trim().trim_matches(['"', '\''])));
        while above.pop_if(|(outer, _)| *outer >= column).is_some() {}
        subject = subject.filter(|&(at, _)| at <= column);
        let below = match (above.last().and_then(|&(_, parent)| parent), key) {
            (Some(_), _) if key.starts_with(['{', '$']) || key == "fn" => None,
            (Some(parent), _) => match package.properties(parent).iter().find(|it| it.input && it.name == key) {
                Some(property) => object_below(&property.ty),
                None => {
                    gone.push(key);
                    None
                }
            },
            (None, "type" | "function") if above.len() <= 3 && value.starts_with(&prefix) && value.contains('/') => {
                subject = by_token.get(value).map(|&page| (column, page));
                gone.extend(subject.is_none().then_some(value));
                None
            }
            (None, "properties" | "arguments") => subject.filter(|&(at, _)| at == column).map(|(_, page)| page),
            (None, _) => None,
        };
        above.push((column, below));
    }
    gone.sort_unstable();
    gone.dedup();
    gone
}

/// The nested type whose properties are the keys directly below an input. Those below a map are data.
fn object_below(ty: &Type) -> Option<Parent> {
    match ty {
        Type::List(element) => object_below(element),
        Type::Object(id) => Some(Parent::Type(*id)),
        _ => None,
    }
}
