//! Reads the files of a tfgen bridge. Only its `schema.json` is needed; the others add what they know.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::error::{Error, Result};
use crate::gomod::{GoMod, SIZE_LIMIT};
use crate::pulumi::Api;
use crate::terraform::MAX_SCHEMA_BYTES;
use crate::text::Source;

pub struct Bridge {
    pub dir: PathBuf,
    pub schema_file: Source,
    pub name: String,
    pub(super) api: Api,
    /// `bridge-metadata.json`, or null.
    pub(super) metadata: Value,
    /// The answers given to the cookiecutter template, or null.
    pub(super) answers: Value,
    /// The provider's and the shim's.
    pub(super) go_mods: Vec<GoMod>,
}

impl Bridge {
    pub fn read(dir: &Path) -> Result<Self> {
        let plugin = plugin_folder(dir)?;
        let schema_file = Source::read(&plugin.join("schema.json"), MAX_SCHEMA_BYTES)?;
        let api = Api::parse(&schema_file).map_err(|error| Error { hints: vec![REBUILD_HINT.to_owned()], ..error })?;
        let first_json = |paths: &[PathBuf]| match paths.iter().find(|path| path.is_file()) {
            Some(path) => Source::read(path, MAX_SCHEMA_BYTES).and_then(|source| json(&source)),
            None => Ok(Value::Null),
        };
        let answers = first_json(&[dir.join(".cookiecutter.json"), dir.join("cookiecutter.json")])?;
        let go_mods = ["provider/go.mod", "provider/shim/go.mod"].map(|path| dir.join(path));
        let read_go_mod =
            |path: &PathBuf| Source::read(path, SIZE_LIMIT).and_then(|file| GoMod::parse(&file.name, &file.text));
        Ok(Self {
            dir: dir.to_owned(),
            metadata: first_json(&[plugin.join("bridge-metadata.json")])?,
            // A replay file has the answers under this key.
            answers: answers.get("cookiecutter").unwrap_or(&answers).clone(),
            go_mods: go_mods.iter().filter(|path| path.is_file()).map(read_go_mod).collect::<Result<_>>()?,
            schema_file,
            name: api.name.clone(),
            api,
        })
    }
}

const REBUILD_HINT: &str = "restore the file from version control, or make it again with the bridge's `make tfgen`";

fn plugin_folder(dir: &Path) -> Result<PathBuf> {
    let commands = fs::read_dir(dir.join("provider/cmd")).into_iter().flatten().flatten();
    let plugins = commands.filter(|entry| entry.file_name().to_string_lossy().starts_with("pulumi-resource-"));
    plugins.map(|entry| entry.path()).filter(|folder| folder.join("schema.json").is_file()).min().ok_or_else(|| {
        Error::new("there is no `provider/cmd/pulumi-resource-NAME/schema.json` here").at(dir.display()).hint(
            "give the root of the bridge's repository; if it does not commit its schema, run its `make tfgen` first",
        )
    })
}

fn json(source: &Source) -> Result<Value> {
    serde_json::from_str(&source.text)
        .map_err(|error| Error::new(format!("invalid JSON: {error}")).at(&source.name).hint(REBUILD_HINT))
}
