//! Our facts beside six packages that were made from their providers' source.

mod extended {
    use std::collections::{BTreeMap, HashMap};
    use std::fs;
    use std::path::Path;
    use std::process::Command;

    use serde_json::{Map, Value, json};

    use crate::kiln::{FACTS, facts};
    use crate::support::{
        Scaffold, outcome, provider_executable, reference_data, released_schema, run, scaffold, toolchain,
    };

    const RELEASES: [(&str, &str); 6] = [
        ("docker", "4.2.0"),
        ("grafana", "4.29.0"),
        ("keycloak", "5.7.0"),
        ("postgresql", "1.26.0"),
        ("tls", "4.3.0"),
        ("vault", "5.8.0"),
    ];

    /// Prints, for each Terraform path that both Pulumi schemas have, what each says of it.
    const PAIR: &str = "
import json, os, runpy, sys
tool, terraform, folder, ours = sys.argv[1:]
tool = runpy.run_path(tool)
load, flatten, terraform = tool['load'], tool['flatten'], tool['provider_of'](terraform)
metadata = folder + '/bridge-metadata.json.gz'
theirs = flatten(terraform, load(folder + '/schema.json.gz'), os.path.exists(metadata) and load(metadata))[0]
ours = flatten(terraform, load(ours))[0]
json.dump({path: [theirs[path], ours[path]] for path in theirs.keys() & ours.keys()}, sys.stdout)
";

    fn precise(name: &str, version: &str) -> Scaffold {
        let executable = provider_executable(name, version);
        let args = ["--precise", "--languages", "nodejs", "--provider-binary", executable.to_str().unwrap()];
        scaffold(&released_schema(&format!("{name}-{version}")), &args)
    }

    fn terraform_schema(name: &str, version: &str) -> Value {
        let file: Value =
            serde_json::from_slice(&fs::read(released_schema(&format!("{name}-{version}"))).unwrap()).unwrap();
        file["provider_schemas"].as_object().unwrap().values().next().unwrap().clone()
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn integers_and_replacement_marks_are_those_of_the_published_packages() {
        let mut counts: BTreeMap<&str, f64> = BTreeMap::new();
        for (name, version) in RELEASES {
            let project = precise(name, version);
            assert_eq!(precise(name, version).read(FACTS), project.read(FACTS), "two runs on {name}");
            let (learnt, upstream) = (facts(&project), terraform_schema(name, version));
            let mut pair = Command::new("python3");
            pair.args(["-B", "-c", PAIR]).arg(reference_data("tools/compare-published"));
            pair.arg(released_schema(&format!("{name}-{version}"))).arg(reference_data(&format!("published/{name}")));
            pair.arg(project.root.join(format!("provider/cmd/pulumi-resource-{name}/schema.json")));
            for (place, [theirs, ours]) in
                serde_json::from_str::<BTreeMap<String, [Value; 2]>>(&run(&mut pair)).unwrap()
            {
                let [kind, entity, path] = place.split(' ').collect::<Vec<_>>()[..] else { panic!("{place}") };
                let known = match kind {
                    "p" => &learnt["provider"],
                    "r" => &learnt["resources"][entity],
                    _ => &learnt["data_sources"][entity],
                };
                let is_integer = known["properties"][path]["integer"] == true;
                assert!(!(theirs["type"] == "number" && is_integer), "{place} takes a fraction");
                // The published packages mark nothing in a Plugin Framework resource, which has no optional `id`.
                let has_marks = upstream["resource_schemas"][entity]["block"]["attributes"]["id"]["optional"] == true;
                let (they_mark, we_mark) = (theirs["replace"] == true, ours["replace"] == true);
                for (label, applies) in [
                    ("their integers", theirs["type"] == "integer"),
                    ("our integers", theirs["type"] == "integer" && ours["type"] == "integer"),
                    ("spared", theirs["type"] == "integer" && ours["type"] == "number" && is_integer),
                    ("their marks", they_mark),
                    ("shared marks", they_mark && we_mark),
                    ("our marks", we_mark && (has_marks || they_mark)),
                    ("our marks in Framework resources", we_mark && !has_marks && !they_mark),
                ] {
                    *counts.entry(label).or_default() += f64::from(applies);
                }
            }
        }
        println!("{counts:#?}");
        assert!(counts["our integers"] >= 0.95 * (counts["their integers"] - counts["spared"]));
        assert!(counts["spared"] <= 0.15 * counts["their integers"] && counts["their integers"] > 700.0);
        assert!(counts["shared marks"] >= 0.85 * counts["their marks"] && counts["their marks"] > 1200.0);
        assert!(counts["shared marks"] >= 0.99 * counts["our marks"]);
    }

    /// `value` as the one element of any collections in `ty`, with `rest` as the path through its objects.
    fn typed(ty: &Value, rest: &[&str], value: Option<&str>) -> Value {
        match ty.as_str().or(ty[0].as_str()).unwrap() {
            "list" | "set" => json!([typed(&ty[1], rest, value)]),
            "map" => json!({ "key": typed(&ty[1], rest, value) }),
            "object" => (ty[1].as_object().unwrap().iter())
                .map(|(name, ty)| match rest.split_first() {
                    Some((first, rest)) if first == name => (name.clone(), typed(ty, rest, value)),
                    _ => (name.clone(), Value::Null),
                })
                .collect(),
            "number" => json!(1),
            "bool" => json!(true),
            _ => json!(value.unwrap_or("x")),
        }
    }

    /// The least configuration of a block or nested attribute that has `value` at `path`.
    fn configuration(body: &Value, path: &[&str], value: Option<&str>) -> Value {
        let members = ["attributes", "block_types"].iter().filter_map(|kind| body[kind].as_object()).flatten();
        let mut object = Map::new();
        for (name, member) in members {
            let (rest, value) = match path.split_first() {
                Some((first, rest)) if first == name => (rest, value),
                _ if member["required"] == true || member["min_items"].is_number() => (&[][..], None),
                _ => continue,
            };
            let nested = &member["nested_type"];
            let given = match nested["nesting_mode"].as_str() {
                None if member["block"].is_object() => configuration(&member["block"], rest, value),
                None => typed(&member["type"], rest, value),
                Some("single") => configuration(nested, rest, value),
                Some("map") => json!({ "key": configuration(nested, rest, value) }),
                Some(_) => json!([configuration(nested, rest, value)]),
            };
            object.insert(name.clone(), given);
        }
        object.into()
    }

    /// How many errors `terraform validate` finds in each file of `dir`.
    fn errors_by_file(dir: &Path, name: &str, version: &str) -> HashMap<String, usize> {
        let package = dir.join(format!("mirror/registry.terraform.io/hashicorp/{name}/{version}/linux_amd64"));
        fs::create_dir_all(&package).unwrap();
        let link = package.join(format!("terraform-provider-{name}"));
        std::os::unix::fs::symlink(provider_executable(name, version), link).unwrap();
        fs::write(dir.join("empty.tfrc"), "").unwrap();
        let terraform = |args: &[&str]| {
            let mut command = Command::new(toolchain("terraform").join("bin/terraform"));
            command.args(args).current_dir(dir).env("TF_CLI_CONFIG_FILE", "empty.tfrc").env("CHECKPOINT_DISABLE", "1");
            command.env("TF_LOG_SDK", "off");
            command
        };
        run(&mut terraform(&["init", "-plugin-dir=mirror"]));
        let report: Value = serde_json::from_str(&outcome(&mut terraform(&["validate", "-json"])).stdout).unwrap();
        let mut errors = HashMap::new();
        for diagnostic in report["diagnostics"].as_array().unwrap().iter().filter(|it| it["severity"] == "error") {
            *errors.entry(diagnostic["range"]["filename"].as_str().unwrap_or_default().to_owned()).or_default() += 1;
        }
        errors
    }

    /// Terraform is the judge: each value must give fewer errors than nonsense in its place.
    #[test]
    #[ignore = "needs the reference data"]
    fn the_provider_accepts_every_allowed_value() {
        let (mut accepted, mut refused) = (0, Vec::new());
        for (name, version) in RELEASES {
            let project = precise(name, version);
            let (learnt, upstream, dir) = (facts(&project), terraform_schema(name, version), project.dir.path());
            let mut files = 0;
            let mut trials = Vec::new();
            for (section, schemas, keyword) in
                [("resources", "resource_schemas", "resource"), ("data_sources", "data_source_schemas", "data")]
            {
                for (entity, known) in learnt[section].as_object().into_iter().flatten() {
                    for (path, fact) in known["properties"].as_object().into_iter().flatten() {
                        let Some(values) = fact["values"].as_array() else { continue };
                        let mut write = |value: &str| {
                            files += 1;
                            let steps: Vec<_> = path.split('.').collect();
                            let body = configuration(&upstream[schemas][entity]["block"], &steps, Some(value));
                            let text = json!({ keyword: { entity: { format!("n{files}"): body } } }).to_string();
                            fs::write(dir.join(format!("{files}.tf.json")), text).unwrap();
                            format!("{files}.tf.json")
                        };
                        let nonsense = write("no such value");
                        for value in values.iter().map(|value| value.as_str().unwrap()) {
                            trials.push((format!("{entity}.{path} = {value}"), write(value), nonsense.clone()));
                        }
                    }
                }
            }
            let errors = errors_by_file(dir, name, version);
            for (label, file, nonsense) in trials {
                if errors.get(&file) < errors.get(&nonsense) { accepted += 1 } else { refused.push(label) }
            }
        }
        println!("{accepted} values accepted");
        assert!(refused.is_empty() && accepted > 1000, "{refused:#?}");
    }
}
