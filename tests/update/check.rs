//! What `check` takes for drift, and how it says so.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::fixture::{
    SCHEMA, broken_version, changes, first_version, grown_version, lines, project, project_of, report,
};
use crate::support::{Scaffold, assert_contains, fail, outcome, run, tfbridge};

#[test]
fn it_needs_no_toolchain_and_writes_nothing() {
    let project = project();
    assert_eq!(run(project.command("check").env_clear()), "No drift.\n");
    project.remove("Makefile");
    let (before, modified) =
        (project.tree(), || fs::metadata(project.root.join(".tfbridge")).unwrap().modified().unwrap());
    let last_change = modified();
    fail(project.command("check").env_clear(), 1);
    assert_eq!((project.tree(), modified()), (before, last_change));
    assert_contains(&fail(tfbridge().arg("check").current_dir(&project.dir), 2), &["there is no `tfbridge.toml` here"]);
}

#[test]
fn one_changed_byte_in_any_file_of_ours_is_drift() {
    let project = project();
    let manifest = project.read(".tfbridge/manifest");
    let entries = manifest.lines().filter(|line| line.starts_with("generated ") || line.starts_with("snapshot "));
    let paths: Vec<_> = entries.map(|line| line.splitn(3, ' ').last().unwrap()).chain([".tfbridge/manifest"]).collect();
    assert!(paths.len() > 60);
    for path in paths {
        let original = fs::read(project.root.join(path)).unwrap();
        let mut changed = original.clone();
        let at = if path == ".tfbridge/manifest" { 2 } else { changed.len() / 2 };
        changed.get_mut(at).map(|byte| *byte ^= 1).unwrap_or_else(|| changed.push(b'x'));
        project.write(path, changed);
        let findings = project.findings(1);
        assert!(findings.len() == 1 && findings[0].ends_with(&format!(" {path}")), "{path}: {findings:?}");
        project.write(path, original);
    }
    project.assert_clean();
}

#[test]
fn it_tells_the_kinds_of_drift_apart_and_its_fix_works() {
    let project = project();
    project.replace(
        "tfbridge.toml",
        "[package]\n",
        "[package]\nlanguages = ['dotnet', 'nodejs', 'python']\ndescription = 'Boxes.'\n",
    );
    project.replace("sdk/dotnet/Box.cs", "public", "private");
    project.remove("NOTICE");
    project.replace("provider/go.mod", "pulumi-terraform-bridge/v3 v3.120.0", "pulumi-terraform-bridge/v3 v3.100.0");
    let findings = project.findings(3);
    for expected in [
        "edited sdk/dotnet/Box.cs",
        "missing NOTICE",
        "left-over sdk/go/p/box.go",
        "pin provider/go.mod",
        &format!("stale {SCHEMA}"),
    ] {
        assert!(findings.iter().any(|finding| finding == expected), "{expected}: {findings:?}");
    }
    let text = outcome(tfbridge().arg("check").current_dir(&project.root)).stdout;
    assert_contains(
        &text,
        &[
            "Edited by hand (1):\n  sdk/dotnet/Box.cs:",
            "- ",
            "private",
            "+ ",
            "To fix: tfbridge regenerate --force --allow-breaking\n",
        ],
    );
    run(project.command("regenerate").args(["--force", "--allow-breaking"]));
    project.assert_clean();
}

#[test]
fn a_pin_changed_in_the_lock_is_drift() {
    let project = project();
    project.replace("tfbridge.lock", "pulumi-terraform-bridge/v3 v3.120.0", "pulumi-terraform-bridge/v3 v3.100.0");
    assert!(project.findings(1).contains(&"stale tfbridge.lock".to_owned()));
    run(&mut project.command("regenerate"));
    project.assert_clean();
}

#[test]
fn another_tfbridge_version_is_one_finding() {
    let project = project();
    project.replace("tfbridge.lock", concat!("tfbridge = \"", env!("CARGO_PKG_VERSION")), "tfbridge = \"0.0.1");
    project.replace("tfbridge.toml", "version = \"0.1.0\"", "version = \"0.2.0\"");
    assert_eq!(project.findings(1), ["tool-version tfbridge.lock"]);
    run(&mut project.command("regenerate"));
    project.assert_clean();
}

#[test]
fn an_edited_snapshot_stops_regenerate_until_it_is_accepted() {
    let project = project();
    project.replace(".tfbridge/upstream-schema.json", "\"size\"", "\"sizf\"");
    assert_eq!(project.findings(1), ["snapshot .tfbridge/upstream-schema.json"]);
    assert_contains(&fail(&mut project.command("regenerate"), 1), &["upstream-schema.json", "restore"]);
    fail(project.command("regenerate").arg("--force"), 3);
    run(project.with_schema("regenerate", &first_version()).arg("--force").arg("--drop-kept"));
    project.assert_clean();
}

#[test]
fn upstream_may_be_the_same_have_moved_or_have_broken() {
    let project = project();
    project.configure("[resources.p_old]\ndelete-before-replace = true");
    report(&mut project.with_schema("check", &first_version()), 0);
    let mut flipped = first_version();
    flipped["p_box"]["lid"]["#"] = json!("list");
    for moved in [grown_version(), flipped] {
        assert_eq!(
            lines(&report(&mut project.with_schema("check", &moved), 1)["findings"], &["kind"]),
            ["upstream-moved"]
        );
    }
    let found = report(&mut project.with_schema("check", &broken_version()), 3);
    assert_eq!(changes(&found)[0], "breaking removed p_old");
    assert_contains(found["fix"].as_str().unwrap(), &["--schema", "--allow-breaking"]);
}

#[test]
fn against_a_release_only_breaking_changes_fail() {
    let project = project();
    let released = project.dir.path().join("released.json");
    fs::copy(project.root.join(SCHEMA), &released).unwrap();
    run(&mut project.with_schema("regenerate", &grown_version()));
    assert_eq!(report(project.command("check").arg("--against").arg(&released), 0)["bump"], "minor");
    run(project.with_schema("regenerate", &broken_version()).arg("--allow-breaking"));
    project.assert_clean();
    let found = report(project.command("check").arg("--against").arg(&released), 3);
    assert_eq!((&found["changes"][0]["token"], &found["fix"]), (&json!("p:index/old:Old"), &json!(null)));
}

#[test]
fn github_gets_one_annotation_per_file_and_nothing_else() {
    let project = project();
    let lines = project.read("NOTICE").lines().count();
    project.write("NOTICE", project.read("NOTICE") + "::warning::100%\n");
    let found = outcome(tfbridge().args(["check", "-C", "project", "--format", "github"]).current_dir(&project.dir));
    assert_eq!((found.code, found.stdout.lines().count()), (Some(1), 1));
    let start = format!("::error file=project/NOTICE,line={},title=tfbridge%3A Edited by hand::", lines + 1);
    assert!(found.stdout.starts_with(&start), "{}", found.stdout);
    assert_contains(&found.stdout, &["%0A- ::warning::100%25%0A", "tfbridge regenerate -C project --force"]);
}

#[test]
fn a_resaved_config_and_lock_are_no_drift_and_keep_their_bytes() {
    let project = project();
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    for file in ["tfbridge.toml", "tfbridge.lock"] {
        let text = project.read(file);
        let reordered = text.parse::<toml::Table>().unwrap().to_string();
        for saved in
            [format!("\u{feff}{text}").into_bytes(), utf16(&text.replace('\n', "\r\n")), reordered.into_bytes()]
        {
            project.write(file, &saved);
            project.assert_clean();
            run(&mut project.command("regenerate"));
            assert_eq!(fs::read(project.root.join(file)).unwrap(), saved);
        }
    }
}

#[test]
fn a_clone_with_autocrlf_is_clean_and_can_be_bumped() {
    for keep_attributes in [true, false] {
        let origin = project_of(&first_version(), &[]);
        if !keep_attributes {
            origin.remove(".gitattributes");
        }
        let git = |args: &[&str]| {
            let settings = ["-c", "core.autocrlf=true", "-c", "user.name=test", "-c", "user.email=test@example.com"];
            run(Command::new("git").args(settings).args(args).current_dir(&origin.root))
        };
        git(&["init", "--quiet"]);
        git(&["add", "."]);
        git(&["commit", "--quiet", "--no-gpg-sign", "--message", "Start"]);
        git(&["clone", "--quiet", ".", "../a clöne"]);
        let clone = Scaffold { root: origin.dir.path().join("a clöne"), ..origin };
        assert_eq!(clone.read("NOTICE").contains("\r\n"), !keep_attributes);
        clone.assert_clean();
        run(clone.with_schema("regenerate", &broken_version()).args([
            "--allow-breaking",
            "--upstream-version",
            "2.0.0",
        ]));
        clone.assert_clean();
        let config = clone.read("tfbridge.toml");
        assert_eq!(config.matches("\r\n").count(), if keep_attributes { 0 } else { config.lines().count() });
    }
}
