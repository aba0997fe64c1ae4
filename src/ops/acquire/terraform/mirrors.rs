//! Filesystem mirrors: `HOST/NAMESPACE/TYPE/`, and in it `VERSION/PLATFORM/` or a zip archive per package.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use regex::Regex;
use semver::Version;
use walkdir::WalkDir;

use crate::terraform::{Address, Query};

/// The mirror that Terraform looks for in the current folder.
pub const LOCAL_MIRROR: &str = "terraform.d/plugins";

const PULUMI_PLATFORMS: [&str; 6] =
    ["linux_amd64", "linux_arm64", "darwin_amd64", "darwin_arm64", "windows_amd64", "windows_arm64"];

/// A package that `init` saw in a filesystem mirror.
struct Package<'a> {
    address: &'a str,
    version: &'a str,
    platform: &'a str,
    path: &'a str,
}

/// No command lists the mirrors, so their packages come from the trace log. A package in a cache is not in a mirror.
fn packages<'a>(trace: &'a str, name: &str) -> Vec<Package<'a>> {
    let line = format!(r"SearchLocalDirectory: found (\S+/{}) v(\S+) for (\S+) at ([^\r\n]+)", regex::escape(name));
    let line = Regex::new(&line).expect("the variable part is escaped");
    let found = line.captures_iter(trace).map(|found| found.extract().1);
    found
        .map(|[address, version, platform, path]| Package { address, version, platform, path })
        .filter(|package| !trace.contains(&format!("including {} as a candidate", package.path)))
        .collect()
}

/// Whether `init` saw a package for `platform` that `query` names beyond doubt.
pub(super) fn has(trace: &str, query: &Query, platform: &str) -> bool {
    let (address, version) = (query.address().to_string(), query.version.as_ref().map(Version::to_string));
    packages(trace, &query.name).iter().any(|package| {
        (package.address, Some(package.version), package.platform) == (&address, version.as_deref(), platform)
    })
}

/// For each mirror in which `init` saw the release, those of Pulumi's platforms that no earlier mirror has.
pub(super) fn seen(trace: &str, address: &Address, version: &Version) -> BTreeMap<PathBuf, BTreeSet<String>> {
    let release = (address.to_string(), version.to_string());
    let mut wanted = BTreeSet::from(PULUMI_PLATFORMS);
    let mut mirrors: BTreeMap<PathBuf, BTreeSet<String>> = BTreeMap::new();
    for package in packages(trace, &address.name) {
        let depth = if package.path.to_lowercase().ends_with(".zip") { 4 } else { 5 };
        if (package.address, package.version) == (&release.0, &release.1)
            && let Some(mirror) = Path::new(package.path).ancestors().nth(depth)
            && wanted.remove(package.platform)
        {
            mirrors.entry(mirror.to_owned()).or_default().insert(package.platform.to_owned());
        }
    }
    mirrors
}

/// A sentence for each address under which `mirror` holds a provider of the type `name`.
pub(super) fn holdings(mirror: &Path, name: &str) -> Vec<String> {
    let entries = WalkDir::new(mirror).min_depth(3).max_depth(3).sort_by_file_name().into_iter().flatten();
    entries
        .filter(|entry| entry.file_name() == name)
        .filter_map(|entry| Some(entry.path().strip_prefix(mirror).ok()?.display().to_string().replace('\\', "/")))
        .map(|address| format!("{} has packages of `{address}`", mirror.display()))
        .collect()
}
