//! All that is known of one property, and the one place that says which source wins.
//!
//! From the weakest to the strongest: upstream's schema, the facts that its executable told, the lock, the config.
//! Facts change a type only in a project with precise types. In any project they add to descriptions.

use std::sync::LazyLock;

use regex::Regex;

use super::members::Member;
use super::{EnumMember, enums};
use crate::project::{KeptProperty, Literal, NumberType, PropertyOverride};
use crate::terraform::Type;
use crate::terraform::facts::Fact;

/// A description lists at most this many allowed values.
const VALUES_SHOWN: usize = 30;

/// Words in the name of a number that may well pass 32 bits: amounts of data, and fine or absolute times.
const WIDE_WORDS: &str = "asn bytes epoch memory millis milliseconds ms nano nanos nanoseconds serial size \
    timestamp";
/// The same kinds of number, as a description gives them away.
static WIDE_PHRASES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\b(in bytes|of bytes|nanoseconds|epoch|unix time)").expect("the pattern is a constant")
});

pub struct Known<'a> {
    pub member: Member<'a>,
    pub fact: Option<&'a Fact>,
    pub kept: Option<&'a KeptProperty>,
    pub settings: PropertyOverride,
    /// Whether the project has precise types.
    pub precise: bool,
}

impl<'a> Known<'a> {
    /// The facts that may change a type.
    fn precise_fact(&self) -> Option<&'a Fact> {
        self.fact.filter(|_| self.precise)
    }

    /// Whether it is a list or set that becomes its one element.
    pub fn is_single(&self) -> bool {
        self.member.is_list() && self.settings.max_items_one.unwrap_or(self.is_single_without_config())
    }

    pub fn is_single_without_config(&self) -> bool {
        let has_limit = self.member.at_most_one() || self.precise_fact().is_some_and(|fact| fact.one_item);
        self.kept.and_then(|kept| kept.max_items_one).unwrap_or(has_limit)
    }

    /// What a number, or the numbers in a collection, are published as.
    pub fn number_type(&self) -> NumberType {
        let learnt = self.precise_fact().is_some_and(|fact| fact.integer && self.fits_32_bits(fact));
        // A kept integer cannot hold every default that the config may give.
        let kept = self.kept.and_then(|kept| kept.number_type).filter(|&kept| match kept {
            NumberType::Integer => self.default_is_integer(),
            NumberType::Number => true,
            NumberType::String => false,
        });
        self.settings.number_type.or(kept).unwrap_or(if learnt { NumberType::Integer } else { NumberType::Number })
    }

    /// Whether the config gives no default, or one of 32 bits.
    fn default_is_integer(&self) -> bool {
        match self.settings.default {
            Some(Literal::Integer(default)) => i32::try_from(default).is_ok(),
            ref other => other.is_none(),
        }
    }

    /// The members of the enum of a string input: the values that the provider accepts, and those that were published.
    pub fn enum_members(&self) -> Vec<EnumMember> {
        if !self.precise || self.member.leaf() != Some(&Type::String) {
            return Vec::new();
        }
        enums::members(self.fact.map_or(&[], |fact| &fact.values), self.kept.map(|kept| &kept.members))
    }

    /// Pulumi's `integer` has 32 bits in C# and Java. The provider's own limit decides; without one, the name does.
    fn fits_32_bits(&self, fact: &Fact) -> bool {
        let fits = |number: i64| i32::try_from(number).is_ok();
        let defaults_fit =
            fact.default.as_ref().is_none_or(|default| default.as_i64().is_some_and(fits)) && self.default_is_integer();
        let seems_wide = || {
            let name = self.member.name;
            name.split('_').any(|word| WIDE_WORDS.split(' ').any(|wide| wide == word))
                || matches!(name.rsplit('_').next(), Some("id" | "ids"))
                || name.ends_with("_at")
                || self.member.description.is_some_and(|text| WIDE_PHRASES.is_match(text))
        };
        defaults_fit && fact.max.map_or_else(|| !seems_wide(), fits)
    }

    pub fn replaces(&self) -> bool {
        self.fact.is_some_and(|fact| fact.replaces) && self.member.is_input()
    }

    /// Why it is deprecated, where the schema only says that it is.
    pub fn learnt_deprecation(&self) -> Option<&'a str> {
        self.member.deprecation.and(self.fact?.deprecation.as_deref())
    }

    /// Sentences for what the facts know and `description` does not say.
    pub fn notes(&self, description: &str) -> Vec<String> {
        let Some(fact) = self.fact else { return Vec::new() };
        let lower = description.to_lowercase();
        let mut notes = Vec::new();
        if self.member.leaf() == Some(&Type::String) && !fact.values.iter().all(|it| mentions(description, it)) {
            let (shown, rest) = fact.values.split_at(fact.values.len().min(VALUES_SHOWN));
            let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
            let shown: Vec<_> = shown.iter().map(|value| code(value)).collect();
            notes.push(format!("Allowed values: {}{more}.", shown.join(", ")));
        }
        // A default in the config comes first, and a secret's is not for the docs.
        if let Some(default) = &fact.default
            && self.settings.default.is_none()
            && self.settings.secret != Some(true)
        {
            let text = default.as_str().map_or_else(|| default.to_string(), str::to_owned);
            if !(lower.contains("default") && mentions(&lower, &text.to_lowercase())) {
                notes.push(format!("Defaults to {}.", code(&text)));
            }
        }
        if fact.one_item && self.member.is_list() && !self.is_single() {
            notes.push("Takes at most one item.".to_owned());
        }
        if self.replaces() && !["forces a new", "forces new", "force a new"].iter().any(|said| lower.contains(said)) {
            notes.push("Changing it replaces the resource.".to_owned());
        }
        notes
    }
}

/// Whether `text` has `value` as a whole word.
fn mentions(text: &str, value: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(value)
        .any(|(at, _)| !text[..at].ends_with(is_word) && !text[at + value.len()..].starts_with(is_word))
}

/// `text` as a span of code in Markdown.
fn code(text: &str) -> String {
    let text: String = text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect();
    match text.split(|c| c != '`').map(str::len).max().unwrap_or(0) {
        0 => format!("`{text}`"),
        longest => format!("{0} {text} {0}", "`".repeat(longest + 1)),
    }
}
