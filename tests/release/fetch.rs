//! `new` and `regenerate` without a schema file.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;

use crate::sandbox::{HOST, Layout, RANDOM, Sandbox, launcher, publish, publish_real, quoted, script, tool_path};
use crate::support::{self, assert_contains, fail, outcome, run};

const TOOLS: [&str; 2] = ["terraform", "tofu"];
const SNAPSHOT: &str = ".tfbridge/upstream-schema.json";

#[test]
fn without_either_tool_says_what_to_do() {
    let sandbox = Sandbox::new();
    let said = fail(sandbox.scaffold(&[RANDOM]).env("PATH", &sandbox.mirror), 2);
    assert_contains(&said, &["neither `terraform` nor `tofu`", "install", "--schema"]);
    let said = fail(sandbox.scaffold(&[RANDOM]).env("TFBRIDGE_TERRAFORM", "no-such-tool"), 2);
    assert_contains(&said, &["TFBRIDGE_TERRAFORM", "no-such-tool"]);
    assert!(!sandbox.project.exists());
}

#[test]
fn each_registry_prefers_its_own_tool() {
    let sandbox = Sandbox::new();
    assert_contains(
        &fail(&mut sandbox.scaffold(&[RANDOM]), 2),
        &["`terraform` could not", "this test has no Terraform"],
    );
    assert_contains(&fail(&mut sandbox.scaffold(&["registry.opentofu.org/acme/random"]), 2), &["`tofu` could not"]);
    fs::remove_file(sandbox.bin.join("terraform")).unwrap();
    assert_contains(&fail(sandbox.scaffold(&[RANDOM]).env("PATH", &sandbox.bin), 2), &["`tofu` could not"]);
}

#[test]
fn ctrl_c_during_a_fetch_leaves_nothing() {
    let sandbox = Sandbox::new();
    // As a terminal does, this signals the process group, which holds only tfbridge and the script.
    script(&sandbox.bin.join("terraform"), "kill -INT 0; sleep 1");
    assert!(!fail(sandbox.scaffold(&[RANDOM]).process_group(0), 130).contains("error"));
    assert_eq!(fs::read_dir(sandbox.dir.join("tmp")).unwrap().count(), 0);
    assert!(!sandbox.project.exists());
}

#[test]
#[ignore = "needs toolchains"]
fn both_tools_and_both_layouts_give_the_same_project() {
    let release = format!("{RANDOM}@3.9.0");
    let mut results = Vec::new();
    for (tool, layout) in TOOLS.into_iter().flat_map(|tool| [(tool, Layout::Unpacked), (tool, Layout::Packed)]) {
        let sandbox = Sandbox::with(tool);
        publish_real(&sandbox.mirror, &release, layout);
        publish(&sandbox.mirror, &release, "darwin_arm64", layout, "darwin");
        publish(&sandbox.mirror, &release, "freebsd_386", layout, "no platform of Pulumi's");
        // The user's own settings for other work must not get in the way, nor a relative path.
        let settings =
            [("TF_CLI_ARGS_init", "-nonsense"), ("TF_WORKSPACE", "other"), ("TF_CLI_CONFIG_FILE", "cli.tfrc")];
        run(sandbox.scaffold(&[&release]).envs(settings));
        assert_contains(&sandbox.read("tfbridge.toml"), &[RANDOM, "version = \"3.9.0\""]);
        assert_contains(&sandbox.read(SNAPSHOT), &["random_bytes"]);
        assert_eq!(sandbox.checksums().len(), 2, "{tool}");
        assert_eq!(fs::read_dir(sandbox.dir.join("tmp")).unwrap().count(), 0, "{tool} left files behind");
        results.push((sandbox.checksums(), sandbox.read("provider/cmd/pulumi-resource-random/schema.json")));
    }
    assert!(results.iter().all(|result| *result == results[0]));
}

#[test]
#[ignore = "needs toolchains"]
fn a_short_address_gets_the_tools_own_registry() {
    for (tool, host) in [("terraform", "registry.terraform.io"), ("tofu", "registry.opentofu.org")] {
        let sandbox = Sandbox::with(tool);
        publish(&sandbox.mirror, &format!("{host}/acme/random@3.9.0"), HOST, Layout::Unpacked, &launcher("3.9.0"));
        run(&mut sandbox.scaffold(&["acme/random"]));
        assert_contains(&sandbox.read("tfbridge.toml"), &[&format!("{host}/acme/random"), "3.9.0"]);
    }
}

#[test]
#[ignore = "needs toolchains"]
fn a_mirror_in_the_current_folder_serves_new_the_build_and_a_bump() {
    for tool in TOOLS {
        let sandbox = Sandbox::with(tool);
        let (local, address) = (sandbox.dir.join("terraform.d/plugins"), "terraform.io/hashicorp/random");
        publish(&local, &format!("{address}@3.1.0"), HOST, Layout::Unpacked, &launcher("3.1.0"));
        publish(&local, &format!("{address}@3.9.0"), HOST, Layout::Packed, &launcher("3.9.0"));

        let said = fail(&mut sandbox.scaffold(&["hashicorp/random@3.1.0"]), 2);
        assert_contains(
            &said,
            &["could not install `hashicorp/random@3.1.0`", &format!("has packages of `{address}`")],
        );

        run(&mut sandbox.scaffold(&[&format!("{address}@3.1.0")]));
        assert!(!sandbox.read(SNAPSHOT).contains("random_bytes"));
        let (old_pins, old_config) = (sandbox.checksums(), sandbox.read("tfbridge.toml"));

        assert_contains(&fail(&mut sandbox.regenerate(&["--upstream-version", "9.9.9"]), 2), &["9.9.9"]);
        assert_eq!(sandbox.read("tfbridge.toml"), old_config);

        publish(
            &sandbox.project.join("terraform.d/plugins"),
            &format!("{address}@3.9.0"),
            "darwin_amd64",
            Layout::Packed,
            "",
        );
        run(&mut sandbox.regenerate(&["--upstream-version", "latest"]));
        assert_eq!(sandbox.checksums().len(), 2, "{tool} must pin the packages of both mirrors");
        assert_contains(&sandbox.read(SNAPSHOT), &["random_bytes"]);
        assert_contains(&sandbox.read("tfbridge.toml"), &["version = \"3.9.0\""]);
        assert_ne!(sandbox.checksums(), old_pins);
        run(&mut sandbox.in_project("tfbridge", &["check"]));

        sandbox.shrink_plugin();
        run(&mut sandbox.make(&["provider"]));
        assert_contains(&sandbox.read("bin/terraform-provider-random"), &[&launcher("3.9.0")]);
    }
}

#[test]
#[ignore = "needs toolchains"]
fn a_mirror_that_the_build_will_not_see_is_pointed_out() {
    let mut sandbox = Sandbox::with("terraform");
    let local = sandbox.dir.join("terraform.d/plugins");
    publish(&local, &format!("{RANDOM}@3.9.0"), HOST, Layout::Unpacked, &launcher("3.9.0"));
    // Above the project, but anyone may have put it there.
    fs::set_permissions(&sandbox.dir, fs::Permissions::from_mode(0o777)).unwrap();
    sandbox.project = sandbox.dir.join("pulumi-random");
    let made = outcome(&mut sandbox.tfbridge(&["new", RANDOM]));
    assert_eq!(made.code, Some(0), "{}", made.stderr);
    assert_contains(&made.stderr, &["warning", "TFBRIDGE_MIRROR"]);

    sandbox.shrink_plugin();
    assert_contains(
        &fail(&mut sandbox.make(&["provider"]), 2),
        &["`terraform init` failed", "TFBRIDGE_PROVIDER_RANDOM"],
    );
    run(sandbox.make(&["provider"]).env("TFBRIDGE_MIRROR", &local));
}

#[test]
#[ignore = "needs toolchains"]
fn the_tool_sees_credentials_and_the_provider_does_not() {
    for tool in TOOLS {
        let sandbox = Sandbox::new();
        let seen = |name: &str| quoted(&sandbox.dir.join(name));
        let wrapper = format!("[ \"$1\" != init ] || env > {}\nexec {} \"$@\"", seen("tool"), quoted(&tool_path(tool)));
        script(&sandbox.bin.join("terraform"), &wrapper);
        let provider = format!("env > {}\n{}", seen("provider"), launcher("3.9.0"));
        publish(&sandbox.mirror, &format!("{RANDOM}@3.9.0"), HOST, Layout::Unpacked, &provider);

        run(sandbox.scaffold(&[RANDOM]).env("TF_TOKEN_registry_invalid", "hush").env("OS_PASSWORD", "hush"));
        let seen = |name: &str| fs::read_to_string(sandbox.dir.join(name)).unwrap();
        assert!(seen("tool").contains("TF_TOKEN_registry_invalid=hush"));
        assert!(seen("provider").contains("TF_PLUGIN_MAGIC_COOKIE") && !seen("provider").contains("hush"), "{tool}");
    }
}

#[test]
#[ignore = "needs toolchains"]
fn a_lone_executable_is_read_pinned_and_built_in() {
    for tool in TOOLS {
        let sandbox = Sandbox::with(tool);
        // As a download leaves it: not executable.
        let file = sandbox.dir.join("terraform-provider-random_v3.9.0_x5");
        fs::write(&file, format!("#!/bin/sh\n{}\n", launcher("3.9.0"))).unwrap();
        run(sandbox.scaffold(&["--provider-binary"]).arg(&file));
        let config = sandbox.read("tfbridge.toml");
        assert_contains(
            &config,
            &["localhost/local/random", "\"3.9.0\"", "\"../terraform-provider-random_v3.9.0_x5\""],
        );
        assert!(!sandbox.project.join(".github/workflows/upstream.yml").exists());

        script(&file, &format!("# rebuilt\n{}", launcher("3.9.0")));
        assert_contains(&fail(&mut sandbox.make(&["provider"]), 2), &["checksum mismatch", "--provider-binary"]);
        run(sandbox.regenerate(&["--provider-binary"]).arg(&file));

        sandbox.shrink_plugin();
        run(&mut sandbox.make(&["provider"]));
        assert_contains(&sandbox.read("bin/terraform-provider-random"), &["# rebuilt"]);
        assert_eq!(run(&mut sandbox.make(&["-s", "dist"])).lines().count(), 1);
        assert_contains(&fail(&mut sandbox.make(&["dist", "PLATFORMS=darwin-amd64"]), 2), &["not darwin-amd64"]);
    }
}

#[test]
#[ignore = "needs toolchains"]
fn a_wrong_executable_is_explained() {
    let sandbox = Sandbox::with("terraform");
    symlink(support::provider_executable("random", "3.9.0"), sandbox.dir.join("mystery")).unwrap();
    script(&sandbox.dir.join("terraform-provider-dud"), "exit 1");
    for (file, parts) in [
        ("absent", ["absent", "cannot read"]),
        ("bin", ["bin", "cannot read"]),
        ("mystery", ["mystery", "give an address"]),
        ("terraform-provider-dud", ["terraform-provider-dud", "is a Terraform provider"]),
    ] {
        assert_contains(&fail(&mut sandbox.scaffold(&["--provider-binary", file]), 2), &parts);
        assert!(!sandbox.project.exists());
    }
    run(&mut sandbox.scaffold(&["localhost/company/random", "--provider-binary", "mystery"]));
    assert_contains(&sandbox.read("tfbridge.toml"), &["localhost/company/random"]);
}

#[test]
#[ignore = "needs toolchains"]
fn pins_do_not_outlive_their_version() {
    let sandbox = Sandbox::with("terraform");
    publish(&sandbox.mirror, &format!("{RANDOM}@3.9.0"), HOST, Layout::Unpacked, &launcher("3.9.0"));
    run(&mut sandbox.scaffold(&[RANDOM]));
    fs::copy(sandbox.project.join(SNAPSHOT), sandbox.project.join("next.json")).unwrap();
    run(&mut sandbox.regenerate(&["--schema", "next.json", "--upstream-version", "3.9.0"]));
    assert_eq!(sandbox.checksums().len(), 1);
    run(&mut sandbox.regenerate(&["--schema", "next.json", "--upstream-version", "3.9.1"]));
    assert!(sandbox.checksums().is_empty());
}
