//! Descriptions and import instructions from upstream's Markdown.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::garden::{BED, TIMER, mapped, provider, published, schema_file};
use crate::new::files;
use crate::support::{Scaffold, assert_contains, fail, repo, run, scaffold, tfbridge};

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
    for (path, content) in files(&project.root) {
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
    let expected = files(&documented(&fixture("classic")).root);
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
        assert!(files(&documented(dir.path()).root) == expected);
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

mod extended {
    use std::process::Command;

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
