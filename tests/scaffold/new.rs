//! `tfbridge new` as a whole: what it writes, what it says and what it refuses.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::garden::{self, TIMER, keys, provider, published, schema_file};
use crate::support::{assert_contains, fail, outcome, released_schema, run, scaffold, tfbridge};

pub fn files(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let files = walkdir::WalkDir::new(root).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    files
        .map(|file| (file.path().strip_prefix(root).unwrap().display().to_string(), fs::read(file.path()).unwrap()))
        .collect()
}

#[test]
fn a_schema_alone_gives_a_whole_project_and_a_summary() {
    let dir = TempDir::new().unwrap();
    let summary =
        run(tfbridge().args(["new", "--schema", "-"]).stdin(File::open(schema_file()).unwrap()).current_dir(&dir));
    assert_contains(
        &summary,
        &["2 resources, 2 functions", "Unpinned", "cd pulumi-garden", "TFBRIDGE_PROVIDER_GARDEN"],
    );
    let files = files(&dir.path().join("pulumi-garden"));
    let expected = "tfbridge.toml tfbridge.lock .tfbridge/upstream-schema.json Makefile README.md examples/basic/Pulumi.yaml \
        provider/go.mod provider/hooks.go provider/cmd/pulumi-resource-garden/main.go provider/cmd/pulumi-resource-garden/schema.json \
        sdk/nodejs/package.json sdk/python/pyproject.toml sdk/dotnet/Pulumi.Garden.csproj sdk/go.mod docs/_index.md";
    for path in expected.split(' ') {
        assert!(files.contains_key(path), "{path}");
    }
}

#[test]
fn what_the_plugin_does_not_serve_is_counted() {
    let mut file = provider(json!({}));
    let sections = file["provider_schemas"].as_object_mut().unwrap().values_mut().next().unwrap();
    sections["ephemeral_resource_schemas"] = json!({ "p_lease": { "block": {} }, "p_token": { "block": {} } });
    sections["list_resource_schemas"] = json!({ "p_bed": { "block": {} } });
    sections["action_schemas"] = json!({ "p_water": { "block": {} } });
    sections["resource_schemas"] = json!({ "p_bed": { "block": {} } });
    let (mut command, _folder) = garden::schema_command(file.to_string());
    assert_contains(
        &outcome(&mut command).stderr,
        &["Left out", "2 ephemeral resources", "1 list resource", "1 action"],
    );
}

fn assert_two_runs_give_identical_bytes(schema: &Path) {
    let dir = TempDir::new().unwrap();
    let outputs = [("plain", "1"), ("with space/größe", "7")].map(|(out, threads)| {
        let out = dir.path().join(out);
        run(tfbridge().args(["new", "--schema"]).arg(schema).arg("--out").arg(&out).env("RAYON_NUM_THREADS", threads));
        files(&out)
    });
    assert!(outputs[0] == outputs[1]);
}

#[test]
fn two_runs_give_identical_bytes_wherever_and_on_however_many_threads() {
    assert_two_runs_give_identical_bytes(&schema_file());
}

#[test]
#[ignore = "needs toolchains"]
fn two_runs_give_identical_bytes_for_a_released_provider() {
    assert_two_runs_give_identical_bytes(&released_schema("docker-4.2.0"));
}

#[test]
fn credentials_become_secrets_unless_the_config_undoes_the_guess() {
    let secrets = |schema: &Value| {
        let pairing = &schema["types"]["garden:index/WaterTimerPairing:WaterTimerPairing"]["properties"];
        let settings = &schema["provider"]["inputProperties"];
        [
            &settings["apiToken"],
            &schema["config"]["variables"]["apiToken"],
            &pairing["token"],
            &settings["endpoint"],
            &pairing["host"],
        ]
        .map(|property| property["secret"] == true)
    };
    let project = garden::project();
    assert_eq!(secrets(&published(&project.root)), [true, true, true, false, false]);
    let config = project.read("tfbridge.toml");
    let with_config = |config: String| {
        fs::write(project.root.join("tfbridge.toml"), config).unwrap();
        run(project.command("regenerate").arg("--allow-breaking"));
        secrets(&published(&project.root))
    };
    let undone = config.replace("# [provider.properties]\n# api_token", "[provider.properties]\napi_token");
    assert_eq!(with_config(undone), [false, false, true, false, false]);
    assert_eq!(with_config(config.replace("[package]\n", "[package]\nguess-secrets = false\n")), [false; 5]);
}

#[test]
fn suggestions_are_comments_that_work_once_uncommented() {
    let leaf =
        json!({ "nesting_mode": "single", "block": { "attributes": { "x": { "type": "string", "optional": true } } } });
    let mut resources: Value =
        (0..30).map(|index| (format!("p_{}_r{index}", ["disk", "net"][index % 2]), json!({}))).collect();
    resources["p_wide"] =
        json!({ "block_types": (0..600).map(|index| (format!("b{index}"), leaf.clone())).collect::<Value>() });
    let dir = TempDir::new().unwrap();
    fs::write(dir.path().join("p.json"), provider(resources).to_string()).unwrap();

    let project = scaffold(&dir.path().join("p.json"), &["--languages", "python"]);
    assert_contains(&project.summary, &["`share-types` would remove 599 nested types", "suggests 2 modules"]);
    assert_eq!(keys(&published(&project.root)["types"]).len(), 600);
    let config = project.read("tfbridge.toml");
    let lines = config.lines().map(|line| {
        line.strip_prefix("# ").filter(|rest| rest.starts_with('[') || rest.contains(" = ")).unwrap_or(line)
    });
    fs::write(project.root.join("tfbridge.toml"), lines.collect::<Vec<_>>().join("\n")).unwrap();
    run(project.command("regenerate").arg("--allow-breaking"));
    let schema = published(&project.root);
    assert_eq!(keys(&schema["types"]), ["p:index/WideB0:WideB0"]);
    assert!(schema["resources"]["p:net/r1:R1"].is_object());

    let at_once = scaffold(&dir.path().join("p.json"), &["--languages", "python", "--modules"]);
    assert_eq!(keys(&published(&at_once.root)["resources"]), keys(&schema["resources"]));
    run(&mut at_once.command("check"));
}

#[test]
fn flags_go_into_the_config() {
    let flags = [
        "garden@1.2.3",
        "--name",
        "yard",
        "--languages",
        "go,python",
        "--repository",
        "git@github.com:acme/pulumi-yard.git",
    ];
    let project = scaffold(&schema_file(), &flags);
    let schema = published(&project.root);
    assert!(schema["resources"][TIMER.replace("garden", "yard")].is_object());
    assert_eq!(schema["pluginDownloadURL"], "github://api.github.com/acme/pulumi-yard");
    assert_eq!(schema["language"]["go"]["importBasePath"], "github.com/acme/pulumi-yard/sdk/go/yard");
    assert_contains(&project.read("tfbridge.toml"), &["version = \"1.2.3\""]);
    assert_eq!(["go", "python", "nodejs"].map(|sdk| project.root.join("sdk").join(sdk).exists()), [true, true, false]);
}

#[test]
fn a_folder_with_someones_files_is_refused_and_a_failure_leaves_nothing() {
    let dir = TempDir::new().unwrap();
    fs::write(dir.path().join("notes.txt"), "mine").unwrap();
    let new = |schema: &Path, out: &str| {
        fail(tfbridge().args(["new", "--out", out, "--schema"]).arg(schema).current_dir(&dir), 2)
    };
    assert_contains(&new(&schema_file(), "."), &["notes.txt"]);
    assert_contains(&new(Path::new("notes.txt"), "a/b"), &["not JSON"]);
    assert_contains(&new(Path::new("absent.json"), "a/b"), &["absent.json", "cannot read"]);
    assert_eq!(fs::read_dir(&dir).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(dir.path().join("notes.txt")).unwrap(), "mine");
}

#[test]
fn nothing_is_asked_without_a_terminal() {
    assert_contains(&fail(tfbridge().arg("new").stdin(Stdio::null()), 2), &["no provider was given", "--schema"]);
}
