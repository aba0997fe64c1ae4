//! The versions of `pulumi-terraform-bridge`, and what each of them needs.

use std::collections::BTreeMap;

use super::directive::{Directive, Replace, Target};
use super::file::GoMod;
use super::version::{GoVersion, Version};
use crate::error::{Error, Result};

pub const BRIDGE: &str = "github.com/pulumi/pulumi-terraform-bridge/v3";
pub const PULUMI_PKG: &str = "github.com/pulumi/pulumi/pkg/v3";
pub const PULUMI_SDK: &str = "github.com/pulumi/pulumi/sdk/v3";
pub const SDK: &str = "github.com/hashicorp/terraform-plugin-sdk/v2";
pub const SDK_V1: &str = "github.com/hashicorp/terraform-plugin-sdk";
pub const SDK_FORK: &str = "github.com/pulumi/terraform-plugin-sdk/v2";
pub const PLUGIN_GO: &str = "github.com/hashicorp/terraform-plugin-go";
pub const PLUGIN_LOG: &str = "github.com/hashicorp/terraform-plugin-log";
pub const FRAMEWORK: &str = "github.com/hashicorp/terraform-plugin-framework";
pub const MUX: &str = "github.com/hashicorp/terraform-plugin-mux";

/// The version that the generated plugin is tested with. Earlier ones lack write-only attributes and resource
/// identity in the packages that it imports, so it does not compile with them.
pub const DEFAULT: Version = v(3, 120, 0);

/// A minor version of the bridge, its `go` line, the commit of its SDK fork, and the SDK release that was forked.
const KNOWN: [(u64, GoVersion, &str, Version); 11] = [
    (54, GoVersion::new(18, 0), "20230710100801-03a71d0fca3d", v(2, 27, 0)),
    (105, GoVersion::new(22, 3), "20250221232320-8d4cfd37a3cd", v(2, 36, 1)),
    (109, GoVersion::new(23, 0), "20250530111747-935112552988", v(2, 37, 0)),
    (110, GoVersion::new(23, 0), "20250530111747-935112552988", v(2, 37, 0)),
    (113, GoVersion::new(23, 11), "20250530111747-935112552988", v(2, 37, 0)),
    (114, GoVersion::new(23, 11), "20250530111747-935112552988", v(2, 37, 0)),
    (115, GoVersion::new(24, 0), "20250923233607-7f1981c8674a", v(2, 38, 1)),
    (118, GoVersion::new(24, 7), "20250923233607-7f1981c8674a", v(2, 38, 1)),
    (120, GoVersion::new(24, 7), "20250923233607-7f1981c8674a", v(2, 38, 1)),
    (125, GoVersion::new(25, 6), "20260318212141-5525259d096b", v(2, 40, 0)),
    (136, GoVersion::new(25, 11), "20260318212141-5525259d096b", v(2, 40, 0)),
];

/// Releases of HashiCorp's libraries that compile together, with plugin-go first.
///
/// Plugin-go defines the `ProviderServer` interface, and the other three implement it. When a new plugin-go adds a
/// method, their earlier releases stop compiling with it.
pub type Generation = [(&'static str, Version); 4];

/// Oldest first.
pub const GENERATIONS: [Generation; 4] = [
    [(PLUGIN_GO, v(0, 26, 0)), (FRAMEWORK, v(1, 14, 1)), (SDK, v(2, 36, 1)), (MUX, v(0, 18, 0))],
    [(PLUGIN_GO, v(0, 28, 0)), (FRAMEWORK, v(1, 15, 0)), (SDK, v(2, 37, 0)), (MUX, v(0, 20, 0))],
    [(PLUGIN_GO, v(0, 29, 0)), (FRAMEWORK, v(1, 16, 1)), (SDK, v(2, 38, 1)), (MUX, v(0, 21, 0))],
    [(PLUGIN_GO, v(0, 31, 0)), (FRAMEWORK, v(1, 19, 0)), (SDK, v(2, 40, 0)), (MUX, v(0, 23, 1))],
];

/// The newest generation that is not newer than this version of plugin-go.
pub fn generation_of(plugin_go: &Version) -> Option<Generation> {
    GENERATIONS.into_iter().rfind(|[(_, first), ..]| first.series() <= plugin_go.series())
}

/// The version that `generation` has of the library at `path`.
pub fn version_in(generation: Generation, path: &str) -> Option<Version> {
    generation.into_iter().find_map(|(library, version)| (library == path).then_some(version))
}

const fn v(major: u64, minor: u64, patch: u64) -> Version {
    Version::new(major, minor, patch)
}

#[derive(Clone, Debug)]
pub struct Bridge {
    pub version: Version,
    pub go: GoVersion,
    /// The replaces that a module which imports this bridge must repeat: its SDK fork, as a rule.
    pub replaces: Vec<Replace>,
    /// The least version of each module that the bridge builds with; `scripts/bridge-floors` makes the table.
    /// For the SDK this is the release that was forked. The version that the bridge names does not compile.
    floors: BTreeMap<String, Version>,
}

impl Bridge {
    /// The table, oldest first.
    pub fn all_known() -> impl DoubleEndedIterator<Item = Self> {
        KNOWN.into_iter().map(|(minor, go, commit, forked)| {
            let mut floors: BTreeMap<_, _> =
                include_str!("floors.txt").lines().filter_map(|row| floor_at(row, minor)).collect();
            floors.insert(SDK.to_owned(), forked);
            let fork = Version::of_commit(SDK_FORK, commit).map(|version| Target::Module(SDK_FORK.to_owned(), version));
            let replaces =
                fork.into_iter().map(|target| Replace { path: SDK.to_owned(), version: None, target }).collect();
            Self { version: v(3, minor, u64::from(minor == 54)), go, replaces, floors }
        })
    }

    pub fn known(version: &Version) -> Option<Self> {
        Self::all_known().find(|bridge| bridge.version == *version)
    }

    /// Describes a version that is not in the table from the directives of its own go.mod.
    pub fn read<'a>(version: &Version, directives: impl IntoIterator<Item = &'a Directive>) -> Self {
        let mut bridge =
            Self { version: version.clone(), go: GoVersion::new(18, 0), replaces: Vec::new(), floors: BTreeMap::new() };
        for directive in directives {
            match directive {
                Directive::Go(go) => bridge.go = go.clone(),
                Directive::Require(path, version) => drop(bridge.floors.insert(path.clone(), version.clone())),
                Directive::Replace(replace) if matches!(replace.target, Target::Module(..)) => {
                    bridge.replaces.push(replace.clone())
                }
                _ => {}
            }
        }
        // A fork that we do not know is at least as new as the one before it, and fits the bridge's plugin-go.
        let same_fork = Self::all_known().find(|known| known.fork() == bridge.fork());
        let earlier = same_fork.or_else(|| Self::all_known().rfind(|known| known.version < *version));
        let fitting = bridge.generation().and_then(|generation| version_in(generation, SDK));
        let candidates = [earlier.and_then(|known| known.floor(SDK).cloned()), fitting];
        let forked = candidates.into_iter().flatten().chain(bridge.floor(SDK).cloned()).max();
        bridge.floors.extend(forked.map(|forked| (SDK.to_owned(), forked)));
        bridge
    }

    /// The directives from which [`Bridge::read`] gives the same pins for `upstream`: few enough for a lock file.
    pub fn lines_for_lock(&self, upstream: &GoMod, also: &[&str]) -> Vec<Directive> {
        let named = |path: &str| {
            [PULUMI_PKG, PULUMI_SDK, SDK, PLUGIN_GO, FRAMEWORK, MUX, upstream.module()].contains(&path)
                || also.contains(&path)
                || upstream
                    .directives()
                    .any(|line| matches!(line.key(), ("replace" | "exclude", key, _) if key == path))
        };
        let requires = self
            .floors
            .iter()
            .filter(|(path, _)| named(path))
            .map(|(path, version)| Directive::require(path, version.clone()));
        let replaces = self.replaces.iter().cloned().map(Directive::Replace);
        [Directive::Go(self.go.clone())].into_iter().chain(requires).chain(replaces).collect()
    }

    /// The least version of `path` that this bridge builds with, if it uses that module.
    pub fn floor(&self, path: &str) -> Option<&Version> {
        self.floors.get(path)
    }

    /// The line that puts Pulumi's fork in the place of the Terraform SDK.
    pub fn fork(&self) -> Option<&Replace> {
        self.replaces.iter().find(|replace| replace.path == SDK)
    }

    /// Whether the generated plugin is tested with this version.
    pub fn is_tested(&self) -> bool {
        self.version == DEFAULT
    }

    /// The newest set of HashiCorp's libraries that is known to go with this bridge.
    pub fn generation(&self) -> Option<Generation> {
        generation_of(self.floor(PLUGIN_GO)?)
    }
}

/// Whether `line` puts some version of Pulumi's fork in the place of the SDK.
pub fn is_fork(line: &Directive) -> bool {
    matches!(line, Directive::Replace(Replace { target: Target::Module(path, _), .. }) if path == SDK_FORK)
}

/// Reads one row of `floors.txt`: a path, then `MINOR=VERSION` wherever the version changed.
fn floor_at(row: &str, minor: u64) -> Option<(String, Version)> {
    let (path, steps) = row.split_once(' ')?;
    let steps = steps.split(' ').filter_map(|step| step.split_once('='));
    let (_, version) = steps.take_while(|(from, _)| from.parse().is_ok_and(|from: u64| from <= minor)).last()?;
    Some((path.to_owned(), version.parse().ok()?))
}

/// Reads a bridge version as people type it.
pub fn parse_version(text: &str) -> Result<Version> {
    Version::typed(text).ok().filter(|version| version.fits(BRIDGE)).ok_or_else(|| {
        Error::new(format!("`{text}` is not a version of {BRIDGE}")).hint(format!("give one such as `{DEFAULT}`"))
    })
}
