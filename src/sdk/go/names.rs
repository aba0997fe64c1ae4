//! The names that a Go package declares. Wherever Pulumi's generator gives code that compiles, they are its names.

use std::borrow::Cow;

use ahash::{HashMap, HashSet};

use super::forms::Forms;
use super::members::MemberNames;
use crate::model::{Enum, Owner, Package, Parent, Token, Usage};
use crate::sdk::modules::types_by_token;
use crate::sdk::names::{Exception, Key, Name, Namer, Place, Wish};
use crate::sdk::scope::{ALONE, Endings, Scope, first_free};
use crate::sdk::text::pascal_case;

const KEYWORDS: &str = "break case chan const continue default defer else fallthrough for func go goto if import \
    interface map package range return select struct switch type var";
const PROVIDER: Endings = " Args Input Output";
const RESOURCE: Endings = " Args State Input Output Array ArrayInput ArrayOutput Map MapInput MapOutput";
const FUNCTION: Endings = " Args Result Output OutputArgs ResultOutput";
const FUNCTION_WITHOUT_ARGUMENTS: Endings = " Args Result Output ResultOutput";
const CONSTANT: &str = "constant";
const FUNCTION_OF_VALUE: Endings = " Output";
pub const CONFIG: &str = Token::CONFIG;

/// Each list is in the order of the model's.
pub struct Names<'a> {
    pub resources: Vec<Cow<'a, str>>,
    /// By resource: the function that reads an existing one.
    pub readers: Vec<Cow<'a, str>>,
    pub functions: Vec<Cow<'a, str>>,
    pub types: Vec<Cow<'a, str>>,
    pub enums: Vec<EnumNames<'a>>,
    pub config_getters: Vec<Cow<'a, str>>,
    pub members: MemberNames<'a>,
    exceptions: Vec<Exception>,
}

pub struct EnumNames<'a> {
    pub name: Cow<'a, str>,
    /// In the order of its members.
    pub constants: Vec<Cow<'a, str>>,
}

/// What is taken in one Go package.
#[derive(Default)]
struct Taken<'s> {
    scope: Scope<'s>,
    functions: HashSet<String>,
}

impl<'a> Names<'a> {
    /// Resources choose first, then types, then data sources. The provider's functions and enums come after all of them.
    pub fn new(mut namer: Namer<'a>, usage: &Usage, forms: &[Forms]) -> Self {
        let package = namer.package;
        let unnamed = |count| vec![Cow::default(); count];
        let (mut resources, mut readers) = (unnamed(package.resources.len()), unnamed(package.resources.len()));
        let (mut functions, mut types) = (unnamed(package.functions.len()), unnamed(package.types.len()));
        let mut config_getters = unnamed(package.config.len());
        let enums =
            package.enums.iter().map(|it| EnumNames { name: Cow::default(), constants: unnamed(it.members.len()) });
        let mut enums: Vec<_> = enums.collect();

        let endings: Vec<_> = forms.iter().map(Forms::endings).collect();
        let mut taken: HashMap<&str, Taken> = HashMap::default();
        let root = &mut taken.entry(Token::ROOT).or_default().scope;
        root.take("Provider", PROVIDER);
        root.take("NewProvider", ALONE);
        root.take("ProviderTerraformConfig", "Args Result");

        let mut tokens: Vec<_> = package.resources.iter().map(|it| it.token.text.to_ascii_lowercase()).collect();
        tokens.sort_unstable();
        let longest = package.resources.iter().map(|it| it.token.name.len()).max().unwrap_or_default();
        let is_a_resources = |token: &Token| {
            token.name.len() <= longest && tokens.binary_search(&token.text.to_ascii_lowercase()).is_ok()
        };
        let type_order = types_by_token(package);

        namer.run(|namer| {
            let scope = &mut taken.entry(CONFIG).or_default().scope;
            for (setting, slot) in package.config.iter().zip(&mut config_getters) {
                let place = namer.place(Parent::Config, "setting").member(&setting.name);
                let wish = Wish::new(format!("Get{}", pascal_case(&setting.name)));
                namer.assign(slot, place, wish, |name| scope.claim_alone(name));
            }
            for (at, resource) in package.resources.iter().enumerate() {
                let taken = taken.entry(&resource.token.module).or_default();
                taken.name_resource(namer, at, &mut resources[at], &mut readers[at]);
            }
            for is_late in [false, true] {
                let has_turn = |owner| package.is_provider_function(owner) == is_late;
                for &id in type_order.iter().filter(|&&id| has_turn(package[id].owner)) {
                    let token = &package[id].token;
                    let mut wish = Wish::new(exported(&token.name));
                    if is_a_resources(token) {
                        wish = wish.instead(exported(&token.name) + "Type");
                    }
                    namer.assign(&mut types[id.0], namer.place(Parent::Type(id), "name"), wish, |name| {
                        taken.entry(&token.module).or_default().scope.claim(name, &["Type", "Typ"], &endings[id.0])
                    });
                }
                for (at, function) in
                    package.functions.iter().enumerate().filter(|(at, _)| has_turn(Owner::Function(*at)))
                {
                    taken.entry(&function.token.module).or_default().name_function(namer, at, &mut functions[at]);
                }
            }
            for (Enum { token, .. }, names) in package.enums.iter().zip(&mut enums) {
                let (place, wish) = (Place::enumeration(&token.text, "name"), Wish::new(exported(&token.name)));
                namer.assign(&mut names.name, place, wish, |name| {
                    taken.entry(&token.module).or_default().scope.claim(name, &["Enum"], ALONE)
                });
            }
            for (it, names) in package.enums.iter().zip(&mut enums) {
                taken.entry(&it.token.module).or_default().name_constants(namer, it, names);
            }
        });
        let members = MemberNames::new(&namer, usage, |parent| struct_name(parent, &resources, &functions, &types));
        Self { resources, readers, functions, types, enums, config_getters, members, exceptions: namer.finish() }
    }

    /// The struct whose outputs the properties of `parent` are.
    pub fn of_struct(&self, parent: Parent) -> Cow<'_, str> {
        struct_name(parent, &self.resources, &self.functions, &self.types)
    }

    /// The fields, in the order of the parent's properties.
    pub fn members(&self, parent: Parent) -> Vec<String> {
        self.members.fields.of(parent)
    }

    pub fn entries(&self) -> Vec<(Key, Name)> {
        self.exceptions.iter().map(Exception::entry).chain(self.members.entries()).collect()
    }

    /// A sentence for each name that had to give way. `LookupX` beside a resource `X` is the usual rule, and no news.
    pub fn renames(&self, package: &Package) -> Vec<String> {
        let resources = package.resources.iter().map(|it| ("resource", &it.token)).zip(&self.resources);
        let types = package.types.iter().map(|it| ("type", &it.token)).zip(&self.types);
        let functions = package.functions.iter().map(|it| ("function", &it.token)).zip(&self.functions);
        let enums = package.enums.iter().zip(&self.enums).map(|(it, names)| (("enum", &it.token), &names.name));
        let moved = resources.chain(types).chain(functions).chain(enums).filter(|((kind, token), name)| {
            let usual = pascal_case(&token.name);
            **name != usual && !(*kind == "function" && **name == other_verb(&usual))
        });
        let moved = moved.map(|((kind, token), name)| format!("In Go, the {kind} `{}` is `{name}`.", token.name));
        let readers =
            self.resources.iter().zip(&self.readers).filter(|(name, it)| it.strip_prefix("Get") != Some(name));
        let constants = self.exceptions.iter().filter(|it| it.key.role == CONSTANT);
        let constants = constants.filter_map(|it| Some(format!("In Go, {}", it.sentence(&it.key.token)?)));
        moved
            .chain(readers.map(|(name, it)| format!("In Go, `{it}` reads an existing `{name}`.")))
            .chain(constants)
            .collect()
    }
}

impl<'s> Taken<'s> {
    /// A function has a name before a resource only if it was kept. The resource then keeps its own name, and only
    /// its reader gives way.
    fn name_resource<'a: 's>(
        &mut self,
        namer: &mut Namer<'a>,
        at: usize,
        name: &mut Cow<'a, str>,
        reader: &mut Cow<'a, str>,
    ) {
        let (parent, Self { scope, functions }) = (Parent::Resource(at), self);
        let usual = exported(&namer.package.token(parent).name);
        namer.assign(name, namer.place(parent, "name"), Wish::new(usual.clone()), |name| {
            let name = first_free(name, &["Resource", "Res"], |name| {
                let reader = format!("Get{name}");
                scope.is_free(name, RESOURCE)
                    && scope.is_free(&format!("New{name}"), ALONE)
                    && (scope.is_free(&reader, ALONE) || functions.contains(&reader))
            });
            scope.take(name.clone(), RESOURCE);
            scope.take(format!("New{name}"), ALONE);
            name
        });
        let wish = Wish::new(format!("Get{usual}")).instead(format!("Get{name}"));
        namer.assign(reader, namer.place(parent, "reader"), wish, |name| scope.claim(name, &["Resource"], ALONE));
    }

    /// As in Pulumi's SDKs, a member that has a `_` is joined to the enum's name by another.
    fn name_constants<'a: 's>(&mut self, namer: &mut Namer<'a>, it: &'a Enum, names: &mut EnumNames<'a>) {
        for (member, slot) in it.members.iter().zip(&mut names.constants) {
            let after = |start: &str| [start, if member.name.contains('_') { "_" } else { "" }, &member.name].concat();
            let wish = Wish::new(after(&exported(&it.token.name))).instead(after(&names.name));
            let place = Place::enumeration(&it.token.text, CONSTANT).member(&member.name);
            namer.assign(slot, place, wish, |name| self.scope.claim_alone(name));
        }
    }

    fn name_function<'a: 's>(&mut self, namer: &mut Namer<'a>, at: usize, slot: &mut Cow<'a, str>) {
        let function = &namer.package.functions[at];
        let endings = match function.value() {
            Some(_) => FUNCTION_OF_VALUE,
            None if function.properties.iter().any(|it| it.input) => FUNCTION,
            None => FUNCTION_WITHOUT_ARGUMENTS,
        };
        let wish = Wish::new(exported(&function.token.name));
        namer.assign(slot, namer.place(Parent::Function(at), "name"), wish, |name| {
            let name = if self.scope.is_free(&name, endings) { name } else { other_verb(&name).into() };
            let name = self.scope.claim(name, &["Function"], endings);
            self.functions.insert(name.to_string());
            name
        });
    }
}

fn struct_name<'n>(
    parent: Parent,
    resources: &'n [Cow<str>],
    functions: &[Cow<str>],
    types: &'n [Cow<str>],
) -> Cow<'n, str> {
    match parent {
        Parent::Config | Parent::Provider => "Provider".into(),
        Parent::Resource(at) => resources[at].as_ref().into(),
        Parent::Function(at) => format!("{}Result", functions[at]).into(),
        Parent::Type(id) => types[id.0].as_ref().into(),
    }
}

fn other_verb(name: &str) -> String {
    let swap = |verb, other| name.strip_prefix(verb).map(|rest| format!("{other}{rest}"));
    swap("Get", "Lookup").or_else(|| swap("New", "Create")).unwrap_or_else(|| name.to_owned())
}

/// An identifier that other packages can see: `X` goes before a digit or `_`.
pub fn exported(name: &str) -> Cow<'_, str> {
    let name = pascal_case(name);
    if name.starts_with(|c: char| c.is_ascii_uppercase()) { name } else { format!("X{name}").into() }
}

pub fn is_keyword(name: &str) -> bool {
    KEYWORDS.split(' ').any(|word| word == name)
}

/// The name in a module's package clause.
pub fn package_name(module: &str) -> String {
    let name = module.to_ascii_lowercase();
    if is_keyword(&name) || name == "main" || name == "init" { name + "_" } else { name }
}

/// A file's name without `_`, after which Go would read `test` or a platform.
pub fn file_stem(name: &str) -> String {
    let mut stem = exported(name).replace('_', "");
    stem[..1].make_ascii_lowercase();
    stem
}
