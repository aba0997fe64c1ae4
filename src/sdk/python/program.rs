//! Prints a program in Python.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::Python;
use super::syntax::is_keyword;
use crate::model::program::{Access, Bound, Case, Config, Input, Program, Reference, Slot, Step, Value, Variables};
use crate::model::{Parent, Type};
use crate::sdk::print::{self, Layout, string};

const LAYOUT: Layout = Layout { indent: "    ", comment: "#" };
/// What the program itself uses.
const IN_USE: [&str; 8] = ["pulumi", "config", "json", "base64", "pathlib", "it", "int", "float"];
/// An Output has these itself, so it does not lift the attributes of those names.
#[rustfmt::skip]
const OUTPUT_MEMBERS: [&str; 14] = [
    "all", "apply", "concat", "format", "from_input", "future", "get", "is_known", "is_secret", "json_dumps",
    "json_loads", "resources", "secret", "unsecret",
];

/// `sdks` are those of the program's packages.
pub(super) fn print(program: &Program, sdks: &[&Python]) -> String {
    let packages: Vec<_> = sdks.iter().map(|sdk| sdk.package).collect();
    let bound = Bound { program, packages: &packages };
    let mut variables = Variables::new(Case::Snake, |name| is_keyword(name) || IN_USE.contains(&name));
    let aliases = packages.iter().map(|package| variables.claim(&package.meta.name, "sdk")).collect();
    let (config, steps) = (variables.of_config(program), variables.of_steps(bound));
    let printer = Printer { bound, sdks, aliases, config, steps, modules: RefCell::default() };

    let mut config: Vec<_> =
        program.config.iter().zip(&printer.config).map(|(it, name)| config_value(it, name)).collect();
    if !config.is_empty() {
        config.insert(0, format!("config = {}.Config()", printer.module("pulumi")));
    }
    let steps: Vec<_> = program.steps.iter().zip(&printer.steps).map(|(step, name)| printer.step(step, name)).collect();
    let exports = program.exports.iter().map(|export| {
        let (comments, value) = (LAYOUT.comments(&export.comments, 0), printer.value(&export.value, Slot::DYNAMIC, 0));
        format!("{comments}{}.export({}, {value})", printer.module("pulumi"), string(&export.key))
    });
    let exports = exports.collect::<Vec<_>>().join("\n");

    let mut modules = printer.modules.take();
    let mut ours = Vec::from_iter(modules.remove("pulumi").then(|| "import pulumi".to_owned()));
    ours.extend(
        bound
            .used_packages()
            .map(|at| format!("import {} as {}", packages[at].meta.python_package, printer.aliases[at])),
    );
    let standard: Vec<_> = modules.iter().map(|module| format!("import {module}")).collect();
    print::paragraphs(
        [standard.join("\n"), ours.join("\n"), config.join("\n")].into_iter().chain(steps).chain([exports]),
    ) + "\n"
}

fn config_value(config: &Config, name: &str) -> String {
    let kind = match config.ty {
        Type::String => "",
        Type::Bool => "_bool",
        Type::Integer => "_int",
        Type::Number => "_float",
        Type::Any | Type::List(_) | Type::Map(_) | Type::Object(_) => "_object",
    };
    let (comments, secret) = (LAYOUT.comments(&config.comments, 0), if config.secret { "_secret" } else { "" });
    format!("{comments}{name} = config.require{secret}{kind}({})", string(&config.key))
}

/// Text of several lines stands between three quotes.
fn text_literal(text: &str) -> String {
    if print::suits_raw_string(text) && !text.contains("\"\"\"") && !text.ends_with('"') {
        format!("\"\"\"{}\"\"\"", text.replace('\\', "\\\\"))
    } else {
        string(text)
    }
}

/// A call with an argument on each line, if it has several or is long.
fn call(function: &str, arguments: &[String], depth: usize) -> String {
    LAYOUT.list(&format!("{function}("), arguments, ")", depth)
}

struct Printer<'a> {
    bound: Bound<'a>,
    sdks: &'a [&'a Python<'a>],
    aliases: Vec<String>,
    config: Vec<String>,
    steps: Vec<String>,
    /// Those that the code printed so far needs.
    modules: RefCell<BTreeSet<&'static str>>,
}

impl Printer<'_> {
    fn module(&self, name: &'static str) -> &'static str {
        self.modules.borrow_mut().insert(name);
        name
    }

    fn step(&self, step: &Step, variable: &str) -> String {
        let sdk = self.sdks[step.package];
        let members = sdk.names.members(step.target);
        let keyword = |input: &Input| {
            let value = self.value(&input.value, self.bound.slot(step.package, step.target, input).1, 1);
            format!("{}{}={value}", LAYOUT.comments(&input.comments, 1), members[input.property].parameter())
        };
        let mut arguments = Vec::from_iter((!step.is_call()).then(|| string(&step.logical_name)));
        arguments.extend(step.inputs.iter().map(keyword).chain(self.options(step)));
        let start = format!(
            "{}{variable} = {}.{}(",
            LAYOUT.comments(&step.comments, 0),
            self.aliases[step.package],
            sdk.path_of(step.target)
        );
        if arguments.len() > 1 {
            LAYOUT.block(&start, &arguments, ")", 0)
        } else {
            LAYOUT.list(&start, &arguments, ")", 0)
        }
    }

    fn options(&self, step: &Step) -> Option<String> {
        let options = &step.options;
        let list = |key, items: Vec<String>| {
            (!items.is_empty()).then(|| format!("{key}={}", LAYOUT.list("[", &items, "]", 2)))
        };
        let entries = [
            options.provider.map(|provider| format!("provider={}", self.steps[provider])),
            list("depends_on", options.depends_on.iter().map(|&step| self.steps[step].clone()).collect()),
            list("ignore_changes", options.ignore_changes.iter().map(|path| string(path)).collect()),
            options.protect.then(|| "protect=True".to_owned()),
        ];
        let entries: Vec<_> = entries.into_iter().flatten().collect();
        let class = if step.is_call() { "InvokeOutputOptions" } else { "ResourceOptions" };
        (!entries.is_empty()).then(|| call(&format!("opts={}.{class}", self.module("pulumi")), &entries, 1))
    }

    fn value(&self, value: &Value, slot: Slot, depth: usize) -> String {
        let is_output = || self.bound.is_output(value);
        match value {
            Value::Null => "None".to_owned(),
            Value::Bool(value) => if *value { "True" } else { "False" }.to_owned(),
            Value::Number(value) => print::number(*value),
            Value::String(text) => text_literal(text),
            Value::List(items) => match &items[..] {
                [only @ (Value::Object(_) | Value::Map(_))] => format!("[{}]", self.value(only, slot.element(), depth)),
                _ => {
                    let items: Vec<_> = items.iter().map(|item| self.value(item, slot.element(), depth + 1)).collect();
                    LAYOUT.list("[", &items, "]", depth)
                }
            },
            Value::Map(entries) => {
                let entry = |(key, value): &(String, Value)| {
                    format!("{}: {}", string(key), self.value(value, slot.element(), depth + 1))
                };
                LAYOUT.block("{", &entries.iter().map(entry).collect::<Vec<_>>(), "}", depth)
            }
            Value::Object(inputs) => {
                let members = self.sdks[slot.package].names.members(slot.parent());
                let entry = |input: &Input| {
                    let value =
                        self.value(&input.value, self.bound.slot(slot.package, slot.parent(), input).1, depth + 1);
                    format!(
                        "{}\"{}\": {value}",
                        LAYOUT.comments(&input.comments, depth + 1),
                        members[input.property].name
                    )
                };
                LAYOUT.block("{", &inputs.iter().map(entry).collect::<Vec<_>>(), "}", depth)
            }
            Value::Config(at) => self.config[*at].clone(),
            Value::Reference(reference) => self.reference(reference, slot),
            Value::Template(parts) => self.template(parts, is_output(), depth),
            Value::Json(inner) if is_output() => {
                format!("{}.Output.json_dumps({})", self.module("pulumi"), self.value(inner, Slot::DYNAMIC, depth))
            }
            Value::Json(inner) => format!("{}.dumps({})", self.module("json"), self.value(inner, Slot::DYNAMIC, depth)),
            Value::File(path) => format!("{}.Path({}).read_text(\"utf-8\")", self.module("pathlib"), string(path)),
            Value::Base64(inner) => {
                let encoded = |bytes: &str| format!("{}.b64encode({bytes}).decode()", self.module("base64"));
                match (&**inner, self.value(inner, Slot::TEXT, depth)) {
                    (Value::File(path), _) => encoded(&format!("pathlib.Path({}).read_bytes()", string(path))),
                    (_, text) if is_output() => format!("{text}.apply(lambda it: {})", encoded("it.encode()")),
                    (_, text) => encoded(&format!("{text}.encode()")),
                }
            }
        }
    }

    fn template(&self, parts: &[Value], is_output: bool, depth: usize) -> String {
        let mut arguments = Vec::new();
        let format = print::template(
            parts,
            |text| text.replace('{', "{{").replace('}', "}}"),
            |part| {
                arguments.push(self.value(part, Slot::DYNAMIC, depth + 1));
                // A whole number arrives as a float, and must not get a `.0`.
                let style = if *self.bound.type_of_part(part) == Type::Number { ":.16g" } else { "" };
                format!("{{{}{style}}}", arguments.len() - 1)
            },
        );
        if is_output {
            arguments.insert(0, text_literal(&format));
            call(&format!("{}.Output.format", self.module("pulumi")), &arguments, depth)
        } else {
            call(&format!("{}.format", text_literal(&format)), &arguments, depth)
        }
    }

    fn reference(&self, reference: &Reference, slot: Slot) -> String {
        let step = &self.bound.program.steps[reference.step];
        let hops = self.bound.hops(reference);
        let accesses: Vec<_> = (hops.iter())
            .map(|hop| match hop.access {
                Access::Id => ".id".to_owned(),
                Access::Property(at) => format!(".{}", self.sdks[step.package].names.members(hop.parent)[*at].name),
                Access::Index(index) => format!("[{index}]"),
                Access::Key(key) => format!("[{}]", string(key)),
            })
            .collect();
        let (own, lifted) = accesses.split_at(usize::from(!step.is_call()).min(accesses.len()));
        let is_hidden = |access: &String| OUTPUT_MEMBERS.contains(&&access[1..]) || access.starts_with("._");
        let start = self.steps[reference.step].clone() + &own.concat();
        if lifted.iter().any(is_hidden) {
            return format!("{start}.apply(lambda it: it{})", lifted.concat());
        }
        // What is lifted is untyped. A resource's own property must have the input's type.
        let conversion = match &hops[..] {
            [hop] if !step.is_call() => match (hop.ty, slot.ty, hop.optional && slot.required) {
                (Type::Number, Type::Integer, _) if hop.optional => Some("int(it or 0)"),
                (Type::Number, Type::Integer, _) => Some("int(it)"),
                (Type::String, _, true) => Some("it or \"\""),
                (Type::Bool, _, true) => Some("it or False"),
                (Type::Integer | Type::Number, _, true) => Some("it or 0"),
                (Type::List(_), _, true) => Some("it or []"),
                (Type::Map(_), _, true) => Some("it or {}"),
                _ => None,
            },
            _ => None,
        };
        match conversion {
            Some(conversion) => format!("{start}.apply(lambda it: {conversion})"),
            None => start + &lifted.concat(),
        }
    }
}

impl Python<'_> {
    /// The way from the package to a class, or to the Output form of a function: `Name`, or `module.Name`.
    pub(super) fn path_of(&self, target: Parent) -> String {
        let (module, name) = match target {
            Parent::Resource(at) => (self.names.resources[at].module, &self.names.resources[at].class),
            Parent::Function(at) => (self.names.functions[at].module, &self.names.functions[at].lifted),
            Parent::Provider | Parent::Config | Parent::Type(_) => {
                (self.names.provider.module, &self.names.provider.class)
            }
        };
        match &*self.names.modules[module] {
            "" => name.to_string(),
            module => format!("{module}.{name}"),
        }
    }
}
