//! Our facts, examples and descriptions beside six packages that were made from their providers' source.

mod extended {
    use std::collections::{BTreeMap, HashMap};
    use std::fs;
    use std::path::Path;
    use std::process::Command;

    use serde_json::{Map, Value, json};
    use tempfile::TempDir;

    use crate::kiln::{FACTS, facts};
    use crate::support::published::Release;
    use crate::support::{Scaffold, outcome, provider_executable, reference_data, run, scaffold, toolchain};

    /// Prints, for each Terraform path and each page that both Pulumi schemas have, what each says of it.
    const PAIR: &str = "
import json, os, runpy, sys
tool, terraform, folder, ours = sys.argv[1:]
tool = runpy.run_path(tool)
load, flatten, terraform = tool['load'], tool['flatten'], tool['provider_of'](terraform)
metadata = folder + '/bridge-metadata.json.gz'
theirs = flatten(terraform, load(folder + '/schema.json.gz'), os.path.exists(metadata) and load(metadata))
ours = flatten(terraform, load(ours))
name = lambda key: key if isinstance(key, str) else ' '.join(key)
json.dump([{name(key): [a[key], b[key]] for key in a.keys() & b.keys()} for a, b in zip(theirs, ours)], sys.stdout)
";

    /// Theirs and ours, by `KIND ENTITY PATH` or by `KIND ENTITY`.
    type Pairs = BTreeMap<String, [Value; 2]>;

    fn precise(release: Release) -> Scaffold {
        let docs = TempDir::new().unwrap();
        let arguments = release.arguments(docs.path());
        scaffold(&release.terraform_schema(), &arguments.iter().map(String::as_str).collect::<Vec<_>>())
    }

    fn terraform_schema(release: Release) -> Value {
        let file: Value = serde_json::from_slice(&fs::read(release.terraform_schema()).unwrap()).unwrap();
        file["provider_schemas"].as_object().unwrap().values().next().unwrap().clone()
    }

    /// The properties, and the pages.
    fn paired(release: Release, project: &Scaffold) -> [Pairs; 2] {
        let mut pair = Command::new("python3");
        pair.args(["-B", "-c", PAIR]).arg(reference_data("tools/compare-published"));
        pair.arg(release.terraform_schema()).arg(release.folder());
        pair.arg(project.root.join(format!("provider/cmd/pulumi-resource-{}/schema.json", release.name)));
        serde_json::from_str(&run(&mut pair)).unwrap()
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn integers_and_replacement_marks_are_those_of_the_published_packages() {
        let mut counts: BTreeMap<&str, f64> = BTreeMap::new();
        for release in Release::all() {
            let project = precise(release);
            assert_eq!(precise(release).read(FACTS), project.read(FACTS), "two runs on {}", release.name);
            let (learnt, upstream) = (facts(&project), terraform_schema(release));
            let [properties, _] = paired(release, &project);
            for (place, [theirs, ours]) in properties {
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

    /// Whether a page has one of upstream's examples, and not only our placeholder, by the list of those left out.
    fn has_converted_example(page: &str, docs: &Value, left_out: &str) -> bool {
        let (section, prefix) = if page.starts_with("r ") { ("resources", "") } else { ("data_sources", "data.") };
        let stored = docs[section][&page[2..]].to_string().matches("{\"hcl\":").count();
        let of_page = format!(" of `{prefix}{}` ", &page[2..]);
        stored > left_out.lines().filter(|line| line.contains(&of_page) && !line.contains("is shown without")).count()
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn examples_and_descriptions_are_no_fewer_than_those_of_the_published_packages() {
        let mut counts: BTreeMap<String, [usize; 2]> = BTreeMap::new();
        let mut add = |label: &str, more: [usize; 2]| {
            let sum = counts.entry(label.to_owned()).or_default();
            *sum = [sum[0] + more[0], sum[1] + more[1]];
        };
        let (mut converted, mut blocks) = (0, 0);
        for release in Release::all() {
            let project = precise(release);
            let [properties, pages] = paired(release, &project);
            for sides in properties.values() {
                let label = if sides[0]["top"] == true { "top-level described" } else { "nested described" };
                add(label, sides.each_ref().map(|side| usize::from(side["described"] == true)));
            }
            let docs = serde_json::from_str(&project.read(".tfbridge/upstream-docs.json")).unwrap();
            let left_out = project.read(".tfbridge/examples.txt");
            for (page, [theirs, ours]) in &pages {
                let is_converted = has_converted_example(page, &docs, &left_out);
                for language in ["typescript", "python", "csharp", "go", "yaml"] {
                    let has = |text: &Value| text.as_str().unwrap().contains(&format!("```{language}\n"));
                    add(&format!("pages in {language}"), [has(theirs), has(ours) && is_converted].map(usize::from));
                }
            }
            let numbers: Vec<usize> = left_out.split(' ').filter_map(|word| word.parse().ok()).take(2).collect();
            (converted, blocks) = (converted + numbers[0], blocks + numbers[1]);
        }
        println!("theirs and ours: {counts:?}\n{converted} of {blocks} blocks");
        assert!(counts.values().all(|[theirs, ours]| ours > theirs && *theirs > 400));
        assert!(100 * converted >= 91 * blocks);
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
            _ => json!(value.unwrap_or("filler")),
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

    /// What `terraform validate` says of values that are not among the listed ones, in each file of `dir`.
    fn errors_by_file(dir: &Path, name: &str, version: &str) -> HashMap<String, Vec<String>> {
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
        let mut errors: HashMap<_, Vec<_>> = HashMap::new();
        for diagnostic in report["diagnostics"].as_array().unwrap().iter().filter(|it| it["severity"] == "error") {
            let said = format!("{} {}", diagnostic["summary"], diagnostic["detail"]);
            if ["be one of", "Valid Values", "pattern", "regular expression"].iter().any(|it| said.contains(it)) {
                let file = diagnostic["range"]["filename"].as_str().unwrap_or_default();
                errors.entry(file.to_owned()).or_default().push(said);
            }
        }
        errors
    }

    /// Terraform is the judge: each value must be refused less often than nonsense in its place.
    #[test]
    #[ignore = "needs the reference data"]
    fn the_provider_accepts_every_allowed_value() {
        let (mut accepted, mut unjudged, mut refused) = (0, 0, Vec::new());
        for release in Release::all() {
            let project = precise(release);
            let (learnt, upstream, dir) = (facts(&project), terraform_schema(release), project.dir.path());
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
                            trials.push((format!("{entity}.{path} = {value}"), path, write(value), nonsense.clone()));
                        }
                    }
                }
            }
            let errors = errors_by_file(dir, release.name, release.version);
            for (label, path, file, nonsense) in trials {
                let name = path.rsplit('.').next().unwrap();
                let is_about_it = |said: &&String| said.contains(name) || !said.contains("filler");
                let count = |file| errors.get(file).into_iter().flatten().filter(is_about_it).count();
                match (count(&file), count(&nonsense)) {
                    // Another fault of the made-up configuration kept the provider from looking.
                    (0, 0) => unjudged += 1,
                    (of_value, of_nonsense) if of_value < of_nonsense => accepted += 1,
                    _ => refused.push(label),
                }
            }
        }
        println!("{accepted} values accepted, {unjudged} not judged");
        assert!(refused.is_empty() && accepted > 800 && unjudged < accepted / 50, "{refused:#?}");
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn asking_connects_to_nothing_but_the_provider() {
        for release in Release::all() {
            let dir = TempDir::new().unwrap();
            // The namespace has no network, so that a connection would be seen and not made.
            let mut new = Command::new("unshare");
            new.args(["-rn", "strace", "-f", "--seccomp-bpf", "-e", "trace=connect", "-o", "trace"]);
            new.args([env!("CARGO_BIN_EXE_tfbridge"), "new", "--languages", "nodejs", "--out", "project"]);
            new.arg("--schema").arg(release.terraform_schema()).arg("--provider-binary").arg(release.executable());
            assert!(run(new.current_dir(&dir)).contains(" integers, "));
            let trace = fs::read_to_string(dir.path().join("trace")).unwrap();
            let connections: Vec<_> = trace.lines().filter(|line| line.contains("connect(")).collect();
            let is_to_provider = |line: &&str| line.contains("AF_UNIX") && line.contains("/plugin");
            assert!(!connections.is_empty() && connections.iter().all(is_to_provider), "{connections:#?}");
        }
    }
}
