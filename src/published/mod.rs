//! One version of a package as its users see it, and the file that records it.
//!
//! Every run that writes a project also writes the record. The next run judges its changes against it, and learns
//! from it which names to keep and which old tokens stacks may hold.

mod format1;
mod layout;
mod read;
mod schema_names;
mod write;

use std::path::Path;

pub use write::render;

use crate::error::Result;
use crate::model::{Package, Section};
use crate::plan::with_lf;
use crate::project::format1::Mapping;
use crate::project::{Kept, KeptNames, Project, conflict};
use crate::pulumi::Api;
use crate::sdk::{Key, PublicNames, Sdks};
use crate::terraform::MAX_SCHEMA_BYTES;
use crate::text::Source;

/// The record of what was last generated.
pub const PATH: &str = ".tfbridge/published.json";

pub struct Published {
    pub api: Api,
    /// Of each language that has an SDK.
    pub names: PublicNames,
    /// Whether only a Pulumi schema is known of it. Ours have the settings of every language, published or not.
    pub is_schema_only: bool,
    pub upstream_version: Option<semver::Version>,
    /// What the lock kept.
    pub kept: Kept,
}

impl Published {
    /// What the project would publish if it were generated now.
    pub fn of(project: &Project, package: &Package) -> Result<Self> {
        let record = render(project, package, Sdks::new(package, &project.lock.kept.sdks).names())?;
        Self::parse(&Source::decode(PATH.to_owned(), &record)?)
    }

    /// As much as a Pulumi schema tells, which is not the order of positional arguments.
    ///
    /// It is taken to have an SDK in each language that it has settings for, with the default names but for the `kept`.
    pub fn of_schema(api: Api, kept: &KeptNames) -> Result<Self> {
        let mut published = Self::of_schema_in_default_order(api, kept)?;
        published.names.values_mut().for_each(|names| names.retain(|key, _| !key.is_order()));
        Ok(published)
    }

    fn of_schema_in_default_order(mut api: Api, kept: &KeptNames) -> Result<Self> {
        // The bridge gives every provider this method, so the record leaves it out.
        api.functions.remove(&format!("pulumi:providers:{}/terraformConfig", api.name));
        let names = schema_names::names(&api, kept)?;
        Ok(Self { api, names, is_schema_only: true, upstream_version: None, kept: Kept::default() })
    }

    /// Drops the version and the names of the SDKs' packages, where they are only defaults that nobody chose.
    pub fn forget_identity(&mut self) {
        self.api.version = None;
        self.names.values_mut().for_each(|names| drop(names.remove(&Key::package())));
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
        if *with_lf(source.text.as_bytes()) == *planned {
            return Ok(Vec::new());
        }
        conflict::sides(source).iter().map(Self::parse).collect()
    }
}

/// What the lock kept when the project in `root` was last generated, to make up for a lock that is lost.
pub fn recover_kept(root: &Path, project: &Project) -> Result<Kept> {
    if format1::applies(root, project) {
        return Ok(Kept { promised_outputs: true, ..Mapping::read(root, &project.config.package.name)?.kept });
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
        Section::Functions => format!("function.{terraform_name}"),
    }
}
