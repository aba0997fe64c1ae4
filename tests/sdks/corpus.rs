//! The inputs that the SDKs are generated from, and the check that they compile.

use std::fs;
use std::path::Path;
use std::time::Instant;

use serde_json::Value;

use crate::language::Language;
use crate::repo::{Recipe, Repo, asset, once, run, tfbridge};
use crate::{examples, outline, support};

/// Larger than vault. Each takes a compiler minutes and gigabytes.
const LARGE: [&str; 5] = ["aws", "azurerm", "google", "kubernetes", "oci"];

const SHARED_AWS_TYPES: &str = r#"
resources."aws_wafv2_*".share-types = true
resources."aws_quicksight_*".share-types = true
data-sources."aws_quicksight_*".share-types = true
"#;

/// `fixtures/NAME.outline`, with the overrides of `NAME.toml` and the facts of `NAME.facts.json`, where they exist.
pub fn fixture(name: &str) -> Repo {
    let repo = Repo::scaffold(name, || {
        let text = fs::read_to_string(asset(&format!("fixtures/{name}.outline"))).unwrap();
        let overrides = asset(&format!("fixtures/{name}.toml"));
        Recipe {
            schema: outline::schema(name, &text, &|name| format!("All about `{name}`.")),
            overrides: if overrides.exists() { fs::read_to_string(overrides).unwrap() } else { String::new() },
            ..Recipe::default()
        }
    });
    let facts = asset(&format!("fixtures/{name}.facts.json"));
    if facts.exists() {
        once(&format!("facts/{name}"), |_| {
            fs::copy(facts, repo.dir.join(".tfbridge/upstream-facts.json")).unwrap();
            run(tfbridge().args(["regenerate", "-C"]).arg(&repo.dir));
        });
    }
    repo
}

/// The fixture with every override that reaches an SDK.
pub fn shop() -> Repo {
    fixture("shop")
}

/// The fixture with the names and shapes that break generators.
pub fn awkward() -> Repo {
    fixture("odd")
}

/// A release such as `tls-4.3.0`.
pub fn released(release: &str) -> Repo {
    Repo::scaffold(release, || {
        let overrides = if release.starts_with("aws-") { SHARED_AWS_TYPES } else { "" };
        let schema = fs::read(support::released_schema(release)).unwrap();
        Recipe { schema, overrides: overrides.to_owned(), ..Recipe::default() }
    })
}

/// Each provider in each schema file of a folder of the reference data.
pub fn invented(folder: &str) -> Vec<Repo> {
    let dir = support::reference_data(folder);
    let mut repos = Vec::new();
    for stem in stems(&dir, ".json") {
        let schema = fs::read(dir.join(format!("{stem}.json"))).unwrap();
        let parsed: Value = serde_json::from_slice(&schema).unwrap();
        for (at, address) in parsed["provider_schemas"].as_object().unwrap().keys().enumerate() {
            let recipe = || Recipe { schema: schema.clone(), arguments: vec![address.clone()], ..Recipe::default() };
            repos.push(Repo::scaffold(&format!("{stem}-{at}"), recipe));
        }
    }
    repos
}

fn stems(dir: &Path, suffix: &str) -> Vec<String> {
    let names = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut stems: Vec<_> = names.filter_map(|name| name.strip_suffix(suffix).map(str::to_owned)).collect();
    stems.sort();
    stems
}

pub fn awkward_inputs_compile<L: Language>() {
    L::compile(&["shop", "odd", "bare", "defaults", "mill-pond", "shared"].map(fixture));
}

pub fn invented_inputs_compile<L: Language>() {
    L::compile(&[invented("made"), invented("reports")].concat());
}

pub fn released_providers_compile<L: Language>() {
    L::compile(&["random-3.9.0", "tls-4.3.0", "openstack-1.31.0"].map(released));
}

pub fn whole_corpus_compiles<L: Language>() {
    let dir = support::reference_data("schemas");
    let mut releases = stems(&dir, ".json.gz");
    releases.retain(|release| !LARGE.iter().any(|name| release.starts_with(&format!("{name}-"))));
    L::compile(&releases.iter().map(|release| released(release)).collect::<Vec<_>>());
}

pub fn largest_providers_compile<L: Language>() {
    for repo in ["azurerm-4.74.0", "google-7.33.0", "aws-6.46.0"].map(released) {
        let start = Instant::now();
        L::compile(std::slice::from_ref(&repo));
        println!("{} in {}: {:.0?}", repo.label, L::NAME, start.elapsed());
    }
}

pub fn examples_type_check<L: Language>() {
    for repo in [shop(), awkward(), released("docker-4.2.0")] {
        // A program of our own, for what no example shows.
        let uses = fs::read_to_string(asset(&format!("fixtures/{}.uses/{}", repo.label, L::NAME)));
        L::check_examples(&repo, &[examples::all(&repo, L::FENCE), uses.into_iter().collect()].concat());
    }
}
