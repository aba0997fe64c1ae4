//! One version of a package as its users see it, and the file that records it.
//!
//! Every run that writes a project also writes the record. The next run judges its changes against it, and learns
//! from it which names to keep and which old tokens stacks may hold.

mod format1;
mod layout;
mod read;
mod write;

use std::collections::BTreeSet;
use std::path::Path;

pub use write::render;

use crate::error::Result;
use crate::model::{Package, Section};
use crate::project::format1::Mapping;
use crate::project::{Kept, Language, Project, conflict};
use crate::pulumi::Api;
use crate::terraform::MAX_SCHEMA_BYTES;
use crate::text::Source;

/// The record of what was last generated.
pub const PATH: &str = ".tfbridge/published.json";

pub struct Published {
    pub api: Api,
    pub languages: BTreeSet<String>,
    /// Whether only a Pulumi schema is known of it. Ours have the settings of every language, published or not.
    pub is_schema_only: bool,
    pub upstream_version: Option<semver::Version>,
    /// What the lock kept.
    pub kept: Kept,
}

impl Published {
    /// What the project would publish if it were generated now.
    pub fn of(project: &Project, package: &Package) -> Result<Self> {
        Self::parse(&Source::decode(PATH.to_owned(), &render(project, package)?)?)
    }

    /// As much as a Pulumi schema tells. It is taken to have an SDK in each language that it has settings for.
    pub fn of_schema(mut api: Api) -> Self {
        let has_settings = |language: &Language| {
            let key = if *language == Language::Dotnet { "csharp" } else { language.name() };
            api.settings["language"].get(key).is_some()
        };
        let languages = Language::ALL.iter().copied().filter(has_settings).map(|it| it.name().to_owned()).collect();
        // The bridge gives every provider this method, so the record leaves it out.
        api.functions.remove(&format!("pulumi:providers:{}/terraformConfig", api.name));
        Self { api, languages, is_schema_only: true, upstream_version: None, kept: Kept::default() }
    }

    /// Whether `api` says which Terraform name is behind each Pulumi name.
    pub fn has_terraform_names(&self) -> bool {
        self.api.provider.terraform_name.is_some()
    }

    /// What the project in `root` last generated: one version, or each branch's after a merge conflict.
    ///
    /// Gives none, and parses nothing, if the record there is the same as `planned`.
    pub fn before(root: &Path, project: &Project, planned: &[u8]) -> Result<Vec<Self>> {
        if format1::applies(root, project) {
            return format1::read(root, project);
        }
        let source = Source::read(&root.join(PATH), MAX_SCHEMA_BYTES)?;
        if source.text.as_bytes() == planned {
            return Ok(Vec::new());
        }
        conflict::sides(source).iter().map(Self::parse).collect()
    }
}

/// What the lock kept when the project in `root` was last generated, to make up for a lock that is lost.
pub fn recover_kept(root: &Path, project: &Project) -> Result<Kept> {
    if format1::applies(root, project) {
        return Ok(Mapping::read(root, &project.config.package.name)?.kept);
    }
    let mut kept = Kept::default();
    Published::before(root, project, &[])?.into_iter().for_each(|side| kept.merge(side.kept));
    Ok(kept)
}

/// What reports call a part of upstream: `provider`, `aws_vpc` or `data.aws_vpc`.
pub fn label(section: Section, terraform_name: &str) -> String {
    match section {
        Section::Provider => "provider".to_owned(),
        Section::Resources => terraform_name.to_owned(),
        Section::DataSources => format!("data.{terraform_name}"),
    }
}
