//! `doctor`: check the toolchain and the go.mod files, and explain a failed build.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::Reporter;
use super::acquire::link::go;
use crate::emit::go_module::{PROVIDER, SHIM};
use crate::error::{Error, Result, Status};
use crate::gomod::bridge::{BRIDGE, Bridge};
use crate::gomod::diagnose::{self, Audit, Context, Expected, Finding};
use crate::gomod::{GoMod, SIZE_LIMIT};
use crate::project::{CONFIG, Project};
use crate::text::Source;

pub struct Options {
    /// The text of a failed build's log.
    pub log: Option<String>,
    /// A project or a hand-made bridge. The current folder may also be neither.
    pub dir: Option<PathBuf>,
    /// Upstream's go.mod, for a hand-made bridge.
    pub go_mod: Option<PathBuf>,
}

#[derive(Default, Serialize)]
pub struct Report {
    /// What was looked at.
    pub checked: Vec<String>,
    pub findings: Vec<Finding>,
    /// An error of the log that nothing explains.
    pub unrecognised: Option<String>,
}

pub fn run(options: &Options, reporter: &dyn Reporter) -> Result<Report> {
    let root = repository_root(options.dir.as_deref())?;
    let mut report = Report::default();
    let (provider, shim) = (report.read_go_mod(&root, PROVIDER)?, report.read_go_mod(&root, SHIM)?);
    let expected = match &provider {
        _ if root.join(CONFIG).exists() => Some(expect_of_project(&root, options)?),
        Some(provider) => expect_of_hand_made_bridge(&root, provider, options, reporter)?,
        None => None,
    };
    let needs_repository = options.go_mod.is_some() || (options.dir.is_some() && options.log.is_none());
    if needs_repository && expected.is_none() && report.findings.is_empty() {
        return Err(Error::new(format!("there is neither a `{CONFIG}` nor a `{PROVIDER}` that requires the bridge"))
            .at(root.display())
            .hint("name the root of the repository with `-C DIR`"));
    }

    let context = expected.as_ref().map_or_else(Context::default, |expected| expected.context(provider.as_ref()));
    if let Some(log) = &options.log {
        let diagnosis = diagnose::diagnose(log, &context);
        report.findings.splice(0..0, diagnosis.findings);
        report.unrecognised = diagnosis.unrecognised;
        report.checked.push("the log".to_owned());
    }
    if let Some(expected) = &expected {
        report
            .findings
            .extend(expected.pins.conflicts.iter().map(|conflict| Finding::of_error("pin-conflict", conflict)));
        for (name, file, wanted) in [(PROVIDER, &provider, &expected.pins.provider), (SHIM, &shim, &expected.pins.shim)]
        {
            let path = root.join(name);
            if let (Some(go_mod), Some(folder)) = (file, path.parent()) {
                report.findings.extend(Audit { name, folder, go_mod, wanted, context: &context }.run());
                report.checked.push(name.to_owned());
            } else if expected.generated && !wanted.is_empty() && !path.exists() {
                let missing = Finding::new("pin-missing", format!("{name} is missing"));
                report.findings.push(missing.fix("run `tfbridge regenerate`"));
            }
        }
    }
    // A log may come from another machine, whose toolchain this one says nothing about.
    if options.log.is_none() {
        report.check_toolchain(context.go_mod);
        if expected.is_none() {
            reporter.note("there is no project here: name one with `-C DIR`, or give the log of a failed build");
        }
    }
    Ok(report)
}

/// The repository's root, also for someone who stands in `provider/`, where Go is run.
fn repository_root(dir: Option<&Path>) -> Result<PathBuf> {
    let dir = dir.unwrap_or(Path::new("."));
    let real =
        fs::canonicalize(dir).map_err(|error| Error::io("open", dir, &error).hint("check the path after `-C`"))?;
    Ok(if real.ends_with("provider") && real.join("go.mod").exists() { dir.join("..") } else { dir.to_owned() })
}

fn expect_of_project(root: &Path, options: &Options) -> Result<Expected> {
    if options.go_mod.is_some() {
        return Err(Error::new("a tfbridge project has its own copy of upstream's go.mod")
            .hint("leave out `--go-mod`; `tfbridge regenerate --go-mod FILE` changes that copy"));
    }
    let project = Project::read(root)?;
    let link = project.link()?;
    let (bridge, pins) = project.pins(link.as_ref())?;
    Ok(Expected { bridge, pins, upstream: link.map(|link| link.go_mod.module().to_owned()), generated: true })
}

/// `None` if `provider` is not the go.mod of a bridge.
fn expect_of_hand_made_bridge(
    root: &Path,
    provider: &GoMod,
    options: &Options,
    reporter: &dyn Reporter,
) -> Result<Option<Expected>> {
    let Some(version) = provider.effective(BRIDGE) else { return Ok(None) };
    let bridge = go::bridge(version).unwrap_or_else(|error| {
        reporter.warn(&format!("{error}; its fork of the SDK and its other needs are not checked"));
        Bridge::read(version, [])
    });
    let in_checkout =
        diagnose::upstream_checkout(provider).map(|folder| root.join("provider").join(folder).join("go.mod"));
    let file = options.go_mod.clone().or(in_checkout.filter(|file| file.exists()));
    let source = file.map(|file| Source::read(&file, SIZE_LIMIT)).transpose()?;
    let upstream = source.map(|source| GoMod::parse_module(&source.name, &source.text)).transpose()?;
    if upstream.is_none() {
        reporter.note("to check upstream's replaces too, give its go.mod with `--go-mod FILE`");
    }
    Ok(Some(Expected::of_hand_made_bridge(provider, upstream.as_ref(), bridge)))
}

impl Report {
    pub fn status(&self) -> Status {
        if self.findings.is_empty() { Status::Done } else { Status::Finding }
    }

    /// A go.mod that Go would refuse is a finding, not a failure.
    fn read_go_mod(&mut self, root: &Path, name: &str) -> Result<Option<GoMod>> {
        let path = root.join(name);
        if !path.exists() {
            return Ok(None);
        }
        let source = Source::read(&path, SIZE_LIMIT)?;
        if fs::read(&path).is_ok_and(|bytes| bytes != source.text.as_bytes()) {
            let cause = format!("{name} was saved with a byte order mark or as UTF-16, which Go does not read");
            self.findings.push(Finding::new("go-mod-encoding", cause).fix("save it as UTF-8 without a BOM").seen(name));
        }
        let parsed = GoMod::parse(name, &source.text);
        if let Err(error) = &parsed {
            let place = error.place.as_deref().unwrap_or_default();
            self.findings.push(Finding::of_error("go-mod-syntax", error).seen(place));
        }
        Ok(parsed.ok())
    }

    fn check_toolchain(&mut self, provider: Option<&GoMod>) {
        match go::toolchain() {
            Ok(toolchain) => {
                self.checked.insert(0, toolchain.to_string());
                self.findings.extend(provider.and_then(|go_mod| toolchain.too_old_for(PROVIDER, go_mod)));
            }
            Err(error) => {
                self.findings.push(Finding::new("go-missing", error.cause).fix("install Go from https://go.dev/dl"));
            }
        }
    }
}
