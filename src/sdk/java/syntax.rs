//! Java's identifiers and literals.

use std::borrow::Cow;
use std::sync::LazyLock;

use ahash::HashSet;

use crate::model::{Literal, Type, upper_first};
use crate::sdk::file_names::is_windows_device;
use crate::sdk::print;
use crate::sdk::text::is_identifier;

const KEYWORDS: &str = "_ abstract assert boolean break byte case catch char class const continue default do double \
    else enum extends false final finally float for goto if implements import instanceof int interface long native \
    new null package private protected public return short static strictfp super switch synchronized this throw \
    throws transient true try var void volatile while";
static KEYWORD_SET: LazyLock<HashSet<&str>> = LazyLock::new(|| KEYWORDS.split(' ').collect());

/// What every class of the SDK has or inherits.
const METHODS: [&str; 10] =
    ["builder", "clone", "equals", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait"];

/// What a resource inherits besides, or did in earlier versions of the runtime.
const RESOURCE_METHODS: [&str; 11] = [
    "getChildResources",
    "getId",
    "getResourceName",
    "getResourceType",
    "getUrn",
    "id",
    "idFuture",
    "pulumiChildResources",
    "pulumiResourceName",
    "pulumiResourceType",
    "urn",
];

pub fn is_keyword(name: &str) -> bool {
    KEYWORD_SET.contains(name)
}

pub fn is_reserved_method(name: &str) -> bool {
    is_keyword(name) || METHODS.contains(&name)
}

pub fn is_reserved_output(name: &str) -> bool {
    is_reserved_method(name) || RESOURCE_METHODS.contains(&name)
}

/// The name without `-`, with `_` for other signs, and with `_` before a leading digit.
fn identifier(name: &str) -> Cow<'_, str> {
    if is_identifier(name) {
        return name.into();
    }
    let word: String =
        name.chars().filter(|&c| c != '-').map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    if is_identifier(&word) { word } else { format!("_{word}") }.into()
}

fn escaped(name: Cow<'_, str>, is_reserved: fn(&str) -> bool) -> Cow<'_, str> {
    if is_reserved(&name) { format!("{name}_").into() } else { name }
}

/// A property's getter and setter, or a function.
pub fn method_name(name: &str) -> Cow<'_, str> {
    escaped(identifier(name), is_reserved_method)
}

/// The getter of a resource's output.
pub fn output_name(name: &str) -> Cow<'_, str> {
    escaped(identifier(name), is_reserved_output)
}

pub fn class_name(name: &str) -> Cow<'_, str> {
    match identifier(name) {
        Cow::Borrowed(name) => upper_first(name),
        Cow::Owned(name) => upper_first(&name).into_owned().into(),
    }
}

/// One part of a package's name, which is also a folder.
pub fn package_segment(name: &str) -> Cow<'_, str> {
    escaped(identifier(name), |name| is_keyword(name) || is_windows_device(name))
}

/// The private field or the parameter behind a method. It must not hide a class, nor the start of a class's full name.
pub fn variable(method: &str) -> Cow<'_, str> {
    if method.starts_with(|c: char| c.is_ascii_lowercase()) && method != "com" && method != "java" {
        method.into()
    } else {
        format!("{method}$").into()
    }
}

/// A string literal. Java decodes `\u000d` before it reads the literal, so a carriage return has to be `\r`.
pub fn string(text: &str) -> String {
    format!("\"{}\"", text.split('\r').map(print::string_content).collect::<Vec<_>>().join("\\r"))
}

/// String literals with commas between them.
pub fn strings<S: AsRef<str>>(texts: impl IntoIterator<Item = S>) -> String {
    texts.into_iter().map(|text| string(text.as_ref())).collect::<Vec<_>>().join(", ")
}

/// A number where `ty` is wanted. Java boxes no `int` as a `Double`, and Pulumi sends no `Long`.
pub fn number(value: f64, ty: &Type) -> String {
    let text = print::number(value);
    let is_int = *ty != Type::Number && value.abs() <= f64::from(i32::MAX);
    if is_int || text.contains(['.', 'e']) { text } else { text + ".0" }
}

pub fn literal(value: &Literal, ty: &Type) -> String {
    match value {
        Literal::Bool(value) => value.to_string(),
        Literal::Integer(value) => number(*value as f64, ty),
        Literal::Number(value) => number(*value, ty),
        Literal::String(value) => string(value),
    }
}
