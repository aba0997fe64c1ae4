//! Remembering the tokens and names that stacks may still hold after a rename.

use std::collections::{BTreeMap, HashMap};
use std::mem;

use super::entities::{entities, kept_entity};
use super::keep::drop_empty;
use crate::model::{Field, PARAMETERS, Package, Section, join};
use crate::project::{Kept, KeptProperty};
use crate::published::label;
use crate::pulumi::{Api, Properties};

/// By dotted Terraform path.
type Entries = BTreeMap<String, KeptProperty>;

/// Records in `kept` how `package` renames what is `published`, and forgets what no longer exists.
pub fn record_renames(kept: &mut Kept, published: &Api, package: &Package) {
    let mut unclaimed = mem::take(kept);
    kept.sdks = mem::take(&mut unclaimed.sdks);
    kept.promised_outputs = unclaimed.promised_outputs;
    let all = published.resources.iter().chain(&published.functions);
    let by_label: HashMap<_, _> = all.filter_map(|it| Some((it.1.terraform_name.as_ref()?, it))).collect();

    for it in entities(package) {
        let name = &it.upstream.terraform_name;
        let mut entry = mem::take(kept_entity(&mut unclaimed, it.section, name));
        // Where upstream renamed a resource and the config gives it its old token, that token finds it.
        let by_token = || published.resources.get_key_value(&it.token.text);
        let old = by_label.get(&label(it.section, name)).copied().or_else(by_token);
        if let Some((token, old)) = old.filter(|_| it.section == Section::Resources)
            && (*token != it.token.text || old.terraform_name.as_ref() != Some(name))
        {
            // The old aliases count too: some followed from the old token's package or module, and would go with it.
            entry.aliases.extend(old.aliases.iter().chain([token]).filter(|old| !it.aliases.contains(old)).cloned());
        }
        tidy(&mut entry.aliases, &it.token.text);

        let old = if it.section == Section::Provider { Some(&published.provider) } else { old.map(|(_, old)| old) };
        let mut walk = Walk { published, from: mem::take(&mut entry.properties), to: &mut entry.properties };
        walk.fields("", &it.upstream.fields, old.map(|old| &old.outputs));
        // No stack holds an argument, so a parameter needs no former names.
        walk.fields(PARAMETERS, it.parameters, None);
        *kept_entity(kept, it.section, name) = entry;
    }
    drop_empty(kept);
}

/// Moves the entry of each field that still exists from one table to the other, adding former names.
struct Walk<'a> {
    published: &'a Api,
    from: Entries,
    to: &'a mut Entries,
}

impl Walk<'_> {
    fn fields(&mut self, parent: &str, fields: &[Field], old: Option<&Properties>) {
        let old = old.into_iter().flatten();
        let old: HashMap<_, _> = old.filter_map(|it| Some((it.1.terraform_name.as_ref()?, it))).collect();
        for field in fields {
            let path = join(parent, &field.terraform_name);
            let old = old.get(&field.terraform_name);
            let mut entry = self.from.remove(&path).unwrap_or_default();
            if let Some((name, _)) = old.filter(|(name, _)| !field.hidden && !field.former_names.contains(name)) {
                entry.former_names.push((*name).clone());
            }
            tidy(&mut entry.former_names, &field.name);
            if let Some(object) = field.shape.object() {
                let old_type = old.and_then(|(_, property)| self.published.types.get(property.ty.token()?));
                self.fields(&path, &object.fields, old_type.map(|ty| &ty.properties));
            }
            if entry != KeptProperty::default() {
                self.to.insert(path, entry);
            }
        }
    }
}

fn tidy(former: &mut Vec<String>, current: &str) {
    former.retain(|name| name != current);
    former.sort();
    former.dedup();
}
