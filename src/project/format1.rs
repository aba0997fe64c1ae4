//! Projects of format 1, which tfbridge 0.1 wrote.
//!
//! They stored no record of what they published, so the one run that upgrades such a project reads it from the
//! plugin's `schema.json` and `mapping.json`. The types here have the layout that 0.1 gave the mapping.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;

use super::Kept;
use crate::error::{Error, Result};
use crate::terraform::MAX_SCHEMA_BYTES;
use crate::text::Source;

const MAPPING: &str = "mapping.json";

/// The plugin's folder below `root`. It has the old name if `package` was only just renamed.
pub fn plugin_dir(root: &Path, package: &str) -> String {
    let named = format!("pulumi-resource-{package}");
    let commands = fs::read_dir(root.join("provider/cmd")).into_iter().flatten().flatten();
    let plugins = commands
        .filter(|entry| entry.path().join(MAPPING).exists())
        .filter_map(|entry| entry.file_name().into_string().ok());
    format!("provider/cmd/{}", plugins.min_by_key(|name| (*name != named, name.clone())).unwrap_or(named))
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Mapping {
    pub upstream: Upstream,
    pub kept: Kept,
    pub config: Node,
    /// By Terraform name, as are `data_sources`.
    pub resources: BTreeMap<String, Node>,
    pub data_sources: BTreeMap<String, Node>,
}

#[derive(Default, Deserialize)]
pub struct Upstream {
    pub version: Option<semver::Version>,
}

/// A resource, a data source, a field or a collection's element.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    /// The token, or the Pulumi name.
    #[serde(alias = "token")]
    pub name: String,
    pub hidden: bool,
    elem: Option<Box<Node>>,
    fields: BTreeMap<String, Node>,
}

impl Mapping {
    pub fn read(root: &Path, package: &str) -> Result<Self> {
        let source = Source::read(&root.join(plugin_dir(root, package)).join(MAPPING), MAX_SCHEMA_BYTES)?;
        serde_json::from_str(&source.text).map_err(|error| Error::new(error.to_string()).at(source.name))
    }
}

impl Node {
    /// The fields of the object below any collections, by Terraform name.
    pub fn fields(&self) -> &BTreeMap<String, Self> {
        self.elem.as_deref().map_or(&self.fields, Self::fields)
    }
}
