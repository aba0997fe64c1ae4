//! Java names. Wherever Pulumi's generator gives files that every system can hold, they are its names.

use std::borrow::Cow;

use ahash::{HashMap, HashSet};

use super::syntax::{class_name, is_reserved_method, is_reserved_output, method_name, output_name, package_segment};
use crate::model::{EnumId, Owner, Package, Parent, Property, Token, Usage};
use crate::sdk::file_names::is_windows_device;
use crate::sdk::modules::{Module, modules, types_by_token};
use crate::sdk::names::{Exception, Key, Members, Name, Namer, Place, Wish, separate};
use crate::sdk::scope::first_free;
use crate::sdk::text::is_regular;

/// `NAME$Builder.class` must fit the 255 bytes of a file's name.
const MAX_CLASS: usize = 255 - "$Builder.class".len();
/// What a longer name keeps, on both sides of a hash.
const KEPT_ENDS: usize = 48;

/// What every file imports, and the nested classes that a resource or its arguments inherit.
const RESERVED: [&str; 7] = [
    "CustomResourceInternal",
    "InputArgsInternal",
    "LazyField",
    "LazyFields",
    "ProviderResourceInternal",
    "ResourceInternal",
    "Utilities",
];

/// One of the classes that something has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    /// A resource, the provider or `Config`.
    Main,
    /// Inputs that take Outputs.
    Args,
    /// The state given to `get`.
    State,
    /// A function's inputs as plain values.
    Plain,
    /// A nested output, a function's result or a setting's value.
    Output,
}

#[derive(Clone, Copy)]
pub struct Class<'a> {
    pub package: &'a str,
    pub name: &'a str,
}

impl Class<'_> {
    pub fn full_name(self) -> String {
        [self.package, ".", self.name].concat()
    }

    /// How a file of `package` refers to it.
    pub fn seen_from(self, package: &str) -> String {
        if self.package == package { self.name.to_owned() } else { self.full_name() }
    }

    /// Relative to the project.
    pub fn path(self) -> String {
        [super::FOLDER, "/src/main/java/", &self.package.replace('.', "/"), "/", self.name, ".java"].concat()
    }
}

/// The Java packages of one module.
struct Packages {
    top: String,
    inputs: String,
    outputs: String,
    enums: String,
}

impl Packages {
    fn new(package: &Package, module: &str) -> Self {
        let java = &package.meta.java;
        let top = match java.packages.get(module) {
            _ if module == Token::ROOT => java.package.clone(),
            Some(stated) => format!("{}.{stated}", java.package),
            None => format!("{}.{}", java.package, package_segment(module)),
        };
        Self { inputs: format!("{top}.inputs"), outputs: format!("{top}.outputs"), enums: format!("{top}.enums"), top }
    }
}

/// The names that are taken. A class is a file, so two must differ in more than case.
#[derive(Default)]
struct Taken(HashSet<String>);

impl Taken {
    fn is_free(&self, package: &str, name: &str) -> bool {
        !RESERVED.contains(&name) && !is_windows_device(name) && !self.0.contains(&Self::key(package, name))
    }

    fn claim<'n>(&mut self, package: &str, name: Cow<'n, str>, suffixes: &[&str]) -> Cow<'n, str> {
        let name = first_free(name, suffixes, |name| self.is_free(package, name));
        self.0.insert(Self::key(package, &name));
        name
    }

    fn key(package: &str, name: &str) -> String {
        let mut key = [package, ".", name].concat();
        key.make_ascii_lowercase();
        key
    }
}

pub struct Names<'a> {
    package: &'a Package,
    /// By the module's name in tokens.
    packages: HashMap<&'a str, Packages>,
    /// Every class but the enums and those of functions, in the order in which they choose their names.
    pub classes: Vec<(Parent, Form)>,
    class_names: HashMap<(Parent, Form), Cow<'a, str>>,
    /// The root, and each module that has functions, with the class of those.
    modules: Vec<(Module<'a>, Cow<'a, str>)>,
    /// For each function, the method that gives an Output, and the one that gives a future.
    pub methods: Vec<[Cow<'a, str>; 2]>,
    enums: Vec<Cow<'a, str>>,
    /// Getters and setters.
    members: Members<'a>,
    /// The getters of resources.
    outputs: Members<'a>,
    exceptions: Vec<Exception>,
}

impl<'a> Names<'a> {
    pub fn new(mut namer: Namer<'a>, usage: &Usage) -> Self {
        let package = namer.package;
        let mut modules = modules(package);
        let mut packages = HashMap::default();
        let tokens = package.parents().map(|it| package.token(it)).chain(package.enums.iter().map(|it| &it.token));
        let all = tokens.map(|token| token.module.as_str()).chain(modules.iter().map(|module| module.name));
        for module in all.chain([Token::ROOT]) {
            packages.entry(module).or_insert_with(|| Packages::new(package, module));
        }
        for module in &modules[1..] {
            let is = packages[module.name].top[package.meta.java.package.len() + 1..].to_owned();
            let name = Name { usual: package_segment(module.name).into_owned(), ..Name::configured(is) };
            namer.note(Place::module(module.name, "package"), name);
        }
        modules.retain(|module| module.is_root() || !module.functions.is_empty());

        let is_resource = |parent| matches!(parent, Parent::Provider | Parent::Resource(_));
        let mut names = Self {
            package,
            packages,
            classes: classes(package, usage),
            class_names: HashMap::default(),
            modules: modules.into_iter().map(|module| (module, Cow::default())).collect(),
            methods: vec![Default::default(); package.functions.len()],
            enums: vec![Cow::default(); package.enums.len()],
            members: members(&namer, "member", method_name, is_reserved_method, |_| true),
            outputs: members(&namer, "getter", output_name, is_reserved_output, is_resource),
            exceptions: Vec::new(),
        };
        let (mut taken, mut methods) = (Taken::default(), HashSet::default());
        for (form, name) in [(Form::Main, "Provider"), (Form::Args, "ProviderArgs")] {
            let name = taken.claim(&package.meta.java.package, name.into(), &["_"]);
            names.class_names.insert((Parent::Provider, form), name);
        }
        namer.run(|namer| {
            names.name_classes(namer, &mut taken);
            names.name_functions(namer, &mut taken, &mut methods);
            names.name_enums(namer, &mut taken);
        });
        Self { exceptions: namer.finish(), ..names }
    }

    fn name_classes(&mut self, namer: &mut Namer<'a>, taken: &mut Taken) {
        for &(parent, form) in &self.classes {
            let (role, ending) = match (parent, form) {
                (_, Form::Main) => ("class", ""),
                (_, Form::Args) => ("args", "Args"),
                (_, Form::State) => ("state", "State"),
                (Parent::Function(_), Form::Plain) => ("plain", "PlainArgs"),
                (_, Form::Plain) => ("plain", ""),
                (Parent::Function(_), Form::Output) => ("output", "Result"),
                (_, Form::Output) => ("output", ""),
            };
            let stem = if parent == Parent::Config { "Config" } else { &self.package.token(parent).name };
            let of_function = matches!(parent, Parent::Function(_))
                || matches!(parent, Parent::Type(id) if matches!(self.package[id].owner, Owner::Function(_)));
            // Settings and a function's arguments can come in a later release.
            let mut wish = Wish::new(fitted(&class_name(stem), ending))
                .rare(parent == Parent::Config || (of_function && form != Form::Output));
            if let (Parent::Resource(_), Form::Args | Form::State) = (parent, form) {
                wish = wish.instead(fitted(&self.class_names[&(parent, Form::Main)], ending));
            }
            let package = package_of(self.package, &self.packages, parent, form);
            let slot = self.class_names.entry((parent, form)).or_default();
            namer.assign(slot, namer.place(parent, role), wish, |name| match (parent, name.strip_suffix("Result")) {
                (Parent::Resource(_), _) if form == Form::Main => taken.claim(package, name, &["Resource", "_"]),
                (Parent::Function(_), Some(stem)) if !taken.is_free(package, &name) => {
                    taken.claim(package, fitted(stem, "InvokeResult").into(), &["_"])
                }
                // No class can be called as the one nested in it.
                _ if name == "Builder" => taken.claim(package, "Builder_".into(), &["_"]),
                _ => taken.claim(package, name, &["_"]),
            });
        }
    }

    fn name_functions(&mut self, namer: &mut Namer<'a>, taken: &mut Taken, methods: &mut HashSet<(&'a str, String)>) {
        for (module, class) in &mut self.modules {
            let stem = class_name(if module.is_root() { &self.package.meta.name } else { module.name });
            let (place, wish) = (Place::module(module.name, "functions"), Wish::new(fitted(&stem, "Functions")));
            namer.assign(class, place, wish, |name| taken.claim(&self.packages[module.name].top, name, &["_"]));
            for (form, (role, ending)) in [("method", ""), ("plain-method", "Plain")].into_iter().enumerate() {
                for &at in &module.functions {
                    let mut name = [&self.package.functions[at].token.name, ending].concat();
                    name[..1].make_ascii_lowercase();
                    let (place, wish) = (namer.place(Parent::Function(at), role), method_name(&name).into_owned());
                    namer.assign(&mut self.methods[at][form], place, Wish::new(wish), |name| {
                        first_unused(name, |name| methods.insert((module.name, name.to_owned())))
                    });
                }
            }
        }
    }

    fn name_enums(&mut self, namer: &mut Namer<'a>, taken: &mut Taken) {
        for (it, slot) in self.package.enums.iter().zip(&mut self.enums) {
            let package = &self.packages[it.token.module.as_str()].enums;
            let wish = Wish::new(fitted(&class_name(&it.token.name), ""));
            namer.assign(slot, Place::enumeration(&it.token.text, "enum"), wish, |name| {
                taken.claim(package, name, &["_"])
            });
        }
    }

    pub fn class(&self, parent: Parent, form: Form) -> Class<'_> {
        Class {
            package: package_of(self.package, &self.packages, parent, form),
            name: &self.class_names[&(parent, form)],
        }
    }

    pub fn enumeration(&self, id: EnumId) -> Class<'_> {
        Class { package: &self.packages[self.package[id].token.module.as_str()].enums, name: &self.enums[id.0] }
    }

    /// Each class of functions, with the indexes of those.
    pub fn function_classes(&self) -> impl Iterator<Item = (Class<'_>, &[usize])> {
        let modules = self.modules.iter();
        modules.map(|(module, name)| (Class { package: &self.packages[module.name].top, name }, &module.functions[..]))
    }

    pub fn class_of_function(&self, at: usize) -> Class<'_> {
        let mut classes = self.function_classes();
        classes.find(|(_, functions)| functions.binary_search(&at).is_ok()).expect("each function is in a module").0
    }

    /// The methods of one class, in the order of the parent's properties.
    pub fn members(&self, parent: Parent, form: Form) -> Vec<String> {
        if form == Form::Main && parent != Parent::Config { &self.outputs } else { &self.members }.of(parent)
    }

    pub fn entries(&self) -> Vec<(Key, Name)> {
        let members = self.members.entries(|_| false).chain(self.outputs.entries(|_| false));
        self.exceptions.iter().map(Exception::entry).chain(members).collect()
    }

    pub fn renames(&self) -> Vec<String> {
        let classes = self.exceptions.iter().filter_map(|it| {
            it.sentence(if it.key.token.is_empty() { &self.package.meta.name } else { &it.key.token })
        });
        let members = self.members.exceptions().map(|(parent, it, name)| {
            let owner = if parent == Parent::Config { "Config" } else { &self.package.token(parent).name };
            format!("`{owner}.{}` is `{name}`", it.name)
        });
        let is_cut = |&&(parent, form): &&(Parent, Form)| {
            self.class(parent, form).name.len() + KEPT_ENDS < self.package.token(parent).name.len()
        };
        let cut = Some(self.classes.iter().filter(is_cut).count()).filter(|&count| count > 0).map(|count| {
            format!("the names of {count} classes would not fit a file, and have a hash in place of their middle")
        });
        classes.chain(members).chain(cut).map(|sentence| format!("In Java, {sentence}.")).collect()
    }
}

/// A name that is derived from another gives way to one that is not, and a function's result to any type.
fn classes(package: &Package, usage: &Usage) -> Vec<(Parent, Form)> {
    let resources = || (0..package.resources.len()).map(Parent::Resource);
    let mut classes = vec![(Parent::Provider, Form::Main), (Parent::Provider, Form::Args)];
    classes.extend((!package.config.is_empty()).then_some((Parent::Config, Form::Main)));
    classes.extend(resources().map(|it| (it, Form::Main)));
    classes.extend(resources().flat_map(|it| [(it, Form::Args), (it, Form::State)]));
    for (at, _) in package.functions.iter().enumerate().filter(|(_, it)| it.properties.iter().any(|it| it.input)) {
        classes.extend([Form::Args, Form::Plain].map(|form| (Parent::Function(at), form)));
    }
    for id in types_by_token(package) {
        let (is_input, of_function) = (usage.is_input(id), matches!(package[id].owner, Owner::Function(_)));
        let forms =
            [(Form::Args, is_input), (Form::Plain, is_input && of_function), (Form::Output, usage.is_output(id))];
        classes.extend(forms.into_iter().filter(|&(_, has)| has).map(|(form, _)| (Parent::Type(id), form)));
    }
    classes.extend((0..package.functions.len()).map(|at| (Parent::Function(at), Form::Output)));
    classes
}

fn package_of<'p>(package: &Package, packages: &'p HashMap<&str, Packages>, parent: Parent, form: Form) -> &'p str {
    let module =
        if matches!(parent, Parent::Config | Parent::Provider) { Token::ROOT } else { &package.token(parent).module };
    let packages = &packages[module];
    // Pulumi's generator counts the type of a setting as an input, but not the types within that.
    let is_setting = |id| package.config.iter().any(|setting| setting.ty.object() == Some(id));
    match (parent, form) {
        (_, Form::Main) | (Parent::Provider | Parent::Resource(_), Form::Args) => &packages.top,
        (Parent::Type(id), _) if package[id].owner == Owner::Config && is_setting(id) => &packages.inputs,
        (_, Form::Output) => &packages.outputs,
        (_, Form::Args | Form::State | Form::Plain) => &packages.inputs,
    }
}

/// The name of a class. One that no file could have keeps both of its ends, and a hash stands for the rest.
fn fitted(stem: &str, ending: &str) -> String {
    if stem.len() + ending.len() <= MAX_CLASS {
        return [stem, ending].concat();
    }
    let hash = &blake3::hash(stem.as_bytes()).to_hex()[..8];
    format!("{}_{hash}_{}{ending}", &stem[..KEPT_ENDS], &stem[stem.len() - KEPT_ENDS..])
}

fn first_unused(mut name: Cow<'_, str>, mut take: impl FnMut(&str) -> bool) -> Cow<'_, str> {
    while !take(&name) {
        name.to_mut().push('_');
    }
    name
}

/// The methods of the properties of each parent that `applies` to. A name that needed no change chooses first.
fn members<'a>(
    namer: &Namer<'a>,
    role: &'static str,
    usual: fn(&str) -> Cow<'_, str>,
    is_reserved: fn(&str) -> bool,
    applies: fn(Parent) -> bool,
) -> Members<'a> {
    let package = namer.package;
    let is_plain = |parent, it: &Property| !applies(parent) || (is_regular(&it.name) && !it.name.ends_with('_'));
    Members::new(namer, role, usual, is_plain, |parent, kept| {
        let properties = package.properties(parent);
        let wanted = properties.iter().map(|it| usual(&it.name).into_owned()).collect();
        separate(wanted, kept, |at, name| properties[at].name != name, is_reserved, "_")
    })
}
