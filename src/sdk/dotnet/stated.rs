//! The C# names that the schema itself states, so that any generator's output from it compiles.
//!
//! They depend on the package alone, since the schema has them whether or not the project has a .NET SDK.

use std::collections::{BTreeMap, HashSet};

use crate::model::{Package, Parent, Property, upper_first, versioned};

/// The names that the config gives, and those that C# would refuse otherwise.
pub struct StatedNames<'a> {
    package: &'a Package,
    /// By resource, where it is not the config that gives one.
    classes: BTreeMap<usize, String>,
    /// The same by property.
    members: BTreeMap<(Parent, &'a str), String>,
    /// A sentence for each of those.
    pub renames: Vec<String>,
}

impl<'a> StatedNames<'a> {
    pub fn new(package: &'a Package) -> Self {
        let mut names = Self { package, classes: BTreeMap::new(), members: BTreeMap::new(), renames: Vec::new() };
        names.name_classes();
        for parent in (0..package.resources.len()).map(Parent::Resource).chain([Parent::Provider]) {
            names.name_members(parent);
        }
        names
    }

    pub fn class(&self, resource: usize) -> Option<&str> {
        self.package.resources[resource].csharp_name.as_ref().or(self.classes.get(&resource)).map(String::as_str)
    }

    pub fn member<'s>(&'s self, parent: Parent, property: &'s Property) -> Option<&'s str> {
        let members: &BTreeMap<(Parent, &str), String> = &self.members;
        property.csharp_name.as_ref().or_else(|| members.get(&(parent, &property.name))).map(String::as_str)
    }

    /// Moves a resource's class aside from the classes and namespaces that every SDK has.
    fn name_classes(&mut self) {
        let resources = &self.package.resources;
        let taken: HashSet<(&str, &str)> = resources
            .iter()
            .map(|it| (&*it.token.module, &**it.csharp_name.as_ref().unwrap_or(&it.token.name)))
            .collect();
        for (at, resource) in resources.iter().enumerate().filter(|(_, resource)| resource.csharp_name.is_none()) {
            let token = &resource.token;
            let is_reserved = match token.name.as_str() {
                "Inputs" | "Outputs" => true,
                "Utilities" => token.is_root(),
                "Config" => token.is_root() && !self.package.config.is_empty(),
                _ => false,
            };
            if is_reserved {
                let free = free(format!("{}Resource", token.name), |name| !taken.contains(&(&token.module, name)));
                self.renames.push(format!("In C#, the resource `{}` is named `{free}`.", token.name));
                self.classes.insert(at, free);
            }
        }
    }

    /// C# forbids a member that is named as its class, and a resource has the method `Get`.
    fn name_members(&mut self, parent: Parent) {
        let stated = if let Parent::Resource(at) = parent { self.class(at) } else { None };
        let class = stated.unwrap_or(&self.package.token(parent).name).to_owned();
        let properties = self.package.properties(parent);
        for property in properties.iter().filter(|property| property.csharp_name.is_none()) {
            let name = upper_first(&property.name);
            if name == class || name == "Get" {
                let is_named = |other: &Property, name: &str| {
                    self.member(parent, other).map_or_else(|| upper_first(&other.name) == name, |stated| stated == name)
                };
                let is_free = |name: &str| name != class && !properties.iter().any(|other| is_named(other, name));
                let free = free(format!("{name}Value"), is_free);
                self.renames.push(format!("In C#, `{class}.{name}` is named `{free}`."));
                self.members.insert((parent, &property.name), free);
            }
        }
    }
}

fn free(wanted: String, is_free: impl Fn(&str) -> bool) -> String {
    if is_free(&wanted) { wanted } else { versioned(&wanted, is_free) }
}
