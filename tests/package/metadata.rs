//! What the crate says of itself, and the licences of what is compiled into it.

use std::collections::BTreeSet;

use cargo_metadata::{DependencyKind, Metadata, MetadataCommand, Package};

use crate::support::repo;

/// Licences that let anyone ship the executable with no more than a notice.
const PERMISSIVE: [&str; 10] = [
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "CC0-1.0",
    "ISC",
    "MIT",
    "Unicode-3.0",
    "Unlicense",
    "Zlib",
];

fn metadata() -> Metadata {
    MetadataCommand::new().manifest_path(repo("Cargo.toml")).other_options(["--locked".to_owned()]).exec().unwrap()
}

/// Evaluates an SPDX expression, in which `AND` binds tighter than `OR`.
fn is_permissive(expression: &str) -> bool {
    if let Some((before, rest)) = expression.rsplit_once('(') {
        let (inner, after) = rest.split_once(')').unwrap();
        return is_permissive(&format!("{before}{}{after}", if is_permissive(inner) { "MIT" } else { "NONE" }));
    }
    let choices = expression.replace('/', " OR ");
    choices.split(" OR ").any(|all| all.split(" AND ").all(|licence| PERMISSIVE.contains(&licence.trim())))
}

#[test]
fn the_package_is_described_and_ships_its_templates() {
    let metadata = metadata();
    let package = metadata.root_package().unwrap();
    assert_eq!(package.license.as_deref(), Some("Apache-2.0"));
    assert!(std::fs::read_to_string(repo("LICENSE")).unwrap().contains("Apache License"));
    assert!(package.description.as_ref().is_some_and(|text| text.contains("Pulumi")));
    assert!(package.readme().unwrap().is_file() && package.rust_version.is_some());
    assert!((1..=5).contains(&package.keywords.len()) && !package.categories.is_empty());
    let executables: Vec<_> =
        package.targets.iter().filter(|target| target.is_bin()).map(|target| &target.name).collect();
    assert_eq!(executables, ["tfbridge"]);
}

/// Every crate that ends up in the executable, on any platform.
fn shipped(metadata: &Metadata) -> Vec<&Package> {
    let resolve = metadata.resolve.as_ref().unwrap();
    let mut found = BTreeSet::new();
    let mut pending = vec![resolve.root.as_ref().unwrap()];
    while let Some(id) = pending.pop() {
        let normal =
            resolve[id].deps.iter().filter(|dep| dep.dep_kinds.iter().any(|kind| kind.kind == DependencyKind::Normal));
        pending.extend(normal.map(|dep| &dep.pkg).filter(|id| found.insert(*id)));
    }
    found.into_iter().map(|id| &metadata[id]).collect()
}

#[test]
fn every_dependency_is_published_permissive_and_fits_our_rust_version() {
    assert!(is_permissive("(MIT OR GPL-3.0) AND Unicode-3.0") && !is_permissive("MIT AND (GPL-3.0 OR MPL-2.0)"));
    let metadata = metadata();
    let (shipped, ours) = (shipped(&metadata), &metadata.root_package().unwrap().rust_version);
    assert!(shipped.iter().any(|package| package.name == "tera"));
    for package in shipped {
        assert!(package.license.as_deref().is_some_and(is_permissive), "{}: {:?}", package.name, package.license);
        assert!(package.source.as_ref().is_some_and(|source| source.is_crates_io()), "{}", package.name);
        assert!(package.rust_version <= *ours, "{} needs Rust {:?}", package.name, package.rust_version);
    }
}
