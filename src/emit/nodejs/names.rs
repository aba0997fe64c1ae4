//! Every name that the Node SDK exports, and the file that it lives in.

use std::borrow::Cow;

use super::syntax::{RESERVED, identifier, lower_leading};
use crate::emit::dynamic::{Module, Outline, Scope};
use crate::emit::file_names::FileNames;
use crate::model::{Owner, Package, Property, Resource, TypeId, upper_first};

const ROOT_FILES: [&str; 8] = ["index", "_exports", "_catalog", "utilities", "provider", "types", "config", "bin"];
const MODULE_FILES: [&str; 2] = ["index", "_exports"];

/// Members of Pulumi's base classes, which an output cannot redeclare.
const INHERITED: [&str; 5] = ["constructor", "getProvider", "id", "urn", "terraformConfig"];

#[derive(Default)]
pub struct Names<'a> {
    pub modules: Vec<ModuleNames>,
    pub provider: ResourceNames<'a>,
    pub resources: Vec<ResourceNames<'a>>,
    pub functions: Vec<FunctionNames<'a>>,
    pub settings: Vec<Cow<'a, str>>,
    types: Vec<Cow<'a, str>>,
    /// By type: the name of the form that takes Outputs, where a function's argument has one.
    lifted_types: Vec<Option<Cow<'a, str>>>,
    pub renames: Vec<String>,
}

pub struct ModuleNames {
    /// Empty for the root.
    pub identifier: String,
    /// Empty, or ending in `/`.
    pub folder: String,
}

#[derive(Clone, Default)]
pub struct Place {
    pub module: usize,
    pub stem: String,
}

#[derive(Clone, Default)]
pub struct ResourceNames<'a> {
    pub place: Place,
    pub class: Cow<'a, str>,
    pub args: Cow<'a, str>,
    pub state: Cow<'a, str>,
}

#[derive(Clone, Default)]
pub struct FunctionNames<'a> {
    pub place: Place,
    pub plain: Cow<'a, str>,
    pub lifted: Cow<'a, str>,
    pub result: Cow<'a, str>,
    /// The arguments of the plain and of the lifted form, if there are any.
    pub args: Option<[Cow<'a, str>; 2]>,
}

impl<'a> Names<'a> {
    pub fn new(package: &'a Package, outline: &Outline) -> Self {
        let mut names = Self {
            provider: ResourceNames {
                place: Place { module: 0, stem: "provider".to_owned() },
                class: "Provider".into(),
                args: "ProviderArgs".into(),
                state: "".into(),
            },
            resources: vec![ResourceNames::default(); package.resources.len()],
            functions: vec![FunctionNames::default(); package.functions.len()],
            types: vec![Cow::default(); package.types.len()],
            lifted_types: vec![None; package.types.len()],
            ..Self::default()
        };
        let mut root_files = FileNames::reserving(ROOT_FILES);
        let mut root = Scope::reserving(RESERVED.into_iter().chain(["Provider", "ProviderArgs", "types", "config"]));
        names.modules.push(ModuleNames { identifier: String::new(), folder: String::new() });
        for (at, module) in outline.modules.iter().enumerate().skip(1) {
            names.modules.push(ModuleNames {
                identifier: root.claim_for(module.name.clone(), &package.meta.name, &mut names.renames).into_owned(),
                folder: root_files.claim(&module.name) + "/",
            });
            names.name_entities(package, at, module, Scope::reserving(RESERVED), FileNames::reserving(MODULE_FILES));
        }
        names.name_entities(package, 0, &outline.modules[0], root, root_files);
        for module in &outline.modules {
            names.name_types(package, outline, &module.types(package).collect::<Vec<_>>());
        }
        names.name_types(package, outline, &package.config_types);
        names.name_settings(package);
        package.resources.iter().chain([&package.provider]).for_each(|resource| names.report_inherited(resource));
        names
    }

    /// Classes and functions come first, so that a name derived from one never displaces another.
    fn name_entities(
        &mut self,
        package: &'a Package,
        at: usize,
        module: &Module,
        mut scope: Scope<'a>,
        mut files: FileNames,
    ) {
        let renames = &mut self.renames;
        let mut place = |name: &str| Place { module: at, stem: files.claim(&lower_leading(name)) };
        for &resource in &module.resources {
            let (token, names) = (&package.resources[resource].token, &mut self.resources[resource]);
            names.class = scope.claim_for(upper_first(&token.name), token, renames);
            names.place = place(&token.name);
        }
        for &function in &module.functions {
            let (token, names) = (&package.functions[function].token, &mut self.functions[function]);
            names.plain = scope.claim_for(lower_leading(&token.name), token, renames);
            names.place = place(&token.name);
        }
        for &resource in &module.resources {
            let (token, names) = (&package.resources[resource].token, &mut self.resources[resource]);
            [names.args, names.state] =
                ["Args", "State"].map(|suffix| scope.claim_for(format!("{}{suffix}", names.class), token, renames));
        }
        for &at in &module.functions {
            let (function, names) = (&package.functions[at], &mut self.functions[at]);
            let mut derive = |base: &str, suffix| scope.claim_for(format!("{base}{suffix}"), &function.token, renames);
            let title = upper_first(&names.plain);
            names.lifted = derive(&names.plain, "Output");
            names.result = derive(&title, "Result");
            let takes_arguments = function.properties.iter().any(|property| property.input);
            names.args = takes_arguments.then(|| ["Args", "OutputArgs"].map(|suffix| derive(&title, suffix)));
        }
    }

    fn name_types(&mut self, package: &'a Package, outline: &Outline, types: &[TypeId]) {
        let mut scope = Scope::default();
        for &id in types {
            let token = &package[id].token;
            self.types[id.0] = scope.claim_for(upper_first(&token.name), token, &mut self.renames);
        }
        for &id in types {
            if matches!(package[id].owner, Owner::Function(_)) && outline.is_input(package, id) {
                let name = format!("{}Args", self.types[id.0]);
                self.lifted_types[id.0] = Some(scope.claim_for(name, &package[id].token, &mut self.renames));
            }
        }
    }

    fn name_settings(&mut self, package: &'a Package) {
        let mut scope = Scope::reserving(RESERVED.into_iter().chain(["Config"]));
        for setting in &package.config {
            let name = scope.claim(identifier(&setting.name));
            if name != setting.name {
                self.renames.push(format!("the setting `{}` is `config.{name}`", setting.name));
            }
            self.settings.push(name);
        }
    }

    fn report_inherited(&mut self, resource: &Resource) {
        for property in resource.properties.iter().filter(|property| is_inherited(resource, property)) {
            let (name, token) = (&property.name, &resource.token);
            self.renames
                .push(format!("the output `{name}` of `{token}` is not declared, because Pulumi's class has one"));
        }
    }

    /// `None` for the configuration, which is in no module.
    pub fn place(&self, owner: Owner) -> Option<&Place> {
        match owner {
            Owner::Config => None,
            Owner::Provider => Some(&self.provider.place),
            Owner::Resource(at) => Some(&self.resources[at].place),
            Owner::Function(at) => Some(&self.functions[at].place),
        }
    }

    /// The owner's file, from the root and without a suffix.
    pub fn path(&self, owner: Owner) -> String {
        match self.place(owner) {
            Some(place) => format!("{}{}", self.modules[place.module].folder, place.stem),
            None => "config/vars".to_owned(),
        }
    }

    /// The way from the owner's file to the root.
    pub fn root_from(&self, owner: Owner) -> &'static str {
        if self.place(owner).is_some_and(|place| place.module == 0) { "." } else { ".." }
    }

    pub fn of_type(&self, id: TypeId) -> &str {
        &self.types[id.0]
    }

    pub fn of_lifted_type(&self, id: TypeId) -> Option<&str> {
        self.lifted_types[id.0].as_deref()
    }
}

pub fn is_inherited(resource: &Resource, property: &Property) -> bool {
    let [all @ .., provider_only] = INHERITED;
    all.contains(&property.name.as_str()) || (property.name == provider_only && resource.token.name == "Provider")
}
