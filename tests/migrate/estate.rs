//! The estate in `terraform/`, applied once, and the packages that it moves onto.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use serde_json::{Map, Value, json};
use walkdir::WalkDir;

use crate::support::engine::{Plugin, Stack, fixture, fixture_executable};
use crate::support::{outcome, provider_executable, released_schema, repo, run, tfbridge, toolchain};

const FIXTURES: [&str; 4] = ["curio", "depot", "hpe", "orch"];
const RELEASES: [(&str, &str); 4] = [("local", "2.9.0"), ("random", "3.9.0"), ("time", "0.14.0"), ("tls", "4.3.0")];
pub const INSTANCES: usize = 25;

/// Renames, modules and a secret, on top of precise types.
const OVERRIDES: [(&str, &str); 3] = [
    (
        "depot",
        "[modules]\nstorage = [\"crate\"]\n[resources.depot_crate]\nname = \"Box\"\n[resources.depot_crate.properties]\n\
         size = { name = \"volume\", type = \"integer\" }\n\"lid.colour\" = { name = \"shade\" }",
    ),
    (
        "random",
        "[resources.random_pet]\nname = \"Animal\"\n[resources.random_id.properties]\nhex = { name = \"digits\", secret = true }",
    ),
    ("curio", "[resources.curio_flags.properties]\nname = { name = \"title\" }"),
];

pub struct Provider {
    pub name: &'static str,
    pub schema: PathBuf,
    pub executable: PathBuf,
}

impl Provider {
    pub fn released(name: &'static str, version: &str) -> Self {
        Self {
            name,
            schema: released_schema(&format!("{name}-{version}")),
            executable: provider_executable(name, version),
        }
    }

    fn address(&self) -> String {
        let schema: Value = serde_json::from_slice(&fs::read(&self.schema).unwrap()).unwrap();
        schema["provider_schemas"].as_object().unwrap().keys().next().unwrap().clone()
    }

    pub fn package(&self, root: PathBuf, arguments: &[&str], overrides: &str) -> Package {
        run(tfbridge().arg("new").arg("--schema").arg(&self.schema).arg("--out").arg(&root).args(arguments));
        if !overrides.is_empty() {
            let config = root.join("tfbridge.toml");
            fs::write(&config, format!("{}\n{overrides}\n", fs::read_to_string(&config).unwrap())).unwrap();
            run(tfbridge().args(["regenerate", "--allow-breaking", "-C"]).arg(&root));
        }
        Package { plugin: Plugin::assemble(&root, &self.executable), root }
    }
}

pub struct Package {
    pub root: PathBuf,
    pub plugin: Plugin,
}

fn providers() -> &'static [Provider] {
    static PROVIDERS: OnceLock<Vec<Provider>> = OnceLock::new();
    let own =
        |name| Provider { name, schema: fixture(name).join("schema.json"), executable: fixture_executable(name, 1) };
    PROVIDERS.get_or_init(|| {
        FIXTURES.map(own).into_iter().chain(RELEASES.map(|(name, it)| Provider::released(name, it))).collect()
    })
}

/// An empty folder that outlives its test.
pub fn kept(name: &str) -> PathBuf {
    let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("migrate/kept").join(name);
    _ = fs::remove_dir_all(&dir);
    fs::create_dir_all(&dir).unwrap();
    dir
}

/// As `tfbridge new` makes them.
pub fn plain_packages() -> &'static [Package] {
    static PACKAGES: OnceLock<Vec<Package>> = OnceLock::new();
    PACKAGES.get_or_init(|| {
        let dir = kept("plain");
        providers().iter().map(|it| it.package(dir.join(it.name), &["--languages", "python"], "")).collect()
    })
}

/// With precise types, overrides, and a download URL, which changes the engine's name for a default provider.
pub fn curated_packages() -> &'static [Package] {
    static PACKAGES: OnceLock<Vec<Package>> = OnceLock::new();
    PACKAGES.get_or_init(|| {
        let dir = kept("curated");
        let package = |provider: &Provider| {
            let repository = format!("https://github.com/example/pulumi-{}", provider.name);
            let arguments =
                ["--precise", "--repository", &repository, "--provider-binary", provider.executable.to_str().unwrap()];
            let overrides = OVERRIDES.iter().find(|(name, _)| *name == provider.name).map_or("", |(_, it)| it);
            let arguments = [&arguments[..], &["--languages", "nodejs,python,dotnet,go,java"]].concat();
            provider.package(dir.join(provider.name), &arguments, overrides)
        };
        providers().iter().map(package).collect()
    })
}

pub fn copy_tree(from: &Path, to: &Path) {
    for entry in WalkDir::new(from).into_iter().map(Result::unwrap) {
        let target = to.join(entry.path().strip_prefix(from).unwrap());
        if entry.file_type().is_dir() {
            fs::create_dir_all(target).unwrap()
        } else {
            _ = fs::copy(entry.path(), target).unwrap()
        }
    }
}

/// `terraform` in `dir`, whose modules get the providers with no registry.
pub fn terraform(dir: &Path, modules: &[&str], providers: &[Provider]) -> impl Fn(&[&str]) -> Command + use<> {
    let sources: Map<_, _> = providers.iter().map(|it| (it.name.to_owned(), json!({"source": it.address()}))).collect();
    for module in modules {
        let required = json!({"terraform": {"required_providers": sources}});
        fs::write(dir.join(module).join("providers.tf.json"), required.to_string()).unwrap();
    }
    let line = |it: &Provider| format!("    {:?} = {:?}\n", it.address(), it.executable.parent().unwrap());
    let overrides: String = providers.iter().map(line).collect();
    fs::write(
        dir.join("settings.tfrc"),
        format!("provider_installation {{\n  dev_overrides {{\n{overrides}  }}\n}}\n"),
    )
    .unwrap();
    let (executable, dir) = (toolchain("terraform").join("bin/terraform"), dir.to_owned());
    move |arguments| {
        let mut command = Command::new(&executable);
        command
            .args(arguments)
            .current_dir(&dir)
            .env("TF_CLI_CONFIG_FILE", "settings.tfrc")
            .env("CHECKPOINT_DISABLE", "1");
        command.env("TF_LOG_SDK", "off");
        command
    }
}

const BACKENDS: [&str; 3] = ["CURIO_DIRECTORY", "DEPOT_DIRECTORY", "ORCH_DIRECTORY"];

/// The folder with `terraform/terraform.tfstate`, and `objects`, where the providers keep what they have made.
fn applied() -> &'static Path {
    static DIR: OnceLock<PathBuf> = OnceLock::new();
    DIR.get_or_init(|| {
        let dir = kept("applied");
        copy_tree(&repo("tests/migrate/terraform"), &dir.join("terraform"));
        fs::create_dir(dir.join("objects")).unwrap();
        let terraform = terraform(&dir.join("terraform"), &[".", "shelf"], providers());
        run(&mut terraform(&["get"]));
        run(terraform(&["apply", "-auto-approve", "-no-color"]).envs(BACKENDS.map(|name| (name, dir.join("objects")))));
        dir
    })
}

pub fn state_file() -> PathBuf {
    applied().join("terraform/terraform.tfstate")
}

pub fn state() -> Value {
    serde_json::from_slice(&fs::read(state_file()).unwrap()).unwrap()
}

/// The first instance of a resource in a state.
pub fn instance<'a>(state: &'a mut Value, type_name: &str, name: &str) -> &'a mut Value {
    let resources = state["resources"].as_array_mut().unwrap();
    &mut resources.iter_mut().find(|it| it["type"] == type_name && it["name"] == name).unwrap()["instances"][0]
}

/// A Pulumi home with the packages' plugins and no stack. The program's folder is to be `test`, as is its stack.
pub struct Site {
    pub stack: Stack,
    pub packages: &'static [Package],
}

impl Site {
    pub fn new(packages: &'static [Package]) -> Self {
        let mut stack = Stack::without_plugin();
        for folder in ["backend", "program"] {
            fs::remove_dir_all(stack.path(folder)).unwrap();
        }
        for folder in ["backend", "objects", "home/plugins"] {
            fs::create_dir_all(stack.path(folder)).unwrap();
        }
        symlink("test", stack.path("program")).unwrap();
        for Package { plugin, .. } in packages {
            let folder = stack.path(&format!("home/plugins/resource-{}-v{}", plugin.name, plugin.version));
            fs::create_dir(&folder).unwrap();
            for file in fs::read_dir(&plugin.folder).unwrap().map(Result::unwrap) {
                symlink(file.path(), folder.join(file.file_name())).unwrap();
            }
        }
        let objects = stack.path("objects");
        BACKENDS.iter().for_each(|name| _ = stack.env(name, &objects));
        stack.env("PULUMI_SKIP_CHECKPOINTS", "true");
        Self { stack, packages }
    }

    /// The same, with a copy of what Terraform has made.
    pub fn with_estate(packages: &'static [Package]) -> Self {
        let site = Self::new(packages);
        copy_tree(&applied().join("objects"), &site.stack.path("objects"));
        site
    }

    pub fn migrate(&self, state: &Path) -> Command {
        let mut command = self.stack.tool(env!("CARGO_BIN_EXE_tfbridge"));
        command.current_dir(self.stack.dir.path()).arg("migrate").arg(state).args(["--out", "test", "--stack", "test"]);
        self.packages.iter().for_each(|package| _ = command.arg("--package").arg(&package.root));
        command
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.stack.path("test").join(file)).unwrap()
    }

    pub fn edit(&self, file: &str, from: &str, to: &str) {
        let text = self.read(file);
        assert!(text.contains(from), "no `{from}` in:\n{text}");
        fs::write(self.stack.path("test").join(file), text.replacen(from, to, 1)).unwrap();
    }

    /// Each file of the providers. The fixtures log every write, and `local` shows one by its file's time.
    pub fn objects(&self) -> BTreeMap<String, String> {
        let entry = |entry: fs::DirEntry| {
            let (name, text) = (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap());
            match &*name {
                "calls.log" => (name, text.lines().filter(|line| !line.starts_with("configure")).collect()),
                "motd.txt" => (name, format!("{:?} {text}", entry.metadata().unwrap().modified().unwrap())),
                _ => (name, text),
            }
        };
        fs::read_dir(self.stack.path("objects")).unwrap().map(|it| entry(it.unwrap())).collect()
    }

    /// Migrates the estate, and returns what was printed.
    pub fn moves(&self, arguments: &[&str]) -> String {
        let before = (self.objects(), fs::read(state_file()).unwrap());
        let done = outcome(self.migrate(&state_file()).args(arguments));
        let printed = done.stdout + &done.stderr;
        assert_eq!(done.code, Some(0), "{printed}");
        assert!(before == (self.objects(), fs::read(state_file()).unwrap()), "migrate changed the state or an object");
        self.assert_no_secret(&printed);
        printed
    }

    pub fn assert_no_secret(&self, printed: &str) {
        let mut state = state();
        let password =
            instance(&mut state, "random_password", "admin")["attributes"]["result"].as_str().unwrap().to_owned();
        let secrets = [&password, "hush-", "json-key", "PRIVATE KEY", "sealed-with-wax", "registered-in-ink", "\"1.50"];
        let files = ["test", "backend", "home"]
            .into_iter()
            .flat_map(|it| WalkDir::new(self.stack.path(it)).sort_by_file_name());
        let files = files
            .flatten()
            .filter(|it| it.file_type().is_file())
            .map(|it| (fs::read(it.path()).unwrap(), it.into_path()));
        for (bytes, path) in files.chain([(printed.into(), "the output".into())]) {
            let text = String::from_utf8_lossy(&bytes);
            secrets.iter().for_each(|secret| assert!(!text.contains(secret), "`{secret}` is in {}", path.display()));
        }
    }

    pub fn assert_unchanged(&self) {
        let before = self.objects();
        let preview = self.stack.pulumi(&["preview", "--diff", "--expect-no-changes"]);
        let up = self.stack.pulumi(&["up", "--refresh", "--yes", "--skip-preview", "--diff", "--expect-no-changes"]);
        let changed: Vec<_> = self.objects().into_iter().filter(|(name, it)| before.get(name) != Some(it)).collect();
        assert!(changed.is_empty() && self.objects().len() == before.len(), "{preview}\n{up}\nwritten: {changed:?}");
    }

    /// After the label of one crate has been edited.
    pub fn assert_updates_and_destroys(&self) {
        let before = self.objects();
        let up = self.stack.up();
        let changed: Vec<_> =
            self.objects().into_iter().filter(|(name, it)| name != "calls.log" && before[name] != *it).collect();
        assert!(matches!(&changed[..], [(_, crate_)] if crate_.contains("after the edit")), "{changed:?}\n{up}");
        self.stack.destroy();
        let left: Vec<_> = self.objects().into_keys().filter(|name| !name.contains("calls")).collect();
        assert_eq!(left, Vec::<String>::new());
    }
}
