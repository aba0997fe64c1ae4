//! The reader against Go's own, and the editor's promises, on real and on generated files.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use super::bridge::{Bridge, SDK};
use super::{Directive, GoMod, GoVersion, Pin, Target, Version, merge};

/// `count` values of a strategy, the same on every run.
fn samples<S: Strategy>(strategy: S, count: usize) -> Vec<S::Value> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

/// One of `good`, or now and then one of `bad`.
fn mostly(good: &'static [&'static str], bad: &'static [&'static str]) -> impl Strategy<Value = String> + Clone {
    prop_oneof![40 => select(good), 1 => select(bad)].prop_map(str::to_owned)
}

/// A verb and one line of arguments for it.
fn line(verb: &'static str) -> BoxedStrategy<String> {
    let module = mostly(
        &[
            "a.com/x v1.2.3",
            "a.com/x v1.2",
            "a.com/y v1",
            "a.com/y v0.0.0",
            "\"a.com/q\" \"v1.0.0\"",
            "a.com/x/v2 v2.1.0-rc.1",
            "a.com/old v12.0.0+incompatible",
            "a.com/z v1.0.0+meta",
            "gopkg.in/yaml.v3 v3.0.1",
            "bare v0.1.0",
            "gopkg.in/check.v1 v0.0.0-20161208181325-20d25e280405",
            "a.com/Upper\tv0.0.2-0.20230209065814-98f56beae339",
            "\"a.com/\\x65sc\\u0061pe\" v1.0.0",
            "a.com/v2x v1.0.0",
            "gopkg.in/x.v2-unstable v2.0.0",
        ],
        &[
            "a.com/x v3.9.0",
            "a.com/x/v2 v0.0.0",
            "a.com/x main",
            "a.com/x/v1 v1.0.0",
            "a.com/x/v02 v2.0.0",
            "`a.com/x` v1.0.0",
            "a.com/x v1.02.0",
            "a.com/x",
            "gopkg.in/x v1.0.0",
            "a.com/x v1.2-pre",
            "a.com/x\u{a0}v1.0.0",
            "\"a.com/x v1.0.0",
            "\"a\\q\" v1.0.0",
            "a.com/x 1.2.3",
            "a.com/x v1.0.0 extra",
            "a.com/x/v2.1 v2.1.0",
            "a.com/x v1.0.0-01",
        ],
    );
    let target = mostly(
        &[
            "b.com/y v1.0.0",
            "b.com/y v9.9",
            "./local",
            "../up",
            "..",
            "/rooted",
            "\"./with space/é\"",
            "b.com/y/v3 v0.1.0",
        ],
        &["b.com/y", "./local v1.0.0", "b.com/y@v1.0.0", ".hidden", ""],
    );
    match verb {
        "require" | "exclude" => module.boxed(),
        "replace" => (
            prop_oneof![module, mostly(&["a.com/x", "a.com/w/v2", "\"a.com/q\""], &["a.com/x/v1"])],
            mostly(&[" => ", "\t=>  "], &["=>", " -> "]),
            target,
        )
            .prop_map(|(old, arrow, new)| format!("{old}{arrow}{new}"))
            .boxed(),
        "retract" => {
            mostly(&["v1.0.0", "[v1.0.0, v1.5.0]", "[ v0.1.0,v0.2.0 ]"], &["[v1.0.0]", "[v1.0.0 v1.1.0]"]).boxed()
        }
        "godebug" => mostly(&["tlsrsakex=1", "default=go1.21"], &["novalue", "a=\"b\""]).boxed(),
        _ => mostly(&["a.com/x/cmd/t", "./node_modules", "\"a.com/tool\""], &["two words"]).boxed(),
    }
}

fn go_mod() -> impl Strategy<Value = String> {
    let comment = || {
        mostly(
            &[
                "",
                "",
                "",
                " // indirect",
                "//indirect",
                " // indirect; why",
                " // indirectly",
                " // a => b v1",
                " // indirect;",
            ],
            &[" /* no */"],
        )
    };
    let statement = select(&["require", "require", "replace", "replace", "exclude", "retract", "godebug", "tool", "ignore"][..]).prop_flat_map(move |verb| {
        let entry = (line(verb), comment()).prop_map(|(line, comment)| format!("{line}{comment}"));
        let open = mostly(&[" (", "(", " ( // note"], &[" ( a.com/x v1.0.0"]);
        let close = mostly(&[")", "\t) // end", "\n// last\n)"], &["", ") x"]);
        prop_oneof![
            4 => entry.clone().prop_map(move |entry| format!("{verb} {entry}")),
            4 => (open, prop::collection::vec(entry, 0..4), close).prop_map(move |(open, entries, close)| {
                format!("{verb}{open}\n{}{close}", entries.iter().map(|entry| format!("\t{entry}\n")).collect::<String>())
            }),
            1 => select(vec![format!("{verb} ()"), "// replace a => b".to_owned(), String::new()]),
        ]
    });
    let once = (
        mostly(
            &["module a.com/m", "module \"a.com/m/v2\" // why", "module (\n\ta.com/m\n)"],
            &["module a\nmodule b", "module"],
        ),
        mostly(
            &["go 1.24.7", "go 1.26", "go 1.21rc1 // why", ""],
            &["go 1", "go v1.24", "go 1.24\ngo 1.25", "go (\n1.24\n)"],
        ),
        mostly(&["", "toolchain go1.24.10", "toolchain default"], &["toolchain 1.24"]),
    );
    let statements = (once, prop::collection::vec(statement, 0..6))
        .prop_map(|((module, go, toolchain), rest)| [vec![module, go, toolchain], rest].concat())
        .prop_shuffle();
    (statements, select(&["\n", "\r\n"][..]), select(&["", "\n"][..]))
        .prop_map(|(statements, newline, end)| (statements.join("\n") + end).replace('\n', newline))
}

/// What `go mod edit -json` prints for a file, which leaves out repeats of all but requires.
fn as_go_prints(file: &GoMod) -> Value {
    let mut out = json!({});
    let module = |path: &str, version: Option<&Version>| match version {
        Some(version) => json!({ "Path": path, "Version": version }),
        None => json!({ "Path": path }),
    };
    for (index, entry) in file.entries.iter().enumerate() {
        let key = entry.directive.key();
        let later = file.entries[index + 1..].iter().any(|other| other.directive.key() == key);
        let earlier = file.entries[..index].iter().any(|other| other.directive.key() == key);
        let (name, value) = match &entry.directive {
            Directive::Module(path) => ("Module", json!({ "Path": path })),
            Directive::Go(version) => ("Go", json!(version.to_string())),
            Directive::Toolchain(name) => ("Toolchain", json!(name)),
            Directive::Godebug(key, value) => ("GoDebug", json!([{ "Key": key, "Value": value }])),
            Directive::Require(path, version) if entry.is_indirect() => {
                ("Require", json!([{ "Path": path, "Version": version, "Indirect": true }]))
            }
            Directive::Require(path, version) => ("Require", json!([module(path, Some(version))])),
            Directive::Retract(low, high) => ("Retract", json!([{ "Low": low, "High": high }])),
            Directive::Replace(_) if later => continue,
            Directive::Replace(replace) => {
                let new = match &replace.target {
                    Target::Module(path, version) => module(path, Some(version)),
                    Target::Folder(folder) => module(folder, None),
                };
                ("Replace", json!([{ "Old": module(&replace.path, replace.version.as_ref()), "New": new }]))
            }
            _ if earlier => continue,
            Directive::Exclude(path, version) => ("Exclude", json!([module(path, Some(version))])),
            Directive::Tool(path) => ("Tool", json!([{ "Path": path }])),
            Directive::Ignore(path) => ("Ignore", json!([{ "Path": path }])),
        };
        match (&mut out[name], value) {
            (Value::Array(items), Value::Array(more)) => items.extend(more),
            (slot, value) => *slot = value,
        }
    }
    out
}

/// Go's reading of a file, or `None` if it refuses it.
fn read_by_go(text: &str) -> Option<Value> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("file.mod"), text).unwrap();
    let output = Command::new("go").args(["mod", "edit", "-json", "file.mod"]).current_dir(&folder).output().unwrap();
    let mut read: Value = output.status.success().then(|| serde_json::from_slice(&output.stdout).unwrap())?;
    read.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    for retraction in read.get_mut("Retract").and_then(Value::as_array_mut).into_iter().flatten() {
        retraction.as_object_mut().unwrap().remove("Rationale");
    }
    Some(read)
}

/// Ours, with Go's one difference: it refuses a directive that it does not know, where we warn.
fn read_by_us(text: &str) -> Option<Value> {
    GoMod::parse("go.mod", text).ok().filter(|file| file.unknown.is_empty()).map(|file| as_go_prints(&file))
}

fn surveyed() -> Vec<(String, String)> {
    let Ok(entries) = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/gomods")) else {
        writeln!(io::stderr(), "skipped a go.mod test: it needs ../shared/gomods").unwrap();
        return Vec::new();
    };
    let paths =
        entries.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|end| end == "mod"));
    let files: Vec<_> = paths
        .map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), fs::read_to_string(&path).unwrap()))
        .collect();
    assert!(files.len() >= 30);
    files
}

fn pins(lines: &[&str]) -> Vec<Pin> {
    lines.iter().map(|line| line.parse::<Directive>().unwrap().into()).collect()
}

fn directives(pins: &[Pin]) -> Vec<Directive> {
    pins.iter().map(|pin| pin.directive.clone()).collect()
}

const WANTED: [&str; 7] = [
    "go 1.25.0",
    "godebug tlsrsakex=0",
    "require a.com/x v1.2.1",
    "require n.com/new/v2 v2.0.0",
    "exclude n.com/bad v1.0.0",
    "replace a.com/x => \"../a folder (é)\"",
    "replace n.com/new/v2 v2.0.0 => n.com/fork/v2 v2.0.1",
];

#[test]
#[ignore = "needs toolchains"]
fn reads_real_files_as_go_does() {
    for (name, text) in surveyed() {
        assert_eq!(read_by_us(&text), Some(read_by_go(&text).unwrap()), "{name}");
    }
}

#[test]
#[ignore = "needs toolchains"]
fn reads_and_edits_generated_files_as_go_would() {
    let mut accepted = 0;
    for text in samples(go_mod(), 500) {
        let ours = read_by_us(&text);
        assert_eq!(ours, read_by_go(&text), "{text}");
        if ours.is_some() {
            accepted += 1;
            let (edited, _) = merge("go.mod", &text, &pins(&WANTED), &[]).unwrap();
            assert_eq!(read_by_us(&edited), Some(read_by_go(&edited).expect(&edited)), "{edited}");
        }
    }
    assert!((250..450).contains(&accepted), "both outcomes must be tried, but {accepted} were accepted");
}

#[test]
fn an_edit_adds_our_lines_keeps_all_others_and_settles() {
    let wanted = pins(&WANTED);
    for text in samples(go_mod(), 500) {
        let Ok(before) = GoMod::parse("go.mod", &text) else { continue };
        let (edited, _) = merge("go.mod", &text, &wanted, &[]).unwrap();
        let after = GoMod::parse("go.mod", &edited).unwrap();
        assert!(wanted.iter().all(|pin| after.directives().any(|line| line.satisfies(&pin.directive))), "{edited}");
        let is_ours = |line: usize| {
            before.entries.iter().any(|entry| {
                entry.line == line && wanted.iter().any(|pin| pin.directive.key() == entry.directive.key())
            })
        };
        let mut remaining = edited.lines();
        for (_, line) in (1..).zip(text.lines()).filter(|(number, _)| !is_ours(*number)) {
            assert!(remaining.any(|kept| kept == line), "`{line}` is lost from:\n{text}\nin:\n{edited}");
        }
        assert_eq!(merge("go.mod", &edited, &wanted, &directives(&wanted)).unwrap(), (edited, vec![]));
    }
}

#[test]
fn an_edit_removes_only_what_was_ours() {
    let text = "module m\n\nrequire (\n\ta.com/ours v1.5.0 // indirect\n\ta.com/theirs v1.0.0\n)\n\nreplace (\n\ta.com/gone => ./gone // tfbridge: why\n)\n\n\
                replace a.com/taken => ./mine\nreplace a.com/noted => ./noted // ask before changing\n";
    let previous = pins(&[
        "require a.com/ours v1.0.0",
        "replace a.com/gone => ./gone",
        "replace a.com/taken => ./ours",
        "replace a.com/noted => ./noted",
    ]);
    let (edited, changes) = merge("go.mod", text, &[], &directives(&previous)).unwrap();
    assert_eq!(
        edited,
        "module m\n\nrequire (\n\ta.com/theirs v1.0.0\n)\n\n\nreplace a.com/taken => ./mine\n// ask before changing\n"
    );
    assert_eq!(changes.len(), 3);
}

#[test]
fn versions_sort_as_go_sorts_them() {
    let modules = [
        "v0.0.0-20230101000000-abcdefabcdef",
        "v0.0.0",
        "v0.0.2-0.20230209065814-98f56beae339",
        "v0.0.2",
        "v1.9.0",
        "v1.10.0-rc.2",
        "v1.10.0-rc.10",
        "v1.10.0",
        "v12.0.0+incompatible",
    ];
    assert!(modules.map(|text| text.parse::<Version>().unwrap()).is_sorted_by(|a, b| a < b));
    let languages = ["1.9", "1.21", "1.21beta2", "1.21rc1", "1.21.0", "1.21.10", "1.26"];
    assert!(languages.map(|text| text.parse::<GoVersion>().unwrap()).is_sorted_by(|a, b| a < b));
}

#[test]
fn the_table_of_bridges_matches_their_own_go_mod() {
    for (name, text) in surveyed() {
        let Some(version) = name.strip_prefix("bridge-") else { continue };
        let (version, file) = (version.parse().unwrap(), GoMod::parse(&name, &text).unwrap());
        let (known, read) = (Bridge::known(&version).unwrap(), Bridge::read(&version, file.directives()));
        assert_eq!((&known.go, known.fork()), (&read.go.release(), read.fork()), "{name}");
        assert_eq!(known.floor(SDK).unwrap().series(), read.floor(SDK).unwrap().series(), "{name}");
        for (path, version) in file.requires().filter(|(path, _)| *path != SDK) {
            assert_eq!(known.floor(path), Some(version), "{name}: {path}");
        }
    }
}
