//! The sentences in which the SDK, the Plugin Framework and their validators complain, and what each gives away.
//!
//! One call carries many questions, so each question's value is a marker that holds its number.

use std::sync::LazyLock;

use regex::Regex;

/// Above any limit that is worth naming, and still exact as a float.
const HUGE: i64 = 4_000_000_000_000_000;
/// Keeps fractions apart from the numbers in a provider's own words, and short enough to be printed in full.
const FIRST_FRACTION: usize = 1000;
const MAX_VALUES: usize = 1000;
const MAX_VALUE_BYTES: usize = 200;

macro_rules! patterns {
    ($($name:ident = $pattern:literal;)*) => {
        $(static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).expect("the pattern is a constant"));)*
    };
}

patterns! {
    NOT_WHOLE = r"whole number, got (\d+)\.5|(\d+)\.5\)? is not an integer";
    TOO_GREAT = r"(?:in the range \(-?\d+ - |between -?\d+ and |at most \(?)(-?\d+)\)?, got:? (4\d{15})";
    NOT_32_BITS = r"(4(?:\.\d+e\+15|e\+15|\d{15}))\)? cannot be represented as a 32-bit integer";
    WORD = r"(?i)tfbridge(\d+)x";
    LIST = r#"(?:to be one of|must be one of:?|Valid Values:) \[((?:"(?:[^"\\]|\\.)*"[ ,]*)+|[^\]]*)\]"#;
    ALTERNATIVES = r#"(?:pattern '|regular expression ")\^\((?:\?:)?([\w:/@=, |-]+)\)\$['"]"#;
    QUOTED = r#""(?:[^"\\]|\\.)*""#;
    TIME_OF_DAY = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d";
    ONE_ITEM = r"supports 1 item maximum|at most 1 elements";
    UNREAD_OUTPUT = r"unconfigurable attribute|attributes? cannot be set|field cannot be set";
    CONFLICT = r"conflicts with|only one of|all of `[^`]*` must be specified";
}

pub fn fraction(question: usize) -> f64 {
    (FIRST_FRACTION + question) as f64 + 0.5
}

/// The question whose fraction was refused for being one.
pub fn not_whole(text: &str) -> Option<usize> {
    let found = NOT_WHOLE.captures(text)?;
    found.get(1).or(found.get(2))?.as_str().parse::<usize>().ok()?.checked_sub(FIRST_FRACTION)
}

pub fn huge(question: usize) -> i64 {
    HUGE + question as i64
}

/// The question whose huge number was refused, and the greatest number allowed.
pub fn too_great(text: &str) -> Option<(usize, i64)> {
    let (marker, max) = match TOO_GREAT.captures(text) {
        Some(found) => (found[2].parse().ok()?, found[1].parse().ok()?),
        None => (NOT_32_BITS.captures(text)?[1].parse::<f64>().ok()? as i64, i32::MAX.into()),
    };
    Some((usize::try_from(marker - HUGE).ok()?, max))
}

pub fn word(question: usize) -> String {
    format!("tfbridge{question}x")
}

/// The question whose word a complaint is about. Those before the last are its siblings' in an element of a set.
pub fn word_in(text: &str) -> Option<usize> {
    WORD.captures_iter(text).last()?[1].parse().ok()
}

/// The values that a complaint lists, sorted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listed {
    pub values: Vec<String>,
    /// Without quotes, a value that holds a space looks like two.
    pub is_quoted: bool,
}

pub fn listed(text: &str) -> Option<Listed> {
    let (mut values, is_quoted): (Vec<String>, _) = match LIST.captures(text).map(|found| found.extract()) {
        Some((_, [list])) if list.starts_with('"') => {
            (QUOTED.find_iter(list).map(|quoted| unquoted(quoted.as_str())).collect::<Option<_>>()?, true)
        }
        Some((_, [list])) => {
            (list.split_whitespace().map(|word| word.trim_end_matches(',').to_owned()).collect(), false)
        }
        None => (ALTERNATIVES.captures(text)?[1].split('|').map(str::to_owned).collect(), true),
    };
    values.retain(|value| !value.is_empty());
    values.sort();
    values.dedup();
    let is_plain = |value: &String| value.len() <= MAX_VALUE_BYTES && !value.contains(char::is_control);
    ((1..=MAX_VALUES).contains(&values.len()) && values.iter().all(is_plain)).then_some(Listed { values, is_quoted })
}

/// Some versions of the Framework's validators quote each value twice.
fn unquoted(quoted: &str) -> Option<String> {
    let once: String = serde_json::from_str(quoted).ok()?;
    Some(serde_json::from_str(&once).unwrap_or(once))
}

pub fn has_time_of_day(text: &str) -> bool {
    TIME_OF_DAY.is_match(text)
}

pub fn is_one_item_limit(text: &str) -> bool {
    ONE_ITEM.is_match(text)
}

/// The SDK looks no further at a value once it has one of these complaints about it.
pub fn is_conflict(text: &str) -> bool {
    CONFLICT.is_match(text)
}

/// The SDK says this of an output that was given a value, which it then does not check.
pub fn is_unread_output(text: &str) -> bool {
    UNREAD_OUTPUT.is_match(text)
}

/// Only the Plugin Framework says this of an output that was given a value, and it goes on to check that value.
pub fn is_from_framework(text: &str) -> bool {
    text.contains("Invalid Configuration for Read-Only Attribute")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(text: &str) -> Option<Vec<String>> {
        listed(text).map(|listed| listed.values)
    }

    #[test]
    fn numbers_are_traced_to_their_question() {
        assert_eq!(not_whole("Attribute must be a whole number, got 1002.5"), Some(2));
        assert_eq!(not_whole("Value %!s(*big.Float=1000.5) is not an integer."), Some(0));
        assert_eq!(not_whole("expected ratio to be at most (1.000000), got 1002.500000"), None);
        let marker = huge(3);
        assert_eq!(too_great(&format!("expected port to be in the range (1 - 65535), got {marker}")), Some((3, 65535)));
        assert_eq!(too_great(&format!("Attribute n value must be at most 9, got: {marker}")), Some((3, 9)));
        let narrow = "Value %!s(*big.Float=4.000000000000003e+15) cannot be represented as a 32-bit integer.";
        assert_eq!(too_great(narrow), Some((3, 2_147_483_647)));
    }

    #[test]
    fn lists_are_read_in_each_spelling() {
        let expected = Some(vec!["a".to_owned(), "b".to_owned()]);
        for text in [
            r#"expected kind to be one of ["b" "a" ""], got tfbridge1x"#,
            "expected kind to be one of [b a], got tfbridge1x",
            r#"Attribute k[Value({"x":"tfbridge0x"})].y value must be one of: ["\"a\"" "\"b\""], got: "tfbridge1x""#,
            "invalid kind: tfbridge1x, must be one of [b, a]\ninvalid kind: tfbridge1x, must be one of [b, a]",
            "Given Value: tfbridge1x\nValid Values: [a b]",
            "must match pattern '^(a|b)$', got: tfbridge1x",
        ] {
            assert_eq!((values(text), word_in(text)), (expected.clone(), Some(1)), "{text}");
        }
        assert_eq!(values(r#"to be one of ["a b" "c]"], got x"#), Some(vec!["a b".to_owned(), "c]".to_owned()]));
        for text in ["expected k to not be any of [a b], got x", "to be one of [], got x", "pattern '^(a|b+)$'"] {
            assert_eq!(values(text), None, "{text}");
        }
    }
}
