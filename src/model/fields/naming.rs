//! Gives the members of one object their Pulumi names, no two the same.

use std::collections::HashSet;

use super::{Builder, Draft};
use crate::error::{Error, Result};
use crate::model::Section;
use crate::model::inflect::plural;
use crate::model::names::{Versions, camel, has_letter, is_property_name, portable};

/// Keys that the engine and the bridge put among a resource's properties.
const ENGINE_KEYS: &[&str] = &["__defaults", "__internal", "__meta", "__provider", "__self__", "__type"];

impl Builder<'_> {
    pub(super) fn name_all(&mut self, drafts: &mut [Draft], top_level: bool) -> Result<()> {
        for index in 0..drafts.len() {
            let draft = &drafts[index];
            let name = self.default_name(draft, draft.is_single(), drafts, top_level);
            let unshaped = (draft.is_single() != draft.member.at_most_one())
                .then(|| self.default_name(draft, !draft.is_single(), drafts, top_level));
            let draft = &mut drafts[index];
            draft.former_names.extend(unshaped);
            match self.stated_name(draft, top_level) {
                Some(stated) => {
                    draft.name = stated.to_owned();
                    draft.former_names.push(name);
                }
                None => {
                    let usual = top_level && draft.member.name == "id" && self.section == Section::Resources;
                    if !usual && self.needs_other_name(draft.member.name, top_level) {
                        self.report(draft, &name, "Pulumi cannot use its own name");
                    }
                    draft.name = name;
                }
            }
        }
        self.resolve_collisions(drafts, top_level)?;

        if drafts.iter().any(|draft| !draft.former_names.is_empty()) {
            let current: HashSet<String> = drafts.iter().map(|draft| draft.name.clone()).collect();
            for draft in drafts {
                draft.former_names.retain(|name| !current.contains(name));
                draft.former_names.sort();
                draft.former_names.dedup();
            }
        }
        Ok(())
    }

    /// The name that the config or the lock gives.
    fn stated_name<'d>(&self, draft: &'d Draft, top_level: bool) -> Option<&'d str> {
        let kept = draft.kept.and_then(|kept| kept.name.as_deref());
        let kept = kept.filter(|name| is_property_name(name) && !self.is_reserved(name, top_level));
        draft.settings.name.as_deref().or(kept).filter(|_| !draft.hidden)
    }

    fn needs_other_name(&self, terraform_name: &str, top_level: bool) -> bool {
        !is_property_name(terraform_name) || !has_letter(terraform_name) || self.is_reserved(terraform_name, top_level)
    }

    /// Whether Pulumi keeps a name for itself at this place.
    pub(super) fn is_reserved(&self, name: &str, top_level: bool) -> bool {
        match name {
            "pulumi" => true,
            "id" | "urn" => top_level && matches!(self.section, Section::Provider | Section::Resources),
            // The provider has a method of the latter name.
            "version" | "terraformConfig" | "terraform_config" => top_level && self.section == Section::Provider,
            _ => ENGINE_KEYS.contains(&name),
        }
    }

    fn default_name(&self, draft: &Draft, flattened: bool, siblings: &[Draft], top_level: bool) -> String {
        if draft.hidden {
            return draft.member.name.to_owned();
        }
        let is_sibling = |name: &str| siblings.binary_search_by_key(&name, |sibling| sibling.member.name).is_ok();
        let mut name = portable(draft.member.name);
        let renamed = top_level && self.section == Section::Resources && self.is_reserved(&name, top_level);
        if draft.member.is_list() && !flattened && !renamed && !draft.in_signature {
            let plural = plural(&name);
            if !is_sibling(&plural) {
                name = plural.into();
            }
        }
        let name = if has_letter(&name) { camel(&name) } else { format!("n{}", camel(&name)) };
        if !self.is_reserved(&name, top_level) {
            return name;
        }

        let package = self.config.package.name.replace('-', "_");
        let short = portable(self.short_name);
        let candidates = match name.as_str() {
            "id" if self.section == Section::Resources => {
                vec![
                    format!("{short}_id"),
                    format!("{package}_{short}_id"),
                    "resource_id".to_owned(),
                    format!("{package}_id"),
                ]
            }
            "pulumi" => vec!["pulumi_info".to_owned()],
            _ => vec![format!("{package}_{name}")],
        };
        camel(candidates.iter().find(|candidate| !is_sibling(candidate)).unwrap_or(&candidates[0]))
    }

    /// A stated name wins, then a name that needed no change, then the last in Terraform's order, as in the bridge.
    fn resolve_collisions(&mut self, drafts: &mut [Draft], top_level: bool) -> Result<()> {
        let rank = |draft: &Draft| {
            let changed = self.needs_other_name(draft.member.name, top_level);
            (draft.settings.name.is_some(), self.stated_name(draft, top_level).is_some(), !changed)
        };
        let mut order: Vec<usize> = (0..drafts.len()).filter(|&index| !drafts[index].hidden).collect();
        order.sort_by(|&a, &b| {
            let by_rank = || (rank(&drafts[b]), b).cmp(&(rank(&drafts[a]), a));
            drafts[a].name.cmp(&drafts[b].name).then_with(by_rank)
        });
        let groups = order.chunk_by(|&a, &b| drafts[a].name == drafts[b].name);
        let losers: Vec<_> = groups.flat_map(|group| group[1..].iter().map(|&loser| (group[0], loser))).collect();
        if losers.is_empty() {
            return Ok(());
        }

        let mut taken: HashSet<String> = drafts.iter().map(|draft| draft.name.clone()).collect();
        let mut versions = Versions::default();
        for (winner, loser) in losers {
            let (name, owner) = (&drafts[winner].name, drafts[winner].member.name);
            // Moving a published name aside for an override would be a silent rename.
            let rule = self.rules.iter().rfind(|rule| rule.values.name.is_some() && rule.matches(&drafts[winner].path));
            if let Some(rule) = rule.filter(|_| self.strict && drafts[winner].settings.name.is_some()) {
                let (winner, loser) = (self.full_path(&drafts[winner].path), self.full_path(&drafts[loser].path));
                return Err(Error::new(format!("`{winner}` and `{loser}` would both be named `{name}`"))
                    .at(rule.place(self.config, "name"))
                    .hint("give one of them another `name`"));
            }
            let free = versions.next(name.clone(), name, |candidate| !taken.contains(candidate));
            self.report(&drafts[loser], &free, &format!("`{owner}` has `{name}`"));
            taken.insert(free.clone());
            drafts[loser].name = free;
        }
        Ok(())
    }

    fn report(&mut self, draft: &Draft, name: &str, reason: &str) {
        if !draft.hidden {
            self.renames.push(format!("`{}` is named `{name}`: {reason}.", self.full_path(&draft.path).escape_debug()));
        }
    }
}
