//! The layout of the record: sorted JSON, with a line for each property.
//!
//! ```json
//! "acme:index/wall:Wall": {
//!   "terraform": "acme_wall",
//!   "blocks": {
//!     "": {
//!       "inRules": {"terraform":"in_rule","type":"list<+InRule>","block":"inRules"},
//!       "outRules": {"terraform":"out_rule","type":"list<+OutRule>","block":"inRules"}
//!     },
//!     "inRules": {
//!       "port": {"type":"number","requiredInput":true,"requiredOutput":true}
//! ```
//!
//! `+InRule` is the type `WallInRule`: the name of the parent, then `InRule`. Nested types with equal properties share
//! one block, which is named after the first path that has it. That keeps the record small where a provider repeats a
//! block at thousands of paths.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Not;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::project::Kept;
use crate::pulumi::{Fingerprint, Signature};
use crate::sdk::PublicNames;

/// Down to a line for each property.
pub const INDENTED_LEVELS: usize = 5;
/// The name of the block that holds an entity's own properties.
pub const TOP_LEVEL: &str = "";
/// The name of the block that holds a provider function's parameters.
pub const PARAMETERS: &str = "()";
/// Starts a type name that extends the name of its parent.
pub const EXTENDS_PARENT: char = '+';

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "tfbridge's record of a package")]
pub struct Record<'a> {
    pub format: u32,
    pub name: String,
    pub version: String,
    /// For a reader of the file's history. Comparisons do not use it.
    pub upstream_version: Option<semver::Version>,
    /// A copy of the lock's, from which a lost lock is rebuilt.
    pub kept: Cow<'a, Kept>,
    pub settings: Settings<'a>,
    /// By token, as are `functions`.
    pub resources: BTreeMap<Cow<'a, str>, Entity<'a>>,
    pub functions: BTreeMap<Cow<'a, str>, Entity<'a>>,
    /// Each language that has an SDK, with its package's name and the names that do not follow from the rest.
    pub sdks: Cow<'a, PublicNames>,
}

#[derive(Serialize, Deserialize)]
pub struct Settings<'a> {
    pub config: Entity<'a>,
    pub provider: Entity<'a>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Entity<'a> {
    /// As [`super::label`] spells it. A deprecated copy has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terraform: Option<String>,
    #[serde(skip_serializing_if = "Fingerprint::is_empty")]
    pub description: Fingerprint,
    #[serde(skip_serializing_if = "Not::not")]
    pub deprecated: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// A provider function's. Its own properties are then its results.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signature: Option<Signature>,
    pub blocks: BTreeMap<String, Block<'a>>,
    /// The enums that it owns by token, and their members by value.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub enums: BTreeMap<Cow<'a, str>, BTreeMap<Cow<'a, str>, EnumMember<'a>>>,
}

#[derive(Serialize, Deserialize)]
pub struct EnumMember<'a> {
    pub name: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub deprecated: bool,
}

/// By Pulumi name.
pub type Block<'a> = BTreeMap<Cow<'a, str>, Property<'a>>;

#[derive(Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Property<'a> {
    /// Left out where it is the Pulumi name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terraform: Option<Cow<'a, str>>,
    /// A primitive as the schema names it, `Any`, `list<T>`, `map<T>`, or a nested type: a token, or `+` and a suffix.
    #[serde(rename = "type")]
    pub ty: Cow<'a, str>,
    /// The block with the nested type's properties.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block: Option<String>,
    /// The token of its enum.
    #[serde(rename = "enum", skip_serializing_if = "Option::is_none")]
    pub choices: Option<Cow<'a, str>>,
    /// Whether it is an output alone.
    #[serde(skip_serializing_if = "Not::not")]
    pub computed: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub required_input: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub required_output: bool,
    /// See [`crate::model::Property::was_required`].
    #[serde(skip_serializing_if = "Not::not")]
    pub was_required: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub secret: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub deprecated: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub env: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
    #[serde(skip_serializing_if = "Fingerprint::is_empty")]
    pub description: Fingerprint,
}
