//! Plurals and singulars as the official bridge makes them. Its mistakes are published names, so they are ours too.

const INVARIANT_ENDINGS: &[&str] =
    &["media", "nese", "rese", "lese", "mese", "deer", "fish", "measles", "ois", "pox", "sheep"];
const INVARIANT_WORDS: &[&str] =
    &["information", "equipment", "series", "species", "news", "chassis", "nexus", "headquarters"];
const IRREGULAR_WORDS: &[(&str, &str)] = &[
    ("atlas", "atlases"),
    ("cookie", "cookies"),
    ("curve", "curves"),
    ("foot", "feet"),
    ("genie", "genies"),
    ("genus", "genera"),
    ("hero", "heroes"),
    ("money", "monies"),
    ("niche", "niches"),
    ("ox", "oxen"),
    ("wave", "waves"),
];
const LATIN_STEMS: &[&str] =
    &["alumn", "bacill", "cact", "foc", "fung", "nucle", "radi", "stimul", "syllab", "termin", "vir"];

/// A name beside its lower-case form, which the rules match.
struct Word<'a> {
    text: &'a str,
    lower: String,
}

impl<'a> Word<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, lower: text.to_ascii_lowercase() }
    }

    fn ends(&self, endings: &[&str]) -> bool {
        endings.iter().any(|ending| self.lower.ends_with(ending))
    }

    /// Whether it ends in one of `stems` and then `ending`.
    fn ends_after(&self, stems: &[&str], ending: &str) -> bool {
        self.lower.strip_suffix(ending).is_some_and(|rest| stems.iter().any(|stem| rest.ends_with(stem)))
    }

    /// Whether it ends in `ending`, after a character that is none of `letters`.
    fn ends_after_other(&self, letters: &str, ending: &str) -> bool {
        self.lower.strip_suffix(ending).and_then(|rest| rest.chars().last()).is_some_and(|c| !letters.contains(c))
    }

    fn ends_after_consonant(&self, ending: &str) -> bool {
        self.ends_after_other("aeiouy", ending) || self.ends_after(&["qu"], ending)
    }

    fn is_invariant(&self) -> bool {
        self.ends(INVARIANT_ENDINGS) || INVARIANT_WORDS.contains(&self.lower.as_str())
    }

    /// Drops `cut` bytes from the end, and adds `ending`.
    fn with(&self, (cut, ending): (usize, &str)) -> String {
        format!("{}{ending}", &self.text[..self.text.len() - cut])
    }

    /// Another word with the same first letter, whose case is kept.
    fn replaced_by(&self, other: &str) -> String {
        self.with((self.text.len() - 1, &other[1..]))
    }
}

pub fn plural(name: &str) -> String {
    let word = Word::new(name);
    if let Some((_, plural)) = IRREGULAR_WORDS.iter().find(|(singular, _)| *singular == word.lower) {
        return word.replaced_by(plural);
    }
    word.with(match () {
        () if name.is_empty() || word.is_invariant() => (0, ""),
        () if word.ends(&["status"]) => (0, "es"),
        () if word.ends(&["quiz"]) => (0, "zes"),
        () if word.ends(&["mouse", "louse"]) => (4, "ice"),
        () if ["ix", "ex"].iter().any(|ending| word.ends_after(&["matr", "vert", "ind"], ending)) => (2, "ices"),
        () if word.ends(&["x", "ch", "ss", "sh"]) => (0, "es"),
        () if word.ends_after_consonant("y") => (1, "ies"),
        // The bridge deletes this ending, and so loses a list that is called just `hive`.
        () if word.ends(&["hive"]) && name.trim_start_matches('_').len() > 4 => (4, ""),
        () if word.ends_after_other("f", "fe") => (2, "ves"),
        () if word.ends(&["lf", "rf", "ef"]) => (1, "ves"),
        () if word.ends(&["sis"]) => (3, "ses"),
        () if word.ends(&["tum", "ium"]) => (2, "a"),
        () if word.ends(&["person"]) => (5, "eople"),
        () if word.ends(&["man"]) => (2, "en"),
        () if word.ends(&["child"]) => (0, "ren"),
        () if word.ends(&["buffalo", "tomato"]) => (0, "es"),
        () if word.ends_after(LATIN_STEMS, "us") => (2, "i"),
        () if word.ends(&["us", "alias"]) => (0, "es"),
        () if word.ends(&["axis", "crisis", "testis"]) => (2, "es"),
        () if name.ends_with('s') => (0, ""),
        () => (0, "s"),
    })
}

pub fn singular(name: &str) -> String {
    let word = Word::new(name);
    if let Some((singular, _)) = IRREGULAR_WORDS.iter().find(|(_, plural)| *plural == word.lower) {
        return word.replaced_by(singular);
    }
    let tax = ["faxes", "taxes", "waxes"].iter().filter_map(|tax| word.lower.find(tax)).min();
    word.with(match () {
        () if word.is_invariant() || word.ends(&["ss", "alias"]) => (0, ""),
        () if word.ends(&["statuses", "aliases"]) => (2, ""),
        () if word.ends(&["menus"]) => (1, ""),
        () if word.ends(&["quizzes"]) => (3, ""),
        () if word.ends(&["matrices"]) => (4, "ix"),
        () if word.ends(&["vertices", "indices"]) => (4, "ex"),
        () if word.ends_after(LATIN_STEMS, "i") || word.ends(&["virii"]) => (1, "us"),
        () if tax.is_some() => {
            return tax.map(|at| format!("{}{}", &name[..at + 3], &name[at + 5..])).unwrap_or_default();
        }
        () if word.ends(&["crises", "axes", "testes"]) => (2, "is"),
        () if word.ends(&["shoes", "slaves", "caches", "movies", "tives"]) || name.ends_with("ouses") => (1, ""),
        () if word.ends(&["oes", "xes", "ches", "sses", "shes"]) => (2, ""),
        () if name.ends_with("uses") && word.ends_after_other("a", "uses") => (2, ""),
        () if word.ends(&["mice", "lice"]) => (3, "ouse"),
        () if word.ends(&["series", "news"]) => (0, ""),
        () if word.ends_after_consonant("ies") => (3, "y"),
        () if word.ends(&["lves", "rves", "eves"]) => (3, "f"),
        () if word.ends_after_other("fo", "ves") => (3, "fe"),
        () if word.ends(&["analyses", "diagnoses", "prognoses", "synopses", "theses"]) || word.lower == "bases" => {
            (2, "is")
        }
        () if word.ends(&["ta", "ia"]) => (1, "um"),
        () if word.ends(&["people"]) => (5, "erson"),
        () if word.ends(&["men"]) => (2, "an"),
        () if word.ends(&["children"]) => (3, ""),
        () if name.ends_with("us") && !name.ends_with("eaus") => (0, ""),
        () if word.ends(&["s"]) => (1, ""),
        () => (0, ""),
    })
}
