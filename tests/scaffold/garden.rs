//! The small provider that ships in `examples`, and ways to make other small ones.

use std::path::{Path, PathBuf};
use std::{fs, process::Command};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Scaffold, repo, run, scaffold, tfbridge};

pub const BED: &str = "garden:index/bed:Bed";
pub const TIMER: &str = "garden:index/waterTimer:WaterTimer";

pub fn schema_file() -> PathBuf {
    repo("examples/garden.json")
}

pub fn project() -> Scaffold {
    scaffold(&schema_file(), &[])
}

/// A project whose config has `toml` in place of the overrides that `new` wrote.
pub fn project_with(toml: &str) -> Scaffold {
    let project = project();
    let config = project.read("tfbridge.toml");
    let head = config.split("\n# Named like").next().unwrap();
    fs::write(project.root.join("tfbridge.toml"), format!("{head}\n{toml}\n")).unwrap();
    project
}

/// The Pulumi schema that `toml` gives.
pub fn configured(toml: &str) -> Value {
    let project = project_with(toml);
    run(project.command("regenerate").arg("--allow-breaking"));
    published(&project.root)
}

/// The Pulumi schema of the project in `root`.
pub fn published(root: &Path) -> Value {
    let plugin = fs::read_dir(root.join("provider/cmd")).unwrap().next().unwrap().unwrap().path();
    serde_json::from_slice(&fs::read(plugin.join("schema.json")).unwrap()).unwrap()
}

/// A schema file of the provider `p`, with these blocks as its resources.
pub fn provider(resources: Value) -> Value {
    let resources: serde_json::Map<_, _> =
        resources.as_object().unwrap().iter().map(|(name, block)| (name.clone(), json!({ "block": block }))).collect();
    json!({ "format_version": "1.0", "provider_schemas": { "example.com/acme/p": { "resource_schemas": resources } } })
}

/// `tfbridge schema` on a file with this content, which lives as long as the folder.
pub fn schema_command(content: impl AsRef<[u8]>) -> (Command, TempDir) {
    let dir = TempDir::new().unwrap();
    fs::write(dir.path().join("in.json"), content).unwrap();
    let mut command = tfbridge();
    command.args(["schema", "in.json"]).current_dir(&dir);
    (command, dir)
}

pub fn mapped(file: &Value) -> Value {
    serde_json::from_str(&run(&mut schema_command(file.to_string()).0)).unwrap()
}

pub fn keys(object: &Value) -> Vec<&str> {
    object.as_object().into_iter().flatten().map(|(key, _)| key.as_str()).collect()
}
