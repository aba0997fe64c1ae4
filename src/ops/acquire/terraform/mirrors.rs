//! Filesystem mirrors: `HOST/NAMESPACE/TYPE/`, and in it `VERSION/PLATFORM/` or a zip archive per package.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use regex::Regex;
use semver::Version;
use walkdir::WalkDir;

use crate::terraform::Address;

/// The mirror that Terraform looks for in the current folder.
pub const LOCAL_MIRROR: &str = "terraform.d/plugins";

/// For each mirror in which `init` saw the release, those of its platforms that Pulumi runs on.
///
/// No command lists the mirrors, so they come from the trace log. A package in a cache is not in a mirror.
pub(super) fn seen(trace: &str, address: &Address, version: &Version) -> BTreeMap<PathBuf, BTreeSet<String>> {
    let release = regex::escape(&format!("{address} v{version}"));
    let sighting = format!(r"Directory: found {release} for ((?:linux|darwin|windows)_(?:amd64|arm64)) at ([^\r\n]+)");
    let sighting = Regex::new(&sighting).expect("the variable part is escaped");
    let mut platforms = BTreeSet::new();
    let mut mirrors: BTreeMap<PathBuf, BTreeSet<String>> = BTreeMap::new();
    for (_, [platform, path]) in sighting.captures_iter(trace).map(|found| found.extract()) {
        let depth = if path.to_lowercase().ends_with(".zip") { 4 } else { 5 };
        if let Some(mirror) = Path::new(path).ancestors().nth(depth)
            && !trace.contains(&format!("including {path} as a candidate"))
            && platforms.insert(platform)
        {
            mirrors.entry(mirror.to_owned()).or_default().insert(platform.to_owned());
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
