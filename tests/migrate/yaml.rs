//! The estate as a YAML program, and what is reported of it.

use std::fs::{self, File};

use serde_json::{Value, json};

use crate::estate::{INSTANCES, Provider, Site, curated_packages, instance, kept, plain_packages, state, state_file};
use crate::support::engine::{fixture, fixture_executable};
use crate::support::{assert_contains, fail, outcome, run};

#[test]
#[ignore = "needs toolchains"]
fn the_estate_moves_with_no_change() {
    let site = Site::with_estate(plain_packages());
    let printed = site.moves(&[]);
    let moved = format!("Moved {INSTANCES} resources");
    assert_contains(&printed, &[&moved, "data.depot_key.front", "on the provider `depot-annex`", "destroy = false"]);
    assert!(!printed.contains("warning"), "{printed}");
    assert_contains(
        &site.read("names.toml"),
        &["'module.shelf[\"north\"].depot_crate.box' = \"shelf-north-box\"", "= \"pair-1\""],
    );

    let program = site.read("Pulumi.yaml");
    assert_contains(
        &program,
        &[
            "privateKeyPem: ${rootPrivateKey.privateKeyPem}",
            "commonName: ${site.id}.example.test",
            "north-${shelfNorthSuffix.hex}",
            "size: ${port.result}",
            "password: ${admin.result}",
            "siteName: ${site.id}",
            "    properties:\n      length: 24\n      special: false\n",
            "    properties:\n      name: unnamed\n    options:\n      dependsOn:\n        - ${shelfSouthBox}\n",
        ],
    );
    assert_eq!(program.matches("sealed:").count(), 1, "only one crate differs from the default:\n{program}");
    let annex = site.stack.resource("annex");
    assert!(annex["provider"].as_str().unwrap().contains("::depot-annex::"));
    assert_eq!(annex["dependencies"].as_array().unwrap().len(), 2);

    // Before the first `up`, a refresh that looks in the wrong place must not make the stack forget anything.
    let mut astray =
        site.stack.command(&["refresh", "--yes", "--skip-preview", "--target", annex["urn"].as_str().unwrap()]);
    let refused = outcome(astray.env("DEPOT_DIRECTORY", site.stack.path("backend")));
    assert_contains(&(refused.stdout + &refused.stderr), &["run `pulumi up` once without `--refresh`"]);

    site.assert_unchanged();
    let outputs = site.stack.outputs();
    assert_eq!(outputs["adminPassword"], state()["outputs"]["admin_password"]["value"]);
    assert_eq!(outputs["shelves"], state()["outputs"]["shelves"]["value"]);
    site.assert_no_secret("");

    let again = fail(site.migrate(&state_file()).current_dir(site.stack.path("objects")), 2);
    assert_contains(&again, &[&format!("holds {INSTANCES} resources already")]);
    assert!(!site.stack.path("objects/test").exists());

    // The provider gets back the identity, the private data and every digit that Terraform had.
    site.edit("Pulumi.yaml", "before the edit", "after the edit");
    site.assert_updates_and_destroys();
    let calls = fs::read_to_string(site.stack.path("objects/flags.calls")).unwrap();
    let delete: Value = serde_json::from_str(calls.lines().last().unwrap()).unwrap();
    let serial = instance(&mut state(), "curio_flags", "flags")["attributes"]["serial"].to_string();
    assert_contains(&delete.to_string(), &[&serial]);
    assert_contains(delete["identity"].as_str().unwrap(), &["flags"]);
    assert!(!delete["private"].as_str().unwrap().is_empty());
}

#[test]
#[ignore = "needs toolchains"]
fn renames_and_a_secret_override_reach_the_program() {
    let site = Site::with_estate(curated_packages());
    site.moves(&[]);
    let wanted = [
        "type: depot:storage/box:Box",
        "shade: green",
        "volume: ${port.result}",
        "title: flagged",
        "${shelfNorthSuffix.digits}",
    ];
    assert_contains(&site.read("Pulumi.yaml"), &wanted);
    // Terraform knows nothing of that secret, and has it in clear in the crate's name.
    assert!(crate::support::engine::is_secret(&site.stack.resource("shelf-north-box")["outputs"]["name"]));
    site.stack.pulumi(&["preview", "--diff", "--expect-no-changes"]);
}

#[test]
#[ignore = "needs toolchains"]
fn a_dry_run_reports_what_needs_care_and_writes_nothing() {
    let site = Site::new(plain_packages());
    let mut state = state();
    instance(&mut state, "depot_scale", "hall")["status"] = json!("tainted");
    instance(&mut state, "random_pet", "site")["create_before_destroy"] = json!(true);
    instance(&mut state, "depot_crate", "pair")["deposed"] = json!("00000001");
    // As PowerShell's `>` saves it.
    let text = format!("\u{feff}{state:#}\n").replace('\n', "\r\n");
    let path = site.stack.path("state.json");
    fs::write(&path, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();

    let mut command = site.migrate("-".as_ref());
    command.args([
        "--dry-run",
        "--format",
        "json",
        "--leave-out",
        "module.shelf[\"north\"]",
        "--leave-out",
        "hashicorp/tls",
    ]);
    let report: Value = serde_json::from_str(&run(command.stdin(File::open(&path).unwrap()))).unwrap();
    assert_eq!(report["resources"].as_array().unwrap().len(), INSTANCES - 6);
    assert_eq!(report["leftOut"].as_array().unwrap().len(), 5);
    assert_eq!(report["deposed"], json!(["depot_crate.pair[0]"]));
    let kinds: Vec<_> = report["findings"].as_array().unwrap().iter().map(|it| [&it["kind"], &it["address"]]).collect();
    assert_eq!(json!(kinds), json!([["tainted", "depot_scale.hall"], ["create-before-destroy", "random_pet.site"]]));
    assert!(!site.stack.path("test").exists() && fs::read_dir(site.stack.path("backend")).unwrap().next().is_none());
}

#[test]
#[ignore = "needs toolchains"]
fn an_older_state_is_upgraded_and_a_tainted_resource_replaced() {
    let schema = fixture("depot").join("schema-2.json");
    let depot = Provider { name: "depot", schema, executable: fixture_executable("depot", 2) };
    let site = Site::with_estate(vec![depot.package(kept("depot-2"), &["--languages", "python"], "")].leak());
    let mut state = state();
    instance(&mut state, "depot_crate", "spare")["status"] = json!("tainted");
    state["resources"].as_array_mut().unwrap().retain(|it| ["hall", "spare"].contains(&it["name"].as_str().unwrap()));
    state.as_object_mut().unwrap().remove("outputs");
    let path = site.stack.path("state.json");
    fs::write(&path, state.to_string()).unwrap();

    // A failure leaves neither a folder nor a stack.
    let locked = fail(site.migrate(&path).env_remove("PULUMI_CONFIG_PASSPHRASE"), 2);
    assert_contains(&locked, &["PULUMI_CONFIG_PASSPHRASE"]);
    assert!(!site.stack.path("test").exists());

    run(&mut site.migrate(&path));
    assert_eq!(site.stack.resource("hall")["outputs"]["reading"], 2000);
    assert_contains(&site.stack.preview(), &["+-1 to replace", "3 unchanged"]);
}
