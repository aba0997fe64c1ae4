//! `pulumi-plugin.json`, which every SDK carries.

use serde::Serialize;

use crate::error::Result;
use crate::model::Metadata;

/// The content of `pulumi-plugin.json`, from which the CLI learns which plugin to install.
#[derive(Serialize)]
pub struct PluginRecord<'a> {
    resource: bool,
    name: &'a str,
    version: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    server: Option<&'a str>,
}

impl<'a> PluginRecord<'a> {
    pub fn new(meta: &'a Metadata) -> Self {
        Self {
            resource: true,
            name: &meta.name,
            version: meta.version.to_string(),
            server: meta.plugin_download_url.as_deref(),
        }
    }

    pub fn render(&self) -> Result<Vec<u8>> {
        crate::json::pretty(self)
    }
}
