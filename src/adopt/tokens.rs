//! Carries over modules, tokens and aliases, with as few lines as the names allow.

use std::collections::BTreeMap;

use super::Bridge;
use super::pairing::Pairs;
use crate::model::{Package, Section, Token};
use crate::project::Overrides;

/// Gives each first word of the Terraform names to the module that most of them went to.
pub fn carry_modules(pairs: &Pairs, overrides: &mut Overrides) {
    let mut votes: BTreeMap<&str, BTreeMap<&str, usize>> = BTreeMap::new();
    for ((_, name), pair) in &pairs.0 {
        if let Some((end, _)) = name.match_indices('_').nth(1) {
            *votes.entry(&name[..=end]).or_default().entry(&pair.token.module).or_default() += 1;
        }
    }
    for (prefix, modules) in votes {
        let winner = modules.into_iter().max_by_key(|(_, votes)| *votes).map(|(module, _)| module);
        if let Some(module) = winner.filter(|module| *module != Token::ROOT) {
            overrides.modules.entry(module.to_owned()).or_default().push(prefix.to_owned());
        }
    }
}

/// States each token that `package`, which has the modules, still spells otherwise.
pub fn carry(bridge: &Bridge, pairs: &Pairs, package: &Package, overrides: &mut Overrides) {
    let is_published = |token: &str| bridge.api.resources.contains_key(token);
    for (section, ours, entity, pair) in pairs.of(package) {
        let (theirs, settings) = (&pair.token, overrides.entity(section, &entity.terraform_name));
        if *theirs != Token::new(&bridge.name, &theirs.module, &theirs.name) {
            settings.token = Some(theirs.text.clone());
        } else {
            settings.name = (theirs.name != ours.name).then(|| theirs.name.clone());
            settings.module = (theirs.module != ours.module).then(|| theirs.module.clone());
        }
        settings.deprecated_tokens = (!pair.copies.is_empty()).then(|| pair.copies.clone());
        if section == Section::Resources {
            let aliases: Vec<_> = pair.spec.aliases.iter().filter(|alias| !is_published(alias)).cloned().collect();
            settings.aliases = (!aliases.is_empty()).then_some(aliases);
            settings.csharp_name.clone_from(&pair.spec.csharp_name);
        }
    }

    // What upstream has added since must not take a published token.
    let published: Vec<_> = pairs.0.values().flat_map(|pair| pair.copies.iter().chain([&pair.token.text])).collect();
    for (section, token, entity) in package.entities() {
        let is_new = !pairs.0.contains_key(&(section, entity.terraform_name.clone()));
        if is_new && published.iter().any(|taken| taken.eq_ignore_ascii_case(&token.text)) {
            overrides.entity(section, &entity.terraform_name).name = Some(format!("{}New", token.name));
        }
    }
}
