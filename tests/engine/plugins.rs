//! The plugins that tests share, each built once.

use std::collections::BTreeMap;
use std::fs;
use std::sync::{Mutex, OnceLock};

use serde_json::Value;

use crate::support::engine::{Plugin, Stack, fixture, fixture_executable};
use crate::support::{Scaffold, provider_executable, released_schema, scaffold};

#[derive(Clone, Copy, Debug)]
pub enum Runtime {
    Binary,
    Linked,
}

impl Runtime {
    pub fn other(self) -> Self {
        match self {
            Self::Binary => Self::Linked,
            Self::Linked => Self::Binary,
        }
    }
}

fn once(label: &str, build: impl FnOnce() -> Plugin) -> &'static Plugin {
    static PLUGINS: Mutex<BTreeMap<String, &OnceLock<Plugin>>> = Mutex::new(BTreeMap::new());
    let cell = *PLUGINS.lock().unwrap().entry(label.to_owned()).or_insert_with(|| Box::leak(Box::default()));
    cell.get_or_init(build)
}

pub fn released(name: &str, version: &str) -> &'static Plugin {
    once(name, || {
        let project = scaffold(&released_schema(&format!("{name}-{version}")), &["--languages", "python"]);
        Plugin::assemble(&project.root, &provider_executable(name, version)).keep(name)
    })
}

/// A fixture provider's plugin, just as `tfbridge new` makes it.
pub fn plain(name: &str, runtime: Runtime) -> &'static Plugin {
    let label = format!("{name}-{runtime:?}");
    match runtime {
        Runtime::Binary => edited(name, &label, |_| ()),
        Runtime::Linked => once(&label, || {
            let source = fixture(name);
            let linked = ["--runtime", "linked", "--source", source.to_str().unwrap()];
            Plugin::build(&scaffold(&source.join("schema.json"), &linked).root, None).keep(&label)
        }),
    }
}

/// A fixture provider's `binary` plugin, after its author's changes to the config.
pub fn edited(name: &str, label: &str, edit: impl FnOnce(&Scaffold)) -> &'static Plugin {
    once(label, || {
        let project = scaffold(&fixture(name).join("schema.json"), &[]);
        edit(&project);
        Plugin::assemble(&project.root, &fixture_executable(name, 1)).keep(label)
    })
}

/// As [`edited`], but built by `make provider`, which takes seconds and also compiles changes to the Go.
pub fn compiled(name: &str, label: &str, edit: impl FnOnce(&Scaffold)) -> &'static Plugin {
    once(label, || {
        let project = scaffold(&fixture(name).join("schema.json"), &[]);
        edit(&project);
        Plugin::build(&project.root, Some(&fixture_executable(name, 1))).keep(label)
    })
}

/// A stack whose fixture provider keeps its resources in the stack's folder.
pub fn stack(plugin: &Plugin) -> Stack {
    let mut stack = Stack::new(plugin);
    let store = stack.path("store");
    fs::create_dir(&store).unwrap();
    stack.env(&format!("{}_DIRECTORY", plugin.name.to_uppercase()), store);
    stack
}

/// The calls that a fixture provider has logged and that start with `verb`.
pub fn calls(stack: &Stack, verb: &str) -> Vec<String> {
    let log = fs::read_to_string(stack.path("store/calls.log")).unwrap_or_default();
    log.lines().filter(|line| line.starts_with(verb)).map(str::to_owned).collect()
}

/// What a fixture provider has stored, by ID.
pub fn records(stack: &Stack) -> BTreeMap<String, Value> {
    let record = |entry: fs::DirEntry| {
        let id = entry.file_name().to_str()?.strip_suffix(".json")?.to_owned();
        Some((id, serde_json::from_slice(&fs::read(entry.path()).unwrap()).unwrap()))
    };
    fs::read_dir(stack.path("store")).unwrap().flatten().filter_map(record).collect()
}

#[track_caller]
pub fn only_record(stack: &Stack) -> (String, Value) {
    let mut records = records(stack);
    assert_eq!(records.len(), 1, "{records:?}");
    records.pop_first().unwrap()
}

#[track_caller]
pub fn assert_absent(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "`{part}` is in:\n{text}");
    }
}
