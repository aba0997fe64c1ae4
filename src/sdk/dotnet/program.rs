//! Prints a program in C#.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::Dotnet;
use super::names::escaped;
use super::types::{Form, Place, is_collection, is_value_type};
use crate::model::program::{Access, Bound, Case, Config, Input, Program, Reference, Slot, Step, Value, Variables};
use crate::model::{Parent, Type};
use crate::sdk::print::{self, Layout, string};

const LAYOUT: Layout = Layout { indent: "    ", comment: "//" };
/// What the program itself uses, and the words that are keywords in some places.
const IN_USE: [&str; 8] = ["config", "it", "args", "await", "var", "from", "with", "global"];
const GENERIC: &str = "System.Collections.Generic";
const IMMUTABLE: &str = "System.Collections.Immutable";

/// `sdks` are those of the program's packages.
pub(super) fn print(program: &Program, sdks: &[&Dotnet]) -> String {
    let packages: Vec<_> = sdks.iter().map(|sdk| sdk.package).collect();
    let bound = Bound { program, packages: &packages };
    let mut variables = Variables::new(Case::Camel, |name| escaped(name) != name || IN_USE.contains(&name));
    let (config, steps) = (variables.of_config(program), variables.of_steps(bound));
    let printer = Printer { bound, sdks, config, steps, namespaces: RefCell::new(BTreeSet::from(["Pulumi"])) };

    let mut config: Vec<_> =
        program.config.iter().zip(&printer.config).map(|(it, name)| printer.config_value(it, name)).collect();
    if !config.is_empty() {
        config.insert(0, "    var config = new Config();".to_owned());
    }
    let steps: Vec<_> = program.steps.iter().zip(&printer.steps).map(|(step, name)| printer.step(step, name)).collect();
    let exports = program.exports.iter().map(|export| {
        format!(
            "{}[{}] = {}",
            LAYOUT.comments(&export.comments, 2),
            string(&export.key),
            printer.dynamic(&export.value, 2)
        )
    });
    let exports: Vec<_> = exports.collect();
    let exports = (!exports.is_empty()).then(|| format!("    return {};", braces(&printer.dictionary(), &exports, 1)));

    let body = print::paragraphs([config.join("\n")].into_iter().chain(steps).chain(exports));
    let mut namespaces = Vec::from_iter(printer.namespaces.take());
    namespaces.sort_by_key(|namespace| !namespace.starts_with("System"));
    let usings: String = namespaces.iter().map(|namespace| format!("using {namespace};\n")).collect();
    format!("{usings}\nreturn await Deployment.RunAsync(() =>\n{{\n{body}\n}});\n")
}

/// `start` and an initializer with a line for each entry.
fn braces(start: &str, entries: &[String], depth: usize) -> String {
    match entries {
        [] if start.ends_with(')') => start.to_owned(),
        [] if start.ends_with(']') => format!("{start} {{ }}"),
        [] => format!("{start}()"),
        _ => LAYOUT.block(&format!("{start}\n{}{{", LAYOUT.indent.repeat(depth)), entries, "}", depth),
    }
}

/// As `braces`, but on one line if that is short.
fn short_braces(start: &str, entries: &[String], depth: usize) -> String {
    if !entries.is_empty() && print::is_short(entries) {
        format!("{start} {{ {} }}", entries.join(", "))
    } else {
        braces(start, entries, depth)
    }
}

struct Printer<'a> {
    bound: Bound<'a>,
    sdks: &'a [&'a Dotnet<'a>],
    config: Vec<String>,
    steps: Vec<String>,
    /// Those that the code printed so far needs.
    namespaces: RefCell<BTreeSet<&'static str>>,
}

impl Printer<'_> {
    /// `code`, which needs `namespace`.
    fn using<T>(&self, namespace: &'static str, code: T) -> T {
        self.namespaces.borrow_mut().insert(namespace);
        code
    }

    fn dictionary(&self) -> String {
        self.using(GENERIC, "new Dictionary<string, object?>".to_owned())
    }

    /// The type of a value, as an input of `form` has it.
    fn type_name(&self, slot: Slot, form: Form) -> String {
        let sdk = self.sdks[slot.package];
        let module = slot.ty.object().map(|id| &sdk.package[id].token.module);
        let qualifier = module.map(|module| format!("{}.Inputs.", sdk.folder(module).namespace)).unwrap_or_default();
        let name = sdk.value_type(slot.ty, Place { form, qualifier: &qualifier });
        if is_collection(slot.ty) { self.using(IMMUTABLE, name) } else { name }
    }

    fn config_value(&self, config: &Config, name: &str) -> String {
        let kind = match &config.ty {
            Type::String => String::new(),
            Type::Bool => "Boolean".to_owned(),
            Type::Integer => "Int32".to_owned(),
            Type::Number => "Double".to_owned(),
            ty @ (Type::Any | Type::List(_) | Type::Map(_) | Type::Object(_)) => {
                format!("Object<{}>", self.type_name(Slot { ty, ..Slot::DYNAMIC }, Form::Args))
            }
        };
        let (comments, secret) = (LAYOUT.comments(&config.comments, 1), if config.secret { "Secret" } else { "" });
        format!("    {comments}var {name} = config.Require{secret}{kind}({});", string(&config.key))
    }

    fn step(&self, step: &Step, variable: &str) -> String {
        let class = self.sdks[step.package].path_of(step.target);
        let form = if step.is_call() { Form::Invoke } else { Form::Args };
        let options = self.options(step);
        let mut arguments = Vec::from_iter((!step.is_call()).then(|| string(&step.logical_name)));
        if !step.inputs.is_empty() || (options.is_some() && (!step.is_call() || self.bound.takes_inputs(step))) {
            arguments.push(self.object("new()", step.package, step.target, &step.inputs, form, 1));
        }
        arguments.extend(options);
        let start = if step.is_call() { format!("{class}.Invoke") } else { format!("new {class}") };
        format!("    {}var {variable} = {start}({});", LAYOUT.comments(&step.comments, 1), arguments.join(", "))
    }

    fn options(&self, step: &Step) -> Option<String> {
        let options = &step.options;
        let list = |key, items: Vec<String>| (!items.is_empty()).then(|| short_braces(key, &items, 2));
        let entries = [
            options.provider.map(|provider| format!("Provider = {}", self.steps[provider])),
            list("DependsOn =", options.depends_on.iter().map(|&step| self.steps[step].clone()).collect()),
            list("IgnoreChanges =", options.ignore_changes.iter().map(|path| string(path)).collect()),
            options.protect.then(|| "Protect = true".to_owned()),
        ];
        let entries: Vec<_> = entries.into_iter().flatten().collect();
        let class = if step.is_call() { "new InvokeOutputOptions" } else { "new CustomResourceOptions" };
        (!entries.is_empty()).then(|| short_braces(class, &entries, 1))
    }

    fn object(
        &self,
        start: &str,
        package: usize,
        parent: Parent,
        inputs: &[Input],
        form: Form,
        depth: usize,
    ) -> String {
        let members = self.sdks[package].names.members(parent);
        let entry = |input: &Input| {
            let slot = self.bound.slot(package, parent, input).1;
            let value = match (&input.value, is_collection(slot.ty)) {
                (value @ (Value::List(_) | Value::Map(_)), true) => {
                    self.collection("new()", value, slot, form, depth + 1)
                }
                (value, _) => self.value(value, slot, form, depth + 1),
            };
            format!("{}{} = {value}", LAYOUT.comments(&input.comments, depth + 1), escaped(&members[input.property]))
        };
        braces(start, &inputs.iter().map(entry).collect::<Vec<_>>(), depth)
    }

    /// A list or map whose elements fill `slot.element()`.
    fn collection(&self, start: &str, value: &Value, slot: Slot, form: Form, depth: usize) -> String {
        let element = |value: &Value| match (slot.ty, slot.element().ty) {
            (Type::Any, _) => self.dynamic(value, depth + 1),
            // An element that is an `object` could be meant for either of the list's `Add` methods.
            (Type::List(_), Type::Any) if *value == Value::Null => {
                "(Input<object>)Output.Create(default(object)!)".to_owned()
            }
            (Type::List(_), Type::Any) => {
                format!("(Input<object>)Output.Create<object>({})", self.dynamic(value, depth + 1))
            }
            _ => self.value(value, slot.element(), form, depth + 1),
        };
        match value {
            Value::List(items) => short_braces(start, &items.iter().map(element).collect::<Vec<_>>(), depth),
            Value::Map(entries) => {
                let entries: Vec<_> =
                    entries.iter().map(|(key, value)| format!("[{}] = {}", string(key), element(value))).collect();
                braces(start, &entries, depth)
            }
            Value::Null
            | Value::Bool(_)
            | Value::Number(_)
            | Value::String(_)
            | Value::Object(_)
            | Value::Config(_)
            | Value::Reference(_)
            | Value::Template(_)
            | Value::Json(_)
            | Value::File(_)
            | Value::Base64(_) => unreachable!("only lists and maps are collections"),
        }
    }

    fn dynamic(&self, value: &Value, depth: usize) -> String {
        self.value(value, Slot::DYNAMIC, Form::Args, depth)
    }

    fn value(&self, value: &Value, slot: Slot, form: Form, depth: usize) -> String {
        let is_output = || self.bound.is_output(value);
        match value {
            Value::Null => "null".to_owned(),
            Value::Bool(value) => value.to_string(),
            // Pulumi sends no integer wider than an `int`.
            Value::Number(value) if value.abs() > f64::from(i32::MAX) => print::number(*value) + "d",
            Value::Number(value) => print::number(*value),
            Value::String(text) if print::suits_raw_string(text) => format!("@\"{}\"", text.replace('"', "\"\"")),
            Value::String(text) => string(text),
            Value::List(_) | Value::Map(_) => {
                let start = match (value, slot.ty) {
                    (_, Type::List(_)) => format!("new InputList<{}>", self.type_name(slot.element(), form)),
                    (_, Type::Map(_)) => format!("new InputMap<{}>", self.type_name(slot.element(), form)),
                    (Value::List(_), _) => "new object?[]".to_owned(),
                    _ => self.dictionary(),
                };
                self.collection(&start, value, slot, form, depth)
            }
            Value::Object(inputs) => self.object(
                &format!("new {}", self.type_name(slot, form)),
                slot.package,
                slot.parent(),
                inputs,
                form,
                depth,
            ),
            Value::Config(at) => self.config[*at].clone(),
            Value::Reference(reference) => self.reference(reference, slot),
            Value::Template(parts) => {
                let hole = |part| format!("{{{}}}", self.dynamic(part, depth));
                let doubled = |text: &str| text.replace('{', "{{").replace('}', "}}");
                let text = if print::suits_raw_template(parts, doubled) {
                    format!("$@\"{}\"", print::template(parts, |text| doubled(text).replace('"', "\"\""), hole))
                } else {
                    format!("$\"{}\"", print::template(parts, |text| print::string_content(&doubled(text)), hole))
                };
                if is_output() { format!("Output.Format({text})") } else { text }
            }
            Value::Json(inner) if is_output() => {
                format!("Output.JsonSerialize(Output.Create<object?>({}))", self.dynamic(inner, depth))
            }
            Value::Json(inner) => self.using(
                "System.Text.Json",
                format!("JsonSerializer.Serialize<object?>({})", self.dynamic(inner, depth)),
            ),
            Value::File(path) => self.using("System.IO", format!("File.ReadAllText({})", string(path))),
            Value::Base64(inner) => {
                let encoded = |bytes: String| self.using("System", format!("Convert.ToBase64String({bytes})"));
                let bytes = |text: &str| self.using("System.Text", format!("Encoding.UTF8.GetBytes({text})"));
                match (&**inner, self.value(inner, Slot::TEXT, form, depth)) {
                    (Value::File(path), _) => encoded(format!("File.ReadAllBytes({})", string(path))),
                    (_, text) if is_output() => format!("{text}.Apply(it => {})", encoded(bytes("it"))),
                    (_, text) => encoded(bytes(&text)),
                }
            }
        }
    }

    /// No input takes an Output of a nullable type, so what may be absent is asserted or given its default.
    fn reference(&self, reference: &Reference, slot: Slot) -> String {
        let step = &self.bound.program.steps[reference.step];
        let hops = self.bound.hops(reference);
        let (mut out, mut inner) = (self.steps[reference.step].clone(), "it".to_owned());
        for (at, hop) in hops.iter().enumerate() {
            let access = match hop.access {
                Access::Id => ".Id".to_owned(),
                Access::Property(at) => {
                    format!(".{}", escaped(&self.sdks[step.package].names.members(hop.parent)[*at]))
                }
                Access::Index(index) => format!("[{index}]"),
                Access::Key(key) => format!("[{}]", string(key)),
            };
            if at == 0 && !step.is_call() { &mut out } else { &mut inner }.push_str(&access);
            if hop.optional && !matches!(hop.ty, Type::List(_)) && (at + 1 < hops.len() || *slot.ty != Type::Any) {
                inner.push_str(if is_value_type(hop.ty) { ".GetValueOrDefault()" } else { "!" });
            }
        }
        match (hops.last().map(|hop| hop.ty), slot.ty) {
            (Some(Type::Number), Type::Integer) => inner.insert_str(0, "(int)"),
            (Some(Type::Integer), Type::Number) => inner.insert_str(0, "(double)"),
            _ => {}
        }
        match inner.as_str() {
            "it" => out,
            _ => format!("{out}.Apply(it => {inner})"),
        }
    }
}

impl Dotnet<'_> {
    /// The full name of a step's class.
    fn path_of(&self, target: Parent) -> String {
        let class = match target {
            Parent::Resource(at) => &self.names.resources[at],
            Parent::Function(at) => &self.names.functions[at],
            Parent::Provider | Parent::Config | Parent::Type(_) => "Provider",
        };
        format!("{}.{class}", self.folder(&self.package.token(target).module).namespace)
    }
}
