//! The part of `new` and `regenerate` that finds upstream's Go module and resolves the pins.
//!
//! Whatever needs Go, Git or upstream's source happens here and is stored, so that `check` needs none of them.

pub mod go;
mod locate;
pub mod release;

use std::path::{Path, PathBuf};

use toml_edit::{Array, InlineTable};

use crate::error::{Error, Result};
use crate::gomod::bridge::{self, Bridge};
use crate::gomod::constructor::Constructor;
use crate::gomod::{Directive, GoMod, Pin, SIZE_LIMIT, Version, resolve};
use crate::ops::Reporter;
use crate::project::{Project, Runtime, Snapshot};
use crate::text::{Source, counted};

#[derive(Default)]
pub struct Options {
    /// A checkout of upstream.
    pub source: Option<PathBuf>,
    /// Upstream's go.mod, where there is no checkout.
    pub go_mod: Option<PathBuf>,
    /// Build from `source` even if Go could download the same commit.
    pub local: bool,
    /// The tag, pseudo-version or commit for Go to download.
    pub module_version: Option<String>,
    /// How the provider is made. Empty to find that in the source.
    pub constructors: Vec<Constructor>,
    pub bridge_version: Option<Version>,
    pub hold_plugin_go: bool,
}

/// Brings the config, the lock's pins and the stored go.mod up to date. `root` need not exist yet.
pub fn apply(options: &Options, project: &mut Project, root: &Path, reporter: &dyn Reporter) -> Result<()> {
    options.check(project)?;
    options.record(project)?;
    forget_outdated_bridge(project, reporter)?;
    let go_mod_before = project.snapshot.go_mod.clone();
    if project.config.plugin.runtime == Runtime::Linked {
        locate::Locator { options, project, root, reporter }.locate()?;
    }
    read_unknown_bridge(project, project.snapshot.go_mod != go_mod_before)?;
    pin(project, reporter)
}

/// Resolves the pins into the lock from what the project has stored. It needs neither Go nor upstream's source.
pub fn pin(project: &mut Project, reporter: &dyn Reporter) -> Result<()> {
    let link = project.link()?;
    let (bridge, mut pins) = project.pins(link.as_ref())?;
    pins.refuse_conflicts()?;
    let directives = |pins: &[Pin]| pins.iter().map(|pin| pin.directive.clone()).collect::<Vec<_>>();
    let (provider, shim) = (directives(&pins.provider), directives(&pins.shim));
    if provider != project.lock.pins.provider {
        pins.warnings.iter().for_each(|warning| reporter.warn(warning));
        let is_lost_fork = |line: &&Directive| bridge::is_fork(line) && !provider.contains(line);
        if let Some(fork) = project.lock.pins.provider.iter().find(is_lost_fork) {
            reporter.note(&format!(
                "the plugin no longer needs `{fork}`; if your own Go code imports the bridge, write that line in provider/go.mod"
            ));
        }
        let (carried, dropped) = pins.upstream_replaces();
        if carried + dropped > 0 {
            let carried = counted(carried, "replace");
            reporter.note(&format!(
                "carried {carried} from upstream and dropped {dropped}; `tfbridge pins {}` says why",
                Snapshot::GO_MOD
            ));
        }
    }
    let lock = &mut project.lock.pins;
    (lock.bridge, lock.provider, lock.shim) = (Some(bridge.version), provider, shim);
    Ok(())
}

/// Reads upstream's go.mod, and warns of directives that tfbridge does not know.
pub fn read_go_mod(file: &Path, reporter: &dyn Reporter) -> Result<(Source, GoMod)> {
    let source = Source::read(file, SIZE_LIMIT)?;
    let go_mod = GoMod::parse_module(&source.name, &source.text)?;
    if let Some((line, verb)) = go_mod.unknown.first() {
        let (name, count) = (&source.name, counted(go_mod.unknown.len(), "unknown directive"));
        reporter
            .warn(&format!("{name}:{line}: ignoring {count}, starting with `{verb}`: correct it if it is a mistake"));
    }
    Ok((source, go_mod))
}

impl Options {
    fn check(&self, project: &Project) -> Result<()> {
        // The `binary` runtime takes only docs from the source, and a checkout may have none.
        if let Some(source) = self.source.as_ref().filter(|source| !source.is_dir()) {
            return Err(Error::new(if source.exists() { "this is not a folder" } else { "there is no such folder" })
                .at(source.display())
                .hint("give `--source` the root of the provider's checkout"));
        }
        if let Some(version) = &self.bridge_version {
            resolve::check_plugin_compiles(version).map_err(|error| error.at("--bridge-version"))?;
        }
        let for_linked = self.go_mod.is_some()
            || self.local
            || self.module_version.is_some()
            || self.hold_plugin_go
            || !self.constructors.is_empty();
        if for_linked && project.config.plugin.runtime != Runtime::Linked {
            return Err(Error::new("the `binary` runtime needs nothing from upstream's Go module")
                .hint("leave out the flags for it, or link: `--runtime linked`, or `runtime = \"linked\"` under `[plugin]` in tfbridge.toml"));
        }
        Ok(())
    }

    /// Writes into the config those options that are choices, so that the next run makes them too.
    fn record(&self, project: &mut Project) -> Result<()> {
        if let Some(version) = &self.bridge_version {
            project.config.set("plugin", "bridge-version", version.to_string())?;
        }
        if self.hold_plugin_go {
            project.config.set("linked", "hold-plugin-go", true)?;
        }
        if !self.constructors.is_empty() {
            let table = |part: &Constructor| {
                InlineTable::from_iter([("kind", part.kind.name()), ("package", &part.package), ("call", &part.call)])
            };
            project.config.set("linked", "constructors", self.constructors.iter().map(table).collect::<Array>())?;
        }
        Ok(())
    }
}

/// Moves a project from a bridge that its plugin no longer compiles with to the default one.
fn forget_outdated_bridge(project: &mut Project, reporter: &dyn Reporter) -> Result<()> {
    let Some(version) = project.outdated_bridge() else { return Ok(()) };
    reporter.warn(&format!(
        "the plugin does not compile with bridge {version}, so `bridge-version` leaves tfbridge.toml and {} is used",
        bridge::DEFAULT
    ));
    remove_key(project, "plugin", "bridge-version")
}

fn remove_key(project: &mut Project, table: &str, key: &str) -> Result<()> {
    project.config.edit(|document| {
        document.get_mut(table).and_then(|table| table.as_table_like_mut()?.remove(key));
    })
}

/// Stores what the pins need to know of a bridge that is not in the table.
fn read_unknown_bridge(project: &mut Project, upstream_changed: bool) -> Result<()> {
    let version = project.bridge_version()?.filter(|version| Bridge::known(version).is_none());
    let pins = &mut project.lock.pins;
    if version.is_none() {
        pins.bridge_go_mod.clear();
    } else if let Some(version) = version.filter(|version| upstream_changed || pins.bridge.as_ref() != Some(version)) {
        let upstream = GoMod::parse(Snapshot::GO_MOD, project.snapshot.go_mod.as_deref().unwrap_or_default())?;
        pins.bridge_go_mod = go::bridge(&version)?.lines_for_lock(&upstream, &resolve::plugin_imports());
        pins.bridge = Some(version);
    }
    Ok(())
}
