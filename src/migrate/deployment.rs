//! The stack's state, in the format of `pulumi stack export` and `import`.

use std::collections::BTreeMap;

use ahash::HashMap;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use super::data::{Data, Properties};
use super::estate::{Estate, Provider, StackName, listed};
use super::exchange::{Converted, Settings};
use super::program::Built;
use crate::error::{Error, Result};
use crate::text::counted;

/// The plugin's ID for a resource that has none.
pub const MISSING_ID: &str = "missing ID";
const ROOT: &str = "pulumi:pulumi:Stack";
const PROVIDERS: &str = "pulumi:providers:";

type Members = BTreeMap<String, Box<RawValue>>;

/// What a stack holds already. All of it is passed on as it is.
pub struct Existing {
    envelope: Members,
    deployment: Members,
    raw: Vec<Box<RawValue>>,
    resources: Vec<Known>,
}

#[derive(Deserialize)]
struct Known {
    urn: String,
    #[serde(rename = "type")]
    token: String,
    #[serde(default)]
    id: String,
}

/// A value that `pulumi config --json` prints.
#[derive(Deserialize)]
pub struct ConfigValue {
    #[serde(default)]
    value: String,
    #[serde(default)]
    secret: bool,
}

/// All that goes into the stack.
pub struct Additions<'a> {
    pub stack: &'a StackName,
    pub estate: &'a Estate<'a>,
    pub converted: &'a [Converted],
    pub built: &'a Built,
    /// For each package.
    pub settings: &'a [Settings],
    /// The stack's config, which has the settings of default providers.
    pub config: &'a BTreeMap<String, ConfigValue>,
    /// Whether the program tells the engine each package's version, as an SDK does and YAML does not.
    pub is_versioned: bool,
    /// Whether the program is ours, and so has the outputs of Terraform's root module.
    pub has_outputs: bool,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Resource<'a> {
    urn: &'a str,
    custom: bool,
    #[serde(skip_serializing_if = "str::is_empty")]
    id: &'a str,
    #[serde(rename = "type")]
    token: &'a str,
    inputs: Option<&'a Properties>,
    outputs: Option<&'a Properties>,
    parent: Option<&'a str>,
    provider: Option<&'a str>,
    dependencies: Vec<&'a str>,
    property_dependencies: BTreeMap<&'a str, Vec<&'a str>>,
    ignore_changes: &'a [String],
}

impl Existing {
    pub fn parse(export: &[u8]) -> Result<Self> {
        let read = || {
            let envelope: Members = serde_json::from_slice(export)?;
            let text =
                |members: &Members, key| members.get(key).map(Box::as_ref).map_or("null", RawValue::get).to_owned();
            let deployment =
                serde_json::from_str::<Option<Members>>(&text(&envelope, "deployment"))?.unwrap_or_default();
            let list = text(&deployment, "resources");
            let (raw, resources) =
                (serde_json::from_str::<Option<_>>(&list)?, serde_json::from_str::<Option<_>>(&list)?);
            Ok(Self { envelope, deployment, raw: raw.unwrap_or_default(), resources: resources.unwrap_or_default() })
        };
        read().map_err(|error: serde_json::Error| {
            Error::new(format!("cannot read what `pulumi stack export` printed: {}", crate::json::message(&error)))
        })
    }

    /// Refuses a stack that the estate cannot simply be added to. A new program would delete whatever else it holds.
    pub fn check(&self, estate: &Estate, stack: &str, has_new_program: bool) -> Result<()> {
        let has = |key| self.deployment.get(key).is_some_and(|it| !["null", "[]"].contains(&it.get()));
        let refuse = |cause: &str| Error::new(format!("the stack `{stack}` {cause}"));
        let held = self.resources.iter().filter(|it| it.token != ROOT && !it.token.starts_with(PROVIDERS));
        let held: ahash::HashSet<_> = held.map(|it| it.urn.as_str()).collect();
        let taken: Vec<_> =
            estate.members.iter().map(|it| it.named.urn.as_str()).filter(|urn| held.contains(urn)).collect();
        if has_new_program && !held.is_empty() {
            Err(refuse(&format!(
                "holds {} already, which the new program would delete",
                counted(held.len(), "resource")
            ))
            .hint("choose another with `--stack`")
            .hint("or add to it: pass the folder of its program as `--out`, with `--names FILE`"))
        } else if !taken.is_empty() {
            Err(refuse(&format!("has {} of the resources already:{}", taken.len(), listed(taken))).hint(
                "if they are the same ones, set them to `false` in the file of names; otherwise give them other names",
            ))
        } else if has("pending_operations") {
            Err(refuse("has operations that never finished").hint("settle them with `pulumi refresh`"))
        } else if !has("secrets_providers") {
            Err(refuse("has no secrets provider to encrypt with")
                .hint("give it one with `pulumi stack change-secrets-provider default`"))
        } else {
            Ok(())
        }
    }

    /// A sentence for each member whose type and ID the stack has under another name.
    pub fn lookalikes(&self, estate: &Estate, converted: &[Converted]) -> Vec<String> {
        let known: HashMap<_, _> = self.resources.iter().map(|it| ((&*it.token, &*it.id), &it.urn)).collect();
        let members = estate.members.iter().zip(converted).filter(|(_, it)| it.id != MISSING_ID);
        let lookalike = |(member, converted): (&super::estate::Member, &Converted)| {
            let urn = known.get(&(estate.token(member), &*converted.id))?;
            let address = &member.instance.address;
            Some(format!(
                "`{address}` has the ID of {urn}; if they are one object, remove one with `pulumi state delete`"
            ))
        };
        members.filter_map(lookalike).collect()
    }

    /// The whole state, with secrets in clear, for `pulumi stack import` to encrypt.
    pub fn with(mut self, new: &Additions) -> Vec<u8> {
        let Additions { stack, estate, .. } = new;
        let root = stack.urn(ROOT, &format!("{}-{}", stack.project, stack.stack));
        if !self.resources.iter().any(|it| it.urn == root) {
            let outputs = new.has_outputs.then_some(&new.built.outputs);
            self.raw.push(raw(&Resource { urn: &root, token: ROOT, outputs, ..Resource::default() }));
        }
        let providers: Vec<_> = estate.providers.iter().map(|provider| self.provider(provider, &root, new)).collect();
        let urns =
            |members: &[usize]| members.iter().map(|&at| estate.members[at].named.urn.as_str()).collect::<Vec<_>>();
        for links in &new.built.links {
            let (member, converted) = (&estate.members[links.member], &new.converted[links.member]);
            // The engine takes a dependency that no property is listed for to concern them all.
            let of_property = |name| links.by_property.get(name).map_or(Vec::new(), |members| urns(members));
            self.raw.push(raw(&Resource {
                urn: &member.named.urn,
                custom: true,
                id: &converted.id,
                token: estate.token(member),
                inputs: Some(&converted.inputs),
                outputs: Some(&converted.outputs),
                parent: Some(&root),
                provider: Some(&providers[member.provider]),
                dependencies: urns(&links.dependencies),
                property_dependencies: converted.inputs.keys().map(|name| (name.as_str(), of_property(name))).collect(),
                ignore_changes: &converted.ignored,
            }));
        }
        self.deployment.insert("resources".to_owned(), raw(&std::mem::take(&mut self.raw)));
        self.envelope.insert("deployment".to_owned(), raw(&std::mem::take(&mut self.deployment)));
        serde_json::to_vec(&self.envelope).expect("a state is JSON")
    }

    /// Adds a provider unless the stack has it, and gives the reference to it.
    fn provider(&mut self, provider: &Provider, root: &str, new: &Additions) -> String {
        let package = new.estate.packages[provider.package];
        let (meta, token) = (&package.meta, &package.provider.token.text);
        let default = new.stack.urn(token, "default");
        let is_it = |known: &&Known| {
            provider.explicit.as_ref().map_or(known.urn.starts_with(&default), |it| it.urn == known.urn)
        };
        if let Some(known) = self.resources.iter().rfind(is_it) {
            return format!("{}::{}", known.urn, known.id);
        }
        let mut inputs = new.settings[provider.package].clone();
        // Until a program has run, the plugin lets no refresh drop a resource.
        inputs.insert("__migrated".to_owned(), Data::Bool(true));
        if new.is_versioned {
            inputs.insert("version".to_owned(), Data::Text(meta.version.to_string()));
        }
        let urn = match &provider.explicit {
            Some(named) => named.urn.clone(),
            None => {
                for (key, ConfigValue { value, secret }) in new.config {
                    if let Some(name) = key.strip_prefix(&meta.name).and_then(|rest| rest.strip_prefix(':')) {
                        let value = Data::Text(value.clone());
                        inputs.insert(name.to_owned(), if *secret { value.secret() } else { value });
                    }
                }
                // Under another name than the engine's, it is exchanged on the first run, which changes no resource.
                let semver::Version { major, minor, patch, .. } = meta.version;
                if new.is_versioned { format!("{default}_{major}_{minor}_{patch}") } else { default }
            }
        };
        let hash = blake3::hash(urn.as_bytes()).to_hex();
        let id = [&hash[..8], &hash[8..12], &hash[12..16], &hash[16..20], &hash[20..32]].join("-");
        let (inputs, parent) = (Some(&inputs), provider.explicit.as_ref().map(|_| root));
        self.raw.push(raw(&Resource {
            urn: &urn,
            custom: true,
            id: &id,
            token,
            inputs,
            outputs: inputs,
            parent,
            ..Resource::default()
        }));
        let reference = format!("{urn}::{id}");
        self.resources.push(Known { urn, token: token.clone(), id });
        reference
    }
}

fn raw(value: &impl Serialize) -> Box<RawValue> {
    to_raw_value(value).expect("a state is JSON")
}
