//! How Java spells a type, and how the runtime is told one that Java erases.

use super::Java;
use super::names::{Class, Form};
use crate::model::{Parent, Type};

pub const OUTPUT: &str = "com.pulumi.core.Output";
pub const OPTIONAL: &str = "java.util.Optional";

const STRING: Class = Class { package: "java.lang", name: "String" };
const TYPE_SHAPE: Class = Class { package: "com.pulumi.core", name: "TypeShape" };

/// Writes a class where it is used: in full, or by a name that is imported.
pub type Refer<'a> = &'a dyn Fn(Class) -> String;

/// `start<argument>`.
pub fn generic(start: &str, argument: &str) -> String {
    [start, "<", argument, ">"].concat()
}

/// The word for a primitive type in the names of the methods that read settings and variables.
pub fn reader(ty: &Type) -> Option<&'static str> {
    match ty {
        Type::Bool => Some("Boolean"),
        Type::Integer => Some("Integer"),
        Type::Number => Some("Double"),
        Type::String => Some(""),
        Type::Any | Type::List(_) | Type::Map(_) | Type::Object(_) => None,
    }
}

impl Java<'_> {
    /// The type without its arguments, and the type of its elements. `form` is that of the class which holds it.
    fn erased<'t>(&self, ty: &'t Type, form: Form) -> (Class<'_>, Option<&'t Type>) {
        let of_java = |name| (Class { name, ..STRING }, None);
        match ty {
            Type::Bool => of_java("Boolean"),
            Type::Integer => of_java("Integer"),
            Type::Number => of_java("Double"),
            Type::String => of_java("String"),
            Type::Any => of_java("Object"),
            Type::List(element) => (Class { package: "java.util", name: "List" }, Some(element)),
            Type::Map(element) => (Class { package: "java.util", name: "Map" }, Some(element)),
            Type::Object(id) => {
                let form = match form {
                    Form::Args | Form::State => Form::Args,
                    Form::Main | Form::Output => Form::Output,
                    Form::Plain => Form::Plain,
                };
                (self.names.class(Parent::Type(*id), form), None)
            }
        }
    }

    pub(super) fn type_name(&self, ty: &Type, form: Form, refer: Refer) -> String {
        let (class, element) = self.erased(ty, form);
        let mut name = refer(class);
        if let Some(element) = element {
            let key = if matches!(ty, Type::Map(_)) { refer(STRING) + ", " } else { String::new() };
            name.extend(["<", &key, &self.type_name(element, form, refer), ">"]);
        }
        name
    }

    /// An expression for the `TypeShape` of a setting.
    pub(super) fn type_shape(&self, ty: &Type, refer: Refer) -> String {
        let (class, element) = self.erased(ty, Form::Output);
        let (shape, class) = (refer(TYPE_SHAPE), refer(class));
        let Some(element) = element else { return format!("{shape}.of({class}.class)") };
        let key = matches!(ty, Type::Map(_)).then(|| format!("{}.class", refer(STRING)));
        if let (element, None) = self.erased(element, Form::Output) {
            return match key {
                Some(key) => format!("{shape}.map({key}, {}.class)", refer(element)),
                None => format!("{shape}.list({}.class)", refer(element)),
            };
        }
        let parameters = key.into_iter().chain([self.type_shape(element, refer)]);
        let parameters: String = parameters.map(|it| format!(".addParameter({it})")).collect();
        format!("{shape}.<{}>builder({class}.class){parameters}.build()", self.type_name(ty, Form::Output, refer))
    }

    /// The `refs` and `tree` of an `@Export`: each class once, and the type in prefix form, as indexes of those.
    pub(super) fn export(&self, ty: &Type, optional: bool, refer: Refer) -> (String, String) {
        let mut classes = Vec::new();
        let mut index = |class: String| {
            classes.iter().position(|known| *known == class).unwrap_or_else(|| {
                classes.push(class);
                classes.len() - 1
            })
        };
        let mut tree = if optional { format!("[{},", index(OPTIONAL.to_owned())) } else { String::new() };
        let (mut ty, mut depth) = (ty, usize::from(optional));
        while let (class, Some(element)) = self.erased(ty, Form::Output) {
            tree.push_str(&format!("[{},", index(refer(class))));
            if matches!(ty, Type::Map(_)) {
                tree.push_str(&format!("{},", index(refer(STRING))));
            }
            (ty, depth) = (element, depth + 1);
        }
        let last = index(refer(self.erased(ty, Form::Output).0));
        let tree = if depth == 0 { format!("[{last}]") } else { format!("{tree}{last}{}", "]".repeat(depth)) };
        (classes.join(".class, ") + ".class", tree)
    }
}
