//! Go names. Wherever Pulumi's generator gives code that compiles, they are its names.

use std::borrow::Cow;

use ahash::HashMap;

use super::forms::Forms;
use crate::emit::curly::scope::{Family, Scope, first_free};
use crate::emit::curly::{self, capitalized, is_regular};
use crate::model::{Function, Package, Property, Token};

const KEYWORDS: &str = "break case chan const continue default defer else fallthrough for func go goto if import \
    interface map package range return select struct switch type var";
const SINGLE: Family = "";
const PROVIDER: Family = " Args Input Output";
const RESOURCE: Family = " Args State Input Output Array ArrayInput ArrayOutput Map MapInput MapOutput";
const FUNCTION: Family = " Args Result Output OutputArgs ResultOutput";
pub const CONFIG: &str = "config";

/// The package-level names, each list in the order of the model's.
pub struct Names<'a> {
    pub resources: Vec<Cow<'a, str>>,
    pub functions: Vec<Cow<'a, str>>,
    pub types: Vec<Cow<'a, str>>,
    pub config_getters: Vec<String>,
}

impl<'a> Names<'a> {
    /// Resources choose first, then types, then functions.
    pub fn new(package: &'a Package, forms: &[Forms]) -> Self {
        let families: Vec<_> = forms.iter().map(Forms::family).collect();
        let mut scopes: HashMap<&str, Scope> = HashMap::default();
        let root = scopes.entry(Token::ROOT).or_default();
        root.take("Provider", PROVIDER);
        root.take("NewProvider", SINGLE);
        root.take("ProviderTerraformConfig", "Args Result");

        let config = scopes.entry(CONFIG).or_default();
        let getter =
            |it: &Property| config.claim(format!("Get{}", capitalized(&it.name)).into(), &["_"], SINGLE).into();
        let config_getters = package.config.iter().map(getter).collect();

        let resources =
            package.resources.iter().map(|it| resource(scopes.entry(&it.token.module).or_default(), &it.token));
        let resources = resources.collect();

        let mut tokens: Vec<_> = package.resources.iter().map(|it| it.token.text.to_ascii_lowercase()).collect();
        tokens.sort_unstable();
        let longest = package.resources.iter().map(|it| it.token.name.len()).max().unwrap_or_default();
        let mut types = vec![Cow::Borrowed(""); package.types.len()];
        for id in curly::types_by_token(package) {
            let token = &package[id].token;
            let mut name = exported(&token.name);
            if token.name.len() <= longest && tokens.binary_search(&token.text.to_ascii_lowercase()).is_ok() {
                name += "Type";
            }
            types[id.0] = scopes.entry(&token.module).or_default().claim(name, &["Type", "Typ"], &families[id.0]);
        }

        let functions = package.functions.iter().map(|it| function(scopes.entry(&it.token.module).or_default(), it));
        Self { resources, functions: functions.collect(), types, config_getters }
    }

    /// A sentence for each name that had to give way. `LookupX` beside a resource `X` is the usual rule, and no news.
    pub fn renames(&self, package: &Package) -> Vec<String> {
        let resources = package.resources.iter().map(|it| ("resource", &it.token)).zip(&self.resources);
        let types = package.types.iter().map(|it| ("type", &it.token)).zip(&self.types);
        let functions = package.functions.iter().map(|it| ("function", &it.token)).zip(&self.functions);
        let moved = resources.chain(types).chain(functions).filter(|((kind, token), name)| {
            let usual = capitalized(&token.name);
            **name != usual && !(*kind == "function" && **name == other_verb(&usual))
        });
        moved.map(|((kind, token), name)| format!("In Go, the {kind} `{}` is `{name}`.", token.name)).collect()
    }
}

fn resource<'a: 's, 's>(scope: &mut Scope<'s>, token: &'a Token) -> Cow<'a, str> {
    let functions = |name: &str| [format!("New{name}"), format!("Get{name}")];
    let name = first_free(exported(&token.name), &["Resource", "Res"], |name| {
        scope.is_free(name, RESOURCE) && functions(name).iter().all(|function| scope.is_free(function, SINGLE))
    });
    scope.take(name.clone(), RESOURCE);
    functions(&name).into_iter().for_each(|function| scope.take(function, SINGLE));
    name
}

fn function<'a: 's, 's>(scope: &mut Scope<'s>, function: &'a Function) -> Cow<'a, str> {
    let family =
        if function.properties.iter().any(|it| it.input) { FUNCTION } else { " Args Result Output ResultOutput" };
    let mut name = exported(&function.token.name);
    if !scope.is_free(&name, family) {
        name = other_verb(&name).into();
    }
    scope.claim(name, &["Function"], family)
}

fn other_verb(name: &str) -> String {
    let swap = |verb, other| name.strip_prefix(verb).map(|rest| format!("{other}{rest}"));
    swap("Get", "Lookup").or_else(|| swap("New", "Create")).unwrap_or_else(|| name.to_owned())
}

/// An identifier that other packages can see: `X` goes before a digit or `_`.
pub fn exported(name: &str) -> Cow<'_, str> {
    let name = capitalized(name);
    if name.starts_with(|c: char| c.is_ascii_uppercase()) { name } else { format!("X{name}").into() }
}

/// The name in a module's package clause.
pub fn package_name(module: &str) -> String {
    let name = module.to_ascii_lowercase();
    if KEYWORDS.split(' ').any(|word| word == name) || name == "main" || name == "init" { name + "_" } else { name }
}

/// A file's name without `_`, after which Go would read `test` or a platform.
pub fn file_stem(name: &str) -> String {
    let mut stem = exported(name).replace('_', "");
    stem[..1].make_ascii_lowercase();
    stem
}

/// The struct that holds some properties, which decides what their names must avoid.
#[derive(Clone, Copy)]
pub struct Holder<'a> {
    pub name: &'a str,
    pub is_resource: bool,
    pub has_defaults: bool,
}

impl Holder<'_> {
    fn is_conversion(&self, member: &str) -> bool {
        let form = member.strip_prefix("To").and_then(|rest| rest.strip_prefix(self.name));
        matches!(form, Some("Output" | "OutputWithContext" | "PtrOutput" | "PtrOutputWithContext"))
    }

    fn reserves_field(&self, field: &str) -> bool {
        match field {
            "ID" | "URN" | "GetProvider" | "ElementType" => true,
            "CustomResourceState" | "ProviderResourceState" | "PulumiResourceName" | "PulumiResourceType" => {
                self.is_resource
            }
            "TerraformConfig" => self.is_resource && self.name == "Provider",
            "Defaults" => self.has_defaults,
            _ => self.is_conversion(field),
        }
    }

    fn reserves_getter(&self, getter: &str) -> bool {
        matches!(getter, "ApplyT" | "ApplyTWithContext" | "ElementType" | "OutputState") || self.is_conversion(getter)
    }

    pub fn fields(&self, properties: &[Property]) -> Vec<String> {
        let mut names: Vec<_> = properties.iter().map(|it| exported(&it.name).into_owned()).collect();
        curly::separate(&mut names, |at| is_regular(&properties[at].name), |name| self.reserves_field(name), "_");
        names
    }

    /// The methods of the output type that give each field.
    pub fn getters(&self, properties: &[Property], fields: &[String]) -> Vec<String> {
        let is_special =
            |at: usize| ["elementType", "isSecret"].iter().any(|it| it.eq_ignore_ascii_case(&properties[at].name));
        let getter = |(at, field): (usize, &String)| if is_special(at) { format!("Get{field}") } else { field.clone() };
        let mut names: Vec<_> = fields.iter().enumerate().map(getter).collect();
        curly::separate(&mut names, |at| !is_special(at), |name| self.reserves_getter(name), "_");
        names
    }

    /// The same methods of the output of a pointer.
    pub fn pointer_getters(&self, properties: &[Property]) -> Vec<String> {
        let is_special = |name: &str| name == "ElementType" || name == "IsSecret";
        let mut names: Vec<_> = properties.iter().map(|it| exported(&it.name).into_owned()).collect();
        let settled: Vec<_> =
            properties.iter().zip(&names).map(|(it, name)| is_regular(&it.name) && !is_special(name)).collect();
        names.iter_mut().filter(|name| is_special(name)).for_each(|name| name.push_str("Prop"));
        curly::separate(&mut names, |at| settled[at], |name| name == "Elem" || self.reserves_getter(name), "_");
        names
    }

    /// A sentence for each field that is not its property's name with a capital.
    pub fn renames(&self, properties: &[Property]) -> Vec<String> {
        let fields = properties.iter().zip(self.fields(properties));
        let moved = fields.filter(|(property, field)| *field != capitalized(&property.name));
        moved
            .map(|(property, field)| format!("In Go, `{}.{}` is the field `{field}`.", self.name, property.name))
            .collect()
    }
}
