//! Names for the variables of a program.

use ahash::{HashMap, HashSet};
use heck::{ToLowerCamelCase, ToSnakeCase};

use super::{Bound, Program, Step};
use crate::model::upper_first;

/// How a language joins the words of a variable.
#[derive(Clone, Copy)]
pub enum Case {
    Camel,
    Snake,
}

impl Case {
    /// The ASCII words of any text, with a letter first.
    fn spell(self, text: &str) -> String {
        // Nearly every label is in lower case with `_` or `-` between its words, and needs no search for them.
        let is_plain = |word: &str| {
            word.starts_with(|c: char| c.is_ascii_lowercase())
                && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
        };
        if text.split(['_', '-']).all(is_plain) {
            let words = text.split(['_', '-']).enumerate();
            return match self {
                Self::Camel => words.map(|(at, word)| if at == 0 { word.into() } else { upper_first(word) }).collect(),
                Self::Snake => text.replace('-', "_"),
            };
        }
        let mut words = text.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if !words.trim_start_matches('_').starts_with(|c: char| c.is_ascii_alphabetic()) {
            words.insert_str(0, "item_");
        }
        match self {
            Self::Camel => words.to_lower_camel_case(),
            Self::Snake => words.to_snake_case(),
        }
    }
}

/// Hands out the distinct names of one program.
pub struct Variables {
    case: Case,
    is_reserved: fn(&str) -> bool,
    taken: HashSet<String>,
    /// The last number given to each name, so that many alike take linear time.
    numbers: HashMap<String, usize>,
}

impl Variables {
    pub fn new(case: Case, is_reserved: fn(&str) -> bool) -> Self {
        Self { case, is_reserved, taken: HashSet::default(), numbers: HashMap::default() }
    }

    /// A name of `words`; if that is not free, with `kind` after them, and then with a number.
    pub fn claim(&mut self, words: &str, kind: &str) -> String {
        let name = self.case.spell(words);
        if self.take(&name) {
            return name;
        }
        let stem = self.case.spell(&format!("{words}_{kind}"));
        let mut name = stem.clone();
        while !self.take(&name) {
            let number = self.numbers.entry(stem.clone()).or_insert(1);
            *number += 1;
            name = format!("{stem}{number}");
        }
        name
    }

    /// Takes exactly this name, if it is free.
    pub fn take(&mut self, name: &str) -> bool {
        !(self.is_reserved)(name) && self.taken.insert(name.to_owned())
    }

    pub fn of_config(&mut self, program: &Program) -> Vec<String> {
        program.config.iter().map(|config| self.claim(&config.key, "value")).collect()
    }

    /// Steps that share a name all get their type's name after it: `exampleRole`, `exampleUser`.
    pub fn of_steps(&mut self, bound: Bound) -> Vec<String> {
        let mut counts: HashMap<&str, usize> = HashMap::default();
        bound.program.steps.iter().for_each(|step| *counts.entry(&step.name).or_default() += 1);
        let name = |step: &Step| {
            let kind = bound.token(step).name.as_str();
            let kind = kind.strip_prefix("get").filter(|_| step.is_call()).unwrap_or(kind);
            if counts[step.name.as_str()] == 1 {
                self.claim(&step.name, kind)
            } else {
                self.claim(&format!("{}_{kind}", step.name), if step.is_call() { "result" } else { "" })
            }
        };
        bound.program.steps.iter().map(name).collect()
    }
}
