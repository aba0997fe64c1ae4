//! From an existing tfgen bridge to a config whose overrides keep its published API.

mod bridge;
mod identity;
mod leftovers;
mod members;
mod names;
mod pairing;
mod properties;
mod tokens;

use std::collections::BTreeSet;

use serde_json::Value;

pub use bridge::Bridge;

use crate::error::Result;
use crate::model::{self, Package, Unmatched};
use crate::project::{Overrides, Project};
use pairing::Pairs;

/// An override moves the names below it, so each level of nesting may take a few passes to settle.
const MAX_PASSES: usize = 100;

/// Writes the bridge's identity and overrides into the project's config.
///
/// Returns the package that results, and a sentence for each thing that could not be carried over.
pub fn adopt(bridge: &Bridge, project: &mut Project) -> Result<(Package, Vec<String>)> {
    let mut leftovers = identity::carry(bridge, project)?;
    let base = project.config.clone();
    let mut overrides = Overrides::default();
    let mut build = |overrides: &Overrides, unmatched| {
        project.config = base.clone();
        project.config.append(&format!("\n# These keep the API that the bridge had.{}", overrides.to_toml()))?;
        model::build(project, unmatched)
    };

    let defaults = build(&overrides, Unmatched::Ignore)?;
    let pairs = Pairs::new(bridge, &defaults);
    tokens::carry_modules(bridge, &pairs, &mut overrides);
    properties::carry_conventions(bridge, &pairs, &defaults, &mut overrides);
    leftovers.extend(tokens::carry(bridge, &pairs, &build(&overrides, Unmatched::Ignore)?, &mut overrides));
    let mut guesses = BTreeSet::new();
    for _ in 0..MAX_PASSES {
        let before = overrides.clone();
        guesses.extend(properties::carry(bridge, &pairs, &build(&overrides, Unmatched::Ignore)?, &mut overrides));
        if overrides == before {
            break;
        }
    }
    let package = build(&overrides, Unmatched::Refuse)?;
    leftovers.extend(guesses);
    leftovers.extend(leftovers::unpaired(&pairs));
    leftovers.extend(leftovers::find(bridge, &package, &overrides, &project.config.upstream.address.name)?);
    Ok((package, leftovers))
}

/// The one item, if there is exactly one.
fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// The entries of a JSON object; anything else has none.
fn entries(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    value.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// The strings of a JSON array; anything else has none.
fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().into_iter().flatten().filter_map(Value::as_str)
}
