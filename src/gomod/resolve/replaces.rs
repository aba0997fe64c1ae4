//! Which replaces are written, which are dropped, and why.

use std::collections::{HashMap, HashSet};

use super::{Origin, Pins, Request, Upstream, from_config};
use crate::error::Error;
use crate::gomod::bridge::{Bridge, SDK, SDK_V1};
use crate::gomod::directive::is_rooted;
use crate::gomod::version::without_major;
use crate::gomod::{Author, Directive, GoMod, GoVersion, Pin, Replace, Target, Version};

pub const DROPPED_BY_CONFIG: &str = "you asked to drop it";

/// Modules that are released together and do not compile at mixed versions.
const FAMILIES: [&str; 1] = ["go.opentelemetry.io/"];

/// Modules that published bridges hold below the bridge's version without harm.
const HARMLESS_BELOW: [&str; 2] = ["github.com/spf13/afero", "github.com/stretchr/testify"];

pub fn resolve(request: &Request, bridge: &Bridge, holds: Vec<Pin>, pins: &mut Pins) -> Vec<Pin> {
    let mut candidates: Vec<Pin> =
        request.overrides.add.iter().filter(|line| line.verb() == "replace").map(from_config).collect();
    candidates.extend(holds);
    candidates.extend(request.upstream.iter().flat_map(|upstream| locate_upstream(request, upstream, bridge)));
    for replace in bridge.replaces.iter().filter(|replace| replace.path != SDK || request.tfgen) {
        let reason = if replace.path == SDK { "is built on Pulumi's fork of the SDK" } else { "replaces it" };
        let reason = format!("bridge {} {reason}, and Go does not inherit that", bridge.version);
        candidates.push(Pin::new(Directive::Replace(replace.clone()), Author::Bridge, reason));
    }
    if let Some(upstream) = &request.upstream {
        candidates.extend(UpstreamReplaces { request, upstream, bridge, pins }.decide_all());
    }
    let replaces = by_precedence(request, candidates, pins);
    if let Some(upstream) = &request.upstream {
        check_placeholders(upstream.go_mod, &replaces, pins);
    }
    replaces
}

/// The lines that say where upstream and the shim are.
fn locate_upstream(request: &Request, upstream: &Upstream, bridge: &Bridge) -> Vec<Pin> {
    let module = upstream.go_mod.module();
    let pin = |path: &str, target, reason: &str| Pin::new(Directive::replace(path, target), Author::Tfbridge, reason);
    let mut lines =
        Vec::from_iter(upstream.shim.iter().map(|shim| pin(shim, Target::Folder("./shim".to_owned()), "the shim")));
    match &upstream.origin {
        Origin::Checkout(folder) => lines.push(pin(module, Target::Folder(join("..", folder)), "upstream's checkout")),
        Origin::Published { location: Some(location), version, .. } => {
            lines.push(pin(
                module,
                Target::Module(location.clone(), version.clone()),
                "upstream is not at the path that it declares",
            ));
        }
        Origin::Published { version, .. } if version.is_untagged() || bridge.floor(module) > Some(version) => {
            let reason = "holds upstream at this version, which a higher require would otherwise displace";
            lines.push(pin(module, Target::Module(module.to_owned(), version.clone()), reason));
        }
        _ => {}
    }
    let requires = |path| upstream.go_mod.required(path).is_some();
    if request.tfgen && requires(SDK_V1) && requires("github.com/hashicorp/terraform-plugin-test/v2") {
        let exec = "github.com/hashicorp/terraform-exec";
        let target = Target::Module(exec.to_owned(), Version::new(0, 15, 0));
        lines.push(pin(exec, target, "SDK v1 imports `tfinstall`, which later versions removed"));
    }
    lines
}

/// Keeps one line for each module. `candidates` come from the highest rank down.
fn by_precedence(request: &Request, candidates: Vec<Pin>, pins: &mut Pins) -> Vec<Pin> {
    let mut winners: HashMap<(String, Option<Version>), (Author, Directive)> = HashMap::new();
    let mut kept = Vec::new();
    for pin in candidates {
        let (_, path, version) = pin.directive.key();
        let key = (path.to_owned(), version.cloned());
        // Go prefers a replace of one version to a replace of all, so a winner for all must remove those too.
        let outranking = winners.get(&(path.to_owned(), None)).filter(|(author, _)| *author > pin.from);
        match outranking.or_else(|| winners.get(&key)) {
            _ if pin.from != Author::Config && request.overrides.drop.contains(&key.0) => {
                pins.leave_out(pin.directive, pin.from, DROPPED_BY_CONFIG);
            }
            Some((_, winner)) if *winner == pin.directive => {}
            Some((author, winner)) if *author == pin.from => pins.conflict(
                Error::new(format!("`{winner}` and `{}` contradict each other", pin.directive))
                    .hint("list the one that you want, and only that one, in `add` under `[linked]` in tfbridge.toml"),
            ),
            Some((author, winner)) => {
                if pin.from == Author::Upstream && *author != Author::Config {
                    pins.warnings.push(format!(
                        "upstream's `{}` gives way to `{winner}`: any patches in it are lost",
                        pin.directive
                    ));
                }
                pins.leave_out(pin.directive, pin.from, format!("`{winner}` takes precedence"));
            }
            None => {
                winners.insert(key, (pin.from, pin.directive.clone()));
                kept.push(pin);
            }
        }
    }
    kept
}

fn check_placeholders(go_mod: &GoMod, replaces: &[Pin], pins: &mut Pins) {
    let mut covered: HashSet<_> = replaces.iter().map(|pin| pin.directive.key()).collect();
    for (path, version) in go_mod.requires().filter(|(_, version)| version.is_placeholder()) {
        if !covered.contains(&("replace", path, None)) && covered.insert(("replace", path, Some(version))) {
            pins.conflict(
                Error::new(format!(
                    "upstream requires {path} at the placeholder {version}, and no usable replace supplies it"
                ))
                .hint("if upstream replaces it with a folder, link a checkout: `--source DIR --local`")
                .hint(format!("or list `replace {path} => {path} VERSION` in `add` under `[linked]` in tfbridge.toml"))
                .hint("or use the `binary` runtime, which needs nothing from upstream's go.mod"),
            );
        }
    }
}

/// Whether `replace` keeps its own module from the version that `bridge` needs.
pub fn is_held_below(replace: &Replace, bridge: &Bridge) -> bool {
    let Replace { path, version: None, target: Target::Module(target, held) } = replace else { return false };
    target == path && !HARMLESS_BELOW.contains(&&path[..]) && bridge.floor(path).is_some_and(|floor| held < floor)
}

/// Decides about each of upstream's replaces.
struct UpstreamReplaces<'a> {
    request: &'a Request<'a>,
    upstream: &'a Upstream<'a>,
    bridge: &'a Bridge,
    pins: &'a mut Pins,
}

impl<'a> UpstreamReplaces<'a> {
    fn decide_all(&mut self) -> Vec<Pin> {
        let go_mod = self.upstream.go_mod;
        let required: HashMap<&str, &Version> = go_mod.requires().collect();
        let family_of = |replace: &Replace| FAMILIES.into_iter().find(|family| replace.path.starts_with(family));
        let dropped_families: HashSet<_> =
            go_mod.replaces().filter(|replace| self.floor_above(replace).is_some()).filter_map(family_of).collect();
        let complete = go_mod.go().is_some_and(|go| go.release() >= GoVersion::new(17, 0));
        let mut carried = Vec::new();
        for replace in go_mod.replaces() {
            let required = required.get(&replace.path[..]).copied();
            let below = self
                .floor_above(replace)
                .map(|floor| format!("it holds the module below {floor}, which bridge {} needs", self.bridge.version));
            let with_family = family_of(replace)
                .filter(|family| dropped_families.contains(family) && self.held_version(replace).is_some());
            let below = below.or(with_family.map(|family| {
                format!("the modules of {family} move together, and others of them are below the bridge")
            }));
            carried.extend(match (&replace.target, below) {
                (Target::Folder(folder), _) => self.decide_folder(replace, folder, required),
                (_, Some(reason)) => self.drop_held_below(replace, reason, required, complete),
                (Target::Module(target, _), None) => self.decide_module(replace, target, required),
            });
        }
        carried
    }

    /// The version at which `replace` holds its own module, unless the config says to keep the line.
    fn held_version<'r>(&self, replace: &'r Replace) -> Option<&'r Version> {
        match &replace.target {
            _ if replace.version.is_some() || self.request.overrides.keep.contains(&replace.path) => None,
            Target::Module(path, version) if *path == replace.path => Some(version),
            _ => None,
        }
    }

    /// The version that the bridge needs, if `replace` holds its module below that.
    fn floor_above(&self, replace: &Replace) -> Option<&'a Version> {
        self.held_version(replace).filter(|_| is_held_below(replace, self.bridge)).and(self.bridge.floor(&replace.path))
    }

    /// `complete` says that upstream's go.mod lists every module that it compiles.
    fn drop_held_below(
        &mut self,
        replace: &Replace,
        reason: String,
        required: Option<&Version>,
        complete: bool,
    ) -> Option<Pin> {
        let line = Directive::Replace(replace.clone());
        if required.is_none() && complete {
            self.pins.leave_out(line, Author::Upstream, format!("{reason}; upstream compiles nothing from it"));
            return None;
        }
        self.pins.warnings.push(format!(
            "`{line}` is dropped, since {reason}; if upstream then fails to compile, keep the line: `keep` under `[linked]`, or `pins --keep`"
        ));
        self.pins.leave_out(line, Author::Upstream, reason);
        let placeholder = required.filter(|version| version.is_placeholder())?;
        let narrowed = Directive::Replace(Replace { version: Some(placeholder.clone()), ..replace.clone() });
        Some(Pin::new(narrowed, Author::Upstream, "supplies upstream's placeholder, and lets higher versions win"))
    }

    /// A replace with another module or version is carried, but for an outdated fork of the SDK.
    fn decide_module(&mut self, replace: &Replace, target: &str, required: Option<&Version>) -> Option<Pin> {
        let (path, line) = (&replace.path, Directive::Replace(replace.clone()));
        let kept = self.request.overrides.keep.contains(path);
        match (self.bridge.floor(path), &replace.version) {
            (Some(floor), Some(version)) if version < floor => self.pins.warnings.push(format!(
                "`{line}` is carried but has no effect on the build, since the bridge raises the module to {floor}"
            )),
            (Some(floor), None)
                if path == SDK
                    && target != SDK
                    && !kept
                    && required.is_none_or(|own| own.series() < floor.series()) =>
            {
                let reason = format!("upstream's own fork of the SDK is older than {floor}, which the bridge needs");
                self.pins.warnings.push(format!(
                    "`{line}` is dropped and its patches are lost: {reason}; the `binary` runtime keeps them"
                ));
                self.pins.leave_out(line, Author::Upstream, reason);
                return None;
            }
            (Some(floor), None) if target != path && !(path == SDK && self.request.tfgen) => {
                self.pins.warnings.push(format!(
                    "`{line}` puts a fork in the place of {floor}, which the bridge uses; \
                     if the bridge then fails to compile, drop the line: `drop` under `[linked]`, or `pins --drop`"
                ));
            }
            _ => {}
        }
        let reason = match required {
            _ if kept => "you asked to keep it",
            Some(version) if version.is_placeholder() => "upstream requires only a placeholder of it",
            Some(_) => "upstream is written against it",
            None => "upstream needs it for its dependencies",
        };
        Some(Pin::new(line, Author::Upstream, reason))
    }

    /// A replace with a folder works only in a checkout: a download has neither nested modules nor outside folders.
    fn decide_folder(&mut self, replace: &Replace, folder: &str, required: Option<&Version>) -> Option<Pin> {
        let moved = |target, reason| {
            Some(Pin::new(Directive::Replace(Replace { target, ..replace.clone() }), Author::Upstream, reason))
        };
        let line = Directive::Replace(replace.clone());
        match (&self.upstream.origin, required) {
            (Origin::Checkout(checkout), _) if !is_rooted(folder) => {
                return moved(
                    Target::Folder(join(&join("..", checkout), folder)),
                    "upstream's folder, as seen from here",
                );
            }
            (_, Some(version)) if version.is_placeholder() => {
                if let Some(target) = self.nested_module(replace, folder) {
                    return moved(target, "a module nested in upstream, at the same commit");
                }
            }
            (_, Some(version)) => self.pins.warnings.push(format!(
                "`{line}` is dropped, so {version} is used and any patches in that folder are lost; \
                 to keep them, link a checkout: `--source DIR --local`"
            )),
            (_, None) => {}
        }
        self.pins.leave_out(line, Author::Upstream, "the folder is not part of the module that Go downloads");
        None
    }

    /// The module in a subfolder of upstream's repository, at upstream's own commit.
    fn nested_module(&self, replace: &Replace, folder: &str) -> Option<Target> {
        let Origin::Published { location, version, commit } = &self.upstream.origin else { return None };
        let folder = join(".", folder);
        let inside = folder.strip_prefix("./")?;
        let repository = without_major(location.as_deref().unwrap_or(self.upstream.go_mod.module()));
        let major = &replace.path[without_major(&replace.path).len()..];
        let path = format!("{repository}/{}{major}", inside.strip_suffix(major).unwrap_or(inside));
        let version = Version::of_commit(&path, commit.as_deref().or(version.commit())?).ok()?;
        Some(Target::Module(path, version))
    }
}

/// `folder` as seen from where `base` is relative to, in the form that a replace takes.
pub fn join(base: &str, folder: &str) -> String {
    if is_rooted(folder) {
        return folder.to_owned();
    } else if is_rooted(base) {
        return format!("{base}/{folder}");
    }
    let mut parts = Vec::new();
    for part in base.split(['/', '\\']).chain(folder.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    if parts.first() != Some(&"..") {
        parts.insert(0, ".");
    }
    parts.join("/")
}
