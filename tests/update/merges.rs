//! Two branches that both regenerated, merged by Git.

use std::process::Command;

use serde_json::{Value, json};

use crate::fixture::{SCHEMA, lines, project_of};
use crate::support::{Scaffold, assert_contains, outcome, run};

fn git(project: &Scaffold, args: &[&str]) -> Command {
    let mut git = Command::new("git");
    git.current_dir(&project.root).env("GIT_CONFIG_GLOBAL", project.dir.path().join("no-config"));
    git.env("GIT_CONFIG_NOSYSTEM", "1").args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(args);
    git
}

fn commit(project: &Scaffold) {
    run(&mut git(project, &["add", "--all"]));
    run(&mut git(project, &["commit", "--message", "Regenerate"]));
}

fn version(form: &str) -> Value {
    let mut parts = json!({
        "p_box": { "size": "number optional", "lid": { "#": form, "colour": "string optional" } },
        "p_oven": {},
        "p_oven_door": { "width": "number optional" },
    });
    if form == "list" {
        parts["p_oven"]["door"] = json!({});
        parts["p_oven_door"]["height"] = json!("number optional");
    }
    parts
}

/// `main` has renamed the box and its size, and is merging a bump that would have made the lid a list, and moved
/// a class and an argument in Python.
fn merging(conflict_style: &str) -> Scaffold {
    let project = project_of(&version("one"), &["--languages", "python"]);
    project.configure("[resources.p_box]\nname = 'Carton'\nproperties.size.name = 'bulk'");
    run(&mut git(&project, &["init", "--initial-branch", "main"]));
    commit(&project);

    run(&mut git(&project, &["checkout", "-b", "bump"]));
    run(&mut project.with_schema("regenerate", &version("list")));
    commit(&project);

    run(&mut git(&project, &["checkout", "main"]));
    project.replace("tfbridge.toml", "'Carton'", "'Case'");
    project.replace("tfbridge.toml", "'bulk'", "'volume'");
    run(project.command("regenerate").arg("--allow-breaking"));
    commit(&project);

    let style = format!("merge.conflictStyle={conflict_style}");
    let merge = outcome(&mut git(&project, &["-c", &style, "merge", "--no-edit", "bump"]));
    assert_contains(&merge.stdout, &["Merge conflict in tfbridge.lock"]);
    project
}

#[track_caller]
fn assert_nothing_lost(project: &Scaffold) {
    let schema: Value = serde_json::from_str(&project.read(SCHEMA)).unwrap();
    let case = &schema["resources"]["p:index/case:Case"];
    assert_eq!(case["inputProperties"]["lid"]["$ref"], "#/types/p:index/CaseLid:CaseLid");
    assert_eq!(lines(&case["aliases"], &["type"]), ["p:index/box:Box", "p:index/carton:Carton"]);
    let lock = project.read("tfbridge.lock");
    assert!(lock.contains("former-names = [\"bulk\"]") && !lock.contains("<<<"), "{lock}");
    assert_contains(&lock, &["OvenDoor args\" = \"OvenDoorArgs\"", "OvenDoor init-order\" = \"height\""]);
    project.assert_clean();
}

#[test]
fn regenerate_settles_every_conflict_with_what_both_branches_kept() {
    for style in ["merge", "diff3"] {
        let project = merging(style);
        run(project.command("regenerate").arg("--force"));
        assert_nothing_lost(&project);
    }
}

#[test]
fn a_lock_that_is_deleted_in_a_merge_comes_back_from_both_sides_of_the_record() {
    let project = merging("merge");
    project.remove("tfbridge.lock");
    run(project.command("regenerate").arg("--force"));
    assert_nothing_lost(&project);
}
