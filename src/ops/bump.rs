//! Builds a project whose upstream has changed, keeping what it has published.

use std::mem;

use serde::Serialize;

use super::guesses;
use crate::compat;
use crate::error::Result;
use crate::model::{self, Package, Unmatched};
use crate::project::{Project, Snapshot};

/// What a bump did about values that are named like credentials, each by its Terraform path.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Guesses {
    pub new_secrets: Vec<String>,
    /// Upstream dropped these, and their lines in the config went with them.
    pub deleted_overrides: Vec<String>,
}

/// `previous` is the snapshot that the project had. What that published is kept if `keep` is set.
pub fn build(
    project: &mut Project,
    mut previous: Snapshot,
    keep: bool,
    unmatched: Unmatched,
) -> Result<(Package, Guesses)> {
    mem::swap(&mut project.snapshot, &mut previous);
    let published = model::build(project, Unmatched::Ignore)?;
    let known = model::credentials(&project.snapshot.provider);
    mem::swap(&mut project.snapshot, &mut previous);
    let deleted_overrides = guesses::delete_dead_lines(project, &known)?;
    let package =
        if keep { compat::keep_published(project, &published, unmatched)? } else { model::build(project, unmatched)? };
    let new_secrets = guesses::new_secrets(project, &package, &known);
    Ok((package, Guesses { new_secrets, deleted_overrides }))
}
