//! Our SDKs beside the ones that Pulumi's generators make from the same schema.

use serde_json::{Value, json};

use crate::behaviour::{cases_from_schema, observable, sample_object};
use crate::corpus;
use crate::language::Language;
use crate::repo::Repo;

const RELEASES: [&str; 4] = ["random-3.9.0", "tls-4.3.0", "docker-4.2.0", "helm-3.1.2"];
/// Together four times the size of those.
const LARGER_RELEASES: [&str; 2] = ["openstack-1.31.0", "keycloak-5.7.0"];

/// The parts of a request that a program's move from one SDK to the other must not change.
const COMPARED: [&str; 7] = ["token", "id", "inputs", "secretOutputs", "aliases", "version", "pluginDownloadURL"];

pub fn has_the_official_api<L: Language>() {
    // No released schema has modules, integers or defaults, as a tfgen package does.
    let fixtures = ["shop", "defaults"].map(|name| (corpus::fixture(name), 50));
    compare_apis::<L>(fixtures.into_iter().chain(RELEASES.map(|release| (corpus::released(release), 100))));
}

pub fn sends_the_official_requests<L: Language>() {
    compare_requests::<L>(&RELEASES);
}

pub fn larger_providers_have_the_official_api_and_requests<L: Language>() {
    compare_apis::<L>(LARGER_RELEASES.map(|release| (corpus::released(release), 100)));
    compare_requests::<L>(&LARGER_RELEASES);
}

/// Each repo comes with a count of official names that would mean that they were misread.
fn compare_apis<L: Language>(repos: impl IntoIterator<Item = (Repo, usize)>) {
    for (repo, too_few) in repos {
        let (official, ours) = (L::api(&repo, &L::official(&repo)), L::api(&repo, &repo.sdk(L::NAME)));
        assert!(official.len() > too_few, "{}: only {} official names were read", repo.label, official.len());
        let missing: Vec<_> = official.difference(&ours).map(String::as_str).collect();
        assert!(missing.is_empty(), "{} lacks {} lines:\n{:.6000}", repo.label, missing.len(), missing.join("\n"));
        println!("{} in {}: all {} official lines", repo.label, L::NAME, official.len());
    }
}

fn compare_requests<L: Language>(releases: &[&str]) {
    for repo in releases.iter().copied().map(corpus::released) {
        let schema = repo.schema();
        let mut cases = cases_from_schema(&schema);
        cases.push(json!({
            "name": "provider",
            "do": "create",
            "token": format!("pulumi:providers:{}", schema["name"].as_str().unwrap()),
            "inputs": sample_object(&schema, &schema["provider"]["inputProperties"]),
        }));
        let cases = observable::<L>(cases);
        let [official, ours] = [L::official(&repo), repo.sdk(L::NAME)].map(|sdk| L::observe(&repo, &sdk, &cases));
        assert_eq!((official.len(), ours.len()), (cases.len(), cases.len()));
        for ((case, official), ours) in cases.iter().zip(&official).zip(&ours) {
            assert_eq!(official["token"], case["token"], "Pulumi's SDK gave {official}");
            let comparable = if L::OFFICIAL_MARKS_SECRET_INPUTS { Value::clone } else { without_marks };
            let request = |record: &Value| COMPARED.map(|key| comparable(&record[key]));
            assert_eq!(request(ours), request(official), "{} {}", case["do"], case["token"]);
        }
        println!("{} in {}: {} equal requests", repo.label, L::NAME, cases.len());
    }
}

/// The value with each secret as what it holds.
fn without_marks(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_marks).collect(),
        Value::Object(entries) => match entries.get("$secret") {
            Some(inner) => without_marks(inner),
            None => Value::Object(entries.iter().map(|(key, it)| (key.clone(), without_marks(it))).collect()),
        },
        _ => value.clone(),
    }
}
