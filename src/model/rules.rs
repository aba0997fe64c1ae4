//! Finds the overrides that apply to an entity or a property, and the ones that apply to nothing.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use wildmatch::WildMatch;

use super::Field;
use crate::error::Error;
use crate::project::{ConfigFile, EntityOverride, PropertyOverride, Section};

/// A name or a path, which may hold wildcards.
struct Pattern<'a> {
    text: &'a str,
    wild: Option<WildMatch>,
}

impl<'a> Pattern<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, wild: text.contains('*').then(|| WildMatch::new(text)) }
    }

    fn matches(&self, name: &str) -> bool {
        self.wild.as_ref().map_or(self.text == name, |wild| wild.matches(name))
    }

    /// Sorts an exact name after any pattern, and a pattern after those that spell out less.
    fn specificity(&self) -> (bool, usize) {
        (self.wild.is_none(), self.text.bytes().filter(|&byte| byte != b'*').count())
    }
}

pub struct PropertyRule<'a> {
    /// The keys that lead to it in the config.
    keys: Vec<&'a str>,
    pattern: Pattern<'a>,
    /// Whether it names one property of one entity. Only then is a key that does not fit the property an error.
    pub exact: bool,
    pub values: &'a PropertyOverride,
    used: AtomicBool,
    /// Why an exact rule cannot apply to its property.
    misfit: OnceLock<Error>,
}

impl PropertyRule<'_> {
    pub fn matches(&self, path: &str) -> bool {
        self.pattern.matches(path)
    }

    pub fn mark_used(&self) {
        self.used.store(true, Ordering::Relaxed);
    }

    pub fn mark_misfit(&self, error: impl FnOnce() -> Error) {
        self.misfit.get_or_init(error);
    }

    pub fn place(&self, config: &ConfigFile, key: &str) -> String {
        config.place(&[self.keys.as_slice(), &[key]].concat())
    }
}

struct EntityRule<'a> {
    pattern: Pattern<'a>,
    values: Option<&'a EntityOverride>,
    properties: Vec<PropertyRule<'a>>,
}

/// The overrides of one section, the least specific first.
pub struct Rules<'a> {
    config: &'a ConfigFile,
    section: Section,
    entities: Vec<EntityRule<'a>>,
}

impl<'a> Rules<'a> {
    pub fn new(config: &'a ConfigFile, section: Section) -> Self {
        let rule = |keys: &[&'a str], name, values, properties: &'a BTreeMap<String, PropertyOverride>| {
            let pattern = Pattern::new(name);
            let mut properties: Vec<_> = (properties.iter())
                .map(|(path, values)| PropertyRule {
                    keys: [keys, &["properties", path]].concat(),
                    pattern: Pattern::new(path),
                    exact: pattern.wild.is_none() && !path.contains('*'),
                    values,
                    used: AtomicBool::new(false),
                    misfit: OnceLock::new(),
                })
                .collect();
            properties.sort_by_key(|rule| rule.pattern.specificity());
            EntityRule { pattern, values, properties }
        };
        let table = |entities: &'a BTreeMap<String, EntityOverride>| {
            let rules = entities.iter();
            rules.map(|(name, values)| rule(&[section.key(), name], name, Some(values), &values.properties)).collect()
        };
        let mut entities: Vec<_> = match section {
            Section::Provider => vec![rule(&[section.key()], "", None, &config.provider.properties)],
            Section::Resources => table(&config.resources),
            Section::DataSources => table(&config.data_sources),
            Section::Functions => table(&config.functions),
        };
        entities.sort_by_key(|rule| rule.pattern.specificity());
        Self { config, section, entities }
    }

    fn matching(&self, name: &str) -> impl DoubleEndedIterator<Item = &EntityRule<'a>> {
        self.entities.iter().filter(move |rule| rule.pattern.matches(name))
    }

    /// The entity's own keys, from every rule that matches it.
    pub fn entity(&self, name: &str) -> EntityOverride {
        let mut merged = EntityOverride::default();
        self.matching(name).filter_map(|rule| rule.values).for_each(|values| merged.overlay(values));
        merged
    }

    pub fn properties(&self, name: &str) -> Vec<&PropertyRule<'a>> {
        self.matching(name).flat_map(|rule| &rule.properties).collect()
    }

    /// Where the config sets `key` for the entity; `is_set` finds the key in a rule.
    pub fn place(&self, name: &str, key: &str, is_set: impl Fn(&EntityOverride) -> bool) -> String {
        let rule = self.matching(name).rfind(|rule| rule.values.is_some_and(&is_set));
        self.config.place(&[self.section.key(), rule.map_or(name, |rule| rule.pattern.text), key])
    }

    /// An error for each rule that names no entity, or has a key that its section cannot use.
    pub fn entity_faults<'n>(&self, names: impl Iterator<Item = &'n str> + Clone) -> Vec<Error> {
        let fault = |rule: &EntityRule| {
            let (section, text) = (self.section.key(), rule.pattern.text);
            if !names.clone().any(|name| rule.pattern.matches(name)) {
                let error = Error::new(format!("no {} matches `{text}`", self.section.noun()))
                    .at(self.config.place(&[section, text]))
                    .nearest(text, names.clone());
                return Some(error.hint("use its Terraform name, or delete the override if upstream removed it"));
            }
            let key = rule.values?.resource_only_key().filter(|_| self.section != Section::Resources)?;
            let error = Error::new(format!("`{key}` applies only to resources"));
            Some(error.at(self.config.place(&[section, text, key])).hint("delete it"))
        };
        self.entities.iter().filter_map(fault).collect()
    }

    /// An error for each property rule that no property used. `built` has every entity's name, with a path in it and
    /// the fields there.
    pub fn property_faults<'e>(
        &self,
        built: impl Iterator<Item = (&'e str, &'e str, &'e [Field])> + Clone,
    ) -> Vec<Error> {
        let mut faults = Vec::new();
        for entity in &self.entities {
            let unused: Vec<_> = entity.properties.iter().filter(|rule| !rule.used.load(Ordering::Relaxed)).collect();
            let mut owners = built.clone().filter(|(name, ..)| entity.pattern.matches(name)).peekable();
            // With no owner, all that the table matches is excluded, or the table itself is a fault.
            if unused.is_empty() || owners.peek().is_none() {
                continue;
            }
            let mut paths = Vec::new();
            owners.for_each(|(_, path, fields)| collect_paths(path, fields, &mut paths));
            faults.extend(unused.into_iter().map(|rule| self.why_unused(entity, rule, &paths)));
        }
        faults
    }

    fn why_unused(&self, entity: &EntityRule, rule: &PropertyRule, paths: &[String]) -> Error {
        if let Some(misfit) = rule.misfit.get() {
            return misfit.clone();
        }
        let text = rule.pattern.text;
        let owner = match entity.pattern.text {
            "" => "the provider".to_owned(),
            name => format!("`{name}`"),
        };
        let error = if paths.iter().any(|path| rule.matches(path)) {
            Error::new(format!("no property of {owner} that matches `{text}` can take these keys"))
                .hint("`type` needs a number, `max-items-one` a list or set, `env` and `default` a plain input")
        } else {
            Error::new(format!("no property of {owner} matches `{text}`"))
                .nearest(text, paths.iter().map(String::as_str))
                .hint("use its Terraform path, or delete the override if upstream removed it")
        };
        error.at(self.config.place(&rule.keys))
    }
}

fn collect_paths(parent: &str, fields: &[Field], paths: &mut Vec<String>) {
    for field in fields {
        let path = join(parent, &field.terraform_name);
        if let Some(object) = field.shape.object() {
            collect_paths(&path, &object.fields, paths);
        }
        paths.push(path);
    }
}

/// The dotted path of a property.
pub fn join(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { [parent, ".", name].concat() }
}
