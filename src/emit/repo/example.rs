//! The example that a new project starts with: one resource, and values for its required inputs.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::LazyLock;

use heck::ToSnakeCase;
use regex::Regex;
use serde::Serialize;

use super::escape;
use crate::model::{Package, Property, Resource, Token, Type};

/// Last words of inputs whose value must come from something that already exists.
const REFERENCES: [&str; 9] = ["id", "ids", "arn", "arns", "uuid", "pem", "key", "path", "file"];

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

#[derive(Serialize)]
pub struct Example {
    /// An index into the package's resources; none for a function.
    #[serde(skip)]
    pub resource: Option<usize>,
    function: bool,
    name: String,
    token: String,
    /// Lines of YAML.
    inputs: Vec<String>,
    /// Whether some value is a mere placeholder.
    guessed: bool,
}

impl Example {
    /// Takes the resource that is easiest to create and that most others build on, or else the simplest function.
    pub fn choose(package: &Package) -> Option<Self> {
        let demand = Demand::of(package);
        let resources = package.resources.iter().enumerate().max_by_key(|(_, resource)| {
            let worth = demand.for_resource(resource) - Inputs::of(package, &resource.properties).cost;
            // The fewer the inputs, the less likely a rule that the schema does not show, such as "one of these".
            let inputs = resource.properties.iter().filter(|property| property.input).count();
            (resource.deprecation.is_none(), worth, Reverse((inputs, resource.token.name.len(), &resource.token.text)))
        });
        if let Some((index, resource)) = resources {
            return Some(Self::new(package, Some(index), &resource.token, &resource.properties));
        }
        let functions = package.functions.iter();
        let function = functions.min_by_key(|f| (f.deprecation.is_some(), Inputs::of(package, &f.properties).cost))?;
        Some(Self::new(package, None, &function.token, &function.properties))
    }

    fn new(package: &Package, resource: Option<usize>, token: &Token, properties: &[Property]) -> Self {
        let Inputs { lines, guessed, .. } = Inputs::of(package, properties);
        let (function, name) = (resource.is_none(), token.name.clone());
        Self { resource, function, name, token: escape::yaml(&token.text), inputs: lines, guessed }
    }
}

/// How often resources name one another in their inputs, as `subnet_id` names a subnet.
struct Demand {
    mentions: HashMap<String, usize>,
    /// For each ending of a resource's name, how many resources have it.
    namesakes: HashMap<String, usize>,
}

impl Demand {
    fn of(package: &Package) -> Self {
        let mut demand = Self { mentions: HashMap::new(), namesakes: HashMap::new() };
        for resource in &package.resources {
            for field in resource.upstream.fields.iter().filter(|field| field.is_input()) {
                if let Some((subject, last)) = field.terraform_name.rsplit_once('_')
                    && (last == "name" || REFERENCES.contains(&last))
                {
                    *demand.mentions.entry(subject.to_owned()).or_default() += 1;
                }
            }
            endings(resource).for_each(|ending| *demand.namesakes.entry(ending.to_owned()).or_default() += 1);
        }
        demand
    }

    /// Two points for each doubling of the mentions.
    fn for_resource(&self, resource: &Resource) -> i32 {
        let shares = endings(resource).filter_map(|ending| Some(self.mentions.get(ending)? / self.namesakes[ending]));
        2 * (shares.max().unwrap_or(0) + 1).ilog2() as i32
    }
}

/// `networking_port` and `port` for `openstack_networking_port_v2`.
fn endings(resource: &Resource) -> impl Iterator<Item = &str> {
    let name = resource.upstream.terraform_name.as_str();
    let name =
        name.rsplit_once("_v").filter(|(_, version)| version.parse::<u8>().is_ok()).map_or(name, |(rest, _)| rest);
    name.match_indices('_').map(move |(at, _)| &name[at + 1..])
}

/// Whether it is an optional input that stands in for others, of which a provider mostly wants one, and is easy to fill.
fn is_alternative(property: &Property) -> bool {
    let is_easy = USUAL_VALUES.iter().any(|(word, _)| *word == property.name && *word != "name");
    is_easy && property.input && !property.required_input && property.deprecation.is_none() && {
        let doc = property.doc.spelled(|mention| mention.name().to_owned()).to_lowercase();
        doc.contains("conflicts with") || doc.contains("exactly one of")
    }
}

/// Required inputs with sample values.
#[derive(Default)]
struct Inputs {
    lines: Vec<String>,
    guessed: bool,
    /// Grows with the number of values and with the doubt about each.
    cost: i32,
}

impl Inputs {
    fn of(package: &Package, properties: &[Property]) -> Self {
        let mut inputs = Self::default();
        inputs.lines = inputs.object(package, properties);
        inputs
    }

    fn object(&mut self, package: &Package, properties: &[Property]) -> Vec<String> {
        let required = properties.iter().filter(|property| property.input && property.required_input);
        (required.chain(properties.iter().find(|property| is_alternative(property))))
            .flat_map(|property| self.entry(package, property, &escape::yaml(&property.name), &property.ty))
            .collect()
    }

    /// The lines of `key: value`, or of `- value` if the key is empty.
    fn entry(&mut self, package: &Package, property: &Property, key: &str, ty: &Type) -> Vec<String> {
        let label = if key.is_empty() { "-".to_owned() } else { format!("{key}:") };
        let mut nested = match ty {
            Type::List(element) => self.entry(package, property, "", element),
            Type::Map(element) => self.entry(package, property, "example", element),
            Type::Object(id) => self.object(package, &package[*id].properties),
            _ => return vec![format!("{label} {}", self.scalar(property, ty))],
        };
        self.cost = self.cost.saturating_add(1);
        if nested.is_empty() {
            return vec![format!("{label} {{}}")];
        }
        nested.iter_mut().for_each(|line| line.insert_str(0, "  "));
        if key.is_empty() {
            nested[0].replace_range(..1, "-");
        } else {
            nested.insert(0, label);
        }
        nested
    }

    fn scalar(&mut self, property: &Property, ty: &Type) -> String {
        let name = property.name.to_snake_case();
        let (subject, last) = name.rsplit_once('_').unwrap_or(("", &name));
        let refers = REFERENCES.contains(&last) || (last == "name" && !matches!(subject, "" | "display"));
        let usual = USUAL_VALUES.iter().find(|(word, _)| *word == last).map(|(_, value)| *value);
        let doc = property.doc.spelled(|mention| mention.name().to_owned());
        let listed = LISTED_VALUE.captures(&doc).and_then(|found| found.get(1)).map(|value| value.as_str());
        let known = listed.or(usual.filter(|_| !refers));
        let (known, placeholder) = match ty {
            Type::Bool => (Some("true".to_owned()), ""),
            Type::Integer | Type::Number => {
                (known.and_then(|value| value.parse::<u32>().ok()).map(|n| n.to_string()), "1")
            }
            Type::String => (known.map(escape::yaml), "example"),
            _ => (None, "{}"),
        };
        self.cost = self.cost.saturating_add(match (&known, refers) {
            (Some(_), _) => 1,
            (None, false) => 5,
            (None, true) => 12,
        });
        self.guessed |= known.is_none();
        known.unwrap_or_else(|| placeholder.to_owned())
    }
}
