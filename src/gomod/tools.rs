//! Asking the user's own Go and Git, so that their proxies and credentials apply.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;

use super::bridge::{BRIDGE, Bridge};
use super::version::{path_major, without_major};
use super::{GoMod, GoVersion, SIZE_LIMIT, Version, is_import_path};
use crate::error::{Error, Result};
use crate::text::Source;

/// What Go prints about a module.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Module {
    pub version: Version,
    #[serde(default)]
    pub dir: PathBuf,
    #[serde(default)]
    go_mod: PathBuf,
}

/// Runs Go outside any module, and returns what it prints.
fn go(arguments: &[&str]) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir().map_err(|error| Error::new(format!("cannot make a temporary folder: {error}")))?;
    let mut command = Command::new("go");
    command.args(arguments).current_dir(&folder).env("GOWORK", "off").env("GO111MODULE", "on").stdin(Stdio::null());
    let output = command
        .output()
        .map_err(|error| Error::new(format!("cannot run `go`: {error}")).hint("install Go from https://go.dev/dl"))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let reported = serde_json::from_slice::<serde_json::Value>(&output.stdout)
        .ok()
        .and_then(|json| Some(json["Error"].as_str()?.to_owned()));
    let message = reported.unwrap_or_else(|| String::from_utf8_lossy(&output.stderr).into_owned());
    Err(Error::new(format!("`go {}` failed: {}", arguments.join(" "), message.trim())))
}

fn go_module(arguments: &[&str]) -> Result<Module> {
    serde_json::from_slice(&go(arguments)?)
        .map_err(|error| Error::new(format!("cannot read what `go {}` printed: {error}", arguments.join(" "))))
}

/// Downloads a module into Go's cache. `query` is a version or a commit.
pub fn download(path: &str, query: &str) -> Result<Module> {
    go_module(&["mod", "download", "-json", &format!("{path}@{query}")])
}

/// A version of the bridge: from our table, or else from its own go.mod.
pub fn bridge(version: &Version) -> Result<Bridge> {
    if let Some(known) = Bridge::known(version) {
        return Ok(known);
    }
    let module = go_module(&["list", "-m", "-json", &format!("{BRIDGE}@{version}")]).map_err(|error| {
        let known: Vec<String> = Bridge::all_known().map(|known| known.version.to_string()).collect();
        error.hint(format!("tfbridge needs Go to read bridge {version}; it knows these without: {}", known.join(", ")))
    })?;
    let source = Source::read(&module.go_mod, SIZE_LIMIT)?;
    Ok(Bridge::read(version, GoMod::parse(&source.name, &source.text)?.directives()))
}

pub struct Toolchain {
    /// `None` for a development build.
    pub version: Option<GoVersion>,
    /// Whether it downloads a newer Go when a go.mod asks for one.
    pub upgrades: bool,
}

pub fn toolchain() -> Result<Toolchain> {
    let output = String::from_utf8_lossy(&go(&["env", "GOVERSION", "GOTOOLCHAIN"])?).into_owned();
    let mut lines = output.lines();
    let version = lines.next().and_then(|line| line.strip_prefix("go")?.split([' ', '-']).next()?.parse().ok());
    Ok(Toolchain { version, upgrades: lines.next().is_some_and(|setting| setting.ends_with("auto")) })
}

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
pub fn release(folder: &Path, module: &str) -> Option<Release> {
    let folder = fs::canonicalize(folder).ok()?;
    cached(&folder, module).or_else(|| cloned(&folder, module))
}

fn cached(folder: &Path, module: &str) -> Option<Release> {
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

fn cloned(folder: &Path, module: &str) -> Option<Release> {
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

/// The path under which Go downloads `module` from the root of `repository`.
pub fn location_in(repository: &str, module: &str) -> String {
    match path_major(module) {
        _ if without_major(module).eq_ignore_ascii_case(repository) => module.to_owned(),
        Ok(Some(major)) if major >= 2 => format!("{}/v{major}", without_major(repository)),
        _ => repository.to_owned(),
    }
}
