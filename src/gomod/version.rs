//! Go's two kinds of version: a module's (`v1.2.3`) and the language's (`1.24.7`).

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use regex::Regex;

use crate::error::{Error, Result};

/// A module version in Go's canonical form.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Version(semver::Version);

impl Version {
    pub const fn new(major: u64, minor: u64, patch: u64) -> Self {
        Self(semver::Version::new(major, minor, patch))
    }

    /// What to require of a module that a replace supplies: `v0.0.0`, or `vN.0.0` for a `/vN` path.
    pub fn zero(path: &str) -> Self {
        Self::new(path_major(path).ok().flatten().unwrap_or(0), 0, 0)
    }

    /// The pseudo-version of a commit, given as `TIME-HASH`, in the form that needs no tag history.
    pub fn of_commit(path: &str, commit: &str) -> Result<Self> {
        format!("{}-{commit}", Self::zero(path)).parse()
    }

    /// Reads a version as people type it, with or without the `v`.
    pub fn typed(text: &str) -> Result<Self> {
        format!("v{}", text.strip_prefix('v').unwrap_or(text)).parse()
    }

    /// The major and minor numbers, which is all that decides which API a module has.
    pub fn series(&self) -> (u64, u64) {
        (self.0.major, self.0.minor)
    }

    /// The `TIME-HASH` of a pseudo-version.
    pub fn commit(&self) -> Option<&str> {
        static COMMIT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|\.)([0-9]{14}-[0-9a-f]{12})$"));
        Some(COMMIT.captures(self.0.pre.as_str())?.get(1)?.as_str())
    }

    /// Whether this is a pseudo-version that sorts below every tag.
    pub fn is_untagged(&self) -> bool {
        self.commit() == Some(self.0.pre.as_str())
    }

    /// Whether this names no code at all, and works only through a replace.
    pub fn is_placeholder(&self) -> bool {
        *self == Self::new(0, 0, 0) || self.commit() == Some("00010101000000-000000000000")
    }

    /// The path that the module at `path` must have to take this version.
    pub fn path_for(&self, path: &str) -> String {
        let suffix = if self.0.major < 2 { String::new() } else { format!("/v{}", self.0.major) };
        format!("{}{suffix}", without_major(path))
    }

    /// Whether the module at `path` can have this version.
    pub fn fits(&self, path: &str) -> bool {
        match path_major(path) {
            Ok(None) => self.0.major < 2 || !self.0.build.is_empty(),
            // Old tools wrote `v0.0.0-` pseudo-versions for `gopkg.in/x.v1`, and Go still takes them.
            Ok(Some(1)) if self.to_string().starts_with("v0.0.0-") => true,
            Ok(Some(major)) => self.0.major == major,
            Err(_) => false,
        }
    }
}

impl FromStr for Version {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parsed = text.strip_prefix('v').and_then(|number| {
            let short = number.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
            let missing = if short { 2_usize.saturating_sub(number.matches('.').count()) } else { 0 };
            semver::Version::parse(&format!("{number}{}", ".0".repeat(missing))).ok()
        });
        let mut version = parsed.ok_or_else(|| {
            Error::new(format!("`{text}` is not a module version"))
                .hint("write a tag such as `v1.2.3`, or a pseudo-version such as `v0.0.0-20240102030405-abcdef123456`")
        })?;
        if version.build.as_str() != "incompatible" {
            version.build = semver::BuildMetadata::EMPTY;
        }
        Ok(Self(version))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "v{}", self.0)
    }
}

/// The major version that a module path ends in (`/v2`, or `.v2` at gopkg.in), if any.
pub fn path_major(path: &str) -> Result<Option<u64>> {
    let invalid = || {
        Error::new(format!("`{path}` is not a valid module path"))
            .hint("a major version at the end of a path is `/v2` or higher, or `.vN` at gopkg.in")
    };
    let number = |digits: &str| digits.parse::<u64>().ok().filter(|number| number.to_string() == digits);
    if path.starts_with("gopkg.in/") {
        let (_, digits) = path.strip_suffix("-unstable").unwrap_or(path).rsplit_once(".v").ok_or_else(invalid)?;
        return number(digits).map(Some).ok_or_else(invalid);
    }
    match path.rsplit_once("/v") {
        Some((_, digits)) if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') => {
            number(digits).filter(|&major| major >= 2).map(Some).ok_or_else(invalid)
        }
        _ => Ok(None),
    }
}

/// A module path without its `/vN`.
pub fn without_major(path: &str) -> &str {
    match path_major(path) {
        Ok(Some(major)) => path.strip_suffix(&format!("/v{major}")).unwrap_or(path),
        _ => path,
    }
}

/// The version on a `go` line. These are not semver: `1.26` < `1.26rc1` < `1.26.0`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GoVersion {
    series: (u64, u64),
    patch: Option<u64>,
    /// `rc` and `1`.
    pre: Option<(String, u64)>,
}

impl GoVersion {
    pub const fn new(minor: u64, patch: u64) -> Self {
        Self { series: (1, minor), patch: Some(patch), pre: None }
    }

    /// `1.26` as `1.26.0`, since only a version in three parts names a toolchain that Go can download.
    pub fn release(&self) -> Self {
        Self { patch: if self.pre.is_some() { self.patch } else { self.patch.or(Some(0)) }, ..self.clone() }
    }
}

impl Ord for GoVersion {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.series, self.patch, &self.pre).cmp(&(other.series, other.patch, &other.pre))
    }
}

impl PartialOrd for GoVersion {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl FromStr for GoVersion {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        static SHAPE: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"^([1-9][0-9]*)\.(0|[1-9][0-9]*)(?:\.(0|[1-9][0-9]*))?(?:([a-z]+)([0-9]+))?$"));
        let parsed = SHAPE.captures(text).and_then(|parts| {
            let optional = |index| parts.get(index).map(|digits| digits.as_str().parse::<u64>()).transpose().ok();
            let pre = parts.get(4).map(|kind| kind.as_str().to_owned()).zip(optional(5)?);
            Some(Self { series: (optional(1)??, optional(2)??), patch: optional(3)?, pre })
        });
        parsed.ok_or_else(|| Error::new(format!("`{text}` is not a Go version")).hint("write it as `1.24.7`"))
    }
}

impl fmt::Display for GoVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.series.0, self.series.1)?;
        self.patch.iter().try_for_each(|patch| write!(f, ".{patch}"))?;
        self.pre.iter().try_for_each(|(kind, number)| write!(f, "{kind}{number}"))
    }
}

/// Compiles a regular expression that is written in our source.
pub(super) fn pattern(source: &str) -> Regex {
    Regex::new(source).unwrap_or_else(|error| panic!("a built-in pattern is invalid: {error}"))
}
