//! The settings and the resolved pins of the `linked` runtime.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Project, Runtime, Snapshot};
use crate::error::{Error, Result};
use crate::gomod::bridge::{self, Bridge};
use crate::gomod::constructor::{self, Constructor};
use crate::gomod::resolve::{self, Origin, Overrides, Request, Upstream};
use crate::gomod::{Directive, GoMod, Version, is_import_path};

/// How the `linked` runtime imports upstream. The `binary` runtime ignores all of it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct LinkedConfig {
    /// A checkout of upstream to build from, relative to this file. Without it, Go downloads upstream's module.
    pub path: Option<String>,
    /// The path under which Go downloads upstream, where that is not the path in its go.mod.
    pub module: Option<String>,
    /// How the provider is made; several are muxed. By default tfbridge reads that from upstream's source.
    pub constructors: Vec<Constructor>,
    /// Hold HashiCorp's plugin libraries at the bridge's versions, rather than follow upstream's.
    pub hold_plugin_go: bool,
    /// Further go.mod lines, such as `replace a.com/b => a.com/b v1.2.3`. They win over all others.
    #[schemars(with = "Vec<String>")]
    pub add: Vec<Directive>,
    /// Modules whose replace in upstream's go.mod is carried even though it is below what the bridge needs.
    pub keep: Vec<String>,
    /// Modules whose replaces and excludes are not carried.
    pub drop: Vec<String>,
}

/// The lock's record of the plugin's Go modules.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Pins {
    pub bridge: Option<Version>,
    /// For a bridge that is not in tfbridge's table: the lines of its go.mod that decide the pins.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bridge_go_mod: Vec<Directive>,
    /// Our lines in `provider/go.mod`. Any other line there is the user's, or Go's.
    pub provider: Vec<Directive>,
    /// Our lines in `provider/shim/go.mod`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shim: Vec<Directive>,
    pub upstream: Option<Located>,
}

/// What was learnt about upstream from its source, from Git and from Go.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Located {
    /// The provider version that the rest describes.
    pub release: Option<semver::Version>,
    /// The module version of that release. A checkout has none.
    pub version: Option<Version>,
    /// The path under which Go downloads it, where that is not the one it declares.
    pub location: Option<String>,
    /// `TIME-HASH`.
    pub commit: Option<String>,
    /// The shim's last path element, where upstream has a `shim` of its own.
    pub shim: Option<String>,
    /// Whether the constructors are a guess, made without the source.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub assumed: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub constructors: Vec<Constructor>,
}

/// Upstream as the generated code imports it.
pub struct Link<'a> {
    pub go_mod: GoMod,
    pub constructors: &'a [Constructor],
    /// The shim's module path, if there is one.
    pub shim: Option<String>,
    origin: Origin,
}

impl Project {
    /// The bridge version that the config asks for, unless that is an [outdated one](Self::outdated_bridge).
    pub fn bridge_version(&self) -> Result<Option<Version>> {
        let Some(text) = self.config.plugin.bridge_version.as_deref().filter(|_| self.outdated_bridge().is_none())
        else {
            return Ok(None);
        };
        let version = bridge::parse_version(text).and_then(|version| {
            resolve::check_plugin_compiles(&version)?;
            Ok(Some(version))
        });
        version.map_err(|error| error.at(self.config.place(&["plugin", "bridge-version"])))
    }

    /// The config's bridge, if an earlier tfbridge generated the project on it and today's plugin needs a later one.
    pub fn outdated_bridge(&self) -> Option<Version> {
        let version = bridge::parse_version(self.config.plugin.bridge_version.as_deref()?).ok()?;
        let was_used = self.stored_lock.as_ref()?.pins.bridge.as_ref() == Some(&version);
        (was_used && resolve::check_plugin_compiles(&version).is_err()).then_some(version)
    }

    /// `None` in the `binary` runtime.
    pub fn link(&self) -> Result<Option<Link<'_>>> {
        if self.config.plugin.runtime != Runtime::Linked {
            return Ok(None);
        }
        let config = &self.config.linked;
        let at = |key: &'static str| move |error: Error| error.at(self.config.place(&["linked", key]));
        let (Some(text), Some(located)) = (&self.snapshot.go_mod, &self.lock.pins.upstream) else {
            return Err(self.not_located());
        };
        let go_mod = GoMod::parse_module(Snapshot::GO_MOD, text)?;
        let constructors = if config.constructors.is_empty() { &located.constructors } else { &config.constructors };
        if constructors.is_empty() {
            return Err(self.not_located());
        }
        constructors.iter().try_for_each(Constructor::validate).map_err(at("constructors"))?;
        let name = located.shim.as_deref().filter(|name| is_import_path(name)).unwrap_or("shim");
        let shim = constructor::shim_path(go_mod.module(), constructors, name).map_err(at("constructors"))?;
        config.check_lines().map_err(at("add"))?;
        go_mod.check_overridden(&config.keep).map_err(at("keep"))?;
        go_mod.check_overridden(&config.drop).map_err(at("drop"))?;
        let origin = config.origin(located, go_mod.module()).map_err(at("module"))?;
        Ok(Some(Link { go_mod, constructors, shim, origin }))
    }

    pub fn not_located(&self) -> Error {
        Error::new("the `linked` runtime needs upstream's source")
            .at(self.config.place(&["plugin", "runtime"]))
            .hint("give `--source DIR`, a checkout of the provider, to `tfbridge new` or `tfbridge regenerate`")
            .hint("or give its go.mod with `--go-mod FILE`")
    }

    /// The lines of the plugin's go.mod files. This needs neither Go nor upstream's source.
    pub fn pins(&self, link: Option<&Link>) -> Result<(Bridge, resolve::Pins)> {
        let config = &self.config.linked;
        let overrides = Overrides {
            add: &config.add,
            keep: &config.keep,
            drop: &config.drop,
            hold_plugin_go: config.hold_plugin_go,
        };
        let upstream = link.map(|link| Upstream {
            go_mod: &link.go_mod,
            origin: link.origin.clone(),
            shim: link.shim.clone(),
            imports: constructor::imported_modules(link.constructors),
        });
        let request = Request { tfgen: false, overrides: link.map(|_| overrides).unwrap_or_default(), upstream };
        let bridge = match self.bridge_version()? {
            Some(version) => {
                self.bridge(&version).map_err(|error| error.at(self.config.place(&["plugin", "bridge-version"])))?
            }
            None => resolve::choose_bridge(&request),
        };
        let pins = resolve::resolve(&request, &bridge);
        Ok((bridge, pins))
    }

    fn bridge(&self, version: &Version) -> Result<Bridge> {
        let pins = &self.lock.pins;
        let stored = || (pins.bridge.as_ref() == Some(version)).then(|| Bridge::read(version, &pins.bridge_go_mod));
        Bridge::known(version).or_else(stored).ok_or_else(|| {
            Error::new(format!("the lock does not describe bridge {version}"))
                .hint("run `tfbridge regenerate`, which reads it through Go")
                .with_status(crate::error::Status::Finding)
        })
    }
}

impl LinkedConfig {
    fn check_lines(&self) -> Result<()> {
        match self.add.iter().find(|line| !matches!(line.verb(), "go" | "godebug" | "require" | "exclude" | "replace"))
        {
            Some(line) => Err(Error::new(format!("`{line}` is not a line that tfbridge manages"))
                .hint("write it in provider/go.mod itself")),
            None => Ok(()),
        }
    }

    fn origin(&self, located: &Located, module: &str) -> Result<Origin> {
        let location = self.module.as_ref().or(located.location.as_ref()).filter(|location| *location != module);
        Ok(match (&self.path, &located.version) {
            _ if location.is_some_and(|location| !is_import_path(location)) => {
                return Err(Error::new("this is not a module path")
                    .hint("write one such as `github.com/acme/terraform-provider-acme`"));
            }
            (Some(path), _) => Origin::Checkout(path.clone()),
            (None, Some(version)) => Origin::Published {
                location: location.cloned(),
                version: version.clone(),
                commit: located.commit.clone(),
            },
            (None, None) => Origin::Unknown,
        })
    }
}
