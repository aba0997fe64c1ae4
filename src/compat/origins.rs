//! The Terraform name behind each Pulumi name, which a Pulumi schema does not tell.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;

use super::sections::{entities, label};
use crate::error::{Error, Result};
use crate::model::{Field, Package, Section};
use crate::project::Kept;
use crate::text::Source;

#[derive(Default)]
pub struct Origin {
    pub terraform_name: String,
    /// By Pulumi name.
    pub children: HashMap<String, Origin>,
}

impl Origin {
    pub fn name_in<'a>(parent: Option<&'a Self>, pulumi_name: &str) -> Option<&'a str> {
        Some(&parent?.children.get(pulumi_name)?.terraform_name)
    }

    fn of_fields(terraform_name: String, fields: &[Field]) -> Self {
        let child = |field: &Field| {
            let fields = field.shape.object().map_or(&[][..], |object| &object.fields);
            (field.name.clone(), Self::of_fields(field.terraform_name.clone(), fields))
        };
        Self { terraform_name, children: fields.iter().filter(|field| !field.hidden).map(child).collect() }
    }

    fn of_node(terraform_name: String, mut node: Node) -> Self {
        while let Some(element) = node.elem {
            node = *element;
        }
        let child = |(name, mut node): (String, Node)| (std::mem::take(&mut node.name), Self::of_node(name, node));
        Self { terraform_name, children: node.fields.into_iter().filter(|(_, node)| !node.hidden).map(child).collect() }
    }
}

#[derive(Default)]
pub struct Origins {
    pub(super) provider: Origin,
    /// Its children are by token, as are those of `functions`.
    pub(super) resources: Origin,
    pub(super) functions: Origin,
}

impl Origins {
    pub fn of(package: &Package) -> Self {
        let mut origins = Self::default();
        for it in entities(package) {
            let origin = Origin::of_fields(label(it.section, &it.upstream.terraform_name), &it.upstream.fields);
            origins.insert(it.section, it.token.text.clone(), origin);
        }
        origins
    }

    fn insert(&mut self, section: Section, token: String, origin: Origin) {
        match section {
            Section::Provider => self.provider = origin,
            Section::Resources => drop(self.resources.children.insert(token, origin)),
            Section::DataSources => drop(self.functions.children.insert(token, origin)),
        }
    }
}

/// What a plugin's `mapping.json` says of the version that it was generated for.
pub struct Mapping {
    pub origins: Origins,
    pub kept: Kept,
    pub upstream_version: Option<semver::Version>,
}

impl Mapping {
    pub fn parse(source: &Source) -> Result<Self> {
        let file: MappingFile =
            serde_json::from_str(&source.text).map_err(|error| Error::new(error.to_string()).at(&source.name))?;
        let mut origins = Origins::default();
        let provider = BTreeMap::from([(String::new(), file.config)]);
        for (section, nodes) in [
            (Section::Provider, provider),
            (Section::Resources, file.resources),
            (Section::DataSources, file.data_sources),
        ] {
            for (name, node) in nodes {
                origins.insert(section, node.name.clone(), Origin::of_node(label(section, &name), node));
            }
        }
        Ok(Self {
            origins,
            kept: file.kept,
            upstream_version: file.upstream.version.and_then(|text| text.parse().ok()),
        })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MappingFile {
    upstream: Upstream,
    #[serde(default)]
    config: Node,
    #[serde(default)]
    resources: BTreeMap<String, Node>,
    #[serde(default)]
    data_sources: BTreeMap<String, Node>,
    #[serde(default)]
    kept: Kept,
}

#[derive(Deserialize)]
struct Upstream {
    version: Option<String>,
}

/// A resource, a data source, a field or an element.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Node {
    #[serde(alias = "token")]
    name: String,
    hidden: bool,
    elem: Option<Box<Node>>,
    fields: BTreeMap<String, Node>,
}
