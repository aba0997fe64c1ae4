//! `pyproject.toml`.

use std::borrow::Cow;

use semver::Version;

use crate::error::Result;
use crate::model::Metadata;
use crate::sdk::text::one_line;
use crate::templates::GENERATED;

pub fn pyproject(meta: &Metadata, modules: &[Cow<str>]) -> Result<Vec<u8>> {
    let package = meta.python_package.as_str();
    let inner = ["config"].into_iter().chain(modules.iter().map(AsRef::as_ref));
    let packages: Vec<_> =
        [package.to_owned()].into_iter().chain(inner.map(|name| format!("{package}.{name}"))).collect();
    let authors: Vec<_> = meta.publisher.iter().map(|name| toml::toml! { name = (one_line(name)) }).collect();
    let manifest = toml::toml! {
        [build-system]
        requires = ["setuptools>=77"]
        build-backend = "setuptools.build_meta"

        [project]
        name = package
        version = (pep_440(&meta.version))
        description = (one_line(&meta.description))
        readme = "README.md"
        license = (meta.license.as_str())
        authors = authors
        keywords = (meta.keywords.iter().map(|keyword| one_line(keyword)).collect::<Vec<_>>())
        requires-python = ">=3.9"
        dependencies = ["pulumi>=3.165,<4", "semver>=2.13", "typing-extensions>=4.11,<5"]

        [project.urls]
        Homepage = (meta.homepage.as_deref().unwrap_or(&meta.repository))
        Repository = (meta.repository.as_str())

        [tool.setuptools]
        packages = packages

        [tool.setuptools.package-data]
        "*" = ["*.pyi", "py.typed", "pulumi-plugin.json"]
    };
    Ok(format!("# {GENERATED}\n\n{manifest}").into_bytes())
}

/// A pre-release that Python has no spelling for becomes a development release that carries it as a local label.
fn pep_440(version: &Version) -> String {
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
