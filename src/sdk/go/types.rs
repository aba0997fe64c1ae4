//! How Go spells a property's type: as a plain value, as an input and as an output.

use super::Go;
use crate::model::Type;

/// Pulumi's runtime declares collections of primitives down to this depth. Deeper ones are untyped.
const RUNTIME_DEPTH: usize = 3;

/// The type itself, or `Any` where the runtime has no name for it.
pub fn expressible(ty: &Type) -> &Type {
    let mut depth = 0;
    let mut bottom = ty;
    while let Type::List(element) | Type::Map(element) = bottom {
        (depth, bottom) = (depth + 1, element);
    }
    if depth > RUNTIME_DEPTH && bottom.object().is_none() { &Type::Any } else { ty }
}

/// Whether the optional form of the type is a pointer. The others can be nil as they are.
pub fn needs_pointer(ty: &Type) -> bool {
    match ty {
        Type::Bool | Type::Integer | Type::Number | Type::String | Type::Object(_) => true,
        Type::Any | Type::List(_) | Type::Map(_) => false,
    }
}

impl Go<'_> {
    pub(super) fn plain_type(&self, ty: &Type, optional: bool) -> String {
        let mut out = String::from(if optional && needs_pointer(ty) { "*" } else { "" });
        let mut ty = expressible(ty);
        loop {
            let (word, element) = match ty {
                Type::Bool => ("bool", None),
                Type::Integer => ("int", None),
                Type::Number => ("float64", None),
                Type::String => ("string", None),
                Type::Any => ("interface{}", None),
                Type::List(element) => ("[]", Some(element)),
                Type::Map(element) => ("map[string]", Some(element)),
                Type::Object(id) => (&*self.names.types[id.0], None),
            };
            out.push_str(word);
            match element {
                Some(element) => ty = element,
                None => return out,
            }
        }
    }

    pub(super) fn input_type(&self, ty: &Type, optional: bool) -> String {
        self.wrapped_type(expressible(ty), optional, "Input")
    }

    pub(super) fn output_type(&self, ty: &Type, optional: bool) -> String {
        let ty = expressible(ty);
        if *ty == Type::Any { "pulumi.AnyOutput".to_owned() } else { self.wrapped_type(ty, optional, "Output") }
    }

    fn wrapped_type(&self, ty: &Type, optional: bool, ending: &str) -> String {
        let mut out = self.stem(ty);
        out.extend([if optional && needs_pointer(ty) { "Ptr" } else { "" }, ending]);
        out
    }

    /// What comes before `Input` and `Output`, which for a primitive or a collection is also its literal's type.
    pub(super) fn stem(&self, ty: &Type) -> String {
        match ty {
            Type::Bool => "pulumi.Bool".to_owned(),
            Type::Integer => "pulumi.Int".to_owned(),
            Type::Number => "pulumi.Float64".to_owned(),
            Type::String => "pulumi.String".to_owned(),
            Type::Any => "pulumi.".to_owned(),
            Type::List(element) => self.stem(element) + "Array",
            Type::Map(element) => self.stem(element) + "Map",
            Type::Object(id) => self.names.types[id.0].to_string(),
        }
    }
}
