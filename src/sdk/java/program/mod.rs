//! Prints a program in Java 11.

mod text;

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::Java;
use super::names::{Class, Form};
use super::syntax::{is_keyword, number, string, strings};
use super::types::{generic, reader};
use crate::model::program::{Access, Bound, Case, Config, Input, Program, Reference, Slot, Step, Value, Variables};
use crate::model::{Parent, Type};
use crate::sdk::print::{self, Layout};

const LAYOUT: Layout = Layout { indent: "    ", comment: "//" };
/// The depth of a method's statements.
const BODY: usize = 2;
/// A method holds 64 KB of bytecode, which this much source stays well below.
const METHOD_SOURCE: usize = 40_000;
/// `Map.of` takes no more.
const MOST_PAIRS: usize = 10;

/// `sdks` are those of the program's packages.
pub(super) fn print(program: &Program, sdks: &[&Java]) -> String {
    let packages: Vec<_> = sdks.iter().map(|sdk| sdk.package).collect();
    let bound = Bound { program, packages: &packages };
    let mut variables = Variables::new(Case::Camel, is_reserved);
    for package in &packages {
        variables.take(package.meta.java.package.split('.').next().unwrap_or_default());
    }
    let (config, steps) = (variables.of_config(program), variables.of_steps(bound));
    let own = [("App", ""), ("String", "java.lang")].map(|(name, package)| (name.to_owned(), package.to_owned()));
    Printer { bound, sdks, config, steps, imports: RefCell::new(own.into()) }.program()
}

/// Lambdas take `it` with a number, and a variable would hide the start of a class's full name.
fn is_reserved(name: &str) -> bool {
    is_keyword(name) || ["ctx", "com", "java"].contains(&name) || name.trim_end_matches(char::is_numeric) == "it"
}

struct Printer<'a> {
    bound: Bound<'a>,
    sdks: &'a [&'a Java<'a>],
    config: Vec<String>,
    steps: Vec<String>,
    /// The package of each class that the code so far calls by its simple name.
    imports: RefCell<BTreeMap<String, String>>,
}

/// Comments, and a statement that may give a variable its value.
struct Statement<'a> {
    comments: &'a [String],
    variable: Option<&'a str>,
    code: String,
}

impl Statement<'_> {
    fn print(&self, declaration: &str) -> String {
        let start = self.variable.map(|name| format!("{declaration}{name} = ")).unwrap_or_default();
        format!("{}{}{start}{};", LAYOUT.indent.repeat(BODY), comments(self.comments, BODY), self.code)
    }
}

/// Java decodes `\u` even in a comment.
fn comments(lines: &[String], depth: usize) -> String {
    LAYOUT.comments(lines, depth).replace("\\u", "\\ u")
}

/// `start`, and then a line for each call, and `build`.
fn chain(start: &str, calls: impl IntoIterator<Item = String>, depth: usize) -> String {
    let calls: Vec<_> = calls.into_iter().collect();
    let gap = if calls.is_empty() { String::new() } else { format!("\n{}", LAYOUT.indent.repeat(depth + 1)) };
    [start.to_owned()].into_iter().chain(calls).chain([".build()".to_owned()]).collect::<Vec<_>>().join(&gap)
}

/// A call with a line for each argument, unless they are short.
fn call(method: &str, arguments: &[String], depth: usize) -> String {
    if print::is_short(arguments) {
        return format!("{method}({})", arguments.join(", "));
    }
    let gap = format!("\n{}", LAYOUT.indent.repeat(depth + 1));
    format!("{method}({gap}{})", arguments.join(&format!(",{gap}")))
}

impl Printer<'_> {
    fn program(&self) -> String {
        let program = self.bound.program;
        let config = program.config.iter().zip(&self.config).map(|(it, name)| Statement {
            comments: &it.comments,
            variable: Some(name),
            code: self.config_value(it),
        });
        let steps = program.steps.iter().zip(&self.steps).map(|(it, name)| Statement {
            comments: &it.comments,
            variable: Some(name),
            code: self.step(it),
        });
        let exports = program.exports.iter().map(|it| {
            let mut value = self.value(&it.value, Slot::DYNAMIC, BODY);
            if !self.is_output(&it.value, Slot::DYNAMIC) {
                value = format!("{}.of({value})", self.output());
            }
            Statement {
                comments: &it.comments,
                variable: None,
                code: format!("ctx.export({}, {value})", string(&it.key)),
            }
        });
        let (context, pulumi) = (self.import("com.pulumi.Context"), self.import("com.pulumi.Pulumi"));
        let statements: Vec<_> = config.chain(steps).chain(exports).collect();
        let method = |name: &str, body: String| format!("    static void {name}({context} ctx) {{\n{body}\n    }}");

        let mut members =
            vec![format!("    public static void main(String[] args) {{\n        {pulumi}.run(App::stack);\n    }}")];
        if statements.iter().map(|it| it.code.len()).sum::<usize>() <= METHOD_SOURCE {
            members.push(method("stack", print::paragraphs(statements.iter().map(|it| it.print("var ")))));
        } else {
            let mut length = 0;
            let mut parts = vec![Vec::new()];
            for statement in &statements {
                if length > 0 && length + statement.code.len() > METHOD_SOURCE {
                    parts.push(Vec::new());
                    length = 0;
                }
                length += statement.code.len();
                parts.last_mut().into_iter().for_each(|part| part.push(statement.print("")));
            }
            members.insert(0, self.fields());
            let calls: Vec<_> = (1..=parts.len()).map(|number| format!("        part{number}(ctx);")).collect();
            members.push(method("stack", calls.join("\n")));
            members.extend(
                (1..).zip(parts).map(|(number, part)| method(&format!("part{number}"), print::paragraphs(part))),
            );
        }
        if program.values().any(|value| value.any(&|it| matches!(it, Value::File(_)))) {
            members.push(self.file_reader());
        }

        let imports = self.imports.take().into_iter().filter(|(_, package)| !["", "java.lang"].contains(&&**package));
        let mut imports: Vec<_> = imports.map(|(name, package)| format!("import {package}.{name};\n")).collect();
        imports.sort();
        format!("package myproject;\n\n{}\npublic class App {{\n{}\n}}\n", imports.concat(), print::paragraphs(members))
    }

    /// The variables of a program that is too long for one method.
    fn fields(&self) -> String {
        let program = self.bound.program;
        let config = program.config.iter().map(|it| {
            let ty = self.type_name(Slot { ty: &it.ty, ..Slot::DYNAMIC });
            if it.secret { generic(&self.output(), &ty) } else { ty }
        });
        let steps = program.steps.iter().map(|step| {
            let class = |form| self.refer(self.sdks[step.package].names.class(step.target, form));
            if step.is_call() { generic(&self.output(), &class(Form::Output)) } else { class(Form::Main) }
        });
        let fields = config.chain(steps).zip(self.config.iter().chain(&self.steps));
        fields.map(|(ty, name)| format!("    static {ty} {name};")).collect::<Vec<_>>().join("\n")
    }

    fn file_reader(&self) -> String {
        let [files, path, checked, unchecked] =
            ["java.nio.file.Files", "java.nio.file.Path", "java.io.IOException", "java.io.UncheckedIOException"]
                .map(|class| self.import(class));
        let lines = [
            "static byte[] read(String path) {".to_owned(),
            "    try {".to_owned(),
            format!("        return {files}.readAllBytes({path}.of(path));"),
            format!("    }} catch ({checked} error) {{"),
            format!("        throw new {unchecked}(error);"),
            "    }".to_owned(),
            "}".to_owned(),
        ];
        lines.map(|line| format!("    {line}")).join("\n")
    }

    /// The class's simple name, or its full one if another class has taken that.
    fn refer(&self, class: Class) -> String {
        let mut imports = self.imports.borrow_mut();
        class.seen_from(imports.entry(class.name.to_owned()).or_insert_with(|| class.package.to_owned()))
    }

    fn import(&self, class: &str) -> String {
        let (package, name) = class.rsplit_once('.').unwrap_or_default();
        self.refer(Class { package, name })
    }

    fn output(&self) -> String {
        self.import(super::types::OUTPUT)
    }

    fn type_name(&self, slot: Slot) -> String {
        self.sdks[slot.package].type_name(slot.ty, Form::Args, &|class| self.refer(class))
    }

    fn config_value(&self, config: &Config) -> String {
        let (kind, shape) = match reader(&config.ty) {
            Some(kind) => (kind, String::new()),
            None => ("Object", format!(", {}", self.sdks[0].type_shape(&config.ty, &|class| self.refer(class)))),
        };
        format!(
            "ctx.config().require{}{kind}({}{shape})",
            if config.secret { "Secret" } else { "" },
            string(&config.key)
        )
    }

    fn step(&self, step: &Step) -> String {
        let names = &self.sdks[step.package].names;
        let (start, mut arguments) = if let Parent::Function(at) = step.target {
            (format!("{}.{}", self.refer(names.class_of_function(at)), names.methods[at][0]), Vec::new())
        } else {
            (format!("new {}", self.refer(names.class(step.target, Form::Main))), vec![string(&step.logical_name)])
        };
        let options = self.options(step);
        if step.is_call() && !self.bound.takes_inputs(step) {
            arguments.extend(options.iter().map(|_| self.import("com.pulumi.resources.InvokeArgs") + ".Empty"));
        } else if step.is_call() || !step.inputs.is_empty() || options.is_some() {
            arguments.push(self.object(step.package, step.target, &step.inputs, BODY));
        }
        arguments.extend(options);
        format!("{start}({})", arguments.join(", "))
    }

    fn options(&self, step: &Step) -> Option<String> {
        let options = &step.options;
        let depends_on: Vec<_> = options.depends_on.iter().map(|&step| self.steps[step].as_str()).collect();
        let calls = [
            options.provider.map(|provider| format!(".provider({})", self.steps[provider])),
            (!depends_on.is_empty()).then(|| format!(".dependsOn({})", depends_on.join(", "))),
            (!options.ignore_changes.is_empty())
                .then(|| format!(".ignoreChanges({})", strings(&options.ignore_changes))),
            options.protect.then(|| ".protect(true)".to_owned()),
        ];
        calls.iter().any(Option::is_some).then(|| {
            let start = if step.is_call() {
                format!("new {}.Builder()", self.import("com.pulumi.deployment.InvokeOutputOptions"))
            } else {
                format!("{}.builder()", self.import("com.pulumi.resources.CustomResourceOptions"))
            };
            chain(&start, calls.into_iter().flatten(), BODY)
        })
    }

    fn object(&self, package: usize, parent: Parent, inputs: &[Input], depth: usize) -> String {
        let names = &self.sdks[package].names;
        let members = names.members(parent, Form::Args);
        let start = format!("{}.builder()", self.refer(names.class(parent, Form::Args)));
        let setter = |input: &Input| {
            let slot = self.bound.slot(package, parent, input).1;
            let method = format!("{}.{}", comments(&input.comments, depth + 1), members[input.property]);
            match (&input.value, slot.element().ty) {
                // Variable arguments, wherever they could mean nothing else.
                (Value::List(items), Type::Bool | Type::Integer | Type::Number | Type::String | Type::Object(_))
                    if !items.is_empty() && !self.is_output(&input.value, slot) =>
                {
                    let depth = depth + 1;
                    match &items[..] {
                        [only] => format!("{method}({})", self.value(only, slot.element(), depth)),
                        _ => call(&method, &self.values(items, slot.element(), depth + 1), depth),
                    }
                }
                (value, _) => format!("{method}({})", self.value(value, slot, depth + 1)),
            }
        };
        chain(&start, inputs.iter().map(setter), depth)
    }

    /// Whether the value's expression is an Output. An object and a dynamic value can hold some without being one.
    fn is_output(&self, value: &Value, slot: Slot) -> bool {
        let holds = |value| *slot.element().ty != Type::Any && self.is_output(value, slot.element());
        if let Value::List(items) = value {
            items.iter().any(holds)
        } else if let Value::Map(entries) = value {
            entries.iter().map(|(_, value)| value).any(holds)
        } else {
            !matches!(value, Value::Object(_)) && self.bound.is_output(value)
        }
    }

    fn values(&self, values: &[Value], slot: Slot, depth: usize) -> Vec<String> {
        values.iter().map(|value| self.value(value, slot, depth)).collect()
    }

    fn value(&self, value: &Value, slot: Slot, depth: usize) -> String {
        let builder = |kind: &str| format!("{}.<{}>{kind}Builder()", self.output(), self.type_name(slot.element()));
        match value {
            // Java's own collections refuse a null, and the runtime sends this as one.
            Value::Null => self.import(super::types::OPTIONAL) + ".empty()",
            Value::Bool(value) => value.to_string(),
            Value::Number(value) => number(*value, slot.ty),
            Value::List(items) => {
                let items = self.values(items, slot.element(), depth + 1);
                if self.is_output(value, slot) {
                    chain(&builder("list"), items.iter().map(|item| format!(".add({item})")), depth)
                } else {
                    call(&format!("{}.of", self.import("java.util.List")), &items, depth)
                }
            }
            Value::Map(entries) => {
                let pair = |(key, value): &(String, Value)| {
                    format!("{}, {}", string(key), self.value(value, slot.element(), depth + 1))
                };
                let pairs: Vec<_> = entries.iter().map(pair).collect();
                if self.is_output(value, slot) {
                    chain(&builder("map"), pairs.iter().map(|pair| format!(".put({pair})")), depth)
                } else {
                    self.map(&pairs, || self.type_name(slot.element()), depth)
                }
            }
            Value::Object(inputs) => self.object(slot.package, slot.parent(), inputs, depth),
            Value::Config(at) => self.config[*at].clone(),
            Value::Reference(reference) => self.reference(reference, slot, depth),
            Value::String(_) | Value::Template(_) | Value::Json(_) | Value::File(_) | Value::Base64(_) => {
                self.text(value, depth)
            }
        }
    }

    /// A long one names its type, which javac would take very long to infer.
    fn map(&self, pairs: &[String], element: impl Fn() -> String, depth: usize) -> String {
        let map = self.import("java.util.Map");
        if pairs.len() <= MOST_PAIRS {
            return call(&format!("{map}.of"), pairs, depth);
        }
        let entries: Vec<_> = pairs.iter().map(|pair| format!("{map}.entry({pair})")).collect();
        call(&format!("{map}.<String, {}>ofEntries", element()), &entries, depth)
    }

    fn reference(&self, reference: &Reference, slot: Slot, depth: usize) -> String {
        let step = &self.bound.program.steps[reference.step];
        let (sdk, hops) = (self.sdks[step.package], self.bound.hops(reference));
        let (mut outer, mut inner) = (self.steps[reference.step].clone(), "it".to_owned());
        let mut is_optional = false;
        for (at, hop) in hops.iter().enumerate() {
            let form = if at == 0 && !step.is_call() { Form::Main } else { Form::Output };
            inner.extend(is_optional.then_some(".orElseThrow()"));
            let access = match hop.access {
                Access::Id => ".id()".to_owned(),
                Access::Property(at) => format!(".{}()", sdk.names.members(hop.parent, form)[*at]),
                Access::Index(index) => format!(".get({index})"),
                Access::Key(key) => format!(".get({})", string(key)),
            };
            if form == Form::Main { &mut outer } else { &mut inner }.push_str(&access);
            // Only a resource gives an absent list or map as an `Optional`.
            let is_empty_if_absent = form == Form::Output && matches!(hop.ty, Type::List(_) | Type::Map(_));
            is_optional = hop.property.is_some_and(|it| !sdk.is_required(hop.parent, form, it)) && !is_empty_if_absent;
        }
        let ty = hops.last().map(|hop| hop.ty);
        let conversion = match (ty, slot.ty) {
            (Some(Type::Number), Type::Integer) => Some(("java.lang.Double", "intValue")),
            (Some(Type::Integer), Type::Number) => Some(("java.lang.Integer", "doubleValue")),
            _ => None,
        };
        match conversion {
            Some((class, method)) if is_optional => inner += &format!(".map({}::{method})", self.import(class)),
            Some((_, method)) => inner += &format!(".{method}()"),
            None => {}
        }
        match ty {
            Some(ty) if ty.object().is_some() => inner = self.sendable(step.package, &inner, is_optional, ty, depth),
            None if step.is_call() => inner = self.fields_of(step.package, step.target, "it", depth),
            _ => {}
        }
        inner.extend(is_optional.then_some(".orElse(null)"));
        match (inner.as_str(), ty) {
            ("it", None) => format!("{}.of({outer})", self.output()),
            ("it", Some(_)) => outer,
            _ => format!("{outer}.applyValue(it -> {inner})"),
        }
    }

    /// The runtime cannot send what it has received, so an export has maps in place of the objects in `code`.
    fn sendable(&self, package: usize, code: &str, is_optional: bool, ty: &Type, depth: usize) -> String {
        let it = format!("it{depth}");
        let below = |code: &str, ty| self.sendable(package, code, false, ty, depth + 1);
        let collectors = || self.import("java.util.stream.Collectors");
        match (ty, ty.object()) {
            (_, None) => code.to_owned(),
            _ if is_optional => format!("{code}.map({it} -> {})", below(&it, ty)),
            (Type::List(element), _) => {
                format!("{code}.stream().map({it} -> {}).collect({}.toList())", below(&it, element), collectors())
            }
            (Type::Map(element), _) => {
                let value = below(&format!("{it}.getValue()"), element);
                format!(
                    "{code}.entrySet().stream().collect({}.toMap({it} -> {it}.getKey(), {it} -> {value}))",
                    collectors()
                )
            }
            (_, Some(id)) => self.fields_of(package, Parent::Type(id), code, depth),
        }
    }

    fn fields_of(&self, package: usize, parent: Parent, code: &str, depth: usize) -> String {
        let sdk = self.sdks[package];
        let properties = sdk.package.properties(parent).iter().zip(sdk.names.members(parent, Form::Output));
        let pairs = properties.map(|(it, getter)| {
            let mut code = format!("{code}.{getter}()");
            // Even a required value may be absent.
            if sdk.is_required(parent, Form::Output, it) || matches!(it.ty, Type::List(_) | Type::Map(_)) {
                code = format!("{}.ofNullable({code})", self.import(super::types::OPTIONAL));
            }
            format!("{}, {}", string(&it.name), self.sendable(package, &code, true, &it.ty, depth + 1))
        });
        self.map(&pairs.collect::<Vec<_>>(), || self.import("java.lang.Object"), depth)
    }
}
