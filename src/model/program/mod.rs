//! A Pulumi program as a tree: what an example, or a migrated estate, is before it is printed in a language.
//!
//! The tree holds no names of an SDK. It points into the model by index, so renames, modules, integers and one-item
//! lists come out right in every language. A value has no type of its own: it has that of the input which it feeds.
//!
//! Each language's printer is `sdk/LANGUAGE/program.rs`, and YAML's is `sdk/yaml.rs`. They share `sdk/print.rs`.

mod bound;
mod convert;
mod examples;
mod placeholder;
mod starter;
mod variables;

pub use bound::{Bound, Slot};
pub use examples::ExampleCache;
pub use starter::Starter;
pub use variables::{Case, Variables};

use crate::model::{Parent, Type};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program {
    pub config: Vec<Config>,
    /// Each refers only to those before it.
    pub steps: Vec<Step>,
    pub exports: Vec<Export>,
}

/// A value that the stack's configuration must give.
#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    /// Unique, and an identifier, such as [`Variables`] gives in camelCase.
    pub key: String,
    /// Holds no nested type and no enum.
    pub ty: Type,
    pub secret: bool,
    pub comments: Vec<String>,
}

/// Declares a resource or an explicit provider, or calls a function.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// An index into the packages that the program is printed with.
    pub package: usize,
    /// `Provider`, `Resource` or `Function`.
    pub target: Parent,
    /// Any text. Each printer makes a variable's name of its words, and keeps those apart.
    pub name: String,
    /// The name in the stack, exactly. A function has no use for it.
    pub logical_name: String,
    pub inputs: Vec<Input>,
    pub options: Options,
    /// Lines of any text, as are all comments.
    pub comments: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The step that declares an explicit provider.
    pub provider: Option<usize>,
    /// Steps that declare resources.
    pub depends_on: Vec<usize>,
    /// Pulumi property paths. Like `protect`, only for a resource.
    pub ignore_changes: Vec<String>,
    pub protect: bool,
}

/// A property of a step or of an object, and its value.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    /// An index into the parent's properties.
    pub property: usize,
    pub value: Value,
    pub comments: Vec<String>,
}

/// An output of the stack.
#[derive(Clone, Debug, PartialEq)]
pub struct Export {
    /// Unique, and an identifier, such as [`Variables`] gives in camelCase.
    pub key: String,
    /// A dynamic value. Only here may it refer to an object, or to a whole step.
    pub value: Value,
    pub comments: Vec<String>,
}

/// Where the type is `Any`, a value is dynamic: any of these but `Object`, and what it holds is dynamic too.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Only in a dynamic value. An input that is null is left out.
    Null,
    Bool(bool),
    /// Finite, and a whole number of 32 bits where the type is `Integer`.
    Number(f64),
    String(String),
    List(Vec<Value>),
    /// Its keys are data, distinct and never renamed.
    Map(Vec<(String, Value)>),
    /// Of a nested type.
    Object(Vec<Input>),
    /// An index into [`Program::config`], of the wanted type.
    Config(usize),
    /// Of the wanted type, but that an integer and a number may stand for each other.
    Reference(Reference),
    /// The text of its parts, which are strings, or config values and references that are numbers.
    Template(Vec<Value>),
    /// The JSON text of a dynamic value.
    Json(Box<Value>),
    /// The text of the file at this path.
    File(String),
    /// The Base64 of a string's UTF-8, or of a `File`'s bytes.
    Base64(Box<Value>),
}

/// A part of what a step gives.
#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub step: usize,
    pub path: Vec<Access>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Access {
    /// A resource's Pulumi ID, which is then the whole path.
    Id,
    /// An index into the properties of the step's target, or of the nested type that the path has reached.
    Property(usize),
    Index(usize),
    Key(String),
}

impl Step {
    /// A step in the first package, with no options.
    pub fn new(target: Parent, name: &str, inputs: Vec<Input>) -> Self {
        let (name, logical_name) = (name.to_owned(), name.to_owned());
        Self { package: 0, target, name, logical_name, inputs, options: Options::default(), comments: Vec::new() }
    }

    pub fn is_call(&self) -> bool {
        matches!(self.target, Parent::Function(_))
    }
}

impl Input {
    pub fn new(property: usize, value: Value) -> Self {
        Self { property, value, comments: Vec::new() }
    }
}

impl Value {
    /// Whether `test` holds for this value or for any inside it.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::List(values) | Self::Template(values) => values.iter().any(|value| value.any(test)),
                Self::Map(entries) => entries.iter().any(|(_, value)| value.any(test)),
                Self::Object(inputs) => inputs.iter().any(|input| input.value.any(test)),
                Self::Json(value) | Self::Base64(value) => value.any(test),
                Self::Null | Self::Bool(_) | Self::Number(_) | Self::String(_) => false,
                Self::Config(_) | Self::Reference(_) | Self::File(_) => false,
            }
    }
}

impl Program {
    /// The values of all inputs and exports.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        let inputs = self.steps.iter().flat_map(|step| &step.inputs).map(|input| &input.value);
        inputs.chain(self.exports.iter().map(|export| &export.value))
    }
}
