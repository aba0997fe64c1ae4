//! The names that the SDKs of a Pulumi schema have.
//!
//! The schema is turned back into as much of a model as naming needs, so that each language's rules exist only once.
//! It may be another generator's, so whatever our model could not hold is left out.

use std::collections::HashMap;

use serde::Deserialize;

use crate::error::Result;
use crate::model::{
    self, Enum, EnumId, EnumMember, Function, Literal, Metadata, ObjectType, Owner, Package, Parent, Property,
    Resource, Signature, Token, Type, TypeId, is_identifier, is_property_name,
};
use crate::project::{ConfigFile, KeptNames, Language};
use crate::pulumi::{self, Api, Entity, Properties, module_and_name};
use crate::sdk::{PublicNames, Sdks, StatedNames};
use crate::terraform::Query;

/// The model's types form no cycle, and its passes recurse through them.
const MAX_NESTING: usize = 64;

/// The names in each language that the schema has settings for.
pub fn names(api: &Api, kept: &KeptNames) -> Result<PublicNames> {
    let mut package = package(api, metadata(api)?);
    forget_automatic_csharp_names(&mut package);
    Ok(Sdks::new(&package, kept).names().clone())
}

fn metadata(api: &Api) -> Result<Metadata> {
    let name = model::package_name(&api.name);
    let upstream = Query { host: None, namespace: None, name: "unknown".to_owned(), version: None };
    let mut meta = Metadata::new(&ConfigFile::starter(&name, &upstream.address())?)?;
    meta.languages.clear();
    for language in Language::ALL {
        if let Some(settings) = api.settings["language"].get(language.schema_settings(&meta).0) {
            language.read_schema_settings(settings, &mut meta);
            meta.languages.push(*language);
        }
    }
    Ok(meta)
}

fn package(api: &Api, meta: Metadata) -> Package {
    let mut table = TypeTable {
        api,
        ids: HashMap::new(),
        types: Vec::new(),
        heights: Vec::new(),
        enum_ids: HashMap::new(),
        enums: Vec::new(),
    };
    let mut package = Package::empty(meta);
    (package.config, package.config_types) = table.owned(Owner::Config, &api.config, &api.config);
    let provider = &mut package.provider;
    (provider.properties, provider.types) = table.owned(Owner::Provider, &api.provider.inputs, &api.provider.inputs);
    for (at, (token, entity)) in api.resources.iter().filter_map(with_token).enumerate() {
        let (properties, types) = table.owned(Owner::Resource(at), &entity.inputs, &entity.outputs);
        let csharp_name = entity.csharp_name.clone().filter(|name| is_identifier(name));
        package.resources.push(Resource { token, csharp_name, properties, types, ..Resource::default() });
    }
    for (at, (token, entity)) in api.functions.iter().filter_map(with_token).enumerate() {
        package.functions.push(Function { token, ..table.function(Owner::Function(at), entity) });
    }
    for (id, it) in table.enums.iter().enumerate() {
        match it.owner {
            Owner::Resource(at) => package.resources[at].enums.push(EnumId(id)),
            Owner::Function(at) => package.functions[at].enums.push(EnumId(id)),
            Owner::Config | Owner::Provider => {}
        }
    }
    (package.types, package.enums) = (table.types, table.enums);
    package
}

/// A schema states the C# names that a rule chose just as those of the config, but only the first give way to the lock.
fn forget_automatic_csharp_names(package: &mut Package) {
    let members = |it: &mut Resource| it.properties.iter_mut().map(|it| it.csharp_name.take()).collect::<Vec<_>>();
    let stated: Vec<_> = package.resources.iter_mut().map(members).collect();
    let automatic = StatedNames::new(package);
    let chosen = |(at, stated): (usize, Vec<Option<String>>)| {
        let is_chosen = |name: &String, it| automatic.member(Parent::Resource(at), it) != Some(name);
        let properties = stated.into_iter().zip(&package.resources[at].properties);
        properties.map(|(name, it)| name.filter(|name| is_chosen(name, it))).collect::<Vec<_>>()
    };
    let chosen: Vec<_> = stated.into_iter().enumerate().map(chosen).collect();
    for (resource, names) in package.resources.iter_mut().zip(chosen) {
        resource.properties.iter_mut().zip(names).for_each(|(property, name)| property.csharp_name = name);
    }
}

fn with_token<'a>((text, entity): (&String, &'a Entity)) -> Option<(Token, &'a Entity)> {
    Some((token(text)?, entity))
}

fn token(text: &str) -> Option<Token> {
    let (module, name) = module_and_name(text);
    let module = if module.is_empty() { Token::ROOT } else { module };
    let fits = |word: &str| is_identifier(word) && is_property_name(word);
    (fits(name) && module.split('/').all(fits) && !text.contains(' ')).then(|| Token {
        text: text.to_owned(),
        module: module.to_owned(),
        name: name.to_owned(),
    })
}

/// The nested types that have been reached. Each belongs to the first owner that reaches it.
struct TypeTable<'a> {
    api: &'a Api,
    /// `None` while the type's own properties are read, and for a type that is left out.
    ids: HashMap<&'a str, Option<TypeId>>,
    types: Vec<ObjectType>,
    /// By type: how many levels of types it has, its own included.
    heights: Vec<usize>,
    enum_ids: HashMap<&'a str, EnumId>,
    enums: Vec<Enum>,
}

impl<'a> TypeTable<'a> {
    fn function(&mut self, owner: Owner, entity: &'a Entity) -> Function {
        static NONE: Properties = Properties::new();
        let pulumi::Signature { parameters: order, returns_value, .. } = &entity.signature;
        if order.is_empty() && !returns_value {
            let (properties, types) = self.owned(owner, &entity.inputs, &entity.outputs);
            return Function { properties, types, ..Function::default() };
        }
        let (mut parameters, mut types) = self.owned(owner, &entity.inputs, &NONE);
        parameters.sort_by_cached_key(|it| order.iter().position(|name| *name == it.name));
        let (properties, result_types) = self.owned(owner, &NONE, &entity.outputs);
        types.extend(result_types);
        let signature = Signature { parameters, fields: Vec::new(), variadic: false, returns_value: *returns_value };
        Function { properties, types, signature: Some(signature), ..Function::default() }
    }

    /// An owner's properties, and the types that it is the first to reach.
    fn owned(&mut self, owner: Owner, inputs: &'a Properties, outputs: &'a Properties) -> (Vec<Property>, Vec<TypeId>) {
        let first = self.types.len();
        let properties = self.properties(owner, inputs, outputs, 0);
        (properties, (first..self.types.len()).map(TypeId).collect())
    }

    fn properties(
        &mut self,
        owner: Owner,
        inputs: &'a Properties,
        outputs: &'a Properties,
        depth: usize,
    ) -> Vec<Property> {
        let only_inputs = inputs.iter().filter(|(name, _)| !outputs.contains_key(*name));
        let mut all: Vec<_> = outputs.iter().chain(only_inputs).filter(|(name, _)| is_property_name(name)).collect();
        all.sort_by_key(|(name, _)| *name);
        let property = |(name, stated): (&String, &'a pulumi::Property)| {
            let input = inputs.get(name);
            Property {
                name: name.clone(),
                ty: self.ty(&stated.ty, owner, depth),
                choices: input.and_then(|it| self.enumeration(it.choices.as_deref()?, owner)),
                input: input.is_some(),
                required_input: input.is_some_and(|it| it.required_input.in_others),
                required_output: stated.required_output.in_others,
                was_required: stated.was_required,
                env: input.map(|it| it.env.clone()).unwrap_or_default(),
                default: input.and_then(|it| Literal::deserialize(it.default.as_ref()?).ok()),
                csharp_name: stated.csharp_name.clone().filter(|name| is_identifier(name)),
                ..Property::default()
            }
        };
        all.into_iter().map(property).collect()
    }

    fn ty(&mut self, ty: &'a pulumi::Type, owner: Owner, depth: usize) -> Type {
        match ty {
            pulumi::Type::List(element) => Type::List(Box::new(self.ty(element, owner, depth))),
            pulumi::Type::Map(element) => Type::Map(Box::new(self.ty(element, owner, depth))),
            pulumi::Type::Named(token) => self.object(token, owner, depth).map_or(Type::Any, Type::Object),
            pulumi::Type::Other(name) => match &**name {
                "boolean" => Type::Bool,
                "integer" => Type::Integer,
                "number" => Type::Number,
                "string" => Type::String,
                _ => Type::Any,
            },
        }
    }

    fn enumeration(&mut self, text: &'a str, owner: Owner) -> Option<EnumId> {
        if let Some(&known) = self.enum_ids.get(text) {
            return Some(known);
        }
        let member = |it: &pulumi::EnumValue| {
            let name = it.name.clone().filter(|name| is_identifier(name) && name.starts_with(char::is_uppercase))?;
            Some(EnumMember { name, value: it.value.as_str()?.to_owned(), retired: it.deprecated })
        };
        let members: Vec<_> = self.api.types.get(text)?.values.iter().filter_map(member).collect();
        let can_have = !members.is_empty() && matches!(owner, Owner::Resource(_) | Owner::Function(_));
        let id = EnumId(self.enums.len());
        self.enums.push(Enum { token: token(text).filter(|_| can_have)?, owner, members });
        self.enum_ids.insert(text, id);
        Some(id)
    }

    fn object(&mut self, text: &'a str, owner: Owner, depth: usize) -> Option<TypeId> {
        if let Some(&known) = self.ids.get(text) {
            return known;
        }
        let object = self.api.types.get(text).filter(|it| it.values.is_empty() && depth < MAX_NESTING)?;
        let token = token(text)?;
        self.ids.insert(text, None);
        let properties = self.properties(owner, &object.properties, &object.properties, depth + 1);
        let below = properties.iter().filter_map(|it| it.ty.object()).map(|id| self.heights[id.0]);
        let height = 1 + below.max().unwrap_or(0);
        if height > MAX_NESTING {
            return None;
        }
        let id = TypeId(self.types.len());
        self.types.push(ObjectType { token, owner, properties });
        self.heights.push(height);
        self.ids.insert(text, Some(id));
        Some(id)
    }
}
