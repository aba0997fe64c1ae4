//! What is to be moved: each instance and provider block of the state, with its package and its URN.

use std::collections::BTreeMap;

use ahash::{HashMap, HashSet};

use super::address::ProviderBlock;
use super::names::{self, Names};
use super::state::{Instance, State};
use crate::error::{Error, Result};
use crate::model::Package;
use crate::terraform::{Address, Query};
use crate::text::{counted, shell_word};

/// A package, and the provider that it serves.
pub struct Served<'a> {
    pub package: &'a Package,
    pub source: &'a Address,
    /// The project's folder, as it was given.
    pub folder: String,
}

/// What every URN of a stack starts with.
pub struct StackName {
    pub project: String,
    /// Without any organization.
    pub stack: String,
}

impl StackName {
    pub fn urn(&self, token: &str, name: &str) -> String {
        format!("urn:pulumi:{}::{}::{token}::{name}", self.stack, self.project)
    }
}

#[derive(Default)]
pub struct Named {
    pub name: String,
    pub urn: String,
}

pub struct Estate<'a> {
    pub state: &'a State<'a>,
    pub packages: Vec<&'a Package>,
    pub providers: Vec<Provider<'a>>,
    pub members: Vec<Member<'a>>,
    /// The addresses that were left out on request.
    pub left_out: Vec<&'a str>,
}

pub struct Provider<'a> {
    pub block: &'a ProviderBlock,
    pub package: usize,
    /// `None` for a package's default provider.
    pub explicit: Option<Named>,
}

pub struct Member<'a> {
    pub instance: &'a Instance<'a>,
    pub package: usize,
    /// An index into the package's resources.
    pub resource: usize,
    /// An index into the estate's providers.
    pub provider: usize,
    pub named: Named,
}

impl<'a> Estate<'a> {
    /// `leave_out` has providers, types and the starts of addresses.
    pub fn new(
        state: &'a State<'a>,
        served: &[Served<'a>],
        leave_out: &[String],
        names: Option<&Names>,
        stack: &StackName,
    ) -> Result<Self> {
        let is_wanted = wanted(state, leave_out, names)?;
        let package_of =
            state.providers.iter().map(|it| package_for(&it.source, served)).collect::<Result<Vec<_>>>()?;
        let resources: Vec<HashMap<&str, usize>> = served.iter().map(|it| resources_by_type(it.package)).collect();
        let packages = served.iter().map(|it| it.package).collect();
        let mut estate = Self { state, packages, providers: Vec::new(), members: Vec::new(), left_out: Vec::new() };
        let mut providers = HashMap::default();
        let mut unserved = Unserved::default();
        for (instance, is_wanted) in state.instances.iter().zip(is_wanted) {
            let (block, type_name) = (&state.providers[instance.provider], &*state.blocks[instance.block].type_name);
            match package_of[instance.provider].map(|package| (package, resources[package].get(type_name))) {
                _ if !is_wanted => estate.left_out.push(&instance.address),
                None => unserved.providers.entry(short(&block.source)).or_default().push(&instance.address),
                Some((package, None)) => {
                    unserved.types.entry((package, type_name)).or_default().push(&instance.address)
                }
                Some((package, Some(&resource))) => {
                    let provider = *providers.entry(instance.provider).or_insert_with(|| {
                        let is_default =
                            block.place.is_empty() || names.is_some_and(|it| it.get(&block.text) == Some(None));
                        estate.providers.push(Provider {
                            block,
                            package,
                            explicit: (!is_default).then(Named::default),
                        });
                        estate.providers.len() - 1
                    });
                    estate.members.push(Member { instance, package, resource, provider, named: Named::default() });
                }
            }
        }
        unserved.refuse(served)?;
        if estate.members.is_empty() {
            let cause =
                if estate.left_out.is_empty() { "the state has no resources" } else { "every resource is left out" };
            return Err(Error::new(format!("{cause}, so there is nothing to migrate"))
                .hint("check the folder and the workspace that the state is from, and what is left out"));
        }
        estate.name(names, stack).map(|()| estate)
    }

    pub fn token(&self, member: &Member) -> &'a str {
        &self.packages[member.package].resources[member.resource].token.text
    }

    /// The address and the name of each explicit provider, and then of each resource.
    pub fn names(&self) -> impl Iterator<Item = (&str, &Named)> {
        let providers = self.providers.iter().filter_map(|it| Some((it.block.text.as_str(), it.explicit.as_ref()?)));
        providers.chain(self.members.iter().map(|it| (it.instance.address.as_str(), &it.named)))
    }

    fn name(&mut self, file: Option<&Names>, stack: &StackName) -> Result<()> {
        let providers = self.providers.iter().filter(|it| it.explicit.is_some()).map(|provider| {
            let package = self.packages[provider.package];
            // The engine takes a name that starts with `default` for one of its own, and an alias may be that.
            let name = format!("{}-{}", package.meta.name, names::readable(&provider.block.place));
            (provider.block.text.as_str(), package.provider.token.text.as_str(), name)
        });
        let members = self.members.iter().map(|member| {
            let instance = member.instance;
            (
                instance.address.as_str(),
                self.token(member),
                names::readable(instance.module.iter().chain([&instance.own])),
            )
        });
        let all: Vec<_> = providers.chain(members).collect();
        let made = all.iter().zip(names::distinct(&all)).map(|((address, token, _), name)| (*address, *token, name));
        let named = match file {
            Some(file) => from_file(made.collect(), file, stack)?,
            None => made.map(|(_, token, name)| Named { urn: stack.urn(token, &name), name }).collect(),
        };
        let providers = self.providers.iter_mut().filter_map(|it| it.explicit.as_mut());
        providers.chain(self.members.iter_mut().map(|it| &mut it.named)).zip(named).for_each(|(slot, it)| *slot = it);
        Ok(())
    }
}

/// Takes an address, a token and the name that it would get for each resource.
fn from_file(all: Vec<(&str, &str, String)>, file: &Names, stack: &StackName) -> Result<Vec<Named>> {
    let missing = all.iter().filter(|(address, ..)| file.get(address).is_none());
    let missing: Vec<_> = missing.map(|(address, _, name)| names::line(address, name)).collect();
    if !missing.is_empty() {
        let lines = listed(missing.iter().map(|line| line.trim_end()));
        return Err(Error::new(format!("the file lacks {}:{lines}", counted(missing.len(), "name")))
            .at(file.place(""))
            .hint("add these lines, with the names that your program has, or with `false` to leave a resource out"));
    }
    let mut owners = HashMap::default();
    let named = |&(address, token, _): &(&str, &str, String)| {
        let given = file.get(address).flatten().unwrap_or_default();
        let refuse = |cause: String| Error::new(cause).at(file.place(address));
        let (name, urn) = if given.starts_with("urn:pulumi:") {
            let start = format!("urn:pulumi:{}::{}::", stack.stack, stack.project);
            let parts = given.strip_prefix(&start).and_then(|rest| rest.split_once("::"));
            let (_, name) = parts.filter(|(types, _)| types.rsplit('$').next() == Some(token)).ok_or_else(|| {
                refuse(format!("the URN of `{address}` is not that of a `{token}` in this stack"))
                    .hint(format!("write it like `{start}PARENT_TYPE${token}::NAME`"))
            })?;
            (name, given.to_owned())
        } else {
            (given, stack.urn(token, given))
        };
        match owners.insert(urn.clone(), address.to_owned()) {
            Some(other) => Err(refuse(format!("`{address}` and `{other}` are both named `{name}`"))
                .hint("give each resource of a type a name of its own")),
            None => Ok(Named { name: name.to_owned(), urn }),
        }
    };
    all.iter().map(named).collect()
}

/// For each instance, whether it is to be moved.
fn wanted(state: &State, leave_out: &[String], names: Option<&Names>) -> Result<Vec<bool>> {
    if let Some(names) = names {
        let providers = state.providers.iter().map(|it| it.text.as_str());
        let known: HashSet<&str> = state.instances.iter().map(|it| it.address.as_str()).chain(providers).collect();
        if let Some(stray) = names.addresses().find(|address| !known.contains(address)) {
            return Err(Error::new(format!("the state has no resource `{stray}`"))
                .at(names.place(stray))
                .nearest(stray, state.instances.iter().map(|it| it.address.as_str()))
                .hint("correct or remove the line; `terraform state list` prints the addresses"));
        }
    }
    let mut wanted: Vec<_> =
        state.instances.iter().map(|it| names.is_none_or(|names| names.get(&it.address) != Some(None))).collect();
    for pattern in leave_out {
        let provider = pattern.parse::<Query>().ok();
        let starts =
            |address: &str| address.strip_prefix(pattern).is_some_and(|it| it.is_empty() || it.starts_with(['.', '[']));
        let mut matched = false;
        for (instance, wanted) in state.instances.iter().zip(&mut wanted) {
            let block = &state.blocks[instance.block];
            let is_of_provider =
                provider.as_ref().is_some_and(|it| it.matches(&state.providers[instance.provider].source));
            if is_of_provider || block.type_name == *pattern || starts(&instance.address) || starts(&block.address) {
                (*wanted, matched) = (false, true);
            }
        }
        if !matched {
            return Err(Error::new(format!("nothing in the state matches `{pattern}`"))
                .at("--leave-out")
                .hint("give a provider, a type, a module or a resource, as `terraform state list` spells it"));
        }
    }
    Ok(wanted)
}

/// The host does not count, since OpenTofu's registry and mirrors have the same providers. Terraform 0.12 has no namespace.
fn package_for(source: &Address, served: &[Served]) -> Result<Option<usize>> {
    let serves = |it: &Address| it.name == source.name && (source.namespace == "-" || it.namespace == source.namespace);
    let mut found = (0..served.len()).filter(|&at| serves(served[at].source));
    match (found.next(), found.next()) {
        (Some(first), Some(second)) => Err(Error::new(format!(
            "both `{}` and `{}` serve the provider `{}`",
            served[first].folder,
            served[second].folder,
            short(source)
        ))
        .hint("pass only one of them with `--package`")),
        (found, _) => Ok(found),
    }
}

fn resources_by_type(package: &Package) -> HashMap<&str, usize> {
    let originals = package.resources.iter().enumerate().filter(|(_, it)| !it.upstream.is_copy);
    originals.map(|(at, it)| (it.upstream.terraform_name.as_str(), at)).collect()
}

/// An address as a user would type it.
fn short(source: &Address) -> String {
    let text = source.to_string();
    let text = text.strip_prefix("registry.terraform.io/").unwrap_or(&text);
    text.strip_prefix("-/").unwrap_or(text).to_owned()
}

/// Each on an indented line of its own.
pub fn listed<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    lines.into_iter().flat_map(|line| ["\n  ", line]).collect()
}

/// The addresses that no package has a resource for.
#[derive(Default)]
struct Unserved<'a> {
    providers: BTreeMap<String, Vec<&'a str>>,
    /// By package and type.
    types: BTreeMap<(usize, &'a str), Vec<&'a str>>,
}

impl Unserved<'_> {
    fn refuse(self, served: &[Served]) -> Result<()> {
        let leave = |what: &str| format!("to keep them in Terraform, pass `--leave-out {}`", shell_word(what));
        let providers = self.providers.into_iter().map(|(source, addresses)| {
            let name = source.rsplit('/').next().unwrap_or_default();
            let mut error = Error::new(format!(
                "no package serves the provider `{source}`, which has {}:{}",
                counted(addresses.len(), "resource"),
                listed(addresses)
            ));
            if let Some(namesake) = served.iter().find(|it| it.source.name == name) {
                error =
                    error.hint(format!("`{}` serves `{}`, which is another", namesake.folder, short(namesake.source)));
            }
            let making = if source == "terraform.io/builtin/terraform" {
                "it is a part of Terraform itself, and cannot be bridged".to_owned()
            } else {
                format!(
                    "run `tfbridge new {source}@VERSION --out pulumi-{name}` with the version in .terraform.lock.hcl, \
                     and `make -C pulumi-{name} install`; then add `--package pulumi-{name}`"
                )
            };
            error.hint(making).hint(leave(&source))
        });
        let types = self.types.into_iter().map(|((package, type_name), addresses)| {
            Error::new(format!("the package has no resource for `{type_name}`:{}", listed(addresses)))
                .at(&served[package].folder)
                .hint("check that its config does not exclude the type, and that its provider is the version that Terraform uses")
                .hint(leave(type_name))
        });
        Error::all(providers.chain(types).collect())
    }
}
