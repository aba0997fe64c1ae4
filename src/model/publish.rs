//! Gives a package of bare entities its types and properties.

use super::tokens::Entry;
use super::types::{self, Published, Tree};
use super::{Doc, Entity, Field, Owner, PARAMETERS, Package, Property, Token, Type};

/// `config` has the provider's settings as configuration. The entries are in the order of the package's own.
pub fn publish(package: &mut Package, config: &mut Entity, resources: &[Entry], functions: &[&Entry]) {
    publish_types(package, config, resources, functions);
    finish(package);
}

fn tree<'a>(owner: Owner, entry: &'a Entry, label: String, fields: &'a mut [Field]) -> Tree<'a> {
    Tree { owner, module: &entry.token.module, label, share_types: entry.settings.share_types == Some(true), fields }
}

/// The last tree that wants a type's name keeps it. Those of provider functions come first, so they displace nothing.
fn publish_types(package: &mut Package, config: &mut Entity, resources: &[Entry], functions: &[&Entry]) {
    let (mut trees, mut results, mut ordered) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (resource, entry)) in package.resources.iter_mut().zip(resources).enumerate() {
        let (label, fields) = (entry.terraform_name.to_owned(), &mut resource.upstream.fields);
        ordered.push((entry.token.middle(), tree(Owner::Resource(index), entry, label, fields)));
    }
    for (index, (function, entry)) in package.functions.iter_mut().zip(functions).enumerate() {
        let (owner, name, fields) = (Owner::Function(index), entry.terraform_name, &mut function.upstream.fields);
        match &mut function.signature {
            Some(signature) => {
                trees.push(tree(owner, entry, format!("function.{name}.{PARAMETERS}"), &mut signature.fields));
                results.push(tree(owner, entry, format!("function.{name}"), fields));
            }
            None => ordered.push((entry.token.middle(), tree(owner, entry, format!("data.{name}"), fields))),
        }
    }
    let parameter_trees = trees.len();
    ordered.sort_by_key(|(middle, _)| *middle);
    trees.extend(results.into_iter().chain(ordered.into_iter().map(|(_, tree)| tree)));
    for (owner, module, entity) in
        [(Owner::Provider, Token::ROOT, &mut package.provider.upstream), (Owner::Config, Token::CONFIG, config)]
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
    for (at, (owner, Published { mut properties, types })) in owners.into_iter().zip(published).enumerate() {
        let (its_properties, its_types) = match owner {
            Owner::Config => (&mut package.config, &mut package.config_types),
            Owner::Provider => (&mut package.provider.properties, &mut package.provider.types),
            Owner::Resource(index) => {
                let resource = &mut package.resources[index];
                (&mut resource.properties, &mut resource.types)
            }
            Owner::Function(index) => {
                let function = &mut package.functions[index];
                match function.signature.as_mut().filter(|_| at < parameter_trees) {
                    Some(signature) => {
                        properties.sort_by_key(|property| property.position);
                        (&mut signature.parameters, &mut function.types)
                    }
                    None => (&mut function.properties, &mut function.types),
                }
            }
        };
        *its_properties = properties;
        its_types.extend(types);
    }
}

/// Adds what the Pulumi side has and Terraform's does not.
fn finish(package: &mut Package) {
    for function in package.functions.iter_mut().filter(|it| it.signature.is_none()) {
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
        choices: None,
        doc: Doc::new(Some("The provider's ID for this result, if it gives one.".into())),
        deprecation: None,
        secret: false,
        replaces: false,
        input: false,
        required_input: false,
        required_output: true,
        was_required: false,
        env: Vec::new(),
        default: None,
        csharp_name: None,
        position,
    }
}
