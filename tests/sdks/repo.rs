//! Scaffolded repos, each made once and shared by the tests.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use serde_json::Value;

use crate::support;
pub use crate::support::tfbridge;

/// Every one, the default ones or not.
const LANGUAGES: &str = "nodejs,python,dotnet,go,java";

#[derive(Clone)]
pub struct Repo {
    /// Unique among the repos, and usable as a folder name.
    pub label: String,
    pub dir: PathBuf,
}

/// What `tfbridge new` is given.
#[derive(Default)]
pub struct Recipe {
    pub schema: Vec<u8>,
    pub arguments: Vec<String>,
    /// TOML to merge into `tfbridge.toml` afterwards.
    pub overrides: String,
}

impl Repo {
    pub fn scaffold(label: &str, recipe: impl FnOnce() -> Recipe) -> Self {
        let dir = once(&format!("repos/{label}"), |dir| {
            let recipe = recipe();
            let schema = scratch(&format!("inputs/{label}")).join("schema.json");
            fs::write(&schema, &recipe.schema).unwrap();
            let mut new = tfbridge();
            new.arg("new").args(&recipe.arguments);
            if !recipe.arguments.iter().any(|it| it == "--languages") {
                new.args(["--languages", LANGUAGES]);
            }
            run(new.arg("--schema").arg(&schema).arg("--out").arg(dir));
            if !recipe.overrides.is_empty() {
                let path = dir.join("tfbridge.toml");
                let mut config = fs::read_to_string(&path).unwrap().parse().unwrap();
                merge(&mut config, recipe.overrides.parse().unwrap());
                fs::write(&path, config.to_string()).unwrap();
                run(tfbridge().args(["regenerate", "--allow-breaking", "-C"]).arg(dir));
            }
        });
        Self { label: label.to_owned(), dir }
    }

    pub fn sdk(&self, language: &str) -> PathBuf {
        self.dir.join("sdk").join(language)
    }

    /// The SDK that Pulumi's own generator makes from our schema.
    pub fn official(&self, language: &str) -> PathBuf {
        let generate = |out: &Path| {
            run(support::official_sdk().arg(self.schema_path()).arg(out).arg(language));
        };
        once(&format!("official/{}-{language}", self.label), generate).join(language)
    }

    pub fn schema_path(&self) -> PathBuf {
        fs::read_dir(self.dir.join("provider/cmd")).unwrap().next().unwrap().unwrap().path().join("schema.json")
    }

    /// The Terraform schema that the repo was made from.
    pub fn upstream_schema(&self) -> PathBuf {
        self.dir.join("../../inputs").join(&self.label).join("schema.json")
    }

    /// The Pulumi package's name.
    pub fn package(&self) -> String {
        self.schema()["name"].as_str().unwrap().to_owned()
    }

    /// The Pulumi schema.
    pub fn schema(&self) -> Value {
        serde_json::from_slice(&fs::read(self.schema_path()).unwrap()).unwrap()
    }

    /// Every file, relative to the repo and with `/` between folders.
    pub fn paths(&self) -> Vec<String> {
        walkdir::WalkDir::new(&self.dir)
            .into_iter()
            .map(Result::unwrap)
            .filter(|entry| entry.file_type().is_file())
            .map(|entry| entry.path().strip_prefix(&self.dir).unwrap().to_str().unwrap().replace('\\', "/"))
            .collect()
    }
}

fn merge(base: &mut toml::Table, over: toml::Table) {
    for (key, value) in over {
        match (base.get_mut(&key), value) {
            (Some(toml::Value::Table(base)), toml::Value::Table(over)) => merge(base, over),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}

/// An empty folder. It is kept after the run, for a look at what failed.
pub fn scratch(name: &str) -> PathBuf {
    let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("sdks").join(name);
    if dir.exists() {
        fs::remove_dir_all(&dir).unwrap();
    }
    fs::create_dir_all(&dir).unwrap();
    dir
}

/// A scratch folder below `parent` that no other call gets.
pub fn unique_scratch(parent: &str) -> PathBuf {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    once(parent, |_| ());
    scratch(&format!("{parent}/{}", COUNT.fetch_add(1, Ordering::Relaxed)))
}

/// The scratch folder `name`, which the first caller fills while the others wait.
pub fn once(name: &str, fill: impl FnOnce(&Path)) -> PathBuf {
    static FOLDERS: LazyLock<Mutex<HashMap<String, Arc<OnceLock<PathBuf>>>>> = LazyLock::new(Mutex::default);
    let folder = Arc::clone(FOLDERS.lock().unwrap().entry(name.to_owned()).or_default());
    let filled = folder.get_or_init(|| {
        let dir = scratch(name);
        fill(&dir);
        dir
    });
    filled.clone()
}

pub fn copy_tree(from: &Path, to: &Path) {
    for entry in walkdir::WalkDir::new(from).into_iter().map(Result::unwrap) {
        let target = to.join(entry.path().strip_prefix(from).unwrap());
        if entry.file_type().is_dir() {
            fs::create_dir_all(target).unwrap();
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

/// A file that sits beside these tests.
pub fn asset(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/sdks").join(path)
}

/// Returns what a command prints, and panics with the start of it if the command fails.
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{command:?}: {}\n{stderr:.6000}\n{stdout:.6000}", output.status);
    stdout.into_owned()
}

/// Runs a driver whose last two arguments are a file of cases and the file to write their records to.
pub fn observed(driver: &mut Command, cases: &[Value]) -> Vec<Value> {
    let dir = unique_scratch("observed");
    fs::write(dir.join("cases.json"), serde_json::to_vec(cases).unwrap()).unwrap();
    run(driver.arg(dir.join("cases.json")).arg(dir.join("records.json")));
    serde_json::from_slice(&fs::read(dir.join("records.json")).unwrap()).unwrap()
}
