//! The flags for Go modules that `new` and `regenerate` share.

use std::path::PathBuf;

use crate::gomod::constructor::Constructor;
use crate::gomod::{Version, bridge};
use crate::ops::acquire::link::Options;

/// Named on each flag, since a heading for the group would also take in the flags that follow it.
const HEADING: &str = "Go modules";

#[derive(clap::Args)]
#[group(id = "link")]
pub struct Args {
    /// A checkout of the provider, for its docs and, in the linked runtime, its module and constructor
    #[arg(long, value_name = "DIR", conflicts_with = "go_mod", help_heading = HEADING)]
    source: Option<PathBuf>,
    /// The provider's go.mod, for the linked runtime when there is no checkout
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    go_mod: Option<PathBuf>,
    /// Build from the checkout itself, even though Go could download the same commit
    #[arg(long, requires = "source", conflicts_with = "module_version", help_heading = HEADING)]
    local: bool,
    /// Have Go download the provider at this tag, pseudo-version or commit
    #[arg(long, value_name = "V", help_heading = HEADING)]
    module_version: Option<String>,
    /// How the provider is made, such as 'framework:internal/provider.New(version)()'; repeat it for a muxed one
    #[arg(long, value_name = "KIND:PACKAGE.CALL", help_heading = HEADING)]
    constructor: Vec<Constructor>,
    /// The version of pulumi-terraform-bridge, from v3.120.0 on [default: v3.120.0]
    #[arg(long, value_name = "V", value_parser = bridge::parse_version, help_heading = HEADING)]
    bridge_version: Option<Version>,
    /// Hold HashiCorp's plugin libraries at the bridge's versions, which works if the provider uses no newer API
    #[arg(long, help_heading = HEADING)]
    hold_plugin_go: bool,
}

impl From<Args> for Options {
    fn from(args: Args) -> Self {
        let Args { source, go_mod, local, module_version, constructor, bridge_version, hold_plugin_go } = args;
        Self { source, go_mod, local, module_version, constructors: constructor, bridge_version, hold_plugin_go }
    }
}
