//! The names declared in one namespace of an SDK.
//!
//! One thing often declares several names: in Go, the type `Rim` is also `RimArgs`, and `RimArray` if some list holds
//! it. It claims them together, as `Rim` with the endings `" Args Array"`. A type `RimArray` then finds its name taken,
//! and gets the first of its suffixes that frees all of its own: `RimArrayType`.

use std::borrow::Cow;

use ahash::HashMap;

/// What one name is declared with, separated by spaces: `" Args State"` is `X`, `XArgs` and `XState`.
pub type Endings<'a> = &'a str;

/// A name that declares nothing but itself.
pub const ALONE: Endings = "";

/// Every ending is a run of these words.
const WORDS: [&str; 11] =
    ["Args", "Array", "Dict", "Get", "Input", "Invoke", "Map", "Output", "Ptr", "Result", "State"];

/// Two names can only meet if they are equal once trailing [`WORDS`] are cut off. So the scope files each under that
/// stem, and compares endings only where a stem is shared: a large provider declares a million names.
#[derive(Default)]
pub struct Scope<'a>(HashMap<Cow<'a, str>, Vec<(Cow<'a, str>, Endings<'a>)>>);

impl<'a> Scope<'a> {
    pub fn reserving(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut scope = Self::default();
        names.into_iter().for_each(|name| scope.take(name, ALONE));
        scope
    }

    pub fn is_free(&self, name: &str, endings: Endings) -> bool {
        let [stem, tail] = split(name);
        self.0.get(stem).into_iter().flatten().all(|(other_tail, other_endings)| {
            let meets = |ours: &str, theirs: &str| {
                tail.len() + ours.len() == other_tail.len() + theirs.len()
                    && tail.bytes().chain(ours.bytes()).eq(other_tail.bytes().chain(theirs.bytes()))
            };
            !endings.split(' ').any(|ours| other_endings.split(' ').any(|theirs| meets(ours, theirs)))
        })
    }

    pub fn take(&mut self, name: impl Into<Cow<'a, str>>, endings: Endings<'a>) {
        debug_assert!(endings.split(' ').all(|ending| split(ending)[0].is_empty()), "`{endings}` has a new word");
        let [stem, tail] = match name.into() {
            Cow::Borrowed(name) => split(name).map(Cow::Borrowed),
            Cow::Owned(name) => split(&name).map(|part| part.to_owned().into()),
        };
        self.0.entry(stem).or_insert_with(|| Vec::with_capacity(1)).push((tail, endings));
    }

    /// Takes the name that [`first_free`] finds for all the endings.
    pub fn claim<'n: 'a>(&mut self, name: Cow<'n, str>, suffixes: &[&str], endings: Endings<'a>) -> Cow<'n, str> {
        let name = first_free(name, suffixes, |name| self.is_free(name, endings));
        self.take(name.clone(), endings);
        name
    }

    /// Takes one name, with `_` appended until it is free.
    pub fn claim_alone<'n: 'a>(&mut self, name: Cow<'n, str>) -> Cow<'n, str> {
        self.claim(name, &["_"], ALONE)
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
