//! What `regenerate` writes, what it leaves alone, and when it stops.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::fixture::{
    RECORD, SCHEMA, broken_version, changes, first_version, grown_version, lines, project, project_of, report,
    write_schema,
};
use crate::support::{assert_contains, fail, outcome, run, scaffold};

#[test]
fn a_bump_ends_where_a_new_project_would_and_touches_only_what_changed() {
    let project = project();
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    let before = project.tree();
    for path in before.iter().filter(|(_, hash)| hash.is_some()).map(|(path, _)| project.root.join(path)) {
        File::options().write(true).open(path).unwrap().set_modified(long_ago).unwrap();
    }
    run(project.with_schema("regenerate", &broken_version()).arg("--allow-breaking"));

    let (after, mut fresh) = (project.tree(), project_of(&broken_version(), &[]).tree());
    for seeded in project.read(".tfbridge/manifest").lines().filter_map(|line| line.strip_prefix("seeded - ")) {
        fresh.insert(seeded.to_owned(), before[seeded].clone());
    }
    assert_eq!(after, fresh);
    assert!(before.contains_key("sdk/dotnet/Old.cs") && !after.contains_key("sdk/dotnet/Old.cs"));
    for (path, hash) in after.iter().filter(|(_, hash)| hash.is_some()) {
        let untouched = fs::metadata(project.root.join(path)).unwrap().modified().unwrap() == long_ago;
        assert_eq!(untouched, before.get(path) == Some(hash), "{path}");
    }
    project.assert_clean();
}

#[test]
fn the_users_own_edits_survive_a_bump() {
    let project = project();
    let own_lines = "\nrequire example.com/mine v1.2.3 // mine\n\nreplace example.com/mine => ../mine\n";
    project.write("provider/go.mod", project.read("provider/go.mod") + own_lines);
    project.write("provider/hooks.go", project.read("provider/hooks.go") + "// Mine.\n");
    project.write("README.md", "Mine.\n");
    project.write("sdk/dotnet/Mine.cs", "// Mine.\n");
    project.remove("examples/basic/Pulumi.yaml");
    project.replace(
        "tfbridge.toml",
        "[upstream]\n",
        "# Ask before a bump.\n[upstream]\nversion = '1.0.0' # or later\n",
    );
    run(&mut project.command("regenerate"));
    let (config, hooks) = (project.read("tfbridge.toml"), project.read("provider/hooks.go"));

    project.replace("provider/go.mod", "pulumi-terraform-bridge/v3 v3.120.0", "pulumi-terraform-bridge/v3 v3.100.0");
    let summary = run(project.with_schema("regenerate", &grown_version()).args(["--upstream-version", "1.1.0"]));
    assert_contains(&summary, &["from 1.0.0 to 1.1.0", "New: new resource", "`provider/go.mod`: "]);
    assert_eq!(project.read("tfbridge.toml"), config.replace("'1.0.0'", "\"1.1.0\""));
    assert_contains(&project.read("provider/go.mod"), &[own_lines, "pulumi-terraform-bridge/v3 v3.120.0"]);
    assert_eq!(
        [project.read("provider/hooks.go"), project.read("README.md"), project.read("sdk/dotnet/Mine.cs")],
        [&hooks, "Mine.\n", "// Mine.\n"]
    );
    assert!(!project.root.join("examples/basic/Pulumi.yaml").exists());
    project.assert_clean();
}

#[test]
fn breaking_changes_come_before_hand_edits_and_both_stop_the_write() {
    let project = project();
    project.write("Makefile", "mine:\n");
    let before = project.tree();
    for (flags, code) in [(&[][..], 3), (&["--force"], 3), (&["--allow-breaking"], 1)] {
        for dry_run in [&[][..], &["--dry-run"]] {
            let found = report(project.with_schema("regenerate", &broken_version()).args(flags).args(dry_run), code);
            assert_eq!(found["written"], false);
        }
    }
    let accepting = || {
        let mut command = project.with_schema("regenerate", &broken_version());
        command.args(["--force", "--allow-breaking"]);
        command
    };
    assert_contains(&run(accepting().arg("--dry-run")), &["Would change", "`Makefile`"]);
    assert_eq!(project.tree(), before);
    assert_contains(
        &run(accepting().args(["--format", "markdown"])),
        &["### Breaking changes (1)", "### Hand edits discarded (1)"],
    );
    project.assert_clean();
}

#[test]
fn an_edited_left_over_and_a_file_in_the_way_are_hand_edits_too() {
    let project = project();
    project.write("sdk/dotnet/Old.cs", "// Mine.\n");
    project.write("sdk/dotnet/New.cs", "// Mine.\n");
    let found = report(project.with_schema("regenerate", &broken_version()).arg("--allow-breaking"), 1);
    let edited: serde_json::Value =
        found["files"].as_array().unwrap().iter().filter(|file| file["edited"] == true).cloned().collect();
    assert_eq!(lines(&edited, &["action", "path"]), ["update sdk/dotnet/New.cs", "remove sdk/dotnet/Old.cs"]);
}

#[test]
fn unmanaged_files_are_not_written_or_removed_until_they_are_given_back() {
    let project = project();
    project.write("Makefile", "mine:\n");
    project.replace("tfbridge.toml", "format = 1\n", "format = 1\nunmanaged = ['Makefile', 'sdk/dotnet/*.cs']\n");
    project.assert_clean();
    run(project.with_schema("regenerate", &broken_version()).args(["--allow-breaking", "--force"]));
    assert_eq!(project.read("Makefile"), "mine:\n");
    assert!(project.root.join("sdk/dotnet/Old.cs").exists() && !project.root.join("sdk/dotnet/New.cs").exists());
    project.assert_clean();

    project.replace("tfbridge.toml", ", 'sdk/dotnet/*.cs'", "");
    assert!(project.findings(1).contains(&"left-over sdk/dotnet/Old.cs".to_owned()));
    run(project.command("regenerate").arg("--force"));
    assert!(!project.root.join("sdk/dotnet/Old.cs").exists() && project.root.join("sdk/dotnet/New.cs").exists());
    project.assert_clean();
}

#[test]
fn dropping_a_language_removes_its_folder() {
    let project = project();
    project.replace("tfbridge.toml", "[package]\n", "[package]\nlanguages = ['dotnet']\n");
    assert!(project.findings(3).contains(&"left-over sdk/go/p/box.go".to_owned()));
    run(project.command("regenerate").arg("--allow-breaking"));
    let left: Vec<_> =
        fs::read_dir(project.root.join("sdk")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(left, ["dotnet"]);
    project.assert_clean();
}

#[test]
fn a_break_from_the_config_alone_is_judged_against_the_record() {
    let project = project();
    project.append_config("[resources.p_box]\nproperties.size.type = 'integer'");
    assert_eq!(changes(&report(&mut project.command("regenerate"), 3)), ["breaking type-changed p_box.size"]);

    project.remove(SCHEMA);
    assert_eq!(changes(&report(&mut project.command("regenerate"), 3)), ["breaking type-changed p_box.size"]);
    project.remove(RECORD);
    assert_contains(&fail(&mut project.command("regenerate"), 1), &[RECORD, "restore"]);
    assert_contains(&fail(project.command("regenerate").arg("--force"), 2), &[RECORD, "judged against this file"]);
    run(project.command("regenerate").args(["--force", "--allow-breaking"]));
    project.remove(SCHEMA);
    run(&mut project.command("regenerate"));
    project.assert_clean();
}

#[test]
fn renaming_the_package_is_breaking_and_moves_the_plugin() {
    let project = project();
    project.replace("tfbridge.toml", "name = \"p\"", "name = \"q\"");
    assert!(changes(&report(&mut project.command("regenerate"), 3)).contains(&"breaking renamed -".to_owned()));
    run(project.command("regenerate").arg("--allow-breaking"));
    assert!(!project.root.join("provider/cmd/pulumi-resource-p").exists());
    project.assert_clean();
}

#[test]
fn an_override_that_no_longer_matches_names_the_nearest() {
    let project = project();
    project.configure("[resources.p_box]\nproperties.size.type = 'integer'");
    let mut renamed = first_version();
    renamed["p_box"] = json!({ "id": "string computed", "sizes": "number optional" });
    let message = fail(project.with_schema("regenerate", &renamed).arg("--allow-breaking"), 2);
    assert_contains(&message, &["tfbridge.toml:", "`size`", "nearest match is `sizes`"]);
}

#[test]
fn all_overrides_that_a_bump_leaves_dead_are_listed_at_once() {
    let project = project_of(
        &json!({
            "provider": { "url": "string optional" },
            "p_box": { "size": "number optional", "depth": "number optional", "serial": "string computed" },
            "p_old_one": {},
            "data.p_label": {},
        }),
        &["--languages", "python"],
    );
    let head = project.read("tfbridge.toml");
    let lines = [
        "modules.old = ['old_']",
        "provider.properties.url.env = ['URL']",
        "resources.p_old_one.name = 'Relic'",
        "resources.p_box.id = 'serial'",
        "resources.p_box.properties.depth.type = 'integer'",
        "resources.p_box.properties.size.name = 'volume'",
        "data-sources.p_label.name = 'getTag'",
    ];
    project.write("tfbridge.toml", format!("{}\n{head}", lines.join("\n")));
    run(project.command("regenerate").arg("--allow-breaking"));

    let next = json!({ "p_box": { "depth": "string optional" } });
    let message = fail(project.with_schema("regenerate", &next).arg("--allow-breaking"), 2);
    let named = message.lines().filter_map(|line| line.split("tfbridge.toml:").nth(1)?.split(':').next());
    let mut named: Vec<_> = named.collect();
    named.sort();
    assert_eq!(named, ["1", "2", "3", "4", "5", "6", "7"], "{message}");
    project.write("tfbridge.toml", head);
    run(project.with_schema("regenerate", &next).arg("--allow-breaking"));
}

#[test]
fn a_new_credential_is_secret_and_listed_unless_the_config_says_otherwise() {
    let mut parts = first_version();
    parts["provider"] = json!({
        "api_token": "string optional",
        "db_password": "string optional",
        "password": "string optional sensitive",
    });
    let project = project_of(&first_version(), &["--languages", "python"]);
    let markdown = run(project.with_schema("regenerate", &parts).args(["--dry-run", "--format", "markdown"]));
    assert_contains(&markdown, &["`secret = false` (2)\n\n- `provider.api_token`\n- `provider.db_password`\n"]);

    project.append_config("[provider.properties]\napi_token = { secret = false }");
    assert_eq!(
        report(&mut project.with_schema("regenerate", &parts), 0)["newSecrets"],
        json!(["provider.db_password"])
    );
    let schema: serde_json::Value = serde_json::from_str(&project.read(SCHEMA)).unwrap();
    let is_secret = |name: &str| schema["config"]["variables"][name]["secret"] == true;
    assert_eq!(["apiToken", "dbPassword"].map(is_secret), [false, true]);
}

#[test]
fn an_upgrade_keeps_a_guess_undone_and_warns_once() {
    let settings = json!({ "token": "string optional", "password": "string optional" });
    for line in ["[provider.properties]\ntoken = { secret = true }", "[provider]\nproperties = { token.secret = true }"]
    {
        let project = project_of(&json!({ "provider": settings, "p_box": {} }), &["--languages", "python"]);
        // As 0.1 left it once the line for `password` was deleted.
        project.replace("tfbridge.toml", "[package]\n", "[package]\nguess-secrets = false\n");
        project.configure(line);
        project.replace("tfbridge.toml", "guess-secrets = false\n", "");
        project.replace("tfbridge.lock", "format = 2", "format = 1");
        let schema = project.read(SCHEMA);

        let first = outcome(&mut project.command("regenerate"));
        assert_contains(&first.stderr, &["the order of a replacement changes", "`provider.password` is named like"]);
        assert_contains(&project.read("tfbridge.toml"), &["password = { secret = false }"]);
        assert_eq!((first.code, project.read(SCHEMA)), (Some(0), schema));
        assert_eq!(outcome(&mut project.command("regenerate")).stderr, "");
        project.assert_clean();
    }
}

#[test]
fn the_secret_lines_that_0_1_wrote_go_with_their_values() {
    let dir = tempfile::TempDir::new().unwrap();
    let settings = json!({ "proxy": { "password": "string optional" }, "token": "string optional" });
    let path = write_schema(dir.path(), "1.json", &json!({ "provider": settings, "p_box": {}, "data.p_key": {} }));
    let mut schema: serde_json::Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    schema["provider_schemas"]["example.com/acme/p"]["data_source_schemas"]["p_key"]["block"]["attributes"]["login"] =
        json!({ "type": ["object", { "password": "string" }], "computed": true });
    fs::write(&path, schema.to_string()).unwrap();
    let project = scaffold(&path, &["--languages", "python"]);
    let (head, stays) = (project.read("tfbridge.toml"), "\n[provider.properties]\ntoken = { secret = true }\n");
    let dead = "\"proxy.password\" = { secret = true }\n\n\
        [data-sources.p_key.properties]\n\"login.password\" = { secret = true }\n";
    let bump = || {
        let mut command =
            project.with_schema("regenerate", &json!({ "provider": { "token": "string optional" }, "p_box": {} }));
        command.arg("--allow-breaking");
        command
    };

    // A misspelt line was never a guess, and to drop it would leave a secret in clear.
    let misspelt = format!("{head}{stays}{dead}\n[resources.p_box.properties]\npassword = {{ secret = true }}\n");
    project.write("tfbridge.toml", &misspelt);
    assert_contains(&fail(&mut bump(), 2), &[&format!("tfbridge.toml:{}:", misspelt.lines().count())]);

    project.write("tfbridge.toml", format!("{head}{stays}{dead}"));
    let deleted = json!(["provider.proxy.password", "data.p_key.login.password"]);
    assert_eq!(report(&mut bump(), 0)["deletedOverrides"], deleted);
    assert_eq!(project.read("tfbridge.toml"), head + stays);
    project.assert_clean();
}

#[test]
fn a_version_and_a_schema_that_part_ways_get_a_warning() {
    let project = project();
    run(project.with_schema("regenerate", &first_version()).args(["--upstream-version", "v1.0.0"]));
    assert_contains(
        &outcome(&mut project.with_schema("regenerate", &grown_version())).stderr,
        &["still pinned to 1.0.0"],
    );
    run(project.with_schema("regenerate", &grown_version()).args(["--upstream-version", "1.1.0"]));
    project.replace("tfbridge.toml", "\"1.1.0\"", "\"1.2.0\"");
    assert_contains(
        &outcome(&mut project.command("regenerate")).stderr,
        &["the config says 1.2.0", "--upstream-version 1.2.0"],
    );
}

#[test]
fn a_schema_may_come_from_another_host_but_not_from_another_provider() {
    let project = project();
    let path = write_schema(project.dir.path(), "other.json", &first_version());
    let text = fs::read_to_string(&path).unwrap();
    fs::write(&path, text.replace("example.com", "mirror.example.org")).unwrap();
    assert_eq!(run(project.command("regenerate").arg("--schema").arg(&path)), "The project is up to date.\n");
    fs::write(&path, text.replace("acme/p", "acme/q")).unwrap();
    assert_contains(&fail(project.command("regenerate").arg("--schema").arg(&path), 2), &["no provider `acme/p`"]);
}

#[test]
fn newer_formats_and_a_newer_tfbridge_are_refused() {
    let edits = [
        ("tfbridge.toml", "format = 1", "format = 2\nfuture = true"),
        ("tfbridge.lock", "format = 2", "format = 3\nfuture = true"),
        ("tfbridge.lock", concat!("tfbridge = \"", env!("CARGO_PKG_VERSION")), "tfbridge = \"99.0.0"),
    ];
    for (file, from, to) in edits {
        let project = project();
        project.replace(file, from, to);
        let before = project.tree();
        for command in ["regenerate", "check"] {
            assert_contains(&fail(&mut project.command(command), 2), &[file, "upgrade tfbridge"]);
        }
        assert_eq!(project.tree(), before);
    }
}

#[test]
fn a_new_go_mod_moves_the_pins_and_a_conflict_comes_after_breaking_changes() {
    let dir = tempfile::TempDir::new().unwrap();
    let go_mod = |lines: &str| {
        let start = "module example.com/acme/terraform-provider-p\ngo 1.24\nrequire github.com/hashicorp/terraform-plugin-sdk/v2 v2.38.1\n";
        fs::write(dir.path().join("upstream.mod"), format!("{start}{lines}\n")).unwrap();
        dir.path().join("upstream.mod").to_str().unwrap().to_owned()
    };
    let forked = "require example.com/client v1.0.0\nreplace example.com/client => example.com/fork v1.0.1";
    let project = project_of(&first_version(), &["--runtime", "linked", "--go-mod", &go_mod(forked)]);
    project.write("provider/go.mod", project.read("provider/go.mod") + "\nreplace example.com/mine => ../mine\n");
    assert_contains(&project.read("provider/go.mod"), &["example.com/fork"]);
    run(project.command("regenerate").args(["--go-mod", &go_mod("")]));
    let merged = project.read("provider/go.mod");
    assert!(!merged.contains("example.com/fork") && merged.contains("example.com/mine"), "{merged}");
    project.assert_clean();

    let before = project.tree();
    let unresolved = go_mod("require example.com/client v0.0.0");
    for (parts, code) in [(grown_version(), 1), (broken_version(), 3)] {
        assert_contains(
            &fail(project.with_schema("regenerate", &parts).args(["--go-mod", &unresolved]), code),
            &["placeholder"],
        );
    }
    assert_eq!(project.tree(), before);
}
