//! A version as Python spells it.

use semver::Version;

/// A pre-release that Python has no spelling for becomes a development release that carries it as a local label.
pub fn pep_440(version: &Version) -> String {
    let pre = version.pre.as_str();
    let (label, number) = pre.split_at(pre.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(pre.len()));
    let number = if number.is_empty() { Some(0) } else { number.trim_start_matches('.').parse::<u64>().ok() };
    let (suffix, unspelled) = match (label, number) {
        _ if pre.is_empty() => (String::new(), ""),
        ("alpha" | "a", Some(number)) => (format!("a{number}"), ""),
        ("beta" | "b", Some(number)) => (format!("b{number}"), ""),
        ("rc", Some(number)) => (format!("rc{number}"), ""),
        ("dev", Some(number)) => (format!(".dev{number}"), ""),
        _ => (".dev0".to_owned(), pre),
    };
    let words = [unspelled, version.build.as_str()].into_iter().flat_map(|part| part.split(['.', '-']));
    let local = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(".").to_ascii_lowercase();
    let plus = if local.is_empty() { "" } else { "+" };
    format!("{}.{}.{}{suffix}{plus}{local}", version.major, version.minor, version.patch)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_spelled_for_pip() {
        for (version, wanted) in [
            ("1.2.3", "1.2.3"),
            ("1.2.3-alpha.4", "1.2.3a4"),
            ("1.2.3-beta", "1.2.3b0"),
            ("1.2.3-rc1+Dirty", "1.2.3rc1+dirty"),
            ("1.2.3-dev.7", "1.2.3.dev7"),
            ("1.2.3-nightly.2-x", "1.2.3.dev0+nightly.2.x"),
        ] {
            assert_eq!(pep_440(&version.parse().unwrap()), wanted);
        }
    }
}
