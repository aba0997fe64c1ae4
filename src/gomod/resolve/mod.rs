//! From upstream's go.mod and a bridge to the lines of `provider/go.mod` and `provider/shim/go.mod`.
//!
//! Go reads the replaces and excludes of the main module alone, so whatever the bridge and upstream
//! need has to be repeated here. `docs/pins.md` states the rules.

mod fit;
mod location;
mod replaces;

use std::collections::HashSet;

pub use fit::{check_plugin_compiles, choose_bridge};
pub use location::{assume_origin, is_bare, location_in, tag_mismatch};
pub use replaces::is_held_below;

use super::bridge::{BRIDGE, Bridge, PLUGIN_GO, PLUGIN_LOG, PULUMI_SDK, SDK};
use super::{Author, Directive, GoMod, Pin, Target, Version};
use crate::error::{Error, Result, Status};

/// The modules that the generated plugin imports in both runtimes, besides the bridge.
/// `go mod tidy` removes the require of any other, which `check` would then report as missing.
const PLUGIN_IMPORTS: [&str; 8] = [
    PULUMI_SDK,
    PLUGIN_GO,
    PLUGIN_LOG,
    "github.com/hashicorp/go-hclog",
    "github.com/vmihailenco/msgpack/v5",
    "github.com/zclconf/go-cty",
    "google.golang.org/grpc",
    "google.golang.org/protobuf",
];

/// The modules with which the `binary` runtime starts the provider.
const LAUNCHER_IMPORTS: [&str; 1] = ["github.com/hashicorp/go-plugin"];

pub struct Request<'a> {
    /// Whether the lines are for a hand-made bridge, rather than for the generated plugin.
    pub tfgen: bool,
    /// `None` in the `binary` runtime.
    pub upstream: Option<Upstream<'a>>,
    pub overrides: Overrides<'a>,
}

pub struct Upstream<'a> {
    pub go_mod: &'a GoMod,
    pub origin: Origin,
    /// The module path of the shim, where a constructor is internal.
    pub shim: Option<String>,
    /// The modules that the code around the constructors imports.
    pub imports: Vec<&'static str>,
}

/// Where upstream's code comes from.
#[derive(Clone, Debug)]
pub enum Origin {
    Published {
        /// The path that it is downloaded under, where that is not the one it declares.
        location: Option<String>,
        version: Version,
        /// `TIME-HASH`, which also names the modules nested in it.
        commit: Option<String>,
    },
    /// A folder, relative to the project.
    Checkout(String),
    Unknown,
}

#[derive(Clone, Copy, Default)]
pub struct Overrides<'a> {
    pub add: &'a [Directive],
    pub keep: &'a [String],
    pub drop: &'a [String],
    pub hold_plugin_go: bool,
}

#[derive(Debug, Default)]
pub struct Pins {
    pub provider: Vec<Pin>,
    /// Empty without a shim.
    pub shim: Vec<Pin>,
    /// Lines that were asked for and are left out.
    pub dropped: Vec<Pin>,
    pub warnings: Vec<String>,
    /// What no rule resolves, each with the ways out.
    pub conflicts: Vec<Error>,
}

impl Pins {
    /// Fails with the first conflict, and names the others.
    pub fn refuse_conflicts(&mut self) -> Result<()> {
        let first = self.conflicts.drain(..).reduce(|first, other| first.hint(format!("also, {}", other.cause)));
        first.map_or(Ok(()), Err)
    }

    /// How many of upstream's replaces are carried, and how many dropped.
    pub fn upstream_replaces(&self) -> (usize, usize) {
        let count = |pins: &[Pin]| pins.iter().filter(|pin| pin.is_carried()).count();
        (count(&self.provider), count(&self.dropped))
    }

    fn conflict(&mut self, error: Error) {
        self.conflicts.push(error.with_status(Status::Finding));
    }

    fn leave_out(&mut self, directive: Directive, from: Author, reason: impl Into<String>) {
        self.dropped.push(Pin::new(directive, from, reason));
    }
}

impl Origin {
    /// `module` as Go downloads it from `location`, which may be the module's own path.
    pub fn published(module: &str, location: String, version: Version, commit: Option<String>) -> Self {
        Self::Published { location: (location != module).then_some(location), version, commit }
    }
}

/// The modules whose versions decide the pins of any generated plugin.
pub fn plugin_imports() -> Vec<&'static str> {
    [&PLUGIN_IMPORTS[..], &LAUNCHER_IMPORTS].concat()
}

pub fn resolve(request: &Request, bridge: &Bridge) -> Pins {
    let mut pins = Pins::default();
    let holds = fit::check(request, bridge, &mut pins);
    let replaces = replaces::resolve(request, bridge, holds, &mut pins);
    let mut requires = requires(request, bridge);
    for line in request.overrides.add.iter().filter(|line| line.verb() == "require") {
        requires.retain(|pin| pin.directive.key() != line.key());
        requires.push(from_config(line));
    }
    requires.sort_by(|a, b| a.directive.key().cmp(&b.directive.key()));
    let excludes = excludes(request, bridge, &requires, &mut pins);
    let go = go_line(request, bridge);

    if let Some(upstream @ Upstream { shim: Some(shim), .. }) = &request.upstream {
        pins.shim.push(go.clone());
        let imported = |path: &str| path == upstream.go_mod.module() || upstream.imports.contains(&path);
        pins.shim.extend(requires.iter().filter(|pin| imported(pin.directive.key().1)).cloned());
        pins.shim.extend(excludes.iter().cloned());
        let needed = |pin: &&Pin| pin.from != Author::Bridge && pin.directive.key().1 != shim;
        pins.shim.extend(replaces.iter().filter(needed).map(one_folder_down));
    }
    pins.provider = [vec![go], godebugs(request), requires, excludes, replaces].concat();
    pins
}

fn from_config(line: &Directive) -> Pin {
    Pin::new(line.clone(), Author::Config, "added under `[linked]` in tfbridge.toml")
}

/// The lines of one verb that the config adds, then upstream's.
fn config_then_upstream<'a>(request: &'a Request, verb: &'a str, reason: &'a str) -> impl Iterator<Item = Pin> + 'a {
    let theirs = request.upstream.iter().flat_map(|upstream| upstream.go_mod.directives());
    let mut seen = HashSet::new();
    (request.overrides.add.iter().map(|line| (line, true)).chain(theirs.map(|line| (line, false))))
        .filter(move |(line, _)| line.verb() == verb && seen.insert(line.key()))
        .map(move |(line, own)| if own { from_config(line) } else { Pin::new(line.clone(), Author::Upstream, reason) })
}

fn go_line(request: &Request, bridge: &Bridge) -> Pin {
    let ours =
        Pin::new(Directive::Go(bridge.go.release()), Author::Bridge, format!("bridge {} needs it", bridge.version));
    config_then_upstream(request, "go", "upstream needs it").fold(ours, |highest, pin| match &pin.directive {
        Directive::Go(go) if !highest.directive.satisfies(&pin.directive) => {
            Pin { directive: Directive::Go(go.release()), ..pin }
        }
        _ => highest,
    })
}

fn godebugs(request: &Request) -> Vec<Pin> {
    config_then_upstream(
        request,
        "godebug",
        "upstream runs with this setting, and Go reads it from the main module alone",
    )
    .collect()
}

fn requires(request: &Request, bridge: &Bridge) -> Vec<Pin> {
    let reason = if bridge.is_tested() { "the bridge" } else { "the bridge, in a version that is untested" };
    let mut requires = vec![Pin::new(Directive::require(BRIDGE, bridge.version.clone()), Author::Tfbridge, reason)];
    let mut imports = if request.tfgen { vec![PULUMI_SDK] } else { PLUGIN_IMPORTS.to_vec() };
    imports.extend(request.upstream.as_ref().map_or(&LAUNCHER_IMPORTS[..], |upstream| &upstream.imports));
    if !request.tfgen && fit::sdk_falls_behind(request, bridge) {
        imports.push(SDK);
    }
    imports.sort_unstable();
    imports.dedup();
    for path in imports {
        let Some((version, reason)) = fit::version_to_require(request, bridge, path) else { continue };
        let from = if bridge.floor(path) == Some(&version) { Author::Bridge } else { Author::Tfbridge };
        requires.push(Pin::new(Directive::require(path, version), from, reason));
    }
    let Some(upstream) = &request.upstream else { return requires };
    let module = upstream.go_mod.module();
    let own = |path: &str, version, reason| Pin::new(Directive::require(path, version), Author::Tfbridge, reason);
    match &upstream.origin {
        Origin::Published { location: None, version, .. } => requires.push(own(module, version.clone(), "upstream")),
        Origin::Unknown => {}
        _ => requires.push(own(module, Version::zero(module), "upstream, which a replace supplies")),
    }
    requires
        .extend(upstream.shim.iter().map(|shim| own(shim, Version::zero(shim), "upstream's constructor is internal")));
    requires
}

/// Go discards a require of an excluded version, and may then settle on an older one.
fn excludes(request: &Request, bridge: &Bridge, requires: &[Pin], pins: &mut Pins) -> Vec<Pin> {
    let mut excludes = Vec::new();
    for pin in config_then_upstream(request, "exclude", "upstream excludes it, and Go does not inherit that") {
        let Directive::Exclude(path, version) = &pin.directive else { continue };
        let same = Directive::require(path, version.clone());
        if pin.from == Author::Config {
            excludes.push(pin);
        } else if bridge.floor(path) == Some(version) || requires.iter().any(|pin| pin.directive == same) {
            pins.leave_out(pin.directive, pin.from, "the bridge requires this very version");
        } else if request.overrides.drop.contains(path) {
            pins.leave_out(pin.directive, pin.from, replaces::DROPPED_BY_CONFIG);
        } else {
            excludes.push(pin);
        }
    }
    excludes
}

/// A pin of `provider/go.mod` as `provider/shim/go.mod` must write it.
fn one_folder_down(pin: &Pin) -> Pin {
    let mut pin = pin.clone();
    if let Directive::Replace(replace) = &mut pin.directive
        && let Target::Folder(folder) = &mut replace.target
    {
        *folder = replaces::join("..", folder);
    }
    pin
}
