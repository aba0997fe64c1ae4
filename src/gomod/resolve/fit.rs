//! Whether a provider and a bridge agree on HashiCorp's plugin libraries.

use super::{Pins, Request};
use crate::error::Error;
use crate::gomod::bridge::{Bridge, DEFAULT, FRAMEWORK, GENERATIONS, OLDEST_FOR_PLUGIN, PLUGIN_GO, SDK, SDK_V1};
use crate::gomod::{Author, Directive, Pin, Target, Version};

const BINARY: &str = "or use the `binary` runtime, which needs nothing from upstream's go.mod";

/// The default bridge if upstream fits it, or else the oldest later one that it fits.
pub fn choose_bridge(request: &Request) -> Bridge {
    let mut candidates: Vec<Bridge> = Bridge::all_known().filter(|bridge| bridge.version >= DEFAULT).collect();
    let fitting =
        candidates.iter().position(|bridge| request.overrides.hold_plugin_go || excess(request, bridge).is_none());
    candidates.swap_remove(fitting.unwrap_or(0))
}

/// The version of `path` that upstream is compiled with, after the config's own replaces.
fn wanted(request: &Request, path: &str) -> Option<Version> {
    for line in request.overrides.add {
        if let Directive::Replace(replace) = line
            && replace.path == path
        {
            return if let Target::Module(target, version) = &replace.target {
                (target == path).then(|| version.clone())
            } else {
                None
            };
        }
    }
    let go_mod = request.upstream.as_ref()?.go_mod;
    // A go.mod from before Go 1.17 does not list plugin-go, but its other libraries imply a version.
    let reached =
        |(path, version): &(&str, Version)| go_mod.effective(path).is_some_and(|own| own.series() >= version.series());
    let implied = || {
        GENERATIONS
            .into_iter()
            .rfind(|set| path == PLUGIN_GO && set.iter().any(reached))
            .map(|[(_, version), ..]| version)
    };
    go_mod.effective(path).cloned().or_else(implied)
}

/// The first library that upstream needs in a newer version than `bridge` can take, in words.
fn excess(request: &Request, bridge: &Bridge) -> Option<String> {
    [PLUGIN_GO, SDK].into_iter().find_map(|path| {
        let (version, (major, minor)) = (wanted(request, path)?, bridge.ceiling(path, request.uses_fork(bridge))?);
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
    if !request.tfgen && bridge.version < OLDEST_FOR_PLUGIN {
        pins.warnings.push(format!(
            "bridge {} is too old for the generated plugin: give `--tfgen` for a hand-made bridge",
            bridge.version
        ));
    } else if !bridge.is_tested() {
        let why =
            Bridge::known(&DEFAULT).and_then(|default| excess(request, &default)).filter(|_| bridge.version > DEFAULT);
        pins.warnings.push(match why {
            Some(why) => format!(
                "{why}, so these pins are for bridge {}, which is untested; `--hold-plugin-go` stays on {DEFAULT} instead",
                bridge.version
            ),
            None => format!("bridge {} is untested: tfbridge has been compiled and run with {DEFAULT} only", bridge.version),
        });
    }
    let Some(upstream) = &request.upstream else { return Vec::new() };
    let direct = |path| upstream.go_mod.requires_directly(path);
    if !request.tfgen && direct(SDK_V1) && ![SDK, FRAMEWORK, PLUGIN_GO].into_iter().any(direct) {
        pins.conflict(
            Error::new("upstream is built on version 1 of the Terraform plugin SDK, which the plugin cannot link")
                .hint("use the `binary` runtime, which works for any provider")
                .hint("for a hand-made bridge, `tfbridge pins --tfgen` gives the lines"),
        );
    }
    let Some(cause) = excess(request, bridge) else { return Vec::new() };
    if let Some(generation) = bridge.generation().filter(|_| request.overrides.hold_plugin_go) {
        pins.warnings
            .push(format!("{cause}; it is held down, which builds only if upstream uses none of the newer API"));
        let reason = format!("held down to fit bridge {}", bridge.version);
        let holds = generation.into_iter().filter(|(path, limit)| {
            wanted(request, path).is_some_and(|version| version > *limit)
                && !(*path == SDK && request.uses_fork(bridge))
        });
        let hold = |(path, limit): (&str, _)| Directive::replace(path, Target::Module(path.to_owned(), limit));
        return holds.map(|held| Pin::new(hold(held), Author::Tfbridge, &reason)).collect();
    }
    let newer = match Bridge::all_known()
        .find(|later| later.version > bridge.version && excess(request, later).is_none())
    {
        Some(later) => format!("use a bridge that fits: `--bridge-version {}` or later", later.version),
        None => {
            "no bridge that tfbridge knows fits: name a later one with `--bridge-version`, or link an older upstream"
                .to_owned()
        }
    };
    let hold = "or hold the libraries down with `--hold-plugin-go` (`hold-plugin-go = true` under `[linked]` in tfbridge.toml)";
    pins.conflict(Error::new(cause).hint(newer).hint(hold).hint(BINARY));
    Vec::new()
}
