//! What is learnt, and what a provider that misbehaves costs.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use serde_json::json;
use tempfile::TempDir;

use crate::kiln::{FACTS, Kiln, facts};
use crate::support::engine::{eventually, fixture, signal};
use crate::support::{Scaffold, assert_contains, fail, outcome, provider_executable, run, tfbridge};

/// Asserts that each process in a kiln's log has ended.
#[track_caller]
fn assert_none_runs(log: &str) {
    for line in log.lines().filter_map(|line| line.strip_prefix("started ")) {
        assert!(!Path::new("/proc").join(line.split(' ').next().unwrap()).exists(), "still running: {line}");
    }
}

#[test]
#[ignore = "needs toolchains"]
fn the_sdk_tells_each_kind_of_fact_without_being_configured() {
    let kiln = Kiln::with(&[]);
    let (mut command, project) = kiln.new_command();
    let summary = run(command.env("KILN_SITE", "my yard"));
    assert_contains(
        &summary,
        &["Learnt from the provider: 18 integers, 10 lists of allowed values, 2 one-item limits"],
    );

    let learnt = facts(&project);
    let integer = json!({ "integer": true });
    let expected = json!({
        "atmosphere": { "values": ["oxidation", "reduction", "salt glaze"], "default": "oxidation" },
        "burners": integer,
        "coils": integer,
        "cone": { "integer": true, "max": 10, "default": 6 },
        "cooling": { "values": ["fast", "slow"] },
        "door": { "one_item": true },
        "door.hinge": { "values": ["left", "right"] },
        "door.width": integer,
        "hours": integer,
        "joules": { "integer": true, "max": 1_i64 << 40 },
        "log_bytes": integer,
        "loss": { "fraction": true },
        "name": { "replaces": true },
        "peak": integer,
        "pot.clay": { "values": ["porcelain", "stoneware"], "replaces": true },
        "pot.copies": integer,
        "pot.mark": { "deprecation": "Pots are no longer marked." },
        "potter": { "deprecation": "Use stamp." },
        "ramp": { "fraction": true },
        "shelf_id": { "integer": true, "max": 99 },
        "soak": integer,
        "stamp": { "one_item": true },
    });
    assert_eq!(learnt["resources"]["kiln_firing"]["properties"], expected);
    // `peak` is an integer by its name, and nothing tells about `years`.
    let results = json!({ "order": { "values": ["newest", "oldest"] }, "peak": integer });
    let history = json!({ "deprecation": "Read the firing itself.", "properties": results });
    assert_eq!(learnt["data_sources"]["kiln_history"], history);
    assert_eq!(learnt["provider"]["properties"], json!({ "retries": integer }));

    let log = kiln.log();
    assert!(log.lines().all(|line| line.starts_with("started")), "{log}");
    assert!(!log.contains("my yard") && !log.contains("\"PATH="), "{log}");
    assert_none_runs(&log);
    assert_eq!(kiln.scaffold(&[]).read(FACTS), project.read(FACTS));

    // Generating and checking need no provider.
    drop(kiln);
    run(&mut project.command("check"));
}

#[test]
#[ignore = "needs toolchains"]
fn the_framework_tells_them_too_in_the_executable_that_terraform_installs() {
    let dir = TempDir::new().unwrap();
    let root = dir.path().join("project");
    let mut new = tfbridge();
    new.args(["new", "hashicorp/tls@4.3.0", "--provider-binary"]).arg(provider_executable("tls", "4.3.0"));
    new.env("TFBRIDGE_TERRAFORM", crate::support::toolchain("terraform").join("bin/terraform"));
    let project = Scaffold { summary: run(new.arg("--out").arg(&root)), dir, root };
    let learnt = facts(&project);
    let key = &learnt["resources"]["tls_private_key"]["properties"];
    assert_eq!(key["algorithm"], json!({ "values": ["ECDSA", "ED25519", "RSA"], "replaces": true }));
    assert_eq!(key["rsa_bits"], json!({ "integer": true, "default": 2048, "replaces": true }));
    let certificate = &learnt["resources"]["tls_self_signed_cert"]["properties"];
    assert_eq!(certificate["subject"]["one_item"], true);
    assert_eq!(certificate["subject.country"]["replaces"], true);
    assert_eq!(certificate["early_renewal_hours"], json!({ "integer": true, "default": 0 }));
}

#[test]
#[ignore = "needs toolchains"]
fn a_panic_a_hang_and_a_refusal_cost_only_the_facts_concerned() {
    let sound = facts(&Kiln::with(&[]).scaffold(&[]));
    let kiln = Kiln::with(&["faults"]);
    let (mut command, project) = kiln.new_command();
    let outcome = outcome(command.env("TFBRIDGE_FACTS_TIMEOUT", "8"));
    assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
    let lost = ["crashed validating `kiln_panicky`", "crashed planning `kiln_panicky`", "hung planning `kiln_sleepy`"];
    assert_contains(&outcome.stderr, &lost);
    assert_none_runs(&kiln.log());

    let mut expected = sound;
    let unplanned = json!({ "properties": { "bricks": { "integer": true }, "glaze": { "values": ["ash", "tin"] } } });
    expected["resources"]["kiln_panicky"] = unplanned.clone();
    expected["resources"]["kiln_sleepy"] = unplanned;
    expected["resources"].as_object_mut().unwrap().remove("kiln_stubborn");
    assert_eq!(facts(&project), expected);
}

#[test]
#[ignore = "needs toolchains"]
fn an_interrupt_ends_a_provider_that_hangs_and_writes_nothing() {
    let kiln = Kiln::with(&["faults"]);
    let (mut command, project) = kiln.new_command();
    let mut new = command.stderr(Stdio::null()).spawn().unwrap();
    assert!(eventually(|| kiln.log().contains("asleep")));
    signal("INT", new.id());
    assert_eq!(new.wait().unwrap().code(), Some(130));
    assert_none_runs(&kiln.log());
    assert!(!project.root.exists());
}

#[test]
#[ignore = "needs toolchains"]
fn a_flag_switches_asking_off() {
    let kiln = Kiln::with(&[]);
    let project = kiln.scaffold(&["--no-facts", "--precise"]);
    assert_contains(&project.summary, &["No type is precise"]);
    run(kiln.give(&mut project.command("regenerate")).arg("--no-facts"));
    assert_eq!((kiln.log().as_str(), project.root.join(FACTS).exists()), ("", false));

    let mut ask = project.command("regenerate");
    assert_contains(&fail(kiln.give(&mut ask).env("TFBRIDGE_FACTS_TIMEOUT", "soon"), 2), &["`soon`", "seconds"]);
}

#[test]
fn a_file_that_is_no_provider_gives_a_warning_and_a_project_without_facts() {
    use std::os::unix::fs::PermissionsExt;
    let dir = TempDir::new().unwrap();
    let file = dir.path().join("terraform-provider-kiln");
    for (mode, said) in [(0o644, "it cannot be run"), (0o755, "it does not start as a provider")] {
        fs::write(&file, "#!/bin/sh\necho Usage: something else\n").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(mode)).unwrap();
        let root = dir.path().join(mode.to_string());
        let mut new = tfbridge();
        new.arg("new").arg("--schema").arg(fixture("kiln").join("schema.json")).arg("--provider-binary").arg(&file);
        assert_contains(&fail(new.arg("--out").arg(&root), 0), &["could not ask the provider for facts", said]);
        assert!(root.join("tfbridge.toml").exists() && !root.join(FACTS).exists());
    }
}
