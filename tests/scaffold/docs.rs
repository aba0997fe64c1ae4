//! Descriptions and import instructions from upstream's Markdown.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::garden::{BED, TIMER, mapped, provider, published, schema_file};
use crate::new::files;
use crate::support::{Scaffold, assert_contains, fail, outcome, repo, run, scaffold, tfbridge};

fn fixture(name: &str) -> PathBuf {
    repo("tests/scaffold/fixtures").join(name)
}

fn documented(docs: &Path) -> Scaffold {
    scaffold(&schema_file(), &["--docs", docs.to_str().unwrap()])
}

fn nested<'a>(schema: &'a Value, ty: &str, property: &str) -> &'a Value {
    &schema["types"][format!("garden:index/{ty}:{ty}")]["properties"][property]["description"]
}

#[test]
fn hand_written_pages_describe_the_right_properties() {
    let project = documented(&fixture("classic"));
    let schema = published(&project.root);
    let bed = &schema["resources"][BED];
    let described = |name: &str| &bed["properties"][name]["description"];
    assert_eq!(described("name"), "What the bed is called.");
    assert_eq!(described("tags"), "Labels. They are\nshown beside `gateCode`:");
    assert_eq!(described("rows"), "The rows, from north to south.");
    assert_eq!(described("bedId"), "The ID that the provider assigns.");
    assert_eq!(nested(&schema, "BedCover", "material"), "One of:\n* `glass`\n* `fleece`");
    assert_eq!(nested(&schema, "BedRow", "spacingCm"), "The gap between plants.");
    assert_eq!(nested(&schema, "BedTimeouts", "create"), "(Default `5m`) For digging.");
    assert_eq!(
        schema["functions"]["garden:index/getCrop:getCrop"]["inputs"]["properties"]["name"]["description"],
        "The crop's common name."
    );

    let description = bed["description"].as_str().unwrap();
    assert!(
        description
            .starts_with("Manages a bed. Water it with a `WaterTimer`.\n\n> **Note:** See the soil guide first.\n"),
        "{description}"
    );
    let import = format!(
        "Using `pulumi import`, import a bed by its `serial`:\n\n```sh\npulumi import {BED} example b-17\npulumi import {BED} example 'south side/b-17'\n```"
    );
    assert!(description.ends_with(&format!("## Import\n\n{import}")), "{description}");
    assert_contains(description, &["```typescript\n", "```python\n", "```csharp\n", "```go\n"]);
    for (path, content) in files(&project.root).into_iter().filter(|(path, _)| !path.starts_with(".tfbridge/")) {
        assert!(!String::from_utf8_lossy(&content).contains("resource \"garden_bed\""), "{path} shows HCL");
    }
    assert_contains(&project.read("sdk/python/pulumi_garden/bed.py"), &["beside `gate_code`"]);
    assert_contains(&project.read("sdk/dotnet/Bed.cs"), &["beside `GateCode`"]);
    run(&mut project.command("check"));
}

#[test]
fn pages_from_tfplugindocs_do_too() {
    let project = documented(&fixture("generated/docs"));
    let schema = published(&project.root);
    let timer = &schema["resources"][TIMER]["properties"];
    assert_eq!(timer["rainSensor"]["description"], "Whether rain skips a watering.");
    assert_eq!(timer["pairings"]["description"], "The paired controllers.");
    assert_eq!(nested(&schema, "WaterTimerPairing", "host"), "The controller's address.");
    assert_eq!(*nested(&schema, "WaterTimerPairing", "token"), Value::Null);
    assert_eq!(schema["config"]["variables"]["proxy"]["description"], "A proxy for the API.");
    assert_contains(&project.read("docs/_index.md"), &["Manages a garden."]);
}

#[test]
fn pages_as_windows_saves_them_give_the_same_project() {
    // The config remembers where the docs are.
    let generated = |docs: &Path| {
        let mut files = files(&documented(docs).root);
        files.retain(|path, _| Path::new(path) != Path::new("tfbridge.toml"));
        files
    };
    let expected = generated(&fixture("classic"));
    let encodings: [fn(String) -> Vec<u8>; 2] =
        [String::into_bytes, |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect()];
    for encode in encodings {
        let dir = TempDir::new().unwrap();
        for (path, content) in files(&fixture("classic")) {
            let path = dir.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, encode(format!("\u{feff}{}", String::from_utf8(content).unwrap().replace('\n', "\r\n"))))
                .unwrap();
        }
        assert!(generated(dir.path()) == expected);
    }
}

#[test]
fn a_folder_without_pages_is_refused() {
    let dir = TempDir::new().unwrap();
    let message = fail(tfbridge().args(["new", "--docs", ".", "--schema"]).arg(schema_file()).current_dir(&dir), 2);
    assert_contains(&message, &["no page here", "`data-sources`"]);
}

#[test]
fn hcl_in_a_schemas_description_is_dropped() {
    let description = "Before.\n```hcl\nx = 1\n```\nAfter.\n```sh\nls\n```";
    let schema = mapped(&provider(
        json!({ "p_a": { "attributes": { "x": { "type": "string", "description": description } } } }),
    ));
    assert_eq!(schema["resources"]["p:index/a:A"]["properties"]["x"]["description"], "Before.\nAfter.\n```sh\nls\n```");
}

/// Writes pages, by their paths below a docs folder.
fn write_pages(dir: &Path, pages: &[(&str, &[u8])]) {
    for (path, text) in pages {
        fs::create_dir_all(dir.join(path).parent().unwrap()).unwrap();
        fs::write(dir.join(path), text).unwrap();
    }
}

fn with_pages(schema: &Value, pages: &[(&str, &[u8])]) -> Scaffold {
    let dir = TempDir::new().unwrap();
    write_pages(dir.path(), pages);
    fs::write(dir.path().join("schema.json"), schema.to_string()).unwrap();
    scaffold(&dir.path().join("schema.json"), &["--docs", dir.path().to_str().unwrap()])
}

#[test]
fn the_reader_gets_the_fuller_text() {
    let described = |text| json!({ "type": "string", "optional": true, "description": text });
    let attributes =
        json!({ "a": described("Short."), "b": described("The schema says much more."), "c_d": described("") });
    let schema = provider(json!({ "p_x": { "attributes": attributes, "description": "An x, at some length." } }));
    let page = b"# x\n\nAn x.\n\n## Arguments\n\n* `a` - (Optional) Longer, like ``c_d``.\n* `b` - (Optional) Less.\n";
    let x = published(&with_pages(&schema, &[("r/x.md", page)]).root)["resources"]["p:index/x:X"].take();
    assert!(x["description"].as_str().unwrap().starts_with("An x, at some length.\n"));
    assert_eq!(x["properties"]["a"]["description"], "Longer, like ``cD``.");
    assert_eq!(x["properties"]["b"]["description"], "The schema says much more.");
}

#[test]
fn fields_of_computed_objects_are_described_by_their_list_or_by_the_resource() {
    let object = json!({ "type": ["list", ["object", { "low": "number", "high": "number", "name": "string" }]], "computed": true });
    let low = json!({ "low": { "type": "number", "optional": true, "description": "The least." } });
    let block = json!({ "block_types": { "range": { "nesting_mode": "list", "block": { "attributes": low } } } });
    let mut schema = provider(json!({ "p_x": block, "p_y": { "attributes": { "spans": object } } }));
    let provider = schema["provider_schemas"].as_object_mut().unwrap().values_mut().next().unwrap();
    provider["data_source_schemas"] = json!({ "p_x": { "block": { "attributes": { "range": object } } } });
    let y =
        b"# y\n\n## Attributes\n\n* `spans` - Spans.\n\nEach one has:\n\n* `low` - Its start.\n* `high` - Its end.\n";
    let schema = published(&with_pages(&schema, &[("r/y.md", y), ("d/x.md", b"# x\n")]).root);
    let field =
        |ty: &str, name: &str| schema["types"][format!("p:index/{ty}:{ty}")]["properties"][name]["description"].clone();
    assert_eq!([field("YSpan", "low"), field("YSpan", "high")], ["Its start.", "Its end."]);
    assert_eq!([field("getXRange", "low"), field("getXRange", "name")], [json!("The least."), Value::Null]);
}

#[test]
fn the_settings_page_has_upstreams_variables() {
    let mut schema = provider(json!({ "p_x": {} }));
    let setting = |text| json!({ "type": "string", "optional": true, "description": text });
    let provider = schema["provider_schemas"].as_object_mut().unwrap().values_mut().next().unwrap();
    let long = "The address of the server, which the schema explains at much greater length than the page does.";
    provider["provider"] = json!({ "block": { "attributes": {
        "url": setting(long), "key": setting(""), "mode": setting("Like `READ_ONLY`."),
        "zone": setting("Defaults to the `P_ZONE` environment variable."),
    } } });
    let index = b"# P\n\n| Setting | Environment variable |\n|---|---|\n| `key` | `P_KEY` or `P_TOKEN` |\n\n\
        ## Argument Reference\n\n* `url` - May be set via the `P_URL` environment\n  variable.\n";
    let page = with_pages(&schema, &[("index.md", index), ("r/x.md", b"# x\n")]).read("docs/_index.md");
    let url = format!("| `url` | string | {long} | `P_URL` |");
    assert_contains(&page, &[&url, "| `P_KEY`, `P_TOKEN` |", "variable. | `P_ZONE` |", "Like `READ_ONLY`. |  |"]);
}

#[test]
fn a_page_about_several_resources_gives_each_its_own_example_and_import() {
    let block = json!({ "attributes": { "role": { "type": "string", "optional": true } } });
    let schema = provider(json!({ "p_key_holder": block, "p_key_ring": block, "p_key_rack": block }));
    let example =
        |name: &str| format!("## {name}\n\n```hcl\nresource \"{name}\" \"a\" {{ role = \"{name}\" }}\n```\n\n");
    let import = |name: &str| format!("For {name}:\n\n```\nterraform import {name}.a {name}_id\n```\n\n");
    let names = ["p_key_holder", "p_key_ring"];
    let page = format!(
        "# Keys\n\nWho may enter.\n\n{}## Argument Reference\n\n* `role` - What it opens.\n\n## Import\n\n{}",
        names.map(example).concat(),
        names.map(import).concat()
    );
    let schema = published(&with_pages(&schema, &[("resources/key.md", page.as_bytes())]).root);
    let [ring, rack] = ["keyRing:KeyRing", "keyRack:KeyRack"].map(|it| &schema["resources"][format!("p:index/{it}")]);
    let description = ring["description"].as_str().unwrap();
    assert_contains(description, &["Who may enter.\n\n## Example Usage", "role: p_key_ring", "example p_key_ring_id"]);
    assert!(!description.contains("holder"), "{description}");
    assert_eq!(ring["properties"]["role"]["description"], "What it opens.");
    assert!(rack["properties"]["role"]["description"].is_null());
}

#[test]
fn a_misnamed_page_is_known_by_its_example() {
    let schema = provider(json!({ "p_key_ring": {}, "p_key_rack": {} }));
    let page = |name: &str| format!("# Title\n\nIts own page.\n\n```hcl\nresource \"{name}\" \"a\" {{}}\n```\n");
    let (ring, gone) = (page("p_key_ring"), page("p_key_rack"));
    let pages = [("resources/key_brass_ring.md", ring.as_bytes()), ("resources/door.md", gone.as_bytes())];
    let schema = published(&with_pages(&schema, &pages).root);
    let has_page = |it| schema["resources"][it]["description"].as_str().unwrap().starts_with("Its own page.");
    assert_eq!(["p:index/keyRing:KeyRing", "p:index/keyRack:KeyRack"].map(has_page), [true, false]);
}

#[test]
fn a_page_in_latin_1_costs_that_page_alone() {
    let dir = TempDir::new().unwrap();
    write_pages(
        dir.path(),
        &[("r/bed.md", b"# bed\n\nCaf\xe9.\n"), ("r/water_timer.md", b"# timer\n\nIt waters the beds on time.\n")],
    );
    let said = outcome(
        tfbridge().args(["new", "--docs", ".", "--out", "out", "--schema"]).arg(schema_file()).current_dir(&dir),
    );
    assert_eq!(said.code, Some(0), "{}", said.stderr);
    assert_contains(&said.stderr, &["bed.md: the file is not UTF-8 text, so that page is left out", "cover 1 of 3"]);
}

#[test]
fn a_block_that_is_named_many_times_is_described_once() {
    let page = format!(
        "## Arguments\n\n{}supports:\n\n{}",
        "`row` ".repeat(20_000),
        "* `crop` - A crop of any kind, or none at all.\n".repeat(20_000)
    );
    let dir = TempDir::new().unwrap();
    write_pages(dir.path(), &[("r/bed.md", page.as_bytes())]);
    assert_eq!(
        nested(&published(&documented(dir.path()).root), "BedRow", "crop"),
        "A crop of any kind, or none at all."
    );
}

#[test]
fn shortcodes_are_not_left_for_pulumi_to_expand() {
    let text = "See {{% ref a %}} and {{< b >}}.";
    let x = json!({ "type": "string", "optional": true, "description": text, "deprecated": true, "deprecation_message": text });
    let block =
        json!({ "attributes": { "x": x }, "description": text, "deprecated": true, "deprecation_message": text });
    let schema = mapped(&provider(json!({ "p_a": block }))).to_string();
    assert!(
        schema.contains("See {{ % ref a %}} and {{ < b >}}.") && !schema.contains("{{%") && !schema.contains("{{<")
    );
}

/// Moves a project to a version of the same schema, and gives what it said and the description of the bed.
fn bump(root: &Path, version: &str) -> (String, String) {
    let mut regenerate = tfbridge();
    let said = outcome(
        regenerate
            .args(["regenerate", "--upstream-version", version, "--schema"])
            .arg(schema_file())
            .arg("-C")
            .arg(root),
    );
    assert_eq!(said.code, Some(0), "{}", said.stderr);
    (said.stderr, published(root)["resources"][BED]["description"].as_str().unwrap().lines().next().unwrap().to_owned())
}

#[test]
fn a_bump_reads_the_docs_again_from_their_folder_or_their_tag() {
    let dir = TempDir::new().unwrap();
    let (checkout, root) = (dir.path().join("checkout"), dir.path().join("project"));
    let text = |version: &str| format!("A bed, as the docs of version {version} describe it at length.");
    let git = |args: &[&str]| {
        run(Command::new("git")
            .args(["-c", "user.name=t", "-c", "user.email=t@example.com"])
            .args(args)
            .current_dir(&checkout))
    };
    let release = |version: &str| {
        write_pages(&checkout, &[("docs/resources/bed.md", format!("# bed\n\n{}\n", text(version)).as_bytes())]);
        for args in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", version], &["tag", &format!("v{version}")]]
        {
            git(args);
        }
    };
    release("1.0.0");
    run(tfbridge()
        .args(["new", "--docs", "checkout", "--out", "project", "--schema"])
        .arg(schema_file())
        .current_dir(&dir));
    assert_contains(&fs::read_to_string(root.join("tfbridge.toml")).unwrap(), &["docs = \"../checkout\""]);
    release("1.1.0");
    run(tfbridge().args(["check", "-C"]).arg(&root));
    assert_eq!(bump(&root, "1.1.0").1, text("1.1.0"));

    // As in CI, where the folder is not.
    ["1.2.0", "1.3.0", "1.4.0"].into_iter().for_each(release);
    let remote = dir.path().join("remote");
    fs::rename(&checkout, &remote).unwrap();
    let (said, description) = bump(&root, "1.2.0");
    assert_contains(&said, &["are not brought up to date: ../checkout: there is no such folder", "`--docs`"]);
    assert_eq!(description, text("1.1.0"));

    run(tfbridge().args(["regenerate", "--docs", &format!("file://{}", remote.display()), "-C"]).arg(&root));
    assert_eq!(bump(&root, "1.3.0").1, text("1.3.0"));
    assert_contains(&bump(&root, "9.0.0").0, &["cannot clone the tag `v9.0.0`"]);

    // As copied from a browser. Git is told that the repository is the folder.
    let url = "https://example.com/acme/garden";
    run(tfbridge()
        .args(["regenerate", "--upstream-version", "1.4.0", "--docs", &format!("{url}/tree/main/docs"), "--schema"])
        .arg(schema_file())
        .current_dir(&root)
        .env("GIT_CONFIG_COUNT", "1")
        .env("GIT_CONFIG_KEY_0", format!("url.file://{}.insteadOf", remote.display()))
        .env("GIT_CONFIG_VALUE_0", url));
    assert_contains(published(&root)["resources"][BED]["description"].as_str().unwrap(), &[&text("1.4.0")]);
}

mod extended {
    use super::*;

    #[test]
    #[ignore = "builds a released provider"]
    fn upstreams_docs_describe_nine_tenths_of_openstack() {
        let dir = TempDir::new().unwrap();
        let module = "github.com/terraform-provider-openstack/terraform-provider-openstack/v3@v3.4.0";
        let go = |args: &[&str]| run(Command::new("go").args(args).current_dir(&dir).env("CGO_ENABLED", "0"));
        let download: Value = serde_json::from_str(&go(&["mod", "download", "-json", module])).unwrap();
        let source = download["Dir"].as_str().unwrap();
        go(&["build", "-C", source, "-o", dir.path().join("terraform-provider-openstack").to_str().unwrap(), "."]);
        let path = std::env::join_paths([crate::support::toolchain("terraform").join("bin")]).unwrap();
        let flags = ["new", "--provider-binary", "terraform-provider-openstack", "--docs", source, "--out", "out"];
        run(tfbridge().args(flags).current_dir(&dir).env("PATH", path));

        let schema = published(&dir.path().join("out"));
        let resources = schema["resources"].as_object().unwrap().values().map(|resource| &resource["properties"]);
        let functions =
            schema["functions"].as_object().unwrap().values().map(|function| &function["outputs"]["properties"]);
        let properties = resources.chain(functions).flat_map(|properties| properties.as_object().unwrap().values());
        let (described, bare): (Vec<_>, Vec<_>) = properties.partition(|property| property["description"].is_string());
        println!("{} of {} have a description", described.len(), described.len() + bare.len());
        assert!(described.len() >= 9 * bare.len());
    }
}
