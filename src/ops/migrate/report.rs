//! What `migrate` has done, or with `--dry-run` would do.

use serde::Serialize;

use crate::migrate::estate::{Estate, Member, Provider};
use crate::migrate::findings::Finding;
use crate::migrate::program::Built;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub dry_run: bool,
    pub project: String,
    pub stack: String,
    /// `None` where only the stack is written.
    pub language: Option<&'static str>,
    pub files: Vec<String>,
    /// Commands that get the program what it needs to run, from its folder.
    pub setup: Vec<String>,
    pub resources: Vec<Resource>,
    pub providers: Vec<ProviderEntry>,
    pub config: Vec<ConfigEntry>,
    pub left_out: Vec<String>,
    pub data_sources: Vec<String>,
    pub deposed: Vec<String>,
    pub findings: Vec<Finding>,
    /// The text of a file of names.
    #[serde(skip)]
    pub names: String,
}

#[derive(Serialize)]
pub struct Resource {
    pub address: String,
    /// The address with no keys, as a `removed` block takes it.
    pub block: String,
    #[serde(rename = "type")]
    pub token: String,
    pub name: String,
    pub urn: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ProviderEntry {
    pub address: String,
    pub package: String,
    /// `None` for the package's default provider.
    pub name: Option<String>,
    pub settings: Vec<String>,
    pub required_settings: Vec<String>,
}

#[derive(Serialize)]
pub struct ConfigEntry {
    pub key: String,
    pub secret: bool,
    /// False if the user has to supply it.
    pub set: bool,
}

pub fn resources(estate: &Estate) -> Vec<Resource> {
    let resource = |member: &Member| Resource {
        address: member.instance.address.clone(),
        block: estate.state.blocks[member.instance.block].address.clone(),
        token: estate.token(member).to_owned(),
        name: member.named.name.clone(),
        urn: member.named.urn.clone(),
    };
    estate.members.iter().map(resource).collect()
}

pub fn providers(estate: &Estate) -> Vec<ProviderEntry> {
    let entry = |provider: &Provider| {
        let package = estate.packages[provider.package];
        let settings = package.provider.upstream.fields.iter().filter(|field| field.is_input() && !field.hidden);
        ProviderEntry {
            address: provider.block.text.clone(),
            package: package.meta.name.clone(),
            name: provider.explicit.as_ref().map(|named| named.name.clone()),
            settings: settings.clone().map(|field| field.name.clone()).collect(),
            required_settings: settings
                .filter(|it| !it.optional && it.default.is_none())
                .map(|it| it.name.clone())
                .collect(),
        }
    };
    estate.providers.iter().map(entry).filter(|it| it.name.is_some() || !it.settings.is_empty()).collect()
}

pub fn config(built: &Built) -> Vec<ConfigEntry> {
    let values = built.program.config.iter().zip(&built.config);
    values.map(|(it, text)| ConfigEntry { key: it.key.clone(), secret: it.secret, set: text.is_some() }).collect()
}
