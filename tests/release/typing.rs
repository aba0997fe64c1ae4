//! What people type in their first hour.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{RANDOM, Sandbox};
use crate::support::{assert_contains, fail, repo, run};

fn garden(sandbox: &Sandbox, args: &[&str]) -> std::process::Command {
    let mut new = sandbox.scaffold(args);
    new.arg("--schema").arg(repo("examples/garden.json"));
    new
}

#[test]
fn a_repository_is_read_from_a_clone_address_or_a_page() {
    let sandbox = Sandbox::new();
    sandbox.scaffold_small(&["--languages", "go"]);
    for (typed, url, module) in [
        ("ssh://git@github.com:22/acme/dice.git", "github.com/acme/dice", "github.com/acme/dice"),
        ("git+https://www.github.com/acme/dice.git#readme", "github.com/acme/dice", "github.com/acme/dice"),
        ("https://github.com/acme/dice/tree/main", "github.com/acme/dice", "github.com/acme/dice"),
        ("https://github.com/acme/infra/a/tree/b", "github.com/acme/infra", "github.com/acme/infra/a/tree/b"),
        ("git@gitlab.com:acme/team/dice.git", "gitlab.com/acme/team/dice", "gitlab.com/acme/team/dice"),
        ("https://gitlab.com/acme/infra/-/tree/main/dice", "gitlab.com/acme/infra", "gitlab.com/acme/infra/dice"),
    ] {
        sandbox.configure(&[("package", "repository", typed)]);
        assert_contains(&sandbox.read("NOTICE"), &[&format!("Its source is at https://{url}.\n")]);
        assert_contains(&sandbox.read("sdk/go.mod"), &[&format!("module {module}/sdk\n")]);
    }
    sandbox.configure(&[("tfbridge", "repository", "https://github.com/acme/tfbridge/tree/main")]);
    assert_contains(&sandbox.read("tools/install-tfbridge.sh"), &["set -- https://github.com/acme/tfbridge "]);
}

#[test]
fn new_takes_the_names_and_lists_what_is_left_to_decide() {
    let sandbox = Sandbox::new();
    for (flag, wrong) in [("--nodejs-package", "Acme"), ("--dotnet-package", "Acme"), ("--repository", "acme/garden")] {
        // Without a schema, the refusal has to come before the fetch.
        assert_contains(
            &fail(&mut sandbox.scaffold(&[RANDOM, flag, wrong]), 2),
            &[&format!("{flag}: `{wrong}`"), "like"],
        );
    }
    let summary = run(&mut garden(&sandbox, &["--python-package", "acme_garden"]));
    let open = ["Before a first release", "`repository` under [package]", "under [nodejs], [dotnet]", "`publisher`"];
    assert_contains(&summary, &open);

    fs::remove_dir_all(&sandbox.project).unwrap();
    let mut new = garden(&sandbox, &["--address", "terraform-provider-garden", "--upstream-version", "v1.2.3"]);
    new.args(["--publisher", "Acme", "--repository", "github.com/acme/garden", "--languages", "nodejs,dotnet"]);
    new.args(["--nodejs-package", "@acme/garden", "--dotnet-package", "Acme.Garden", "--format", "json"]);
    let report: Value = serde_json::from_str(&run(&mut new)).unwrap();
    assert_eq!(report["upstream"]["version"], "1.2.3");
    assert_eq!(report["beforeRelease"].as_array().unwrap().len(), 1, "{report}");
    assert_contains(&sandbox.read("sdk/nodejs/package.json"), &["\"@acme/garden\"", "\"Acme\""]);
    assert!(sandbox.project.join("sdk/dotnet/Acme.Garden.csproj").is_file());
}

#[test]
fn a_fresh_clone_keeps_its_files_and_commands_work_from_its_subfolders() {
    let sandbox = Sandbox::new();
    let theirs = ["README.md", "LICENSE.txt", ".gitignore"];
    theirs.iter().for_each(|name| sandbox.write(name, "mine\n"));
    sandbox.commit_all();
    let mut new = sandbox.in_project("tfbridge", &["new", "garden@1.0.0", "--out", ".", "--schema"]);
    let summary = run(new.arg(repo("examples/garden.json")));
    assert_contains(&summary, &["Kept your README.md", "Kept your .gitignore", "Next:\n  make install"]);

    let below = |command: &str| {
        let mut tfbridge = sandbox.tfbridge(&[command]);
        tfbridge.current_dir(sandbox.project.join("examples/basic"));
        tfbridge
    };
    run(&mut below("check"));
    let config = sandbox.read("tfbridge.toml").replace("\"0.1.0\"", "\"v1.4.0\"").replace("\"1.0.0\"", "\"v1.0.0\"");
    sandbox.write("tfbridge.toml", &config);
    assert_contains(&fail(&mut below("release"), 1), &["tfbridge check -C ../.."]);
    run(&mut below("regenerate"));
    assert_contains(&run(&mut below("release")), &["Recorded 1.4.0"]);
    assert_eq!(theirs.map(|name| sandbox.read(name)), ["mine\n"; 3]);
    assert_eq!(sandbox.read("tfbridge.toml"), config);

    // Another repository is no part of the project around it.
    fs::create_dir(sandbox.project.join("examples/.git")).unwrap();
    assert_contains(&fail(&mut below("check"), 2), &["there is no `tfbridge.toml` here"]);
}

#[test]
fn a_match_is_offered_only_when_it_is_near() {
    let sandbox = Sandbox::new();
    run(&mut garden(&sandbox, &["--languages", "go"]));
    let config = sandbox.read("tfbridge.toml");
    for (table, wanted) in [
        ("resources.gardenBed", Some("garden_bed")),
        ("resources.water_timer", Some("garden_water_timer")),
        ("resources.garden_hut", None),
        ("pyhton", Some("python")),
        ("ruby", None),
    ] {
        sandbox.write("tfbridge.toml", &format!("{config}\n[{table}]\nexclude = true\n"));
        let said = fail(&mut sandbox.regenerate(&[]), 2);
        let offered = said.split_once("nearest match is `").and_then(|(_, rest)| rest.split('`').next());
        assert_eq!(offered, wanted, "{said}");
    }
}

#[test]
fn every_json_report_has_the_same_envelope_and_its_old_keys() {
    let sandbox = Sandbox::new();
    sandbox.scaffold_small(&[&format!("{RANDOM}@1.0.0"), "--languages", "go"]);
    sandbox.write("upstream.mod", "module example.com/provider\n\ngo 1.22\n");
    sandbox.write("empty.log", "");
    for line in [
        "check --directory .",
        "regenerate --directory .",
        "release --directory .",
        "doctor --directory . empty.log",
        "diff ../schema.json ../schema.json --address random@latest",
        "new --schema ../schema.json --languages go --out ../other",
        "pins --go-mod upstream.mod",
    ] {
        let args: Vec<_> = line.split(' ').chain(["--format", "json"]).collect();
        let report: Value = serde_json::from_str(&run(&mut sandbox.in_project("tfbridge", &args))).unwrap();
        assert_eq!(
            [&report["format"], &report["command"], &report["exitCode"]],
            [&json!(1), &json!(args[0]), &json!(0)]
        );
        if args[0] == "pins" {
            assert!(report["shimModule"].is_string() && report["shimModule"] == report["shim_module"], "{report}");
        }
    }
    let schema = |args: &[&str]| run(&mut sandbox.tfbridge(args));
    assert_eq!(
        schema(&["schema", "schema.json", "random"]),
        schema(&["schema", "--schema=schema.json", "--address=random"])
    );
    assert_contains(&fail(&mut sandbox.tfbridge(&["new", "schema.json"]), 2), &["`--schema schema.json`"]);
}

#[test]
fn new_shares_types_only_where_the_go_sdk_would_be_too_large() {
    // Five levels of eight blocks are 37,448 types.
    let block = (0..5).fold(json!({ "attributes": { "x": { "type": "string", "optional": true } } }), |block, _| {
        let nested = |index| (format!("b{index}"), json!({ "nesting_mode": "single", "block": block }));
        json!({ "block_types": (0..8).map(nested).collect::<Value>() })
    });
    let sandbox = Sandbox::new();
    let sections = json!({ "resource_schemas": { "random_rule": { "version": 0, "block": block } } });
    sandbox.scaffold_schema(RANDOM, sections, &["--languages", "go"]);
    assert_contains(
        &sandbox.read("tfbridge.toml"),
        &["\n[resources.random_rule]\nshare-types = true # 37448 types become 5\n"],
    );
}
