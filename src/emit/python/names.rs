//! Every class and function that the Python SDK exports, and the file that it lives in.

use std::borrow::Cow;

use ahash::HashMap;

use super::syntax::snake;
use crate::emit::dynamic::{Module, Outline, Scope};
use crate::emit::file_names::FileNames;
use crate::model::{Owner, Package, Token, TypeId, upper_first};

const CONSTANTS: [&str; 3] = ["False", "None", "True"];
const MODULE_NAMES: [&str; 7] = ["outputs", "pulumi", "_inputs", "_builtins", "_typing", "_utilities", "_SPEC"];
const MODULE_FILES: [&str; 4] = ["__init__", "_inputs", "outputs", "_utilities"];

#[derive(Default)]
pub struct Names<'a> {
    /// Folders, and so identifiers. The root's is empty.
    pub modules: Vec<String>,
    pub provider: ResourceNames<'a>,
    pub resources: Vec<ResourceNames<'a>>,
    pub functions: Vec<FunctionNames<'a>>,
    /// By type: what `Args` and `ArgsDict` are appended to.
    inputs: Vec<Cow<'a, str>>,
    /// By type: its name in `outputs`.
    outputs: Vec<Cow<'a, str>>,
    /// Output classes whose own file has another use for their name.
    displaced: HashMap<TypeId, String>,
    pub renames: Vec<String>,
}

#[derive(Clone, Default)]
pub struct ResourceNames<'a> {
    pub module: usize,
    pub stem: String,
    pub class: Cow<'a, str>,
    pub args: String,
}

#[derive(Clone, Default)]
pub struct FunctionNames<'a> {
    pub stem: String,
    pub plain: Cow<'a, str>,
    pub lifted: Cow<'a, str>,
    pub result: Cow<'a, str>,
    pub awaitable: Cow<'a, str>,
}

/// `Name` of `NameArgs` and of `NameArgsDict`.
fn input_base(name: &str) -> Option<&str> {
    name.strip_suffix("Args").or_else(|| name.strip_suffix("ArgsDict"))
}

impl<'a> Names<'a> {
    pub fn new(package: &'a Package, outline: &Outline) -> Self {
        let mut names = Self {
            modules: vec![String::new()],
            provider: ResourceNames {
                stem: "provider".to_owned(),
                class: "Provider".into(),
                ..ResourceNames::default()
            },
            resources: vec![ResourceNames::default(); package.resources.len()],
            functions: vec![FunctionNames::default(); package.functions.len()],
            inputs: vec![Cow::default(); package.types.len()],
            outputs: vec![Cow::default(); package.types.len()],
            ..Self::default()
        };
        let scope =
            |more: &[&'a str]| Scope::reserving(CONSTANTS.into_iter().chain(MODULE_NAMES).chain(more.iter().copied()));
        let mut root = scope(&["Provider", "config"]);
        let mut root_files = FileNames::reserving(MODULE_FILES.into_iter().chain(["provider", "config"]));
        for (at, module) in outline.modules.iter().enumerate().skip(1) {
            let folder = root_files.claim(&snake(&module.name));
            root.claim(folder.clone());
            names.modules.push(folder);
            names.name_entities(package, at, module, scope(&[]), FileNames::reserving(MODULE_FILES));
        }
        names.name_entities(package, 0, &outline.modules[0], root, root_files);
        for module in &outline.modules {
            let inputs = names.name_inputs(package, outline, module);
            names.name_outputs(package, &module.types(package).collect::<Vec<_>>(), &inputs);
        }
        names.name_outputs(package, &package.config_types, &Scope::default());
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
        for &resource in &module.resources {
            let (token, names) = (&package.resources[resource].token, &mut self.resources[resource]);
            names.class = scope.claim_for(upper_first(&token.name), token, renames);
            (names.module, names.stem) = (at, files.claim(&snake(&token.name)));
        }
        for &function in &module.functions {
            let (token, names) = (&package.functions[function].token, &mut self.functions[function]);
            names.plain = scope.claim_for(snake(&token.name), token, renames);
            names.stem = files.claim(&names.plain);
        }
        for &function in &module.functions {
            let (token, names) = (&package.functions[function].token, &mut self.functions[function]);
            names.lifted = scope.claim_for(format!("{}_output", names.plain), token, renames);
            names.result = scope.claim_for(format!("{}Result", upper_first(&token.name)), token, renames);
            names.awaitable = scope.claim_for(format!("Awaitable{}", names.result), token, renames);
        }
    }

    /// Returns the names that `Args` may no longer be appended to.
    fn name_inputs(&mut self, package: &'a Package, outline: &Outline, module: &Module) -> Scope<'a> {
        let mut bases = Scope::default();
        for base in module.resources.iter().filter_map(|&at| input_base(&self.resources[at].class)) {
            if !bases.contains(base) {
                bases.claim(base.to_owned());
            }
        }
        for id in module.types(package).filter(|&id| outline.is_input(package, id)) {
            let token = &package[id].token;
            self.inputs[id.0] = bases.claim_for(upper_first(&token.name), token, &mut self.renames);
        }
        let owners: Vec<_> = module.owners().filter(|owner| !matches!(owner, Owner::Function(_))).collect();
        for suffix in ["", "Init"] {
            for owner in &owners {
                let names = if let Owner::Resource(at) = owner { &mut self.resources[*at] } else { &mut self.provider };
                if names.args.is_empty() && !(suffix.is_empty() && bases.contains(&names.class)) {
                    names.args = format!("{}Args", bases.claim(format!("{}{suffix}", names.class)));
                }
            }
        }
        bases
    }

    fn name_outputs(&mut self, package: &'a Package, types: &[TypeId], inputs: &Scope) {
        let mut scope = Scope::reserving(CONSTANTS.into_iter().chain(MODULE_NAMES));
        let outputs = || types.iter().copied().filter(|&id| Outline::is_output(package, id));
        for id in outputs() {
            let token: &Token = &package[id].token;
            let mut name = upper_first(&token.name);
            if let Owner::Function(_) = package[id].owner {
                name.to_mut().push_str("Result");
            }
            self.outputs[id.0] = scope.claim_for(name, token, &mut self.renames);
        }
        for id in outputs() {
            let name = &self.outputs[id.0];
            if input_base(name).is_some_and(|base| inputs.contains(base))
                || self.exports(package[id].owner).contains(&&**name)
            {
                self.displaced.insert(id, scope.claim(name.clone()).into_owned());
            }
        }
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
                vec![&names.plain, &names.lifted, &names.result, &names.awaitable]
            }
        }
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
