//! The running plugin honours `tfbridge.toml` and `hooks.go`, in new stacks and in those made before.

use std::fs;

use serde_json::json;

use crate::plugins::{Runtime, assert_absent, calls, compiled, edited, only_record, plain, records, stack};
use crate::support::assert_contains;
use crate::support::engine::{Plugin, Stack, is_secret};

fn tuned_depot() -> &'static Plugin {
    edited("depot", "depot-tuned", |project| {
        project.configure(
            r#"
[resources.depot_crate.properties]
name = { name = "title" }
label = { name = "caption" }
wood = { secret = true }
size = { name = "volume", type = "integer", env = ["CRATE_VOLUME"] }
dock = { max-items-one = true }
lid = { max-items-one = false }
strap = { max-items-one = true }
"lid.hinge_count" = { default = 3 }
"strap.material" = { env = ["NO_SUCH_VARIABLE", "STRAP_MATERIAL"], default = "rope" }

[resources.depot_crate]
module = "storage"
name = "Box"
hide-id = true
hide-timeouts = true
auto-name-separator = "_"
delete-before-replace = true

[resources.depot_scale.properties]
reading = { name = "weight" }

[data-sources.depot_key]
name = "getDoorKey"
deprecated-tokens = ["depot:index/getKey:getKey"]

[provider.properties]
owner = { name = "keeper", env = ["DEPOT_KEEPER"] }"#,
        );
    })
}

#[test]
#[ignore = "needs toolchains"]
fn overrides_reach_the_provider() {
    let mut stack = stack(tuned_depot());
    let program = |wood: &str| {
        format!(
            r#"
resources:
  box:
    type: depot:storage:Box
    properties: {{caption: books, wood: {wood}, lids: [{{colour: red}}], strap: {{pin: "1234"}}}}
    options: {{customTimeouts: {{create: 7m}}}}"#
        )
    };
    stack.env("DEPOT_KEEPER", "Kim").env("STRAP_MATERIAL", "steel").program(&program("walnut"));
    assert_contains(
        &stack.env("CRATE_VOLUME", "1.5").up_fails(),
        &["`volume` comes from CRATE_VOLUME, which must be a whole number"],
    );
    stack.env("CRATE_VOLUME", "12").up();
    let (id, record) = only_record(&stack);
    let name = record["name"].as_str().unwrap();
    assert!(name.starts_with("box_"), "{name}");
    assert_eq!([&record["label"], &record["owner"], &record["size"]], [&json!("books"), &json!("Kim"), &json!(12)]);
    assert_eq!(record["lid"], json!([{"colour": "red", "hinge_count": 3}]));
    assert_eq!(record["strap"], json!([{"material": "steel", "pin": "1234"}]));
    let resource = stack.resource("box");
    let outputs = &resource["outputs"];
    assert_eq!([&resource["id"], &outputs["title"], &outputs["dock"]], [&json!(id), &json!(name), &json!(7)]);
    assert!(outputs["crateId"].is_null() && outputs["timeouts"].is_null(), "{outputs}");
    assert!(is_secret(&outputs["wood"]));
    assert_absent(&stack.state(), &["walnut"]);
    stack.up_unchanged();

    assert_contains(&stack.env("STRAP_MATERIAL", "").program(&program("pine")).up(), &["+-1 replaced"]);
    assert_eq!(only_record(&stack).1["strap"][0]["material"], "rope");
    let changes: Vec<_> = calls(&stack, "").into_iter().filter(|call| !call.starts_with("configure")).collect();
    assert_eq!(changes.iter().map(|call| &call[..6]).collect::<Vec<_>>(), ["create", "delete", "create"]);
    assert_eq!(changes[0], format!("create {name} timeout=7m0s"));
}

/// A stack made before the overrides, which now has the plugin with them.
fn older_stack(program: &str) -> Stack {
    let stack = stack(plain("depot", Runtime::Binary));
    stack.program(program).up();
    stack.install(tuned_depot());
    stack
}

const OLD_CRATE: &str = r#"
resources:
  crate:
    type: depot:Crate
    properties:
      label: {fn::secret: rare-books}
      size: 4
      docks: [2]
      lid: {colour: red, hingeCount: 3}
      straps: [{material: rope}]"#;

const NEW_CRATE: &str = r#"
resources:
  crate:
    type: depot:storage:Box
    properties:
      caption: {fn::secret: rare-books}
      volume: 4
      dock: 2
      lids: [{colour: red}]
      strap: {material: rope}"#;

#[test]
#[ignore = "needs toolchains"]
fn renames_and_new_shapes_change_nothing_in_an_existing_stack() {
    let stack = older_stack(OLD_CRATE);
    let before = only_record(&stack);
    assert_contains(&stack.program(NEW_CRATE).up_unchanged(), &["run `pulumi refresh`"]);
    assert_eq!(stack.resource("crate")["type"], "depot:storage/box:Box");
    stack.refresh();
    assert_absent(&stack.up_unchanged(), &["warning"]);
    let outputs = &stack.resource("crate")["outputs"];
    assert_eq!(
        [&outputs["volume"], &outputs["dock"], &outputs["lids"][0]["colour"]],
        [&json!(4), &json!(2), &json!("red")]
    );
    assert_absent(&stack.state(), &["rare-books"]);
    assert_eq!(only_record(&stack), before);
    assert!(calls(&stack, "update").is_empty());
}

#[test]
#[ignore = "needs toolchains"]
fn a_state_in_the_old_shape_can_be_updated_refreshed_and_deleted() {
    let stack = older_stack(OLD_CRATE);
    let (id, before) = only_record(&stack);
    assert_contains(&stack.program(&NEW_CRATE.replace("red", "blue")).up(), &["~ 1 updated"]);
    let (same_id, after) = only_record(&stack);
    assert_eq!((same_id, &after["name"], &after["lid"][0]["colour"]), (id, &before["name"], &json!("blue")));

    // Under its old token, since no program has run.
    let stack = older_stack(OLD_CRATE);
    stack.refresh();
    assert_absent(&stack.state(), &["rare-books"]);
    stack.program(NEW_CRATE).up_unchanged();

    let stack = older_stack(OLD_CRATE);
    stack.destroy();
    assert_contains(&calls(&stack, "delete")[0], &["label=rare-books lid=red"]);
    assert!(records(&stack).is_empty());
}

#[test]
#[ignore = "needs toolchains"]
fn a_renamed_output_is_not_lost_to_an_existing_stack() {
    let program =
        |output: &str| format!("resources: {{scale: {{type: depot:Scale}}}}\noutputs: {{it: \"${{scale.{output}}}\"}}");
    let stack = older_stack(&program("reading"));
    // This resource has no update, so the provider would refuse one.
    assert_contains(&stack.program(&program("weight")).up(), &["~ 1 updated", "leaves the resource as it is"]);
    assert_eq!(stack.outputs()["it"], 2);
    stack.up_unchanged();
}

#[test]
#[ignore = "needs toolchains"]
fn a_function_answers_to_its_deprecated_token() {
    let stack = stack(tuned_depot());
    let call =
        |function: &str| format!("{{fn::invoke: {{function: depot:{function}, arguments: {{door: x}}, return: id}}}}");
    stack.program(&format!("outputs: {{new: {}, old: {}}}", call("getDoorKey"), call("getKey"))).up();
    assert_eq!(stack.outputs(), json!({"new": "x", "old": "x"}));
}

pub fn tuned_hpe() -> &'static Plugin {
    compiled("hpe", "hpe-tuned", |project| {
        let edits = [
            (
                "return settings, nil",
                r#"resource.PropertyPath{"morpheus", "username"}.Set(resource.NewProperty(settings), resource.NewProperty("hooked"))"#,
            ),
            ("return inputs, nil", r#"inputs["cloudId"] = resource.NewProperty(float64(len(urn.Name())))"#),
            ("return outputs, nil", r#"outputs["name"] = resource.NewProperty("shown")"#),
            ("return server", r#"println("the upstream hook ran")"#),
        ];
        let hooks = edits.iter().fold(project.read("provider/hooks.go"), |hooks, (last, added)| {
            assert_contains(&hooks, &[last]);
            hooks.replace(last, &format!("{added}\n{last}"))
        });
        fs::write(project.root.join("provider/hooks.go"), hooks).unwrap();
        project.configure(
            "[provider.properties]\nmorpheus = { max-items-one = true }\n[resources.hpe_morpheus_group]\nexclude = true",
        );
    })
}

#[test]
#[ignore = "needs toolchains"]
fn hooks_run() {
    let stack = Stack::new(tuned_hpe());
    let path = |setting: &str| format!("--plaintext=hpe:morpheus.{setting}");
    stack.pulumi(&["config", "set-all", "--path", &path("url=there"), &path("insecure=true")]);
    stack.program("resources: {machine: {type: hpe:MorpheusInstance, properties: {name: web}}}");
    assert_contains(&stack.pulumi(&["up", "--yes", "--skip-preview", "--debug"]), &["the upstream hook ran"]);
    let outputs = &stack.resource("machine")["outputs"];
    assert_eq!(outputs["session"], "hooked at there, insecure=true, password of 0 bytes");
    assert_eq!([&outputs["cloudId"], &outputs["name"]], [&json!(7), &json!("shown")]);
    stack.up_unchanged();
}

#[test]
#[ignore = "needs toolchains"]
fn an_excluded_resource_is_not_served() {
    let stack = Stack::new(plain("hpe", Runtime::Binary));
    stack.program("resources: {group: {type: hpe:MorpheusGroup, properties: {name: staff}}}").up();
    stack.install(tuned_hpe());
    assert_absent(&stack.pulumi(&["package", "get-schema", "hpe"]), &["MorpheusGroup"]);
    let mapping = stack.pulumi(&["package", "get-mapping", "terraform", "hpe"]);
    assert_contains(&mapping, &["hpe_morpheus_instance", "hpe:index/morpheusInstance:MorpheusInstance"]);
    assert_absent(&mapping, &["hpe_morpheus_group"]);
    let output = stack.pulumi_fails(&["refresh", "--yes", "--skip-preview"]);
    assert_contains(&output, &["the package `hpe` has no `hpe:index/morpheusGroup:MorpheusGroup`"]);
}
