//! `--names`: only the stack is written, for a program that is there already.

use std::fs;

use crate::estate::{Site, plain_packages, state_file};
use crate::support::{assert_contains, fail, run};

const PROGRAM: &str = "name: test
runtime: yaml
resources:
  other:
    type: pulumi:providers:depot
  mine:
    type: depot:Scale
  first:
    type: depot:Crate
    options: {provider: '${other}'}
    properties: {namePrefix: annex-, tags: {open: 'yes', token: {'fn::secret': \"hush-token-value\\n\"}}}
  parent:
    type: random:Pet
    properties: {length: 3}
  child:
    type: random:Password
    options: {parent: '${parent}'}
    properties: {length: 24, special: false}
";

#[test]
#[ignore = "needs toolchains"]
fn a_stack_is_added_to_under_the_programs_own_names() {
    let mut site = Site::with_estate(plain_packages());
    fs::create_dir(site.stack.path("test")).unwrap();
    fs::write(site.stack.path("test/Pulumi.yaml"), PROGRAM).unwrap();
    let listed = run(site.migrate(&state_file()).arg("--dry-run"));
    let (names, objects) = (site.stack.path("names.toml"), site.stack.path("objects"));
    let with_names = |site: &Site, given: &[(&str, &str)]| {
        let line = |line: &str| {
            let address = line.rsplit_once(" = ").unwrap().0;
            let name = given.iter().find(|(end, _)| address.trim_matches(['"', '\'']).ends_with(end));
            format!("{address} = {}\n", name.map_or("false".to_owned(), |(_, name)| format!("{name:?}")))
        };
        fs::write(&names, listed.lines().map(line).collect::<String>()).unwrap();
        let mut command = site.migrate(&state_file());
        command.arg("--names").arg(&names);
        command
    };

    site.stack.pulumi(&["stack", "init", "test"]);
    site.stack.pulumi(&["config", "set", "depot:directory", objects.to_str().unwrap()]);
    let child = "urn:pulumi:test::test::random:index/pet:Pet$random:index/password:Password::child";
    run(&mut with_names(&site, &[("depot_scale.hall", "mine"), ("random_pet.site", "parent")]));
    assert_eq!(site.stack.resource("default")["inputs"]["directory"], objects.to_str().unwrap());
    run(&mut with_names(
        &site,
        &[("].annex", "other"), ("depot_crate.annex", "first"), ("random_password.admin", child)],
    ));
    let before = site.stack.state();
    let refused = fail(&mut with_names(&site, &[("depot_scale.hall", "mine")]), 2);
    assert_contains(&refused, &["has 1 of the resources already", "Scale::mine"]);
    assert_eq!((site.stack.state(), site.read("Pulumi.yaml")), (before, PROGRAM.to_owned()));
    site.assert_unchanged();

    // Now that a program has run, a refresh may find a resource gone.
    let empty = site.stack.path("home");
    site.stack.env("DEPOT_DIRECTORY", empty);
    assert_contains(&site.stack.refresh(), &["1 deleted"]);
}
