//! Prints a program in TypeScript.

use std::cell::Cell;

use super::Node;
use super::syntax::{RESERVED, key};
use crate::model::program::{Access, Bound, Case, Config, Input, Program, Reference, Slot, Step, Value, Variables};
use crate::model::{Parent, Type};
use crate::sdk::print::{self, Layout, string};

const LAYOUT: Layout = Layout { indent: "    ", comment: "//" };
/// What the program itself uses, and what a module may not declare.
const IN_USE: [&str; 11] =
    ["pulumi", "config", "fs", "it", "require", "exports", "module", "undefined", "eval", "arguments", "await"];
/// An Output has these itself, so it does not lift the properties of those names.
#[rustfmt::skip]
const OUTPUT_MEMBERS: [&str; 16] = [
    "allResources", "apply", "constructor", "doNotCapture", "get", "hasOwnProperty", "isKnown", "isPrototypeOf",
    "isSecret", "promise", "resources", "then", "toJSON", "toLocaleString", "toString", "valueOf",
];

/// `sdks` are those of the program's packages.
pub(super) fn print(program: &Program, sdks: &[&Node]) -> String {
    let packages: Vec<_> = sdks.iter().map(|sdk| sdk.package).collect();
    let bound = Bound { program, packages: &packages };
    let mut variables = Variables::new(Case::Camel, |name| RESERVED.contains(&name) || IN_USE.contains(&name));
    let aliases = packages.iter().map(|package| variables.claim(&package.meta.name, "sdk")).collect();
    let exports: Vec<_> = program.exports.iter().map(|export| variables.claim(&export.key, "output")).collect();
    let (config, steps) = (variables.of_config(program), variables.of_steps(bound));
    let printer =
        Printer { bound, sdks, aliases, config, steps, uses_pulumi: Cell::new(false), uses_fs: Cell::new(false) };

    let mut config: Vec<_> =
        program.config.iter().zip(&printer.config).map(|(it, name)| config_value(it, name)).collect();
    if !config.is_empty() {
        config.insert(0, format!("const config = new {}.Config();", printer.pulumi()));
    }
    let steps: Vec<_> = program.steps.iter().zip(&printer.steps).map(|(step, name)| printer.step(step, name)).collect();
    let exports = program.exports.iter().zip(exports).map(|(export, name)| {
        let (comments, value) = (LAYOUT.comments(&export.comments, 0), printer.value(&export.value, Slot::DYNAMIC, 0));
        if name == export.key {
            format!("{comments}export const {name} = {value};")
        } else {
            format!("{comments}const {name} = {value};\nexport {{ {name} as {} }};", export.key)
        }
    });
    let exports = exports.collect::<Vec<_>>().join("\n");

    let mut imports = Vec::new();
    imports.extend(printer.uses_fs.get().then_some(("fs", "fs")));
    imports.extend(printer.uses_pulumi.get().then_some(("pulumi", "@pulumi/pulumi")));
    imports.extend(
        bound.used_packages().map(|at| (printer.aliases[at].as_str(), packages[at].meta.node_package.as_str())),
    );
    let imports: Vec<_> =
        imports.iter().map(|(alias, from)| format!("import * as {alias} from {};", string(from))).collect();
    print::paragraphs([imports.join("\n"), config.join("\n")].into_iter().chain(steps).chain([exports])) + "\n"
}

fn config_value(config: &Config, name: &str) -> String {
    fn spelled(ty: &Type) -> String {
        match ty {
            Type::Bool => "boolean".to_owned(),
            Type::Integer | Type::Number => "number".to_owned(),
            Type::String => "string".to_owned(),
            Type::List(element) => spelled(element) + "[]",
            Type::Map(element) => format!("Record<string, {}>", spelled(element)),
            Type::Any | Type::Object(_) => "any".to_owned(),
        }
    }
    let kind = match &config.ty {
        Type::String => String::new(),
        Type::Bool => "Boolean".to_owned(),
        Type::Integer | Type::Number => "Number".to_owned(),
        ty @ (Type::Any | Type::List(_) | Type::Map(_) | Type::Object(_)) => format!("Object<{}>", spelled(ty)),
    };
    let (comments, secret) = (LAYOUT.comments(&config.comments, 0), if config.secret { "Secret" } else { "" });
    format!("{comments}const {name} = config.require{secret}{kind}({});", string(&config.key))
}

/// Text between backticks.
fn raw(text: &str) -> String {
    text.replace('\\', "\\\\").replace('`', "\\`").replace("${", "\\${")
}

/// `__proto__` as a plain key would set the object's prototype.
fn map_key(name: &str) -> String {
    match name {
        "__proto__" => format!("[{}]", string(name)),
        _ if key(name) == name => name.to_owned(),
        _ => string(name),
    }
}

struct Printer<'a> {
    bound: Bound<'a>,
    sdks: &'a [&'a Node<'a>],
    aliases: Vec<String>,
    config: Vec<String>,
    steps: Vec<String>,
    uses_pulumi: Cell<bool>,
    uses_fs: Cell<bool>,
}

impl Printer<'_> {
    fn pulumi(&self) -> &'static str {
        self.uses_pulumi.set(true);
        "pulumi"
    }

    fn step(&self, step: &Step, variable: &str) -> String {
        let options = self.options(step);
        let takes_arguments = !step.is_call() || self.bound.takes_inputs(step);
        let mut arguments = Vec::from_iter((!step.is_call()).then(|| string(&step.logical_name)));
        if !step.inputs.is_empty() || (takes_arguments && options.is_some()) {
            arguments.push(self.inputs(step.package, step.target, &step.inputs, 0));
        }
        arguments.extend(options);
        format!(
            "{}const {variable} = {}{}.{}({});",
            LAYOUT.comments(&step.comments, 0),
            if step.is_call() { "" } else { "new " },
            self.aliases[step.package],
            self.sdks[step.package].path_of(step.target),
            arguments.join(", ")
        )
    }

    fn options(&self, step: &Step) -> Option<String> {
        let options = &step.options;
        let list = |key, items: Vec<String>| {
            (!items.is_empty()).then(|| format!("{key}: {}", LAYOUT.list("[", &items, "]", 1)))
        };
        let entries = [
            options.provider.map(|provider| format!("provider: {}", self.steps[provider])),
            list("dependsOn", options.depends_on.iter().map(|&step| self.steps[step].clone()).collect()),
            list("ignoreChanges", options.ignore_changes.iter().map(|path| string(path)).collect()),
            options.protect.then(|| "protect: true".to_owned()),
        ];
        let entries: Vec<_> = entries.into_iter().flatten().collect();
        match &entries[..] {
            [] => None,
            _ if print::is_short(&entries) => Some(format!("{{ {} }}", entries.join(", "))),
            _ => Some(LAYOUT.block("{", &entries, "}", 0)),
        }
    }

    fn inputs(&self, package: usize, parent: Parent, inputs: &[Input], depth: usize) -> String {
        let entry = |input: &Input| {
            let (property, slot) = self.bound.slot(package, parent, input);
            let comments = LAYOUT.comments(&input.comments, depth + 1);
            format!("{comments}{}: {}", map_key(&property.name), self.value(&input.value, slot, depth + 1))
        };
        LAYOUT.block("{", &inputs.iter().map(entry).collect::<Vec<_>>(), "}", depth)
    }

    fn value(&self, value: &Value, slot: Slot, depth: usize) -> String {
        let is_output = || self.bound.is_output(value);
        match value {
            Value::Null => "null".to_owned(),
            Value::Bool(value) => value.to_string(),
            Value::Number(value) => print::number(*value),
            Value::String(text) if print::suits_raw_string(text) => format!("`{}`", raw(text)),
            Value::String(text) => string(text),
            Value::List(items) => match &items[..] {
                [only @ (Value::Object(_) | Value::Map(_))] => format!("[{}]", self.value(only, slot.element(), depth)),
                _ => {
                    let items: Vec<_> = items.iter().map(|item| self.value(item, slot.element(), depth + 1)).collect();
                    LAYOUT.list("[", &items, "]", depth)
                }
            },
            Value::Map(entries) => {
                let entry = |(key, value): &(String, Value)| {
                    format!("{}: {}", map_key(key), self.value(value, slot.element(), depth + 1))
                };
                LAYOUT.block("{", &entries.iter().map(entry).collect::<Vec<_>>(), "}", depth)
            }
            Value::Object(inputs) => self.inputs(slot.package, slot.parent(), inputs, depth),
            Value::Config(at) => self.config[*at].clone(),
            Value::Reference(reference) => self.reference(reference, slot),
            Value::Template(parts) => {
                let hole = |part| format!("${{{}}}", self.value(part, Slot::DYNAMIC, depth));
                let text = if print::suits_raw_template(parts, raw) {
                    print::template(parts, raw, hole)
                } else {
                    let escape = |text: &str| print::string_content(text).replace('`', "\\`").replace("${", "\\${");
                    print::template(parts, escape, hole)
                };
                if is_output() { format!("{}.interpolate`{text}`", self.pulumi()) } else { format!("`{text}`") }
            }
            Value::Json(inner) if is_output() => {
                format!("{}.jsonStringify({})", self.pulumi(), self.value(inner, Slot::DYNAMIC, depth))
            }
            Value::Json(inner) => format!("JSON.stringify({})", self.value(inner, Slot::DYNAMIC, depth)),
            Value::File(path) => self.read(path, "utf8"),
            Value::Base64(inner) => match (&**inner, self.value(inner, Slot::TEXT, depth)) {
                (Value::File(path), _) => self.read(path, "base64"),
                (_, text) if is_output() => format!("{text}.apply(it => Buffer.from(it).toString(\"base64\"))"),
                (_, text) => format!("Buffer.from({text}).toString(\"base64\")"),
            },
        }
    }

    fn read(&self, path: &str, encoding: &str) -> String {
        self.uses_fs.set(true);
        format!("fs.readFileSync({}, \"{encoding}\")", string(path))
    }

    /// A resource's property is an Output, as is a function's result. It lifts only what is sure to be there.
    fn reference(&self, reference: &Reference, slot: Slot) -> String {
        let hops = self.bound.hops(reference);
        let is_optional = |at: usize| {
            let must_be_there = at + 1 < hops.len() || slot.required;
            must_be_there && hops[at].property.is_some_and(|it| !it.required_output && it.ty != Type::Any)
        };
        let access = |at: usize| match (hops[at].access, hops[at].property) {
            (Access::Index(index), _) => format!("[{index}]"),
            (Access::Key(name), _) => format!("[{}]", string(name)),
            (_, Some(property)) if key(&property.name) != property.name => format!("[{}]", string(&property.name)),
            (_, property) => format!(".{}", property.map_or("id", |property| &property.name)),
        };
        let on_resource = usize::from(!self.bound.program.steps[reference.step].is_call()).min(hops.len());
        let is_hidden = |at: usize| {
            at >= on_resource
                && hops[at].name().is_some_and(|name| OUTPUT_MEMBERS.contains(&name) || name.starts_with("__"))
        };
        let mut out = self.steps[reference.step].clone();
        if !(0..hops.len()).any(|at| is_optional(at) || is_hidden(at)) {
            out.extend((0..hops.len()).map(access));
            return out;
        }
        let mark = |at: usize| if is_optional(at) { "!" } else { "" };
        out.extend((0..on_resource).map(access));
        out.push_str(".apply(it => it");
        out.extend((0..on_resource).map(mark));
        out.extend((on_resource..hops.len()).map(|at| access(at) + mark(at)));
        out + ")"
    }
}

impl Node<'_> {
    /// The way from the package to a step's class, or to the Output form of its function.
    fn path_of(&self, target: Parent) -> String {
        let (file, name) = match target {
            Parent::Resource(at) => (&self.names.resources[at].file, &self.names.resources[at].class),
            Parent::Function(at) => (&self.names.functions[at].file, &self.names.functions[at].lifted),
            Parent::Provider | Parent::Config | Parent::Type(_) => {
                (&self.names.provider.file, &self.names.provider.class)
            }
        };
        match &*self.names.modules[file.module].path {
            "" => name.to_string(),
            module => format!("{module}.{name}"),
        }
    }
}
