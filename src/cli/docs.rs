//! The flag that names upstream's Markdown docs.

use std::path::PathBuf;

#[derive(clap::Args)]
#[group(id = "documentation")]
pub struct Args {
    /// Take descriptions and examples from the provider's Markdown docs in this folder, checkout or Git URL, now and on each bump
    #[arg(long, value_name = "DIR")]
    pub docs: Option<PathBuf>,
}
