//! Which of upstream's examples are converted, and where they are shown. `tests/sdks` compiles and runs them.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::garden::{provider, published};
use crate::support::{Scaffold, assert_contains, outcome, run, scaffold};

const GATE: &str = "p:index/gate:Gate";

/// A project whose pages are given by their paths below `docs`. It gives back the folder of the docs too.
fn project(pages: &[(&str, &str)]) -> (Scaffold, TempDir) {
    let dir = TempDir::new().unwrap();
    let attribute = |ty: &str, flag: &str| json!({"type": ty, flag: true});
    let attributes = json!({"attributes": {
        "id": attribute("string", "computed"),
        "serial": attribute("string", "computed"),
        "plan_json": attribute("string", "optional"),
        "text": attribute("string", "optional"),
        "width": attribute("number", "optional"),
        "wall_id": attribute("string", "optional"),
    }});
    let schema = provider(json!({"p_gate": attributes, "p_wall": attributes, "p_well": attributes}));
    fs::write(dir.path().join("schema.json"), schema.to_string()).unwrap();
    fs::create_dir_all(dir.path().join("docs/resources")).unwrap();
    for (name, text) in pages {
        fs::write(dir.path().join(format!("docs/resources/{name}.md")), text).unwrap();
    }
    (scaffold(&dir.path().join("schema.json"), &["--docs", dir.path().to_str().unwrap()]), dir)
}

fn page(examples: &[&str]) -> String {
    let fences: String = examples.iter().map(|hcl| format!("```hcl\n{hcl}\n```\n\n")).collect();
    format!("# Title\n\n## Example Usage\n\n{fences}")
}

fn gate(body: &str) -> String {
    format!("resource \"p_gate\" \"a\" {{\n{body}\n}}")
}

fn description(project: &Scaffold, token: &str) -> String {
    let schema: Value = published(&project.root);
    schema["resources"][token]["description"].as_str().unwrap().to_owned()
}

#[test]
fn what_cannot_be_converted_is_left_out_and_listed() {
    let doubling: String = (1..25).map(|n| format!("l{n} = [local.l{0}, local.l{0}]\n", n - 1)).collect();
    let chain: String =
        (0..500).map(|n| format!("resource \"p_gate\" \"g{n}\" {{ text = p_gate.g{}.id }}\n", n + 1)).collect();
    let cases = [
        (gate("height = 1"), "names `height`, which the schema does not have"),
        (gate("serial = \"1\""), "sets `serial`, which the provider computes"),
        (gate("width = \"wide\""), "gives `width` a value that does not fit it"),
        (gate("width = 9007199254740993"), "gives `width` a value that does not fit it"),
        (gate("text = [\"a\"]"), "gives `text` a value that does not fit it"),
        (gate("text = 1\ntext {\n}"), "sets `text` twice"),
        (gate("plan_json = \"{ wall: p_wall.a.id }\""), "gives `plan_json` text that is not JSON"),
        (gate("count = 2"), "uses `count`"),
        (gate("text = uuid()"), "calls `uuid`"),
        (gate("text = var.a ? 1 : 2"), "has a condition that is not a constant"),
        (gate("text = \"%{ if true }a%{ endif }\""), "has a template directive"),
        (gate("width = 1 / 3"), "uses the operator `/`"),
        (gate("text = p_gate.a.id"), "has a cycle through `a`"),
        (gate("lifecycle {\nignore_changes = all\n}"), "has a meta-argument that is not a list"),
        (gate("..."), "is not valid HCL at line 2"),
        (
            gate("") + "\n" + &gate("") + "\noutput \"o\" { value = p_gate.a.id }",
            "refers to `p_gate.a`, which it declares twice",
        ),
        ("resource \"p_door\" \"a\" {}".to_owned(), "uses `p_door`, which the package does not have"),
        ("resource \"q_gate\" \"a\" {}".to_owned(), "has no resource or data source of this provider"),
        ("text = 1".to_owned(), "is a fragment"),
        (format!("locals {{\nl0 = 1\n{doubling}}}\n{}", gate("text = jsonencode(local.l24)")), "grows too large"),
        (chain, "is nested too deeply"),
        (gate(&format!("text = \"{}\"", "a".repeat(70_000))), "is longer than 64 KiB"),
    ];
    let examples: Vec<_> = cases.iter().map(|(hcl, _)| hcl.as_str()).collect();
    let (project, _docs) = project(&[("gate", &page(&examples)), ("wall", &page(&["resource \"p_wall\" \"a\" {}"]))]);
    let list = project.read(".tfbridge/examples.txt");
    assert!(list.starts_with(&format!("1 of upstream's {} examples", cases.len() + 1)), "{list}");
    for (at, (_, reason)) in cases.iter().enumerate() {
        assert_contains(&list, &[&format!("Example {} of `p_gate` {reason}", at + 1)]);
    }
    let description = description(&project, GATE);
    assert_eq!(description.matches("```yaml").count(), 1, "only the placeholder is left:\n{description}");
    assert_contains(&description, &["const example = new p.Gate(\"example\");"]);
}

#[test]
fn a_page_keeps_its_order_and_loses_only_the_text_of_what_is_left_out() {
    let (good, bad) = (gate("width = 2"), gate("count = 2"));
    let text = format!(
        "# p_gate\n\nA gate.\n\n## Example Usage\n\n### Many\n\nAll in a row.\n\n```hcl\n{bad}\n```\n\n\
        ### One\n\nSet ``wall_id`` later:\n\n```\n{good}\n```\n\nOr else:\n\n```hcl\n{bad}\n```\n\n\
        ## Argument Reference\n\n* `text` - A sign.\n\n## Caveats\n\nIt creaks.\n\n```json\n{{}}\n```\n\n\
        ## Import\n\nBy number:\n\n```\nterraform import p_gate.a 1\n```\n\nBy name:\n\n```\nterraform import p_gate.a west\n```\n"
    );
    let (project, _docs) = project(&[("gate", &text)]);
    let description = description(&project, GATE);
    let (before, rest) = description.split_once("<!--Start PulumiCodeChooser -->").unwrap();
    let (chooser, after) = rest.split_once("<!--End PulumiCodeChooser -->").unwrap();
    assert_eq!(before, "A gate.\n\n## Example Usage\n\n### One\n\nSet ``wallId`` later:\n\n");
    assert_contains(chooser, &["width: 2,", "width=2,", "Width = 2,", "Width: pulumi.Float64(2),", "      width: 2\n"]);
    let import = |id| format!("```sh\npulumi import {GATE} example {id}\n```");
    let rest = "## Caveats\n\nIt creaks.\n\n```json\n{}\n```\n\n## Import";
    assert_eq!(after, format!("\n\n{rest}\n\nBy number:\n\n{}\n\nBy name:\n\n{}", import("1"), import("west")));
    assert_contains(&project.read("sdk/python/pulumi_p/gate.py"), &["width=2,"]);
}

#[test]
fn a_blank_is_a_config_value_and_a_reference_may_start_with_resource() {
    let example = gate("text = \"gate-%{suffix}\"\nwall_id = resource.p_wall.b.id") + "\nresource \"p_wall\" \"b\" {}";
    let (project, _docs) = project(&[("gate", &page(&[&example]))]);
    assert_contains(&description(&project, GATE), &["config.require(\"suffix\")", "`gate-${suffix}`", "wallId: b.id"]);
}

#[test]
fn a_supporting_block_that_cannot_be_converted_is_left_out_alone() {
    let example = "resource \"p_wall\" \"north\" { height = 1 }\n".to_owned() + &gate("wall_id = p_wall.north.id");
    let (project, _docs) = project(&[("gate", &page(&[&example])), ("wall", &page(&[&example]))]);
    let listed = [
        "1 of upstream's 2 examples are converted, 1 of them without",
        "Example 1 of `p_gate` is shown without `p_wall.north`, which names `height`",
        "Example 1 of `p_wall` names `height`",
    ];
    assert_contains(&project.read(".tfbridge/examples.txt"), &listed);
    let description = description(&project, GATE);
    assert_contains(&description, &["config.require(\"northWallId\")", "wallId: northWallId"]);
    assert!(!description.contains("p.Wall(") && !project.read("examples/basic/Pulumi.yaml").contains("northWallId"));
}

#[test]
fn the_first_example_is_one_that_needs_nothing_else() {
    let (project, _docs) = project(&[
        ("gate", &page(&[&gate("wall_id = \"w-123\"")])),
        ("wall", &page(&["resource \"p_wall\" \"a\" { text = var.text }"])),
        ("well", &page(&["resource \"p_well\" \"deep\" {\ntext = \"cold\"\nwidth = 3\n}"])),
    ]);
    let program = "resources:\n  deep:\n    type: p:index/well:Well\n    properties:\n      text: cold\n      width: 3\n\n\
        outputs:\n  id: ${deep.id}\n";
    assert_contains(&project.read("examples/basic/Pulumi.yaml"), &[program]);
    assert_contains(&project.read("docs/_index.md"), &[program, "const deep = new p.Well(\"deep\", {"]);
}

#[test]
fn overrides_reach_the_examples_and_regenerate_points_to_the_seeded_one() {
    let (project, _docs) = project(&[("gate", &page(&[&gate("text = \"west\"")]))]);
    let regenerate = || outcome(project.command("regenerate").arg("--allow-breaking")).stderr;
    assert!(!regenerate().contains("examples/"));

    project.append_config("[resources.p_gate.properties]\ntext = { name = \"sign\" }");
    assert_contains(&regenerate(), &["examples/basic/Pulumi.yaml", "`text`"]);
    assert_contains(&description(&project, GATE), &["sign: \"west\""]);

    project.append_config("[resources.p_gate]\nname = \"Door\"");
    assert_contains(&regenerate(), &["examples/basic/Pulumi.yaml", GATE]);
    assert_contains(&project.read("examples/basic/Pulumi.yaml"), &[GATE]);

    let page = project.read("docs/_index.md");
    let fresh = page.split_once("```yaml\n").unwrap().1.split_once("```").unwrap().0;
    fs::write(project.root.join("examples/basic/Pulumi.yaml"), fresh).unwrap();
    assert!(!regenerate().contains("examples/"), "the hint works");
    run(&mut project.command("check"));
}
