//! The package by module.

use std::collections::BTreeMap;

use crate::model::{Owner, Package, Token, TypeId};

pub struct Module<'a> {
    /// As tokens spell it.
    pub name: &'a str,
    pub resources: Vec<usize>,
    pub functions: Vec<usize>,
}

/// The root, and then the modules that hold resources or functions, by their names in lower case.
pub fn modules(package: &Package) -> Vec<Module<'_>> {
    fn entry<'m, 'a>(modules: &'m mut BTreeMap<String, Module<'a>>, name: &'a str) -> &'m mut Module<'a> {
        let key = if name == Token::ROOT { String::new() } else { name.to_ascii_lowercase() };
        modules.entry(key).or_insert(Module { name, resources: Vec::new(), functions: Vec::new() })
    }
    let mut modules = BTreeMap::new();
    entry(&mut modules, Token::ROOT);
    for (at, resource) in package.resources.iter().enumerate() {
        entry(&mut modules, &resource.token.module).resources.push(at);
    }
    for (at, function) in package.functions.iter().enumerate() {
        entry(&mut modules, &function.token.module).functions.push(at);
    }
    modules.into_values().collect()
}

/// Every nested type, by its token: the order in which Pulumi's Go and C# generators let them choose names.
pub fn types_by_token(package: &Package) -> Vec<TypeId> {
    let mut ids: Vec<_> = (0..package.types.len()).map(TypeId).collect();
    ids.sort_by_key(|&id| &package[id].token.text);
    ids
}

impl Module<'_> {
    pub fn is_root(&self) -> bool {
        self.name == Token::ROOT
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
}
