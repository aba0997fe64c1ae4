//! The package by module, and how each nested type is used.

use std::collections::BTreeMap;

use super::has_default;
use crate::model::{Owner, Package, Property, Token, TypeId};

pub struct Outline {
    /// The root, whose name is empty, and then the others by name.
    pub modules: Vec<Module>,
    /// By type: whether a function's argument reaches it.
    in_argument: Vec<bool>,
    /// By type: whether it, or a type below it, has a default.
    has_defaults: Vec<bool>,
}

#[derive(Default)]
pub struct Module {
    /// In lower case.
    pub name: String,
    pub resources: Vec<usize>,
    pub functions: Vec<usize>,
}

impl Outline {
    pub fn new(package: &Package) -> Self {
        let name = |token: &Token| if token.is_root() { String::new() } else { token.module.to_ascii_lowercase() };
        let mut modules = BTreeMap::from([(String::new(), Module::default())]);
        for (at, resource) in package.resources.iter().enumerate() {
            modules.entry(name(&resource.token)).or_default().resources.push(at);
        }
        for (at, function) in package.functions.iter().enumerate() {
            modules.entry(name(&function.token)).or_default().functions.push(at);
        }
        let mut known = vec![None; package.types.len()];
        Self {
            modules: modules.into_iter().map(|(name, module)| Module { name, ..module }).collect(),
            in_argument: reached_by_arguments(package),
            has_defaults: (0..package.types.len()).map(|id| finds_default(package, TypeId(id), &mut known)).collect(),
        }
    }

    /// Whether programs pass values of this type. All of a resource's are passed, if only as state.
    pub fn is_input(&self, package: &Package, id: TypeId) -> bool {
        match package[id].owner {
            Owner::Config => false,
            Owner::Provider | Owner::Resource(_) => true,
            Owner::Function(_) => self.in_argument[id.0],
        }
    }

    /// Whether programs receive values of this type.
    pub fn is_output(package: &Package, id: TypeId) -> bool {
        package[id].owner != Owner::Provider
    }

    pub fn has_defaults(&self, id: TypeId) -> bool {
        self.has_defaults[id.0]
    }

    pub fn has_defaults_below(&self, property: &Property) -> bool {
        property.ty.object().is_some_and(|id| self.has_defaults(id))
    }
}

impl Module {
    pub fn is_root(&self) -> bool {
        self.name.is_empty()
    }

    /// Everything that has a file of its own in this module.
    pub fn owners(&self) -> impl Iterator<Item = Owner> {
        let provider = self.is_root().then_some(Owner::Provider);
        let resources = self.resources.iter().copied().map(Owner::Resource);
        provider.into_iter().chain(resources).chain(self.functions.iter().copied().map(Owner::Function))
    }

    pub fn types(&self, package: &Package) -> impl Iterator<Item = TypeId> {
        self.owners().flat_map(|owner| Self::types_of(package, owner)).copied()
    }

    pub fn types_of(package: &Package, owner: Owner) -> &[TypeId] {
        match owner {
            Owner::Config => &package.config_types,
            Owner::Provider => &package.provider.types,
            Owner::Resource(at) => &package.resources[at].types,
            Owner::Function(at) => &package.functions[at].types,
        }
    }
}

fn reached_by_arguments(package: &Package) -> Vec<bool> {
    let mut reached = vec![false; package.types.len()];
    let arguments =
        package.functions.iter().flat_map(|function| &function.properties).filter(|property| property.input);
    let mut pending: Vec<_> = arguments.filter_map(|property| property.ty.object()).collect();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut reached[id.0], true) {
            pending.extend(package[id].properties.iter().filter_map(|property| property.ty.object()));
        }
    }
    reached
}

fn finds_default(package: &Package, id: TypeId, known: &mut [Option<bool>]) -> bool {
    if let Some(found) = known[id.0] {
        return found;
    }
    let found = package[id].properties.iter().any(|property| {
        has_default(property) || property.ty.object().is_some_and(|child| finds_default(package, child, known))
    });
    known[id.0] = Some(found);
    found
}
