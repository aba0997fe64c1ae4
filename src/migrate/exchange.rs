//! What a plugin is sent and what it answers, each a line of JSON. Its side is `migrate.go`.

use std::collections::BTreeMap;

use ahash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::data::Properties;
use super::estate::{Estate, Member};
use super::state::Instance;

pub const PROTOCOL: u32 = 1;

/// The plugin's first line.
#[derive(Deserialize)]
pub struct Greeting {
    pub protocol: u32,
    /// The SHA-256 of its `mapping.json`.
    pub mapping: String,
}

/// The plugin's second line: the settings that the package has defaults for.
pub type Settings = Properties;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Request<'a> {
    urn: &'a str,
    #[serde(rename = "type")]
    type_name: &'a str,
    schema_version: u64,
    attributes: &'a RawValue,
    sensitive: Option<&'a RawValue>,
    private: Option<&'a str>,
    identity: Option<&'a RawValue>,
    identity_version: u64,
    tainted: bool,
    /// The attributes that hold the ID of a dependency. They stay in the program even if the provider would keep them.
    referring: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Converted {
    pub error: Option<String>,
    pub id: String,
    pub inputs: Properties,
    pub outputs: Properties,
    /// Whether the provider has planned the inputs. `changes` then lists the properties that it would change.
    pub planned: bool,
    pub changes: Vec<String>,
    /// Inputs that give no change only under `ignoreChanges`.
    pub ignored: Vec<String>,
    /// Write-only inputs that the program has to give.
    pub unstored: Vec<String>,
    pub objections: Vec<String>,
    /// Whether it has timeouts that only `customTimeouts` can set.
    pub timeouts: bool,
    pub secret_id: bool,
}

/// One for each member.
pub fn requests<'a>(estate: &'a Estate) -> Vec<Request<'a>> {
    let mut blocks_by_id: HashMap<&str, HashSet<&str>> = HashMap::default();
    for Member { instance, .. } in &estate.members {
        if let Some(id) = attributes(instance).get("id").filter(|id| !["null", "\"\""].contains(&id.get())) {
            blocks_by_id.entry(id.get()).or_default().insert(&estate.state.blocks[instance.block].address);
        }
    }
    let request = |member: &'a Member| {
        let Instance { object, attributes: raw, block, .. } = member.instance;
        let is_id = |value: &RawValue| {
            blocks_by_id
                .get(value.get())
                .is_some_and(|it| object.dependencies.iter().any(|block| it.contains(&**block)))
        };
        let refers = |value: &RawValue| {
            let items = || serde_json::from_str::<Vec<&RawValue>>(value.get()).unwrap_or_default();
            is_id(value) || (value.get().starts_with('[') && items().into_iter().any(is_id))
        };
        let candidates = if object.dependencies.is_empty() { BTreeMap::new() } else { attributes(member.instance) };
        Request {
            urn: &member.named.urn,
            type_name: &estate.state.blocks[*block].type_name,
            schema_version: object.schema_version,
            attributes: raw,
            sensitive: object.sensitive_attributes,
            private: object.private.as_deref(),
            identity: object.identity,
            identity_version: object.identity_schema_version,
            tainted: object.is_tainted(),
            referring: candidates.into_iter().filter(|(_, value)| refers(value)).map(|(name, _)| name).collect(),
        }
    };
    estate.members.iter().map(request).collect()
}

fn attributes<'a>(instance: &Instance<'a>) -> BTreeMap<String, &'a RawValue> {
    serde_json::from_str(instance.attributes.get()).unwrap_or_default()
}
