//! A program together with its packages, which tell the type of every value.

use std::cell::Cell;

use super::{Access, Input, Program, Reference, Step, Value};
use crate::model::{Package, Parent, Property, Token, Type};

/// A program with the packages that its indexes point into.
#[derive(Clone, Copy)]
pub struct Bound<'a> {
    pub program: &'a Program,
    pub packages: &'a [&'a Package],
}

/// Where a value goes.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    /// The package whose table has the nested types of `ty`.
    pub package: usize,
    pub ty: &'a Type,
    /// Whether some language's type for it takes no absent value.
    pub required: bool,
}

impl<'a> Slot<'a> {
    pub const DYNAMIC: Self = Self { package: 0, ty: &Type::Any, required: false };
    pub const TEXT: Self = Self { package: 0, ty: &Type::String, required: true };

    /// The slot of each element of a list or map.
    pub fn element(self) -> Self {
        match self.ty {
            Type::List(ty) | Type::Map(ty) => Self { ty, required: **ty != Type::Any, ..self },
            _ => Self::DYNAMIC,
        }
    }

    /// The parent of an object's inputs.
    pub fn parent(self) -> Parent {
        Parent::Type(self.ty.object().expect("an object stands where a nested type is wanted"))
    }
}

/// One access of a reference, with what it gives.
pub struct Hop<'a> {
    pub access: &'a Access,
    /// Whose property it is, if it is one.
    pub parent: Parent,
    pub property: Option<&'a Property>,
    pub ty: &'a Type,
    /// Whether the schema lets it be absent. Node goes by the property's `required_output` instead.
    pub optional: bool,
}

impl Hop<'_> {
    /// The property's name in the schema, or the key.
    pub fn name(&self) -> Option<&str> {
        if let Access::Key(key) = self.access {
            Some(key)
        } else {
            self.property.map(|property| property.name.as_str())
        }
    }
}

impl<'a> Bound<'a> {
    /// Whether the step's target has any input. A function that has none takes no arguments.
    pub fn takes_inputs(&self, step: &Step) -> bool {
        self.packages[step.package].properties(step.target).iter().any(|property| property.input)
    }

    pub fn token(&self, step: &Step) -> &'a Token {
        self.packages[step.package].token(step.target)
    }

    /// The property that an input sets, and its value's slot.
    pub fn slot(&self, package: usize, parent: Parent, input: &Input) -> (&'a Property, Slot<'a>) {
        let property = &self.packages[package].properties(parent)[input.property];
        let in_type = matches!(parent, Parent::Type(id) if self.packages[package][id].requires(property));
        (property, Slot { package, ty: &property.ty, required: property.required_input || in_type })
    }

    pub fn hops(&self, reference: &'a Reference) -> Vec<Hop<'a>> {
        let step = &self.program.steps[reference.step];
        let package = self.packages[step.package];
        let (mut parent, mut ty) = (step.target, &Type::Any);
        let hop = |access: &'a Access| {
            if let Type::Object(id) = ty {
                parent = Parent::Type(*id);
            }
            let property =
                if let Access::Property(at) = access { Some(&package.properties(parent)[*at]) } else { None };
            ty = match (property, ty) {
                (Some(property), _) => &property.ty,
                (None, Type::List(element) | Type::Map(element)) => element,
                (None, _) => &Type::String,
            };
            let optional = property.is_some_and(|property| match parent {
                Parent::Type(id) => !package[id].promises(property),
                _ => !property.required_output,
            });
            Hop { access, parent, property, ty, optional }
        };
        reference.path.iter().map(hop).collect()
    }

    /// The type of a part of a template.
    pub fn type_of_part(&self, part: &'a Value) -> &'a Type {
        match part {
            Value::Config(at) => &self.program.config[*at].ty,
            Value::Reference(reference) => self.hops(reference).last().map_or(&Type::Any, |hop| hop.ty),
            _ => &Type::String,
        }
    }

    /// Whether the value holds an Output, which is known only while the program runs.
    pub fn is_output(&self, value: &Value) -> bool {
        value.any(&|value| match value {
            Value::Config(at) => self.program.config[*at].secret,
            _ => matches!(value, Value::Reference(_)),
        })
    }

    /// For each step, whether anything refers to it.
    pub fn used_steps(&self) -> Vec<bool> {
        let mut used = vec![false; self.program.steps.len()];
        let cells = Cell::from_mut(&mut used[..]).as_slice_of_cells();
        for value in self.program.values() {
            value.any(&|value| {
                if let Value::Reference(reference) = value {
                    cells[reference.step].set(true);
                }
                false
            });
        }
        let options = self.program.steps.iter().map(|step| &step.options);
        options.flat_map(|it| it.provider.iter().chain(&it.depends_on)).for_each(|&step| used[step] = true);
        used
    }

    /// The packages that some step uses, in order.
    pub fn used_packages(&self) -> impl Iterator<Item = usize> {
        (0..self.packages.len()).filter(|&package| self.program.steps.iter().any(|step| step.package == package))
    }
}
