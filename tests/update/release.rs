//! The record of a release, and the version numbers that it allows.

use serde_json::{Value, json};

use crate::fixture::{RECORD, broken_version, changes, first_version, grown_version, project_of, report};
use crate::support::{Scaffold, assert_contains, fail, outcome, run};

const RELEASED: &str = ".tfbridge/released.json";

fn pinned(parts: &Value) -> Scaffold {
    project_of(parts, &["p@1.0.0", "--languages", "python"])
}

fn set_version(project: &Scaffold, version: &str) {
    let mut config: toml_edit::DocumentMut = project.read("tfbridge.toml").parse().unwrap();
    config["package"]["version"] = toml_edit::value(version);
    project.write("tfbridge.toml", config.to_string());
}

fn released_as(version: &str) -> Scaffold {
    let project = pinned(&first_version());
    set_version(&project, version);
    run(&mut project.command("regenerate"));
    assert_eq!(report(&mut project.command("release"), 0)["recorded"], true);
    project
}

fn bump(project: &Scaffold, parts: &Value, version: &str) -> Value {
    report(project.with_schema("regenerate", parts).args(["--allow-breaking", "--upstream-version", version]), 0)
}

/// Those of `versions` that `release --check` lets pass.
fn allowed<'a>(project: &Scaffold, versions: &[&'a str]) -> Vec<&'a str> {
    let passes = |version: &&str| {
        set_version(project, version);
        let code = outcome(project.command("release").arg("--check")).code;
        assert!(matches!(code, Some(0 | 3)), "{version}: {code:?}");
        code == Some(0)
    };
    versions.iter().copied().filter(passes).collect()
}

#[test]
fn the_version_must_cover_all_changes_since_the_release() {
    let versions = ["1.1.9", "1.2.0-rc.1", "1.2.0", "1.2.1", "1.3.0", "2.0.0-rc.1", "2.0.0"];
    let project = released_as("1.2.0");
    let record = project.read(RELEASED);
    assert_eq!(record, project.read(RECORD));
    assert_eq!(allowed(&project, &versions), versions[2..]);
    bump(&project, &first_version(), "1.0.1");
    assert_eq!(allowed(&project, &versions), versions[3..]);
    bump(&project, &grown_version(), "1.1.0");
    assert_eq!(allowed(&project, &versions), versions[4..]);
    bump(&project, &broken_version(), "2.0.0");
    assert_eq!(allowed(&project, &versions), versions[5..]);
    assert_eq!(project.read(RELEASED), record);
}

#[test]
fn the_recommended_bump_counts_from_the_release() {
    let project = released_as("0.4.2");
    let advice = |found: Value| json!([found["released"], found["bump"], found["nextVersion"]]);
    assert_eq!(advice(bump(&project, &broken_version(), "2.0.0")), json!(["0.4.2", "major", "0.5.0"]));

    // A second break needs no second bump, and a compatible change does not hide the first.
    set_version(&project, "0.5.0");
    assert_contains(&run(&mut project.command("regenerate")), &["(0.4.2 to 0.5.0", "Version 0.5.0 is high enough."]);
    let mut parts = broken_version();
    parts["p_tray"] = json!({});
    assert_eq!(advice(report(&mut project.with_schema("check", &parts), 1)), json!(["0.4.2", "major", "0.5.0"]));
    assert_eq!(advice(bump(&project, &parts, "2.1.0")), json!(["0.4.2", "major", "0.5.0"]));

    // What came and went between two releases breaks nobody.
    assert_eq!(advice(bump(&project, &first_version(), "3.0.0")), json!(["0.4.2", "patch", "0.4.3"]));
}

#[test]
fn a_version_that_is_too_low_is_not_recorded_until_the_hint_is_followed() {
    let project = released_as("1.2.0");
    bump(&project, &broken_version(), "2.0.0");
    let before = project.tree();
    assert_eq!(changes(&report(&mut project.command("release"), 3))[0], "breaking removed p_old");
    assert_contains(&fail(&mut project.command("release"), 3), &["1.2.0 is too low", "`version = \"2.0.0\"`"]);
    assert_eq!(project.tree(), before);

    set_version(&project, "2.0.0");
    assert_contains(&fail(&mut project.command("release"), 1), &["not up to date", "tfbridge check -C"]);
    run(&mut project.command("regenerate"));
    assert_contains(&run(&mut project.command("release")), &["Recorded 2.0.0", "tag v2.0.0"]);
    project.assert_clean();
    let before = project.tree();
    assert_contains(&run(&mut project.command("release")), &["2.0.0 is the recorded release"]);
    assert_eq!(run(&mut project.command("regenerate")), "The project is up to date.\n");
    assert_eq!(project.tree(), before);
}

#[test]
fn a_pre_release_does_not_move_the_record() {
    let project = released_as("1.2.0");
    set_version(&project, "1.2.1-rc.1");
    run(&mut project.command("regenerate"));
    assert_eq!(report(&mut project.command("release"), 0)["recorded"], false);
    bump(&project, &broken_version(), "2.0.0");
    assert_eq!(allowed(&project, &["1.2.1-rc.2", "1.2.1", "2.0.0"]), ["2.0.0"]);
}

#[test]
fn an_unpinned_project_and_a_damaged_record_are_refused() {
    let project = project_of(&first_version(), &["--languages", "python"]);
    assert_contains(&run(project.command("release").arg("--check")), &["No release is recorded"]);
    assert_contains(&fail(&mut project.command("release"), 1), &["unpinned", "--upstream-version"]);
    assert!(!project.root.join(RELEASED).exists());

    let project = released_as("1.2.0");
    project.write(RELEASED, format!("\u{feff}{}", project.read(RELEASED).replace('\n', "\r\n")));
    assert_eq!(report(&mut project.command("release"), 0)["changes"], json!([]));
    project.write(RELEASED, "{");
    assert_contains(&fail(project.command("release").arg("--check"), 2), &[RELEASED, "restore"]);
    let bumped = outcome(project.with_schema("regenerate", &grown_version()).args(["--upstream-version", "1.1.0"]));
    assert!(bumped.code == Some(0) && bumped.stderr.contains(RELEASED), "{}", bumped.stderr);
}

#[test]
fn before_any_release_a_refusal_is_short_and_recommends_no_bump() {
    let parts: Value = (0..40).map(|index| (format!("p_r{index}"), json!({ "size": "number optional" }))).collect();
    let project = pinned(&parts);
    let (config, integers) = (project.read("tfbridge.toml"), "[resources.'*'.properties]\nsize.type = 'integer'");
    project.append_config(integers);
    let refusal = outcome(&mut project.command("regenerate"));
    let said = refusal.stdout + &refusal.stderr;
    assert_contains(&said, &["Breaking changes (40)", "nothing is released yet", "--allow-breaking"]);
    assert!(refusal.code == Some(3) && said.lines().count() < 10 && !said.contains("0.2.0"), "{said}");
    assert!(outcome(project.command("regenerate").arg("--all")).stdout.lines().count() > 40);

    project.write("tfbridge.toml", config);
    run(&mut project.command("release"));
    project.append_config(integers);
    let refusal = outcome(&mut project.command("regenerate"));
    assert!(refusal.stdout.lines().count() > 40 && refusal.stdout.contains("0.1.0 to 0.2.0"), "{}", refusal.stdout);
}
