//! Carries over modules, tokens and aliases, with as few lines as the names allow.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::Bridge;
use super::pairing::Pairs;
use crate::model::{Package, Section, Token};
use crate::project::Overrides;

/// Gives each first word of the Terraform names to the module that most of them went to.
pub fn carry_modules(bridge: &Bridge, pairs: &Pairs, overrides: &mut Overrides) {
    let mut votes: BTreeMap<&str, BTreeMap<String, usize>> = BTreeMap::new();
    for ((_, name), pair) in &pairs.by_name {
        if let (Some((end, _)), Some(token)) = (name.match_indices('_').nth(1), Token::parse(&bridge.name, pair.token))
        {
            *votes.entry(&name[..=end]).or_default().entry(token.module).or_default() += 1;
        }
    }
    for (prefix, modules) in votes {
        let winner = modules.into_iter().max_by_key(|(_, votes)| *votes).map(|(module, _)| module);
        if let Some(module) = winner.filter(|module| module != Token::ROOT) {
            overrides.modules.entry(module).or_default().push(prefix.to_owned());
        }
    }
}

/// States each token that `package`, which has the modules, still spells otherwise.
///
/// Returns a sentence for each token that our SDKs cannot have.
pub fn carry(bridge: &Bridge, pairs: &Pairs, package: &Package, overrides: &mut Overrides) -> Vec<String> {
    let parse = |token: &str| Token::parse(&bridge.name, token);
    let mut notes = Vec::new();
    for (section, ours, entity, pair) in pairs.of(package) {
        let settings = overrides.entity(section, &entity.terraform_name);
        match parse(pair.token) {
            Some(theirs) if theirs == Token::new(&bridge.name, &theirs.module, &theirs.name) => {
                settings.name = (theirs.name != ours.name).then_some(theirs.name);
                settings.module = (theirs.module != ours.module).then_some(theirs.module);
            }
            theirs => settings.token = theirs.map(|theirs| theirs.text),
        }
        let copies: Vec<_> = pair.copies.iter().filter_map(|copy| parse(copy)).map(|copy| copy.text).collect();
        settings.deprecated_tokens = (!copies.is_empty()).then_some(copies);

        let tokens = || pair.copies.iter().copied().chain([pair.token]);
        let lost = || tokens().filter(|token| parse(token).is_none());
        let kept = if section == Section::Resources { ", which stacks find by an alias" } else { "" };
        notes.extend(lost().map(|token| format!("`{token}` cannot be a token, and becomes `{ours}`{kept}.")));
        if section == Section::Resources {
            let stated = tokens().flat_map(|token| &bridge.api.resources[token].aliases).map(String::as_str);
            let aliases = stated.filter(|alias| !bridge.api.resources.contains_key(*alias)).chain(lost());
            let aliases: BTreeSet<_> = aliases.map(str::to_owned).collect();
            settings.aliases = (!aliases.is_empty()).then(|| aliases.into_iter().collect());
            settings.csharp_name.clone_from(&pair.spec.csharp_name);
        }
    }

    // What upstream has added since must not take a published token, even one that was the bridge's own.
    let published = bridge.api.resources.keys().chain(bridge.api.functions.keys());
    let published: HashSet<_> = published.map(|token| token.to_ascii_lowercase()).collect();
    for (section, token, entity) in package.entities() {
        let is_new = !pairs.by_name.contains_key(&(section, entity.terraform_name.clone()));
        if is_new && published.contains(&token.text.to_ascii_lowercase()) {
            overrides.entity(section, &entity.terraform_name).name = Some(format!("{}New", token.name));
        }
    }
    notes
}
