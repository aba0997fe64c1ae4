//! Builds a project whose upstream has changed, keeping what it has published.

use std::mem;

use super::Reporter;
use crate::compat;
use crate::error::Result;
use crate::model::{self, Credential, Entity, Package, Section, Unmatched};
use crate::project::{CONFIG, Overrides, Project, Snapshot};

/// `previous` is the snapshot that the project had. What that published is kept if `keep` is set.
pub fn build(
    project: &mut Project,
    mut previous: Snapshot,
    keep: bool,
    unmatched: Unmatched,
    reporter: &dyn Reporter,
) -> Result<Package> {
    mem::swap(&mut project.snapshot, &mut previous);
    let published = model::build(project, Unmatched::Ignore)?;
    let known = model::credentials(&project.snapshot.provider);
    mem::swap(&mut project.snapshot, &mut previous);
    let package =
        if keep { compat::keep_published(project, &published, unmatched)? } else { model::build(project, unmatched)? };

    let mut credentials = model::credentials(&project.snapshot.provider);
    credentials.retain(|credential| !known.contains(credential) && is_exposed(&package, credential));
    if !credentials.is_empty() {
        let mut overrides = Overrides::default();
        credentials.iter().for_each(|credential| credential.make_secret(&mut overrides));
        let lines = overrides.to_toml();
        let lines: Vec<_> = lines.lines().filter(|line| !line.is_empty()).collect();
        reporter.warn(&format!(
            "upstream has new values that are named like credentials but not marked sensitive; to make them secret, merge this into `{CONFIG}`:\n  {}",
            lines.join("\n  ")
        ));
    }
    Ok(package)
}

/// Whether the package has the value, and neither it nor anything around it is secret.
fn is_exposed(package: &Package, credential: &Credential) -> bool {
    let is_it = |entity: &&Entity| entity.terraform_name == credential.terraform_name;
    let entity = match credential.section {
        Section::Provider => Some(&package.provider.upstream),
        Section::Resources => package.resources.iter().map(|resource| &resource.upstream).find(is_it),
        Section::DataSources => package.functions.iter().map(|function| &function.upstream).find(is_it),
    };
    let below = credential.path.split('.').try_fold(entity.map_or(&[][..], |entity| &entity.fields), |fields, name| {
        let field = fields.iter().find(|field| field.terraform_name == name && !field.secret)?;
        Some(field.shape.object().map_or(&[][..], |object| &object.fields))
    });
    below.is_some()
}
