//! The values in an example: a placeholder for each input that a program must give.

use crate::model::{Property, Type, TypeId};

/// How a language writes values.
pub trait Syntax {
    const TRUE: &'static str;

    /// The inputs of a nested type that must be given, each with its key as an object literal has it.
    fn demanded(&self, id: TypeId) -> Vec<(String, &Property)>;
}

/// One line for each entry, and the indentation for the bracket that closes them. Empty if there are none.
pub fn entries<S: Syntax>(syntax: &S, entries: &[(String, &Property)], joint: &str, depth: usize) -> String {
    if entries.is_empty() {
        return String::new();
    }
    let indent = "    ".repeat(depth);
    let line = |(key, property): &(String, &Property)| {
        format!("\n{indent}    {key}{joint}{},", value(syntax, &property.ty, depth + 1))
    };
    format!("{}\n{indent}", entries.iter().map(line).collect::<String>())
}

fn value<S: Syntax>(syntax: &S, ty: &Type, depth: usize) -> String {
    match ty {
        Type::Bool => S::TRUE.to_owned(),
        Type::Integer | Type::Number => "1".to_owned(),
        Type::String | Type::Any => "\"example\"".to_owned(),
        Type::List(element) => format!("[{}]", value(syntax, element, depth)),
        Type::Map(element) => format!("{{\"key\": {}}}", value(syntax, element, depth)),
        Type::Object(id) => format!("{{{}}}", entries(syntax, &syntax.demanded(*id), ": ", depth)),
    }
}
