//! Making upstream and the bridge agree on HashiCorp's plugin libraries.
//!
//! A hand-made bridge compiles the bridge's server and Pulumi's fork of the SDK. Both implement plugin-go's interface,
//! so they set a limit on upstream's libraries. The generated plugin compiles neither, and follows upstream.

use super::{Pins, Request};
use crate::error::Error;
use crate::gomod::bridge::{self, Bridge, DEFAULT, FRAMEWORK, GENERATIONS, Generation, MUX, PLUGIN_GO, SDK, SDK_V1};
use crate::gomod::{Author, Directive, Pin, Target, Version};

/// The default bridge, unless a hand-made bridge needs a later one for upstream: then the oldest that fits.
pub fn choose_bridge(request: &Request) -> Bridge {
    let mut candidates: Vec<Bridge> = Bridge::all_known().filter(|bridge| bridge.version >= DEFAULT).collect();
    let fits =
        |bridge: &Bridge| !request.tfgen || request.overrides.hold_plugin_go || over_limit(request, bridge).is_none();
    let fitting = candidates.iter().position(fits);
    candidates.swap_remove(fitting.unwrap_or(0))
}

/// Refuses a bridge that the generated plugin cannot be built on.
pub fn check_plugin_compiles(bridge: &Version) -> Result<(), Error> {
    if *bridge >= DEFAULT {
        return Ok(());
    }
    Err(Error::new(format!("bridge {bridge} is too old for the generated plugin, which does not compile with it"))
        .hint(format!("leave the version out, or name {DEFAULT} or later"))
        .hint("for a hand-made bridge on that version, `tfbridge pins --tfgen` gives the lines"))
}

/// The version at which to require `path`: the bridge's, or a later one that compiles with upstream's plugin-go.
/// The second result says why.
pub fn version_to_require(request: &Request, bridge: &Bridge, path: &str) -> Option<(Version, String)> {
    let floor = bridge.floor(path);
    let followed = newer_generation(request, bridge).filter(|_| !request.tfgen && !request.overrides.hold_plugin_go);
    if let Some(version) = followed.and_then(|generation| bridge::version_in(generation, path))
        && Some(&version) > floor
    {
        return Some((version, "imported, at a version that compiles with upstream's terraform-plugin-go".to_owned()));
    }
    let reason = match path {
        SDK => "upstream may import it, and older versions do not compile with this terraform-plugin-go".to_owned(),
        _ => format!("imported, at the version that bridge {} uses", bridge.version),
    };
    Some((floor?.clone(), reason))
}

/// Whether upstream's SDK is too old for the plugin-go in the build. The bridge raises plugin-go, the Framework and
/// mux together, but names an old SDK, since it counts on its fork.
pub fn sdk_falls_behind(request: &Request, bridge: &Bridge) -> bool {
    let least = version_to_require(request, bridge, SDK);
    upstream_version(request, SDK).zip(least).is_some_and(|(version, (least, _))| version < least)
}

/// The version of `path` that upstream is compiled with, after the config's own lines.
fn upstream_version(request: &Request, path: &str) -> Option<Version> {
    let mut added = None;
    for line in request.overrides.add.iter().filter(|line| line.key().1 == path) {
        match line {
            Directive::Replace(replace) => {
                let Target::Module(target, version) = &replace.target else { return None };
                return (target == path).then(|| version.clone());
            }
            Directive::Require(_, version) => added = Some(version.clone()),
            _ => {}
        }
    }
    let go_mod = request.upstream.as_ref()?.go_mod;
    // A go.mod from before Go 1.17 does not list plugin-go, but its other libraries imply a version.
    let reached =
        |(path, version): &(&str, Version)| go_mod.effective(path).is_some_and(|own| own.series() >= version.series());
    let implied = || {
        let generation = GENERATIONS.into_iter().rfind(|libraries| path == PLUGIN_GO && libraries.iter().any(reached));
        bridge::version_in(generation?, PLUGIN_GO)
    };
    go_mod.effective(path).cloned().or_else(implied).max(added)
}

/// Upstream's generation of the libraries, if that is later than the bridge's.
fn newer_generation(request: &Request, bridge: &Bridge) -> Option<Generation> {
    let upstreams = bridge::generation_of(&upstream_version(request, PLUGIN_GO)?);
    upstreams.filter(|upstreams| Some(upstreams) > bridge.generation().as_ref())
}

/// The first library that upstream needs in a newer version than a hand-made bridge can take, in words.
fn over_limit(request: &Request, bridge: &Bridge) -> Option<String> {
    [PLUGIN_GO, SDK].into_iter().find_map(|path| {
        let (version, (major, minor)) = (upstream_version(request, path)?, bridge.floor(path)?.series());
        (version.series() > (major, minor)).then(|| {
            format!(
                "upstream needs {path} {version}, and bridge {} builds with v{major}.{minor} at most",
                bridge.version
            )
        })
    })
}

/// Reports what does not fit, and returns the replaces that hold the libraries down if the user asked for that.
pub fn check(request: &Request, bridge: &Bridge, pins: &mut Pins) -> Vec<Pin> {
    if !bridge.is_tested() {
        pins.warnings.push(untested_warning(request, bridge));
    }
    if request.tfgen { check_hand_made(request, bridge, pins) } else { check_generated(request, bridge, pins) }
}

fn untested_warning(request: &Request, bridge: &Bridge) -> String {
    let default = Bridge::known(&DEFAULT).filter(|_| request.tfgen && bridge.version > DEFAULT);
    match default.and_then(|default| over_limit(request, &default)) {
        Some(why) => format!(
            "{why}, so these pins are for bridge {}, which is untested; `--hold-plugin-go` stays on {DEFAULT} instead",
            bridge.version
        ),
        None => format!("bridge {} is untested: tfbridge is tested with {DEFAULT} only", bridge.version),
    }
}

fn check_generated(request: &Request, bridge: &Bridge, pins: &mut Pins) -> Vec<Pin> {
    let Some(upstream) = &request.upstream else { return Vec::new() };
    let direct = |path| upstream.go_mod.requires_directly(path);
    if direct(SDK_V1) && ![SDK, FRAMEWORK, PLUGIN_GO].into_iter().any(direct) {
        pins.conflict(
            Error::new("upstream is built on version 1 of the Terraform plugin SDK, which the plugin cannot link")
                .hint("use the `binary` runtime, which works for any provider")
                .hint("for a hand-made bridge, `tfbridge pins --tfgen` gives the lines"),
        );
    }
    let Some(plugin_go) = upstream_version(request, PLUGIN_GO) else { return Vec::new() };
    let [.., [(_, newest_known), ..]] = GENERATIONS;
    let is_unknown = plugin_go.series() > newest_known.series();
    if request.overrides.hold_plugin_go && (is_unknown || newer_generation(request, bridge).is_some()) {
        pins.warnings.push(format!(
            "upstream's {PLUGIN_GO} {plugin_go} is held down, which builds only if upstream uses none of the newer API; \
             the plugin does not need that, so you can take `hold-plugin-go` out of tfbridge.toml"
        ));
        return hold_down(request, bridge);
    } else if is_unknown {
        pins.warnings.push(format!(
            "upstream needs {PLUGIN_GO} {plugin_go}, and tfbridge is tested up to {newest_known}; \
             if terraform-plugin-mux then fails to compile, run `go get {MUX}@latest` in provider/"
        ));
    }
    Vec::new()
}

fn check_hand_made(request: &Request, bridge: &Bridge, pins: &mut Pins) -> Vec<Pin> {
    let Some(cause) = over_limit(request, bridge) else { return Vec::new() };
    if request.overrides.hold_plugin_go && bridge.generation().is_some() {
        pins.warnings
            .push(format!("{cause}; it is held down, which builds only if upstream uses none of the newer API"));
        return hold_down(request, bridge);
    }
    let fitting =
        Bridge::all_known().find(|later| later.version > bridge.version && over_limit(request, later).is_none());
    let later_bridge = match fitting {
        Some(later) => format!("use a bridge that fits: `--bridge-version {}` or later", later.version),
        None => {
            "no bridge that tfbridge knows fits: name a later one with `--bridge-version`, or link an older upstream"
                .to_owned()
        }
    };
    pins.conflict(
        Error::new(cause)
            .hint(later_bridge)
            .hint("or hold the libraries down with `--hold-plugin-go`")
            .hint("or let `tfbridge new` make the plugin, which has no such limit in the `linked` or `binary` runtime"),
    );
    Vec::new()
}

/// Replaces that put upstream's libraries back to the bridge's generation. In a hand-made bridge the fork is the SDK.
fn hold_down(request: &Request, bridge: &Bridge) -> Vec<Pin> {
    let reason = format!("held down to fit bridge {}", bridge.version);
    let too_new = bridge.generation().into_iter().flatten().filter(|(path, limit)| {
        upstream_version(request, path).is_some_and(|version| version > *limit) && !(*path == SDK && request.tfgen)
    });
    let hold = |(path, limit): (&str, _)| Directive::replace(path, Target::Module(path.to_owned(), limit));
    too_new.map(|library| Pin::new(hold(library), Author::Tfbridge, &reason)).collect()
}
