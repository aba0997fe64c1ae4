//! What a release stored opens in every later one. Each folder of `fixtures/stored` is as that release wrote it.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{repo, run, tfbridge};

const INPUTS: [&str; 3] = ["tfbridge.toml", "tfbridge.lock", ".tfbridge/upstream-schema.json"];

#[test]
fn format_1_opens_with_its_overrides_and_kept_shapes() {
    let (stored, dir) = (repo("tests/fixtures/stored/0.1.0"), TempDir::new().unwrap());
    fs::create_dir(dir.path().join(".tfbridge")).unwrap();
    for input in INPUTS {
        fs::copy(stored.join(input), dir.path().join(input)).unwrap();
    }
    // The fixture has no generated files, and so no schema to judge a break against.
    run(tfbridge().args(["regenerate", "--allow-breaking", "-C"]).arg(dir.path()));
    run(tfbridge().args(["check", "-C"]).arg(dir.path()));

    let read = |path: &str| fs::read_to_string(dir.path().join(path)).unwrap();
    for input in INPUTS {
        let now = read(input).replace(concat!("tfbridge = \"", env!("CARGO_PKG_VERSION")), "tfbridge = \"0.1.0");
        assert_eq!(now, fs::read_to_string(stored.join(input)).unwrap());
    }
    let schema: Value = serde_json::from_str(&read("provider/cmd/pulumi-resource-gate/schema.json")).unwrap();
    let inputs = &schema["resources"]["gate:index/wall:Wall"]["inputProperties"];
    assert_eq!(inputs["title"]["type"], "string");
    assert_eq!(inputs["rule"]["$ref"], "#/types/gate:index/WallRule:WallRule");
    assert_eq!(schema["types"]["gate:index/WallRule:WallRule"]["properties"]["port"]["type"], "integer");
    assert_eq!(schema["config"]["variables"]["token"]["secret"], true);
}
