//! C# names. Wherever Pulumi's generator gives code that compiles, they are its names.

use std::borrow::Cow;
use std::sync::LazyLock;

use ahash::{HashMap, HashSet};

use crate::emit::curly::scope::{Family, Scope};
use crate::emit::curly::{self, capitalized, is_regular};
use crate::model::{Metadata, Owner, Package, Property, Token, TypeId};

const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const continue decimal \
    default delegate do double else enum event explicit extern false finally fixed float for \
    foreach goto if implicit in int interface internal is lock long namespace new null object \
    operator out override params private protected public readonly ref return sbyte sealed short \
    sizeof stackalloc static string struct switch this throw true try typeof uint ulong \
    unchecked unsafe ushort using virtual void volatile while";
static KEYWORD_SET: LazyLock<HashSet<&str>> = LazyLock::new(|| KEYWORDS.split(' ').collect());

/// No class may hide an attribute that the SDK uses, nor have the name of one of its own methods or namespaces.
const RESERVED: [&str; 9] = [
    "InputAttribute",
    "OutputAttribute",
    "OutputConstructorAttribute",
    "OutputTypeAttribute",
    "Inputs",
    "Outputs",
    "Get",
    "Invoke",
    "InvokeAsync",
];
const SINGLE: Family = "";

/// The names of classes, each list in the order of the model's.
pub struct Names<'a> {
    pub resources: Vec<Cow<'a, str>>,
    pub functions: Vec<Cow<'a, str>>,
    pub types: Vec<TypeNames<'a>>,
}

#[derive(Clone, Default)]
pub struct TypeNames<'a> {
    /// What comes before `Args`, `GetArgs` and `InputArgs`. None if no input reaches the type.
    pub input: Option<Cow<'a, str>>,
    /// Without the `Result` of a function's types. None if no output reaches the type.
    pub output: Option<Cow<'a, str>>,
}

/// The namespaces of one module.
struct Scopes<'a> {
    top: Scope<'a>,
    inputs: Scope<'a>,
    outputs: Scope<'a>,
}

impl Default for Scopes<'_> {
    fn default() -> Self {
        let reserving = |names: &[&'static str]| {
            let mut scope = Scope::default();
            names.iter().for_each(|&name| scope.take(name, SINGLE));
            scope
        };
        Self { top: reserving(&RESERVED), inputs: Scope::default(), outputs: reserving(&RESERVED[2..4]) }
    }
}

/// The config may give several modules one namespace.
struct Modules<'a> {
    meta: &'a Metadata,
    scopes: HashMap<Cow<'a, str>, Scopes<'a>>,
}

impl<'a> Modules<'a> {
    fn of(&mut self, module: &'a str) -> &mut Scopes<'a> {
        let is_ours = module == Token::ROOT || module == "config";
        self.scopes.entry(if is_ours { module.into() } else { namespace(self.meta, module) }).or_default()
    }
}

/// The last part of a module's namespace.
pub fn namespace<'a>(meta: &'a Metadata, module: &'a str) -> Cow<'a, str> {
    meta.dotnet_namespaces.get(module).map_or_else(|| capitalized(module), Cow::from)
}

impl<'a> Names<'a> {
    pub fn new(package: &'a Package) -> Self {
        let mut scopes = Modules { meta: &package.meta, scopes: HashMap::default() };
        let root = &mut scopes.of(Token::ROOT).top;
        root.take("Provider", " Args");
        let modules = curly::modules(package).into_iter().map(|module| namespace(&package.meta, module));
        let config = (!package.config.is_empty()).then_some("Config".into());
        modules.chain(config).chain(["Utilities".into()]).for_each(|name| root.take(name, SINGLE));
        scopes.of("config").outputs.take("Types", SINGLE);

        // A name from the config goes before any that merely follows from a token.
        let mut order: Vec<_> = package.resources.iter().enumerate().collect();
        order.sort_by_key(|(_, it)| it.csharp_name.is_none());
        let mut resources = vec![Cow::Borrowed(""); order.len()];
        for (index, it) in order {
            let name = identifier(it.csharp_name.as_ref().unwrap_or(&it.token.name));
            resources[index] = scopes.of(&it.token.module).top.claim(name, &["Resource"], " Args State");
        }
        let functions = package.functions.iter().map(|it| {
            let family = if it.properties.iter().any(|it| it.input) { " Args InvokeArgs Result" } else { " Result" };
            scopes.of(&it.token.module).top.claim(identifier(&it.token.name), &["Function"], family)
        });
        let functions = functions.collect();

        let arguments = reached_by_arguments(package);
        let mut types = vec![TypeNames::default(); package.types.len()];
        for id in curly::types_by_token(package) {
            let token = &package[id].token;
            let (input, output) = match package[id].owner {
                Owner::Config => (None, Some(SINGLE)),
                Owner::Provider => (Some("Args"), None),
                Owner::Resource(_) => (Some("Args GetArgs"), Some(SINGLE)),
                Owner::Function(_) => (arguments[id.0].then_some("Args InputArgs"), Some("Result")),
            };
            let (name, scopes) = (identifier(&token.name), scopes.of(&token.module));
            types[id.0].input = input.map(|family| scopes.inputs.claim(name.clone(), &["Type"], family));
            types[id.0].output = output.map(|family| scopes.outputs.claim(name, &["Type"], family));
        }
        Self { resources, functions, types }
    }

    /// A sentence for each class that had to give way.
    pub fn renames(&self, package: &Package) -> Vec<String> {
        let resources =
            package.resources.iter().map(|it| ("resource", it.csharp_name.as_ref().unwrap_or(&it.token.name)));
        let functions = package.functions.iter().map(|it| ("function", &it.token.name));
        let types = package.types.iter().zip(&self.types).flat_map(|(it, names)| {
            let forms = [("input type", &names.input), ("output type", &names.output)];
            forms.into_iter().filter_map(|(kind, name)| Some(((kind, &it.token.name), name.as_ref()?)))
        });
        let all = resources.zip(&self.resources).chain(functions.zip(&self.functions)).chain(types);
        let moved = all.filter(|((_, usual), name)| name.len() != usual.len());
        moved.map(|((kind, usual), name)| format!("In C#, the {kind} `{usual}` is `{name}`.")).collect()
    }
}

/// Which types the arguments of a function reach, by their ids.
fn reached_by_arguments(package: &Package) -> Vec<bool> {
    let arguments = package.functions.iter().flat_map(|it| &it.properties).filter(|it| it.input);
    let mut open: Vec<TypeId> = arguments.filter_map(|it| it.ty.object()).collect();
    let mut reached = vec![false; package.types.len()];
    while let Some(id) = open.pop() {
        if !std::mem::replace(&mut reached[id.0], true) {
            open.extend(package[id].properties.iter().filter_map(|it| it.ty.object()));
        }
    }
    reached
}

/// The name with a capital, or with `_` before a digit.
pub fn identifier(name: &str) -> Cow<'_, str> {
    let name = capitalized(name);
    if name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') { name } else { format!("_{name}").into() }
}

/// The name as source text, with `@` before a keyword.
pub fn escaped(name: &str) -> Cow<'_, str> {
    if KEYWORD_SET.contains(name) || name.starts_with("__") { format!("@{name}").into() } else { name.into() }
}

/// The classes that hold one list of properties. A property has the same name in all of them.
#[derive(Default)]
pub struct Holder<'a> {
    /// Each class is one of these names and one of its endings.
    pub classes: Vec<(&'a str, Family<'static>)>,
    /// What the classes declare besides.
    pub members: &'static [&'static str],
}

impl Holder<'_> {
    fn reserves(&self, member: &str) -> bool {
        let is_class = |(name, family): &(&str, Family)| {
            member.strip_prefix(name).is_some_and(|rest| family.split(' ').any(|it| it == rest))
        };
        self.members.contains(&member) || self.classes.iter().any(is_class)
    }

    pub fn members(&self, properties: &[Property]) -> Vec<String> {
        let mut names: Vec<_> = properties.iter().map(|it| usual_member(it).into_owned()).collect();
        let is_settled = |at: usize| properties[at].csharp_name.is_none() && is_regular(&properties[at].name);
        curly::separate(&mut names, is_settled, |name| self.reserves(name), "Value");
        names
    }

    /// A sentence for each member that has neither its usual name nor the one that the schema gives it.
    pub fn renames(&self, owner: &str, properties: &[Property]) -> Vec<String> {
        let members = properties.iter().zip(self.members(properties));
        let moved =
            members.filter(|(it, member)| it.csharp_name.as_ref() != Some(member) && *member != capitalized(&it.name));
        moved.map(|(it, member)| format!("In C#, `{owner}.{}` is `{member}`.", it.name)).collect()
    }
}

fn usual_member(property: &Property) -> Cow<'_, str> {
    property.csharp_name.as_deref().map_or_else(|| identifier(&property.name), Cow::Borrowed)
}
