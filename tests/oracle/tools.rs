//! Taking a batch of sequences through Terraform, and through Pulumi.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, process};

use heck::ToUpperCamelCase;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::curio::{self, Backend, Effect};
use crate::dice::Dice;
use crate::sequence::{Command, Mishap, Sequence};
use crate::shape::SECRET_MARK;
use crate::support::engine::{Plugin, Stack};
use crate::support::{outcome, run, toolchain};

pub struct Batch<'a> {
    pub schedule: Vec<Command>,
    pub sequences: Vec<Sequence<'a>>,
}

/// What one command did to all the sequences.
#[derive(Deserialize, Serialize)]
pub struct Round {
    pub succeeded: bool,
    pub output: String,
    pub effects: BTreeMap<String, Effect>,
    /// The lines of Pulumi's state that have a secret in clear.
    pub leaks: Vec<String>,
}

impl Sequence<'_> {
    pub fn terraform_resource(&self, step: usize) -> Option<Value> {
        let step = &self.steps[step];
        let mut body = self.shape.for_terraform(step.config.as_ref()?);
        let ignored: Vec<_> = step.ignored.iter().map(|path| &path.terraform).collect();
        body["lifecycle"] = json!({ "ignore_changes": ignored });
        Some(body)
    }

    pub fn pulumi_resource(&self, step: usize) -> Option<Value> {
        let (dice, step) = (&mut Dice::new(&format!("{} {step}", self.key)), &self.steps[step]);
        let ignored: Vec<_> = step.ignored.iter().map(|path| &path.pulumi).collect();
        Some(json!({
            "type": format!("curio:{}", self.kind.trim_start_matches("curio_").to_upper_camel_case()),
            "properties": self.shape.for_pulumi(step.config.as_ref()?, dice),
            "options": { "ignoreChanges": ignored },
        }))
    }
}

impl Batch<'_> {
    fn round(&self, step: usize, backend: &Backend, command: &mut process::Command) -> Round {
        for sequence in &self.sequences {
            if let Some(mishap) = &sequence.steps[step].mishap {
                backend.arrange(&sequence.key, mishap);
            }
        }
        // Collecting garbage and writing logs that nobody reads would take much of the time.
        command.env("GOGC", "400").env("TF_LOG_SDK", "off");
        let outcome = outcome(command.env("CURIO_DIRECTORY", &backend.0));
        let effects = self.sequences.iter().map(|sequence| (sequence.key.clone(), backend.take_effect(&sequence.key)));
        Round {
            succeeded: outcome.code == Some(0),
            output: outcome.stdout + &outcome.stderr,
            effects: effects.collect(),
            leaks: Vec::new(),
        }
    }

    fn terraform_config(&self, step: usize) -> String {
        let mut config = json!({ "terraform": { "required_providers": { "curio": { "source": ADDRESS } } } });
        for sequence in &self.sequences {
            if let Some(body) = sequence.terraform_resource(step) {
                config["resource"][sequence.kind][&sequence.key] = body;
            }
        }
        config.to_string()
    }

    /// Terraform's half. It does not depend on the plugin, so it is kept until one of its inputs changes.
    pub fn through_terraform(&self) -> Vec<Round> {
        let (terraform, provider) = (toolchain("terraform").join("bin/terraform"), curio::executable());
        let mut inputs = blake3::Hasher::new();
        inputs.update(include_bytes!("tools.rs"));
        for executable in [&terraform, &provider] {
            inputs.update(&fs::read(executable).unwrap());
        }
        for (step, command) in self.schedule.iter().enumerate() {
            let mishaps: Vec<_> = self.sequences.iter().map(|sequence| &sequence.steps[step].mishap).collect();
            inputs.update(
                format!("{:?} {mishaps:?} {}", terraform_args(*command), self.terraform_config(step)).as_bytes(),
            );
        }
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("oracle/terraform-{}.json", inputs.finalize()));
        if let Some(rounds) = fs::read(&kept).ok().and_then(|text| serde_json::from_slice(&text).ok()) {
            return rounds;
        }

        let dir = TempDir::new().unwrap();
        let backend = Backend::create(dir.path());
        let folder = provider.parent().unwrap();
        let settings =
            format!("provider_installation {{\n  dev_overrides {{\n    {ADDRESS:?} = {folder:?}\n  }}\n}}\n");
        fs::write(dir.path().join("settings.tfrc"), settings).unwrap();
        let terraform = |command| {
            let mut terraform = process::Command::new(&terraform);
            terraform.args(terraform_args(command)).args(["-auto-approve", "-input=false", "-no-color"]);
            terraform.current_dir(&dir).env("TF_CLI_CONFIG_FILE", "settings.tfrc").env("CHECKPOINT_DISABLE", "1");
            terraform
        };
        let take_step = |(step, command): (usize, &Command)| {
            fs::write(dir.path().join("main.tf.json"), self.terraform_config(step)).unwrap();
            let round = self.round(step, &backend, &mut terraform(*command));
            let mut errors = round.output.lines().filter(|line| line.starts_with("Error: "));
            let is_as_arranged = errors.all(|line| line.ends_with("on purpose"));
            assert!(is_as_arranged && (round.succeeded || *command == Command::FailingUp), "{}", round.output);
            // The plugin reads what a failed change has left, as Terraform does unless its refresh is switched off.
            let has_failed = |sequence: &&Sequence| {
                matches!(sequence.steps[step].mishap, Some(Mishap::Fault(_)))
                    && !round.effects[&sequence.key].calls.is_empty()
            };
            let failed = self.sequences.iter().filter(has_failed);
            let targets: Vec<_> = failed.map(|it| format!("-target={}.{}", it.kind, it.key)).collect();
            if !targets.is_empty() {
                run(terraform(Command::Refresh).args(targets).env("CURIO_DIRECTORY", &backend.0));
            }
            Round { output: String::new(), ..round }
        };
        let rounds: Vec<Round> = self.schedule.iter().enumerate().map(take_step).collect();
        fs::write(kept, serde_json::to_vec(&rounds).unwrap()).unwrap();
        rounds
    }

    pub fn through_pulumi(&self, plugin: &Plugin) -> Vec<Round> {
        let mut stack = Stack::new(plugin);
        // Or else the engine writes the whole state after each resource.
        stack.env("PULUMI_SKIP_CHECKPOINTS", "true");
        let backend = Backend::create(stack.dir.path());
        let run = |(step, command): (usize, &Command)| {
            let line = |sequence: &Sequence| Some(format!("  {}: {}\n", sequence.key, sequence.pulumi_resource(step)?));
            let resources: String = self.sequences.iter().filter_map(line).collect();
            stack.program(&if resources.is_empty() { resources } else { format!("resources:\n{resources}") });
            let round = self.round(step, &backend, stack.command(pulumi_args(*command)).arg("--yes"));
            let leaks = stack.state().lines().filter(|line| line.contains(SECRET_MARK)).map(str::to_owned).collect();
            Round { leaks, ..round }
        };
        self.schedule.iter().enumerate().map(run).collect()
    }
}

const ADDRESS: &str = "example.com/tests/curio";

/// Pulumi refreshes only when told to, so Terraform is made to do likewise.
fn terraform_args(command: Command) -> &'static [&'static str] {
    match command {
        Command::Up | Command::FailingUp => &["apply", "-refresh=false"],
        Command::Refresh => &["apply", "-refresh-only"],
        Command::Destroy => &["destroy", "-refresh=false"],
    }
}

/// An `up` previews first, as it does by default.
fn pulumi_args(command: Command) -> &'static [&'static str] {
    match command {
        Command::Up | Command::FailingUp => &["up", "--continue-on-error"],
        Command::Refresh => &["refresh", "--skip-preview"],
        Command::Destroy => &["destroy", "--skip-preview"],
    }
}
