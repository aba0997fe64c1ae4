//! Running a plugin on the real Pulumi engine.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Outcome, outcome, repo, run, toolchain};

/// The source of a provider in `tests/fixtures/providers`. Its schema is `schema.json` there.
pub fn fixture(name: &str) -> PathBuf {
    repo("tests/fixtures/providers").join(name)
}

/// The executable of a fixture provider. `depot` has the major versions 1 and 2, and the others only 1.
pub fn fixture_executable(name: &str, major: u32) -> PathBuf {
    static BUILT: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    let path = kept_folder(&format!("{name}-{major}")).join(format!("terraform-provider-{name}"));
    let mut built = BUILT.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    if !built.contains(&path) {
        let mut go = Command::new("go");
        go.args(["build", &format!("-ldflags=-s -w -X main.version={major}.0.0"), "-o"]).arg(&path);
        run(go.current_dir(fixture(name)).env("CGO_ENABLED", "0"));
        built.push(path.clone());
    }
    path
}

/// A folder that outlives its test, for what a `static` shares. Cargo cleans it with the rest of the build.
fn kept_folder(label: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(env!("CARGO_CRATE_NAME")).join(label);
    fs::create_dir_all(&folder).unwrap();
    folder
}

fn copy_files(from: &Path, to: &Path) {
    let _ = fs::remove_dir_all(to);
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_file()) {
        fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
    }
}

/// A built plugin.
pub struct Plugin {
    pub name: String,
    pub version: String,
    /// The folder of the plugin and, in the `binary` runtime, of the provider's executable.
    pub folder: PathBuf,
}

impl Plugin {
    /// Runs `make provider` in a project. `executable` is the Terraform provider, for the `binary` runtime.
    #[track_caller]
    pub fn build(root: &Path, executable: Option<&Path>) -> Self {
        let plugin = Self::of(root);
        let mut make = Command::new("make");
        if let Some(executable) = executable {
            make.env(format!("TFBRIDGE_PROVIDER_{}", plugin.name.to_uppercase().replace('-', "_")), executable);
        }
        run(make.arg("provider").current_dir(root).env("CGO_ENABLED", "0"));
        plugin
    }

    /// The plugin of a `binary` project with no hooks, without linking it: one executable serves all such projects.
    #[track_caller]
    pub fn assemble(root: &Path, executable: &Path) -> Self {
        static SHARED: OnceLock<PathBuf> = OnceLock::new();
        let shared = SHARED.get_or_init(|| {
            let (main, folder) = (repo("templates/plugin/cmd/pulumi-resource-example"), kept_folder("shared-plugin"));
            let overlay = json!({"Replace": {
                main.join("main.go").to_str().unwrap(): repo("tests/fixtures/shared-plugin/main.go"),
                main.join("upstream.go").to_str().unwrap(): "",
            }});
            fs::write(folder.join("overlay.json"), overlay.to_string()).unwrap();
            let mut go = Command::new("go");
            go.args(["build", "-ldflags=-s -w", "-overlay"]).arg(folder.join("overlay.json"));
            run(go.arg("-o").arg(folder.join("plugin")).current_dir(main).env("CGO_ENABLED", "0"));
            folder.join("plugin")
        });
        let plugin = Self::of(root);
        copy_files(&root.join(format!("provider/cmd/pulumi-resource-{}", plugin.name)), &plugin.folder);
        fs::write(plugin.folder.join("version"), &plugin.version).unwrap();
        fs::copy(shared, plugin.executable()).unwrap();
        fs::copy(executable, plugin.folder.join(format!("terraform-provider-{}", plugin.name))).unwrap();
        plugin
    }

    fn of(root: &Path) -> Self {
        let config: toml::Table = fs::read_to_string(root.join("tfbridge.toml")).unwrap().parse().unwrap();
        let [name, version] = ["name", "version"].map(|key| config["package"][key].as_str().unwrap().to_owned());
        Self { name, version, folder: root.join("bin") }
    }

    /// Copies the plugin out of its project, so that it survives that folder and later builds.
    pub fn keep(self, label: &str) -> Self {
        let folder = kept_folder(&format!("plugin-{label}"));
        copy_files(&self.folder, &folder);
        Self { folder, ..self }
    }

    pub fn executable(&self) -> PathBuf {
        self.folder.join(format!("pulumi-resource-{}", self.name))
    }
}

/// A stack named `test`, with a `PULUMI_HOME` and a file backend of its own.
///
/// Every command also asserts that it leaves no process behind.
pub struct Stack {
    /// It holds `home`, `backend` and `program`, and is free for other files.
    pub dir: TempDir,
    variables: BTreeMap<String, OsString>,
}

impl Stack {
    #[track_caller]
    pub fn new(plugin: &Plugin) -> Self {
        let stack = Self::without_plugin();
        stack.install(plugin);
        stack
    }

    #[track_caller]
    pub fn without_plugin() -> Self {
        let stack = Self { dir: TempDir::new().unwrap(), variables: BTreeMap::new() };
        for folder in ["home", "backend", "program"] {
            fs::create_dir(stack.path(folder)).unwrap();
        }
        stack.program("");
        stack.pulumi(&["stack", "init", "test"]);
        stack
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.dir.path().join(path)
    }

    /// Installs a plugin, in place of any of the same version, and returns its folder.
    pub fn install(&self, plugin: &Plugin) -> PathBuf {
        let folder = self.path(&format!("home/plugins/resource-{}-v{}", plugin.name, plugin.version));
        copy_files(&plugin.folder, &folder);
        folder
    }

    /// Sets a variable for later commands.
    pub fn env(&mut self, name: &str, value: impl AsRef<OsStr>) -> &mut Self {
        self.variables.insert(name.to_owned(), value.as_ref().to_owned());
        self
    }

    /// Writes the YAML program, but for its `name` (which is `test`) and `runtime`.
    pub fn program(&self, yaml: &str) -> &Self {
        fs::write(self.path("program/Pulumi.yaml"), format!("name: test\nruntime: yaml\n{yaml}\n")).unwrap();
        self
    }

    /// `pulumi ARGS --non-interactive`, in the program's folder.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.tool("pulumi");
        command.args(args).arg("--non-interactive");
        command
    }

    /// Any program, with the stack's environment and `pulumi` first on its `PATH`.
    ///
    /// `TFBRIDGE_TEST_PULUMI` names another toolchain to take `pulumi` from.
    pub fn tool(&self, program: &str) -> Command {
        static TOOLS: OnceLock<PathBuf> = OnceLock::new();
        let name = env::var("TFBRIDGE_TEST_PULUMI").unwrap_or("pulumi".to_owned());
        let tools = TOOLS.get_or_init(|| toolchain(&name).join("bin"));
        let inherited = env::var_os("PATH").unwrap_or_default();
        let mut command = Command::new(program);
        command
            .current_dir(self.path("program"))
            .env("PATH", env::join_paths([tools.clone()].into_iter().chain(env::split_paths(&inherited))).unwrap())
            .env("PULUMI_HOME", self.path("home"))
            .env("PULUMI_BACKEND_URL", format!("file://{}", self.path("backend").display()))
            .env("PULUMI_CONFIG_PASSPHRASE", "test")
            .env("PULUMI_SKIP_UPDATE_CHECK", "true")
            .env("PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION", "true")
            .env("NO_COLOR", "1")
            .env_remove("TF_LOG")
            .envs(&self.variables);
        command
    }

    #[track_caller]
    fn expect(&self, succeeds: bool, args: &[&str]) -> Outcome {
        let outcome = outcome(&mut self.command(args));
        assert_eq!(outcome.code == Some(0), succeeds, "pulumi {args:?}\n{}\n{}", outcome.stdout, outcome.stderr);
        self.assert_no_process();
        outcome
    }

    /// Runs a command that must succeed, and returns all that it printed.
    #[track_caller]
    pub fn pulumi(&self, args: &[&str]) -> String {
        let Outcome { stdout, stderr, .. } = self.expect(true, args);
        stdout + &stderr
    }

    /// Runs a command that must fail, and returns all that it printed.
    #[track_caller]
    pub fn pulumi_fails(&self, args: &[&str]) -> String {
        let Outcome { stdout, stderr, .. } = self.expect(false, args);
        stdout + &stderr
    }

    #[track_caller]
    pub fn preview(&self) -> String {
        self.pulumi(&["preview", "--diff"])
    }

    #[track_caller]
    pub fn up(&self) -> String {
        self.pulumi(&["up", "--yes", "--skip-preview"])
    }

    #[track_caller]
    pub fn up_fails(&self) -> String {
        self.pulumi_fails(&["up", "--yes", "--skip-preview"])
    }

    /// An `up` that must find nothing to do.
    #[track_caller]
    pub fn up_unchanged(&self) -> String {
        self.pulumi(&["up", "--yes", "--skip-preview", "--diff", "--expect-no-changes"])
    }

    #[track_caller]
    pub fn refresh(&self) -> String {
        self.pulumi(&["refresh", "--yes", "--skip-preview", "--diff"])
    }

    /// Destroys the stack's resources, and asserts that none remains.
    #[track_caller]
    pub fn destroy(&self) -> String {
        let output = self.pulumi(&["destroy", "--yes", "--skip-preview"]);
        assert_eq!(self.resources(), Vec::<Value>::new());
        output
    }

    /// The stack's outputs, secrets in clear.
    #[track_caller]
    pub fn outputs(&self) -> Value {
        serde_json::from_str(&self.expect(true, &["stack", "output", "--json", "--show-secrets"]).stdout).unwrap()
    }

    /// The state file's text, in which secrets are encrypted.
    pub fn state(&self) -> String {
        fs::read_to_string(self.path("backend/.pulumi/stacks/test/test.json")).unwrap()
    }

    pub fn resources(&self) -> Vec<Value> {
        let state: Value = serde_json::from_str(&self.state()).unwrap();
        state["checkpoint"]["latest"]["resources"].as_array().cloned().unwrap_or_default()
    }

    /// The state of the resource with this name: its `type`, `id`, `inputs`, `outputs` and so on.
    #[track_caller]
    pub fn resource(&self, name: &str) -> Value {
        let named = |resource: &Value| resource["urn"].as_str().unwrap().ends_with(&format!("::{name}"));
        self.resources().into_iter().find(named).unwrap_or_else(|| panic!("no `{name}` in:\n{}", self.state()))
    }

    /// The IDs and executables of the processes that run in the stack's folder, as plugins and providers do.
    pub fn processes(&self) -> Vec<(u32, PathBuf)> {
        let root = self.dir.path().canonicalize().unwrap();
        let ours = |entry: fs::DirEntry| {
            let id = entry.file_name().to_str()?.parse().ok()?;
            fs::read_link(entry.path().join("cwd")).ok().filter(|folder| folder.starts_with(&root))?;
            Some((id, fs::read_link(entry.path().join("exe")).ok()?))
        };
        fs::read_dir("/proc").unwrap().flatten().filter_map(ours).collect()
    }

    #[track_caller]
    pub fn assert_no_process(&self) {
        // `pulumi import` leaves its own language host behind.
        let hosts = self.processes().into_iter().filter(|(_, path)| path.ends_with("pulumi-language-yaml"));
        hosts.for_each(|(process, _)| signal("KILL", process));
        assert!(eventually(|| self.processes().is_empty()), "left running: {:?}", self.processes());
    }
}

/// Sends a signal, such as `INT`, to a process that a test has started. It may have ended already.
pub fn signal(name: &str, process: u32) {
    outcome(Command::new("sh").args(["-c", &format!("kill -s {name} {process}")]));
}

/// Whether a value in the state is encrypted.
pub fn is_secret(value: &Value) -> bool {
    value["ciphertext"].is_string()
}

/// Waits for a condition, and gives up after a time that only a fault would take.
pub fn eventually(mut condition: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !condition() {
        if start.elapsed() > Duration::from_secs(60) {
            return false;
        }
        thread::sleep(Duration::from_millis(20));
    }
    true
}
