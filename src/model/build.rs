//! Assembles the package: tokens, then each entity's fields, then the table of types.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

use super::Section;
use super::csharp;
use super::fields::Builder;
use super::members::deprecation;
use super::names::is_identifier;
use super::rules::Rules;
use super::tokens::{self, Entry, Tokens};
use super::types::{self, Tree};
use super::{Doc, Entity, Field, Function, Mention, Metadata, Owner, Package, Property, Resource, Token, Type};
use crate::error::{Error, Result};
use crate::project::{EntityOverride, KeptEntity, Project};
use crate::terraform::docs::{Import, Page};
use crate::terraform::{Block, Named, Schema};

const PROVIDER_DOC: &str = "An explicit provider. Pass it to a resource or function to use these settings \
    instead of the stack's configuration.";

/// What to do about an override that fits nothing in the schema.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unmatched {
    Refuse,
    /// For a schema other than the one that the config was written for.
    Ignore,
}

pub fn build(project: &Project, unmatched: Unmatched) -> Result<Package> {
    let meta = Metadata::new(&project.config)?;
    let provider = &project.snapshot.provider;
    let (kept, docs) = (&project.lock.kept, &project.snapshot.docs);
    let context = Context { project, prefix: tokens::prefix(provider), strict: unmatched == Unmatched::Refuse };
    let mut renames = Vec::new();

    let resource_rules = Rules::new(&project.config, Section::Resources);
    let function_rules = Rules::new(&project.config, Section::DataSources);
    let resource_group = Group {
        section: Section::Resources,
        rules: &resource_rules,
        schemas: &provider.resources,
        pages: &docs.resources,
    };
    let function_group = Group {
        section: Section::DataSources,
        rules: &function_rules,
        schemas: &provider.data_sources,
        pages: &docs.data_sources,
    };
    let names: Vec<_> = provider.resources.names().chain(provider.data_sources.names()).collect();
    context.tokens(&resource_group).check_modules(context.strict.then_some(&names))?;
    let mut resource_entries = context.entries(&resource_group, &kept.resources)?;
    let mut function_entries = context.entries(&function_group, &kept.data_sources)?;
    let mut sections = [
        (context.tokens(&resource_group), &mut resource_entries),
        (context.tokens(&function_group), &mut function_entries),
    ];
    tokens::assign(&mut sections, &mut renames)?;

    let is_original = |entry: &&Entry| entry.original.is_none();
    let mentions: HashMap<_, _> = (function_entries.iter().filter(is_original))
        .map(|entry| (entry.terraform_name, Mention::Function(entry.token.name.clone())))
        .chain(
            resource_entries
                .iter()
                .filter(is_original)
                .map(|entry| (entry.terraform_name, Mention::Resource(entry.token.name.clone()))),
        )
        .collect();
    let resources = context.entities(&resource_group, &resource_entries, &mentions, &mut renames)?;
    let functions = context.entities(&function_group, &function_entries, &mentions, &mut renames)?;
    let (settings, mut config) = context.settings(&mentions, &mut renames)?;

    let mut package = Package {
        provider: Resource {
            token: Token {
                text: format!("pulumi:providers:{}", meta.name),
                module: Token::ROOT.to_owned(),
                name: "Provider".to_owned(),
            },
            doc: Doc::new(Some(PROVIDER_DOC.into())),
            upstream: settings,
            ..Resource::default()
        },
        resources: (resource_entries.iter().zip(resources))
            .map(|(entry, upstream)| resource(entry, resource_group.head(entry, &upstream, &mentions), upstream))
            .collect(),
        functions: (function_entries.iter().zip(functions))
            .map(|(entry, upstream)| {
                let Head { doc, deprecation, .. } = function_group.head(entry, &upstream, &mentions);
                Function {
                    token: entry.token.clone(),
                    aliases: entry.aliases.clone(),
                    doc,
                    deprecation,
                    properties: Vec::new(),
                    types: Vec::new(),
                    upstream,
                }
            })
            .collect(),
        meta,
        config: Vec::new(),
        types: Vec::new(),
        config_types: Vec::new(),
        renames,
    };
    publish_types(&mut package, &mut config, &resource_entries, &function_entries);
    finish(&mut package);
    check_module_case(project, &package)?;
    Ok(package)
}

struct Context<'a> {
    project: &'a Project,
    prefix: &'a str,
    strict: bool,
}

/// The resources, or the data sources.
struct Group<'a> {
    section: Section,
    rules: &'a Rules<'a>,
    schemas: &'a Named<Schema>,
    pages: &'a BTreeMap<String, Page>,
}

/// What is said of an entity as a whole.
struct Head {
    doc: Doc,
    import_doc: Doc,
    deprecation: Option<String>,
}

impl<'a> Context<'a> {
    fn tokens(&self, group: &Group<'a>) -> Tokens<'a> {
        Tokens {
            config: &self.project.config,
            prefix: self.prefix,
            section: group.section,
            rules: group.rules,
            schemas: group.schemas,
        }
    }

    /// The entities that are not excluded, without their tokens yet.
    fn entries(&self, group: &Group<'a>, kept: &'a BTreeMap<String, KeptEntity>) -> Result<Vec<Entry<'a>>> {
        if self.strict {
            group.rules.check_entities(group.schemas.names())?;
        }
        Ok((group.schemas.iter())
            .map(|(name, schema)| Entry {
                terraform_name: name,
                block: &schema.block,
                settings: group.rules.entity(name),
                kept: kept.get(name),
                token: Token::default(),
                aliases: Vec::new(),
                original: None,
            })
            .filter(|entry| entry.settings.exclude != Some(true))
            .collect())
    }

    fn entities(
        &self,
        group: &Group,
        entries: &[Entry],
        mentions: &HashMap<&str, Mention>,
        renames: &mut Vec<String>,
    ) -> Result<Vec<Entity>> {
        let build = |entry: &Entry| {
            let name = entry.terraform_name;
            let mut builder = Builder {
                config: &self.project.config,
                section: group.section,
                terraform_name: name,
                short_name: tokens::short_name(self.prefix, name),
                settings: &entry.settings,
                rules: group.rules.properties(name),
                strict: self.strict,
                kept: entry.kept,
                page: group.pages.get(name),
                entities: mentions,
                renames: Vec::new(),
            };
            let entity =
                Entity { is_copy: entry.original.is_some(), ..builder.entity(entry.block, &entry.token.name)? };
            if self.strict {
                check_settings(group.rules, &entry.settings, &entity)?;
            }
            Ok((entity, builder.renames))
        };
        let mut entities = Vec::with_capacity(entries.len());
        for built in entries.par_iter().map(build).collect::<Vec<Result<_>>>() {
            let (entity, notes) = built?;
            entities.push(entity);
            renames.extend(notes);
        }
        if self.strict {
            group
                .rules
                .check_properties(entities.iter().map(|entity| (entity.terraform_name.as_str(), &entity.fields[..])))?;
        }
        Ok(entities)
    }

    /// The provider's settings twice: as the explicit provider's inputs, and as configuration, whose types are apart.
    fn settings(&self, mentions: &HashMap<&str, Mention>, renames: &mut Vec<String>) -> Result<(Entity, Entity)> {
        let project = self.project;
        let rules = Rules::new(&project.config, Section::Provider);
        let block: &Block = &project.snapshot.provider.config.block;
        // The lock's type names are those of the explicit provider.
        let mut untyped = project.lock.kept.provider.clone();
        untyped.properties.values_mut().for_each(|property| property.type_name = None);
        let mut builder = Builder {
            config: &project.config,
            section: Section::Provider,
            terraform_name: "",
            short_name: "",
            settings: &EntityOverride::default(),
            rules: rules.properties(""),
            strict: self.strict,
            kept: Some(&project.lock.kept.provider),
            page: Some(&project.snapshot.docs.index),
            entities: mentions,
            renames: Vec::new(),
        };
        let provider = builder.entity(block, "Provider")?;
        renames.append(&mut builder.renames);
        if self.strict {
            rules.check_properties(std::iter::once(("", &provider.fields[..])))?;
        }
        builder.kept = Some(&untyped);
        Ok((provider, builder.entity(block, "")?))
    }
}

impl Group<'_> {
    fn head(&self, entry: &Entry, entity: &Entity, mentions: &HashMap<&str, Mention>) -> Head {
        let page = self.pages.get(entry.terraform_name);
        let described = entry.block.description.clone().filter(|text| !text.trim().is_empty());
        let doc = |text| {
            let mut doc = Doc::new(text);
            doc.find_mentions(|word| match entity.fields.binary_search_by_key(&word, |field| &field.terraform_name) {
                Ok(index) => (word != "id").then(|| Mention::Property(entity.fields[index].name.clone())),
                Err(_) => mentions.get(word).cloned(),
            });
            doc
        };
        Head {
            doc: doc(page.and_then(|page| page.description.clone()).or(described)),
            import_doc: doc(page
                .and_then(|page| page.import.as_ref())
                .map(|import| import_text(import, &entry.token).into())),
            deprecation: match &entry.original {
                Some(original) => Some(format!("Use {original} instead.")),
                None => {
                    deprecation(entry.block.deprecated, entry.block.deprecation_message.as_ref()).map(str::to_owned)
                }
            },
        }
    }
}

fn import_text(import: &Import, token: &Token) -> String {
    let commands = import.ids.iter().map(|id| {
        let is_plain = id.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:,=@+".contains(c));
        let id = if is_plain { id.clone() } else { format!("'{}'", id.replace('\'', r"'\''")) };
        format!("pulumi import {token} example {id}\n")
    });
    match commands.collect::<String>() {
        commands if commands.is_empty() => import.text.clone(),
        commands => format!("{}\n\n```sh\n{commands}```", import.text).trim_start().to_owned(),
    }
}

fn resource(entry: &Entry, head: Head, upstream: Entity) -> Resource {
    Resource {
        token: entry.token.clone(),
        doc: head.doc,
        import_doc: head.import_doc,
        deprecation: head.deprecation,
        aliases: entry.aliases.clone(),
        csharp_name: entry.settings.csharp_name.clone(),
        properties: Vec::new(),
        types: Vec::new(),
        upstream,
    }
}

/// Refuses an entity's own keys where they name an attribute that cannot serve.
fn check_settings(rules: &Rules, settings: &EntityOverride, entity: &Entity) -> Result<()> {
    let name = &entity.terraform_name;
    let attribute = |key, wanted: fn(&EntityOverride) -> &Option<String>, fits: fn(&Field) -> bool, kind: &str| {
        let mut fitting = entity.fields.iter().filter(|field| fits(field)).map(|field| field.terraform_name.as_str());
        match wanted(settings) {
            Some(attribute) if !fitting.clone().any(|name| name == attribute) => {
                Err(Error::new(format!("`{name}` has no top-level {kind} `{attribute}`"))
                    .at(rules.place(name, key, |settings| wanted(settings).is_some()))
                    .nearest(attribute, &mut fitting))
            }
            _ => Ok(()),
        }
    };
    attribute("id", |settings| &settings.id, Field::can_be_id, "string or number, other than a secret, named")?;
    attribute("auto-name-property", |settings| &settings.auto_name_property, Field::can_be_auto_named, "string input")?;
    match &settings.csharp_name {
        Some(class) if !is_identifier(class) => Err(Error::new(format!("`{class}` cannot be a C# class"))
            .at(rules.place(name, "csharp-name", |settings| settings.csharp_name.is_some()))
            .hint("use letters, digits and `_`, and no digit first")),
        _ => Ok(()),
    }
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
    csharp::name_classes(package);
    for resource in package.resources.iter_mut().chain([&mut package.provider]) {
        let class = resource.csharp_name.as_ref().unwrap_or(&resource.token.name);
        csharp::name_members(class, &mut resource.properties, &mut package.renames);
    }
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
        input: false,
        required_input: false,
        required_output: true,
        env: Vec::new(),
        default: None,
        csharp_name: None,
        position,
    }
}

/// Modules are folders, so two must differ in more than case.
fn check_module_case(project: &Project, package: &Package) -> Result<()> {
    let mut seen: HashMap<String, &str> = HashMap::new();
    for (_, Token { module, .. }, _) in package.entities() {
        let first = *seen.entry(module.to_ascii_lowercase()).or_insert(module);
        if first != module {
            return Err(Error::new(format!("the modules `{first}` and `{module}` differ only in case"))
                .at(project.config.place(&["modules", module]))
                .hint("spell them alike, or rename one"));
        }
    }
    Ok(())
}
