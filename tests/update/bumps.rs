//! Real bumps against their model-labelled lists of changes, and the shapes from bug reports.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::fixture::{changes, lines, report};
use crate::support::{assert_contains, outcome, reference_data, reference_schema, run, scaffold, tfbridge};
use crate::weekly::Weekly;

/// The kinds that a listed change must give one of, and those that it may give too. Some reach no SDK.
fn kinds(listed: &str) -> (&'static [&'static str], &'static [&'static str]) {
    match listed {
        "added" => (&["added", "input-required"], &[]),
        "removed" => (&["removed"], &[]),
        "became deprecated" => (&["deprecated"], &[]),
        "became computed" => (&["output-required"], &["input-required"]),
        "became optional" => (&["input-optional"], &["output-optional"]),
        "became output only" => (&["input-removed", "removed"], &[]),
        "type changed" => (&["shape-changed", "type-changed"], &[]),
        "description changed" => (&["description-changed"], &[]),
        "schema version changed" | "block became attribute" | "attribute form changed" => (&[], &[]),
        "one-item list became object" | "list/set swapped" => (&[], &[]),
        other => panic!("an unknown kind of row: {other}"),
    }
}

/// The bridge does not serve ephemeral resources.
#[track_caller]
fn assert_agrees(table: &str, found: &Value) {
    let rows: Vec<Vec<&str>> = table
        .lines()
        .skip(1)
        .filter(|row| !row.starts_with("ephemeral."))
        .map(|row| row.split('\t').collect())
        .collect();
    let path_of = |row: &[&str]| row[0].strip_prefix("resource.").unwrap_or(row[0]).to_owned();
    // Where the lock keeps an output optional or an input required, it has met the change that upstream made.
    let kept = found.get("kept").map(|kept| lines(kept, &["terraform", "kind"])).unwrap_or_default();
    let met = kept.iter().filter_map(|entry| match entry.rsplit_once(' ')? {
        (path, "output") if rows.iter().any(|row| path_of(row) == path && row[1] == "added") => None,
        (path, "output") => Some(format!("{path} output-required")),
        (path, "input") => Some(format!("{path} input-optional")),
        _ => None,
    });
    let found: BTreeSet<String> = lines(&found["changes"], &["terraform", "kind"]).into_iter().chain(met).collect();
    let has_row = |path: &str, change: &str| rows.iter().any(|row| row[0] == path && row[1] == change);
    // `registry` to `registries`: the Pulumi name was the plural already.
    let pluralised = |row: &[&str]| match (row[1], row[0].strip_suffix('y'), row[0].strip_suffix("ies")) {
        ("removed", Some(stem), _) => has_row(&format!("{stem}ies"), "added"),
        ("added", _, Some(stem)) => has_row(&format!("{stem}y"), "removed"),
        _ => false,
    };
    let mut faults = Vec::new();
    let mut explained = BTreeSet::new();
    for row in &rows {
        let (path, (needed, allowed)) = (path_of(row), kinds(row[1]));
        let line = |kind: &&str| format!("{path} {kind}");
        // The SDKs have their own words for the provider and for a resource's ID.
        let our_words = row[1] == "description changed"
            && (path == "provider" || (row[0].starts_with("resource.") && row[0].ends_with(".id")));
        if !needed.is_empty()
            && !our_words
            && !pluralised(row)
            && !needed.iter().any(|kind| found.contains(&line(kind)))
        {
            faults.push(format!("missed: {path} {}", row[1]));
        }
        explained.extend(needed.iter().chain(allowed).map(line));
        // The lists stop at an attribute that was replaced as a whole.
        if row[1] == "type changed" || pluralised(row) {
            explained.extend(found.iter().filter(|change| change.starts_with(&format!("{path}."))).cloned());
        }
    }
    faults.extend(found.difference(&explained).map(|change| format!("invented: {change}")));
    assert_eq!(faults, [""; 0]);
}

/// `code` is the exit status of `diff`, and `flags` are for `new`.
fn assert_bump(name: &str, code: i32, flags: &[&str]) {
    let table = reference_data(&format!("bumps/{name}.tsv"));
    let table = fs::read_to_string(table).unwrap();
    let dir = TempDir::new().unwrap();
    let versions: Vec<_> = table.lines().next().unwrap().split('\t').skip(2).collect();
    let files: Vec<_> =
        versions.iter().map(|version| reference_schema(&format!("{name}-{version}"), dir.path())).collect();
    assert_agrees(&table, &report(tfbridge().arg("diff").args(&files), code));
    assert_eq!(report(tfbridge().arg("diff").args([&files[1], &files[1]]), 0)["changes"], json!([]));

    let weekly = Weekly::new([(versions[0], &files[0]), (versions[1], &files[1])], flags);
    let mut dry_run = weekly.project.command("regenerate");
    let found = report(dry_run.arg("--schema").arg(&files[1]).args(["--allow-breaking", "--dry-run"]), 0);
    assert_agrees(&table, &found);

    let request = weekly.bump();
    assert_contains(&request, &[&format!("Upstream moves from {} to {}.", versions[0], versions[1])]);
    assert!(!request.contains("needs your help") && request.len() < 65_536, "{request}");
    assert_eq!(request.contains("### Breaking changes"), code == 3);
    for secret in found["newSecrets"].as_array().unwrap() {
        assert_contains(&request, &[&format!("- `{}`\n", secret.as_str().unwrap())]);
    }
    run(weekly.project.command("check").arg("--schema").arg(&files[1]));
}

mod reference {
    use super::*;

    #[test]
    #[ignore = "needs the reference data"]
    fn random() {
        assert_bump("random", 0, &[]);
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn tls() {
        assert_bump("tls", 3, &[]);
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn helm() {
        assert_bump("helm", 3, &[]);
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn docker() {
        assert_bump("docker", 3, &[]);
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn the_reported_flips_are_one_change_each_or_kept() {
        let reports = reference_data("reports");
        let [before, after] = ["before", "after"].map(|side| reports.join(format!("max-items-{side}.json")));
        let remaining = [
            "breaking input-required crane_rig.permit",
            "breaking type-changed crane_rig.reach",
            "breaking input-required crane_rig.site",
            "notable secret-gained crane_rig.access_code",
            "notable output-required crane_rig.site",
        ];
        let flips = ["breaking shape-changed crane_rig.cable", "breaking shape-changed crane_rig.hook"];
        assert_eq!(
            changes(&report(tfbridge().arg("diff").args([&before, &after]), 3)),
            [&flips[..], &remaining].concat()
        );

        let found = report(scaffold(&before, &[]).command("regenerate").arg("--schema").arg(&after), 3);
        assert_eq!(changes(&found), remaining);
        let kept = ["shape list", "shape single", "sdk-name permit", "sdk-name permit"];
        assert_eq!(lines(&found["kept"], &["kind", "value"]), kept);
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn published_schemas_equal_themselves() {
        let bridges = reference_data("bridges");
        for name in ["random", "tls"] {
            let schema = bridges.join(format!("{name}/provider/cmd/pulumi-resource-{name}/schema.json"));
            let found = outcome(tfbridge().arg("diff").args([&schema, &schema]));
            assert_eq!((found.code, found.stdout.as_str()), (Some(0), "Nothing changes for users of the SDKs.\n"));
        }
    }

    mod extended {
        use super::*;

        #[test]
        #[ignore = "needs the reference data, and is slow without optimisation"]
        fn kubernetes() {
            assert_bump("kubernetes", 3, &["--languages", "python"]);
        }

        #[test]
        #[ignore = "needs the reference data, and is slow without optimisation"]
        fn aws() {
            assert_bump("aws", 0, &["--languages", "python"]);
        }
    }
}
