//! The addresses in a Terraform state: of modules, instances and provider configurations.

use std::fmt::Write;

use crate::terraform::{Address, Query};

/// A module call or a resource's name, with the key of one of its instances.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Keyed {
    pub name: String,
    /// What stands between the brackets: `0`, or `"a"` with its quotes.
    pub key: Option<String>,
}

/// One `provider` block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProviderBlock {
    /// As the state spells it.
    pub text: String,
    pub source: Address,
    /// Its module and its alias. There is neither for the root's default block.
    pub place: Vec<Keyed>,
}

/// Takes `name` or `name[key]`, and the dot after it, off the start of `text`.
fn keyed(text: &str) -> Option<(Keyed, &str)> {
    let (name, mut rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
    let mut key = None;
    if let Some(inner) = rest.strip_prefix('[') {
        let (mut quoted, mut escaped) = (false, false);
        let end = inner.find(|c| {
            let closes = c == ']' && !quoted;
            quoted ^= c == '"' && !escaped;
            escaped = c == '\\' && !escaped;
            closes
        })?;
        (key, rest) = (Some(inner[..end].to_owned()), &inner[end + 1..]);
    }
    let rest = if rest.is_empty() { rest } else { rest.strip_prefix('.')? };
    (!name.is_empty()).then(|| (Keyed { name: name.to_owned(), key }, rest))
}

/// The module calls at the start of an address, and what follows them.
pub fn modules(mut text: &str) -> Option<(Vec<Keyed>, &str)> {
    let mut calls = Vec::new();
    while let Some(rest) = text.strip_prefix("module.") {
        let (call, rest) = keyed(rest)?;
        calls.push(call);
        text = rest;
    }
    Some((calls, text))
}

impl ProviderBlock {
    /// Reads `module.a.provider["HOST/NAMESPACE/TYPE"].alias`, or `provider.TYPE.alias` from Terraform 0.12.
    pub fn parse(text: &str) -> Option<Self> {
        let (mut place, rest) = modules(text)?;
        let (word, rest) = keyed(rest).filter(|(word, _)| word.name == "provider")?;
        let (source, alias) = match word.key {
            Some(key) => (key.trim_matches('"').to_owned(), rest),
            None => keyed(rest).map(|(name, alias)| (format!("-/{}", name.name), alias))?,
        };
        if !alias.is_empty() {
            place.push(keyed(alias).filter(|(_, rest)| rest.is_empty())?.0);
        }
        Some(Self { text: text.to_owned(), source: source.parse::<Query>().ok()?.address(), place })
    }
}

/// A key of `for_each` as Terraform writes it in an address.
pub fn quoted(key: &str) -> String {
    let mut out = String::from('"');
    for c in key.replace("${", "$${").replace("%{", "%%{").chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => out.extend(c.escape_default()),
            c if c.is_control() => _ = write!(out, "\\u{:04x}", c as u32),
            c => out.push(c),
        }
    }
    out + "\""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_may_hold_what_separates_the_parts() {
        let (calls, rest) = modules(r#"module.a["x].\"\\"].module.b[0].t.n"#).unwrap();
        let keys: Vec<_> = calls.iter().map(|call| call.key.as_deref().unwrap()).collect();
        assert_eq!((keys, rest), (vec![&*quoted(r#"x]."\"#), "0"], "t.n"));
        assert_eq!(modules("module.a[0"), None);
    }

    #[test]
    fn providers_of_every_version_are_read() {
        for (text, source, place) in [
            (r#"provider["registry.terraform.io/hashicorp/aws"]"#, "hashicorp/aws", 0),
            (r#"module.a.provider["registry.terraform.io/acme/aws"].east"#, "acme/aws", 2),
            (r#"provider["registry.opentofu.org/hashicorp/aws"].by_region["eu"]"#, "hashicorp/aws", 1),
            ("provider.aws.east", "-/aws", 1),
        ] {
            let block = ProviderBlock::parse(text).unwrap();
            assert_eq!(format!("{}/{}", block.source.namespace, block.source.name), source);
            assert_eq!(block.place.len(), place);
        }
    }
}
