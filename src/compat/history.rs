//! Remembering the tokens and names that stacks may still hold after a rename.

use std::collections::{BTreeMap, HashMap};
use std::mem;

use super::keep::{drop_empty, joined};
use super::origins::{Origin, Origins};
use super::sections::{entities, kept_entity, label};
use crate::model::{Field, Package, Section};
use crate::project::{Kept, KeptProperty};

type Entries = BTreeMap<String, KeptProperty>;

/// Records in `kept` how `package` renames what is `published`, and forgets what no longer exists.
///
/// Returns whether `kept` changed, in which case the package must be built again.
pub fn record_renames(kept: &mut Kept, published: &Origins, package: &Package) -> bool {
    let before = kept.clone();
    let mut unclaimed = mem::take(kept);
    let tokens = published.resources.children.iter().chain(&published.functions.children);
    let by_label: HashMap<_, _> = tokens.map(|(token, origin)| (&origin.terraform_name, (token, origin))).collect();
    for it in entities(package) {
        let name = &it.upstream.terraform_name;
        let mut entry = mem::take(kept_entity(&mut unclaimed, it.section, name));
        let old = by_label.get(&label(it.section, name));
        if let Some((token, _)) =
            old.filter(|(token, _)| it.section == Section::Resources && !it.aliases.contains(token))
        {
            entry.aliases.push((*token).clone());
        }
        tidy(&mut entry.aliases, &it.token.text);
        let origin =
            if it.section == Section::Provider { Some(&published.provider) } else { old.map(|(_, origin)| *origin) };
        record_fields("", &it.upstream.fields, origin, &mut mem::take(&mut entry.properties), &mut entry.properties);
        *kept_entity(kept, it.section, name) = entry;
    }
    drop_empty(kept);
    *kept != before
}

/// Moves the entries of `fields` from one table to the other, adding former names.
fn record_fields(parent: &str, fields: &[Field], origin: Option<&Origin>, from: &mut Entries, to: &mut Entries) {
    let children = origin.into_iter().flat_map(|origin| &origin.children);
    let published: HashMap<_, _> = children.map(|(name, origin)| (&origin.terraform_name, (name, origin))).collect();
    for field in fields {
        let path = joined(parent, &field.terraform_name);
        let old = published.get(&field.terraform_name);
        let mut property = from.remove(&path).unwrap_or_default();
        if let Some((name, _)) = old.filter(|(name, _)| !field.hidden && !field.former_names.contains(name)) {
            property.former_names.push((*name).clone());
        }
        tidy(&mut property.former_names, &field.name);
        if let Some(object) = field.shape.object() {
            record_fields(&path, &object.fields, old.map(|(_, origin)| *origin), from, to);
        }
        if property != KeptProperty::default() {
            to.insert(path, property);
        }
    }
}

fn tidy(former: &mut Vec<String>, current: &str) {
    former.retain(|name| name != current);
    former.sort();
    former.dedup();
}
