//! Stores upstream's Markdown docs in a project.

use super::Sources;
use crate::error::{Error, Result};
use crate::ops::Reporter;
use crate::project::Project;
use crate::terraform::docs;

/// Replaces the snapshot's docs with those in `--docs`, or else in `--source`, if either is given.
pub fn apply(sources: &Sources, project: &mut Project, reporter: &dyn Reporter) -> Result<()> {
    let Some(dir) = sources.docs.as_deref().or(sources.link.source.as_deref()) else { return Ok(()) };
    let provider = &project.snapshot.provider;
    let found = docs::read(dir, provider)?.filter(|docs| !docs.resources.is_empty() || !docs.data_sources.is_empty());
    match found {
        Some(docs) => {
            let pages = docs.resources.len() + docs.data_sources.len();
            let all = provider.resources.len() + provider.data_sources.len();
            reporter.note(&format!("upstream's docs cover {pages} of {all} resources and data sources"));
            project.snapshot.docs = docs;
        }
        None if sources.docs.is_some() => {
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
