//! Every class and function that the Python SDK exports, and the file that it lives in.

use std::borrow::Cow;

use ahash::HashMap;

use super::fields::{Field, FieldNames};
use super::positions::Positions;
use super::syntax::{published_function, snake};
use crate::model::{EnumId, Owner, Package, Parent, TypeId, Usage, upper_first};
use crate::sdk::file_names::FileNames;
use crate::sdk::modules::{Module, naming_rounds};
use crate::sdk::names::{Exception, Key, Name, Namer, Place, Wish};
use crate::sdk::scope::{ALONE, Endings, Scope};

const CONSTANTS: [&str; 3] = ["False", "None", "True"];
const MODULE_NAMES: [&str; 7] = ["outputs", "pulumi", "_inputs", "_builtins", "_typing", "_utilities", "_SPEC"];
const MODULE_FILES: [&str; 5] = ["__init__", "_enums", "_inputs", "outputs", "_utilities"];

/// An input is a class and a typed dict.
const INPUT: Endings = "Args ArgsDict";

const FILE: &str = "file";
const ARGS: &str = "args";

pub struct Names<'a> {
    /// The way to each from the root, with a dot between its folders. The root's is empty.
    pub modules: Vec<Cow<'a, str>>,
    pub provider: ResourceNames<'a>,
    pub resources: Vec<ResourceNames<'a>>,
    pub functions: Vec<FunctionNames<'a>>,
    /// By type: what `Args` and `ArgsDict` are appended to.
    inputs: Vec<Cow<'a, str>>,
    /// By type: its name in `outputs`.
    outputs: Vec<Cow<'a, str>>,
    enums: Vec<Cow<'a, str>>,
    /// Output classes whose own file has another use for their name.
    displaced: HashMap<TypeId, String>,
    fields: FieldNames<'a>,
    pub positions: Positions<'a>,
    exceptions: Vec<Exception>,
}

#[derive(Clone, Default)]
pub struct ResourceNames<'a> {
    pub module: usize,
    pub stem: Cow<'a, str>,
    pub class: Cow<'a, str>,
    pub args: Cow<'a, str>,
}

#[derive(Clone, Default)]
pub struct FunctionNames<'a> {
    pub module: usize,
    pub stem: Cow<'a, str>,
    pub plain: Cow<'a, str>,
    pub lifted: Cow<'a, str>,
    /// Both are private where the result is no object.
    pub result: Cow<'a, str>,
    pub awaitable: Cow<'a, str>,
    /// Further names of the plain and of the lifted form, which published SDKs have.
    pub synonyms: Vec<String>,
}

/// `Name` of `NameArgs` and of `NameArgsDict`.
fn input_base(name: &str) -> Option<&str> {
    name.strip_suffix("Args").or_else(|| name.strip_suffix("ArgsDict"))
}

/// What is taken in one module.
struct Taken<'a> {
    exports: Scope<'a>,
    outputs: Scope<'a>,
    files: FileNames,
}

impl Taken<'_> {
    fn new(is_root: bool) -> Self {
        let always = || CONSTANTS.into_iter().chain(MODULE_NAMES);
        let in_root = |names: [&'static str; 2]| names.into_iter().filter(move |_| is_root);
        Self {
            exports: Scope::reserving(always().chain(in_root(["Provider", "config"]))),
            outputs: Scope::reserving(always()),
            files: FileNames::reserving(MODULE_FILES.into_iter().chain(in_root(["provider", "config"]))),
        }
    }
}

impl<'a> Names<'a> {
    pub fn new(mut namer: Namer<'a>, usage: &Usage, modules: &[Module<'a>]) -> Self {
        let package = namer.package;
        let mut names = Self {
            modules: vec![Cow::default(); modules.len()],
            provider: ResourceNames { stem: "provider".into(), class: "Provider".into(), ..ResourceNames::default() },
            resources: vec![ResourceNames::default(); package.resources.len()],
            functions: vec![FunctionNames::default(); package.functions.len()],
            inputs: vec![Cow::default(); package.types.len()],
            outputs: vec![Cow::default(); package.types.len()],
            enums: vec![Cow::default(); package.enums.len()],
            displaced: HashMap::default(),
            fields: FieldNames::new(&namer),
            positions: Positions::new(&namer),
            exceptions: Vec::new(),
        };
        let mut taken: Vec<_> = modules.iter().map(|module| Taken::new(module.is_root())).collect();
        // The configuration shares the module `config`, if there is one.
        let config = modules.iter().position(Module::is_config).unwrap_or(modules.len());
        taken.push(Taken::new(false));
        for setting in names.members(Parent::Config) {
            taken[config].files.claim(&setting.name);
            taken[config].exports.take(setting.name, ALONE);
        }
        let rounds = naming_rounds(package, modules);
        namer.run(|namer| {
            names.name_outputs(namer, package.config_types.iter().copied(), &mut taken[config]);
            for (at, module) in modules.iter().enumerate().skip(1) {
                names.name_module(namer, at, module, &mut taken[module.parent]);
            }
            for (at, module) in rounds.iter().flat_map(|modules| modules.iter().enumerate()) {
                names.name_entities(namer, at, module, &mut taken[at]);
                names.name_inputs(namer, usage, module, &mut taken[at].exports);
                names.name_outputs(namer, module.types(package).filter(|&id| usage.is_output(id)), &mut taken[at]);
            }
            for (module, taken) in modules.iter().zip(&mut taken) {
                for id in module.enums(package) {
                    let token = &package[id].token;
                    let (place, wish) = (Place::enumeration(&token.text, "name"), Wish::new(upper_first(&token.name)));
                    namer.assign(&mut names.enums[id.0], place, wish, |name| taken.exports.claim_alone(name));
                }
            }
        });
        for (at, (module, taken)) in modules.iter().zip(&mut taken).enumerate() {
            if module.parent > 0 {
                names.modules[at] = format!("{}.{}", names.modules[module.parent], names.modules[at]).into();
            }
            for &function in &module.functions {
                let published = published_function(&package.functions[function].token.name).into_iter();
                let both = published.flat_map(|name| [name.clone(), name + "_output"]);
                names.functions[function].synonyms =
                    both.map(|it| taken.exports.claim_alone(it.into()).into()).collect();
            }
            names.displace_outputs(package, module.types(package).filter(|&id| usage.is_output(id)), taken);
        }
        Self { exceptions: namer.finish(), ..names }
    }

    fn name_module(&mut self, namer: &mut Namer<'a>, at: usize, module: &Module<'a>, parent: &mut Taken<'a>) {
        if module.is_config() {
            self.modules[at] = module.name.into();
        }
        let wish = Wish::new(snake(&module.last_level().to_ascii_lowercase()));
        namer.assign(&mut self.modules[at], Place::module(module.name, FILE), wish, |name| {
            let folder = parent.files.claim(&name);
            parent.exports.claim_alone(folder.clone().into());
            folder.into()
        });
    }

    /// Classes and functions come first, so that a name derived from one never displaces another.
    fn name_entities(&mut self, namer: &mut Namer<'a>, at: usize, module: &Module, taken: &mut Taken<'a>) {
        let (package, Taken { exports, files, .. }) = (namer.package, taken);
        let mut export = |namer: &mut Namer<'a>, slot: &mut Cow<'a, str>, parent, role, wish| {
            namer.assign(slot, namer.place(parent, role), wish, |name| exports.claim_alone(name));
        };
        let mut file = |namer: &mut Namer<'a>, slot: &mut Cow<'a, str>, parent, wish| {
            namer.assign(slot, namer.place(parent, FILE), wish, |name| files.claim(&name).into());
        };
        for &resource in &module.resources {
            let (parent, names) = (Parent::Resource(resource), &mut self.resources[resource]);
            let name = &package.token(parent).name;
            export(namer, &mut names.class, parent, "class", Wish::new(upper_first(name)));
            file(namer, &mut names.stem, parent, Wish::new(snake(name)));
            names.module = at;
        }
        for &function in &module.functions {
            self.functions[function].module = at;
            let (parent, names) = (Parent::Function(function), &mut self.functions[function]);
            let usual = || Wish::new(snake(&package.token(parent).name));
            export(namer, &mut names.plain, parent, "name", usual());
            file(namer, &mut names.stem, parent, usual().instead(names.plain.clone()));
        }
        for &function in &module.functions {
            let (parent, names) = (Parent::Function(function), &mut self.functions[function]);
            let name = &package.token(parent).name;
            let lifted = Wish::new(snake(name) + "_output").instead(format!("{}_output", names.plain));
            export(namer, &mut names.lifted, parent, "output-form", lifted);
            if package.functions[function].value().is_some() {
                (names.result, names.awaitable) = ("_Result".into(), "_Awaitable".into());
            }
            let result = format!("{}Result", upper_first(name));
            let awaitable = Wish::new(format!("Awaitable{result}"));
            export(namer, &mut names.result, parent, "result", Wish::new(result));
            let awaitable = awaitable.instead(format!("Awaitable{}", names.result));
            export(namer, &mut names.awaitable, parent, "awaitable", awaitable);
        }
    }

    /// As in published SDKs, a resource leaves `XArgs` to a type, and has `XInitArgs`.
    fn name_inputs(&mut self, namer: &mut Namer<'a>, usage: &Usage, module: &Module, scope: &mut Scope<'a>) {
        let package = namer.package;
        for id in module.types(package).filter(|&id| usage.is_input(id)) {
            let is_rare = matches!(package[id].owner, Owner::Function(_));
            let wish = Wish::new(upper_first(&package[id].token.name)).rare(is_rare);
            let place = namer.place(Parent::Type(id), "input");
            namer.assign(&mut self.inputs[id.0], place, wish, |name| scope.claim(name, &["_"], INPUT));
        }
        for suffix in ["", "Init"] {
            for owner in module.owners().filter(|owner| !matches!(owner, Owner::Function(_))) {
                let names = if let Owner::Resource(at) = owner { &mut self.resources[at] } else { &mut self.provider };
                if suffix.is_empty() && !scope.is_free(&names.class, INPUT) {
                    continue;
                }
                let usual = format!("{}Args", upper_first(&package.token(owner.into()).name));
                let wish = Wish::new(usual).instead(format!("{}{suffix}Args", names.class));
                namer.assign(&mut names.args, namer.place(owner.into(), ARGS), wish, |name| {
                    let base = name.strip_suffix("Args").unwrap_or(&name).to_owned();
                    scope.claim(base.into(), &["_"], INPUT) + "Args"
                });
            }
        }
    }

    fn name_outputs(&mut self, namer: &mut Namer<'a>, types: impl Iterator<Item = TypeId>, taken: &mut Taken<'a>) {
        for id in types {
            let object = &namer.package[id];
            let mut usual = upper_first(&object.token.name);
            if let Owner::Function(_) = object.owner {
                usual += "Result";
            }
            let place = namer.place(Parent::Type(id), "output");
            namer.assign(&mut self.outputs[id.0], place, Wish::new(usual), |name| taken.outputs.claim_alone(name));
        }
    }

    /// The name that an output class has in its file is private, so it is chosen last and never kept.
    fn displace_outputs(&mut self, package: &Package, types: impl Iterator<Item = TypeId>, taken: &mut Taken<'a>) {
        for id in types {
            let name = &self.outputs[id.0];
            if input_base(name).is_some_and(|base| !taken.exports.is_free(base, INPUT))
                || self.exports(package[id].owner).contains(&&**name)
            {
                self.displaced.insert(id, taken.outputs.claim_alone(name.clone()).into_owned());
            }
        }
    }

    pub fn entries(&self) -> Vec<(Key, Name)> {
        self.exceptions
            .iter()
            .map(Exception::entry)
            .chain(self.fields.entries())
            .chain(self.positions.entries())
            .collect()
    }

    /// A sentence for each name that had to give way. `XInitArgs` is a rule of Pulumi's, and no news.
    pub fn renames(&self) -> Vec<String> {
        let exported = self.exceptions.iter().filter(|it| ![FILE, ARGS].contains(&it.key.role.as_str()));
        let exported = exported.filter_map(|it| it.sentence(&it.key.token));
        exported.chain(self.fields.renames()).map(|rename| format!("In Python, {rename}")).collect()
    }

    /// The properties of `parent`, each with its names.
    pub fn members(&self, parent: Parent) -> Vec<Field<'a>> {
        self.fields.of(parent)
    }

    pub fn resource(&self, at: Option<usize>) -> &ResourceNames<'a> {
        at.map_or(&self.provider, |at| &self.resources[at])
    }

    /// The owner's file in its module, without a suffix.
    pub fn stem(&self, owner: Owner) -> &str {
        match owner {
            Owner::Config => "outputs",
            Owner::Provider => &self.provider.stem,
            Owner::Resource(at) => &self.resources[at].stem,
            Owner::Function(at) => &self.functions[at].stem,
        }
    }

    /// What the owner's file defines, apart from nested types.
    pub fn exports(&self, owner: Owner) -> Vec<&str> {
        match owner {
            Owner::Config => Vec::new(),
            Owner::Provider => vec![&self.provider.class, &self.provider.args],
            Owner::Resource(at) => vec![&self.resources[at].class, &self.resources[at].args],
            Owner::Function(at) => {
                let names = &self.functions[at];
                let classes = [&names.result, &names.awaitable].into_iter().filter(|name| !name.starts_with('_'));
                let own = [&names.plain, &names.lifted].into_iter().chain(classes).map(AsRef::as_ref);
                own.chain(names.synonyms.iter().map(String::as_str)).collect()
            }
        }
    }

    pub fn enumeration(&self, id: EnumId) -> &str {
        &self.enums[id.0]
    }

    pub fn input(&self, id: TypeId) -> &str {
        &self.inputs[id.0]
    }

    pub fn output(&self, id: TypeId) -> &str {
        &self.outputs[id.0]
    }

    /// The name of an output class in its own file.
    pub fn output_class(&self, id: TypeId) -> &str {
        self.displaced.get(&id).map_or(self.output(id), String::as_str)
    }
}
