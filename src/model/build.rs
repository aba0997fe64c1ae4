//! Assembles the package: tokens, then each entity's fields, then the table of types.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

use super::checks::{check_module_case, settings_faults};
use super::credentials::guessed_paths;
use super::describe::Described;
use super::fields::Builder;
use super::program::ExampleCache;
use super::publish::publish;
use super::rules::Rules;
use super::signatures::{Call, PARAMETERS, Signatures};
use super::tokens::{self, Entry, Tokens};
use super::{Doc, Entity, Mention, Metadata, Package, Resource, Section, Token, enums};
use crate::error::{Error, Result};
use crate::project::{EntityOverride, KeptEntity, Project};
use crate::terraform::docs::Page;
use crate::terraform::facts::EntityFacts;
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

    let provider_rules = Rules::new(&project.config, Section::Provider);
    let resource_rules = Rules::new(&project.config, Section::Resources);
    let data_source_rules = Rules::new(&project.config, Section::DataSources);
    let function_rules = Rules::new(&project.config, Section::Functions);
    let signatures = Signatures::new(&provider.functions);
    let resource_group = Group {
        section: Section::Resources,
        rules: &resource_rules,
        schemas: &provider.resources,
        pages: &docs.resources,
        facts: &project.snapshot.facts.resources,
        calls: &BTreeMap::new(),
    };
    let data_source_group = Group {
        section: Section::DataSources,
        rules: &data_source_rules,
        schemas: &provider.data_sources,
        pages: &docs.data_sources,
        facts: &project.snapshot.facts.data_sources,
        calls: &BTreeMap::new(),
    };
    let function_group = Group {
        section: Section::Functions,
        rules: &function_rules,
        schemas: &signatures.results,
        pages: &BTreeMap::new(),
        facts: &BTreeMap::new(),
        calls: &signatures.calls,
    };
    let names: Vec<_> = provider.resources.names().chain(provider.data_sources.names()).collect();
    context.tokens(&resource_group).check_modules()?;
    let mut resource_entries = context.entries(&resource_group, &kept.resources);
    let mut data_source_entries = context.entries(&data_source_group, &kept.data_sources);
    let mut function_entries = context.entries(&function_group, &kept.functions);
    let mut sections = [
        (context.tokens(&resource_group), &mut resource_entries),
        (context.tokens(&data_source_group), &mut data_source_entries),
        (context.tokens(&function_group), &mut function_entries),
    ];
    tokens::assign(&mut sections, &mut renames)?;

    let is_original = |entry: &&Entry| entry.original.is_none();
    let mentions: HashMap<_, _> = (data_source_entries.iter().filter(is_original))
        .map(|entry| (entry.terraform_name, Mention::Function(entry.token.name.clone())))
        .chain(
            resource_entries
                .iter()
                .filter(is_original)
                .map(|entry| (entry.terraform_name, Mention::Resource(entry.token.name.clone()))),
        )
        .collect();
    let resources = context.entities(&resource_group, &resource_entries, &mentions, &mut renames)?;
    let data_sources = context.entities(&data_source_group, &data_source_entries, &mentions, &mut renames)?;
    let mut functions = context.entities(&function_group, &function_entries, &mentions, &mut renames)?;
    let (settings, mut config) = context.settings(&provider_rules, &mentions, &mut renames)?;
    if context.strict {
        // One bump can leave many overrides with nothing to apply to, so all are reported at once.
        let mut faults = context.tokens(&resource_group).prefix_faults(&names);
        faults.extend(provider_rules.property_faults(std::iter::once(("", "", &settings.fields[..]))));
        faults.extend(resource_group.faults(&resources));
        faults.extend(data_source_group.faults(&data_sources));
        faults.extend(function_group.faults(&functions));
        Error::all(faults)?;
    }

    functions.extend(data_sources);
    functions.sort_by_key(|it| &it.entry.token.text);
    let function_entries: Vec<_> = functions.iter().map(|it| it.entry).collect();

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
        resources: resources.into_iter().map(Described::resource).collect(),
        functions: functions.into_iter().map(Described::function).collect(),
        meta,
        config: Vec::new(),
        types: Vec::new(),
        enums: Vec::new(),
        config_types: Vec::new(),
        example_cache: ExampleCache::default(),
        renames,
    };
    publish(&mut package, &mut config, &resource_entries, &function_entries);
    if project.config.package.precise_types {
        enums::publish(&mut package);
    }
    check_module_case(project, &package)?;
    Ok(package)
}

struct Context<'a> {
    project: &'a Project,
    prefix: &'a str,
    strict: bool,
}

/// The resources, the data sources or the provider's functions.
struct Group<'a> {
    section: Section,
    rules: &'a Rules<'a>,
    schemas: &'a Named<Schema>,
    pages: &'a BTreeMap<String, Page>,
    facts: &'a BTreeMap<String, EntityFacts>,
    calls: &'a BTreeMap<String, Call>,
}

impl Group<'_> {
    /// The overrides of this section that fit nothing in `built`.
    fn faults(&self, built: &[Described]) -> Vec<Error> {
        let mut faults = self.rules.entity_faults(self.schemas.names());
        let originals = built.iter().filter(|it| !it.upstream.is_copy);
        faults.extend(originals.flat_map(|it| settings_faults(self.rules, &it.entry.settings, &it.upstream)));
        let fields = built.iter().map(|it| (it.entry.terraform_name, "", &it.upstream.fields[..]));
        let parameters = built
            .iter()
            .filter_map(|it| Some((it.entry.terraform_name, PARAMETERS, &it.signature.as_ref()?.fields[..])));
        faults.extend(self.rules.property_faults(fields.chain(parameters)));
        faults
    }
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

    fn guessed_secrets(&self, block: &Block, section: Section) -> Vec<String> {
        if self.project.config.guesses_secrets() && section != Section::Functions {
            guessed_paths(block, section)
        } else {
            Vec::new()
        }
    }

    /// The entities that are not excluded, without their tokens yet.
    fn entries(&self, group: &Group<'a>, kept: &'a BTreeMap<String, KeptEntity>) -> Vec<Entry<'a>> {
        (group.schemas.iter())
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
            .collect()
    }

    fn entities<'e>(
        &self,
        group: &Group<'e>,
        entries: &'e [Entry],
        mentions: &'e HashMap<&str, Mention>,
        renames: &mut Vec<String>,
    ) -> Result<Vec<Described<'e>>> {
        let build = |entry: &'e Entry| {
            let name = entry.terraform_name;
            let (page, facts) = (group.pages.get(name), group.facts.get(name));
            let mut builder = Builder {
                config: &self.project.config,
                section: group.section,
                terraform_name: name,
                short_name: tokens::short_name(self.prefix, name),
                settings: &entry.settings,
                rules: group.rules.properties(name),
                guessed_secrets: self.guessed_secrets(entry.block, group.section),
                strict: self.strict,
                kept: entry.kept,
                promised_outputs: self.project.lock.kept.promised_outputs,
                facts,
                page,
                entities: mentions,
                renames: Vec::new(),
            };
            let (entity, signature) = match group.calls.get(name) {
                Some(call) => {
                    builder.function(entry.block, call, &entry.token.name).map(|(entity, it)| (entity, Some(it)))?
                }
                None => (builder.entity(entry.block, &entry.token.name)?, None),
            };
            let upstream = Entity { is_copy: entry.original.is_some(), ..entity };
            Ok((Described { entry, upstream, signature, facts, page, entities: mentions }, builder.renames))
        };
        let mut entities = Vec::with_capacity(entries.len());
        for built in entries.par_iter().map(build).collect::<Vec<Result<_>>>() {
            let (entity, notes) = built?;
            entities.push(entity);
            renames.extend(notes);
        }
        Ok(entities)
    }

    /// The provider's settings twice: as the explicit provider's inputs, and as configuration, whose types are apart.
    fn settings(
        &self,
        rules: &Rules,
        mentions: &HashMap<&str, Mention>,
        renames: &mut Vec<String>,
    ) -> Result<(Entity, Entity)> {
        let project = self.project;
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
            guessed_secrets: self.guessed_secrets(block, Section::Provider),
            strict: self.strict,
            kept: Some(&project.lock.kept.provider),
            promised_outputs: project.lock.kept.promised_outputs,
            facts: Some(&project.snapshot.facts.provider),
            page: Some(&project.snapshot.docs.index),
            entities: mentions,
            renames: Vec::new(),
        };
        let provider = builder.entity(block, "Provider")?;
        renames.append(&mut builder.renames);
        builder.kept = Some(&untyped);
        Ok((provider, builder.entity(block, "")?))
    }
}
