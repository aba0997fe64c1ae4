//! What the go.mod files of a repository should say.

use std::collections::HashSet;

use super::Context;
use crate::gomod::bridge::{Bridge, SDK};
use crate::gomod::resolve::{self, Origin, Overrides, Pins, Request, Upstream};
use crate::gomod::{Author, Directive, GoMod, Pin, Replace, Target};

pub struct Expected {
    pub bridge: Bridge,
    pub pins: Pins,
    /// Upstream's module path, where its go.mod is known.
    pub upstream: Option<String>,
    /// Whether tfbridge generated the project.
    pub generated: bool,
}

impl Expected {
    /// The replaces and settings that `provider`, the go.mod of a hand-made bridge, cannot do without.
    pub fn of_hand_made_bridge(provider: &GoMod, upstream: Option<&GoMod>, bridge: Bridge) -> Self {
        // The author's own replaces count as overrides, unless they stand in for one that is needed.
        let is_needed = |replace: &Replace| {
            let mut upstreams = upstream.into_iter().flat_map(GoMod::replaces);
            replace.path == SDK
                || upstreams.any(|theirs| theirs.path == replace.path && matches!(theirs.target, Target::Module(..)))
        };
        let mut seen = HashSet::new();
        let own =
            provider.replaces().filter(|replace| !is_needed(replace) && seen.insert((&replace.path, &replace.version)));
        let own: Vec<Directive> = own.cloned().map(Directive::Replace).collect();
        let described = upstream.map(|go_mod| {
            let mut required = provider.requires().map(|(path, _)| path);
            let shim = required.find(|path| path.ends_with("/shim") && path.starts_with(go_mod.module()));
            Upstream { go_mod, origin: Origin::Unknown, shim: shim.map(str::to_owned), imports: Vec::new() }
        });
        let overrides = Overrides { add: &own, ..Overrides::default() };
        let mut pins = resolve::resolve(&Request { tfgen: true, upstream: described, overrides }, &bridge);
        // Versions of requires are the author's choice.
        let is_checked =
            |pin: &Pin| pin.from != Author::Config && matches!(pin.directive.verb(), "replace" | "godebug");
        pins.provider.retain(is_checked);
        pins.shim.retain(|pin| is_checked(pin) && pin.from == Author::Upstream);
        Self { bridge, pins, upstream: upstream.map(|go_mod| go_mod.module().to_owned()), generated: false }
    }

    /// `go_mod` is `provider/go.mod` as it is, if it can be read.
    pub fn context<'a>(&'a self, go_mod: Option<&'a GoMod>) -> Context<'a> {
        Context {
            bridge: Some(&self.bridge),
            upstream: self.upstream.as_deref(),
            pins: Some(&self.pins),
            go_mod,
            generated: self.generated,
        }
    }
}

/// The folder from which a hand-made bridge's go.mod takes upstream, relative to that file.
pub fn upstream_checkout(provider: &GoMod) -> Option<&str> {
    let is_upstream = |path: &str| path.contains("terraform-provider-") && !path.ends_with("shim");
    provider.replaces().find_map(|replace| match &replace.target {
        Target::Folder(folder) if is_upstream(&replace.path) => Some(&folder[..]),
        _ => None,
    })
}
