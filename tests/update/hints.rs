//! Whatever state a project is in, the command that `check` gives gets it out.

use std::fs;

use serde_json::json;

use crate::fixture::{
    RECORD, SCHEMA, broken_version, first_version, grown_version, lines, project_of, report, write_schema,
};
use crate::support::{Scaffold, assert_contains, fail, run};
use crate::weekly::{Weekly, between};

const SNAPSHOT: &str = ".tfbridge/upstream-schema.json";

/// Runs the fix that `check` gives, as a user who knows that a new schema is that of 2.0.0 would.
#[track_caller]
fn follow(weekly: &Weekly, flags: &str, code: i32, first_finding: &str) {
    let found = report(weekly.shell("exec tfbridge check \"$@\"").arg("sh").args(flags.split_whitespace()), code);
    assert_eq!(found["findings"][0]["kind"], first_finding, "{found}");
    weekly.run(&found["fix"].as_str().unwrap().replace("VERSION", "2.0.0"));
    weekly.run(&format!("tfbridge check {flags}"));
}

type Mishap = (&'static str, fn(&Scaffold));

const MISHAPS: [Mishap; 10] = [
    ("snapshot", |project| project.remove(SNAPSHOT)),
    ("snapshot", |project| project.write(SNAPSHOT, "{")),
    ("snapshot", |project| project.remove(RECORD)),
    ("snapshot", |project| project.remove(".tfbridge/upstream.json")),
    ("upstream-version", |project| project.replace("tfbridge.toml", "\"1.0.0\"", "\"2.0.0\"")),
    ("upstream-version", |project| {
        project.replace("tfbridge.toml", "\"1.0.0\"", "\"2.0.0\"");
        run(&mut project.command("regenerate"));
    }),
    ("upstream-version", |project| drop(run(&mut project.with_schema("regenerate", &grown_version())))),
    ("missing", |project| project.remove("tfbridge.lock")),
    ("manifest", |project| project.remove(".tfbridge/manifest")),
    ("edited", |project| {
        project.write(SCHEMA, "{");
        project.append_config("[resources.p_old]\nexclude = true");
    }),
];

#[test]
#[ignore = "needs toolchains"]
fn the_fix_of_each_mishap_works() {
    let (weekly, _schemas) = between(&first_version(), &grown_version());
    for (index, (finding, mishap)) in MISHAPS.into_iter().enumerate() {
        mishap(&weekly.project);
        follow(&weekly, "", if index == MISHAPS.len() - 1 { 3 } else { 1 }, finding);
        let has_grown = weekly.project.read(SCHEMA).contains("p:index/new:New");
        assert_eq!(weekly.project.read("tfbridge.toml").contains("\"2.0.0\""), has_grown, "mishap {index}");
        weekly.run("git reset -q --hard && git clean -qfd");
    }

    write_schema(weekly.project.dir.path(), "next.json", &broken_version());
    follow(&weekly, "--schema ../next.json", 3, "upstream-moved");
    assert_contains(&weekly.project.read("tfbridge.toml"), &["\"2.0.0\""]);
}

#[test]
fn a_lost_schema_is_replaced_only_by_force_and_still_judged() {
    let project = project_of(&first_version(), &["--languages", "python"]);
    project.remove(SNAPSHOT);
    assert_contains(report(&mut project.command("check"), 1)["fix"].as_str().unwrap(), &["--force --schema FILE"]);
    assert_contains(&fail(&mut project.with_schema("regenerate", &first_version()), 1), &["--force --schema FILE"]);
    assert_contains(&fail(project.command("regenerate").arg("--force"), 2), &["--force --schema FILE"]);
    fail(project.with_schema("regenerate", &broken_version()).arg("--force"), 3);
    run(project.with_schema("regenerate", &first_version()).arg("--force"));
    project.assert_clean();
}

#[test]
fn no_command_is_advised_where_only_version_control_helps() {
    let project = project_of(&first_version(), &["p@1.0.0", "--languages", "python"]);
    fs::write(project.root.join(".tfbridge/upstream.json"), "{").unwrap();
    assert_eq!(report(&mut project.command("check"), 1)["fix"], json!(null));
}

#[test]
fn a_pin_and_a_schema_may_be_moved_by_hand_in_either_order() {
    let project = project_of(&first_version(), &["p@1.0.0", "--languages", "python"]);
    project.replace("tfbridge.toml", "\"1.0.0\"", "\"1.1.0\"");
    run(&mut project.with_schema("regenerate", &grown_version()));
    project.assert_clean();

    run(project.with_schema("regenerate", &broken_version()).arg("--allow-breaking"));
    assert_eq!(project.findings(1), ["upstream-version tfbridge.toml"]);
    fail(&mut project.command("release"), 1);
    project.replace("tfbridge.toml", "\"1.1.0\"", "\"2.0.0\"");
    run(&mut project.command("regenerate"));
    project.assert_clean();
}

#[test]
fn check_names_the_overrides_that_would_stop_its_fix() {
    let project = project_of(&first_version(), &["--languages", "python"]);
    project.configure("[resources.p_old]\nname = 'Relic'");
    let found = report(&mut project.with_schema("check", &broken_version()), 3);
    assert_eq!(lines(&found["findings"], &["kind"]), ["upstream-moved", "override", "breaking"]);
    assert_eq!(found["findings"][1]["line"], project.read("tfbridge.toml").lines().count() - 1);
}
