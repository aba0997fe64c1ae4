//! How C# spells a property's type in each kind of class.

use super::Dotnet;
use crate::model::{Owner, Type, TypeId};

/// The kind of class that a property stands in, which also picks the class of a nested type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// The arguments of a resource.
    Args,
    /// The arguments of the provider, which the engine takes as text.
    Settings,
    /// The state given to `Get`.
    State,
    /// The arguments of `InvokeAsync`.
    Plain,
    /// The arguments of `Invoke`.
    Invoke,
    /// An output, a result or a setting.
    Output,
}

/// Where a type is written.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub form: Form,
    /// What leads to nested types from there: `Inputs.`, or nothing among themselves.
    pub qualifier: &'a str,
}

pub fn is_collection(ty: &Type) -> bool {
    match ty {
        Type::List(_) | Type::Map(_) => true,
        Type::Bool | Type::Integer | Type::Number | Type::String | Type::Any | Type::Object(_) => false,
    }
}

pub fn is_value_type(ty: &Type) -> bool {
    match ty {
        Type::Bool | Type::Integer | Type::Number => true,
        Type::String | Type::Any | Type::List(_) | Type::Map(_) | Type::Object(_) => false,
    }
}

impl Dotnet<'_> {
    /// The class of a nested type in one form, in two parts.
    pub(super) fn class(&self, id: TypeId, form: Form) -> [&str; 2] {
        let names = &self.names.types[id.0];
        let (name, ending) = match form {
            Form::Args | Form::Settings | Form::Plain => (&names.input, "Args"),
            Form::State => (&names.input, "GetArgs"),
            Form::Invoke => (&names.input, "InputArgs"),
            Form::Output => {
                (&names.output, if matches!(self.package[id].owner, Owner::Function(_)) { "Result" } else { "" })
            }
        };
        [name.as_deref().unwrap_or_default(), ending]
    }

    /// The type of a value that is there, with immutable collections.
    pub(super) fn value_type(&self, ty: &Type, place: Place) -> String {
        match ty {
            Type::Bool => "bool".to_owned(),
            Type::Integer => "int".to_owned(),
            Type::Number => "double".to_owned(),
            Type::String => "string".to_owned(),
            Type::Any => "object".to_owned(),
            Type::List(element) => self.generic("ImmutableArray<", element, place),
            Type::Map(element) => self.generic("ImmutableDictionary<string, ", element, place),
            Type::Object(id) => {
                let [name, ending] = self.class(*id, place.form);
                [place.qualifier, name, ending].concat()
            }
        }
    }

    /// A list that is absent is a default `ImmutableArray`, so it alone never gets a `?`.
    pub(super) fn output_type(&self, ty: &Type, optional: bool, qualifier: &str) -> String {
        let name = self.value_type(ty, Place { form: Form::Output, qualifier });
        if optional && !matches!(ty, Type::List(_)) { name + "?" } else { name }
    }

    /// The type of an input, without a `?`.
    pub(super) fn input_type(&self, ty: &Type, place: Place) -> String {
        let is_plain = place.form == Form::Plain;
        match ty {
            Type::List(element) => self.generic(if is_plain { "List<" } else { "InputList<" }, element, place),
            Type::Map(element) => {
                self.generic(if is_plain { "Dictionary<string, " } else { "InputMap<" }, element, place)
            }
            Type::Bool | Type::Integer | Type::Number | Type::String | Type::Any | Type::Object(_) => {
                if is_plain {
                    self.value_type(ty, place)
                } else {
                    self.generic("Input<", ty, place)
                }
            }
        }
    }

    fn generic(&self, start: &str, argument: &Type, place: Place) -> String {
        [start, &self.value_type(argument, place), ">"].concat()
    }
}
