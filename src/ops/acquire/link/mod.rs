//! The part of `new` and `regenerate` that finds upstream's Go module and resolves the pins.
//!
//! Whatever needs Go, Git or upstream's source happens here and is stored, so that `check` needs none of them.

mod locate;

use std::path::{Path, PathBuf};

use toml_edit::{Array, InlineTable};

pub use locate::module_version;

use crate::error::{Error, Result};
use crate::gomod::bridge::{self, Bridge};
use crate::gomod::constructor::Constructor;
use crate::gomod::{GoMod, Pin, Version, resolve, tools};
use crate::ops::Reporter;
use crate::project::{Project, Runtime, Snapshot};
use crate::text::counted;

/// Each is the flag of the same name.
#[derive(Default)]
pub struct Options {
    pub source: Option<PathBuf>,
    pub go_mod: Option<PathBuf>,
    pub local: bool,
    pub module_version: Option<String>,
    pub constructor: Vec<Constructor>,
    pub bridge_version: Option<Version>,
    pub hold_plugin_go: bool,
}

pub fn warn_of_unknown(name: &str, go_mod: &GoMod, reporter: &dyn Reporter) {
    if let Some((line, verb)) = go_mod.unknown.first() {
        let count = counted(go_mod.unknown.len(), "unknown directive");
        reporter
            .warn(&format!("{name}:{line}: ignoring {count}, starting with `{verb}`: correct it if it is a mistake"));
    }
}

/// Brings the config, the lock's pins and the stored go.mod up to date. `root` need not exist yet.
pub fn apply(options: &Options, project: &mut Project, root: &Path, reporter: &dyn Reporter) -> Result<()> {
    options.record(project)?;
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

impl Options {
    /// Writes into the config those flags that are choices, so that the next run makes them too.
    fn record(&self, project: &mut Project) -> Result<()> {
        let for_linked = self.go_mod.is_some()
            || self.local
            || self.module_version.is_some()
            || self.hold_plugin_go
            || !self.constructor.is_empty();
        if for_linked && project.config.plugin.runtime != Runtime::Linked {
            return Err(Error::new("the `binary` runtime needs nothing from upstream's Go module")
                .hint("leave out the flags for it, or link: `--runtime linked`, or `runtime = \"linked\"` under `[plugin]` in tfbridge.toml"));
        }
        if let Some(version) = &self.bridge_version {
            project.config.set("plugin", "bridge-version", version.to_string())?;
        }
        if self.hold_plugin_go {
            project.config.set("linked", "hold-plugin-go", true)?;
        }
        if !self.constructor.is_empty() {
            let table = |part: &Constructor| {
                InlineTable::from_iter([("kind", part.kind.name()), ("package", &part.package), ("call", &part.call)])
            };
            project.config.set("linked", "constructors", self.constructor.iter().map(table).collect::<Array>())?;
        }
        Ok(())
    }
}

/// Stores what the pins need to know of a bridge that is not in the table.
fn read_unknown_bridge(project: &mut Project, upstream_changed: bool) -> Result<()> {
    let unknown = |version: &Version| Bridge::known(version).is_none() && *version > bridge::OLDEST_FOR_PLUGIN;
    let version = project.bridge_version()?.filter(unknown);
    let pins = &mut project.lock.pins;
    if version.is_none() {
        pins.bridge_go_mod.clear();
    } else if let Some(version) = version.filter(|version| upstream_changed || pins.bridge.as_ref() != Some(version)) {
        let upstream = GoMod::parse(Snapshot::GO_MOD, project.snapshot.go_mod.as_deref().unwrap_or_default())?;
        pins.bridge_go_mod = tools::bridge(&version)?.digest(&upstream, &resolve::plugin_imports());
        pins.bridge = Some(version);
    }
    Ok(())
}
