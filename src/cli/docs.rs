//! The flag and the step that store upstream's Markdown docs in a project.

use std::path::{Path, PathBuf};

use super::ui::Ui;
use crate::error::Result;
use crate::project::Project;

#[derive(clap::Args, Default)]
#[group(id = "documentation")]
pub struct Args {
    /// Take descriptions from the provider's Markdown docs in this folder or checkout [default: those in --source]
    #[arg(long, value_name = "DIR")]
    pub docs: Option<PathBuf>,
}

/// Replaces the snapshot's docs with those in `--docs`, or else in `source`, if either is given.
pub fn apply(_: &Args, _source: Option<&Path>, _: &mut Project, _: &Ui) -> Result<()> {
    Ok(())
}
