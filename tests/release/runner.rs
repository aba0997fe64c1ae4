//! Runs the scripts of a generated workflow's job as GitHub would. Steps that use an action are left out.

use std::fs;
use std::path::Path;

use crate::sandbox::{GIT_ENV, Sandbox};
use crate::support::outcome;

pub struct Job {
    /// Its lines, as they are in the workflow.
    pub text: String,
}

impl Job {
    #[track_caller]
    pub fn of(workflow: &Path, name: &str) -> Self {
        let workflow = fs::read_to_string(workflow).unwrap();
        let (_, rest) = workflow.split_once(&format!("\n  {name}:\n")).unwrap_or_else(|| panic!("no job {name}"));
        Self { text: block(rest, "    ").map(|line| format!("    {line}\n")).collect() }
    }

    /// Runs in the folder `workspace`. `variables` are also the secrets. Returns all output, as an error if a step failed.
    pub fn run(&self, sandbox: &Sandbox, workspace: &Path, variables: &[(&str, &str)]) -> Result<String, String> {
        let (head, steps) = self.text.split_once("    steps:").unwrap();
        let mut log = String::new();
        // The sandbox has tfbridge already.
        for step in steps.split("\n      - ").filter(|step| !step.starts_with("name: Install tfbridge")) {
            let script = match value(step, "run") {
                Some("|") => block(step.split_once("run: |\n").unwrap().1, "          ").collect::<Vec<_>>().join("\n"),
                Some(line) => line.to_owned(),
                None => continue,
            };
            let folder = value(step, "working-directory").or(value(head, "working-directory")).unwrap_or(".");
            let mut shell = sandbox.command("bash");
            shell.args(["-ec", &script]).current_dir(workspace.join(folder.trim_matches('"')));
            shell.envs(GIT_ENV).envs(variables.iter().copied()).env("GITHUB_OUTPUT", sandbox.dir.join("output"));
            let settings = step.split_once("env:\n").map_or("", |(_, rest)| rest);
            for (name, text) in block(settings, "          ").filter_map(|line| line.split_once(": ")) {
                let secret = text.strip_prefix("${{ secrets.").map(|rest| rest.trim_end_matches(" }}"));
                let given = |secret| variables.iter().find(|(name, _)| *name == secret).map_or("", |(_, it)| *it);
                shell.env(name, secret.map_or(text.trim_matches('"'), given));
            }
            let ended = outcome(&mut shell);
            log += &(ended.stdout + &ended.stderr);
            if ended.code != Some(0) {
                return Err(log);
            }
        }
        Ok(log)
    }
}

fn block<'a>(text: &'a str, indent: &'a str) -> impl Iterator<Item = &'a str> {
    text.lines().map_while(move |line| line.strip_prefix(indent))
}

fn value<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.lines().find_map(|line| line.trim_start().strip_prefix(key)?.strip_prefix(": "))
}
