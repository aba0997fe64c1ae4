//! Small Terraform schemas of a provider `p`, and projects made from them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Scaffold, outcome, scaffold};

pub const SCHEMA: &str = "provider/cmd/pulumi-resource-p/schema.json";
pub const RECORD: &str = ".tfbridge/published.json";

/// A block from its members. An object is a nested block, and a string is an attribute: a type, then flags.
///
/// The key `#` gives a nested block's form: `list` (the default), `one` (a list of at most one) or `single`.
fn block(members: &Value) -> Value {
    let mut out = json!({ "attributes": {}, "block_types": {} });
    for (name, member) in members.as_object().into_iter().flatten().filter(|(name, _)| *name != "#") {
        if let Some(words) = member.as_str() {
            let mut words = words.split(' ');
            let ty = words.next().unwrap();
            out["attributes"][name]["type"] =
                ty.strip_prefix("[]").map_or(json!(ty), |element| json!(["list", element]));
            words.for_each(|flag| out["attributes"][name][flag] = json!(true));
        } else {
            out["block_types"][name] = match member["#"].as_str() {
                Some("one") => json!({ "nesting_mode": "list", "max_items": 1, "block": block(member) }),
                mode => json!({ "nesting_mode": mode.unwrap_or("list"), "block": block(member) }),
            };
        }
    }
    out
}

/// Writes a schema whose parts are named `provider`, `p_thing` and `data.p_thing`. A `function.name` is taken as it is.
pub fn write_schema(dir: &Path, name: &str, parts: &Value) -> PathBuf {
    let mut provider = json!({ "provider": { "block": block(&parts["provider"]) } });
    for (name, members) in parts.as_object().unwrap().iter().filter(|(name, _)| *name != "provider") {
        if let Some(name) = name.strip_prefix("function.") {
            provider["functions"][name] = members.clone();
            continue;
        }
        let (section, name) =
            name.strip_prefix("data.").map_or(("resource_schemas", &**name), |name| ("data_source_schemas", name));
        provider[section][name] = json!({ "version": 0, "block": block(members) });
    }
    let path = dir.join(name);
    fs::write(
        &path,
        json!({ "format_version": "1.0", "provider_schemas": { "example.com/acme/p": provider } }).to_string(),
    )
    .unwrap();
    path
}

pub fn project_of(parts: &Value, args: &[&str]) -> Scaffold {
    let dir = TempDir::new().unwrap();
    scaffold(&write_schema(dir.path(), "schema.json", parts), args)
}

pub fn first_version() -> Value {
    json!({
        "p_box": { "id": "string computed", "size": "number optional", "lid": { "#": "one", "colour": "string optional" } },
        "p_old": { "id": "string computed" },
    })
}

/// It adds to the first version and breaks nothing.
pub fn grown_version() -> Value {
    let mut parts = first_version();
    parts["p_box"]["weight"] = json!("number optional");
    parts["p_new"] = json!({ "id": "string computed" });
    parts
}

/// It also removes a resource.
pub fn broken_version() -> Value {
    let mut parts = grown_version();
    parts.as_object_mut().unwrap().remove("p_old");
    parts
}

pub fn project() -> Scaffold {
    project_of(&first_version(), &[])
}

impl Scaffold {
    /// `tfbridge COMMAND -C ROOT --schema FILE`.
    pub fn with_schema(&self, command: &str, parts: &Value) -> Command {
        let name = format!("{}.json", &blake3::hash(parts.to_string().as_bytes()).to_hex()[..8]);
        let mut command = self.command(command);
        command.arg("--schema").arg(write_schema(self.dir.path(), &name, parts));
        command
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::write(self.root.join(path), content).unwrap();
    }

    #[track_caller]
    pub fn replace(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "`{from}` is not in {path}:\n{text}");
        self.write(path, text.replacen(from, to, 1));
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.root.join(path)).unwrap();
    }

    /// The kind and path of each finding of `check`, which must exit with `code`.
    #[track_caller]
    pub fn findings(&self, code: i32) -> Vec<String> {
        lines(&report(&mut self.command("check"), code)["findings"], &["kind", "path"])
    }

    #[track_caller]
    pub fn assert_clean(&self) {
        assert_eq!(self.findings(0), [""; 0]);
    }

    pub fn tree(&self) -> Tree {
        tree(&self.root)
    }
}

/// The JSON of a command that must exit with `code`.
#[track_caller]
pub fn report(command: &mut Command, code: i32) -> Value {
    let outcome = outcome(command.args(["--format", "json"]));
    assert_eq!(outcome.code, Some(code), "{command:?}\n{}\n{}", outcome.stdout, outcome.stderr);
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!((&report["format"], &report["exitCode"]), (&json!(1), &json!(code)));
    report
}

/// Some fields of each object in a list, with spaces between them.
pub fn lines(list: &Value, keys: &[&str]) -> Vec<String> {
    let line = |item: &Value| keys.iter().map(|key| item[key].as_str().unwrap_or("-")).collect::<Vec<_>>().join(" ");
    list.as_array().unwrap().iter().map(line).collect()
}

pub fn changes(report: &Value) -> Vec<String> {
    lines(&report["changes"], &["severity", "kind", "terraform"])
}

/// The hash of each file, and each folder without one.
pub type Tree = BTreeMap<String, Option<String>>;

pub fn tree(root: &Path) -> Tree {
    let entry = |entry: walkdir::DirEntry| {
        let hash = fs::read(entry.path()).ok().map(|bytes| blake3::hash(&bytes).to_hex()[..8].to_owned());
        (entry.path().strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/"), hash)
    };
    walkdir::WalkDir::new(root).min_depth(1).into_iter().map(Result::unwrap).map(entry).collect()
}
