//! Spelling: Terraform names to Pulumi names. Nothing is ever lower-cased, which rules out a casing library.

use std::borrow::Cow;
use std::collections::HashMap;

const DIGIT_WORDS: [&str; 10] = ["Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"];

/// C# refuses a type whose name, with its namespace and the SDK's suffixes, passes 1,023 bytes.
const MAX_TYPE_NAME: usize = 800;

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Whether a property can have this name in every language.
pub fn is_property_name(name: &str) -> bool {
    matches!(portable(name), Cow::Borrowed(_))
}

/// The name with only ASCII letters, digits, `_` and `-`, and at least one letter or digit.
///
/// Other letters are spelled as their code, so that names in other scripts stay apart. Anything else separates words.
pub fn portable(name: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    if name.chars().all(plain) && name.contains(char::is_alphanumeric) && !name.starts_with('-') {
        return Cow::Borrowed(name);
    }
    let mut out = String::new();
    for c in name.chars() {
        match c {
            _ if plain(c) => out.push(c),
            _ if c.is_alphanumeric() => out.push_str(&format!("u{:04x}", u32::from(c))),
            _ => out.push('_'),
        }
    }
    Cow::Owned(match out.trim_matches(['_', '-']) {
        "" => "unnamed".to_owned(),
        words => words.to_owned(),
    })
}

/// `s3_bucket` to `s3Bucket`. Leading underscores stay, and a trailing run leaves one.
pub fn camel(name: &str) -> String {
    let words = name.trim_start_matches('_');
    let mut out = String::with_capacity(name.len());
    out.push_str(&name[..name.len() - words.len()]);
    let mut after_underscore = false;
    for c in words.chars() {
        if c != '_' {
            out.push(if after_underscore { c.to_ascii_uppercase() } else { c });
        }
        after_underscore = c == '_';
    }
    if after_underscore {
        out.push('_');
    }
    out
}

/// `ec2_v2` to `Ec2V2`.
pub fn pascal(name: &str) -> String {
    name.split(['_', '-']).map(upper_first).collect()
}

pub fn upper_first(name: &str) -> Cow<'_, str> {
    let mut name = Cow::Borrowed(name);
    if name.starts_with(|c: char| c.is_ascii_lowercase()) {
        name.to_mut()[..1].make_ascii_uppercase();
    }
    name
}

pub fn lower_first(name: &str) -> String {
    let mut name = name.to_owned();
    name.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
    name
}

/// `3des` to `ThreeDes`.
pub fn spell_leading_digit(name: &str) -> String {
    match name.chars().next().and_then(|c| c.to_digit(10)) {
        Some(digit) => format!("{}{}", DIGIT_WORDS[digit as usize], upper_first(&name[1..])),
        None => name.to_owned(),
    }
}

/// The name of a nested type: its parent's, then `property` with its first letter, and any after a `-`, in upper case.
pub fn nested_type(parent: &str, property: &str) -> String {
    let mut name = String::with_capacity(parent.len() + property.len());
    name.push_str(parent);
    // The types of configuration have no parent, and are named as their variable.
    let mut capital = !parent.is_empty();
    for c in property.chars() {
        match c {
            '-' => capital = true,
            _ if capital && c.is_ascii_alphabetic() => {
                name.push(c.to_ascii_uppercase());
                capital = false;
            }
            _ => name.push(c),
        }
    }
    if parent.is_empty() { spell_leading_digit(&name) } else { within_limit(name) }
}

fn within_limit(name: String) -> String {
    if name.len() <= MAX_TYPE_NAME {
        return name;
    }
    format!("{}_{}", &name[..MAX_TYPE_NAME - 17], &blake3::hash(name.as_bytes()).to_hex()[..16])
}

/// The first of `nameV2`, `nameV3` and so on that is free.
pub fn versioned(name: &str, is_free: impl Fn(&str) -> bool) -> String {
    (2_usize..).map(|version| format!("{name}V{version}")).find(|candidate| is_free(candidate)).unwrap_or_default()
}

/// [`versioned`] for many names. It goes on where it last stopped, so a name that was not free must stay so.
#[derive(Default)]
pub struct Versions(HashMap<String, usize>);

impl Versions {
    /// `key` is the same for all names that compete for the same versions.
    pub fn next(&mut self, key: String, name: &str, is_free: impl Fn(&str) -> bool) -> String {
        let version = self.0.entry(key).or_insert(1);
        loop {
            *version += 1;
            let candidate = format!("{name}V{version}");
            if is_free(&candidate) {
                return candidate;
            }
        }
    }
}

/// Pulumi refuses a property whose name has no letter.
pub fn has_letter(name: &str) -> bool {
    name.contains(|c: char| c.is_ascii_alphabetic())
}
