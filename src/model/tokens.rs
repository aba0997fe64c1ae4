//! The tokens of resources and functions, no two equal but for case.

use std::collections::HashMap;

use super::Section;
use super::Token;
use super::names::{Versions, is_identifier, lower_first, pascal, portable, spell_leading_digit};
use super::rules::Rules;
use crate::error::{Error, Result};
use crate::project::{ConfigFile, EntityOverride, KeptEntity};
use crate::terraform::{Block, Named, Provider, Schema};

/// Folders and namespaces that the SDKs or their toolchains use for themselves.
const RESERVED_MODULES: &[&str] = &[
    "bin",
    Token::CONFIG,
    "inputs",
    "internal",
    "main",
    "obj",
    "outputs",
    "provider",
    "pulumi",
    "testdata",
    "types",
    "utilities",
    "vendor",
];
const MAX_MODULE: usize = 48;

impl Token {
    pub fn new(package: &str, module: &str, name: &str) -> Self {
        Self::with_file(package, module, &lower_first(name), name)
    }

    pub(super) fn with_file(package: &str, module: &str, file: &str, name: &str) -> Self {
        Self {
            text: [package, ":", module, "/", file, ":", name].concat(),
            module: module.to_owned(),
            name: name.to_owned(),
        }
    }

    /// Reads a token of `package` that every SDK can use.
    pub fn parse(package: &str, text: &str) -> Option<Self> {
        let (middle, name) = text.strip_prefix(package)?.strip_prefix(':')?.split_once(':')?;
        let (module, file) = middle.rsplit_once('/')?;
        let valid = is_module(module) && is_identifier(file) && is_identifier(name) && name != "pulumi";
        valid.then(|| Self::with_file(package, module, file, name))
    }

    /// What must differ between two tokens for their files to differ on every file system.
    fn key(&self) -> String {
        format!("{}:{}", self.module, self.name).to_ascii_lowercase()
    }
}

pub fn is_module(name: &str) -> bool {
    [Token::ROOT, Token::CONFIG].contains(&name) || (name.len() <= MAX_MODULE && name.split('/').all(is_level))
}

fn is_level(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_alphanumeric())
        // Pulumi takes any module that starts with `index` for the root.
        && !lower.starts_with(Token::ROOT)
        && !RESERVED_MODULES.contains(&lower.as_str())
}

fn module_error(name: &str) -> Error {
    Error::new(format!("`{name}` cannot be a module")).hint(format!(
        "use a lower-case letter, then letters and digits, and `/` between levels; do not start with `index`, and avoid {}",
        RESERVED_MODULES.join(", ")
    ))
}

/// The text that the provider's names start with: what all resources have before their first `_`, or else its type.
pub fn prefix(provider: &Provider) -> &str {
    let mut starts = provider.resources.names().map(|name| name.split_once('_').map(|(start, _)| start));
    let first = starts.next().flatten().filter(|first| !first.is_empty());
    first.filter(|_| starts.all(|start| start == first)).unwrap_or(&provider.address.name)
}

/// The name without the prefix, unless it lacks it or nothing would be left.
pub fn short_name<'a>(prefix: &str, name: &'a str) -> &'a str {
    let rest = name.strip_prefix(prefix).map(|rest| rest.trim_start_matches('_'));
    rest.filter(|rest| rest.contains(char::is_alphanumeric)).unwrap_or(name)
}

/// A resource or data source that is to be in the package.
#[derive(Clone)]
pub struct Entry<'a> {
    pub terraform_name: &'a str,
    pub block: &'a Block,
    pub settings: EntityOverride,
    pub kept: Option<&'a KeptEntity>,
    pub token: Token,
    pub aliases: Vec<String>,
    /// For a deprecated copy, the token of its original.
    pub original: Option<Token>,
}

pub struct Tokens<'a> {
    pub config: &'a ConfigFile,
    pub prefix: &'a str,
    pub section: Section,
    pub rules: &'a Rules<'a>,
    /// All of the section, the excluded too.
    pub schemas: &'a Named<Schema>,
}

#[derive(Default)]
struct Taken<'n> {
    /// Who holds each token, by its [`Token::key`]: the index of the section, and the Terraform name.
    holders: HashMap<String, (usize, &'n str)>,
    versions: Versions,
}

/// Gives each entry its token and aliases. Pulumi wants resources and functions apart too, so they are named together.
pub fn assign(sections: &mut [(Tokens, &mut Vec<Entry>)], renames: &mut Vec<String>) -> Result<()> {
    // The config's tokens are claimed first, then the lock's, then the rest in Terraform's order.
    let mut wishes = Vec::new();
    for (section, (tokens, entries)) in sections.iter().enumerate() {
        for (index, entry) in entries.iter().enumerate() {
            wishes.push((tokens.wanted(entry)?, section, index));
        }
    }
    wishes.sort_by_key(|((rank, _), ..)| *rank);

    let mut taken = Taken::default();
    for ((rank, wanted), section, index) in wishes {
        let (tokens, name) = (&sections[section].0, sections[section].1[index].terraform_name);
        let holder = taken.holders.get(&wanted.key()).copied();
        if let Some((holder_section, holder)) = holder {
            // Moving a published name aside for an override would be a silent rename.
            sections[holder_section].0.refuse_stated(&wanted, holder, name)?;
        }
        let token = tokens.claim(wanted.clone(), (section, name), &mut taken);
        let reason = match holder {
            Some((_, holder)) => Some(format!("`{}` has `{}`, ignoring case", holder.escape_debug(), wanted.name)),
            None => (rank == Rank::Default && tokens.section != Section::Functions && !name.starts_with(tokens.prefix))
                .then(|| format!("it lacks the prefix `{}`", tokens.prefix.escape_debug())),
        };
        let (noun, shown) = (tokens.section.noun(), name.escape_debug());
        renames.extend(reason.map(|reason| format!("The {noun} `{shown}` is named `{}`: {reason}.", token.name)));
        sections[section].1[index].token = token;
    }

    for (tokens, entries) in sections {
        if tokens.section == Section::Resources {
            tokens.alias(entries)?;
        }
        tokens.copy(entries, &mut taken)?;
        entries.sort_by(|a, b| a.token.text.cmp(&b.token.text));
    }
    Ok(())
}

impl Tokens<'_> {
    /// The token that each name would have with no config and no lock.
    fn defaults(&self) -> HashMap<&str, String> {
        let mut taken = Taken::default();
        let default = |name| {
            let class = self.class_name(short_name(self.prefix, name), true);
            (name, self.claim(Token::new(&self.config.package.name, Token::ROOT, &class), (0, name), &mut taken).text)
        };
        self.schemas.names().map(default).collect()
    }

    /// Takes the token, or the first versioned one that is free.
    fn claim<'n>(&self, mut token: Token, owner: (usize, &'n str), taken: &mut Taken<'n>) -> Token {
        let renamed = |name: &str| Token::new(&self.config.package.name, &token.module, name);
        let Taken { holders, versions } = taken;
        if holders.contains_key(&token.key()) {
            let is_free = |name: &str| !holders.contains_key(&renamed(name).key());
            token = renamed(&versions.next(token.key(), &token.name, is_free));
        }
        holders.insert(token.key(), owner);
        token
    }

    /// An error if it is the config that gave `holder` the token that `other` wants.
    fn refuse_stated(&self, token: &Token, holder: &str, other: &str) -> Result<()> {
        let is_stated = |settings: &EntityOverride| settings.name.is_some() || settings.token.is_some();
        if !is_stated(&self.rules.entity(holder)) {
            return Ok(());
        }
        Err(Error::new(format!("`{holder}` and `{other}` would both be `{token}`, ignoring case"))
            .at(self.rules.place(holder, "name", is_stated))
            .hint("give one of them another `name` or `module`"))
    }

    fn wanted(&self, entry: &Entry) -> Result<(Rank, Token)> {
        let (package, name, settings) = (&self.config.package.name, entry.terraform_name, &entry.settings);
        let parse = |text: &str| self.parse(text);
        let example = if self.section == Section::Resources { "Bucket" } else { "getBucket" };
        if let Some(text) = &settings.token {
            return parse(text).map(|token| (Rank::Config, token)).ok_or_else(|| {
                Error::new(format!("`{text}` cannot be the token of `{name}`"))
                    .at(self.rules.place(name, "token", |settings| settings.token.is_some()))
                    .hint(format!("write it like `{}`", Token::new(package, "storage", example)))
            });
        }

        let (listed, short) = self.module(name);
        let module = settings.module.as_deref().unwrap_or(listed);
        if !is_module(module) {
            return Err(module_error(module).at(self.rules.place(name, "module", |settings| settings.module.is_some())));
        }
        if let Some(class) = &settings.name {
            return parse(&Token::new(package, module, class).text).map(|token| (Rank::Config, token)).ok_or_else(
                || {
                    Error::new(format!("`{class}` cannot be the name of `{name}`"))
                        .at(self.rules.place(name, "name", |settings| settings.name.is_some()))
                        .hint(format!("use letters and digits, like `{example}`; `Provider` is taken"))
                },
            );
        }
        let kept = entry.kept.and_then(|kept| parse(kept.token.as_ref()?)).filter(|token| token.module == module);
        Ok(match kept {
            Some(token) => (Rank::Lock, token),
            None => (Rank::Default, Token::new(package, module, &self.class_name(short, module == Token::ROOT))),
        })
    }

    /// The module whose prefix fits the most of `name`, and what is left of the name.
    fn module<'n>(&self, name: &'n str) -> (&str, &'n str) {
        if self.section == Section::Functions {
            return (Token::ROOT, name);
        }
        let short = short_name(self.prefix, name);
        let listed = self
            .config
            .modules
            .iter()
            .flat_map(|(module, prefixes)| prefixes.iter().map(move |prefix| (module, prefix)));
        let fits =
            listed.filter_map(|(module, prefix)| Some((module, prefix, self.after_module_prefix(prefix, name)?)));
        match fits.min_by_key(|(_, _, rest)| rest.len()) {
            Some((module, prefix, rest)) if prefix.ends_with('_') && rest.contains(char::is_alphanumeric) => {
                (module, rest)
            }
            Some((module, ..)) => (module, short),
            None => (Token::ROOT, short),
        }
    }

    /// A module's prefix may be written with or without the provider's.
    fn after_module_prefix<'n>(&self, prefix: &str, name: &'n str) -> Option<&'n str> {
        short_name(self.prefix, name).strip_prefix(prefix).or_else(|| name.strip_prefix(prefix))
    }

    fn class_name(&self, short: &str, in_root: bool) -> String {
        let name = pascal(&portable(short));
        match self.section {
            Section::Resources if in_root && name.eq_ignore_ascii_case("provider") => {
                pascal(&self.config.package.name) + &name
            }
            Section::Resources => spell_leading_digit(&name),
            Section::Functions if ["provider", "pulumi"].iter().any(|it| name.eq_ignore_ascii_case(it)) => {
                lower_first(&name) + "Function"
            }
            Section::Functions => lower_first(&spell_leading_digit(&name)),
            Section::DataSources | Section::Provider => format!("get{name}"),
        }
    }

    /// A resource that the config moved is also known by its default token, so that no stack replaces it.
    fn alias(&self, entries: &mut [Entry]) -> Result<()> {
        let defaults = self.defaults();
        let in_use: HashMap<String, &str> =
            entries.iter().map(|entry| (entry.token.text.clone(), entry.terraform_name)).collect();
        for entry in entries {
            let name = entry.terraform_name;
            let stated = entry.settings.aliases.iter().flatten();
            let is_token = |text: &str| {
                text.split(':').count() == 3 && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:".contains(c))
            };
            if let Some(bad) =
                stated.clone().find(|alias| !is_token(alias) || in_use.get(*alias).is_some_and(|user| *user != name))
            {
                return Err(Error::new(format!("`{bad}` cannot be an alias of `{name}`"))
                    .at(self.rules.place(name, "aliases", |settings| settings.aliases.is_some()))
                    .hint(format!("give a whole token that no other resource has, like `{}`", defaults[name])));
            }
            let kept = entry.kept.iter().flat_map(|kept| kept.aliases.iter().chain(&kept.token));
            let moved = !entry.token.is_root() || entry.settings.name.is_some() || entry.settings.token.is_some();
            let all = stated.chain(kept).chain(moved.then(|| &defaults[name]));
            entry.aliases = all.filter(|alias| is_token(alias) && !in_use.contains_key(*alias)).cloned().collect();
            entry.aliases.sort();
            entry.aliases.dedup();
        }
        Ok(())
    }

    /// Adds an entry for each of the config's `deprecated-tokens`.
    fn copy<'n>(&self, entries: &mut Vec<Entry<'n>>, taken: &mut Taken<'n>) -> Result<()> {
        let mut copies = Vec::new();
        for entry in entries.iter_mut() {
            let name = entry.terraform_name;
            for text in entry.settings.deprecated_tokens.clone().into_iter().flatten() {
                let token = self.parse(&text).filter(|token| taken.holders.insert(token.key(), (0, name)).is_none());
                let token = token.ok_or_else(|| {
                    Error::new(format!("`{text}` cannot be a deprecated token of `{name}`"))
                        .at(self
                            .rules
                            .place(name, "deprecated-tokens", |settings| settings.deprecated_tokens.is_some()))
                        .hint(format!("give a whole token that nothing else has, in the form of `{}`", entry.token))
                })?;
                copies.push(Entry { token, aliases: Vec::new(), original: Some(entry.token.clone()), ..entry.clone() });
                if !entry.aliases.contains(&text) {
                    entry.aliases.push(text);
                }
            }
        }
        entries.extend(copies);
        Ok(())
    }

    /// Reads a token that an entry of this section can have.
    fn parse(&self, text: &str) -> Option<Token> {
        Token::parse(&self.config.package.name, text).filter(|token| {
            let is_provider = token.is_root() && token.name.eq_ignore_ascii_case("provider");
            let is_class = token.name.starts_with(|c: char| c.is_ascii_uppercase());
            !is_provider && !token.name.starts_with('_') && (is_class || self.section != Section::Resources)
        })
    }

    /// Refuses a module whose name cannot be one.
    pub fn check_modules(&self) -> Result<()> {
        let bad = self.config.modules.keys().find(|module| !is_module(module));
        bad.map_or(Ok(()), |module| Err(module_error(module).at(self.config.place(&["modules", module]))))
    }

    /// An error for each prefix in `[modules]` that none of `names` starts with.
    pub fn prefix_faults(&self, names: &[&str]) -> Vec<Error> {
        let shorts = names.iter().map(|name| short_name(self.prefix, name));
        let starts = shorts.flat_map(|short| short.match_indices('_').map(|(end, _)| &short[..=end]).chain([short]));
        let prefixes = self.config.modules.iter().flat_map(|(module, all)| all.iter().map(move |one| (module, one)));
        prefixes
            .filter(|(_, prefix)| !names.iter().any(|name| self.after_module_prefix(prefix, name).is_some()))
            .map(|(module, prefix)| {
                Error::new(format!("no resource or data source starts with `{prefix}`"))
                    .at(self.config.place(&["modules", module]))
                    .nearest(short_name(self.prefix, prefix), starts.clone())
                    .hint("correct the prefix, or delete it if upstream removed all that it matched")
            })
            .collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Config,
    Lock,
    Default,
}
