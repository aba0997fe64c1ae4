//! The `binary` plugin with a missing or wrong executable.

use std::fs;
use std::process::Command;

use crate::overrides::tuned_hpe;
use crate::plugins::{Runtime, assert_absent, plain, released, stack};
use crate::support::engine::{Stack, fixture, fixture_executable};
use crate::support::{assert_contains, provider_executable, run};

#[test]
#[ignore = "needs toolchains"]
fn a_missing_executable_is_reported_with_where_it_was_sought() {
    let plugin = plain("depot", Runtime::Binary);
    let mut stack = stack(plugin);
    let beside = stack.install(plugin).join("terraform-provider-depot");
    fs::remove_file(&beside).unwrap();
    assert_contains(&stack.pulumi(&["package", "get-schema", "depot"]), &["depot:index/crate:Crate"]);

    let output = stack.program("resources: {scale: {type: depot:Scale}}").up_fails();
    assert_contains(&output, &[&format!("there is no {}", beside.display()), "TFBRIDGE_PROVIDER_DEPOT is not set"]);
    assert_absent(&output, &["exited prematurely"]);

    let output = stack.env("TFBRIDGE_PROVIDER_DEPOT", "/no/such/file").up_fails();
    assert_contains(&output, &["TFBRIDGE_PROVIDER_DEPOT is set to /no/such/file, which is not a file"]);

    let text = fixture("depot").join("main.go");
    let output = stack.env("TFBRIDGE_PROVIDER_DEPOT", &text).up_fails();
    assert_contains(&output, &[&format!("cannot start {} as a Terraform provider", text.display())]);

    let elsewhere = stack.path("a folder/über provider");
    fs::create_dir(elsewhere.parent().unwrap()).unwrap();
    fs::copy(fixture_executable("depot", 1), &elsewhere).unwrap();
    assert_contains(&stack.env("TFBRIDGE_PROVIDER_DEPOT", elsewhere).up(), &["+ 1 created"]);
}

#[test]
#[ignore = "needs toolchains"]
fn a_wrong_version_is_reported_with_what_it_lacks() {
    let mut stack = Stack::new(released("random", "3.9.0"));
    let old = provider_executable("random", "3.1.0");
    let output = stack.env("TFBRIDGE_PROVIDER_RANDOM", &old).program("resources: {pet: {type: random:Pet}}").up_fails();
    assert_contains(&output, &[&format!("at {} has no `random_bytes`, so it is the wrong version", old.display())]);
    assert_absent(&output, &["exited prematurely"]);
}

#[test]
#[ignore = "needs toolchains"]
fn the_plugin_tells_its_version_without_the_executable() {
    let mut plugin = Command::new(tuned_hpe().executable());
    assert_eq!(run(plugin.arg("--version").env("TFBRIDGE_PROVIDER_HPE", "/no/such/file")), "0.1.0\n");
}
