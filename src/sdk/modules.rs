//! The package by module.

use std::collections::BTreeMap;

use crate::model::{EnumId, Owner, Package, Token, TypeId};

#[derive(Clone, Default)]
pub struct Module<'a> {
    /// As tokens spell it: `storage`, or `storage/v1` for one within that.
    pub name: &'a str,
    /// The position of the module around it. The root has its own.
    pub parent: usize,
    pub resources: Vec<usize>,
    pub functions: Vec<usize>,
}

/// The root, and then the modules that hold resources, functions or other modules, by their names in lower case.
pub fn modules(package: &Package) -> Vec<Module<'_>> {
    fn key(name: &str) -> String {
        if name == Token::ROOT { String::new() } else { name.to_ascii_lowercase() }
    }
    fn entry<'m, 'a>(modules: &'m mut BTreeMap<String, Module<'a>>, token: &'a Token) -> &'m mut Module<'a> {
        for name in token.modules() {
            modules.entry(key(name)).or_insert(Module { name, ..Module::default() });
        }
        modules.entry(key(&token.module)).or_default()
    }
    let mut modules = BTreeMap::new();
    entry(&mut modules, &package.provider.token);
    for (at, resource) in package.resources.iter().enumerate() {
        entry(&mut modules, &resource.token).resources.push(at);
    }
    for (at, function) in package.functions.iter().enumerate() {
        entry(&mut modules, &function.token).functions.push(at);
    }
    let (keys, mut modules): (Vec<_>, Vec<_>) = modules.into_iter().unzip();
    for (key, module) in keys.iter().zip(&mut modules) {
        let outer = key.rsplit_once('/').map_or("", |(outer, _)| outer);
        module.parent = keys.partition_point(|key| key.as_str() < outer);
    }
    modules
}

/// The modules without the provider's own functions, and with those alone. They are named last, to displace nothing.
pub fn naming_rounds<'a>(package: &Package, modules: &[Module<'a>]) -> [Vec<Module<'a>>; 2] {
    [false, true].map(|is_last| {
        let mut modules = modules.to_vec();
        for module in &mut modules {
            module.resources.retain(|_| !is_last);
            module.functions.retain(|&at| package.is_provider_function(Owner::Function(at)) == is_last);
        }
        modules
    })
}

/// Every nested type, by its token: the order in which Pulumi's Go and C# generators let them choose names.
pub fn types_by_token(package: &Package) -> Vec<TypeId> {
    let mut ids: Vec<_> = (0..package.types.len()).map(TypeId).collect();
    ids.sort_by_key(|&id| &package[id].token.text);
    ids
}

/// How many levels a module is below the root.
pub fn depth(module: &str) -> usize {
    if module == Token::ROOT { 0 } else { module.split('/').count() }
}

impl<'a> Module<'a> {
    pub fn is_root(&self) -> bool {
        self.name == Token::ROOT
    }

    /// Whether it shares its place with the stack's configuration.
    pub fn is_config(&self) -> bool {
        self.name == Token::CONFIG
    }

    /// Its name within its parent.
    pub fn last_level(&self) -> &'a str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    /// Everything that has a file of its own in this module.
    pub fn owners(&self) -> impl Iterator<Item = Owner> + Clone {
        let provider = self.is_root().then_some(Owner::Provider);
        let resources = self.resources.iter().copied().map(Owner::Resource);
        provider.into_iter().chain(resources).chain(self.functions.iter().copied().map(Owner::Function))
    }

    pub fn types(&self, package: &Package) -> impl Iterator<Item = TypeId> + Clone {
        self.owners().flat_map(|owner| package.types_of(owner)).copied()
    }

    pub fn enums(&self, package: &Package) -> impl Iterator<Item = EnumId> + Clone {
        self.owners().flat_map(|owner| package.enums_of(owner)).copied()
    }
}
