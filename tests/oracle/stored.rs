//! Stacks that earlier plugins deployed, from `tests/fixtures/stacks`, are taken over whole.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use tempfile::TempDir;

use crate::curio::{self, Backend, Effect};
use crate::shape::SECRET_MARK;
use crate::support::engine::{Plugin, Stack};
use crate::support::{assert_contains, repo, run, scaffold, tfbridge};

fn fixture(name: &str) -> PathBuf {
    repo("tests/fixtures/stacks").join(name)
}

/// A stored stack and its objects, under today's plugin.
struct Stored {
    stack: Stack,
    backend: Backend,
    program: String,
    /// By key, as the earlier plugin left them.
    objects: BTreeMap<String, String>,
}

impl Stored {
    fn open(name: &str, plugin: &Plugin) -> Self {
        let (folder, mut stack) = (fixture(name), Stack::new(plugin));
        let backend = Backend::create(stack.dir.path());
        stack.env("CURIO_DIRECTORY", &backend.0);
        for file in ["Pulumi.yaml", "Pulumi.test.yaml"] {
            fs::copy(folder.join(file), stack.path("program").join(file)).unwrap();
        }
        stack.pulumi(&["stack", "import", "--file", folder.join("stack.json").to_str().unwrap()]);
        let read = |entry: fs::DirEntry| {
            let key = entry.path().file_stem().unwrap().to_str().unwrap().to_owned();
            (key, fs::read_to_string(entry.path()).unwrap())
        };
        let objects = fs::read_dir(folder.join("objects")).unwrap().map(Result::unwrap).map(read).collect();
        let program = fs::read_to_string(folder.join("Pulumi.yaml")).unwrap();
        let stored = Self { stack, backend, program, objects };
        stored.rewind(&stored.stack.state());
        stored
    }

    /// Goes back to an earlier state, with the stored program and objects.
    fn rewind(&self, state: &str) {
        fs::write(self.stack.path("backend/.pulumi/stacks/test/test.json"), state).unwrap();
        fs::write(self.stack.path("program/Pulumi.yaml"), &self.program).unwrap();
        for (key, object) in &self.objects {
            fs::write(self.backend.0.join(format!("{key}.json")), object).unwrap();
        }
    }

    /// Asserts that each object has had just these calls, and that the state gives no secret away.
    #[track_caller]
    fn expect(&self, actions: &[&str]) -> BTreeMap<&str, Effect> {
        let state = self.stack.state();
        assert_eq!(state.lines().find(|line| line.contains(SECRET_MARK)), None);
        let effects: BTreeMap<_, _> =
            self.objects.keys().map(|key| (key.as_str(), self.backend.take_effect(key))).collect();
        for (key, effect) in &effects {
            assert_eq!(effect.actions(), actions, "{key}: {effect:#?}");
        }
        effects
    }

    /// The provider's own entry may be updated, since it names the plugin.
    #[track_caller]
    fn up_changes_no_resource(&self) {
        let output = self.stack.pulumi(&["up", "--yes", "--diff"]);
        let is_step =
            |line: &&str| ["(create", "(update)", "(replace)", "(delete"].iter().any(|step| line.contains(step));
        assert!(output.lines().filter(is_step).all(|line| line.contains("pulumi:providers:")), "{output}");
        self.expect(&[]);
    }

    /// Each resource has the word `before` in one value. The plan must differ from the state in that alone.
    fn update(&self) {
        fs::write(self.stack.path("program/Pulumi.yaml"), self.program.replace("before", "after")).unwrap();
        self.stack.up();
        for (key, effect) in self.expect(&["update"]) {
            let call = &effect.calls[0];
            // SDKv2, known by the key of its timeouts, plans an empty collection for a null in a block.
            let is_legacy = call["private"].contains("e2bfb730-");
            let spelled = |value: &str| match is_legacy {
                true => {
                    ["list()", "set()", "map()"].iter().fold(value.to_owned(), |it, empty| it.replace(empty, "null"))
                }
                false => value.to_owned(),
            };
            for (part, planned) in call.iter().filter(|(_, value)| !value.contains("unknown")) {
                let Some(name) = part.strip_prefix("planned.") else { continue };
                let prior = call.get(&format!("prior.{name}")).map(|prior| spelled(&prior.replace("before", "after")));
                assert_eq!(prior, Some(spelled(planned)), "{key}: {name}");
            }
            for name in call.keys().filter_map(|part| part.strip_prefix("prior.")) {
                assert!(call.contains_key(&format!("planned.{name}")), "{key}: {name} is lost in {call:#?}");
            }
            assert_contains(&effect.object.unwrap(), &["after"]);
        }
    }

    fn refresh(&self) {
        self.stack.pulumi(&["refresh", "--yes", "--skip-preview", "--diff", "--expect-no-changes"]);
        self.stack.up_unchanged();
        self.expect(&[]);
    }

    /// `private` is what the provider told the earlier plugin to keep for the object with this key.
    fn destroy(&self, private: &[(&str, &str)]) {
        self.stack.destroy();
        let effects = self.expect(&["delete"]);
        assert!(effects.values().all(|effect| effect.object.is_none()));
        for (key, data) in private {
            assert_contains(&effects[key].calls[0]["private"], &[data]);
        }
    }

    /// An `up` with no change leaves the earlier plugin's outputs in place, so each command gets its turn at them.
    fn goes_through_the_life_cycle(&self, private: &[(&str, &str)]) {
        self.up_changes_no_resource();
        let taken_over = self.stack.state();
        self.destroy(private);
        self.rewind(&taken_over);
        self.refresh();
        self.rewind(&taken_over);
        self.update();
        self.refresh();
        self.destroy(&[]);
    }
}

/// Ninety minutes in nanoseconds, as SDKv2 keeps a timeout.
const DELETE_TIMEOUT: &str = r#""delete":5400000000000"#;

#[test]
#[ignore = "needs toolchains"]
fn a_stack_of_release_0_1_1_is_taken_over() {
    let project = scaffold(&curio::schema_file(), &[]);
    project.configure(&fs::read_to_string(fixture("0.1.1/overrides.toml")).unwrap());
    let stored = Stored::open("0.1.1", &Plugin::assemble(&project.root, &curio::executable()));
    stored.stack.pulumi(&["preview", "--diff", "--expect-no-changes"]);
    stored.goes_through_the_life_cycle(&[("flags", r#""writes":1,"seed""#), ("legacy", DELETE_TIMEOUT)]);
}

#[test]
#[ignore = "needs toolchains"]
fn a_stack_of_the_dynamic_bridge_is_taken_over() {
    let stored = Stored::open("dynamic-bridge", curio::plugin());
    stored.goes_through_the_life_cycle(&[("flags", r#""writes":1,"seed""#)]);
}

#[test]
#[ignore = "needs toolchains"]
fn stacks_of_a_tfgen_plugin_are_taken_over_through_adopt() {
    let dir = TempDir::new().unwrap();
    let root = dir.path().join("adopted");
    let mut adopt = tfbridge();
    adopt.arg("adopt").arg(fixture("tfgen/bridge")).arg("--schema").arg(curio::schema_file()).arg("--out").arg(&root);
    assert_contains(&run(&mut adopt), &["No breaking change", "`curio_legacy.size` is named `capacity`"]);
    let plugin = Plugin::assemble(&root, &curio::executable());

    let stored = Stored::open("tfgen", &plugin);
    let mut older: Value = serde_json::from_str(&stored.stack.state()).unwrap();
    stored.goes_through_the_life_cycle(&[("full", DELETE_TIMEOUT)]);

    // Older bridges wrote no delta, so the outputs are all there is.
    for resource in older["checkpoint"]["latest"]["resources"].as_array_mut().unwrap() {
        if let Some(outputs) = resource.get_mut("outputs").and_then(Value::as_object_mut) {
            outputs.remove("__pulumi_raw_state_delta");
        }
    }
    stored.rewind(&older.to_string());
    stored.goes_through_the_life_cycle(&[("full", DELETE_TIMEOUT)]);
}
