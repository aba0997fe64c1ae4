//! Gives a package of bare entities its types and properties.

use super::tokens::Entry;
use super::types::{self, Tree};
use super::{Doc, Entity, Owner, Package, Property, Token, Type};

/// `config` has the provider's settings as configuration. The entries are in the order of the package's own.
pub fn publish(package: &mut Package, config: &mut Entity, resources: &[Entry], functions: &[Entry]) {
    publish_types(package, config, resources, functions);
    finish(package);
}

fn publish_types(package: &mut Package, config: &mut Entity, resources: &[Entry], functions: &[Entry]) {
    fn tree<'a>(owner: Owner, entry: &'a Entry, label: String, entity: &'a mut Entity) -> (&'a str, Tree<'a>) {
        let share_types = entry.settings.share_types == Some(true);
        (
            entry.token.middle(),
            Tree { owner, module: &entry.token.module, label, share_types, fields: &mut entity.fields },
        )
    }
    let resource_trees = (package.resources.iter_mut().zip(resources).enumerate()).map(|(index, (resource, entry))| {
        tree(Owner::Resource(index), entry, entry.terraform_name.to_owned(), &mut resource.upstream)
    });
    let function_trees = (package.functions.iter_mut().zip(functions).enumerate()).map(|(index, (function, entry))| {
        tree(Owner::Function(index), entry, format!("data.{}", entry.terraform_name), &mut function.upstream)
    });
    let mut ordered: Vec<_> = resource_trees.chain(function_trees).collect();
    ordered.sort_by_key(|(middle, _)| *middle);
    let mut trees: Vec<_> = ordered.into_iter().map(|(_, tree)| tree).collect();
    for (owner, module, entity) in
        [(Owner::Provider, Token::ROOT, &mut package.provider.upstream), (Owner::Config, "config", config)]
    {
        trees.push(Tree {
            owner,
            module,
            label: "provider".to_owned(),
            share_types: false,
            fields: &mut entity.fields,
        });
    }

    let (table, published) = types::publish(&package.meta.name, &mut trees, &mut package.renames);
    let owners: Vec<_> = trees.into_iter().map(|tree| tree.owner).collect();
    package.types = table;
    for (owner, published) in owners.into_iter().zip(published) {
        let (properties, types) = match owner {
            Owner::Config => (&mut package.config, &mut package.config_types),
            Owner::Provider => (&mut package.provider.properties, &mut package.provider.types),
            Owner::Resource(index) => {
                let resource = &mut package.resources[index];
                (&mut resource.properties, &mut resource.types)
            }
            Owner::Function(index) => {
                let function = &mut package.functions[index];
                (&mut function.properties, &mut function.types)
            }
        };
        (*properties, *types) = (published.properties, published.types);
    }
}

/// Adds what the Pulumi side has and Terraform's does not.
fn finish(package: &mut Package) {
    for function in &mut package.functions {
        let properties = &mut function.properties;
        if let Err(index) = properties.binary_search_by_key(&"id", |property| &property.name)
            && function.upstream.fields.iter().all(|field| field.terraform_name != "id")
        {
            properties.insert(index, synthetic_id(properties.len()));
        }
    }
}

/// The `id` that the official bridge adds to the result of a data source that has none.
fn synthetic_id(position: usize) -> Property {
    Property {
        name: "id".to_owned(),
        ty: Type::String,
        doc: Doc::new(Some("The provider's ID for this result, if it gives one.".into())),
        deprecation: None,
        secret: false,
        replaces: false,
        input: false,
        required_input: false,
        required_output: true,
        env: Vec::new(),
        default: None,
        csharp_name: None,
        position,
    }
}
