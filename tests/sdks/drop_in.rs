//! Our SDKs beside the ones that Pulumi's generators make from the same schema.

use serde_json::{Value, json};

use crate::behaviour::{cases_from_schema, observable, sample_object};
use crate::corpus;
use crate::language::Language;

const RELEASES: [&str; 6] =
    ["random-3.9.0", "tls-4.3.0", "openstack-1.31.0", "docker-4.2.0", "helm-3.1.2", "keycloak-5.7.0"];

/// The parts of a request that a program's move from one SDK to the other must not change.
const COMPARED: [&str; 7] = ["token", "id", "inputs", "secretOutputs", "aliases", "version", "pluginDownloadURL"];

pub fn has_the_official_api<L: Language>() {
    // No released schema has modules, integers or defaults, as a tfgen package does.
    let fixtures = ["shop", "defaults"].map(|name| (corpus::fixture(name), 50));
    for (repo, too_few) in fixtures.into_iter().chain(RELEASES.map(|release| (corpus::released(release), 100))) {
        let (official, ours) = (L::api(&repo, &L::official(&repo)), L::api(&repo, &repo.sdk(L::NAME)));
        assert!(official.len() > too_few, "{}: only {} official names were read", repo.label, official.len());
        let missing: Vec<_> = official.difference(&ours).map(String::as_str).collect();
        assert!(missing.is_empty(), "{} lacks {} lines:\n{:.6000}", repo.label, missing.len(), missing.join("\n"));
        println!("{} in {}: all {} official lines", repo.label, L::NAME, official.len());
    }
}

pub fn sends_the_official_requests<L: Language>() {
    for repo in RELEASES.map(corpus::released) {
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
