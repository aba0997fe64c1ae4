//! `tfbridge pins`: the go.mod lines that a bridge of some provider needs, each with its reason.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::ui::{Ui, printable};
use crate::error::{Error, Result, Status};
use crate::gomod::bridge::{self, Bridge};
use crate::gomod::resolve::{self, Origin, Overrides, Pins, Request, Upstream};
use crate::gomod::{self, Author, Directive, GoMod, Pin, SIZE_LIMIT, Version, constructor, source, tools};
use crate::json;
use crate::ops::acquire::link;
use crate::text::{Source, counted};

/// Where a hand-made bridge keeps its checkout of upstream, by custom.
const CHECKOUT: &str = "upstream";

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tfbridge pins ../terraform-provider-acme/go.mod --tfgen --module-version v0.6.2")]
pub struct Args {
    /// Upstream's go.mod, or `-` for standard input
    go_mod: PathBuf,
    /// The version of pulumi-terraform-bridge [default: v3.120.0, or the oldest later one that the provider needs]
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
    let file = if args.go_mod.is_dir() { args.go_mod.join("go.mod") } else { args.go_mod.clone() };
    let source = Source::read(&file, SIZE_LIMIT)?;
    let go_mod = GoMod::parse_module(&source.name, &source.text)?;
    link::warn_of_unknown(&source.name, &go_mod, ui);
    go_mod.check_overridden(&args.keep).and(go_mod.check_overridden(&args.drop))?;
    let folder = file.parent().filter(|_| file.ends_with("go.mod")).map(|folder| Path::new(".").join(folder));

    let mut notes = Vec::new();
    let upstream = describe(&args, &go_mod, folder.as_deref(), &mut notes)?;
    let shim = upstream.shim.clone();
    let overrides = Overrides { add: &[], keep: &args.keep, drop: &args.drop, hold_plugin_go: args.hold_plugin_go };
    let request = Request { tfgen: args.tfgen, upstream: Some(upstream), overrides };
    let bridge = args.bridge_version.as_ref().map_or_else(|| Ok(resolve::choose_bridge(&request)), tools::bridge)?;
    let mut pins = resolve::resolve(&request, &bridge);
    pins.warnings.append(&mut notes);

    match args.format {
        Format::Json => ui.result(json::pretty(&Report::new(&go_mod, &bridge, shim.as_deref(), &pins))?)?,
        Format::Text => ui.result(printable(&text(&go_mod, &bridge, shim.as_deref(), &pins)))?,
        _ if !pins.conflicts.is_empty() => {}
        Format::Gomod => ui.result(go_mod_text("example.com/bridge/provider", &pins.provider)?)?,
        Format::ShimGomod => {
            let shim = shim.ok_or_else(|| Error::new("this provider needs no shim").hint("use `--format gomod`"))?;
            ui.result(go_mod_text(&shim, &pins.shim)?)?;
        }
    }
    pins.warnings.iter().for_each(|warning| ui.warn(warning));
    pins.conflicts.iter().for_each(|conflict| ui.error(conflict));
    Ok(if pins.conflicts.is_empty() { Status::Done } else { Status::Finding })
}

/// Upstream as far as the flags and the code around its go.mod tell.
fn describe<'a>(
    args: &Args,
    go_mod: &'a GoMod,
    folder: Option<&Path>,
    notes: &mut Vec<String>,
) -> Result<Upstream<'a>> {
    let module = go_mod.module();
    let published = |location: String, version, commit| Origin::Published {
        location: (location != module).then_some(location),
        version,
        commit,
    };
    let location = args.module.clone().unwrap_or_else(|| module.to_owned());
    if !gomod::is_import_path(&location) {
        return Err(Error::new(format!("`{location}` is not a module path"))
            .hint("write one such as `github.com/acme/terraform-provider-acme`"));
    }
    let release = || tools::release(folder?, module);
    let origin = match (&args.checkout, &args.module_version) {
        (Some(checkout), _) => Origin::Checkout(checkout.clone()),
        (None, Some(query)) if !resolve::is_bare(&location) => {
            published(location.clone(), link::module_version(&location, query)?, None)
        }
        _ => match release() {
            Some(release) => published(release.location, release.version, release.commit),
            None if resolve::is_bare(module) => {
                notes.push(format!(
                    "Go cannot download a module named `{module}`, so these lines expect a checkout in `{CHECKOUT}`; \
                     if it is published, give `--module PATH --module-version V`"
                ));
                Origin::Checkout(CHECKOUT.to_owned())
            }
            None => {
                notes.push(format!("a go.mod does not say its own version, so there is no require of {module}: give `--module-version V`"));
                Origin::Unknown
            }
        },
    };
    let constructors = folder.and_then(|folder| source::detect(folder, module).ok());
    let shim = match &constructors {
        _ if args.no_shim => None,
        Some(constructors) => constructor::shim_path(module, constructors, "shim")?,
        None => Some(format!("{module}/shim")),
    };
    let imports = constructors.filter(|_| !args.tfgen).map(|constructors| constructor::imported_modules(&constructors));
    Ok(Upstream { go_mod, origin, shim, imports: imports.unwrap_or_default() })
}

fn go_mod_text(module: &str, pins: &[Pin]) -> Result<String> {
    let lines = [&[Directive::Module(module.to_owned()).into()], pins].concat();
    Ok(gomod::merge("go.mod", "", &lines, &[])?.0)
}

fn text(go_mod: &GoMod, bridge: &Bridge, shim: Option<&str>, pins: &Pins) -> String {
    let tested = if bridge.is_compiled() { "" } else { " (untested)" };
    let mut out = format!("{} on bridge {}{tested}\n", go_mod.module(), bridge.version);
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
        &format!("provider/shim/go.mod, for an internal constructor: module {}{also}", shim.unwrap_or_default()),
        &own,
    );
    section("Dropped", &pins.dropped.iter().collect::<Vec<_>>());
    let (carried, dropped) = pins.upstream_replaces();
    out + &format!("\nUpstream's replaces: {carried} carried, {dropped} dropped\n")
}

#[derive(Serialize)]
struct Report<'a> {
    format: u32,
    upstream: &'a str,
    bridge: &'a Version,
    tested: bool,
    provider: &'a [Pin],
    shim_module: Option<&'a str>,
    shim: &'a [Pin],
    dropped: &'a [Pin],
    warnings: &'a [String],
    conflicts: Vec<Conflict<'a>>,
}

#[derive(Serialize)]
struct Conflict<'a> {
    cause: &'a str,
    ways_out: &'a [String],
}

impl<'a> Report<'a> {
    fn new(go_mod: &'a GoMod, bridge: &'a Bridge, shim_module: Option<&'a str>, pins: &'a Pins) -> Self {
        Self {
            format: 1,
            upstream: go_mod.module(),
            bridge: &bridge.version,
            tested: bridge.is_compiled(),
            provider: &pins.provider,
            shim_module,
            shim: &pins.shim,
            dropped: &pins.dropped,
            warnings: &pins.warnings,
            conflicts: pins
                .conflicts
                .iter()
                .map(|error| Conflict { cause: &error.cause, ways_out: &error.hints })
                .collect(),
        }
    }
}
