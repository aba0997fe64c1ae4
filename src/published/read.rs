//! Reads the record of a package.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;

use super::Published;
use super::layout::{self, Block, EXTENDS_PARENT, PARAMETERS, Record, TOP_LEVEL};
use crate::error::{Error, Result};
use crate::model::{self, Token};
use crate::project::Lock;
use crate::pulumi::{Api, Entity, EnumValue, Object, Properties, Property, Required, Type, module_and_name};
use crate::text::Source;

/// Blocks refer to each other, so a damaged record could stand for endless types. No schema that we accept has more.
const MAX_NESTING: usize = 64;
const MAX_PROPERTIES: usize = 20_000_000;

impl Published {
    pub fn parse(source: &Source) -> Result<Self> {
        let damaged = |cause: String| {
            Error::new(format!("the record of what was published is damaged: {cause}"))
                .hint("restore it from version control")
        };
        let record = serde_json::from_str::<Record>(&source.text);
        refuse_newer(source, record.as_ref().ok())?;
        let record = record.map_err(|error| {
            damaged(crate::json::message(&error)).at(format!("{}:{}:{}", source.name, error.line(), error.column()))
        })?;
        let api = api(&record).map_err(|cause| damaged(cause).at(&source.name))?;
        Ok(Self {
            api,
            names: record.sdks.into_owned(),
            is_schema_only: false,
            upstream_version: record.upstream_version,
            kept: record.kept.into_owned(),
        })
    }
}

/// A newer format may have another layout, in which case only its number can be read.
fn refuse_newer(source: &Source, record: Option<&Record>) -> Result<()> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    let header = || serde_json::from_str(&source.text).ok().map(|header: Header| header.format);
    let Some(format) = record.map(|record| record.format).or_else(header).filter(|it| *it > Lock::FORMAT) else {
        return Ok(());
    };
    let (version, newest) = (crate::VERSION, Lock::FORMAT);
    Err(Error::new(format!("the file has format {format}, and tfbridge {version} reads formats up to {newest}"))
        .at(&source.name)
        .hint("upgrade tfbridge"))
}

fn api(record: &Record) -> Result<Api, String> {
    let mut types = Types { package: &record.name, by_token: HashMap::new(), properties: 0 };
    let mut section = |entities: &BTreeMap<_, layout::Entity>, others| {
        let entity = |(token, entity): (&std::borrow::Cow<str>, _)| {
            Ok((token.to_string(), types.entity(entity, module_and_name(token), others)?))
        };
        entities.iter().map(entity).collect::<Result<_, String>>()
    };
    let resources = section(&record.resources, OthersFollow::Inputs)?;
    let functions = section(&record.functions, OthersFollow::Outputs)?;
    let provider = types.entity(&record.settings.provider, (Token::ROOT, "Provider"), OthersFollow::Inputs)?;
    let config = types.entity(&record.settings.config, ("config", ""), OthersFollow::Outputs)?.inputs;
    Ok(Api {
        name: record.name.clone(),
        version: Some(record.version.clone()),
        config,
        // A provider gives back only what it was given.
        provider: Entity { outputs: provider.outputs_among_inputs(), ..provider },
        resources,
        functions,
        types: types.by_token,
        ..Api::default()
    })
}

impl Entity {
    fn outputs_among_inputs(&self) -> Properties {
        let mut outputs = self.outputs.clone();
        outputs.retain(|name, _| self.inputs.contains_key(name));
        outputs
    }
}

/// Which of Node's two views of a nested type the other languages take in both directions.
/// See [`crate::model::ObjectType::promises`].
#[derive(Clone, Copy)]
enum OthersFollow {
    Inputs,
    Outputs,
}

/// The table of nested types, as it is filled from each entity's blocks.
struct Types<'a> {
    package: &'a str,
    by_token: HashMap<String, Object>,
    properties: usize,
}

/// Where in an entity a block is used.
#[derive(Clone, Copy)]
struct Place<'a> {
    entity: &'a layout::Entity<'a>,
    others_follow: OthersFollow,
    module: &'a str,
    /// The name of the entity or type that has the block's properties.
    parent: &'a str,
    depth: usize,
}

impl Types<'_> {
    fn entity(
        &mut self,
        entity: &layout::Entity,
        (module, name): (&str, &str),
        others_follow: OthersFollow,
    ) -> Result<Entity, String> {
        let place = Place { entity, others_follow, module, parent: name, depth: 0 };
        let block = place.block(TOP_LEVEL)?;
        let outputs = self.properties(block, place)?;
        let inputs = outputs.iter().filter(|(name, _)| !block[name.as_str()].computed);
        let mut inputs: Properties = inputs.map(|(name, property)| (name.clone(), property.clone())).collect();
        if entity.signature.is_some() {
            inputs = self.properties(place.block(PARAMETERS)?, place)?;
            for name in inputs.values_mut().filter_map(|it| it.terraform_name.as_mut()) {
                *name = model::join(model::PARAMETERS, name);
            }
        }
        for (token, members) in &entity.enums {
            let value = |(value, it): (&std::borrow::Cow<str>, &layout::EnumMember)| EnumValue {
                name: Some(it.name.to_string()),
                value: value.as_ref().into(),
                deprecated: it.deprecated,
            };
            let values = members.iter().map(value).collect();
            self.by_token.insert(token.to_string(), Object { values, ..Object::default() });
        }
        Ok(Entity {
            terraform_name: entity.terraform.clone(),
            description: entity.description,
            deprecated: entity.deprecated,
            aliases: entity.aliases.clone(),
            csharp_name: None,
            inputs,
            outputs,
            signature: entity.signature.clone().unwrap_or_default(),
        })
    }

    fn properties(&mut self, block: &Block, place: Place) -> Result<Properties, String> {
        self.properties += block.len();
        if place.depth > MAX_NESTING || self.properties > MAX_PROPERTIES {
            return Err("its blocks are nested without end".to_owned());
        }
        block.iter().map(|(name, stored)| Ok((name.to_string(), self.property(name, stored, place)?))).collect()
    }

    fn property(&mut self, name: &str, stored: &layout::Property, place: Place) -> Result<Property, String> {
        if stored.ty.matches('<').count() > MAX_NESTING {
            return Err(format!("the type of `{name}` is nested without end"));
        }
        let ty = self.ty(&stored.ty, place);
        if let Some((token, block)) = ty.token().zip(stored.block.as_ref())
            && !self.by_token.contains_key(token)
        {
            let below = Place { parent: module_and_name(token).1, depth: place.depth + 1, ..place };
            let properties = self.properties(place.block(block)?, below)?;
            self.by_token.insert(token.to_owned(), Object { properties, values: Vec::new() });
        }
        let (input, output) = match place.others_follow {
            _ if place.depth == 0 => (stored.required_input, stored.required_output),
            OthersFollow::Inputs => (stored.required_input, stored.required_input || stored.was_required),
            OthersFollow::Outputs => (stored.required_output && !stored.was_required, stored.required_output),
        };
        Ok(Property {
            terraform_name: Some(stored.terraform.as_deref().unwrap_or(name).to_owned()),
            ty,
            description: stored.description,
            deprecated: stored.deprecated,
            secret: stored.secret,
            required_input: Required { in_node: stored.required_input, in_others: input },
            required_output: Required { in_node: stored.required_output, in_others: output },
            was_required: stored.was_required,
            choices: stored.choices.as_deref().map(Box::from),
            env: stored.env.clone(),
            default: stored.default.clone(),
            csharp_name: None,
        })
    }

    fn ty(&self, text: &str, place: Place) -> Type {
        let element = |opening| Some(Box::new(self.ty(text.strip_prefix(opening)?.strip_suffix('>')?, place)));
        if let Some(collection) = element("list<").map(Type::List).or_else(|| element("map<").map(Type::Map)) {
            return collection;
        }
        match text.strip_prefix(EXTENDS_PARENT) {
            Some(suffix) => {
                let (package, module, name) = (self.package, place.module, [place.parent, suffix].concat());
                Type::Named(format!("{package}:{module}/{name}:{name}").into())
            }
            None if text.contains(':') => Type::Named(text.into()),
            None => Type::Other(text.into()),
        }
    }
}

impl<'a> Place<'a> {
    fn block(self, name: &str) -> Result<&'a Block<'a>, String> {
        self.entity.blocks.get(name).ok_or_else(|| format!("`{}` has no block `{name}`", self.parent))
    }
}
