//! Annotations, as one owner's file writes them.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Python;
use crate::model::{EnumId, Owner, Property, Type, TypeId};
use crate::sdk::modules::depth;

/// A file that defines one of these reaches them all through `_typing`.
const TYPING: [&str; 10] = [
    "Any",
    "Generator",
    "Mapping",
    "NotRequired",
    "Optional",
    "Sequence",
    "TypedDict",
    "Union",
    "annotations",
    "overload",
];

/// What stands for a nested type.
#[derive(Clone, Copy, PartialEq)]
pub enum Object {
    Output,
    Class,
    Dict,
    /// The class or the dict and, for a resource, the output of another one.
    Either,
}

pub struct File<'a> {
    pub sdk: &'a Python<'a>,
    pub owner: Owner,
    /// What comes before a name from `typing`.
    pub typing: &'static str,
}

#[derive(Serialize)]
pub struct Header {
    /// The dots that lead to the package's root.
    root: String,
    has_enums: bool,
    typing: &'static str,
    exports: Vec<String>,
}

#[derive(Serialize)]
pub struct Imports<'a> {
    imports: BTreeSet<(&'a str, String)>,
}

impl<'a> File<'a> {
    pub fn new(sdk: &'a Python<'a>, owner: Owner) -> Self {
        let outputs = sdk.package.types_of(owner).iter().map(|&id| sdk.names.output_class(id));
        let shadows = sdk.names.exports(owner).into_iter().chain(outputs).any(|name| TYPING.contains(&name));
        Self { sdk, owner, typing: if shadows { "_typing." } else { "" } }
    }

    pub fn header(&self) -> Header {
        let package = self.sdk.package;
        let depth = if self.owner == Owner::Config { 1 } else { depth(&package.token(self.owner.into()).module) };
        let nested = package.types_of(self.owner).iter().flat_map(|&id| &package[id].properties);
        let exports = match self.owner {
            Owner::Config => {
                let beside = self.sdk.config_module().into_iter().flat_map(|at| self.sdk.modules[at].types(package));
                let outputs =
                    package.config_types.iter().copied().chain(beside).filter(|&id| self.sdk.usage.is_output(id));
                outputs.map(|id| self.sdk.names.output(id)).collect()
            }
            Owner::Provider | Owner::Resource(_) | Owner::Function(_) => self.sdk.names.exports(self.owner),
        };
        Header {
            root: ".".repeat(depth + 1),
            has_enums: !package.enums.is_empty()
                && package.properties(self.owner.into()).iter().chain(nested).any(|it| it.choices.is_some()),
            typing: self.typing,
            exports: exports.into_iter().map(str::to_owned).collect(),
        }
    }

    /// The types that this file uses and another defines, if any.
    pub fn shared_types(&self) -> Option<Imports<'a>> {
        let (package, names) = (self.sdk.package, &self.sdk.names);
        let own: &[Property] = match self.owner {
            Owner::Config => &[],
            Owner::Provider => &package.provider.properties,
            Owner::Resource(at) => &package.resources[at].properties,
            Owner::Function(at) => &package.functions[at].properties,
        };
        let nested = package.types_of(self.owner).iter().flat_map(|&id| &package[id].properties);
        let mut imports = BTreeSet::new();
        let parameters = if let Owner::Function(at) = self.owner { package.functions[at].parameters() } else { &[] };
        for id in own.iter().chain(parameters).chain(nested).filter_map(|property| property.ty.object()) {
            if package[id].owner == self.owner {
                continue;
            }
            let stem = names.stem(package[id].owner);
            if self.sdk.usage.is_input(id) {
                imports.insert((stem, format!("{0}Args, {0}ArgsDict", names.input(id))));
            }
            if self.sdk.usage.is_output(id) {
                imports.insert((stem, format!("{} as _shared_{}", names.output_class(id), names.output(id))));
            }
        }
        (!imports.is_empty()).then_some(Imports { imports })
    }

    /// A function's nested types take plain values; its Output form lifts only the top level.
    fn lifts(&self) -> bool {
        matches!(self.owner, Owner::Provider | Owner::Resource(_))
    }

    /// Pulumi reads these annotations at run time, and every version of it knows `Optional[Input[T]]`.
    pub fn push_attribute(&self, out: &mut String, property: &Property, required: bool) {
        self.optional(out, !required, |out| {
            self.push(out, (&property.ty, property.choices), Object::Class, self.lifts())
        });
    }

    /// An optional input also takes an Output of `None`.
    pub fn push_input(&self, out: &mut String, property: &Property, object: Object, required: bool) {
        let (ty, lifted) = ((&property.ty, property.choices), self.lifts() && property.ty != Type::Any);
        wrap(out, lifted, ["pulumi.", "Input["], |out| {
            self.optional(out, !required, |out| self.push_bare(out, ty, object, self.lifts()));
        });
    }

    pub fn push_output(&self, out: &mut String, ty: &Type, required: bool) {
        self.optional(out, !required, |out| self.push(out, (ty, None), Object::Output, false));
    }

    fn optional(&self, out: &mut String, optional: bool, inner: impl FnOnce(&mut String)) {
        wrap(out, optional, [self.typing, "Optional["], inner);
    }

    fn push(&self, out: &mut String, ty: (&Type, Option<EnumId>), object: Object, lifted: bool) {
        wrap(out, lifted && *ty.0 != Type::Any, ["pulumi.", "Input["], |out| self.push_bare(out, ty, object, lifted));
    }

    fn push_bare(&self, out: &mut String, (ty, choices): (&Type, Option<EnumId>), object: Object, lifted: bool) {
        match ty {
            Type::Bool => out.push_str("_builtins.bool"),
            Type::Integer => out.push_str("_builtins.int"),
            Type::Number => out.push_str("_builtins.float"),
            Type::String => wrap(out, choices.is_some(), [self.typing, "Union["], |out| {
                out.push_str("_builtins.str");
                out.extend(choices.into_iter().flat_map(|id| [", _enums.", self.sdk.names.enumeration(id)]));
            }),
            Type::Any => out.extend([self.typing, "Any"]),
            Type::List(element) => {
                wrap(out, true, [self.typing, "Sequence["], |out| self.push(out, (element, choices), object, lifted))
            }
            Type::Map(element) => {
                wrap(out, true, [self.typing, "Mapping[_builtins.str, "], |out| {
                    self.push(out, (element, choices), object, lifted)
                });
            }
            Type::Object(id) => self.push_object(out, *id, object),
        }
    }

    fn push_object(&self, out: &mut String, id: TypeId, object: Object) {
        let names = &self.sdk.names;
        match object {
            Object::Output if self.sdk.package[id].owner == self.owner => out.push_str(names.output_class(id)),
            Object::Output => out.extend(["_shared_", names.output(id)]),
            Object::Class => out.extend([names.input(id), "Args"]),
            Object::Dict => out.extend([names.input(id), "ArgsDict"]),
            Object::Either => wrap(out, true, [self.typing, "Union["], |out| {
                out.extend([names.input(id), "Args, ", names.input(id), "ArgsDict"]);
                if let Owner::Resource(_) = self.owner {
                    out.push_str(", ");
                    self.push_object(out, id, Object::Output);
                }
            }),
        }
    }
}

/// Writes `inner`, and if `wanted` puts it between `opening` and a closing bracket.
pub fn wrap(out: &mut String, wanted: bool, opening: [&str; 2], inner: impl FnOnce(&mut String)) {
    if wanted {
        out.extend(opening);
    }
    inner(out);
    if wanted {
        out.push(']');
    }
}
