//! Stores upstream's Markdown docs in a project, and reads them again when the project moves to another version.

use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::Sources;
use super::upstream::path_setting;
use crate::error::{Error, Result};
use crate::model::Repository;
use crate::ops::Reporter;
use crate::plan::InterruptHold;
use crate::project::Project;
use crate::terraform::docs::{self, Docs};

/// Replaces the snapshot's docs with those in `--docs`, which the config then remembers, or in `--source`.
///
/// With neither, a project that `has_moved` to another version reads them from where they were.
pub fn apply(
    sources: &Sources,
    project: &mut Project,
    has_moved: bool,
    root: &Path,
    reporter: &dyn Reporter,
) -> Result<()> {
    let found = if let Some(given) = &sources.docs {
        let place = given.to_string_lossy();
        let (setting, found) = if is_url(&place) {
            (place.to_string(), from_repository(&place, project, reporter)?)
        } else {
            (path_setting(given, root), from_folder(given, project, reporter)?)
        };
        project.config.set("upstream", "docs", setting)?;
        Some(found.ok_or_else(|| no_pages(&place, project))?)
    } else if let Some(source) = &sources.link.source {
        from_folder(source, project, reporter)?
    } else if has_moved || (project.config.upstream.docs.is_some() && project.snapshot.docs.is_empty()) {
        let was_fetched = has_moved && sources.schema.is_none() && sources.binary.is_none();
        // Docs of the version before are better than no bump.
        remembered(project, was_fetched, root, reporter).unwrap_or_else(|error| {
            reporter.warn(&format!(
                "the descriptions and examples are not brought up to date: {error}. \
                Pass `--docs`, with a checkout of this version or the URL of upstream's Git repository"
            ));
            None
        })
    } else {
        None
    };
    if let Some(docs) = found {
        let provider = &project.snapshot.provider;
        let pages = docs.resources.len() + docs.data_sources.len();
        let all = provider.resources.len() + provider.data_sources.len();
        reporter.note(&format!("upstream's docs cover {pages} of {all} resources and data sources"));
        project.snapshot.docs = docs;
    }
    Ok(())
}

/// The docs from `upstream.docs`. Where that folder is not, as in CI, a release that `was_fetched` has them in its tag.
fn remembered(project: &Project, was_fetched: bool, root: &Path, reporter: &dyn Reporter) -> Result<Option<Docs>> {
    let upstream = &project.config.upstream;
    let repository = upstream.source_repository().filter(|_| was_fetched || upstream.repository.is_some());
    let (place, found) = match (upstream.docs.as_deref(), repository) {
        (None, _) if project.snapshot.docs.is_empty() => return Ok(None),
        (Some(url), _) if is_url(url) => (url.to_owned(), from_repository(url, project, reporter)?),
        (Some(folder), _) if root.join(folder).is_dir() => {
            let found = from_folder(&root.join(folder), project, reporter)?;
            if found.as_ref() == Some(&project.snapshot.docs) {
                reporter
                    .note(&format!("the docs in {folder} have not changed: is that a checkout of the new version?"));
            }
            (folder.to_owned(), found)
        }
        (_, Some(url)) => (url.clone(), from_repository(&url, project, reporter)?),
        (Some(folder), None) => return Err(Error::new("there is no such folder").at(folder)),
        (None, None) => return Err(Error::new("the config has no `upstream.docs`")),
    };
    found.map(Some).ok_or_else(|| no_pages(&place, project))
}

fn is_url(place: &str) -> bool {
    place.contains("://") || place.starts_with("git@")
}

fn no_pages(place: &str, project: &Project) -> Error {
    Error::new(format!(
        "there is no page here about a resource or data source of {}",
        project.snapshot.provider.address
    ))
    .at(place)
    .hint("give the provider's checkout, or the folder with `resources` and `data-sources` (or `r` and `d`)")
}

fn from_folder(folder: &Path, project: &Project, reporter: &dyn Reporter) -> Result<Option<Docs>> {
    let mut skipped = Vec::new();
    let found = docs::read(folder, &project.snapshot.provider, &mut skipped)?;
    skipped.iter().for_each(|error| reporter.warn(&format!("{error}, so that page is left out")));
    Ok(found.filter(|docs| !docs.resources.is_empty() || !docs.data_sources.is_empty()))
}

/// The docs at the tag of the project's version.
fn from_repository(url: &str, project: &Project, reporter: &dyn Reporter) -> Result<Option<Docs>> {
    let version = project.config.upstream.version.as_ref().ok_or_else(|| {
        Error::new("the provider's version is not known, and so neither is the tag of its docs")
            .at(url)
            .hint("give the version, as in `acme/garden@1.2.3`, or a checkout in place of the URL")
    })?;
    reporter.note(&format!("getting the docs of v{version} from {url}"));
    InterruptHold::around(|| {
        let checkout =
            TempDir::new().map_err(|error| Error::io("create a folder in", &std::env::temp_dir(), &error))?;
        let mut git = Command::new("git");
        // A link in the repository must not lead to a file of this machine.
        git.args([
            "clone",
            "--quiet",
            "--depth=1",
            "--config=core.symlinks=false",
            &format!("--branch=v{version}"),
            "--",
            &Repository::clone_url(url),
        ]);
        // A Git hook that runs tfbridge has these set for another repository.
        git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        let output = git.arg(checkout.path()).env("GIT_TERMINAL_PROMPT", "0").stdin(Stdio::null()).output();
        let output = output.map_err(|error| Error::new(format!("cannot run `git`: {error}")).hint("install Git"))?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(Error::new(format!(
                "cannot clone the tag `v{version}`: {}",
                said.trim().lines().last().unwrap_or_default()
            ))
            .at(url)
            .hint("check the URL, or give a checkout in its place"));
        }
        from_folder(checkout.path(), project, reporter)
    })
}
