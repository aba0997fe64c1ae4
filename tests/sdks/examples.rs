//! Upstream's examples, converted: they compile in every language, and every language sends the same.
//!
//! The first example in `examples/docs/resources/plot.md` has every construct. `examples/case.json` has what it is
//! given, and what Terraform would make of it. A record of a run has that file's `resources`, `calls` and `outputs`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use serde_json::{Map, Value, json};

use crate::language::Language;
use crate::outline;
use crate::repo::{Recipe, Repo, asset, run, scratch};
use crate::support::engine::{Plugin, Stack};
use crate::support::published::Release;
use crate::support::toolchain;

const PLOT: &str = "orchard:index/plot:Plot";
const WITH_MANY_EXAMPLES: [&str; 3] = ["postgresql", "keycloak", "vault"];

pub fn orchard() -> Repo {
    Repo::scaffold("orchard", || {
        let read = |name: &str| fs::read_to_string(asset(name)).unwrap();
        Recipe {
            schema: outline::schema("orchard", &read("fixtures/orchard.outline"), &|_| String::new()),
            arguments: vec!["--docs".to_owned(), asset("examples/docs").display().to_string()],
            overrides: read("fixtures/orchard.toml"),
        }
    })
}

pub fn case() -> Value {
    serde_json::from_slice(&fs::read(asset("examples/case.json")).unwrap()).unwrap()
}

/// The code in a page's choosers, in the language of `fence`.
pub fn on_page(page: &Value, fence: &str) -> Vec<String> {
    let mut programs = Vec::new();
    let (mut in_chooser, mut events) = (false, Parser::new(page["description"].as_str().unwrap()));
    while let Some(event) = events.next() {
        match event {
            Event::Html(html) if html.contains("PulumiCodeChooser") => in_chooser = html.contains("Start"),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) if in_chooser && *language == *fence => {
                let text = |event| if let Event::Text(text) = event { Some(text.into_string()) } else { None };
                programs.push(events.by_ref().map_while(text).collect());
            }
            _ => {}
        }
    }
    programs
}

/// The examples of every resource and data source, each of which has one.
pub fn all(repo: &Repo, fence: &str) -> Vec<String> {
    let schema = repo.schema();
    let pages = ["resources", "functions"].iter().flat_map(|kind| schema[kind].as_object().unwrap());
    let pages = pages.filter(|(token, page)| page.get("stateInputs").is_some() || token.contains(":get"));
    let of_page = |(token, page): (&String, &Value)| {
        let programs = on_page(page, fence);
        assert!(!programs.is_empty(), "{token} has no example in {fence}");
        programs
    };
    pages.flat_map(of_page).collect()
}

pub fn converted_examples_compile<L: Language>() {
    let repo = orchard();
    let programs = all(&repo, L::FENCE);
    assert_eq!(programs.len(), 5, "four are converted, and one is a placeholder");
    L::check_examples(&repo, &programs);
}

/// A released provider with its own docs and precise types, and no overrides.
fn documented(release: Release) -> Repo {
    let label = format!("documented-{}", release.name);
    Repo::scaffold(&label, || Recipe {
        schema: fs::read(release.terraform_schema()).unwrap(),
        arguments: release.arguments(&scratch(&format!("docs/{label}"))),
        ..Recipe::default()
    })
}

pub fn upstreams_examples_compile<L: Language>() {
    for repo in WITH_MANY_EXAMPLES.map(Release::named).map(documented) {
        L::check_examples(&repo, &all(&repo, L::FENCE));
    }
}

pub fn example_sends_what_terraform_would<L: Language>() {
    let repo = orchard();
    assert_is_the_case(&L::run_example(&repo, &on_page(&repo.schema()["resources"][PLOT], L::FENCE)[0]));
}

#[test]
#[ignore = "needs toolchains"]
fn yaml_example_sends_what_terraform_would() {
    let repo = orchard();
    let program = &on_page(&repo.schema()["resources"][PLOT], "yaml")[0];
    assert_is_the_case(&deploy(&repo, |stack| _ = stack.program(program)));
}

/// Deploys the program that `command` runs, and gives the record of that.
pub fn on_engine(repo: &Repo, command: &Command) -> Value {
    let variables = command.get_envs().map(|(name, value)| format!("{}={}", name.display(), value.unwrap().display()));
    let words = [command.get_program()].into_iter().chain(command.get_args()).map(|word| word.display().to_string());
    let command: Vec<_> = ["env".to_owned()].into_iter().chain(variables).chain(words).collect();
    deploy(repo, |stack| {
        stand_in(
            &stack.path("home/plugins/language-command-v0.0.1/pulumi-language-command"),
            &["host", &json!(command).to_string()],
        );
        fs::write(stack.path("program/Pulumi.yaml"), "name: test\nruntime: command\n").unwrap();
    })
}

/// Writes a plugin that runs `stand_ins.py`.
fn stand_in(path: &Path, arguments: &[&str]) {
    let (python, script) = (toolchain("python").join("bin/python"), asset("examples/stand_ins.py"));
    let words = [&[python.to_str().unwrap(), script.to_str().unwrap()], arguments].concat();
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let words: Vec<_> = words.iter().map(|word| format!("'{}'", word.replace('\'', r"'\''"))).collect();
    fs::write(path, format!("#!/bin/sh\nexec {} \"$@\"\n", words.join(" "))).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

fn deploy(repo: &Repo, write_program: impl FnOnce(&Stack)) -> Value {
    let (stack, case) = (Stack::without_plugin(), case());
    let (version, calls) = (repo.schema()["version"].take(), stack.path("calls"));
    let plugin = format!("home/plugins/resource-orchard-v{}/pulumi-resource-orchard", version.as_str().unwrap());
    let files = [repo.schema_path(), asset("examples/case.json"), calls.clone()];
    stand_in(&stack.path(&plugin), &[&["provider"][..], &files.each_ref().map(|it| it.to_str().unwrap())].concat());
    fs::write(stack.path("program/note.txt"), case["file"].as_str().unwrap()).unwrap();

    let settings = stack.path("program/Pulumi.test.yaml");
    let config: Map<_, _> =
        case["config"].as_object().unwrap().iter().map(|(key, it)| (format!("test:{key}"), it.clone())).collect();
    fs::write(&settings, format!("{}config: {}\n", fs::read_to_string(&settings).unwrap(), json!(config))).unwrap();
    for (key, value) in case["secrets"].as_object().unwrap() {
        stack.pulumi(&["config", "set", "--secret", key, value.as_str().unwrap()]);
    }
    write_program(&stack);
    stack.up();

    let state: Value = serde_json::from_str(&run(&mut stack.command(&["stack", "export", "--show-secrets"]))).unwrap();
    let key = |urn: &Value| urn.as_str().unwrap().split("::").skip(2).take(2).collect::<Vec<_>>().join(" ");
    let mut record = json!({"resources": {}, "calls": {}});
    for resource in state["deployment"]["resources"].as_array().unwrap() {
        if resource["type"] == "pulumi:pulumi:Stack" {
            record["outputs"] = resource["outputs"].clone();
        } else if !key(&resource["urn"]).starts_with("pulumi:providers:orchard default") {
            let provider = resource["provider"].as_str().and_then(|it| it.split("::").nth(3));
            let mut inputs = resource["inputs"].clone();
            inputs.as_object_mut().unwrap().retain(|name, _| name != "version" && name != "__internal");
            record["resources"][key(&resource["urn"])] = json!({
                "inputs": inputs,
                "provider": provider.filter(|name| !name.starts_with("default")),
                "dependencies": resource["dependencies"].as_array().into_iter().flatten().map(key).collect::<Vec<_>>(),
                "ignoreChanges": resource["ignoreChanges"],
                "protect": resource["protect"],
            });
        }
    }
    for line in fs::read_to_string(calls).unwrap().lines() {
        let (token, arguments): (String, Value) = serde_json::from_str(line).unwrap();
        record["calls"][token] = arguments;
    }
    record
}

fn assert_is_the_case(record: &Value) {
    let case = case();
    let names = |it: &Value| it["resources"].as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    assert_eq!(names(record), names(&case));
    for (name, expected) in case["resources"].as_object().unwrap() {
        let mut found = record["resources"][name].clone();
        let dependencies = found["dependencies"].take();
        assert!(expected.get("dependsOn").is_none_or(|it| dependencies.as_array().unwrap().contains(it)), "{name}");
        if found["ignoreChanges"] == json!([]) {
            found["ignoreChanges"].take();
        }
        for part in ["inputs", "provider", "ignoreChanges", "protect"] {
            assert_eq!(
                plain(&found[part], &expected[part]),
                plain(&expected[part], &Value::Null),
                "`{part}` of {name}"
            );
        }
    }
    for part in ["calls", "outputs"] {
        assert_eq!(plain(&record[part], &case[part]), plain(&case[part], &Value::Null), "{part}");
    }
}

/// The value with floats for numbers and `$secret` for the state's secrets, and parsed where `expected` has `$json`.
fn plain(value: &Value, expected: &Value) -> Value {
    let parsed = |text: &str| plain(&serde_json::from_str(text).unwrap(), &Value::Null);
    match value {
        Value::Number(number) => json!(number.as_f64()),
        Value::String(text) if expected.get("$json").is_some() => json!({"$json": parsed(text)}),
        Value::Array(items) => items.iter().enumerate().map(|(at, item)| plain(item, &expected[at])).collect(),
        Value::Object(entries) => match entries.get("plaintext") {
            Some(text) => json!({"$secret": parsed(text.as_str().unwrap())}),
            None => {
                entries.iter().map(|(key, it)| (key.clone(), plain(it, &expected[key]))).collect::<Map<_, _>>().into()
            }
        },
        _ => value.clone(),
    }
}

mod reference {
    mod extended {
        use std::process::Stdio;

        use super::super::*;
        use crate::support::engine::{eventually, signal};
        use crate::support::outcome;

        fn plugin(release: Release) -> (Repo, Plugin) {
            let repo = documented(release);
            let plugin = Plugin::assemble(&repo.dir, &release.executable());
            (repo, plugin)
        }

        /// The plugin's complaints about YAML programs, a line each.
        fn complaints(plugin: &Plugin, programs: &[String]) -> String {
            let dir = scratch("validated");
            fs::write(dir.join("programs.json"), json!(programs).to_string()).unwrap();
            let mut python = Command::new(toolchain("python").join("bin/python"));
            run(python
                .arg(asset("examples/validate.py"))
                .arg(plugin.executable())
                .arg("programs.json")
                .current_dir(dir))
        }

        #[test]
        #[ignore = "needs the reference data"]
        fn upstreams_examples_pass_the_plugins_validation() {
            let mut refused = String::new();
            for (repo, plugin) in WITH_MANY_EXAMPLES.map(Release::named).map(plugin) {
                let mut programs = all(&repo, "yaml");
                programs.retain(|program| !program.contains("The values are placeholders"));
                refused += &complaints(&plugin, &programs);
            }
            assert!(refused.is_empty(), "{refused}");

            let wrong = "resources: {key: {type: 'tls:index/privateKey:PrivateKey', properties: {algorithm: ROT13}}}";
            assert!(complaints(&plugin(Release::named("tls")).1, &[wrong.to_owned()]).contains("ROT13"));
        }

        /// A stack with the project's `examples/basic` as it was written, but for its name.
        fn starter(name: &str) -> Stack {
            let (repo, plugin) = plugin(Release::named(name));
            let stack = Stack::new(&plugin);
            let program = fs::read_to_string(repo.dir.join("examples/basic/Pulumi.yaml")).unwrap();
            assert!(program.contains("from the provider's docs"), "{program}");
            stack.program(program.split_once("runtime: yaml\n").unwrap().1);
            stack
        }

        #[test]
        #[ignore = "needs the reference data"]
        fn the_starter_of_tls_deploys() {
            let stack = starter("tls");
            stack.up();
            assert!(stack.outputs()["id"].is_string());
            stack.destroy();
        }

        /// A PostgreSQL server on a free port of this machine, which trusts everyone.
        struct Postgres {
            server: std::process::Child,
            port: String,
            _dir: tempfile::TempDir,
        }

        impl Postgres {
            fn tool(name: &str) -> Command {
                Command::new(toolchain("postgresql").join("bin").join(name))
            }

            fn start() -> Self {
                let dir = tempfile::TempDir::new().unwrap();
                // The server refuses to run as root, so it gets another ID in a namespace of its own.
                let unprivileged = |name| {
                    let mut command = Command::new("unshare");
                    command.arg("--map-user=1000").arg(Self::tool(name).get_program()).arg("-D").arg(dir.path());
                    command
                };
                run(unprivileged("initdb").args(["--username=postgres", "--auth=trust", "--no-sync"]));
                let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
                let mut server = unprivileged("postgres");
                let server = server.args(["-h", "127.0.0.1", "-k", "", "-p", &port]).stderr(Stdio::null()).spawn();
                let postgres = Self { server: server.unwrap(), port, _dir: dir };
                assert!(eventually(|| postgres.query("select 1") == "1"));
                postgres
            }

            fn query(&self, sql: &str) -> String {
                let mut psql = Self::tool("psql");
                psql.args(["-h", "127.0.0.1", "-p", &self.port, "-U", "postgres", "-Atc", sql]);
                outcome(&mut psql).stdout.trim().to_owned()
            }
        }

        impl Drop for Postgres {
            fn drop(&mut self) {
                signal("INT", self.server.id());
                let _ = self.server.wait();
            }
        }

        #[test]
        #[ignore = "needs the reference data"]
        fn the_starter_of_postgresql_deploys() {
            let (mut stack, postgres) = (starter("postgresql"), Postgres::start());
            stack.env("PGHOST", "127.0.0.1").env("PGPORT", &postgres.port).env("PGSSLMODE", "disable");
            let extensions = || postgres.query("select count(*) from pg_extension");
            assert_eq!(extensions(), "1");
            stack.up();
            assert_eq!(extensions(), "2");
            stack.destroy();
            assert_eq!(extensions(), "1");
        }
    }
}
