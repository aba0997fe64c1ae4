//! Every name that the Node SDK exports, and the file that it lives in. A property has its name in the schema.

use std::borrow::Cow;

use super::syntax::{RESERVED, identifier, lower_leading};
use crate::model::{EnumId, Owner, Package, Parent, Property, Resource, TypeId, Usage, upper_first};
use crate::sdk::file_names::FileNames;
use crate::sdk::modules::{Module, depth, naming_rounds};
use crate::sdk::names::{Exception, Name, Namer, Place, SubjectKind, Wish};
use crate::sdk::scope::{ALONE, Scope};

const ROOT_FILES: [&str; 8] = ["index", "_exports", "_catalog", "utilities", "provider", "types", "config", "bin"];
const MODULE_FILES: [&str; 2] = ["index", "_exports"];
const CONFIG_FILES: [&str; 2] = ["index", "vars"];

/// Members of Pulumi's base classes, which an output cannot redeclare.
const INHERITED: [&str; 5] = ["constructor", "getProvider", "id", "urn", "terraformConfig"];

const FILE: &str = "file";
const SETTING: &str = "setting";
const FUNCTION_ARGS: [(&str, &str); 2] = [("args", "Args"), ("output-args", "OutputArgs")];

pub struct Names<'a> {
    pub modules: Vec<ModuleNames<'a>>,
    pub provider: ResourceNames<'a>,
    pub resources: Vec<ResourceNames<'a>>,
    pub functions: Vec<FunctionNames<'a>>,
    pub settings: Vec<Cow<'a, str>>,
    types: Vec<Cow<'a, str>>,
    enums: Vec<Cow<'a, str>>,
    /// By type: the name of the form that takes Outputs, where a function's argument has one. Else empty.
    lifted_types: Vec<Cow<'a, str>>,
    pub exceptions: Vec<Exception>,
}

/// All are empty for the root.
#[derive(Clone, Default)]
pub struct ModuleNames<'a> {
    /// Its name in its parent.
    pub identifier: Cow<'a, str>,
    stem: Cow<'a, str>,
    /// The identifiers that lead to it from the root, joined by dots.
    pub path: String,
    /// The stems that lead to it, each with a `/`.
    pub folder: String,
    /// The way from that folder back to the root.
    up: String,
}

impl ModuleNames<'_> {
    /// The way from its folder to the root.
    pub fn root(&self) -> &str {
        if self.up.is_empty() { "." } else { &self.up }
    }

    /// The file of its enums, from the root and without a suffix.
    pub fn enums_path(&self) -> String {
        format!("types/enums/{}index", self.folder)
    }
}

#[derive(Clone, Default)]
pub struct FileName<'a> {
    pub module: usize,
    pub stem: Cow<'a, str>,
}

#[derive(Clone, Default)]
pub struct ResourceNames<'a> {
    pub file: FileName<'a>,
    pub class: Cow<'a, str>,
    pub args: Cow<'a, str>,
    pub state: Cow<'a, str>,
}

#[derive(Clone, Default)]
pub struct FunctionNames<'a> {
    pub file: FileName<'a>,
    pub plain: Cow<'a, str>,
    pub lifted: Cow<'a, str>,
    /// Empty where the result is no object.
    pub result: Cow<'a, str>,
    /// The arguments of the plain and of the lifted form, if there are any.
    pub args: Option<[Cow<'a, str>; 2]>,
}

/// What is taken in one module.
struct Taken<'a> {
    exports: Scope<'a>,
    types: Scope<'a>,
    files: FileNames,
}

impl Taken<'_> {
    fn new(module: &Module) -> Self {
        let (own, files): (&[&str], &[&str]) = match module.is_root() {
            true => (&["Provider", "ProviderArgs", "types", "config"], &ROOT_FILES),
            false if module.is_config() => (&[], &CONFIG_FILES),
            false => (&[], &MODULE_FILES),
        };
        Self {
            exports: Scope::reserving(RESERVED.iter().chain(own).copied()),
            types: Scope::default(),
            files: FileNames::reserving(files.iter().copied()),
        }
    }
}

impl<'a> Names<'a> {
    pub fn new(mut namer: Namer<'a>, usage: &Usage, modules: &[Module<'a>]) -> Self {
        let package = namer.package;
        let mut names = Self {
            modules: vec![ModuleNames::default(); modules.len()],
            provider: ResourceNames {
                file: FileName { module: 0, stem: "provider".into() },
                class: "Provider".into(),
                args: "ProviderArgs".into(),
                state: "".into(),
            },
            resources: vec![ResourceNames::default(); package.resources.len()],
            functions: vec![FunctionNames::default(); package.functions.len()],
            settings: vec![Cow::default(); package.config.len()],
            types: vec![Cow::default(); package.types.len()],
            enums: vec![Cow::default(); package.enums.len()],
            lifted_types: vec![Cow::default(); package.types.len()],
            exceptions: Vec::new(),
        };
        let mut taken: Vec<_> = modules.iter().map(Taken::new).collect();
        // The configuration shares the module `config`, if there is one.
        let config = modules.iter().position(Module::is_config).unwrap_or(modules.len());
        taken.push(Taken::new(&Module::default()));
        taken[config].exports.take("Config", ALONE);
        let rounds = naming_rounds(package, modules);
        namer.run(|namer| {
            for (setting, slot) in package.config.iter().zip(&mut names.settings) {
                let (place, wish) =
                    (namer.place(Parent::Config, SETTING).member(&setting.name), Wish::new(identifier(&setting.name)));
                namer.assign(slot, place, wish, |name| taken[config].exports.claim_alone(name));
            }
            names.name_types(namer, usage, package.config_types.iter().copied(), &mut taken[config].types);
            for (at, module) in modules.iter().enumerate().skip(1) {
                names.name_module(namer, at, module, &mut taken[module.parent]);
            }
            for (at, module) in rounds.iter().flat_map(|modules| modules.iter().enumerate()) {
                names.name_entities(namer, at, module, &mut taken[at]);
                names.name_types(namer, usage, module.types(package), &mut taken[at].types);
            }
            for (module, taken) in modules.iter().zip(&mut taken) {
                for id in module.enums(package) {
                    let token = &package[id].token;
                    let (place, wish) = (Place::enumeration(&token.text, "name"), Wish::new(upper_first(&token.name)));
                    namer.assign(&mut names.enums[id.0], place, wish, |name| taken.exports.claim_alone(name));
                }
            }
        });
        for (at, module) in modules.iter().enumerate().skip(1) {
            let ModuleNames { path, folder, .. } = names.modules[module.parent].clone();
            let own = &mut names.modules[at];
            own.path = if path.is_empty() { own.identifier.to_string() } else { format!("{path}.{}", own.identifier) };
            own.folder = format!("{folder}{}/", own.stem);
            own.up = vec![".."; depth(module.name)].join("/");
        }
        for (at, function) in package.functions.iter().enumerate().filter(|(at, _)| names.functions[*at].args.is_none())
        {
            for (role, suffix) in FUNCTION_ARGS {
                let usual = format!("{}{suffix}", upper_first(&lower_leading(&function.token.name)));
                namer.note(namer.place(Parent::Function(at), role), Name { usual, ..Name::default() });
            }
        }
        Self { exceptions: namer.finish(), ..names }
    }

    fn name_module(&mut self, namer: &mut Namer<'a>, at: usize, module: &Module<'a>, parent: &mut Taken<'a>) {
        let ModuleNames { identifier, stem, .. } = &mut self.modules[at];
        if module.is_config() {
            (*identifier, *stem) = (module.name.into(), module.name.into());
        }
        let wish = || Wish::new(module.last_level().to_ascii_lowercase());
        namer.assign(identifier, Place::module(module.name, "name"), wish(), |name| parent.exports.claim_alone(name));
        namer.assign(stem, Place::module(module.name, FILE), wish(), |name| parent.files.claim(&name).into());
    }

    /// Classes and functions come first, so that a name derived from one never displaces another.
    fn name_entities(&mut self, namer: &mut Namer<'a>, at: usize, module: &Module, taken: &mut Taken<'a>) {
        let (package, Taken { exports, files, .. }) = (namer.package, taken);
        let mut export = |namer: &mut Namer<'a>, slot: &mut Cow<'a, str>, parent, role, wish| {
            namer.assign(slot, namer.place(parent, role), wish, |name| exports.claim_alone(name));
        };
        let mut file = |namer: &mut Namer<'a>, file: &mut FileName<'a>, parent| {
            let wish = Wish::new(lower_leading(&package.token(parent).name));
            namer.assign(&mut file.stem, namer.place(parent, FILE), wish, |name| files.claim(&name).into());
            file.module = at;
        };
        let derived = |usual: &str, actual: &str, suffix: &str| {
            Wish::new([usual, suffix].concat()).instead([actual, suffix].concat())
        };
        for &at in &module.resources {
            let (parent, names) = (Parent::Resource(at), &mut self.resources[at]);
            export(namer, &mut names.class, parent, "class", Wish::new(upper_first(&package.token(parent).name)));
            file(namer, &mut names.file, parent);
        }
        for &at in &module.functions {
            let (parent, names) = (Parent::Function(at), &mut self.functions[at]);
            export(namer, &mut names.plain, parent, "name", Wish::new(lower_leading(&package.token(parent).name)));
            file(namer, &mut names.file, parent);
        }
        for &at in &module.resources {
            let (parent, names) = (Parent::Resource(at), &mut self.resources[at]);
            let usual = upper_first(&package.token(parent).name);
            export(namer, &mut names.args, parent, "args", derived(&usual, &names.class, "Args"));
            export(namer, &mut names.state, parent, "state", derived(&usual, &names.class, "State"));
        }
        for &at in &module.functions {
            let (parent, names) = (Parent::Function(at), &mut self.functions[at]);
            let usual = lower_leading(&package.token(parent).name);
            let titled = |suffix| derived(&upper_first(&usual), &upper_first(&names.plain), suffix);
            export(namer, &mut names.lifted, parent, "output-form", derived(&usual, &names.plain, "Output"));
            if package.functions[at].value().is_none() {
                export(namer, &mut names.result, parent, "result", titled("Result"));
            }
            if package.properties(parent).iter().any(|property| property.input) {
                for (slot, (role, suffix)) in names.args.get_or_insert_default().iter_mut().zip(FUNCTION_ARGS) {
                    export(namer, slot, parent, role, titled(suffix));
                }
            }
        }
    }

    fn name_types(
        &mut self,
        namer: &mut Namer<'a>,
        usage: &Usage,
        types: impl Iterator<Item = TypeId> + Clone,
        scope: &mut Scope<'a>,
    ) {
        let package = namer.package;
        for id in types.clone() {
            let (place, wish) =
                (namer.place(Parent::Type(id), "name"), Wish::new(upper_first(&package[id].token.name)));
            namer.assign(&mut self.types[id.0], place, wish, |name| scope.claim_alone(name));
        }
        for id in types.filter(|&id| matches!(package[id].owner, Owner::Function(_)) && usage.is_input(id)) {
            let usual = format!("{}Args", upper_first(&package[id].token.name));
            let wish = Wish::new(usual).instead(format!("{}Args", self.types[id.0])).rare(true);
            let place = namer.place(Parent::Type(id), "args");
            namer.assign(&mut self.lifted_types[id.0], place, wish, |name| scope.claim_alone(name));
        }
    }

    /// A sentence for each name that had to give way, and for each output that cannot be declared.
    pub fn renames(&self, package: &Package) -> Vec<String> {
        let exported = self.exceptions.iter().filter(|it| ![FILE, SETTING].contains(&it.key.role.as_str()));
        let exported = exported.filter_map(|it| {
            it.sentence(if it.key.kind == SubjectKind::Module { &package.meta.name } else { &it.key.token })
        });
        let settings = package.config.iter().zip(&self.settings).filter(|(setting, name)| setting.name != **name);
        let settings = settings.map(|(setting, name)| format!("the setting `{}` is `config.{name}`", setting.name));
        let inherited = package.resources.iter().chain([&package.provider]).flat_map(|resource| {
            resource.properties.iter().filter(|property| is_inherited(resource, property)).map(|property| {
                let (name, token) = (&property.name, &resource.token);
                format!("the output `{name}` of `{token}` is not declared, because Pulumi's class has one")
            })
        });
        exported.chain(settings).chain(inherited).map(|rename| format!("In Node, {rename}")).collect()
    }

    /// `None` for the configuration, which is in no module.
    pub fn file(&self, owner: Owner) -> Option<&FileName<'a>> {
        match owner {
            Owner::Config => None,
            Owner::Provider => Some(&self.provider.file),
            Owner::Resource(at) => Some(&self.resources[at].file),
            Owner::Function(at) => Some(&self.functions[at].file),
        }
    }

    /// The owner's file, from the root and without a suffix.
    pub fn path(&self, owner: Owner) -> String {
        match self.file(owner) {
            Some(file) => format!("{}{}", self.modules[file.module].folder, file.stem),
            None => "config/vars".to_owned(),
        }
    }

    /// The way from the owner's file to the root.
    pub fn root_from(&self, owner: Owner) -> &str {
        self.file(owner).map_or("..", |file| self.modules[file.module].root())
    }

    pub fn of_enum(&self, id: EnumId) -> &str {
        &self.enums[id.0]
    }

    pub fn of_type(&self, id: TypeId) -> &str {
        &self.types[id.0]
    }

    pub fn of_lifted_type(&self, id: TypeId) -> Option<&str> {
        Some(&*self.lifted_types[id.0]).filter(|name| !name.is_empty())
    }
}

pub fn is_inherited(resource: &Resource, property: &Property) -> bool {
    let [all @ .., provider_only] = INHERITED;
    all.contains(&property.name.as_str()) || (property.name == provider_only && resource.token.name == "Provider")
}
