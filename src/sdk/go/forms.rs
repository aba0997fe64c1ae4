//! Which of its Go forms each nested type needs: the pointer form, and collections of it.

use crate::model::{Package, Property, Type, TypeId};

#[derive(Clone, Default)]
pub struct Forms {
    pub pointer: bool,
    /// The endings of its collections, innermost first: a list of maps needs `Map` and `MapArray`. Sorted.
    pub collections: Vec<String>,
}

impl Forms {
    /// The endings of all that the type declares.
    pub fn endings(&self) -> String {
        let mut endings = String::from(" Args Input Output");
        for ending in self.collections.iter().map(String::as_str).chain(self.pointer.then_some("Ptr")) {
            endings.extend([" ", ending, " ", ending, "Input ", ending, "Output"]);
        }
        endings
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
    for parameter in package.functions.iter().flat_map(|it| it.parameters()) {
        walk.note(parameter, !parameter.required_input);
    }
    for property in &package.config {
        walk.note(property, false);
    }
    for object in &package.types {
        object.properties.iter().for_each(|property| walk.note(property, !object.promises(property)));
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
            Type::List(_) | Type::Map(_) => drop(self.need_collections(&property.ty)),
            Type::Bool | Type::Integer | Type::Number | Type::String | Type::Any | Type::Object(_) => {}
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
            Type::Object(id) => return Some((*id, String::new())),
            Type::Bool | Type::Integer | Type::Number | Type::String | Type::Any => return None,
        };
        let (id, mut ending) = self.need_collections(element)?;
        ending.push_str(word);
        let collections = &mut self.forms[id.0].collections;
        if let Err(at) = collections.binary_search(&ending) {
            collections.insert(at, ending.clone());
        }
        Some((id, ending))
    }
}
