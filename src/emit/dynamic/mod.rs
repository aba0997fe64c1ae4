//! What the SDKs of the two dynamic languages, Node and Python, have in common.

pub mod example;
mod outline;
mod scope;
pub mod text;

pub use outline::{Module, Outline};
pub use scope::Scope;

use crate::model::{Property, Type};

/// Whether the SDK fills in this input when it is left out.
pub fn has_default(property: &Property) -> bool {
    !property.env.is_empty() || property.default.is_some()
}

/// Whether a program must give this input.
pub fn is_demanded(property: &Property, required: bool) -> bool {
    required && !has_default(property)
}

/// The engine passes a provider its settings as strings, so all others travel as JSON and are no outputs.
pub fn is_plain_setting(property: &Property) -> bool {
    property.ty == Type::String
}

/// How the SDKs' run-time code is told to read a variable or a setting.
pub fn kind(ty: &Type) -> &'static str {
    match ty {
        Type::Bool => "boolean",
        Type::Integer => "integer",
        Type::Number => "number",
        _ => "string",
    }
}
