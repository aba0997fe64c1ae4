//! `tfbridge pins`: the go.mod lines that a bridge of some provider needs, each with its reason.

use std::fmt::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::report::print_json;
use super::ui::{Ui, printable};
use crate::error::{Result, Status};
use crate::gomod::{Author, Pin, Version, bridge};
use crate::ops::pins::{self, Options, Report};
use crate::text::counted;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tfbridge pins ../terraform-provider-acme/go.mod --tfgen --module-version v0.6.2")]
pub struct Args {
    /// Upstream's go.mod, or `-` for standard input
    #[arg(required_unless_present = "go_mod_flag")]
    go_mod: Option<PathBuf>,
    /// The same as the argument GO_MOD
    #[arg(long = "go-mod", value_name = "FILE", conflicts_with = "go_mod")]
    go_mod_flag: Option<PathBuf>,
    /// The version of pulumi-terraform-bridge [default: v3.120.0, or with --tfgen the oldest later one that the provider needs]
    #[arg(long, value_name = "V", value_parser = bridge::parse_version)]
    bridge_version: Option<Version>,
    /// Give the lines for a hand-made bridge, Pulumi's fork of the Terraform SDK among them
    #[arg(long)]
    tfgen: bool,
    /// The tag, pseudo-version or commit at which Go downloads upstream [default: that of the checkout around GO_MOD]
    #[arg(long, value_name = "V")]
    module_version: Option<String>,
    /// The path under which Go downloads upstream, where that is not the path in its go.mod
    #[arg(long, value_name = "PATH", requires = "module_version")]
    module: Option<String>,
    /// Build from a checkout of upstream at this path in the bridge's repository
    #[arg(long, value_name = "DIR", conflicts_with = "module_version")]
    checkout: Option<String>,
    /// Leave out the shim, because upstream's constructor is not in an `internal` package
    #[arg(long)]
    no_shim: bool,
    /// Hold HashiCorp's plugin libraries down to fit the bridge, which works if the provider uses no newer API
    #[arg(long)]
    hold_plugin_go: bool,
    /// Carry upstream's replace of this module even though it is below what the bridge needs
    #[arg(long, value_name = "MODULE")]
    keep: Vec<String>,
    /// Do not carry upstream's replaces and excludes of this module
    #[arg(long, value_name = "MODULE")]
    drop: Vec<String>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// provider/go.mod
    Gomod,
    /// provider/shim/go.mod
    ShimGomod,
}

pub fn run(args: Args, ui: &Ui) -> Result<Status> {
    let options = Options {
        go_mod: args.go_mod.or(args.go_mod_flag).unwrap_or_default(),
        bridge_version: args.bridge_version,
        tfgen: args.tfgen,
        module_version: args.module_version,
        module: args.module,
        checkout: args.checkout,
        no_shim: args.no_shim,
        hold_plugin_go: args.hold_plugin_go,
        keep: args.keep,
        drop: args.drop,
    };
    let report = pins::run(&options, ui)?;
    match args.format {
        Format::Json => print_json(ui, "pins", report.status(), &Json::new(&report))?,
        Format::Text => ui.result(printable(&text(&report)))?,
        Format::Gomod | Format::ShimGomod if !report.pins.conflicts.is_empty() => {}
        Format::Gomod => ui.result(report.provider_go_mod()?)?,
        Format::ShimGomod => ui.result(report.shim_go_mod()?)?,
    }
    report.pins.warnings.iter().for_each(|warning| ui.warn(warning));
    report.pins.conflicts.iter().for_each(|conflict| ui.error(conflict));
    Ok(report.status())
}

fn text(Report { upstream, bridge, shim, pins }: &Report) -> String {
    let tested = if bridge.is_tested() { "" } else { " (untested)" };
    let mut out = format!("{upstream} on bridge {}{tested}\n", bridge.version);
    let mut section = |title: &str, lines: &[&Pin]| {
        if !lines.is_empty() {
            let _ = writeln!(out, "\n{title}");
            out.extend(lines.iter().map(|pin| format!("  {}\n      {}\n", pin.directive, pin.reason)));
        }
    };
    section("provider/go.mod", &pins.provider.iter().collect::<Vec<_>>());
    let repeated = |pin: &&Pin| {
        pin.from == Author::Upstream
            && pin.directive.verb() != "go"
            && pins.provider.iter().any(|same| same.directive == pin.directive)
    };
    let (same, own): (Vec<&Pin>, Vec<&Pin>) = pins.shim.iter().partition(repeated);
    let also = if same.is_empty() {
        String::new()
    } else {
        format!(", with the {} from upstream above", counted(same.len(), "line"))
    };
    section(
        &format!(
            "provider/shim/go.mod, for an internal constructor: module {}{also}",
            shim.as_deref().unwrap_or_default()
        ),
        &own,
    );
    section("Dropped", &pins.dropped.iter().collect::<Vec<_>>());
    let (carried, dropped) = pins.upstream_replaces();
    out + &format!("\nUpstream's replaces: {carried} carried, {dropped} dropped\n")
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Json<'a> {
    upstream: &'a str,
    bridge: &'a Version,
    tested: bool,
    provider: &'a [Pin],
    shim_module: Option<&'a str>,
    /// As tfbridge 0.1 spelled it.
    #[serde(rename = "shim_module")]
    old_shim_module: Option<&'a str>,
    shim: &'a [Pin],
    dropped: &'a [Pin],
    warnings: &'a [String],
    conflicts: Vec<Conflict<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Conflict<'a> {
    cause: &'a str,
    ways_out: &'a [String],
    /// As tfbridge 0.1 spelled it.
    #[serde(rename = "ways_out")]
    old_ways_out: &'a [String],
}

impl<'a> Json<'a> {
    fn new(Report { upstream, bridge, shim, pins }: &'a Report) -> Self {
        Self {
            upstream,
            bridge: &bridge.version,
            tested: bridge.is_tested(),
            provider: &pins.provider,
            shim_module: shim.as_deref(),
            old_shim_module: shim.as_deref(),
            shim: &pins.shim,
            dropped: &pins.dropped,
            warnings: &pins.warnings,
            conflicts: pins
                .conflicts
                .iter()
                .map(|error| Conflict { cause: &error.cause, ways_out: &error.hints, old_ways_out: &error.hints })
                .collect(),
        }
    }
}
