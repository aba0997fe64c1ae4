//! The plugin's files, as far as they can be checked without Go.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::plugins::assert_absent;
use crate::support::engine::fixture;
use crate::support::{Scaffold, assert_contains, repo, run, scaffold};

const MAPPING: &str = "provider/cmd/pulumi-resource-depot/mapping.json";

#[test]
fn the_mapping_names_every_attribute_and_shape() {
    let project = scaffold(&fixture("depot").join("schema.json"), &[]);
    let mapping: Value =
        serde_json::from_str(&project.read("provider/cmd/pulumi-resource-depot/mapping.json")).unwrap();
    let resource = &mapping["resources"]["depot_crate"];
    assert_eq!([&resource["token"], &resource["id"]], ["depot:index/crate:Crate", "id"]);
    let lid = json!({"colour": {"name": "colour", "required": true}, "hinge_count": {"name": "hingeCount", "type": "number"}});
    assert_eq!(
        resource["fields"]["lid"],
        json!({"name": "lid", "type": "one", "elem": {"type": "object", "fields": lid}})
    );
    assert_eq!(resource["fields"]["seal_code"], json!({"name": "sealCode", "output": true, "secret": true}));
    assert_eq!(mapping["config"]["fields"]["passphrase"]["secret"], true);
    assert_eq!(mapping["dataSources"]["depot_key"]["token"], "depot:index/getKey:getKey");
}

#[test]
fn the_go_follows_the_package_and_leaves_the_hooks_alone() {
    let arguments = ["--name", "big-depot", "--repository", "https://github.com/acme/pulumi-big-depot"];
    let project = scaffold(&fixture("depot").join("schema.json"), &arguments);
    let upstream = project.read("provider/cmd/pulumi-resource-big-depot/upstream.go");
    assert_contains(&upstream, &[r#"Find("TFBRIDGE_PROVIDER_BIG_DEPOT", "terraform-provider-depot")"#]);

    let hooks = project.read("provider/hooks.go") + "// Mine.\n";
    fs::write(project.root.join("provider/hooks.go"), &hooks).unwrap();
    fs::write(project.root.join("tfbridge.toml"), project.read("tfbridge.toml").replace("0.1.0", "2.0.0")).unwrap();
    run(&mut project.command("regenerate"));
    let main = project.read("provider/cmd/pulumi-resource-big-depot/main.go");
    assert_contains(&main, &[r#"version = "2.0.0""#, "github.com/acme/pulumi-big-depot/provider/v2/internal/bridge"]);
    assert_eq!(project.read("provider/hooks.go"), hooks);
    assert_absent(&hooks, &["pulumi-big-depot", "pulumi-example"]);
}

#[test]
#[ignore = "needs toolchains"]
fn the_go_passes_its_unit_tests() {
    run(Command::new("go")
        .args(["test", "./internal/..."])
        .current_dir(repo("templates/plugin"))
        .env("CGO_ENABLED", "0"));
}

fn mapping_of(project: &Scaffold) -> Value {
    serde_json::from_str(&project.read(MAPPING)).unwrap()
}

#[test]
fn the_config_decides_the_order_the_name_and_a_number_as_text() {
    let project = scaffold(&fixture("depot").join("schema.json"), &[]);
    let plain = &mapping_of(&project)["resources"]["depot_crate"];
    assert!(plain["deleteBeforeReplace"].is_null() && plain["fields"]["name"]["autoName"]["always"].is_null());

    project.configure(
        r#"
[resources.depot_crate.properties]
size = { type = "string", default = "9007199254740993" }
dock = { type = "string" }
[resources.depot_crate]
auto-name = true
delete-before-replace = false"#,
    );
    let tuned = &mapping_of(&project)["resources"]["depot_crate"];
    assert_eq!([&tuned["deleteBeforeReplace"], &tuned["fields"]["name"]["autoName"]["always"]], [false, true]);
    assert_eq!(tuned["fields"]["size"], json!({"name": "size", "default": "9007199254740993"}));
    let schema: Value = serde_json::from_str(&project.read("provider/cmd/pulumi-resource-depot/schema.json")).unwrap();
    let inputs = &schema["resources"]["depot:index/crate:Crate"]["inputProperties"];
    assert_eq!([&inputs["size"]["type"], &inputs["docks"]["items"]["type"]], ["string", "string"]);
}
