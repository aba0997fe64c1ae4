//! The flag and the step that store upstream's Markdown docs in a project.

use std::path::{Path, PathBuf};

use super::ui::Ui;
use crate::error::{Error, Result};
use crate::project::Project;
use crate::terraform::docs;

#[derive(clap::Args, Default)]
#[group(id = "documentation")]
pub struct Args {
    /// Take descriptions from the provider's Markdown docs in this folder or checkout [default: those in --source]
    #[arg(long, value_name = "DIR")]
    pub docs: Option<PathBuf>,
}

/// Replaces the snapshot's docs with those in `--docs`, or else in `source`, if either is given.
pub fn apply(args: &Args, source: Option<&Path>, project: &mut Project, ui: &Ui) -> Result<()> {
    let Some(dir) = args.docs.as_deref().or(source) else { return Ok(()) };
    let provider = &project.snapshot.provider;
    let found = docs::read(dir, provider)?.filter(|docs| !docs.resources.is_empty() || !docs.data_sources.is_empty());
    match found {
        Some(docs) => {
            let pages = docs.resources.len() + docs.data_sources.len();
            let all = provider.resources.len() + provider.data_sources.len();
            ui.note(format!("upstream's docs cover {pages} of {all} resources and data sources"));
            project.snapshot.docs = docs;
        }
        None if args.docs.is_some() => {
            return Err(Error::new(format!(
                "there is no page here about a resource or data source of {}",
                provider.address
            ))
            .at(dir.display())
            .hint("give the provider's checkout, or the folder with `resources` and `data-sources` (or `r` and `d`)"));
        }
        None => {}
    }
    Ok(())
}
