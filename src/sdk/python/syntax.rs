//! How Python spells names and docstrings.

use crate::model::{Mention, Property, upper_first};
use crate::sdk::markdown::with_deprecation;
use crate::sdk::text::{is_invisible, plain_length, push_escape};

/// Published SDKs split these before their last `s`, unlike every other name.
const SPLIT_BEFORE_S: [&str; 3] = ["openXJsonSerDe", "GetPublicIPs", "GetUptimeCheckIPs"];

/// Also `exec` and `print`, which published SDKs avoid.
#[rustfmt::skip]
pub fn is_keyword(name: &str) -> bool {
    matches!(
        name,
        "False" | "None" | "True" | "and" | "as" | "assert" | "async" | "await" | "break" | "class" | "continue"
        | "def" | "del" | "elif" | "else" | "except" | "exec" | "finally" | "for" | "from" | "global" | "if"
        | "import" | "in" | "is" | "lambda" | "nonlocal" | "not" | "or" | "pass" | "print" | "raise" | "return"
        | "try" | "while" | "with" | "yield"
    )
}

/// The snake_case of a Pulumi name, as a legal identifier.
///
/// A word starts at a capital that follows anything but a capital, and at the last capital of a run, unless a digit
/// or a plural's `s` comes next.
pub fn snake(name: &str) -> String {
    let bytes = name.as_bytes();
    let mut out = String::with_capacity(name.len() + 8);
    if bytes.first().is_some_and(u8::is_ascii_digit) {
        out.push('_');
    }
    for (at, &byte) in bytes.iter().enumerate() {
        if byte.is_ascii_uppercase() && at > 0 {
            let ends_run = bytes.get(at + 1).is_some_and(|next| {
                !next.is_ascii_uppercase()
                    && !next.is_ascii_digit()
                    && (*next != b's' || SPLIT_BEFORE_S.contains(&name))
            });
            if !bytes[at - 1].is_ascii_uppercase() || ends_run {
                out.push('_');
            }
        }
        out.push(if byte.is_ascii_alphanumeric() { char::from(byte.to_ascii_lowercase()) } else { '_' });
    }
    // In a class, Python rewrites a name that starts with two underscores.
    while out.starts_with("__") {
        out.remove(0);
    }
    if is_keyword(&out) {
        out.push('_');
    }
    out
}

/// What published SDKs call a function, where that is not its snake_case.
pub fn published_function(name: &str) -> Option<String> {
    let name = upper_first(name);
    SPLIT_BEFORE_S.contains(&&*name).then(|| snake(&name))
}

/// Whether `wire` is the camelCase of `name`, which is what `_utilities.py` assumes unless it is told otherwise.
pub fn is_camel_of(name: &str, wire: &str) -> bool {
    let mut after_underscore = false;
    let camel = name.bytes().filter_map(|byte| {
        let starts_word = std::mem::replace(&mut after_underscore, byte == b'_');
        (byte != b'_').then_some(if starts_word { byte.to_ascii_uppercase() } else { byte })
    });
    camel.eq(wire.bytes())
}

pub fn spell(mention: &Mention) -> String {
    match mention {
        Mention::Resource(name) => name.clone(),
        Mention::Property(name) | Mention::Function(name) => name.split('.').map(snake).collect::<Vec<_>>().join("."),
    }
}

/// A property's description, escaped. Lines after the first start with `indent`.
pub fn describe(property: &Property, indent: &str) -> String {
    escaped(&with_deprecation(property.doc.spelled(spell), "Deprecated:", property.deprecation.as_deref()), indent)
}

/// `text` as the inside of a `"""` string that has exactly that value, but for indentation and outer space.
pub fn escaped(text: &str, indent: &str) -> String {
    let mut rest = text.trim();
    let mut out = String::with_capacity(rest.len());
    loop {
        let (plain, special) = rest.split_at(plain_length(rest, *b"\\\""));
        out.push_str(plain);
        let Some(c) = special.chars().next() else { return out };
        rest = &special[c.len_utf8()..];
        match c {
            '\\' => out.push_str("\\\\"),
            '"' if rest.is_empty() || rest.starts_with("\"\"") => out.push_str("\\\""),
            '\r' if rest.starts_with('\n') => {}
            '\n' if rest.starts_with(['\n', '\r']) => out.push('\n'),
            '\n' => out.extend(["\n", indent]),
            c if is_invisible(c) && c != '\t' => push_escape(&mut out, c),
            c => out.push(c),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn snake_case_is_that_of_published_sdks() {
        for (name, wanted) in [
            ("sha256Hash", "sha256_hash"),
            ("SHA256Hash", "sha256_hash"),
            ("HTTPServer", "http_server"),
            ("podIPs", "pod_ips"),
            ("GetPublicIPs", "get_public_i_ps"),
            ("ipv6CidrBlock", "ipv6_cidr_block"),
            ("ec2A", "ec2_a"),
            ("aB", "a_b"),
            ("ETag", "e_tag"),
            ("with-dash", "with_dash"),
            ("2fa", "_2fa"),
            ("_Link", "_link"),
            ("lambda", "lambda_"),
        ] {
            assert_eq!(snake(name), wanted);
        }
    }
}
