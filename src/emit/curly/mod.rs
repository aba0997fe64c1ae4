//! What the Go and C# generators have in common.

pub mod listing;
pub mod scope;
pub mod text;

use std::borrow::Cow;
use std::collections::HashSet;

use crate::model::{Literal, Package, Property, Token, Type, TypeId, upper_first};

/// Every nested type, in the order in which they choose names: by their tokens, as in Pulumi's generators.
pub fn types_by_token(package: &Package) -> Vec<TypeId> {
    let mut ids: Vec<_> = (0..package.types.len()).map(TypeId).collect();
    ids.sort_by_key(|&id| &package[id].token.text);
    ids
}

/// The modules that hold resources or functions, sorted, without the root.
pub fn modules(package: &Package) -> Vec<&str> {
    let tokens = package.resources.iter().map(|it| &it.token).chain(package.functions.iter().map(|it| &it.token));
    let mut modules: Vec<_> = tokens.map(|token| token.module.as_str()).filter(|&name| name != Token::ROOT).collect();
    modules.sort_unstable();
    modules.dedup();
    modules
}

/// Whether an explicit provider has the setting as an output. The engine hands back all but strings as JSON text.
pub fn is_provider_output(setting: &Property) -> bool {
    setting.ty == Type::String
}

/// Whether the SDK fills in the input when it is left out.
pub fn has_default(property: &Property) -> bool {
    property.input
        && (property.default.is_some() || !property.env.is_empty())
        && matches!(property.ty, Type::Bool | Type::Integer | Type::Number | Type::String)
}

/// Whether a minimal program has to give the input.
pub fn is_needed(property: &Property) -> bool {
    property.input && property.required_input && !has_default(property)
}

/// The literal as source text.
pub fn literal(value: &Literal) -> String {
    match value {
        Literal::Bool(value) => value.to_string(),
        Literal::Integer(value) => value.to_string(),
        Literal::Number(value) => format!("{value:?}"),
        Literal::String(value) => text::quoted(value),
    }
}

/// The name with a capital first and in place of each `-` and the letter after it. Other signs become `_`.
pub fn capitalized(name: &str) -> Cow<'_, str> {
    if is_word(name) {
        return upper_first(name);
    }
    let mut out = String::with_capacity(name.len());
    for piece in name.split('-') {
        let start = out.len();
        out.extend(piece.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }));
        if let Some(first) = out.get_mut(start..=start) {
            first.make_ascii_uppercase();
        }
    }
    Cow::Owned(out)
}

/// Whether only the case of the first letter separates the name from its [`capitalized`] form.
///
/// Such names cannot collide with each other.
pub fn is_regular(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase()) && is_word(name)
}

/// Whether it has only ASCII letters, digits and `_`. Never stopping early lets many bytes be tested at once.
pub fn is_word(name: &str) -> bool {
    name.bytes().fold(true, |all, byte| all & (byte.is_ascii_alphanumeric() | (byte == b'_')))
}

/// Makes the names of one type's members distinct and unreserved, by appending `suffix` as often as it takes.
///
/// The names for which `is_settled` holds are distinct already, and keep their place unless they are reserved.
pub fn separate(
    names: &mut [String],
    is_settled: impl Fn(usize) -> bool,
    reserved: impl Fn(&str) -> bool,
    suffix: &str,
) {
    let open: Vec<_> = (0..names.len()).filter(|&at| !is_settled(at) || reserved(&names[at])).collect();
    if open.is_empty() {
        return;
    }
    let wanted: Vec<_> = open.iter().map(|&at| std::mem::take(&mut names[at])).collect();
    let mut taken: HashSet<_> = names.iter().cloned().collect();
    for (at, mut name) in open.into_iter().zip(wanted) {
        while reserved(&name) || !taken.insert(name.clone()) {
            name.push_str(suffix);
        }
        names[at] = name;
    }
}
