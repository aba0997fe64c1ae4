//! The C# names that the schema itself must state, so that any generator's output from it compiles.

use std::collections::HashSet;

use super::names::{upper_first, versioned};
use super::{Package, Property};

/// Moves a resource's class aside from the classes and namespaces that every SDK has.
pub fn name_classes(package: &mut Package) {
    let class =
        |resource: &super::Resource| resource.csharp_name.clone().unwrap_or_else(|| resource.token.name.clone());
    let taken: HashSet<_> = package.resources.iter().map(|it| (it.token.module.clone(), class(it))).collect();
    for resource in package.resources.iter_mut().filter(|resource| resource.csharp_name.is_none()) {
        let token = &resource.token;
        let is_reserved = match token.name.as_str() {
            "Inputs" | "Outputs" => true,
            "Utilities" => token.is_root(),
            "Config" => token.is_root() && !package.config.is_empty(),
            _ => false,
        };
        if is_reserved {
            let free = free(format!("{}Resource", token.name), |name| {
                !taken.contains(&(token.module.clone(), name.to_owned()))
            });
            package.renames.push(format!("In C#, the resource `{}` is named `{free}`.", token.name));
            resource.csharp_name = Some(free);
        }
    }
}

/// C# forbids a member that is named as its class, and a resource has the method `Get`.
pub fn name_members(class: &str, properties: &mut [Property], renames: &mut Vec<String>) {
    let member =
        |property: &Property| property.csharp_name.clone().unwrap_or_else(|| upper_first(&property.name).into_owned());
    for index in 0..properties.len() {
        let name = member(&properties[index]);
        if properties[index].csharp_name.is_none() && (name == class || name == "Get") {
            let is_free = |name: &str| name != class && properties.iter().all(|other| member(other) != name);
            let free = free(format!("{name}Value"), is_free);
            renames.push(format!("In C#, `{class}.{name}` is named `{free}`."));
            properties[index].csharp_name = Some(free);
        }
    }
}

fn free(wanted: String, is_free: impl Fn(&str) -> bool) -> String {
    if is_free(&wanted) { wanted } else { versioned(&wanted, is_free) }
}
