//! What one line of a go.mod says.

use std::fmt;
use std::str::FromStr;

use super::token::{self, quote, unquote};
use super::version::{GoVersion, Version, path_major};
use crate::error::{Error, Result};

/// Every verb, with an example of what follows it.
pub const VERBS: [(&str, &str); 10] = [
    ("module", "example.com/name"),
    ("go", "1.24.7"),
    ("toolchain", "go1.24.7"),
    ("godebug", "key=value"),
    ("require", "example.com/name v1.2.3"),
    ("exclude", "example.com/name v1.2.3"),
    ("replace", "example.com/name => example.com/other v1.2.3"),
    ("retract", "[v1.0.0, v1.0.5]"),
    ("tool", "example.com/name/cmd/tool"),
    ("ignore", "./folder"),
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Directive {
    Module(String),
    Go(GoVersion),
    Toolchain(String),
    Godebug(String, String),
    Require(String, Version),
    Exclude(String, Version),
    Replace(Replace),
    Retract(String, String),
    Tool(String),
    Ignore(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Replace {
    pub path: String,
    /// The one version that is replaced. Without it, all are.
    pub version: Option<Version>,
    pub target: Target,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Module(String, Version),
    Folder(String),
}

/// What two directives share when a file needs only one of them.
pub type Key<'a> = (&'static str, &'a str, Option<&'a Version>);

impl Directive {
    pub fn require(path: &str, version: Version) -> Self {
        Self::Require(path.to_owned(), version)
    }

    /// A replace of every version of `path`.
    pub fn replace(path: &str, target: Target) -> Self {
        Self::Replace(Replace { path: path.to_owned(), version: None, target })
    }

    /// Reads the words that follow one of the [`VERBS`].
    pub(super) fn read(verb: &str, words: &[&str]) -> Result<Self> {
        Ok(match (verb, words) {
            ("module", [path]) => Self::Module(unquote(path)?),
            ("go", [version]) => Self::Go(version.parse()?),
            ("toolchain", [name]) if matches!(*name, "default" | "go1") || name.starts_with("go1.") => {
                Self::Toolchain((*name).to_owned())
            }
            ("godebug", [setting]) if !setting.contains(['"', '`', '\'', ',']) => {
                let (key, value) = setting.split_once('=').ok_or_else(|| usage(verb))?;
                Self::Godebug(key.to_owned(), value.to_owned())
            }
            ("require" | "exclude", [path, version]) => {
                let path = unquote(path)?;
                let version = version_of(&path, version)?;
                if verb == "require" { Self::Require(path, version) } else { Self::Exclude(path, version) }
            }
            ("replace", [path, "=>", target @ ..]) => Self::Replace(Replace::read(path, None, target)?),
            ("replace", [path, version, "=>", target @ ..]) => {
                Self::Replace(Replace::read(path, Some(version), target)?)
            }
            ("retract", [version]) if !matches!(*version, "[" | "(") => {
                Self::Retract(unquote(version)?, unquote(version)?)
            }
            ("retract", ["[", low, ",", high, "]"]) => Self::Retract(unquote(low)?, unquote(high)?),
            ("tool", [path]) => Self::Tool(unquote(path)?),
            ("ignore", [path]) => Self::Ignore(unquote(path)?),
            _ => return Err(usage(verb)),
        })
    }

    pub fn key(&self) -> Key<'_> {
        match self {
            Self::Module(_) => ("module", "", None),
            Self::Go(_) => ("go", "", None),
            Self::Toolchain(_) => ("toolchain", "", None),
            Self::Godebug(key, _) => ("godebug", key, None),
            Self::Require(path, _) => ("require", path, None),
            Self::Exclude(path, version) => ("exclude", path, Some(version)),
            Self::Replace(replace) => ("replace", &replace.path, replace.version.as_ref()),
            Self::Retract(low, _) => ("retract", low, None),
            Self::Tool(path) => ("tool", path, None),
            Self::Ignore(path) => ("ignore", path, None),
        }
    }

    pub fn verb(&self) -> &'static str {
        self.key().0
    }

    /// The line as it stands inside a block, without its verb.
    pub fn arguments(&self) -> String {
        match self {
            Self::Module(path) | Self::Tool(path) | Self::Ignore(path) => quote(path).into_owned(),
            Self::Go(version) => version.to_string(),
            Self::Toolchain(name) => name.clone(),
            Self::Godebug(key, value) => format!("{key}={value}"),
            Self::Require(path, version) | Self::Exclude(path, version) => format!("{} {version}", quote(path)),
            Self::Replace(Replace { path, version: Some(version), target }) => {
                format!("{} {version} => {target}", quote(path))
            }
            Self::Replace(Replace { path, version: None, target }) => format!("{} => {target}", quote(path)),
            Self::Retract(low, high) => format!("[{}, {}]", quote(low), quote(high)),
        }
    }

    /// Whether a file with this line has what `wanted` asks for. Go may raise a require and the `go` line.
    pub fn satisfies(&self, wanted: &Self) -> bool {
        match (self, wanted) {
            (Self::Go(found), Self::Go(least)) => found >= least,
            (Self::Require(path, found), Self::Require(wanted_path, least)) => path == wanted_path && found >= least,
            _ => self == wanted,
        }
    }
}

impl Replace {
    fn read(path: &str, version: Option<&str>, target: &[&str]) -> Result<Self> {
        let path = unquote(path)?;
        path_major(&path)?;
        let version = version.map(|version| version_of(&path, version)).transpose()?;
        let Some((name, rest)) = target.split_first() else { return Err(usage("replace")) };
        let name = unquote(name)?;
        let target = match (is_folder(&name), rest) {
            (true, []) => Target::Folder(name),
            (false, [version]) => Target::Module(name, unquote(version)?.parse()?),
            (false, []) => {
                return Err(Error::new(format!("the replacement `{name}` has no version"))
                    .hint("write the version after a space, or start a folder with `./` or `../`"));
            }
            (true, [_]) => {
                return Err(Error::new(format!("the folder `{name}` cannot have a version")).hint("remove it"));
            }
            _ => return Err(usage("replace")),
        };
        Ok(Self { path, version, target })
    }
}

fn version_of(path: &str, word: &str) -> Result<Version> {
    let version: Version = unquote(word)?.parse()?;
    path_major(path)?;
    if version.fits(path) {
        return Ok(version);
    }
    Err(Error::new(format!("the version {version} does not fit the module path `{path}`")).hint(
        "from v2 on, a path ends in its major version, as in `/v2`; for any other tag use the commit's pseudo-version",
    ))
}

fn is_folder(name: &str) -> bool {
    matches!(name.split(['/', '\\']).next(), Some("." | "..")) || is_rooted(name)
}

/// Whether a folder is named from the root of some system's disk.
pub fn is_rooted(folder: &str) -> bool {
    matches!(folder.as_bytes(), [b'/' | b'\\', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':', ..])
}

fn usage(verb: &str) -> Error {
    match VERBS.iter().find(|(known, _)| *known == verb) {
        Some((_, example)) => Error::new(format!("this `{verb}` line is malformed"))
            .hint(format!("write it as `{verb} {example}`, with spaces between the words and one entry on a line")),
        None => Error::new(format!("`{verb}` is not a go.mod directive")).nearest(verb, VERBS.map(|(known, _)| known)),
    }
}

impl FromStr for Directive {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        let (words, _) = token::split(line)?;
        let (verb, arguments) = words.split_first().ok_or_else(|| Error::new("the directive is empty"))?;
        Self::read(verb, arguments)
    }
}

impl fmt::Display for Directive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.verb(), self.arguments())
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Module(path, version) => write!(f, "{} {version}", quote(path)),
            Self::Folder(folder) => f.write_str(&quote(folder)),
        }
    }
}
