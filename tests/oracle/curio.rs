//! The fixture provider `curio`: its plugin and its backend.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::sequence::Mishap;
use crate::support::engine::{Plugin, fixture, fixture_executable};
use crate::support::scaffold;

pub fn schema_file() -> PathBuf {
    fixture("curio").join("schema.json")
}

pub fn executable() -> PathBuf {
    fixture_executable("curio", 1)
}

/// The plugin as `tfbridge new` makes it, but that one number travels as a string.
pub fn plugin() -> &'static Plugin {
    static PLUGIN: OnceLock<Plugin> = OnceLock::new();
    PLUGIN.get_or_init(|| {
        let project = scaffold(&schema_file(), &[]);
        project.configure("[resources.curio_loose.properties]\nbig_number = { type = \"string\" }");
        Plugin::assemble(&project.root, &executable()).keep("curio")
    })
}

/// One call that changes something: `action`, `private`, `identity`, and each attribute under `prior.`, `planned.` and
/// `config.`.
pub type Call = BTreeMap<String, String>;

/// What one command did to one key.
#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Effect {
    pub calls: Vec<Call>,
    pub object: Option<String>,
}

impl Effect {
    pub fn actions(&self) -> Vec<&str> {
        self.calls.iter().map(|call| call["action"].as_str()).collect()
    }
}

/// The folder in which the provider keeps its objects.
pub struct Backend(pub PathBuf);

impl Backend {
    pub fn create(parent: &Path) -> Self {
        let folder = parent.join("objects");
        fs::create_dir(&folder).unwrap();
        Self(folder)
    }

    fn file(&self, key: &str, extension: &str) -> PathBuf {
        self.0.join(format!("{key}.{extension}"))
    }

    pub fn arrange(&self, key: &str, mishap: &Mishap) {
        match mishap {
            Mishap::Fault(fault) => fs::write(self.file(key, "fault"), Value::from(*fault).to_string()).unwrap(),
            Mishap::Drift(attributes) => fs::write(self.file(key, "drift"), attributes.to_string()).unwrap(),
            Mishap::Gone => drop(fs::remove_file(self.file(key, "json"))),
        }
    }

    /// What has happened to a key since this was last asked. It also calls off any mishap.
    pub fn take_effect(&self, key: &str) -> Effect {
        let log = fs::read_to_string(self.file(key, "calls")).unwrap_or_default();
        for extension in ["calls", "fault", "drift"] {
            let _ = fs::remove_file(self.file(key, extension));
        }
        let calls = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        Effect { calls, object: fs::read_to_string(self.file(key, "json")).ok() }
    }
}
