//! The verdicts of `regenerate` against the compilers: programs for the old SDKs, checked against the new ones.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::fixture::{SCHEMA, project_of, report};
use crate::support::{Scaffold, outcome, run};

const FLAGS: [&str; 5] = ["", "required", "optional", "optional computed", "computed"];

/// A resource or data source for each change of an attribute's flags in each place, and for other kinds of change.
fn versions() -> [Value; 2] {
    let mut cases: Vec<[Value; 2]> = Vec::new();
    for pair in FLAGS.iter().flat_map(|old| FLAGS.map(|new| [*old, new])) {
        let members =
            pair.map(|flags| if flags.is_empty() { json!({}) } else { json!({ "x": format!("string {flags}") }) });
        cases.push(members.clone().map(|members| json!({ "part": members })));
        cases.push(members);
    }
    let part = |form| json!({ "parts": { "#": form, "inner": { "x": "string optional" } } });
    cases.extend([
        [part("one"), part("list")],
        [part("list"), part("one")],
        [part("one"), part("single")],
        [part("list"), part("single")],
        [json!({ "x": "string optional" }), json!({ "x": "number optional" })],
        [json!({ "x": "string optional" }), json!({ "x": "string optional sensitive deprecated" })],
        [json!({ "stop": "[]string optional" }), json!({ "stop": "[]string optional", "stops": "number optional" })],
    ]);
    let mut versions = [
        json!({ "data.p_lookup": {}, "p_oven": { "door": {} } }),
        json!({ "data.p_lookup": {}, "p_lookup": {}, "p_oven": { "door": {} }, "p_oven_door": {} }),
    ];
    for (number, case) in cases.iter().enumerate() {
        for (version, members) in versions.iter_mut().zip(case) {
            version[format!("p_res{number}")] = members.clone();
            version[format!("data.p_data{number}")] = members.clone();
        }
    }
    versions
}

struct Bump {
    project: Scaffold,
    old: Value,
    /// For each resource and function, its changes as `severity kind message`.
    verdicts: BTreeMap<String, Vec<String>>,
}

fn bump(language: &str) -> Bump {
    let [old, new] = versions();
    let project = project_of(&old, &["--languages", language]);
    let old: Value = serde_json::from_str(&project.read(SCHEMA)).unwrap();
    let found = report(project.with_schema("regenerate", &new).arg("--allow-breaking"), 0);
    let mut verdicts: BTreeMap<_, _> = entities(&old).map(|(name, _)| (name.to_owned(), Vec::new())).collect();
    for change in found["changes"].as_array().unwrap() {
        let text = |key: &str| change[key].as_str().unwrap();
        // A type's name starts with its owner's.
        let name = last_part(text("token"));
        let owner = verdicts
            .iter_mut()
            .find(|(owner, _)| *owner == name || (text("subject") == "type" && name.starts_with(*owner)));
        owner
            .into_iter()
            .for_each(|(_, all)| all.push(format!("{} {} {}", text("severity"), text("kind"), text("message"))));
    }
    Bump { project, old, verdicts }
}

fn last_part(token: &str) -> &str {
    token.rsplit(':').next().unwrap()
}

fn entities(schema: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let all = ["resources", "functions"].into_iter().flat_map(|section| schema[section].as_object().unwrap());
    all.filter(|(token, _)| token.starts_with("p:")).map(|(token, entity)| (last_part(token), entity))
}

fn members(properties: &Value) -> impl Iterator<Item = (&String, &Value)> {
    properties.as_object().into_iter().flatten()
}

fn lists(names: &Value, name: &str) -> bool {
    names.as_array().is_some_and(|names| names.contains(&json!(name)))
}

/// The name and the definition of the type that a property, or its element, refers to.
fn nested<'a>(schema: &'a Value, property: &'a Value) -> Option<(&'a str, &'a Value)> {
    let token = property["$ref"].as_str().or(property["items"]["$ref"].as_str())?.strip_prefix("#/types/")?;
    Some((last_part(token), &schema["types"][token]))
}

fn node_required<'a>(object: &'a Value, direction: &str) -> &'a Value {
    object["language"]["nodejs"].get(direction).unwrap_or(&object["required"])
}

/// An object literal with every nested block, and with every other input or only the required ones.
fn node_inputs(schema: &Value, properties: &Value, required: &Value, all: bool) -> String {
    let given = members(properties)
        .filter(|(name, property)| all || lists(required, name) || nested(schema, property).is_some());
    let entry = |(name, property): (&String, &Value)| {
        let value = nested(schema, property).map_or("'v'".to_owned(), |(type_name, object)| {
            let literal = node_inputs(schema, &object["properties"], node_required(object, "requiredInputs"), all);
            format!("use<sdk.types.input.{}>({literal})", capital(type_name))
        });
        if property["type"] == "array" { format!("{name}: [{value}]") } else { format!("{name}: {value}") }
    };
    format!("{{ {} }}", given.map(entry).collect::<Vec<_>>().join(", "))
}

/// Statements that read each output of `value` as the type that it had.
fn node_reads(schema: &Value, value: &str, object: &Value) -> String {
    let read = |(name, property): (&String, &Value)| {
        let index = if property["type"] == "array" { "![0]" } else { "" };
        let absent = if lists(node_required(object, "requiredOutputs"), name) { "" } else { " | undefined" };
        match nested(schema, property) {
            Some((_, inner)) => node_reads(schema, &format!("{value}.{name}{index}!"), inner),
            None => format!("use<string{absent}>({value}.{name}{index});\n"),
        }
    };
    members(&object["properties"]).map(read).collect()
}

fn node_program(schema: &Value, name: &str, entity: &Value) -> String {
    let mut text = "import * as pulumi from '@pulumi/pulumi';\nimport * as sdk from '..';\ndeclare function use<T>(value: T): T;\n".to_owned();
    let inputs = &entity["inputs"];
    for all in [true, false] {
        let _ = match (entity.get("outputs"), inputs.is_null()) {
            (Some(_), true) => writeln!(text, "sdk.{name}({{ version: '1.0.0' }});"),
            (Some(_), false) => {
                writeln!(text, "sdk.{name}({});", node_inputs(schema, &inputs["properties"], &inputs["required"], all))
            }
            (None, _) => writeln!(
                text,
                "new sdk.{name}('r', {});",
                node_inputs(schema, &entity["inputProperties"], &entity["requiredInputs"], all)
            ),
        };
    }
    // An interface with no members accepts any literal.
    for (input, _) in members(&entity["inputProperties"]) {
        let _ = writeln!(text, "use<keyof sdk.{name}Args>('{input}');");
    }
    let (value_type, outputs) = match entity.get("outputs") {
        Some(outputs) => (format!("sdk.{}Result", capital(name)), outputs),
        None => (
            format!("{{ [K in keyof sdk.{name}]: sdk.{name}[K] extends pulumi.OutputInstance<infer T> ? T : never }}"),
            entity,
        ),
    };
    format!("{text}declare const value: {value_type};\n{}", node_reads(schema, "value", outputs))
}

fn capital(name: &str) -> String {
    name[..1].to_uppercase() + &name[1..]
}

/// The programs that a compiler's output names.
fn failing(bump: &Bump, output: &str, extension: &str) -> BTreeSet<String> {
    bump.verdicts.keys().filter(|name| output.contains(&format!("programs/{name}.{extension}"))).cloned().collect()
}

fn called(bump: &Bump, verdict: impl Fn(&str) -> bool) -> BTreeSet<String> {
    bump.verdicts
        .iter()
        .filter(|(_, changes)| changes.iter().any(|change| verdict(change)))
        .map(|(name, _)| name.clone())
        .collect()
}

#[test]
#[ignore = "needs toolchains"]
fn a_typescript_program_breaks_exactly_where_we_say() {
    let bump = bump("nodejs");
    let sdk = bump.project.root.join("sdk/nodejs");
    run(Command::new("npm").args(["install", "--no-audit", "--no-fund", "--ignore-scripts"]).current_dir(&sdk));
    run(Command::new("npm").args(["run", "build"]).current_dir(&sdk));
    bump.project.assert_clean();

    fs::create_dir(sdk.join("programs")).unwrap();
    for (name, entity) in entities(&bump.old) {
        fs::write(sdk.join(format!("programs/{name}.ts")), node_program(&bump.old, name, entity)).unwrap();
    }
    let settings = json!({ "extends": "../tsconfig.json", "compilerOptions": { "strict": true, "noEmit": true }, "files": [], "include": ["*.ts"], "exclude": [] });
    fs::write(sdk.join("programs/tsconfig.json"), settings.to_string()).unwrap();
    let output =
        outcome(Command::new(sdk.join("node_modules/.bin/tsc")).args(["-p", "programs"]).current_dir(&sdk)).stdout;
    let breaking = called(&bump, |change| change.starts_with("breaking") && !change.contains("in Python, .NET and Go"));
    let failing = failing(&bump, &output, "ts");
    let wrong: Vec<_> = failing.symmetric_difference(&breaking).map(|name| (name, &bump.verdicts[name])).collect();
    assert!(wrong.is_empty(), "{wrong:#?}\n{output}");
    assert!(breaking.len() > 20 && bump.verdicts.len() - breaking.len() > 20);
}

/// Declarations that hold each field of a plain struct, and of those below it, to the type that it had.
fn go_fields(schema: &Value, name: &str, object: &Value) -> String {
    let field = |(field, property): (&String, &Value)| {
        let inner = nested(schema, property).map(|(name, inner)| (capital(name), inner));
        let form = if property["type"] == "array" {
            "[]"
        } else if lists(&object["required"], field) {
            ""
        } else {
            "*"
        };
        let ty = inner.as_ref().map_or("string".to_owned(), |(name, _)| format!("sdk.{name}"));
        let below = inner.map(|(name, inner)| go_fields(schema, &name, inner)).unwrap_or_default();
        format!("var _ {form}{ty} = sdk.{name}{{}}.{}\n{below}", capital(field))
    };
    members(&object["properties"]).map(field).collect()
}

fn go_program(schema: &Value, name: &str, entity: &Value) -> String {
    let name = capital(name);
    let mut text = "package programs\n\nimport (\n\"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"\nsdk \"example.com/pulumi-p/sdk/go/p\"\n)\n\nvar _ pulumi.String\n".to_owned();
    if let Some(outputs) = entity.get("outputs") {
        let args = if entity["inputs"].is_null() { String::new() } else { format!(", &sdk.{name}Args{{}}") };
        let _ = writeln!(text, "var _, _ = sdk.{name}(nil{args})");
        return text
            + &go_fields(schema, &format!("{name}Args"), &entity["inputs"])
            + &go_fields(schema, &format!("{name}Result"), outputs);
    }
    let _ = writeln!(text, "var _, _ = sdk.New{name}(nil, \"r\", &sdk.{name}Args{{}})");
    for (field, property) in members(&entity["properties"]) {
        let inner = nested(schema, property);
        let form = if property["type"] == "array" {
            "Array"
        } else if lists(&entity["required"], field) {
            ""
        } else {
            "Ptr"
        };
        let ty = inner.map_or("pulumi.String".to_owned(), |(name, _)| format!("sdk.{name}"));
        let _ = writeln!(text, "var _ {ty}{form}Output = (&sdk.{name}{{}}).{}", capital(field));
        if entity["inputProperties"].get(field).is_some() {
            let value = if inner.is_some() || form == "Array" {
                format!("{ty}{form}Output{{}}")
            } else {
                "pulumi.String(\"v\")".to_owned()
            };
            let _ = writeln!(text, "var _ = sdk.{name}Args{{{}: {value}}}", capital(field));
        }
        text += &inner.map(|(name, inner)| go_fields(schema, name, inner)).unwrap_or_default();
    }
    text
}

#[test]
#[ignore = "needs toolchains"]
fn a_go_program_breaks_only_where_we_say() {
    let bump = bump("go");
    let sdk = bump.project.root.join("sdk");
    let go = |args: &[&str]| {
        let mut go = Command::new("go");
        go.args(args).current_dir(&sdk).env("CGO_ENABLED", "0");
        go
    };
    run(&mut go(&["mod", "tidy"]));
    bump.project.assert_clean();

    fs::create_dir(sdk.join("programs")).unwrap();
    for (name, entity) in entities(&bump.old) {
        fs::write(sdk.join(format!("programs/{name}.go")), go_program(&bump.old, name, entity)).unwrap();
    }
    let output = outcome(&mut go(&["build", "-gcflags=-e", "./programs"])).stderr;
    let failing = failing(&bump, &output, "go");
    let warned = called(&bump, |change| {
        change.starts_with("breaking") || (change.starts_with("notable") && change.contains("Go"))
    });
    let unannounced: Vec<_> = failing.difference(&warned).map(|name| (name, &bump.verdicts[name])).collect();
    assert!(unannounced.is_empty(), "{unannounced:#?}\n{output}");
    let go_only = called(&bump, |change| change.contains("go-renamed") || change.contains("signature-changed"));
    assert!(go_only.len() > 2 && go_only.is_subset(&failing), "{go_only:?}\n{output}");
}
