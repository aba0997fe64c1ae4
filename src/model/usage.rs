//! How programs use each property and nested type. Every language reads the same answers.

use super::{EnumId, Owner, Package, Property, Token, Type, TypeId};

/// Anything that has properties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Parent {
    Config,
    Provider,
    Resource(usize),
    Function(usize),
    Type(TypeId),
}

impl From<Owner> for Parent {
    fn from(owner: Owner) -> Self {
        match owner {
            Owner::Config => Self::Config,
            Owner::Provider => Self::Provider,
            Owner::Resource(at) => Self::Resource(at),
            Owner::Function(at) => Self::Function(at),
        }
    }
}

impl Package {
    /// Everything that has properties, in the order of [`Parent`].
    pub fn parents(&self) -> impl Iterator<Item = Parent> + use<> {
        ([Parent::Config, Parent::Provider].into_iter())
            .chain((0..self.resources.len()).map(Parent::Resource))
            .chain((0..self.functions.len()).map(Parent::Function))
            .chain((0..self.types.len()).map(|id| Parent::Type(TypeId(id))))
    }

    pub fn properties(&self, parent: Parent) -> &[Property] {
        match parent {
            Parent::Config => &self.config,
            Parent::Provider => &self.provider.properties,
            Parent::Resource(at) => &self.resources[at].properties,
            Parent::Function(at) => &self.functions[at].properties,
            Parent::Type(id) => &self[id].properties,
        }
    }

    /// The configuration goes by the provider's token.
    pub fn token(&self, parent: Parent) -> &Token {
        match parent {
            Parent::Config | Parent::Provider => &self.provider.token,
            Parent::Resource(at) => &self.resources[at].token,
            Parent::Function(at) => &self.functions[at].token,
            Parent::Type(id) => &self[id].token,
        }
    }

    /// The nested types that are written in the owner's files.
    pub fn types_of(&self, owner: Owner) -> &[TypeId] {
        match owner {
            Owner::Config => &self.config_types,
            Owner::Provider => &self.provider.types,
            Owner::Resource(at) => &self.resources[at].types,
            Owner::Function(at) => &self.functions[at].types,
        }
    }

    pub fn enums_of(&self, owner: Owner) -> &[EnumId] {
        match owner {
            Owner::Config | Owner::Provider => &[],
            Owner::Resource(at) => &self.resources[at].enums,
            Owner::Function(at) => &self.functions[at].enums,
        }
    }
}

impl Property {
    /// Whether the SDK fills in this input when it is left out.
    pub fn has_default(&self) -> bool {
        self.input && (self.default.is_some() || !self.env.is_empty()) && self.ty.is_primitive()
    }

    /// Whether a program has to give this input. `required` is what the language's view of its parent says.
    pub fn must_be_given(&self, required: bool) -> bool {
        self.input && required && !self.has_default()
    }

    /// Whether an SDK refuses an input without this property. `required` is what the schema says, and that also lists
    /// the fields of a function's types that only its result always has.
    pub fn is_enforced(&self, required: bool) -> bool {
        required && self.required_input
    }

    /// The engine passes a provider its settings as strings, so all others travel as JSON and are no outputs.
    pub fn is_text_setting(&self) -> bool {
        match self.ty {
            Type::String => true,
            Type::Bool | Type::Integer | Type::Number | Type::Any | Type::List(_) | Type::Map(_) | Type::Object(_) => {
                false
            }
        }
    }
}

impl Type {
    /// Whether an environment variable or a literal in the config can hold a value of it.
    pub fn is_primitive(&self) -> bool {
        match self {
            Self::Bool | Self::Integer | Self::Number | Self::String => true,
            Self::Any | Self::List(_) | Self::Map(_) | Self::Object(_) => false,
        }
    }
}

/// What is true of each nested type because of what holds it and what it holds.
pub struct Usage(Vec<TypeUsage>);

struct TypeUsage {
    is_input: bool,
    is_output: bool,
    has_defaults: bool,
}

impl Usage {
    pub fn new(package: &Package) -> Self {
        let in_argument = reached_by_arguments(package);
        let mut defaults = vec![None; package.types.len()];
        let usage = package.types.iter().enumerate().map(|(id, object)| {
            let (is_input, is_output) = match object.owner {
                Owner::Config => (false, true),
                Owner::Provider => (true, false),
                // Even a computed one is passed, as state.
                Owner::Resource(_) => (true, true),
                Owner::Function(_) => (in_argument[id], true),
            };
            TypeUsage { is_input, is_output, has_defaults: finds_default(package, TypeId(id), &mut defaults) }
        });
        Self(usage.collect())
    }

    /// Whether programs pass values of this type.
    pub fn is_input(&self, id: TypeId) -> bool {
        self.0[id.0].is_input
    }

    /// Whether programs receive values of this type.
    pub fn is_output(&self, id: TypeId) -> bool {
        self.0[id.0].is_output
    }

    /// Whether the type, or one below it, has a property with a default.
    pub fn has_defaults(&self, id: TypeId) -> bool {
        self.0[id.0].has_defaults
    }

    pub fn has_defaults_below(&self, property: &Property) -> bool {
        property.ty.object().is_some_and(|id| self.has_defaults(id))
    }

    /// Whether the SDK has anything to fill in for this input: its own default, or those of the objects in it.
    pub fn fills(&self, property: &Property) -> bool {
        property.has_default() || (property.input && self.has_defaults_below(property))
    }
}

fn reached_by_arguments(package: &Package) -> Vec<bool> {
    let mut reached = vec![false; package.types.len()];
    let all = package.functions.iter().flat_map(|function| function.properties.iter().chain(function.parameters()));
    let arguments = all.filter(|property| property.input);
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
        property.has_default() || property.ty.object().is_some_and(|child| finds_default(package, child, known))
    });
    known[id.0] = Some(found);
    found
}
