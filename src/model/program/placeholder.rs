//! The example of a resource or function for which upstream has none: its required inputs, with sample values.

use std::sync::LazyLock;

use heck::ToSnakeCase;
use regex::Regex;

use super::{Input, Program, Step, Value};
use crate::model::{Package, Parent, Property, Type};

/// Last words of inputs whose value must come from something that already exists.
pub const REFERENCES: [&str; 9] = ["id", "ids", "arn", "arns", "uuid", "pem", "key", "path", "file"];

/// Values that most providers accept, by the last word of an input's name.
const USUAL_VALUES: [(&str, &str); 14] = [
    ("algorithm", "RSA"),
    ("cidr", "10.0.0.0/16"),
    ("content", "example"),
    ("description", "example"),
    ("domain", "example.com"),
    ("duration", "30s"),
    ("email", "user@example.com"),
    ("filename", "example.txt"),
    ("hostname", "example.com"),
    ("length", "16"),
    ("name", "example"),
    ("port", "8080"),
    ("title", "example"),
    ("url", "https://example.com"),
];

/// The first of the values that a description lists as the valid ones.
static LISTED_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i)(?:(?:valid|supported|possible|allowed|accepted) (?:values|options)|one of)[^.`"']{0,30}[`"']+([a-z0-9][a-z0-9_.:/-]{0,40})[`"']"#)
        .expect("the pattern is a constant")
});

pub struct Placeholder {
    pub program: Program,
    /// Grows with the number of values and with the doubt about each.
    pub cost: i32,
}

impl Placeholder {
    pub fn new(package: &Package, target: Parent) -> Self {
        let mut sampler = Sampler { package, guessed: false, cost: 0 };
        let mut step = Step::new(target, "example", sampler.inputs(target));
        step.comments
            .extend(sampler.guessed.then(|| "The values are placeholders: replace them with your own.".to_owned()));
        Self { program: Program { steps: vec![step], ..Program::default() }, cost: sampler.cost }
    }
}

/// Whether an input's Terraform name says that its value must come from something that already exists.
pub fn refers(name: &str) -> bool {
    let (subject, last) = name.rsplit_once('_').unwrap_or(("", name));
    REFERENCES.contains(&last) || (last == "name" && !matches!(subject, "" | "display"))
}

/// Whether it is an optional input that stands in for others, of which a provider mostly wants one, and is easy to fill.
fn is_alternative(property: &Property) -> bool {
    let is_easy = USUAL_VALUES.iter().any(|(word, _)| *word == property.name && *word != "name");
    is_easy && property.input && !property.required_input && property.deprecation.is_none() && {
        let doc = property.doc.spelled(|mention| mention.name().to_owned()).to_lowercase();
        doc.contains("conflicts with") || doc.contains("exactly one of")
    }
}

struct Sampler<'a> {
    package: &'a Package,
    /// Whether some value is a mere placeholder.
    guessed: bool,
    cost: i32,
}

impl Sampler<'_> {
    fn inputs(&mut self, parent: Parent) -> Vec<Input> {
        let package = self.package;
        let properties = || package.properties(parent).iter().enumerate();
        let is_required = |property: &Property| {
            let in_type = matches!(parent, Parent::Type(id) if package[id].requires(property));
            property.input && property.must_be_given(property.required_input || in_type)
        };
        let alternative = properties().find(|(_, property)| !is_required(property) && is_alternative(property));
        let chosen = properties().filter(|(_, property)| is_required(property)).chain(alternative);
        chosen.map(|(at, property)| Input::new(at, self.value(property, &property.ty))).collect()
    }

    fn value(&mut self, property: &Property, ty: &Type) -> Value {
        let value = match ty {
            Type::List(element) => Value::List(vec![self.value(property, element)]),
            Type::Map(element) => Value::Map(vec![("example".to_owned(), self.value(property, element))]),
            Type::Object(id) => Value::Object(self.inputs(Parent::Type(*id))),
            _ => return self.scalar(property, ty),
        };
        self.cost = self.cost.saturating_add(1);
        value
    }

    fn scalar(&mut self, property: &Property, ty: &Type) -> Value {
        let name = property.name.to_snake_case();
        let refers = refers(&name);
        let usual =
            USUAL_VALUES.iter().find(|(word, _)| name.rsplit('_').next() == Some(word)).map(|(_, value)| *value);
        let doc = property.doc.spelled(|mention| mention.name().to_owned());
        let listed = LISTED_VALUE.captures(&doc).and_then(|found| found.get(1)).map(|value| value.as_str());
        let known = listed.or(usual.filter(|_| !refers));
        let (known, placeholder) = match ty {
            Type::Bool => (Some(Value::Bool(true)), Value::Null),
            Type::Integer | Type::Number => (
                known.and_then(|value| value.parse::<i32>().ok()).map(|it| Value::Number(it.into())),
                Value::Number(1.0),
            ),
            Type::Any => (None, Value::Map(Vec::new())),
            _ => (known.map(|value| Value::String(value.to_owned())), Value::String("example".to_owned())),
        };
        self.cost = self.cost.saturating_add(match (&known, refers) {
            (Some(_), _) => 1,
            (None, false) => 5,
            (None, true) => 12,
        });
        self.guessed |= known.is_none();
        known.unwrap_or(placeholder)
    }
}
