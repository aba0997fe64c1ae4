//! The package as Pulumi's users see it: every name, type and flag, decided once.

use std::fmt;
use std::ops::Index;

use super::program::ExampleCache;
use super::{Chapter, Doc, Entity, Literal, Metadata, Section};

pub struct Package {
    pub meta: Metadata,
    /// The explicit provider. Its nested types are a set apart from those of `config`.
    pub provider: Resource,
    /// Stack configuration, in byte order of the Pulumi names.
    pub config: Vec<Property>,
    /// In byte order of their tokens, as are `functions`.
    pub resources: Vec<Resource>,
    pub functions: Vec<Function>,
    /// Every nested type. `package[id]` looks one up.
    pub types: Vec<ObjectType>,
    /// The types that `config` owns.
    pub config_types: Vec<TypeId>,
    /// Names that differ from the usual rule, one sentence each.
    pub renames: Vec<String>,
    pub(super) example_cache: ExampleCache,
}

impl Package {
    /// The resources, then the functions.
    pub fn entities(&self) -> impl Iterator<Item = (Section, &Token, &Entity)> {
        let resources = self.resources.iter().map(|it| (Section::Resources, &it.token, &it.upstream));
        resources.chain(self.functions.iter().map(|it| (Section::DataSources, &it.token, &it.upstream)))
    }
}

impl Package {
    /// A package with nothing but a provider that has no settings.
    pub fn empty(meta: Metadata) -> Self {
        let text = format!("pulumi:providers:{}", meta.name);
        let token = Token { text, module: Token::ROOT.to_owned(), name: "Provider".to_owned() };
        Self {
            meta,
            provider: Resource { token, ..Resource::default() },
            config: Vec::new(),
            resources: Vec::new(),
            functions: Vec::new(),
            types: Vec::new(),
            config_types: Vec::new(),
            renames: Vec::new(),
            example_cache: ExampleCache::default(),
        }
    }
}

impl Index<TypeId> for Package {
    type Output = ObjectType;

    fn index(&self, id: TypeId) -> &ObjectType {
        &self.types[id.0]
    }
}

/// `package:module/file:name`, or `pulumi:providers:package` for the provider.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Token {
    pub text: String,
    /// `index` for the root, `config` for the types of configuration, or a lower-case letter, then letters and digits.
    pub module: String,
    /// ASCII letters, digits and `_`, and never a digit first. `Provider` for the provider.
    pub name: String,
}

impl Token {
    pub const ROOT: &str = "index";

    pub fn is_root(&self) -> bool {
        self.module == Self::ROOT
    }

    /// The part between the colons, under which a resource module registers: `index/randomPet`.
    pub fn middle(&self) -> &str {
        self.text.split(':').nth(1).unwrap_or_default()
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[derive(Default)]
pub struct Resource {
    pub token: Token,
    pub doc: Doc,
    /// Upstream's instructions for import, as Markdown with `pulumi import` commands.
    pub import_doc: Doc,
    /// Upstream's page after `doc`, its examples and its import section among it.
    pub chapters: Vec<Chapter>,
    pub deprecation: Option<String>,
    /// Tokens that the resource had before.
    pub aliases: Vec<String>,
    pub csharp_name: Option<String>,
    /// All outputs, in byte order of their names. Inputs are among them; state for `get` is all of them.
    pub properties: Vec<Property>,
    /// The nested types that this resource owns.
    pub types: Vec<TypeId>,
    pub upstream: Entity,
}

#[derive(Default)]
pub struct Function {
    pub token: Token,
    pub doc: Doc,
    /// Upstream's page after `doc`.
    pub chapters: Vec<Chapter>,
    pub deprecation: Option<String>,
    /// The tokens of its deprecated copies.
    pub aliases: Vec<String>,
    /// All results, in byte order of their names. Arguments are among them.
    pub properties: Vec<Property>,
    /// The nested types that this function owns.
    pub types: Vec<TypeId>,
    pub upstream: Entity,
}

#[derive(Clone, Debug, Default)]
pub struct Property {
    /// The name in the schema and on the wire. It may hold `-` and start with a digit or `_`.
    pub name: String,
    pub ty: Type,
    pub doc: Doc,
    pub deprecation: Option<String>,
    pub secret: bool,
    /// Whether a change to it is known to replace the resource.
    pub replaces: bool,
    /// False for a computed property of a resource or function. Every property of a nested type is an input.
    pub input: bool,
    /// In a nested type, this and `required_output` are Node's view; see [`ObjectType::requires`].
    pub required_input: bool,
    pub required_output: bool,
    /// Variables that supply an input that was left out, in order; then comes `default`.
    pub env: Vec<String>,
    pub default: Option<Literal>,
    /// The C# member's name, where it is not `name` with a capital.
    pub csharp_name: Option<String>,
    /// Its position among its siblings in Terraform's order, which `required` lists keep.
    pub position: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Type {
    Bool,
    Integer,
    Number,
    String,
    #[default]
    Any,
    List(Box<Type>),
    Map(Box<Type>),
    Object(TypeId),
}

impl Type {
    /// The nested type at the bottom of any lists and maps.
    pub fn object(&self) -> Option<TypeId> {
        match self {
            Self::List(element) | Self::Map(element) => element.object(),
            Self::Object(id) => Some(*id),
            _ => None,
        }
    }
}

/// An index into [`Package::types`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(pub usize);

/// A nested type. Types never form a cycle, but several properties, of several owners, may refer to one.
pub struct ObjectType {
    pub token: Token,
    pub owner: Owner,
    /// In byte order of their names.
    pub properties: Vec<Property>,
}

impl ObjectType {
    /// Whether the schema's `required` lists the property. Python, .NET and Go use this in both directions.
    pub fn requires(&self, property: &Property) -> bool {
        match self.owner {
            Owner::Provider | Owner::Resource(_) => property.required_input,
            Owner::Config | Owner::Function(_) => property.required_output,
        }
    }
}

/// Whose files hold a nested type. All that reach a type are of the same kind and in the same module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Owner {
    Config,
    Provider,
    /// An index into [`Package::resources`].
    Resource(usize),
    /// An index into [`Package::functions`].
    Function(usize),
}
