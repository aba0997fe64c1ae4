//! An SDK's public names as a value that can be stored, compared and kept.
//!
//! Every name has a usual spelling, which follows from its own token or property alone. Only the exceptions are
//! listed, so the value stays small for a package of 80,000 types. A release that adds the block `axle` to the
//! resource `Wheel`, beside the resource `WheelAxle`, goes like this in Python:
//!
//! 1. The new type takes `WheelAxleArgs`, and the list gains `resource …:WheelAxle args`, which is now
//!    `WheelAxleInitArgs`.
//! 2. [`moved`] finds that entry, since the resource is in both versions.
//! 3. [`keep`] puts the old name in the lock. Kept names choose first, so the new type is the one that gives way.

mod compare;
mod members;
mod namer;

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub use self::compare::{Moved, keep, moved};
pub use self::members::{Members, parameter_names, separate};
pub use self::namer::{Exception, Namer, Place, Wish};

/// By language.
pub type PublicNames = BTreeMap<String, BTreeMap<Key, Name>>;

/// The role of a list of positional arguments ends with this. Its name is the list, joined by commas.
pub const ORDER: &str = "-order";

/// What has a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum SubjectKind {
    Package,
    Module,
    Config,
    Provider,
    Resource,
    Function,
    Type,
}

impl SubjectKind {
    const ALL: [Self; 7] =
        [Self::Package, Self::Module, Self::Config, Self::Provider, Self::Resource, Self::Function, Self::Type];

    pub fn word(self) -> &'static str {
        match self {
            Self::Package => "package",
            Self::Module => "module",
            Self::Config => "config",
            Self::Provider => "provider",
            Self::Resource => "resource",
            Self::Function => "function",
            Self::Type => "type",
        }
    }

    /// A package has only one of each of the others.
    fn has_token(self) -> bool {
        matches!(self, Self::Module | Self::Resource | Self::Function | Self::Type)
    }
}

/// Says which name is meant, in the same way in every release: `resource mill:index/wheel:Wheel field spokeCount`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Key {
    pub kind: SubjectKind,
    /// A module's is its name. Empty for the package, the configuration and the provider.
    pub token: String,
    /// Which of the subject's names it is. Each language has its own words, and may never change them.
    pub role: String,
    /// The name of a property in the schema.
    pub member: Option<String>,
}

impl Key {
    pub fn package() -> Self {
        Self { kind: SubjectKind::Package, token: String::new(), role: "name".to_owned(), member: None }
    }

    /// Whether the name is a list of positional arguments.
    pub fn is_order(&self) -> bool {
        self.role.ends_with(ORDER)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind.word())?;
        let words = [&self.token, &self.role].into_iter().chain(&self.member);
        words.filter(|word| !word.is_empty()).try_for_each(|word| write!(f, " {word}"))
    }
}

impl FromStr for Key {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Place::parse(text).map(Place::key).ok_or_else(|| format!("`{text}` is not the key of a name in an SDK"))
    }
}

impl From<Key> for String {
    fn from(key: Key) -> Self {
        key.to_string()
    }
}

impl TryFrom<String> for Key {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// Where either spelling is empty, there is no such name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Name {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub is: String,
    /// What it is in any release that does not list it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub usual: String,
    /// Whether the config states it. A change to such a name is meant, so it is never kept.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub configured: bool,
}

impl Name {
    pub fn configured(is: String) -> Self {
        Self { is, usual: String::new(), configured: true }
    }
}
