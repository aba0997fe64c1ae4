//! Prints a program in Go, as gofmt would.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::Go;
use super::names::is_keyword;
use super::types::{expressible, needs_pointer};
use crate::model::program::{Access, Bound, Case, Config, Input, Program, Reference, Slot, Step, Value, Variables};
use crate::model::{Parent, Type};
use crate::sdk::print::{self, Layout, string};

const LAYOUT: Layout = Layout { indent: "\t", comment: "//" };
/// The depth of the statements in `pulumi.Run`.
const BODY: usize = 2;
const RUNTIME: &str = "github.com/pulumi/pulumi/sdk/v3/go/pulumi";
/// The names that the program itself uses, which nothing may hide.
#[rustfmt::skip]
const IN_USE: [&str; 22] = [
    "any", "base64", "bool", "byte", "cfg", "config", "ctx", "err", "error", "false", "float64", "init", "int", "main",
    "nil", "os", "panic", "pulumi", "readFile", "string", "toBase64", "true",
];
const READ_FILE: &str = "func readFile(path string) pulumi.String {
\tdata, err := os.ReadFile(path)
\tif err != nil {
\t\tpanic(err)
\t}
\treturn pulumi.String(data)
}";
const TO_BASE64: &str = "func toBase64(text pulumi.StringInput) pulumi.StringOutput {
\treturn text.ToStringOutput().ApplyT(func(text string) string {
\t\treturn base64.StdEncoding.EncodeToString([]byte(text))
\t}).(pulumi.StringOutput)
}";

/// `sdks` are those of the program's packages.
pub(super) fn print(program: &Program, sdks: &[&Go]) -> String {
    let packages: Vec<_> = sdks.iter().map(|sdk| sdk.package).collect();
    let bound = Bound { program, packages: &packages };
    let mut variables = Variables::new(Case::Camel, |name| is_keyword(name) || IN_USE.contains(&name));
    let mut imports = BTreeMap::new();
    for step in &program.steps {
        let folder = sdks[step.package].folder(&bound.token(step).module);
        imports.entry(folder.import.as_str()).or_insert_with(|| {
            if variables.take(&folder.package) {
                folder.package.clone()
            } else {
                variables.claim(&folder.package, "sdk")
            }
        });
    }
    let (config, steps) = (variables.of_config(program), variables.of_steps(bound));
    let printer =
        Printer { bound, sdks, imports, config, steps, helpers: RefCell::default(), has_err: Cell::new(false) };

    let mut config: Vec<_> =
        program.config.iter().zip(&printer.config).map(|(it, name)| printer.config_value(it, name)).collect();
    if !config.is_empty() {
        config.insert(0, "\t\tcfg := config.New(ctx, \"\")".to_owned());
    }
    let used = bound.used_steps();
    let steps =
        program.steps.iter().enumerate().map(|(at, step)| printer.step(step, used[at].then(|| &*printer.steps[at])));
    let steps: Vec<_> = steps.collect();
    let exports = program.exports.iter().map(|export| {
        let (comments, value) =
            (LAYOUT.comments(&export.comments, BODY), printer.value(&export.value, Slot::DYNAMIC, BODY));
        format!("\t\t{comments}ctx.Export({}, {value})\n", string(&export.key))
    });
    let end = exports.collect::<String>() + "\t\treturn nil";
    let body = print::paragraphs([config.join("\n")].into_iter().chain(steps).chain([end]));

    let helpers = printer.helpers.take();
    let standard: Vec<_> = helpers.iter().map(|(import, _)| format!("\t\"{import}\"")).collect();
    let mut runtime = format!("\t\"{RUNTIME}\"");
    if !config.is_empty() {
        let _ = write!(runtime, "\n\t\"{RUNTIME}/config\"");
    }
    let ours = printer.imports.iter().map(|(import, name)| {
        let alias = if import.rsplit('/').next() == Some(name) { String::new() } else { format!("{name} ") };
        format!("\t{alias}\"{import}\"")
    });
    let imports = print::paragraphs([standard.join("\n"), runtime, ours.collect::<Vec<_>>().join("\n")]);
    let main = format!(
        "package main\n\nimport (\n{imports}\n)\n\nfunc main() {{\n\tpulumi.Run(func(ctx *pulumi.Context) error {{\n{body}\n\t}})\n}}"
    );
    print::paragraphs([main].into_iter().chain(helpers.iter().map(|(_, code)| (*code).to_owned()))) + "\n"
}

fn text_literal(text: &str) -> String {
    if print::suits_raw_string(text) && !text.contains('`') { format!("`{text}`") } else { string(text) }
}

/// Comments, a key and a value.
type Entry<'a> = (&'a [String], String, String);

/// A literal with keys. gofmt aligns the values of neighbours that take one line each and have keys of like length.
fn keyed(start: &str, entries: &[Entry], depth: usize) -> String {
    let mut runs: Vec<Vec<&Entry>> = Vec::new();
    let mut log_sum = 0.0;
    for entry in entries {
        let (comments, key, value) = entry;
        let size = key.len() as f64;
        let continues = |run: &&mut Vec<&Entry>| {
            let (_, last_key, last_value) = run[run.len() - 1];
            let ratio = size / f64::exp(log_sum / run.len() as f64);
            let is_alike = (last_key.len() <= 40 && key.len() <= 40) || (0.4 < ratio && ratio < 2.5);
            comments.is_empty() && !value.contains('\n') && !last_value.contains('\n') && is_alike
        };
        match runs.last_mut().filter(continues) {
            Some(run) => run.push(entry),
            None => {
                runs.push(vec![entry]);
                log_sum = 0.0;
            }
        }
        log_sum += size.ln();
    }
    let lines = runs.iter().flat_map(|run| {
        let width = run.iter().map(|(_, key, _)| key.chars().count()).max().unwrap_or_default();
        run.iter().map(move |(comments, key, value)| {
            format!("{}{key}: {}{value}", LAYOUT.comments(comments, depth + 1), " ".repeat(width - key.chars().count()))
        })
    });
    LAYOUT.block(&format!("{start}{{"), &lines.collect::<Vec<_>>(), "}", depth)
}

struct Printer<'a> {
    bound: Bound<'a>,
    sdks: &'a [&'a Go<'a>],
    /// The name of each package of an SDK, by its import path.
    imports: BTreeMap<&'a str, String>,
    config: Vec<String>,
    steps: Vec<String>,
    /// The functions that the code printed so far calls, each after the package that it needs.
    helpers: RefCell<BTreeSet<(&'static str, &'static str)>>,
    /// Whether `err` has been declared.
    has_err: Cell<bool>,
}

impl Printer<'_> {
    fn import(&self, package: usize, module: &str) -> &str {
        &self.imports[self.sdks[package].folder(module).import.as_str()]
    }

    /// The type of a literal that is an input: `pulumi.StringArray`, `garden.BedRowArray`.
    fn stem(&self, slot: Slot) -> String {
        let sdk = self.sdks[slot.package];
        match slot.ty.object() {
            Some(id) => format!("{}.{}", self.import(slot.package, &sdk.package[id].token.module), sdk.stem(slot.ty)),
            None => sdk.stem(slot.ty),
        }
    }

    /// The variable is an input of the config value's type.
    fn config_value(&self, config: &Config, name: &str) -> String {
        let (comments, key) = (LAYOUT.comments(&config.comments, BODY), string(&config.key));
        let ty = expressible(&config.ty);
        let stem = self.sdks[0].stem(ty);
        let kind = match ty {
            Type::String => "",
            Type::Bool | Type::Integer | Type::Number => stem.trim_start_matches("pulumi."),
            Type::Any | Type::List(_) | Type::Map(_) | Type::Object(_) => {
                let plain = format!("{name}_");
                let value = if config.secret {
                    format!("pulumi.ToSecret({plain})")
                } else {
                    format!("pulumi.ToOutput({plain})")
                };
                let cast = if *ty == Type::Any { String::new() } else { format!(".({stem}Output)") };
                let declaration = format!("var {plain} {}", self.sdks[0].plain_type(ty, false));
                return format!(
                    "\t\t{comments}{declaration}\n\t\tcfg.RequireObject({key}, &{plain})\n\t\t{name} := {value}{cast}"
                );
            }
        };
        if config.secret {
            format!("\t\t{comments}{name} := cfg.RequireSecret{kind}({key})")
        } else {
            format!("\t\t{comments}{name} := {stem}(cfg.Require{kind}({key}))")
        }
    }

    /// Go takes no variable that nothing uses.
    fn step(&self, step: &Step, variable: Option<&str>) -> String {
        let import = self.import(step.package, &self.bound.token(step).module);
        let name = self.sdks[step.package].name_of(step.target);
        let inputs = |start: String| self.object(&start, step.package, step.target, &step.inputs, BODY);
        let mut arguments = vec!["ctx".to_owned()];
        if step.is_call() {
            arguments.extend(self.bound.takes_inputs(step).then(|| inputs(format!("{import}.{name}OutputArgs"))));
        } else {
            let args = if step.inputs.is_empty() { "nil".to_owned() } else { inputs(format!("&{import}.{name}Args")) };
            arguments.extend([string(&step.logical_name), args]);
        }
        arguments.extend(self.options(step));
        let (comments, arguments) = (LAYOUT.comments(&step.comments, BODY), arguments.join(", "));
        let left = variable.unwrap_or("_");
        if step.is_call() {
            let operator = if variable.is_some() { ":=" } else { "=" };
            return format!("\t\t{comments}{left} {operator} {import}.{name}Output({arguments})");
        }
        let operator = if self.has_err.replace(true) && variable.is_none() { "=" } else { ":=" };
        format!(
            "\t\t{comments}{left}, err {operator} {import}.New{name}({arguments})\n\t\tif err != nil {{\n\t\t\treturn err\n\t\t}}"
        )
    }

    fn options(&self, step: &Step) -> impl Iterator<Item = String> {
        let options = &step.options;
        let list =
            |start, items: Vec<String>| (!items.is_empty()).then(|| format!("pulumi.{start}{{{}}})", items.join(", ")));
        let all = [
            options.provider.map(|provider| format!("pulumi.Provider({})", self.steps[provider])),
            list(
                "DependsOn([]pulumi.Resource",
                options.depends_on.iter().map(|&step| self.steps[step].clone()).collect(),
            ),
            list("IgnoreChanges([]string", options.ignore_changes.iter().map(|path| string(path)).collect()),
            options.protect.then(|| "pulumi.Protect(true)".to_owned()),
        ];
        all.into_iter().flatten()
    }

    fn object(&self, start: &str, package: usize, parent: Parent, inputs: &[Input], depth: usize) -> String {
        let fields = self.sdks[package].names.members(parent);
        let entries = inputs.iter().map(|input| {
            let value = self.value(&input.value, self.bound.slot(package, parent, input).1, depth + 1);
            (&input.comments[..], fields[input.property].to_string(), value)
        });
        keyed(start, &entries.collect::<Vec<_>>(), depth)
    }

    /// An input of the slot's type.
    fn value(&self, value: &Value, slot: Slot, depth: usize) -> String {
        let slot = Slot { ty: expressible(slot.ty), ..slot };
        let is_dynamic = *slot.ty == Type::Any;
        match value {
            Value::Null => "pulumi.Any(nil)".to_owned(),
            Value::Bool(value) => format!("pulumi.Bool({value})"),
            Value::Number(value) if *slot.ty == Type::Integer => format!("pulumi.Int({})", print::number(*value)),
            Value::Number(value) => format!("pulumi.Float64({})", print::number(*value)),
            Value::String(text) => format!("pulumi.String({})", text_literal(text)),
            Value::List(_) | Value::Map(_) if is_dynamic => format!("pulumi.Any({})", self.plain(value, depth)),
            Value::List(_) | Value::Map(_) => {
                self.collection(&self.stem(slot), value, depth, &|value| self.value(value, slot.element(), depth + 1))
            }
            Value::Object(inputs) => {
                self.object(&format!("&{}Args", self.stem(slot)), slot.package, slot.parent(), inputs, depth)
            }
            Value::Config(at) => self.config[*at].clone(),
            Value::Reference(reference) => self.reference(reference, slot),
            Value::Template(parts) => {
                let mut arguments = String::new();
                let format = print::template(
                    parts,
                    |text| text.replace('%', "%%"),
                    |part| {
                        let ty = self.bound.type_of_part(part);
                        arguments.extend([", ", &self.value(part, Slot { ty, ..Slot::TEXT }, depth)]);
                        // `%v` would give a million an exponent.
                        if *ty == Type::Number { "%.16g" } else { "%v" }.to_owned()
                    },
                );
                format!("pulumi.Sprintf({}{arguments})", text_literal(&format))
            }
            Value::Json(inner) => format!("pulumi.JSONMarshal({})", self.plain(inner, depth)),
            Value::File(path) => {
                self.helpers.borrow_mut().insert(("os", READ_FILE));
                format!("readFile({})", string(path))
            }
            Value::Base64(inner) => {
                self.helpers.borrow_mut().insert(("encoding/base64", TO_BASE64));
                format!("toBase64({})", self.value(inner, Slot::TEXT, depth))
            }
        }
    }

    /// A dynamic value in Go's own types, with inputs only where it needs them.
    fn plain(&self, value: &Value, depth: usize) -> String {
        match value {
            Value::Null => "nil".to_owned(),
            Value::Bool(value) => value.to_string(),
            Value::Number(value) => print::number(*value),
            Value::String(text) => text_literal(text),
            Value::List(_) => self.collection("[]any", value, depth, &|value| self.plain(value, depth + 1)),
            Value::Map(_) => self.collection("map[string]any", value, depth, &|value| self.plain(value, depth + 1)),
            Value::Object(_)
            | Value::Config(_)
            | Value::Reference(_)
            | Value::Template(_)
            | Value::Json(_)
            | Value::File(_)
            | Value::Base64(_) => self.value(value, Slot::DYNAMIC, depth),
        }
    }

    fn collection(&self, ty: &str, value: &Value, depth: usize, element: &dyn Fn(&Value) -> String) -> String {
        match value {
            Value::List(items) => {
                LAYOUT.list(&format!("{ty}{{"), &items.iter().map(element).collect::<Vec<_>>(), "}", depth)
            }
            Value::Map(entries) => keyed(
                ty,
                &entries.iter().map(|(key, value)| (&[][..], string(key), element(value))).collect::<Vec<_>>(),
                depth,
            ),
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

    fn reference(&self, reference: &Reference, slot: Slot) -> String {
        let step = &self.bound.program.steps[reference.step];
        let sdk = self.sdks[step.package];
        let hops = self.bound.hops(reference);
        let mut out = self.steps[reference.step].clone();
        // The getters of a pointer's output give pointers in turn.
        let mut is_pointer = false;
        for hop in &hops {
            let _ = match (hop.access, hop.parent) {
                (Access::Id, _) => write!(out, ".ID()"),
                (Access::Index(index), _) => write!(out, ".Index(pulumi.Int({index}))"),
                (Access::Key(key), _) => write!(out, ".MapIndex(pulumi.String({}))", string(key)),
                (Access::Property(at), Parent::Resource(_) | Parent::Provider) => {
                    write!(out, ".{}", sdk.names.members(hop.parent)[*at])
                }
                (Access::Property(at), parent) => write!(out, ".{}()", sdk.getter(parent, *at, is_pointer)),
            };
            is_pointer = (is_pointer || hop.optional) && needs_pointer(hop.ty);
        }
        let conversion = match (hops.last().map(|hop| hop.ty), slot.ty) {
            (Some(Type::Number), Type::Integer) => ".ApplyT(func(n float64) int { return int(n) }).(pulumi.IntOutput)",
            (Some(Type::Integer), Type::Number) => {
                ".ApplyT(func(n int) float64 { return float64(n) }).(pulumi.Float64Output)"
            }
            _ => "",
        };
        if is_pointer && (!conversion.is_empty() || (slot.required && *slot.ty != Type::Any)) {
            out.push_str(".Elem()");
        }
        out + conversion
    }
}

impl Go<'_> {
    /// What the names of a step's constructor or function are made from.
    fn name_of(&self, target: Parent) -> &str {
        match target {
            Parent::Resource(at) => &self.names.resources[at],
            Parent::Function(at) => &self.names.functions[at],
            Parent::Provider | Parent::Config | Parent::Type(_) => "Provider",
        }
    }

    /// The method that gives a property of an output, or of a pointer's output.
    fn getter(&self, parent: Parent, property: usize, of_pointer: bool) -> String {
        let members = &self.names.members;
        if of_pointer { members.pointer_getters.of(parent) } else { members.getters.of(parent) }.swap_remove(property)
    }
}
