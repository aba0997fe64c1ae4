//! What went wrong with a Go build, from its log or from its go.mod files.

mod audit;
mod compile;
mod expected;
mod modules;
mod paste;
mod skew;
mod toolchain;

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

pub use audit::Audit;
pub use expected::{Expected, upstream_checkout};
pub use toolchain::Toolchain;

use super::bridge::{Bridge, DEFAULT, SDK};
use super::resolve::Pins;
use super::version::pattern;
use super::{Directive, GoMod, Pin, Replace, Target, Version};
use crate::error::Error;
use crate::text::MIB;

pub const LOG_LIMIT: u64 = 32 * MIB;

/// One fault shows as many errors, and later ones follow from earlier ones: this many of each sort are read.
const ERRORS_READ: usize = 200;

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// A stable name for the kind of fault.
    pub code: &'static str,
    pub cause: String,
    /// The words of the log, or the place in a file, that show it.
    pub evidence: String,
    pub fixes: Vec<String>,
}

impl Finding {
    pub fn new(code: &'static str, cause: impl Into<String>) -> Self {
        Self { code, cause: cause.into(), evidence: String::new(), fixes: Vec::new() }
    }

    pub fn of_error(code: &'static str, error: &Error) -> Self {
        Self { fixes: error.hints.clone(), ..Self::new(code, &error.cause) }
    }

    pub fn fix(mut self, fix: impl Into<String>) -> Self {
        self.fixes.push(fix.into());
        self
    }

    pub fn seen(self, evidence: &str) -> Self {
        Self { evidence: excerpt(evidence), ..self }
    }
}

/// What is known of the project that a log came from. With none of it, the fixes are less exact.
#[derive(Clone, Copy, Default)]
pub struct Context<'a> {
    pub bridge: Option<&'a Bridge>,
    /// Upstream's module path.
    pub upstream: Option<&'a str>,
    pub pins: Option<&'a Pins>,
    /// `provider/go.mod` as it is.
    pub go_mod: Option<&'a GoMod>,
    /// Whether tfbridge generated the project.
    pub generated: bool,
}

pub struct Diagnosis {
    pub findings: Vec<Finding>,
    /// The first line that looks like an error, where nothing explains it.
    pub unrecognised: Option<String>,
}

pub fn diagnose(log: &str, context: &Context) -> Diagnosis {
    static ERROR: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i-u)error|fatal|panic|fail|cannot|invalid|\.go:[0-9]+:"));
    let lines = paste::clean(log);
    let flat = lines.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut findings = modules::explain(&flat, context);
    let (compiled, unexplained) = compile::explain(&flat, context);
    findings.extend(compiled);
    let mut seen = HashSet::new();
    findings.retain(|finding| seen.insert((finding.code, finding.cause.clone())));
    let is_progress = |line: &str| line.starts_with("go: downloading ") || line.starts_with("go: finding ");
    let first_error = || {
        lines.lines().find(|line| !is_progress(line) && (line.starts_with("go: ") || ERROR.is_match(line))).map(excerpt)
    };
    let unrecognised = unexplained.or_else(|| findings.is_empty().then(first_error).flatten());
    Diagnosis { findings, unrecognised }
}

fn excerpt(text: &str) -> String {
    let text = text.trim();
    match text.char_indices().nth(300) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

impl Context<'_> {
    /// How to get a line of our own into the go.mod files.
    fn add(&self, line: &str) -> String {
        // The `binary` runtime ignores `[linked]`.
        if self.generated && self.upstream.is_some() {
            format!("list `{line}` in `add` under `[linked]` in tfbridge.toml, and run `tfbridge regenerate`")
        } else {
            format!("put `{line}` in provider/go.mod, and run `go mod tidy` there")
        }
    }

    /// How to get back a line that the pins have.
    fn restore(&self, line: &str) -> String {
        if self.generated { format!("run `tfbridge regenerate`, which writes `{line}`") } else { self.add(line) }
    }

    fn pinned(&self, verb: &str, path: &str) -> Option<&Pin> {
        self.pins?.provider.iter().find(|pin| (pin.directive.verb(), pin.directive.key().1) == (verb, path))
    }

    /// The bridge that a log names, or else the project's.
    fn bridge_at(&self, version: Option<&Version>) -> Option<Bridge> {
        let own = self.bridge.filter(|bridge| version.is_none_or(|version| bridge.version == *version));
        own.cloned().or_else(|| Bridge::known(version?))
    }

    fn bridge_or_default(&self) -> Option<Bridge> {
        self.bridge.cloned().or_else(|| Bridge::known(&DEFAULT))
    }

    fn fork_fix(&self, version: Option<&Version>) -> String {
        match self.bridge_at(version).as_ref().and_then(Bridge::fork) {
            Some(fork) => self.add(&Directive::Replace(fork.clone()).to_string()),
            None => format!(
                "copy the `replace {SDK}` line of the bridge's own go.mod into provider/go.mod: \
                 `tfbridge doctor -C DIR` prints it, given the bridge's repository"
            ),
        }
    }

    /// The replaces in `provider/go.mod` that keep a module of the bridge's from the version that the bridge needs.
    /// `None` where that file is not known.
    fn replaces_against_bridge(&self) -> Option<Vec<&Replace>> {
        let (go_mod, bridge) = (self.go_mod?, self.bridge?);
        let is_against = |replace: &&Replace| {
            let Some(floor) = bridge.floor(&replace.path) else { return false };
            let is_high_enough =
                matches!(&replace.target, Target::Module(path, version) if *path == replace.path && version >= floor);
            // A replace of one version stops applying once the bridge has raised the module.
            let applies = replace.version.as_ref().is_none_or(|version| version >= floor);
            // The bridge's own tests require some providers, which no build of a plugin takes from it.
            let is_provider = replace.path.contains("/terraform-provider-");
            applies && !is_high_enough && !is_provider && !bridge.replaces.contains(replace)
        };
        Some(go_mod.replaces().filter(is_against).collect())
    }
}
