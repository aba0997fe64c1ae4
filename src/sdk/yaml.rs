//! Prints a program in Pulumi YAML: the `config`, `variables`, `resources` and `outputs` of a project file.

use std::fmt::Write;

use super::print::{self, Layout};
use crate::model::program::{Access, Bound, Case, Config, Input, Program, Reference, Slot, Step, Value, Variables};
use crate::model::{Package, Parent, Type};

const LAYOUT: Layout = Layout { indent: "  ", comment: "#" };
/// Words that some version of YAML reads as other than a string.
const WORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];

/// A YAML string, quoted unless it is a plain word.
pub fn scalar(text: &str) -> String {
    let plain = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-./:".contains(c))
        && !text.ends_with(':')
        && !WORDS.iter().any(|word| word.eq_ignore_ascii_case(text));
    if plain { text.to_owned() } else { print::string(text) }
}

pub fn print(program: &Program, packages: &[&Package]) -> String {
    let bound = Bound { program, packages };
    let mut variables = Variables::new(Case::Camel, |name| name == "pulumi");
    program.config.iter().for_each(|config| _ = variables.take(&config.key));
    let steps = variables.of_steps(bound);
    let has_builtin_key =
        |value: &Value| matches!(value, Value::Map(entries) if entries.iter().any(|(key, _)| is_builtin(key)));
    let empty = program.values().any(|value| value.any(&has_builtin_key)).then(|| variables.claim("empty", "text"));
    let printer = Printer { bound, steps, empty };

    let named = || program.steps.iter().zip(&printer.steps);
    let step = |(step, name): (&'_ Step, &String)| (step.comments.clone(), scalar(name), printer.step(step, name));
    let empty = printer.empty.iter().map(|name| entry(name, Node::text("")));
    let exports = program
        .exports
        .iter()
        .map(|it| (it.comments.clone(), scalar(&it.key), printer.value(&it.value, Slot::DYNAMIC)));
    let sections: [(&str, Vec<Entry>); 4] = [
        ("config", program.config.iter().map(config).collect()),
        ("variables", empty.chain(named().filter(|(step, _)| step.is_call()).map(step)).collect()),
        ("resources", named().filter(|(step, _)| !step.is_call()).map(step).collect()),
        ("outputs", exports.collect()),
    ];
    let sections = sections.into_iter().filter(|(_, entries)| !entries.is_empty()).map(|(title, entries)| {
        let mut out = format!("{title}:");
        Node::Map(entries).write(&mut out, 1, false);
        out
    });
    print::paragraphs(sections) + "\n"
}

/// Comments, a key as it is written, and a value.
type Entry = (Vec<String>, String, Node);

enum Node {
    /// As it is written.
    Scalar(String),
    /// Text of several lines.
    Lines(String),
    List(Vec<Node>),
    Map(Vec<Entry>),
}

fn entry(key: &str, value: Node) -> Entry {
    (Vec::new(), scalar(key), value)
}

impl Node {
    /// A string in which Pulumi will look for `${`.
    fn text(text: &str) -> Self {
        let suits_block =
            print::suits_raw_string(text) && !text.starts_with(char::is_whitespace) && !text.ends_with("\n\n");
        if suits_block && !text.ends_with([' ', '\t']) {
            Self::Lines(text.to_owned())
        } else {
            Self::Scalar(scalar(text))
        }
    }

    fn call(function: &str, argument: Self) -> Self {
        Self::Map(vec![entry(function, argument)])
    }

    /// Continues a line that ends in `key:`, or in `-` if `in_list`. What it holds is indented to `depth`.
    fn write(&self, out: &mut String, depth: usize, in_list: bool) {
        let indent = LAYOUT.indent.repeat(depth);
        let start = |at: usize| if at == 0 && in_list { [" ", ""] } else { ["\n", &indent] };
        match self {
            Self::Scalar(text) => out.extend([" ", text]),
            Self::Lines(text) => {
                out.push_str(if text.ends_with('\n') { " |" } else { " |-" });
                text.lines().for_each(|line| out.extend(["\n", if line.is_empty() { "" } else { &indent }, line]));
            }
            Self::List(items) if items.is_empty() => out.push_str(" []"),
            Self::Map(entries) if entries.is_empty() => out.push_str(" {}"),
            Self::List(items) => {
                for (at, item) in items.iter().enumerate() {
                    out.extend(start(at).into_iter().chain(["-"]));
                    item.write(out, depth + 1, true);
                }
            }
            Self::Map(entries) => {
                for (at, (comments, key, value)) in entries.iter().enumerate() {
                    out.extend(start(at));
                    out.push_str(&LAYOUT.comments(comments, depth));
                    // YAML takes a long key only in its explicit form.
                    if key.len() > 1000 {
                        out.extend(["? ", key, "\n", &indent, ":"])
                    } else {
                        out.extend([key, ":"])
                    }
                    value.write(out, depth + 1, false);
                }
            }
        }
    }
}

/// A project file has no type for a fraction, a map or a dynamic value, and takes those as the stack has them.
fn config(config: &Config) -> Entry {
    fn typed(ty: &Type) -> Option<Vec<Entry>> {
        let named = |name| entry("type", Node::text(name));
        match ty {
            Type::Bool => Some(vec![named("boolean")]),
            Type::Integer => Some(vec![named("integer")]),
            Type::String => Some(vec![named("string")]),
            Type::List(element) => Some(vec![named("array"), entry("items", Node::Map(typed(element)?))]),
            Type::Number | Type::Any | Type::Map(_) | Type::Object(_) => None,
        }
    }
    // A secret list is stored as its JSON text, which the CLI would refuse for an array.
    let is_text = config.secret && matches!(config.ty, Type::List(_));
    let mut entries = typed(&config.ty).filter(|_| !is_text).unwrap_or_default();
    entries.extend(config.secret.then(|| entry("secret", Node::Scalar("true".to_owned()))));
    (config.comments.clone(), scalar(&config.key), Node::Map(entries))
}

/// Whether Pulumi would take a map with this key for a call.
fn is_builtin(key: &str) -> bool {
    key.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("fn::"))
}

/// Text in which Pulumi finds nothing to interpolate, whatever follows it if it is `continued`.
fn literal(text: &str, continued: bool) -> String {
    let is_special = text.contains("${") || text.contains("$$") || (continued && text.ends_with('$'));
    if is_special { text.replace('$', "$$") } else { text.to_owned() }
}

struct Printer<'a> {
    bound: Bound<'a>,
    steps: Vec<String>,
    /// The variable that holds an empty string. Put before a key, it keeps that from being read as a call.
    empty: Option<String>,
}

impl Printer<'_> {
    fn step(&self, step: &Step, variable: &str) -> Node {
        let token = Node::text(&self.bound.token(step).text);
        let mut entries = vec![entry(if step.is_call() { "function" } else { "type" }, token)];
        if !step.is_call() && step.logical_name != variable {
            entries.push(entry("name", Node::Scalar(scalar(&literal(&step.logical_name, false)))));
        }
        if !step.inputs.is_empty() {
            let inputs = self.inputs(step.package, step.target, &step.inputs);
            entries.push(entry(if step.is_call() { "arguments" } else { "properties" }, inputs));
        }
        let of_step = |&step: &usize| Node::Scalar(format!("${{{}}}", self.steps[step]));
        let list = |key, items: Vec<Node>| (!items.is_empty()).then(|| entry(key, Node::List(items)));
        let options = [
            step.options.provider.as_ref().map(|provider| entry("provider", of_step(provider))),
            list("dependsOn", step.options.depends_on.iter().map(of_step).collect()),
            list(
                "ignoreChanges",
                step.options.ignore_changes.iter().map(|path| Node::text(&literal(path, false))).collect(),
            ),
            step.options.protect.then(|| entry("protect", Node::Scalar("true".to_owned()))),
        ];
        let options: Vec<_> = options.into_iter().flatten().collect();
        if !options.is_empty() {
            entries.push(entry("options", Node::Map(options)));
        }
        if step.is_call() { Node::call("fn::invoke", Node::Map(entries)) } else { Node::Map(entries) }
    }

    fn inputs(&self, package: usize, parent: Parent, inputs: &[Input]) -> Node {
        let input = |input: &Input| {
            let (property, slot) = self.bound.slot(package, parent, input);
            (input.comments.clone(), scalar(&property.name), self.value(&input.value, slot))
        };
        Node::Map(inputs.iter().map(input).collect())
    }

    fn value(&self, value: &Value, slot: Slot) -> Node {
        match value {
            Value::Null => Node::Scalar("null".to_owned()),
            Value::Bool(value) => Node::Scalar(value.to_string()),
            Value::Number(value) => Node::Scalar(print::number(*value)),
            Value::String(text) => Node::text(&literal(text, false)),
            Value::List(items) => Node::List(items.iter().map(|item| self.value(item, slot.element())).collect()),
            Value::Map(entries) => Node::Map(
                entries.iter().map(|(key, value)| entry(&self.key(key), self.value(value, slot.element()))).collect(),
            ),
            Value::Object(inputs) => self.inputs(slot.package, slot.parent(), inputs),
            Value::Config(_) | Value::Reference(_) => self.template(std::slice::from_ref(value)),
            Value::Template(parts) => match &parts[..] {
                [part] if self.is_number(part) => Node::call("fn::toJSON", self.template(parts)),
                _ => self.template(parts),
            },
            Value::Json(value) => Node::call("fn::toJSON", self.value(value, Slot::DYNAMIC)),
            Value::File(path) => Node::call("fn::readFile", Node::text(&literal(path, false))),
            Value::Base64(value) => Node::call("fn::toBase64", self.value(value, Slot::TEXT)),
        }
    }

    /// A number that stands alone in a string stays a number. Its JSON is its text.
    fn is_number(&self, part: &Value) -> bool {
        matches!(self.bound.type_of_part(part), Type::Integer | Type::Number)
    }

    fn key(&self, key: &str) -> String {
        match &self.empty {
            Some(empty) if is_builtin(key) => format!("${{{empty}}}{}", literal(key, false)),
            _ => literal(key, false),
        }
    }

    /// Text and names go into one string. A call cannot, and is joined to what stands beside it. Nor can a number,
    /// since from a million on it would get an exponent.
    fn template(&self, parts: &[Value]) -> Node {
        let is_inline = |part: &Value| {
            matches!(part, Value::String(_) | Value::Config(_) | Value::Reference(_))
                && (parts.len() == 1 || !self.is_number(part))
        };
        let run = |run: &[Value]| match run {
            [part] if !is_inline(part) && self.is_number(part) => Node::call("fn::toJSON", self.template(run)),
            [call] if !is_inline(call) => self.value(call, Slot::TEXT),
            _ => {
                let text = print::template(run, |text| literal(text, true), |part| self.name(part));
                let is_plain =
                    text.starts_with('$') && text.chars().all(|c| c.is_ascii_alphanumeric() || "${}[]._-/".contains(c));
                if is_plain { Node::Scalar(text) } else { Node::text(&text) }
            }
        };
        let mut runs: Vec<_> = parts.chunk_by(|a, b| is_inline(a) && is_inline(b)).map(run).collect();
        match runs.len() {
            1 => runs.remove(0),
            _ => Node::call("fn::join", Node::List(vec![Node::text(""), Node::List(runs)])),
        }
    }

    fn name(&self, value: &Value) -> String {
        match value {
            Value::Config(at) => format!("${{{}}}", self.bound.program.config[*at].key),
            Value::Reference(reference) => format!("${{{}}}", self.path(reference)),
            Value::Null
            | Value::Bool(_)
            | Value::Number(_)
            | Value::String(_)
            | Value::List(_)
            | Value::Map(_)
            | Value::Object(_)
            | Value::Template(_)
            | Value::Json(_)
            | Value::File(_)
            | Value::Base64(_) => unreachable!("only config values and references have names"),
        }
    }

    fn path(&self, reference: &Reference) -> String {
        let mut out = self.steps[reference.step].clone();
        for hop in self.bound.hops(reference) {
            let _ = match (hop.access, hop.property) {
                (Access::Index(index), _) => write!(out, "[{index}]"),
                (Access::Key(key), _) => write!(out, "[\"{}\"]", key.replace('"', "\\\"")),
                (_, property) => write!(out, ".{}", property.map_or("id", |property| &property.name)),
            };
        }
        out
    }
}
