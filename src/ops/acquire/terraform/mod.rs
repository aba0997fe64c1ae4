//! Getting a provider's schema and checksums from `terraform` or `tofu`, run in a temporary folder.
//!
//! The tool does all installing, so the user's mirrors and credentials apply.

mod executable;
mod mirrors;
mod tool;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;
use semver::Version;
use serde_json::json;
use walkdir::{DirEntry, WalkDir};

pub use executable::{checksum, named_version};
pub use mirrors::LOCAL_MIRROR;
pub use tool::Tool;

use crate::error::{Error, Result};
use crate::terraform::{self, Address, Provider, Query};
use crate::text::{MIB, Source};

const TERRAFORM_LOCK: &str = ".terraform.lock.hcl";

/// One release of a provider.
pub struct Fetched {
    pub provider: Provider,
    pub version: Version,
    /// Terraform's `h1:` and `zh:` hashes of the release's packages, sorted.
    pub checksums: Vec<String>,
    /// The filesystem mirrors that its packages are in.
    pub mirrors: Vec<PathBuf>,
    pub installed: Installed,
}

/// The executable that gave a schema. It is in a temporary folder, which lasts as long as this does.
pub struct Installed {
    pub executable: PathBuf,
    _dir: tempfile::TempDir,
}

/// Installs a release, or the newest if `query` has no version.
///
/// The release comes from `local_mirrors` if they have it for this machine, and otherwise from the tool's own sources.
/// The generated build follows the same rule, and `tests/release/mirrors.rs` runs both on the same cases.
pub fn from_release(tool: &Tool, query: &Query, local_mirrors: &[PathBuf]) -> Result<Fetched> {
    let local_mirrors: Vec<_> = local_mirrors.iter().filter(|mirror| mirror.is_dir()).cloned().collect();
    let mut folder = Folder::new(tool, query)?;
    if local_mirrors.is_empty() || !folder.init_from(&local_mirrors, query)? {
        folder = Folder::new(tool, query)?;
        folder.init(&[]).map_err(|error| explain(error, query, &local_mirrors))?;
    }

    let Selection { address, version, .. } = folder.selection()?;
    // A registry vouches for all platforms at once; a mirror's other packages are hashed one by one.
    let seen = mirrors::seen(&folder.trace(), &address, &version);
    for (mirror, platforms) in &seen {
        let mut command = tool.command(folder.path());
        command.args(["providers", "lock", "-no-color"]).arg(tool::option("-fs-mirror", mirror));
        command.args(platforms.iter().map(|platform| format!("-platform={platform}")));
        tool.output(command, "read the mirror's packages for other platforms")?;
    }
    let checksums = folder.selection()?.checksums.into_iter().collect();
    let provider = folder.schema(&address)?;
    Ok(Fetched { provider, version, checksums, mirrors: seen.into_keys().collect(), installed: folder.installed()? })
}

/// Reads the schema of an executable that is in no registry. Without `query`, its file name says which provider it is.
pub fn from_executable(tool: &Tool, path: &Path, query: Option<&Query>) -> Result<(Provider, Installed)> {
    let address = executable::address(path, query)?;
    let any_version = Version::new(1, 0, 0);
    let folder = Folder::new(tool, &Query::from(&address))?;
    let mirror = folder.path().join("mirror");
    executable::place(path, &mirror, &address, &any_version, &tool.platform(folder.path())?)?;
    folder.init(&[mirror])?;
    let provider = folder.schema(&address).map_err(|error| {
        error
            .at(path.display())
            .hint("check that the file is a Terraform provider, unpacked and built for this machine")
    })?;
    Ok((provider, folder.installed()?))
}

/// Adds what to try, and what the local mirrors do hold of a provider with that name.
fn explain(error: Error, query: &Query, local_mirrors: &[PathBuf]) -> Error {
    let near = local_mirrors.iter().flat_map(|mirror| mirrors::holdings(mirror, &query.name));
    near.fold(error, |error, held| error.hint(held))
        .hint("check the address and the version, or pass `--schema FILE` or `--provider-binary FILE`")
}

/// A Terraform configuration that requires one provider and does nothing else.
struct Folder<'a> {
    tool: &'a Tool,
    dir: tempfile::TempDir,
    wanted: String,
}

/// What `init` wrote into Terraform's lock file.
struct Selection {
    address: Address,
    version: Version,
    checksums: BTreeSet<String>,
}

impl<'a> Folder<'a> {
    fn new(tool: &'a Tool, query: &Query) -> Result<Self> {
        let dir = tempfile::tempdir().map_err(|error| Error::io("create a folder", &std::env::temp_dir(), &error))?;
        // The address stays as short as it was typed, since each tool has its own default registry.
        let mut requirement = json!({ "source": query.to_string() });
        let mut wanted = query.to_string();
        if let Some(version) = &query.version {
            requirement["version"] = version.to_string().into();
            wanted = format!("{wanted}@{version}");
        }
        let configuration = json!({ "terraform": { "required_providers": { "upstream": requirement } } });
        let file = dir.path().join("main.tf.json");
        fs::write(&file, configuration.to_string()).map_err(|error| Error::io("write", &file, &error))?;
        Ok(Self { tool, dir, wanted })
    }

    fn path(&self) -> &Path {
        self.dir.path()
    }

    fn trace_file(&self) -> PathBuf {
        self.path().join("trace.log")
    }

    /// Empty where a wrapper around the tool has taken over its logging.
    fn trace(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.trace_file()).unwrap_or_default()).into_owned()
    }

    /// Installs the provider, from `only_mirrors` alone if there are any.
    fn init(&self, only_mirrors: &[PathBuf]) -> Result<()> {
        let mut command = self.tool.command(self.path());
        command.args(["init", "-input=false", "-backend=false", "-no-color"]);
        command.args(only_mirrors.iter().map(|mirror| tool::option("-plugin-dir", mirror)));
        command.env("TF_LOG", "trace").env("TF_LOG_PATH", self.trace_file());
        self.tool.output(command, &format!("install `{}`", self.wanted)).map(drop)
    }

    /// Installs the provider from `mirrors`. Returns false if they do not have it for this machine.
    fn init_from(&self, mirrors: &[PathBuf], query: &Query) -> Result<bool> {
        let Err(error) = self.init(mirrors) else { return Ok(true) };
        let is_damaged = mirrors::has(&self.trace(), query, &self.tool.platform(self.path())?);
        if is_damaged { Err(error.hint("replace that package in the mirror, or remove it")) } else { Ok(false) }
    }

    fn selection(&self) -> Result<Selection> {
        let unlisted = || {
            Error::new(format!("`{}` installed no release of `{}`", self.tool.name(), self.wanted))
                .hint("if the CLI configuration has `dev_overrides` for it, pass that build with `--provider-binary`")
        };
        let text = Source::read(&self.path().join(TERRAFORM_LOCK), MIB).map_err(|_| unlisted())?.text;
        let all = |pattern: &str| -> Vec<String> {
            let pattern = Regex::new(pattern).expect("the patterns are constants");
            pattern.captures_iter(&text).map(|found| found[1].to_owned()).collect()
        };
        Ok(Selection {
            address: all(r#"(?m)^provider "(.+)""#).pop().ok_or_else(unlisted)?.try_into()?,
            version: terraform::parse_version(&all(r#"(?m)^\s*version\s*= "(.+)""#).pop().ok_or_else(unlisted)?)?,
            checksums: all(r#""((?:h1|zh):[^"]+)""#).into_iter().collect(),
        })
    }

    /// `init` puts the package, or a link to it, at `HOST/NAMESPACE/TYPE/VERSION/PLATFORM` below its providers.
    fn installed(self) -> Result<Installed> {
        let packages = WalkDir::new(self.path().join(".terraform/providers")).follow_links(true);
        let mut files = packages.min_depth(6).max_depth(6).sort_by_file_name().into_iter().flatten();
        let executable = files.find(|file| file.file_type().is_file() && executable::is_named_so(file.path()));
        let executable = executable.map(DirEntry::into_path).ok_or_else(|| {
            Error::new(format!("`{}` installed no executable of `{}`", self.tool.name(), self.wanted))
        })?;
        Ok(Installed { executable, _dir: self.dir })
    }

    fn schema(&self, address: &Address) -> Result<Provider> {
        let mut command = self.tool.isolated_command(self.path())?;
        command.args(["providers", "schema", "-json", "-no-color"]);
        let json = self.tool.output(command, &format!("read the schema of `{}`", self.wanted))?;
        terraform::parse(&Source::decode(format!("the schema of {address}"), &json)?, Some(&address.into()))
    }
}
