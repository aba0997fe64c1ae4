//! The part of `new` and `regenerate` that finds upstream's Go module and resolves the pins.
//!
//! Whatever needs Go, Git or upstream's source happens here and is stored, so that `check` needs none of them.

mod locate;

use std::path::{Path, PathBuf};

use toml_edit::{Array, InlineTable};

pub use locate::module_version;

use super::ui::Ui;
use crate::error::{Error, Result};
use crate::gomod::bridge::{self, Bridge};
use crate::gomod::constructor::Constructor;
use crate::gomod::{GoMod, Pin, Version, resolve, tools};
use crate::project::{Project, Runtime, Snapshot};
use crate::text::counted;

#[derive(clap::Args, Default)]
#[group(id = "link")]
#[command(next_help_heading = "Go modules")]
pub struct Args {
    /// A checkout of the provider, from which the linked runtime learns its module and constructor
    #[arg(long, value_name = "DIR", conflicts_with = "go_mod")]
    pub source: Option<PathBuf>,
    /// The provider's go.mod, for the linked runtime when there is no checkout
    #[arg(long, value_name = "FILE")]
    go_mod: Option<PathBuf>,
    /// Build from the checkout itself, even though Go could download the same commit
    #[arg(long, requires = "source", conflicts_with = "module_version")]
    local: bool,
    /// Have Go download the provider at this tag, pseudo-version or commit
    #[arg(long, value_name = "V")]
    module_version: Option<String>,
    /// How the provider is made, such as 'framework:internal/provider.New(version)()'; repeat it for a muxed one
    #[arg(long, value_name = "KIND:PACKAGE.CALL")]
    constructor: Vec<Constructor>,
    /// The version of pulumi-terraform-bridge [default: v3.120.0, or the oldest later one that the provider needs]
    #[arg(long, value_name = "V", value_parser = bridge::parse_version)]
    bridge_version: Option<Version>,
    /// Hold HashiCorp's plugin libraries down to fit the bridge, which works if the provider uses no newer API
    #[arg(long)]
    hold_plugin_go: bool,
}

/// Brings the config, the lock's pins and the stored go.mod up to date. `root` need not exist yet.
pub fn apply(args: &Args, project: &mut Project, root: &Path, ui: &Ui) -> Result<()> {
    args.record(project)?;
    let go_mod_before = project.snapshot.go_mod.clone();
    if project.config.plugin.runtime == Runtime::Linked {
        locate::Locator { args, project, root, ui }.locate()?;
    }
    read_unknown_bridge(project, project.snapshot.go_mod != go_mod_before)?;
    pin(project, ui)
}

/// Resolves the pins into the lock from what the project has stored. It needs neither Go nor upstream's source.
pub fn pin(project: &mut Project, ui: &Ui) -> Result<()> {
    let link = project.link()?;
    let (bridge, mut pins) = project.pins(link.as_ref())?;
    pins.refuse_conflicts()?;
    let directives = |pins: &[Pin]| pins.iter().map(|pin| pin.directive.clone()).collect::<Vec<_>>();
    let (provider, shim) = (directives(&pins.provider), directives(&pins.shim));
    if provider != project.lock.pins.provider {
        pins.warnings.iter().for_each(|warning| ui.warn(warning));
        let (carried, dropped) = pins.upstream_replaces();
        if carried + dropped > 0 {
            let carried = counted(carried, "replace");
            ui.note(format_args!(
                "carried {carried} from upstream and dropped {dropped}; `tfbridge pins {}` says why",
                Snapshot::GO_MOD
            ));
        }
    }
    let lock = &mut project.lock.pins;
    (lock.bridge, lock.provider, lock.shim) = (Some(bridge.version), provider, shim);
    Ok(())
}

impl Args {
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
