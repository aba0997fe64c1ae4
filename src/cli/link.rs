//! The flags and the step that resolve a project's Go pins.

use std::path::{Path, PathBuf};

use super::ui::Ui;
use crate::error::Result;
use crate::project::Project;

#[derive(clap::Args, Default)]
#[group(id = "link")]
pub struct Args {
    /// A checkout of the provider's source
    #[arg(long, value_name = "DIR")]
    pub source: Option<PathBuf>,
}

/// Called by `new` (where `root` may not exist yet) and by `regenerate`, before the model is built.
pub fn apply(_: &Args, _: &mut Project, _root: &Path, _: &Ui) -> Result<()> {
    Ok(())
}
