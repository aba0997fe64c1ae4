//! The package as Pulumi's users see it: every name, type and flag, decided once.

use std::fmt;
use std::ops::Index;

use super::program::ExampleCache;
use super::{Chapter, Doc, Entity, Field, Literal, Metadata, Section};

pub struct Package {
    pub meta: Metadata,
    /// The explicit provider. Its nested types are a set apart from those of `config`.
    pub provider: Resource,
    /// Stack configuration, in byte order of the Pulumi names.
    pub config: Vec<Property>,
    /// In byte order of their tokens, as are `functions`.
    pub resources: Vec<Resource>,
    /// The data sources and the provider's own functions.
    pub functions: Vec<Function>,
    /// Every nested type. `package[id]` looks one up.
    pub types: Vec<ObjectType>,
    /// In the order of their owners. `package[id]` looks one up.
    pub enums: Vec<Enum>,
    /// The types that `config` owns.
    pub config_types: Vec<TypeId>,
    /// Names that differ from the usual rule, one sentence each.
    pub renames: Vec<String>,
    pub(super) example_cache: ExampleCache,
}

impl Package {
    /// The resources, then the data sources.
    pub fn entities(&self) -> impl Iterator<Item = (Section, &Token, &Entity)> {
        let resources = self.resources.iter().map(|it| (Section::Resources, &it.token, &it.upstream));
        resources.chain(self.data_sources().map(|(_, it)| (Section::DataSources, &it.token, &it.upstream)))
    }

    /// Each with its index in `functions`.
    pub fn data_sources(&self) -> impl Iterator<Item = (usize, &Function)> + Clone {
        self.functions.iter().enumerate().filter(|(_, it)| it.signature.is_none())
    }

    pub fn is_provider_function(&self, owner: Owner) -> bool {
        matches!(owner, Owner::Function(at) if self.functions[at].signature.is_some())
    }

    /// Whether the provider demands a setting. No SDK does, since one of the provider's variables may supply it.
    pub fn needs_setting(&self, setting: &Property) -> bool {
        let field = self.provider.upstream.fields.iter().find(|field| field.name == setting.name);
        setting.required_input || (field.is_some_and(|it| !it.optional && !it.computed) && !setting.has_default())
    }
}

impl Index<EnumId> for Package {
    type Output = Enum;

    fn index(&self, id: EnumId) -> &Enum {
        &self.enums[id.0]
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
            enums: Vec::new(),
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
    /// `index` for the root. Any other has `/` between its levels, each a lower-case letter, then letters and digits.
    pub module: String,
    /// ASCII letters, digits and `_`, and never a digit first. `Provider` for the provider.
    pub name: String,
}

impl Token {
    pub const ROOT: &str = "index";
    /// The module of the configuration's types. It may hold resources and functions too.
    pub const CONFIG: &str = "config";

    pub fn is_root(&self) -> bool {
        self.module == Self::ROOT
    }

    /// The module and those around it, the outermost first: `a`, then `a/b`.
    pub fn modules(&self) -> impl Iterator<Item = &str> {
        self.module.match_indices('/').map(|(end, _)| &self.module[..end]).chain([&*self.module])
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
    pub enums: Vec<EnumId>,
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
    /// All results, in byte order of their names. A data source's arguments are among them.
    pub properties: Vec<Property>,
    /// The nested types that this function owns.
    pub types: Vec<TypeId>,
    pub enums: Vec<EnumId>,
    pub upstream: Entity,
    /// `None` for a data source.
    pub signature: Option<Signature>,
}

impl Function {
    pub fn section(&self) -> Section {
        if self.signature.is_some() { Section::Functions } else { Section::DataSources }
    }

    /// The positional arguments, which a data source does not have.
    pub fn parameters(&self) -> &[Property] {
        self.signature.as_ref().map_or(&[], |signature| &signature.parameters)
    }

    /// Whether Terraform takes null for one of its parameters. It may still have to be given, for those after it.
    pub fn takes_null(&self, parameter: &Property) -> bool {
        self.signature.as_ref().is_some_and(|it| it.fields[parameter.position].optional)
    }

    /// The one property that holds a result which is no object.
    pub fn value(&self) -> Option<&Property> {
        self.properties.first().filter(|_| self.signature.as_ref().is_some_and(|it| it.returns_value))
    }
}

/// How a function that the provider defines is called.
#[derive(Clone)]
pub struct Signature {
    /// In the order of the call. None that is required follows one that is optional.
    pub parameters: Vec<Property>,
    /// The same in the same order, as the plugin sees them. An optional one takes null.
    pub fields: Vec<Field>,
    /// Whether the last parameter is a list of any number of further arguments.
    pub variadic: bool,
    /// Whether the result is no object. It then travels as the one property `result`, which the SDKs unwrap.
    pub returns_value: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Property {
    /// The name in the schema and on the wire. It may hold `-` and start with a digit or `_`.
    pub name: String,
    pub ty: Type,
    /// The known values of an input's strings. It takes any other string too, and an output is a plain string.
    pub choices: Option<EnumId>,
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
    /// An optional input whose output keeps the type from when it was required.
    pub was_required: bool,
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

/// An index into [`Package::enums`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct EnumId(pub usize);

/// The strings that the provider is known to accept for an input.
pub struct Enum {
    pub token: Token,
    /// A resource or a data source.
    pub owner: Owner,
    /// In byte order of their values.
    pub members: Vec<EnumMember>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EnumMember {
    /// ASCII letters and digits with a capital first, and `_` only between digits. No sibling's is equal but for case.
    pub name: String,
    pub value: String,
    /// Whether it is there only because it was published, while the provider now lists other values.
    pub retired: bool,
}

impl EnumMember {
    pub fn deprecation(&self) -> Option<&'static str> {
        self.retired.then_some("The provider no longer lists this value.")
    }
}

/// A nested type. Types never form a cycle, but several properties, of several owners, may refer to one.
pub struct ObjectType {
    pub token: Token,
    pub owner: Owner,
    /// In byte order of their names.
    pub properties: Vec<Property>,
}

impl ObjectType {
    /// Whether the schema's `required` lists the property, so that any language but Node types the input as always there.
    pub fn requires(&self, property: &Property) -> bool {
        self.promises(property) && !property.was_required
    }

    /// Whether those languages type the property of an output as always there.
    pub fn promises(&self, property: &Property) -> bool {
        match self.owner {
            Owner::Provider | Owner::Resource(_) => property.required_input || property.was_required,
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
