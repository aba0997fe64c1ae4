//! Which of its Go forms each nested type needs: the pointer form, collections of it, and a `Defaults` method.

use crate::emit::curly::has_default;
use crate::model::{Package, Property, Type, TypeId};

#[derive(Clone, Default)]
pub struct Forms {
    pub pointer: bool,
    /// The endings of its collections, innermost first: a list of maps needs `Map` and `MapArray`. Sorted.
    pub collections: Vec<String>,
    /// Whether it has a default, or holds an object that does.
    pub defaults: bool,
}

impl Forms {
    /// The endings of all that the type declares.
    pub fn family(&self) -> String {
        let mut family = String::from(" Args Input Output");
        for ending in self.collections.iter().map(String::as_str).chain(self.pointer.then_some("Ptr")) {
            family.extend([" ", ending, " ", ending, "Input ", ending, "Output"]);
        }
        family
    }
}

/// The forms of every type, by its id.
pub fn forms(package: &Package) -> Vec<Forms> {
    let mut walk = Walk { package, forms: vec![Forms::default(); package.types.len()] };
    // Whatever a resource holds directly is optional in its state.
    for property in package.resources.iter().chain([&package.provider]).flat_map(|it| &it.properties) {
        walk.note(property, true);
    }
    for property in package.functions.iter().flat_map(|it| &it.properties) {
        walk.note(property, !property.required_output || (property.input && !property.required_input));
    }
    for property in &package.config {
        walk.note(property, false);
    }
    for object in &package.types {
        object.properties.iter().for_each(|property| walk.note(property, !object.requires(property)));
    }
    let mut seen = vec![false; package.types.len()];
    for id in 0..package.types.len() {
        walk.find_defaults(TypeId(id), &mut seen);
    }
    walk.forms
}

struct Walk<'a> {
    package: &'a Package,
    forms: Vec<Forms>,
}

impl Walk<'_> {
    fn note(&mut self, property: &Property, optional: bool) {
        match property.ty {
            Type::Object(id) if optional => self.need_pointer(id),
            _ => drop(self.need_collections(&property.ty)),
        }
    }

    /// The getters of a pointer's output give pointers in turn, as far as the next list or map.
    fn need_pointer(&mut self, id: TypeId) {
        if std::mem::replace(&mut self.forms[id.0].pointer, true) {
            return;
        }
        for property in &self.package[id].properties {
            if let Type::Object(inner) = property.ty {
                self.need_pointer(inner);
            }
        }
    }

    fn need_collections(&mut self, ty: &Type) -> Option<(TypeId, String)> {
        let (element, word) = match ty {
            Type::List(element) => (element, "Array"),
            Type::Map(element) => (element, "Map"),
            _ => return ty.object().map(|id| (id, String::new())),
        };
        let (id, mut ending) = self.need_collections(element)?;
        ending.push_str(word);
        let collections = &mut self.forms[id.0].collections;
        if let Err(at) = collections.binary_search(&ending) {
            collections.insert(at, ending.clone());
        }
        Some((id, ending))
    }

    fn find_defaults(&mut self, id: TypeId, seen: &mut [bool]) -> bool {
        if !std::mem::replace(&mut seen[id.0], true) {
            self.forms[id.0].defaults = self.package[id].properties.iter().any(|property| match property.ty.object() {
                Some(inner) => self.find_defaults(inner, seen),
                None => has_default(property),
            });
        }
        self.forms[id.0].defaults
    }
}
