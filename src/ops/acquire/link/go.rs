//! Running the user's own Go, so that their proxies and credentials apply.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::gomod::bridge::{BRIDGE, Bridge};
use crate::gomod::diagnose::Toolchain;
use crate::gomod::{GoMod, SIZE_LIMIT, Version, resolve};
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

/// The version that a tag, a pseudo-version or a commit stands for. Only a commit needs Go.
pub fn module_version(location: &str, query: &str) -> Result<Version> {
    if query.len() >= 7 && query.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Ok(download(location, query)?.version);
    }
    let version = Version::typed(query)?;
    if version.fits(location) { Ok(version) } else { Err(resolve::tag_mismatch(&version, location)) }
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

/// The Go that is on the `PATH`.
pub fn toolchain() -> Result<Toolchain> {
    let output = String::from_utf8_lossy(&go(&["env", "GOVERSION", "GOTOOLCHAIN"])?).into_owned();
    let mut lines = output.lines();
    let version = lines.next().and_then(|line| line.strip_prefix("go")?.split([' ', '-']).next()?.parse().ok());
    Ok(Toolchain { version, upgrades: lines.next().is_some_and(|setting| setting.ends_with("auto")) })
}
