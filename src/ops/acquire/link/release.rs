//! Which published release a folder holds, by its place in Go's module cache or by asking Git.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::gomod::resolve::location_in;
use crate::gomod::{Version, is_import_path};

/// Where Go can download exactly the code that is in some folder.
pub struct Release {
    /// The module path to download.
    pub location: String,
    pub version: Version,
    /// `TIME-HASH`.
    pub commit: Option<String>,
    /// The versions that the code is tagged as, whether or not Go can use them.
    pub tags: Vec<Version>,
}

/// The release that `folder` holds, if it is in Go's cache or is a clean clone of a commit that was pushed.
pub fn in_folder(folder: &Path, module: &str) -> Option<Release> {
    let folder = fs::canonicalize(folder).ok()?;
    in_module_cache(&folder, module).or_else(|| in_clone(&folder, module))
}

fn in_module_cache(folder: &Path, module: &str) -> Option<Release> {
    let name = folder.to_str()?.replace('\\', "/");
    let (path, version) = name.rsplit_once('@')?;
    // The cache writes a capital as `!` and the small letter.
    let unescape = |text: &str| {
        let mut parts = text.split('!');
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |done, part| {
            done + &part.get(..1).unwrap_or_default().to_uppercase() + part.get(1..).unwrap_or_default()
        })
    };
    let (path, version) = (unescape(path), unescape(version).parse::<Version>().ok()?);
    let location = path
        .rsplit_once("/pkg/mod/")
        .map(|(_, location)| location)
        .or(path.ends_with(&format!("/{module}")).then_some(module))?;
    let tags = Vec::from_iter(version.commit().is_none().then(|| version.clone()));
    is_import_path(location).then(|| Release { location: location.to_owned(), commit: None, version, tags })
}

fn in_clone(folder: &Path, module: &str) -> Option<Release> {
    folder.join(".git").exists().then_some(())?;
    let git = |arguments: &[&str]| {
        let mut command = Command::new("git");
        command
            .args(["--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false"])
            .args(arguments);
        // A Git hook that runs tfbridge has these set for another repository.
        command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        let output = command.current_dir(folder).env("TZ", "UTC").stdin(Stdio::null()).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    };
    let repository = repository_path(&git(&["config", "--get", "remote.origin.url"])?)?;
    let names = git(&["tag", "--points-at", "HEAD"])?;
    let tags: Vec<Version> =
        names.lines().filter_map(|name| name.parse().ok().filter(|tag: &Version| tag.to_string() == name)).collect();
    // `git clone --depth 1 --branch TAG` makes no remote branch.
    let pushed = !git(&["branch", "--remotes", "--contains", "HEAD", "--list", "origin/*"])?.is_empty()
        || (!tags.is_empty() && git(&["rev-parse", "--is-shallow-repository"])? == "true");
    (pushed && git(&["status", "--porcelain"])?.is_empty()).then_some(())?;

    let location = location_in(&repository, module);
    let stamp = git(&["log", "-1", "--date=format-local:%Y%m%d%H%M%S", "--format=%cd-%H"])?;
    let commit = stamp.get(.."20060102150405-0123456789ab".len())?;
    let fitting = tags.iter().filter(|tag| tag.fits(&location)).max().cloned();
    let version = fitting.or_else(|| Version::of_commit(&location, commit).ok())?;
    Some(Release { location, version, commit: Some(commit.to_owned()), tags })
}

/// `HOST/OWNER/NAME` of a Git URL, without any credentials. `None` for a folder.
fn repository_path(url: &str) -> Option<String> {
    let (authority, path) = match url.split_once("://") {
        Some((_, rest)) => rest.split_once('/')?,
        None => url.split_once(':')?,
    };
    let host = authority.rsplit('@').next()?.split(':').next()?;
    let path = path.trim_matches('/');
    Some(format!("{host}/{}", path.strip_suffix(".git").unwrap_or(path)))
        .filter(|path| host.contains('.') && is_import_path(path))
}
