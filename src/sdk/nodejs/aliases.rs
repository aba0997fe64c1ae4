//! `types/input` and `types/output`, which name the nested types that other files define.

use serde::Serialize;

use super::Node;
use super::syntax::lower_leading;
use crate::model::{Owner, Type, TypeId};
use crate::sdk::scope::Scope;

#[derive(Serialize)]
pub struct Aliases<'a> {
    side: &'static str,
    has_fillers: bool,
    namespaces: Vec<Namespace<'a>>,
}

#[derive(Serialize)]
struct Namespace<'a> {
    /// Empty for the root.
    name: &'a str,
    groups: Vec<Group<'a>>,
    fillers: Vec<Filler<'a>>,
}

/// The function that gives a value of a nested type its defaults. Pulumi's SDKs export these; ours do not call them.
#[derive(Serialize)]
struct Filler<'a> {
    name: String,
    ty: &'a str,
    rule: String,
}

#[derive(Serialize)]
struct Group<'a> {
    path: String,
    /// The file is imported once under this name: TypeScript is slow to find thousands of `import()` types.
    alias: String,
    types: Vec<&'a str>,
}

impl Node<'_> {
    pub(super) fn input_aliases(&self) -> Aliases<'_> {
        self.aliases("inputs", |id| {
            [self.usage.is_input(id).then(|| self.names.of_type(id)), self.names.of_lifted_type(id)]
        })
    }

    pub(super) fn output_aliases(&self) -> Aliases<'_> {
        self.aliases("outputs", |id| [self.usage.is_output(id).then(|| self.names.of_type(id)), None])
    }

    fn aliases<'a>(&'a self, side: &'static str, names: impl Fn(TypeId) -> [Option<&'a str>; 2]) -> Aliases<'a> {
        let group = |owner| {
            let types: Vec<_> = self.package.types_of(owner).iter().flat_map(|id| names(*id)).flatten().collect();
            let path = self.names.path(owner);
            (!types.is_empty()).then(|| Group { alias: format!("${}", path.replace('/', "$")), path, types })
        };
        let namespace = |name, owners: Vec<Owner>| {
            let types = owners.iter().flat_map(|&owner| self.package.types_of(owner)).copied();
            let filled = types.filter(|&id| self.usage.has_defaults(id));
            let mut scope = Scope::default();
            let fillers =
                filled.flat_map(|id| names(id).into_iter().flatten().map(move |ty| (id, ty))).map(|(id, ty)| Filler {
                    name: scope.claim_alone(format!("{}ProvideDefaults", lower_leading(ty)).into()).into_owned(),
                    ty,
                    rule: self.rule_below(&Type::Object(id)),
                });
            Namespace { name, fillers: fillers.collect(), groups: owners.into_iter().filter_map(group).collect() }
        };
        let modules = self.modules.iter().zip(&self.names.modules);
        let mut namespaces: Vec<_> =
            modules.map(|(module, names)| namespace(&*names.path, module.owners().collect())).collect();
        namespaces.push(namespace("config", vec![Owner::Config]));
        Aliases { side, has_fillers: namespaces.iter().any(|it| !it.fillers.is_empty()), namespaces }
    }
}
