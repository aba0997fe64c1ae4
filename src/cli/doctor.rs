//! `tfbridge doctor`: check the toolchain and the go.mod files, and explain a failed build.

use std::collections::HashSet;
use std::fmt::Write;
use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::ui::{Ui, printable};
use crate::emit::go_module::{PROVIDER, SHIM};
use crate::error::{Error, Result, Status};
use crate::gomod::bridge::{BRIDGE, Bridge, SDK};
use crate::gomod::diagnose::audit::Audit;
use crate::gomod::diagnose::{self, Context, Finding, LOG_LIMIT};
use crate::gomod::resolve::{self, Origin, Overrides, Pins, Request, Upstream};
use crate::gomod::{Author, Directive, GoMod, Pin, Replace, SIZE_LIMIT, Target, tools};
use crate::json;
use crate::project::{CONFIG, Project};
use crate::text::{Source, counted};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  make provider 2>&1 | tfbridge doctor\n  \
    tfbridge doctor -C pulumi-acme --go-mod terraform-provider-acme/go.mod build.log")]
pub struct Args {
    /// The log of a failed build, or `-` for standard input, which is also read when it is not a terminal
    log: Option<PathBuf>,
    /// The project, or a hand-made bridge's repository [default: the current folder]
    #[arg(short = 'C', value_name = "DIR")]
    dir: Option<PathBuf>,
    /// Upstream's go.mod, to check a hand-made bridge against
    #[arg(long, value_name = "FILE")]
    go_mod: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(Default, Serialize)]
struct Report {
    format: u32,
    /// What was looked at.
    checked: Vec<String>,
    findings: Vec<Finding>,
    /// An error of the log that nothing explains.
    unrecognised: Option<String>,
}

/// What the go.mod files should say.
struct Expected {
    bridge: Bridge,
    pins: Pins,
    upstream: Option<String>,
    generated: bool,
}

pub fn run(args: Args, ui: &Ui) -> Result<Status> {
    let piped =
        (!io::stdin().is_terminal() && args.go_mod.as_deref() != Some(Path::new("-"))).then_some(Path::new("-"));
    let log = args.log.as_deref().or(piped).map(|path| Source::read(path, LOG_LIMIT)).transpose()?;
    let log = log.filter(|log| args.log.is_some() || !log.text.trim().is_empty());
    let root = root(args.dir.as_deref())?;

    let mut report = Report { format: 1, ..Report::default() };
    let (provider, shim) = (read(&root, PROVIDER, &mut report)?, read(&root, SHIM, &mut report)?);
    let expected = if root.join(CONFIG).exists() {
        Some(generated(&root, &args)?)
    } else {
        provider.as_ref().map(|provider| hand_made(&root, provider, &args, ui)).transpose()?.flatten()
    };
    if expected.is_none()
        && report.findings.is_empty()
        && (args.go_mod.is_some() || (args.dir.is_some() && log.is_none()))
    {
        return Err(Error::new(format!("there is neither a `{CONFIG}` nor a `{PROVIDER}` that requires the bridge"))
            .at(root.display())
            .hint("name the root of the repository with `-C DIR`"));
    }

    let missing =
        provider.as_ref().zip(expected.as_ref()).map(|(file, expected)| Audit::missing(file, &expected.pins.provider));
    let context = expected.as_ref().map_or_else(Context::default, |expected| Context {
        bridge: Some(&expected.bridge),
        upstream: expected.upstream.as_deref(),
        pins: Some(&expected.pins),
        missing: missing.as_deref().unwrap_or_default(),
        generated: expected.generated,
    });
    if let Some(log) = &log {
        let diagnosis = diagnose::diagnose(&log.text, &context);
        report.findings.splice(0..0, diagnosis.findings);
        report.unrecognised = diagnosis.unrecognised;
        report.checked.push("the log".to_owned());
    }
    if let Some(Expected { pins, generated, .. }) = &expected {
        for conflict in &pins.conflicts {
            report
                .findings
                .push(Finding { fixes: conflict.hints.clone(), ..Finding::new("pin-conflict", &conflict.cause) });
        }
        for (name, file, wanted) in [(PROVIDER, &provider, &pins.provider), (SHIM, &shim, &pins.shim)] {
            let path = root.join(name);
            if let (Some(go_mod), Some(folder)) = (file, path.parent()) {
                report.findings.extend(Audit { name, folder, go_mod, wanted, context: &context }.run());
                report.checked.push(name.to_owned());
            } else if *generated && !wanted.is_empty() && !path.exists() {
                report
                    .findings
                    .push(Finding::new("pin-missing", format!("{name} is missing")).fix("run `tfbridge regenerate`"));
            }
        }
    }
    // A log may come from another machine, whose toolchain this one says nothing about.
    if log.is_none() {
        check_toolchain(provider.as_ref().filter(|_| expected.is_some()), &mut report);
    }
    if expected.is_none() && log.is_none() {
        ui.note("there is no project here: name one with `-C DIR`, or give the log of a failed build");
    }

    match args.format {
        Format::Text => ui.result(printable(&report.text()))?,
        Format::Json => ui.result(json::pretty(&report)?)?,
    }
    Ok(if report.findings.is_empty() { Status::Done } else { Status::Finding })
}

/// The repository's root, also for someone who stands in `provider/`, where Go is run.
fn root(dir: Option<&Path>) -> Result<PathBuf> {
    let dir = dir.unwrap_or(Path::new("."));
    let real =
        fs::canonicalize(dir).map_err(|error| Error::io("open", dir, &error).hint("check the path after `-C`"))?;
    Ok(if real.ends_with("provider") && real.join("go.mod").exists() { dir.join("..") } else { dir.to_owned() })
}

/// A go.mod that Go would refuse is a finding, not a failure.
fn read(root: &Path, name: &str, report: &mut Report) -> Result<Option<GoMod>> {
    let path = root.join(name);
    if !path.exists() {
        return Ok(None);
    }
    let source = Source::read(&path, SIZE_LIMIT)?;
    if fs::read(&path).is_ok_and(|bytes| bytes != source.text.as_bytes()) {
        let cause = format!("{name} was saved with a byte order mark or as UTF-16, which Go does not read");
        report.findings.push(Finding::new("go-mod-encoding", cause).fix("save it as UTF-8 without a BOM").seen(name));
    }
    let parsed = GoMod::parse(name, &source.text).map_err(|error| {
        let finding = Finding::new("go-mod-syntax", error.cause).seen(&error.place.unwrap_or_default());
        report.findings.push(Finding { fixes: error.hints, ..finding });
    });
    Ok(parsed.ok())
}

fn generated(root: &Path, args: &Args) -> Result<Expected> {
    if args.go_mod.is_some() {
        return Err(Error::new("a tfbridge project has its own copy of upstream's go.mod")
            .hint("leave out `--go-mod`; `tfbridge regenerate --go-mod FILE` changes that copy"));
    }
    let project = Project::read(root)?;
    let link = project.link()?;
    let (bridge, pins) = project.pins(link.as_ref())?;
    Ok(Expected { bridge, pins, upstream: link.map(|link| link.go_mod.module().to_owned()), generated: true })
}

/// `None` if `provider` is not the go.mod of a bridge.
fn hand_made(root: &Path, provider: &GoMod, args: &Args, ui: &Ui) -> Result<Option<Expected>> {
    let Some(version) = provider.effective(BRIDGE) else { return Ok(None) };
    let bridge = tools::bridge(version).unwrap_or_else(|error| {
        ui.warn(format_args!("{error}; its fork of the SDK and its other needs are not checked"));
        Bridge::read(version, [])
    });
    let is_checkout = |path: &str| path.contains("terraform-provider-") && !path.ends_with("shim");
    let checkout = provider.replaces().find_map(|replace| match &replace.target {
        Target::Folder(folder) if is_checkout(&replace.path) => Some(root.join("provider").join(folder).join("go.mod")),
        _ => None,
    });
    let source = args
        .go_mod
        .clone()
        .or(checkout.filter(|file| file.exists()))
        .map(|file| Source::read(&file, SIZE_LIMIT))
        .transpose()?;
    let go_mod = source.map(|source| GoMod::parse_module(&source.name, &source.text)).transpose()?;
    if go_mod.is_none() {
        ui.note("to check upstream's replaces too, give its go.mod with `--go-mod FILE`");
    }

    // The author's own replaces count as overrides, unless they stand in for one that is needed.
    let is_needed = |replace: &Replace| {
        let mut theirs =
            go_mod.iter().flat_map(GoMod::replaces).filter(|theirs| matches!(theirs.target, Target::Module(..)));
        replace.path == SDK || theirs.any(|theirs| theirs.path == replace.path)
    };
    let mut seen = HashSet::new();
    let own =
        provider.replaces().filter(|replace| !is_needed(replace) && seen.insert((&replace.path, &replace.version)));
    let own: Vec<Directive> = own.cloned().map(Directive::Replace).collect();
    let upstream = go_mod.as_ref().map(|go_mod| {
        let shim = provider
            .requires()
            .map(|(path, _)| path)
            .find(|path| path.ends_with("/shim") && path.starts_with(go_mod.module()));
        Upstream { go_mod, origin: Origin::Unknown, shim: shim.map(str::to_owned), imports: Vec::new() }
    });
    let mut pins = resolve::resolve(
        &Request { tfgen: true, upstream, overrides: Overrides { add: &own, ..Overrides::default() } },
        &bridge,
    );
    let asked = |pin: &Pin| pin.from != Author::Config && matches!(pin.directive.verb(), "replace" | "godebug");
    pins.provider.retain(asked);
    pins.shim.retain(|pin| asked(pin) && pin.from == Author::Upstream);
    Ok(Some(Expected { bridge, pins, upstream: go_mod.map(|go_mod| go_mod.module().to_owned()), generated: false }))
}

fn check_toolchain(provider: Option<&GoMod>, report: &mut Report) {
    let install = "from https://go.dev/dl";
    let toolchain = match tools::toolchain() {
        Ok(toolchain) => toolchain,
        Err(error) => {
            return report.findings.push(Finding::new("go-missing", error.cause).fix(format!("install Go {install}")));
        }
    };
    let Some(version) = toolchain.version else {
        return report.checked.insert(0, "a development build of Go".to_owned());
    };
    report.checked.insert(0, format!("Go {version}"));
    if let Some(needed) = provider.and_then(GoMod::go).filter(|needed| version < **needed && !toolchain.upgrades) {
        report.findings.push(
            Finding::new("go-too-old", format!("{PROVIDER} needs Go {needed}, and {version} is installed"))
                .fix(format!("install Go {needed} or later {install}"))
                .fix("or let Go 1.21 or later fetch it: `go env -w GOTOOLCHAIN=auto`"),
        );
    }
}

impl Report {
    fn text(&self) -> String {
        let mut out = String::new();
        for finding in &self.findings {
            let _ = writeln!(out, "{}: {}", finding.code, finding.cause);
            if !finding.evidence.is_empty() {
                let _ = writeln!(out, "  seen: {}", finding.evidence);
            }
            out.extend(finding.fixes.iter().map(|fix| format!("  fix: {fix}\n")));
            out.push('\n');
        }
        if let Some(line) = &self.unrecognised {
            let _ = writeln!(out, "tfbridge does not recognise this error:\n  {line}\n");
        }
        let found =
            if self.findings.is_empty() { "no known fault".to_owned() } else { counted(self.findings.len(), "fault") };
        let checked = if self.checked.is_empty() { String::new() } else { format!(" in {}", self.checked.join(", ")) };
        out + &format!("Found {found}{checked}\n")
    }
}
