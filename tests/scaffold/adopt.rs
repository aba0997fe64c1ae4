//! `tfbridge adopt`: the published API stays, and what cannot is listed.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::garden::{keys, project_with, published, schema_file};
use crate::new::files;
use crate::support::engine::{Plugin, Stack};
use crate::support::{
    Scaffold, assert_contains, fail, provider_executable, reference_data, reference_schema, repo, run, tfbridge,
    toolchain,
};

pub fn adopt(bridge: &Path, schema: &Path) -> Scaffold {
    let dir = TempDir::new().unwrap();
    let root = dir.path().join("adopted");
    let summary = run(tfbridge().arg("adopt").arg(bridge).arg("--schema").arg(schema).arg("--out").arg(&root));
    Scaffold { dir, root, summary }
}

/// A copy of the fixture, with Go source.
fn old_bridge(dir: &TempDir) -> PathBuf {
    let mut files = files(&repo("tests/scaffold/fixtures/bridge"));
    files.insert(
        "provider/resources.go".to_owned(),
        "// ComputeID: unused\nvar info = Info{\n\tPreConfigureCallback: check,\n}\n".into(),
    );
    for (path, content) in files {
        let path = dir.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    dir.path().to_owned()
}

/// Tokens, names, types and required flags, without what `adopt` does not promise.
fn api(value: &Value, are_names: bool) -> Value {
    let ignored = ["description", "deprecationMessage", "willReplaceOnChanges", "stateInputs"];
    match value {
        Value::Object(entries) => (entries.iter().filter(|(key, _)| are_names || !ignored.contains(&key.as_str())))
            .map(|(key, value)| {
                (
                    key.clone(),
                    api(value, !are_names && ["properties", "inputProperties", "variables"].contains(&key.as_str())),
                )
            })
            .collect(),
        Value::Array(names) => {
            let mut names = names.clone();
            names.sort_by_key(Value::to_string);
            names.into()
        }
        other => other.clone(),
    }
}

#[test]
fn a_hand_tuned_bridge_is_carried_over_and_the_rest_is_listed() {
    let dir = TempDir::new().unwrap();
    let bridge = old_bridge(&dir);
    let before = files(&bridge);
    let project = adopt(&bridge, &schema_file());
    assert!(files(&bridge) == before);

    let schema = published(&project.root);
    let tokens = ["garden:index/planter:Planter", "garden:index/waterTimer:WaterTimer", "garden:watering/clock:Clock"];
    assert_eq!(keys(&schema["resources"]), tokens);
    let planter = &schema["resources"][tokens[0]];
    assert_eq!(keys(&planter["inputProperties"]), ["cover", "gateCode", "name", "row", "size", "tags"]);
    assert_eq!(planter["requiredInputs"], json!(["size", "name"]));
    assert_eq!(planter["required"], json!(["size", "name", "row", "serial"]));
    assert_eq!(planter["properties"]["size"]["language"]["csharp"]["name"], "Length");
    assert_contains(&planter["aliases"].to_string(), &["garden:index/box:Box"]);
    assert_eq!(schema["types"]["garden:index/Furrow:Furrow"]["properties"]["spacingCm"]["type"], "integer");
    assert_eq!(schema["config"]["variables"]["endpoint"]["defaultInfo"]["environment"], json!(["GARDEN_URL"]));
    assert_eq!(
        [&schema["version"], &schema["publisher"], &schema["language"]["nodejs"]["packageName"]],
        ["3.0.0", "Acme", "@acme/garden"]
    );
    assert_eq!(schema["language"]["csharp"]["namespaces"]["watering"], "WateringCan");

    let listed = [
        "Shed",
        "`PreConfigureCallback` in provider/resources.go:3",
        "`../upstream`",
        "`upstream.version` is 1.4.0",
        "`python.package`",
    ];
    assert_contains(&project.summary, &listed);
    assert!(!project.summary.contains("ComputeID"));
}

#[test]
fn overrides_are_recovered_from_the_schema_alone() {
    let original = project_with(
        r#"
        [modules]
        water = ["water_"]
        [resources.garden_bed]
        token = "garden:soil/plot:RaisedBed"
        hide-id = true
        [resources.garden_bed.properties]
        length_cm = { name = "lengthCM", type = "integer", default = 100 }
        cover = { max-items-one = false, type-name = "Roof" }
        serial = { secret = true }
        "#,
    );
    run(original.command("regenerate").arg("--allow-breaking"));
    let adopted = adopt(&original.root, &schema_file());
    assert_contains(&adopted.summary, &["No breaking change"]);
    let [ours, theirs] = [&adopted, &original].map(|project| api(&published(&project.root)["resources"], true));
    assert_eq!(ours, theirs);
}

#[test]
fn an_optional_name_that_the_bridge_made_up_is_still_made_up() {
    let dir = TempDir::new().unwrap();
    let optional = dir.path().join("schema.json");
    let schema = fs::read_to_string(schema_file()).unwrap();
    fs::write(&optional, schema.replace(r#"is called.", "required""#, r#"is called.", "optional""#)).unwrap();
    let original = crate::support::scaffold(&optional, &[]);
    let config: toml::Table = adopt(&original.root, &optional).read("tfbridge.toml").parse().unwrap();
    assert_eq!(config["resources"]["garden_bed"]["auto-name"].as_bool(), Some(true));
}

#[test]
fn a_folder_that_is_no_bridge_and_a_project_inside_the_old_one_are_refused() {
    let dir = TempDir::new().unwrap();
    let refusal =
        || fail(tfbridge().args(["adopt", ".", "--out", "new", "--schema"]).arg(schema_file()).current_dir(&dir), 2);
    assert_contains(&refusal(), &["schema.json", "make tfgen"]);
    old_bridge(&dir);
    assert_contains(&refusal(), &["inside the old repository"]);
}

mod reference {
    use super::*;

    #[test]
    #[ignore = "needs the reference data"]
    fn the_published_random_and_tls_keep_their_whole_api() {
        let bridges = reference_data("bridges");
        let dir = TempDir::new().unwrap();
        for (name, release) in [("random", "random-3.9.0"), ("tls", "tls-4.3.0")] {
            let project = adopt(&bridges.join(name), &reference_schema(release, dir.path()));
            assert_contains(&project.summary, &["No breaking change", "Unpinned"]);
            let (theirs, mut ours) = (published(&bridges.join(name)), published(&project.root));
            // Ours also knows a renamed resource by the dynamic bridge's token.
            ours["resources"]
                .as_object_mut()
                .unwrap()
                .values_mut()
                .for_each(|resource| drop(resource.as_object_mut().unwrap().remove("aliases")));
            for section in ["resources", "types", "functions"] {
                assert_eq!(keys(&ours[section]), keys(&theirs[section]));
                for token in keys(&theirs[section]).into_iter().filter(|token| !token.ends_with("/terraformConfig")) {
                    let (mut ours, mut theirs) =
                        (api(&ours[section][token], false), api(&theirs[section][token], false));
                    for spec in [&mut ours, &mut theirs] {
                        spec.as_object_mut().unwrap().remove("type");
                    }
                    assert_eq!(ours, theirs, "{token}");
                }
            }
            assert_eq!(api(&ours["config"], false), api(&theirs["config"], false));
            assert_eq!(ours["language"]["go"]["importBasePath"], theirs["language"]["go"]["importBasePath"]);
            run(&mut project.command("check"));
        }
    }

    mod extended {
        use super::*;
        use crate::support::gunzip;
        use crate::support::published::Release;

        #[test]
        #[ignore = "needs the reference data"]
        fn six_published_packages_break_only_in_what_is_written_in_go() {
            for release in Release::all() {
                let dir = TempDir::new().unwrap();
                let plugin = format!("provider/cmd/pulumi-resource-{}", release.name);
                fs::create_dir_all(dir.path().join(&plugin)).unwrap();
                for (folder, file) in
                    [(&*plugin, "schema.json"), (&plugin, "bridge-metadata.json"), ("provider", "go.mod")]
                {
                    let packed = release.folder().join(format!("{file}.gz"));
                    if packed.exists() {
                        fs::write(dir.path().join(folder).join(file), gunzip(&packed)).unwrap();
                    }
                }
                let project = adopt(dir.path(), &release.terraform_schema());
                let verdict: &[&str] = match release.name {
                    "docker" => &["1 breaking change from", "- Image: resource removed", "was found for `Image`"],
                    _ => &["No breaking change"],
                };
                assert_contains(&project.summary, verdict);
                assert!(!project.summary.contains("is 0.0.0"), "{}", project.summary);
                run(&mut project.command("check"));
            }
        }
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn a_program_for_the_published_random_runs_unchanged_on_ours() {
        const VERSION: &str = "4.21.4";
        let bridge = reference_data("bridges/random");
        let dir = TempDir::new().unwrap();
        let project = adopt(&bridge, &reference_schema("random-3.9.0", dir.path()));
        fs::write(project.root.join("tfbridge.toml"), project.read("tfbridge.toml").replace("4.0.0", VERSION)).unwrap();
        run(&mut project.command("regenerate"));
        let stack = Stack::new(&Plugin::build(&project.root, Some(&provider_executable("random", "3.9.0"))));

        let python = toolchain("python").join("bin/python");
        let up = |sdk: PathBuf| {
            let mut program = stack.tool(python.to_str().unwrap());
            let imported =
                run(program.arg(repo("tests/scaffold/fixtures/published_random.py")).env("PYTHONPATH", &sdk));
            assert!(Path::new(&imported).starts_with(sdk), "{imported}");
            stack.outputs()
        };
        let theirs = up(toolchain(&format!("pulumi-random {VERSION}")).join("packages"));
        assert!((8000..9000).contains(&theirs["port"].as_str().unwrap().parse::<u32>().unwrap()));
        assert_eq!([theirs["order"].as_array().unwrap().len(), theirs["password"].as_str().unwrap().len()], [2, 20]);
        assert_eq!(up(project.root.join("sdk/python")), theirs, "something was replaced");
    }
}
