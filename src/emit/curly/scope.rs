//! The names declared in one Go package or C# namespace.

use std::borrow::Cow;

use ahash::HashMap;

/// The endings with which one name is declared, separated by spaces: `" Args State"` is `X`, `XArgs` and `XState`.
pub type Family<'a> = &'a str;

/// Every ending of a family is a run of these words.
const WORDS: [&str; 10] = ["Args", "Array", "Get", "Input", "Invoke", "Map", "Output", "Ptr", "Result", "State"];

/// Two families can only meet if their names are equal once trailing [`WORDS`] are cut off. So the scope files each
/// under that stem, and spells out a family only where a stem is shared: a large provider declares a million names.
#[derive(Default)]
pub struct Scope<'a>(HashMap<Cow<'a, str>, Vec<(Cow<'a, str>, Family<'a>)>>);

impl<'a> Scope<'a> {
    pub fn is_free(&self, name: &str, family: Family) -> bool {
        let [stem, tail] = split(name);
        self.0.get(stem).into_iter().flatten().all(|(other_tail, other_family)| {
            let ours = spelled(tail, family);
            !spelled(other_tail, other_family).iter().any(|theirs| ours.contains(theirs))
        })
    }

    pub fn take(&mut self, name: impl Into<Cow<'a, str>>, family: Family<'a>) {
        let [stem, tail] = match name.into() {
            Cow::Borrowed(name) => split(name).map(Cow::Borrowed),
            Cow::Owned(name) => split(&name).map(|part| part.to_owned().into()),
        };
        self.0.entry(stem).or_insert_with(|| Vec::with_capacity(1)).push((tail, family));
    }

    /// Takes the name that [`first_free`] finds for the whole family.
    pub fn claim<'n: 'a>(&mut self, name: Cow<'n, str>, suffixes: &[&str], family: Family<'a>) -> Cow<'n, str> {
        let name = first_free(name, suffixes, |name| self.is_free(name, family));
        self.take(name.clone(), family);
        name
    }
}

/// The name itself if it is free, or else with the first suffix that makes it so. The last suffix is repeated.
pub fn first_free<'n>(name: Cow<'n, str>, suffixes: &[&str], is_free: impl Fn(&str) -> bool) -> Cow<'n, str> {
    if is_free(&name) {
        return name;
    }
    let mut candidate = String::new();
    for suffix in suffixes {
        candidate = format!("{name}{suffix}");
        if is_free(&candidate) {
            break;
        }
    }
    while !is_free(&candidate) {
        candidate.push_str(suffixes[suffixes.len() - 1]);
    }
    Cow::Owned(candidate)
}

fn split(name: &str) -> [&str; 2] {
    let mut stem = name;
    while let Some(shorter) = WORDS.iter().find_map(|word| stem.strip_suffix(word)) {
        stem = shorter;
    }
    name.split_at(stem.len()).into()
}

fn spelled(tail: &str, family: Family) -> Vec<String> {
    family.split(' ').map(|ending| format!("{tail}{ending}")).collect()
}
