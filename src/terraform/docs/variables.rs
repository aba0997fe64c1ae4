//! Finds the environment variables that upstream's text gives for the provider's settings.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::Page;
use super::markdown::code_words;
use crate::terraform::Block;

const MAX_PER_SETTING: usize = 8;

static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)\b(?:[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|[A-Z][A-Z0-9]{4,}`)").expect("a valid pattern")
});

/// The variables in those sentences of a setting's description that say where its value may come from.
pub fn variables_in(description: &str) -> Vec<String> {
    let is_about_source = |sentence: &&str| {
        let words = sentence.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
        let says = |words_of_source: &[&str]| words_of_source.iter().any(|word| words.contains(word));
        says(&["environment variable", "env var", "env variable"])
            && says(&[
                "via", "from", "default", "using", "with", "through", "can be", "may be", "also", "use", "by ", "(env",
            ])
            && !says(&["will be set", "is ignored"])
    };
    let sentences = description.split(". ").flat_map(|text| text.split(".\n")).filter(is_about_source);
    let mut found = Vec::new();
    sentences.for_each(|sentence| add(&mut found, sentence));
    found
}

fn add(found: &mut Vec<String>, text: &str) {
    for name in VARIABLE.find_iter(text).map(|name| name.as_str().trim_end_matches('`')) {
        if found.len() < MAX_PER_SETTING && !found.iter().any(|known| known == name) {
            found.push(name.to_owned());
        }
    }
}

/// The variables by setting: from its description on the provider's page, and from tables that pair the two.
pub fn of_settings(text: &str, page: &Page, settings: &Block) -> BTreeMap<String, Vec<String>> {
    let mut variables: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (block, properties) in &page.blocks {
        for (name, description) in properties {
            let path = if block.is_empty() { name.clone() } else { format!("{block}.{name}") };
            variables.insert(path, variables_in(description));
        }
    }
    // The column of variables in the table that is being read.
    let mut column = None;
    for line in text.lines() {
        let cells: Vec<_> = line.split('|').collect();
        match column {
            _ if cells.len() < 2 => column = None,
            None => column = cells.iter().position(|cell| cell.to_lowercase().contains("environment variable")),
            Some(column) => {
                let setting = code_words(line).find(|word| settings.attributes.get(word).is_some());
                if let (Some(setting), Some(cell)) = (setting, cells.get(column)) {
                    add(variables.entry(setting.to_owned()).or_default(), cell);
                }
            }
        }
    }
    variables.retain(|_, names| !names.is_empty());
    variables
}
