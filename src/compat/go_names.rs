//! Names that move in Go alone. Its resources, types and functions share one scope, so a newcomer can displace one.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Both;
use super::change::{Change, Kind, Subject, quoted};
use super::properties::capitalised;
use crate::pulumi::{Api, module_and_name};

const RESOURCE_SUFFIXES: [&str; 7] = ["", "Args", "State", "Input", "Output", "Array", "Map"];
const TYPE_SUFFIXES: [&str; 4] = ["", "Args", "Input", "Output"];
const FUNCTION_SUFFIXES: [&str; 4] = ["", "Args", "Result", "Output"];

pub fn moved(apis: Both<&Api>) -> Vec<Change> {
    let (old, new) = rayon::join(|| names(apis.old), || names(apis.new));
    let change = |(&(subject, token), was): (&(Subject, &str), &String)| {
        let now = new.get(&(subject, token)).filter(|now| *now != was)?;
        Some(Change {
            severity: Kind::GoRenamed.severity(),
            subject,
            token: Some(token.to_owned()),
            path: None,
            kind: Kind::GoRenamed,
            terraform: None,
            restore: None,
            message: format!("in Go, {} is now {}, because another name came or went", quoted(was), quoted(now)),
        })
    };
    old.iter().filter_map(change).collect()
}

/// The Go name of each token, by Pulumi's rule: resources choose first, then types, then functions.
fn names(api: &Api) -> HashMap<(Subject, &str), String> {
    let mut taken: HashSet<(&str, String)> = family("index", "Provider", &TYPE_SUFFIXES).collect();
    let mut names = HashMap::new();
    let mut resources = HashSet::new();
    let types: BTreeSet<&String> = api.types.keys().collect();
    let tokens = (api.resources.keys().map(|token| (Subject::Resource, token)))
        .chain(types.into_iter().map(|token| (Subject::Type, token)))
        .chain(api.functions.keys().map(|token| (Subject::Function, token)));
    for (subject, token) in tokens {
        let (module, name) = module_and_name(token);
        let name = capitalised(name);
        let (suffixes, second_choice): (&[&str], _) = match subject {
            Subject::Resource => (&RESOURCE_SUFFIXES, format!("{name}Resource")),
            Subject::Type => (&TYPE_SUFFIXES, format!("{name}Type")),
            _ => (&FUNCTION_SUFFIXES, name.replacen("Get", "Lookup", 1)),
        };
        let folded = (module, name.to_ascii_lowercase());
        let gives_way = family(module, &name, suffixes).any(|member| taken.contains(&member))
            || (subject == Subject::Type && resources.contains(&folded));
        let name = if gives_way { second_choice } else { name };
        taken.extend(family(module, &name, suffixes));
        if subject == Subject::Resource {
            taken.insert((module, format!("Get{name}")));
            resources.insert(folded);
        }
        names.insert((subject, token.as_str()), name);
    }
    names
}

fn family<'a>(module: &'a str, name: &str, suffixes: &[&str]) -> impl Iterator<Item = (&'a str, String)> {
    suffixes.iter().map(move |suffix| (module, [name, suffix].concat()))
}
