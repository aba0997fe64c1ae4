//! Gets upstream's schema: from a file, or through `terraform` or `tofu`.

use std::env;
use std::path::{self, Component, Path, PathBuf};

use semver::Version;

use super::terraform::{self as cli, Fetched, LOCAL_MIRROR, Tool};
use super::{Sources, facts};
use crate::error::{Error, Result};
use crate::ops::Reporter;
use crate::plan::InterruptHold;
use crate::project::Project;
use crate::terraform::facts::Facts;
use crate::terraform::{self, MAX_SCHEMA_BYTES, Provider, Query};
use crate::text::Source;

/// The variable that lists further filesystem mirrors, as PATH lists folders.
const MIRRORS: &str = "TFBRIDGE_MIRROR";

/// One release of a provider.
pub struct Release {
    pub provider: Provider,
    /// `None` if its executable was not asked.
    pub(super) facts: Option<Facts>,
    pub(super) pin: Pin,
}

/// What is known of the release that a schema came from.
pub(super) struct Pin {
    version: Option<Version>,
    origin: Origin,
}

enum Origin {
    /// A schema file, which says nothing of executables.
    Unknown,
    Packages {
        checksums: Vec<String>,
    },
    Binary {
        path: String,
        checksum: String,
    },
}

/// Without a version, `wanted` is the newest release. `root` is the project's folder, which need not exist yet.
pub fn obtain(wanted: Option<&Query>, sources: &Sources, root: &Path, reporter: &dyn Reporter) -> Result<Release> {
    let (schema, binary) = (sources.schema.as_deref(), sources.binary.as_deref());
    let tool = || Tool::find(wanted.and_then(|query| query.host.as_deref()));
    let read = |path| terraform::parse(&Source::read(path, MAX_SCHEMA_BYTES)?, wanted);
    let version = wanted.and_then(|query| query.version.clone());
    let asked = |provider, executable: &Path| {
        facts::ask(executable, &provider, sources, reporter).map(|facts| (provider, facts))
    };
    match (binary, schema, wanted) {
        (Some(binary), schema, _) => {
            let origin = Origin::Binary { path: path_setting(binary, root), checksum: cli::checksum(binary)? };
            let version = version.or_else(|| cli::named_version(binary));
            let (provider, facts) = match schema {
                Some(schema) => asked(read(schema)?, binary)?,
                None => InterruptHold::around(|| {
                    let (provider, installed) = cli::from_executable(&tool()?, binary, wanted)?;
                    asked(provider, &installed.executable)
                })?,
            };
            Ok(Release { provider, facts, pin: Pin { version, origin } })
        }
        (None, Some(schema), _) => {
            Ok(Release { provider: read(schema)?, facts: None, pin: Pin { version, origin: Origin::Unknown } })
        }
        (None, None, Some(query)) => {
            let _hold = InterruptHold::start();
            let Fetched { provider, version, checksums, installed, .. } = fetch(&tool()?, query, root, reporter)?;
            let (provider, facts) = asked(provider, &installed.executable)?;
            Ok(Release { provider, facts, pin: Pin { version: Some(version), origin: Origin::Packages { checksums } } })
        }
        (None, None, None) => Err(Error::new("no provider was given")
            .hint("give an address such as `hashicorp/random@3.9.0`, `--schema FILE` or `--provider-binary FILE`")),
    }
}

impl Pin {
    /// Pins the project to this release, in its config and its lock.
    pub fn record(&self, project: &mut Project) -> Result<()> {
        let Project { config, lock, .. } = project;
        let new_version = self.version.as_ref().filter(|&version| Some(version) != config.upstream.version.as_ref());
        if let Some(version) = new_version {
            config.set("upstream", "version", version.to_string())?;
        }
        match &self.origin {
            Origin::Unknown if new_version.is_some() && config.upstream.binary.is_none() => lock.checksums.clear(),
            Origin::Unknown => {}
            Origin::Packages { checksums } => {
                lock.checksums.clone_from(checksums);
                if config.upstream.binary.is_some() {
                    config
                        .edit(|file| drop(file["upstream"].as_table_like_mut().map(|table| table.remove("binary"))))?;
                }
            }
            Origin::Binary { path, checksum } => {
                lock.checksums = vec![checksum.clone()];
                config.set("upstream", "binary", path)?;
            }
        }
        Ok(())
    }

    /// Says in the snapshot which release its schema is from. It follows [`Pin::record`].
    pub fn record_in_snapshot(&self, project: &mut Project, schema_changed: bool) {
        let (snapshot, upstream) = (&mut project.snapshot, &project.config.upstream);
        // An executable is pinned by its checksum, and a pin that was edited by hand names the schema given with it.
        if self.version.is_some() || upstream.binary.is_some() || snapshot.version != upstream.version {
            (snapshot.version, snapshot.superseded) = (upstream.version.clone(), false);
        } else {
            snapshot.superseded |= schema_changed && upstream.version.is_some();
        }
    }
}

fn fetch(tool: &Tool, query: &Query, root: &Path, reporter: &dyn Reporter) -> Result<Fetched> {
    reporter.note(&format!("getting `{query}` with `{}`", tool.name()));
    let mut mirrors = build_mirrors(root);
    let only_here = Some(resolved(Path::new(LOCAL_MIRROR))).filter(|here| !mirrors.contains(here));
    mirrors.extend(only_here.clone());
    let fetched = cli::from_release(tool, query, &mirrors)?;
    if query.version.is_none() {
        // The generated bump script reads this line.
        reporter.note(&format!("the newest version is {}", fetched.version));
    }
    let is_used =
        |here: &PathBuf| fetched.mirrors.iter().any(|used| used.canonicalize().ok() == here.canonicalize().ok());
    if let Some(here) = only_here.filter(is_used) {
        reporter.warn(&format!("the build does not look in {}: set {MIRRORS} to it before `make`", here.display()));
    }
    Ok(fetched)
}

/// A path as the config holds it: relative if it is in or beside the project, so that clones find it.
pub(super) fn path_setting(path: &Path, project: &Path) -> String {
    let (path, project) = (resolved(path), resolved(project));
    let relative = project.ancestors().take(2).zip(["", ".."]).find_map(|(base, way_up)| {
        base.parent()?;
        Some(Path::new(way_up).join(path.strip_prefix(base).ok()?))
    });
    relative.unwrap_or(path).to_string_lossy().replace(path::MAIN_SEPARATOR, "/")
}

/// The mirrors that the project's build searches before the tool's own sources, in its order.
fn build_mirrors(project: &Path) -> Vec<PathBuf> {
    let listed = env::var_os(MIRRORS).unwrap_or_default();
    let project = resolved(project);
    let parent = project.parent().filter(|parent| !is_shared(parent));
    env::split_paths(&listed)
        .filter(|mirror| !mirror.as_os_str().is_empty())
        .chain([project.as_path()].into_iter().chain(parent).map(|dir| dir.join(LOCAL_MIRROR)))
        .map(|mirror| resolved(&mirror))
        .collect()
}

/// Whether anyone may put files into `dir`, as into `/tmp`.
#[cfg(unix)]
fn is_shared(dir: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    dir.metadata().is_ok_and(|metadata| metadata.permissions().mode() & 0o002 != 0)
}

#[cfg(not(unix))]
fn is_shared(_: &Path) -> bool {
    false
}

/// An absolute path without `..`. It need not exist.
fn resolved(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in path::absolute(path).as_deref().unwrap_or(path).components() {
        if part == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
        }
    }
    resolved
}
