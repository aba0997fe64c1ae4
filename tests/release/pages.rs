//! The example, the README and the registry's page.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::support::assert_contains;

const ADDRESS: &str = "registry.invalid/acme/shop";
const EXAMPLE: &str = "examples/basic/Pulumi.yaml";

fn required(ty: Value) -> Value {
    json!({ "type": ty, "required": true })
}

fn entity(attributes: Value) -> Value {
    json!({ "version": 0, "block": { "attributes": attributes } })
}

fn scaffold(sections: Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.scaffold_schema(ADDRESS, sections, &[]);
    sandbox
}

#[test]
fn the_example_is_the_resource_that_others_build_on() {
    let id = required(json!("string"));
    let sandbox = scaffold(json!({ "resource_schemas": {
        "shop_old": { "version": 0, "block": { "deprecated": true } },
        "shop_account_setting": entity(json!({})),
        "shop_rack": entity(json!({ "store_id": id })),
        "shop_till": entity(json!({ "store_id": id })),
        "shop_store_v2": entity(json!({ "size": {
            "type": "string", "required": true, "description": "How large. Valid values are: `small`, `large`.",
        } })),
    } }));
    let example = sandbox.read(EXAMPLE);
    assert_contains(&example, &["type: shop:index/storeV2:StoreV2\n    properties:\n      size: small\n"]);
    assert!(!example.contains("placeholders"));
}

#[test]
fn the_example_has_every_required_input_in_its_shape() {
    let mut resource = entity(json!({
        "on": required(json!("bool")),
        "port": required(json!("number")),
        "grid": required(json!(["list", ["list", "string"]])),
        "labels": required(json!(["map", "string"])),
        "note": { "type": "string", "optional": true },
    }));
    let rule = entity(json!({ "url": required(json!("string")), "weight": required(json!("number")) }));
    resource["block"]["block_types"] =
        json!({ "rule": { "nesting_mode": "list", "min_items": 1, "block": rule["block"] } });
    let example = scaffold(json!({ "resource_schemas": { "shop_gate": resource } })).read(EXAMPLE);
    let inputs = r#"
    properties:
      grids:
        - - example
      labels:
        example: example
      "on": true
      port: 8080
      rules:
        - url: https://example.com
          weight: 1

"#;
    assert_contains(&example, &[inputs, "placeholders"]);
}

#[test]
fn the_example_has_one_of_several_inputs_that_exclude_each_other() {
    let optional = |text: &str| json!({ "type": "string", "optional": true, "description": text });
    let resource = entity(json!({
        "content": optional("Conflicts with `url`."),
        "title": optional("Shown above it."),
        "url": optional("Conflicts with `content`."),
    }));
    let example = scaffold(json!({ "resource_schemas": { "shop_sign": resource } })).read(EXAMPLE);
    assert_contains(&example, &["    properties:\n      content: example\n\n"]);
}

#[test]
fn a_provider_without_resources_gets_a_function_call() {
    let sandbox = scaffold(
        json!({ "data_source_schemas": { "shop_page": entity(json!({ "url": required(json!("string")) })) } }),
    );
    assert_contains(&sandbox.read(EXAMPLE), &["function: shop:index/getPage:getPage\n      arguments:\n        url:"]);
}

#[test]
fn the_registry_page_lists_settings_and_keeps_text_as_text() {
    let text = "The | token.\n```hcl\nprovider \"shop\" {}\n```\n<script>x</script> {{< ref >}} `{{% a<b %}}`";
    let mut provider =
        entity(json!({ "token": { "type": "string", "required": true, "sensitive": true, "description": text } }));
    let proxy = entity(json!({ "url": { "type": "string", "optional": true } }));
    provider["block"]["block_types"] = json!({ "proxy": { "nesting_mode": "list", "block": proxy["block"] } });
    let sandbox = scaffold(json!({ "provider": provider, "resource_schemas": { "shop_rack": entity(json!({})) } }));
    assert_contains(&sandbox.read("README.md"), &["pulumi config set --secret shop:token\n"]);

    sandbox
        .configure(&[("package", "display-name", "A: \"b\"\n---\n# c"), ("package", "description", "# {{< x >}} <b>")]);
    let page = sandbox.read("docs/_index.md");
    assert_contains(
        &page,
        &[
            "title: \"A: \\\"b\\\" --- # c\"\n",
            "\n\\# \\{\\{\\< x \\>\\}\\} \\<b\\>\n",
            "| `token` | string, required, secret | The \\| token. &lt;script>x&lt;/script> {{&lt; ref >}} `{{ % a<b %}}` |\n",
            "| `proxies[0].url` | string |",
            "npm install PROJECT/dist/nodejs/*.tgz",
            "chooser language \"typescript,python,csharp,go,yaml\"",
            "new shop.Rack(",
        ],
    );
    assert!(!page.contains("provider \"shop\""));
}

#[test]
fn the_registry_page_has_upstreams_introduction_but_not_its_hcl() {
    let sandbox = Sandbox::new();
    let docs = sandbox.dir.join("docs");
    fs::create_dir_all(docs.join("resources")).unwrap();
    fs::write(docs.join("resources/rack.md"), "# shop_rack\n\nA rack.\n").unwrap();
    let page = "# Shop Provider\n\nRuns a shop.\n\n```terraform\nprovider \"shop\" {}\n```\n\n## Argument Reference\n\n* `till` - (Optional) Which till rings.\n";
    fs::write(docs.join("index.md"), page).unwrap();
    let sections = json!({
        "provider": entity(json!({ "till": { "type": "string", "optional": true } })),
        "resource_schemas": { "shop_rack": entity(json!({})) },
    });
    sandbox.scaffold_schema(ADDRESS, sections, &["--docs", "docs"]);
    let page = sandbox.read("docs/_index.md");
    assert_contains(&page, &["\nRuns a shop.\n", "Which till rings."]);
    assert!(!page.contains("provider \"shop\""));
}

#[test]
fn no_page_names_a_package_to_install_until_it_is_the_users_own() {
    let sandbox = scaffold(json!({ "resource_schemas": { "shop_rack": entity(json!({})) } }));
    let by_name = regex::Regex::new(
        r"(npm install|pip install|add package|go get|plugin install resource) [^P\s]\S*|add package P\S*",
    )
    .unwrap();
    let commands = || {
        let pages = walkdir::WalkDir::new(&sandbox.project).into_iter().map(|entry| entry.unwrap().into_path());
        let pages = pages.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
        let text: String = pages.map(|path| fs::read_to_string(path).unwrap()).collect();
        by_name.find_iter(&text).map(|found| found.as_str().trim_end_matches('`').to_owned()).collect::<BTreeSet<_>>()
    };
    assert_eq!(commands(), BTreeSet::new());

    sandbox.configure(&[
        ("package", "repository", "https://github.com/acme/shop"),
        ("upstream", "repository", "https://example.com/shop"),
        ("nodejs", "package", "@acme/shop"),
        ("python", "package", "acme_shop"),
        ("dotnet", "package", "Acme.Shop"),
    ]);
    let go = "go get github.com/acme/shop/sdk/go/shop";
    let wanted = [
        "add package Acme.Shop",
        go,
        "npm install @acme/shop",
        "pip install acme_shop",
        "plugin install resource shop",
    ];
    assert_eq!(Vec::from_iter(commands()), wanted);

    let page = sandbox.read("docs/installation-configuration.md");
    assert!(page.starts_with("---\n"));
    assert_contains(
        &page,
        &["(https://pypi.org/project/acme_shop)", "--server github://api.github.com/acme/shop", "## Configuration"],
    );
    let schema: Value = serde_json::from_str(&sandbox.read("provider/cmd/pulumi-resource-shop/schema.json")).unwrap();
    assert_contains(
        schema["attribution"].as_str().unwrap(),
        &["`shop` Terraform provider", "https://example.com/shop"],
    );
}
