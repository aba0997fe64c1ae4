//! Finds values that are named like credentials but that the schema does not mark sensitive.

use heck::ToSnakeCase;
use rayon::prelude::*;

use super::Section;
use super::members::Body;
use super::rules::join;
use crate::project::Overrides;
use crate::terraform::{Provider, Type};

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
    pub fn make_secret(&self, overrides: &mut Overrides) {
        overrides.property(self.section, &self.terraform_name, &self.path).secret = Some(true);
    }
}

/// Those among the provider's settings, and those inside an attribute of object type, by section and name.
///
/// SDKv2 turns a computed block into such an attribute, and Terraform's JSON then has no flags for its fields.
pub fn credentials(provider: &Provider) -> Vec<Credential> {
    let resources = provider.resources.iter().map(|(name, schema)| (Section::Resources, name, schema));
    let data_sources = provider.data_sources.iter().map(|(name, schema)| (Section::DataSources, name, schema));
    let all: Vec<_> =
        [(Section::Provider, "", &provider.config)].into_iter().chain(resources).chain(data_sources).collect();
    let found = all.into_par_iter().flat_map_iter(|(section, name, schema)| {
        let mut paths = Vec::new();
        walk(Body::Block(&schema.block), &mut Vec::new(), section == Section::Provider, &mut paths);
        paths.into_iter().map(move |path| Credential { section, terraform_name: name.to_owned(), path })
    });
    found.collect()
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
