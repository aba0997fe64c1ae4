//! C# names. Wherever Pulumi's generator gives code that compiles, they are its names.

use std::borrow::Cow;
use std::sync::LazyLock;

use ahash::{HashMap, HashSet};

use super::stated::StatedNames;
use crate::model::{Metadata, Owner, Package, Parent, Property, Token, Usage};
use crate::sdk::modules::{Module, types_by_token};
use crate::sdk::names::{Exception, Key, Members, Name, Namer, Place, Wish, separate};
use crate::sdk::scope::{ALONE, Endings, Scope};
use crate::sdk::text::{is_regular, pascal_case};

const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const continue decimal \
    default delegate do double else enum event explicit extern false finally fixed float for \
    foreach goto if implicit in int interface internal is lock long namespace new null object \
    operator out override params private protected public readonly ref return sbyte sealed short \
    sizeof stackalloc static string struct switch this throw true try typeof uint ulong \
    unchecked unsafe ushort using virtual void volatile while";
static KEYWORD_SET: LazyLock<HashSet<&str>> = LazyLock::new(|| KEYWORDS.split(' ').collect());

/// No class may hide an attribute that the SDK uses beside it, nor have the name of one of its methods or namespaces.
const RESERVED_AMONG_OUTPUTS: [&str; 2] = ["OutputConstructorAttribute", "OutputTypeAttribute"];
const RESERVED: [&str; 7] = ["InputAttribute", "OutputAttribute", "Inputs", "Outputs", "Get", "Invoke", "InvokeAsync"];
const RESERVED_NAMESPACES: [&str; 4] =
    ["InputAttribute", "OutputAttribute", "OutputConstructorAttribute", "OutputTypeAttribute"];
const ROOT_CLASSES: [&str; 4] = ["Config", "Provider", "ProviderArgs", "Utilities"];
const RESOURCE: Endings = " Args State";

pub struct Names<'a> {
    classes: Classes<'a>,
    members: Members<'a>,
    stated: StatedNames<'a>,
    exceptions: Vec<Exception>,
}

/// Each list is in the order of the model's.
pub struct Classes<'a> {
    pub resources: Vec<Cow<'a, str>>,
    pub functions: Vec<Cow<'a, str>>,
    pub types: Vec<TypeNames<'a>>,
    pub enums: Vec<Cow<'a, str>>,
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
        Self {
            top: Scope::reserving(RESERVED.into_iter().chain(RESERVED_AMONG_OUTPUTS)),
            inputs: Scope::default(),
            outputs: Scope::reserving(RESERVED_AMONG_OUTPUTS),
        }
    }
}

/// The config may give several modules one namespace.
struct Namespaces<'a> {
    meta: &'a Metadata,
    /// By [`namespace`].
    scopes: HashMap<Cow<'a, str>, Scopes<'a>>,
    /// For the classes in `Config.Types`.
    config: Scopes<'a>,
}

impl<'a> Namespaces<'a> {
    fn of(&mut self, module: &'a str) -> &mut Scopes<'a> {
        self.scopes.entry(namespace(self.meta, module)).or_default()
    }
}

/// What a module's namespace adds to the package's. Nothing for the root, nor for `config`, which is a class there.
pub fn namespace<'a>(meta: &'a Metadata, module: &'a str) -> Cow<'a, str> {
    if module == Token::ROOT {
        return "".into();
    }
    let wanted = meta.dotnet_namespaces.get(module).map_or_else(|| usual_namespace(module), String::clone);
    if module == Token::CONFIG && wanted == "Config" {
        return "".into();
    }
    let level = |(at, name): (usize, &str)| {
        let is_taken = RESERVED_NAMESPACES.contains(&name) || (at == 0 && ROOT_CLASSES.contains(&name));
        [name, if is_taken { "Module" } else { "" }].concat()
    };
    wanted.split('.').enumerate().map(level).collect::<Vec<_>>().join(".").into()
}

fn usual_namespace(module: &str) -> String {
    module.split('/').map(pascal_case).collect::<Vec<_>>().join(".")
}

impl<'a> Names<'a> {
    pub fn new(mut namer: Namer<'a>, usage: &Usage, modules: &[Module<'a>]) -> Self {
        let package = namer.package;
        let stated = StatedNames::new(package);
        let mut scopes = Namespaces { meta: &package.meta, scopes: HashMap::default(), config: Scopes::default() };
        for module in modules[1..].iter().filter(|module| module.owners().next().is_some()) {
            let name = namespace(&package.meta, module.name).into_owned();
            // Each level is a name in the namespace around it.
            let mut outer = String::new();
            for level in name.split_terminator('.') {
                scopes.scopes.entry(outer.clone().into()).or_default().top.take(level.to_owned(), ALONE);
                outer.extend([if outer.is_empty() { "" } else { "." }, level]);
            }
            let usual = if module.is_config() { String::new() } else { usual_namespace(module.name) };
            namer.note(Place::module(module.name, "namespace"), Name { usual, ..Name::configured(name) });
        }
        let root = &mut scopes.of(Token::ROOT).top;
        root.take("Provider", " Args");
        (!package.config.is_empty())
            .then_some("Config")
            .into_iter()
            .chain(["Utilities"])
            .for_each(|name| root.take(name, ALONE));
        scopes.config.outputs.take("Types", ALONE);

        let classes = Classes::new(&mut namer, usage, &stated, &mut scopes);
        let is_plain = |parent, it: &Property| {
            is_regular(&it.name) && stated.member(parent, it).is_none() && !classes.reserve(package, parent, &it.name)
        };
        let members = Members::new(&namer, "member", pascal_case, is_plain, |parent, kept| {
            let properties = package.properties(parent);
            let stated = |at: usize| stated.member(parent, &properties[at]);
            let wanted =
                |at: usize| stated(at).map_or_else(|| identifier(&properties[at].name).into_owned(), str::to_owned);
            let kept: Vec<_> =
                kept.iter().zip(properties).map(|(kept, it)| kept.filter(|_| it.csharp_name.is_none())).collect();
            let is_reserved = |name: &str| {
                !name.starts_with(|c: char| c.is_ascii_lowercase()) && classes.reserve(package, parent, name)
            };
            let waits =
                |at: usize, name: &str| stated(at).is_some() || !is_regular(&properties[at].name) || is_reserved(name);
            separate((0..properties.len()).map(wanted).collect(), &kept, waits, is_reserved, "Value")
        });
        Self { classes, members, stated, exceptions: namer.finish() }
    }

    /// In the order of the parent's properties. Each has the same name in all of the parent's classes.
    pub fn members(&self, parent: Parent) -> Vec<String> {
        self.members.of(parent)
    }

    pub fn entries(&self) -> Vec<(Key, Name)> {
        self.exceptions
            .iter()
            .map(Exception::entry)
            .chain(self.members.entries(|it| it.csharp_name.is_some()))
            .collect()
    }

    /// A sentence for each class and member that has neither its usual name nor the one that the schema gives it.
    pub fn renames(&self, package: &Package) -> Vec<String> {
        let resources = package.resources.iter().enumerate();
        let resources = resources.map(|(at, it)| ("resource", self.stated.class(at).unwrap_or(&it.token.name)));
        let functions = package.functions.iter().map(|it| ("function", it.token.name.as_str()));
        let types = package.types.iter().zip(&self.types).flat_map(|(it, names)| {
            let forms = [("input type", &names.input), ("output type", &names.output)];
            forms.into_iter().filter_map(|(kind, name)| Some(((kind, it.token.name.as_str()), name.as_ref()?)))
        });
        let enums = package.enums.iter().map(|it| ("enum", it.token.name.as_str())).zip(&self.enums);
        let classes = (resources.zip(&self.resources).chain(functions.zip(&self.functions)).chain(types).chain(enums))
            .filter(|((_, usual), name)| name.len() != usual.len())
            .map(|((kind, usual), name)| format!("In C#, the {kind} `{usual}` is `{name}`."));
        let members =
            self.members.exceptions().filter(|&(parent, it, name)| self.stated.member(parent, it) != Some(name));
        let members = members.map(|(parent, it, name)| {
            let owner = if parent == Parent::Config { "Config" } else { &package.token(parent).name };
            format!("In C#, `{owner}.{}` is `{name}`.", it.name)
        });
        classes.chain(members).collect()
    }
}

impl<'a> std::ops::Deref for Names<'a> {
    type Target = Classes<'a>;

    fn deref(&self) -> &Classes<'a> {
        &self.classes
    }
}

impl<'a> Classes<'a> {
    fn new(namer: &mut Namer<'a>, usage: &Usage, stated: &StatedNames, scopes: &mut Namespaces<'a>) -> Self {
        let package = namer.package;
        let mut resources = vec![Cow::default(); package.resources.len()];
        let mut functions = vec![Cow::default(); package.functions.len()];
        let mut types = vec![TypeNames::default(); package.types.len()];
        // A stated name goes before any that merely follows from a token.
        let mut resource_order: Vec<_> = package.resources.iter().enumerate().collect();
        resource_order.sort_by_key(|&(at, _)| stated.class(at).is_none());
        // The provider's own functions come last, and displace nothing.
        let mut function_order: Vec<_> = package.functions.iter().enumerate().collect();
        function_order.sort_by_key(|(_, it)| it.signature.is_some());
        let mut type_order = types_by_token(package);
        type_order.sort_by_key(|&id| package.is_provider_function(package[id].owner));
        let mut enums = vec![Cow::default(); package.enums.len()];
        namer.run(|namer| {
            for &(at, it) in &resource_order {
                let mut wish = Wish::new(identifier(&it.token.name)).configured(it.csharp_name.is_some());
                if let Some(name) = stated.class(at) {
                    wish = wish.instead(identifier(name).into_owned());
                }
                namer.assign(&mut resources[at], namer.place(Parent::Resource(at), "class"), wish, |name| {
                    scopes.of(&it.token.module).top.claim(name, &["Resource"], RESOURCE)
                });
            }
            for &(at, it) in &function_order {
                let endings = match it.value() {
                    Some(_) => ALONE,
                    None if it.properties.iter().any(|it| it.input) => " Args InvokeArgs Result",
                    None => " Result",
                };
                let (place, wish) = (namer.place(Parent::Function(at), "class"), Wish::new(identifier(&it.token.name)));
                namer.assign(&mut functions[at], place, wish, |name| {
                    scopes.of(&it.token.module).top.claim(name, &["Function"], endings)
                });
            }
            for &id in &type_order {
                let (token, owner) = (&package[id].token, package[id].owner);
                let scopes = if owner == Owner::Config { &mut scopes.config } else { scopes.of(&token.module) };
                let names = &mut types[id.0];
                let (wish, (inputs, outputs)) = (|| Wish::new(identifier(&token.name)), type_endings(owner));
                if usage.is_input(id) {
                    let (place, wish) =
                        (namer.place(Parent::Type(id), "input"), wish().rare(matches!(owner, Owner::Function(_))));
                    namer.assign(names.input.get_or_insert_default(), place, wish, |name| {
                        scopes.inputs.claim(name, &["Type"], inputs)
                    });
                }
                if usage.is_output(id) {
                    let place = namer.place(Parent::Type(id), "output");
                    namer.assign(names.output.get_or_insert_default(), place, wish(), |name| {
                        scopes.outputs.claim(name, &["Type"], outputs)
                    });
                }
            }
            for (token, slot) in package.enums.iter().map(|it| &it.token).zip(&mut enums) {
                let (place, wish) = (Place::enumeration(&token.text, "class"), Wish::new(identifier(&token.name)));
                namer.assign(slot, place, wish, |name| scopes.of(&token.module).top.claim(name, &["Enum"], ALONE));
            }
        });
        Self { resources, functions, types, enums }
    }

    /// Whether one of the parent's classes is called `member` with a capital, or declares that itself.
    fn reserve(&self, package: &Package, parent: Parent, member: &str) -> bool {
        // The rest of `member`, if it starts with `name`.
        let after = |name: &str| {
            let (start, rest) = member.split_at_checked(name.len())?;
            (start[1..] == name[1..] && start[..1].eq_ignore_ascii_case(&name[..1])).then_some(rest)
        };
        let is_class =
            |name: &str, endings: Endings| after(name).is_some_and(|rest| endings.split(' ').any(|it| it == rest));
        let is_among = |names: &[&str]| names.iter().any(|name| after(name) == Some(""));
        match parent {
            Parent::Config => is_among(&["Config", "Types"]),
            Parent::Provider => is_among(&["Id", "TerraformConfig", "Urn"]) || is_class("Provider", " Args"),
            Parent::Resource(at) => is_among(&["Get", "Id", "Urn"]) || is_class(&self.resources[at], RESOURCE),
            Parent::Function(at) => is_class(&self.functions[at], "Args InvokeArgs Result"),
            Parent::Type(id) => {
                let TypeNames { input, output } = &self.types[id.0];
                // The provider's types avoid the names of a resource's, though they have no class for state.
                let owner = package[id].owner;
                let (inputs, outputs) = type_endings(if owner == Owner::Provider { Owner::Resource(0) } else { owner });
                input.as_ref().is_some_and(|name| is_class(name, inputs))
                    || output.as_ref().is_some_and(|name| is_class(name, outputs))
            }
        }
    }
}

/// The endings of a nested type's input classes, and of its output class.
fn type_endings(owner: Owner) -> (Endings<'static>, Endings<'static>) {
    match owner {
        Owner::Config | Owner::Provider => ("Args", ALONE),
        Owner::Resource(_) => ("Args GetArgs", ALONE),
        Owner::Function(_) => ("Args InputArgs", "Result"),
    }
}

/// The name with a capital, or with `_` before a digit.
pub fn identifier(name: &str) -> Cow<'_, str> {
    let name = pascal_case(name);
    if name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') { name } else { format!("_{name}").into() }
}

/// The name as source text, with `@` before a keyword.
pub fn escaped(name: &str) -> Cow<'_, str> {
    if KEYWORD_SET.contains(name) || name.starts_with("__") { format!("@{name}").into() } else { name.into() }
}
