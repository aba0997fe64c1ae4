//! Licences as SPDX expressions, which the Python and .NET builds insist on.

use spdx::{Expression, ParseMode};

/// The registries still take such identifiers as `GPL-3.0`.
const MODE: ParseMode = ParseMode { allow_deprecated: true, allow_postfix_plus_on_gpl: true, ..ParseMode::STRICT };

pub fn is_expression(text: &str) -> bool {
    Expression::parse_mode(text, MODE).is_ok()
}

/// `text`, or else a reference to a licence of that name, with which the SDKs build until the config is corrected.
pub fn expression(text: &str) -> String {
    if is_expression(text) {
        return text.to_owned();
    }
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '.').filter(|word| !word.is_empty());
    format!("LicenseRef-{}", words.collect::<Vec<_>>().join("-"))
}

/// The expression that `text` may stand for.
pub fn suggestion(text: &str) -> String {
    let hyphenated = text.split_whitespace().collect::<Vec<_>>().join("-");
    let guesses = [Some(hyphenated), Expression::canonicalize(text).ok().flatten()];
    guesses.into_iter().flatten().find(|guess| is_expression(guess)).unwrap_or_else(|| expression(text))
}
