//! Guesses that values are secrets: those named like credentials, where the schema may have lost or left out the flag.

use heck::ToSnakeCase;
use rayon::prelude::*;

use super::members::Body;
use super::rules::join;
use super::{Entity, Package, Section};
use crate::terraform::{Block, Provider, Type};

/// The last words of a credential's name. `token_url` and `password_file` end otherwise.
const ENDINGS: &str = "access_key api_key apikey client_key client_key_data connection_string credentials kube_config \
    kubeconfig passphrase passwd password private_key private_key_pem secret secret_key token";
/// Among a provider's settings these are credentials too. Elsewhere a `key` is mostly a tag's.
const SETTING_ENDINGS: &str = "auth jwt key key_material key_pem secret_id";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Credential {
    pub section: Section,
    /// Empty for the provider.
    pub terraform_name: String,
    pub path: String,
}

impl Credential {
    /// Whether `provider` has the value, whatever its type and flags.
    pub fn exists_in(&self, provider: &Provider) -> bool {
        let schema = match self.section {
            Section::Provider => Some(&provider.config),
            Section::Resources => provider.resources.get(&self.terraform_name),
            Section::DataSources => provider.data_sources.get(&self.terraform_name),
            Section::Functions => None,
        };
        let top = schema.map(|schema| Body::Block(&schema.block));
        let step = |body: Option<_>, name| Some(Body::members(body?).iter().find(|member| member.name == name)?.body());
        self.path.split('.').try_fold(top, step).is_some()
    }

    /// Whether the value, or anything around it, is secret in `package`. `None` if the package leaves it out.
    pub fn is_secret_in(&self, package: &Package) -> Option<bool> {
        let is_it = |entity: &&Entity| entity.terraform_name == self.terraform_name;
        let entity = match self.section {
            Section::Provider => &package.provider.upstream,
            Section::Resources => package.resources.iter().map(|resource| &resource.upstream).find(is_it)?,
            Section::DataSources => package.data_sources().map(|(_, function)| &function.upstream).find(is_it)?,
            Section::Functions => return None,
        };
        let (mut fields, mut secret) = (&entity.fields[..], false);
        for name in self.path.split('.') {
            let field = fields.iter().find(|field| field.terraform_name == name)?;
            secret |= field.secret;
            fields = field.shape.object().map_or(&[], |object| &object.fields);
        }
        Some(secret)
    }

    /// `provider.PATH`, `NAME.PATH` or `data.NAME.PATH`.
    pub fn label(&self) -> String {
        self.section.label(&self.terraform_name, &self.path)
    }
}

/// Every guess, by section and name.
pub fn credentials(provider: &Provider) -> Vec<Credential> {
    let resources = provider.resources.iter().map(|(name, schema)| (Section::Resources, name, schema));
    let data_sources = provider.data_sources.iter().map(|(name, schema)| (Section::DataSources, name, schema));
    let all: Vec<_> =
        [(Section::Provider, "", &provider.config)].into_iter().chain(resources).chain(data_sources).collect();
    let found = all.into_par_iter().flat_map_iter(|(section, name, schema)| {
        let paths = guessed_paths(&schema.block, section).into_iter();
        paths.map(move |path| Credential { section, terraform_name: name.to_owned(), path })
    });
    found.collect()
}

/// Guesses are made among the provider's settings, and inside an attribute of object type.
///
/// SDKv2 turns a computed block into such an attribute, and Terraform's JSON then has no flags for its fields.
pub(super) fn guessed_paths(block: &Block, section: Section) -> Vec<String> {
    let mut paths = Vec::new();
    walk(Body::Block(block), &mut Vec::new(), section == Section::Provider, &mut paths);
    paths
}

fn walk<'a>(body: Body<'a>, parents: &mut Vec<&'a str>, is_setting: bool, paths: &mut Vec<String>) {
    let flags_are_lost = is_setting || matches!(body, Body::Object(_));
    for member in body.members().into_iter().filter(|member| !member.sensitive) {
        if let Some(body) = member.body() {
            parents.push(member.name);
            walk(body, parents, is_setting, paths);
            parents.pop();
        } else if flags_are_lost && member.leaf() == Some(&Type::String) && is_credential(member.name, is_setting) {
            paths.push(join(&parents.join("."), member.name));
        }
    }
}

fn is_credential(name: &str, is_setting: bool) -> bool {
    let name = name.to_snake_case();
    let ends = |endings: &str| {
        endings
            .split(' ')
            .filter_map(|ending| name.strip_suffix(ending))
            .any(|rest| rest.is_empty() || rest.ends_with('_'))
    };
    ends(ENDINGS) || (is_setting && ends(SETTING_ENDINGS) && !ends("public_key"))
}
