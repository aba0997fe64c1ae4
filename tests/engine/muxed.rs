//! A muxed protocol 6 provider with a nested settings block, nested attributes and a dynamic value.

use serde_json::{Value, json};

use crate::plugins::{Runtime, assert_absent, plain};
use crate::support::assert_contains;
use crate::support::engine::Stack;

in_both_runtimes!(goes_through_the_life_cycle, survives_a_panic);

fn program(config: &Value) -> String {
    format!(
        r#"
variables:
  cloud: {{fn::invoke: {{function: hpe:getMorpheusCloud, arguments: {{name: east}}}}}}
resources:
  group: {{type: hpe:MorpheusGroup, properties: {{name: staff}}}}
  instance:
    type: hpe:MorpheusInstance
    properties:
      name: web
      cloudId: ${{cloud.id}}
      groupId: ${{group.number}}
      networkInterfaces: [{{networkId: 1}}, {{networkId: 2, ipAddress: 198.51.100.2}}]
      evars: [{{name: b, value: "2"}}, {{name: a, value: "1"}}]
      volumes: {{root_disk: {{sizeGb: 10, encryptionKey: disk-secret}}}}
      config: {config}
outputs:
  arrived: ${{instance.configJson}}
  config: ${{instance.config}}
  session: ${{instance.session}}"#
    )
}

#[track_caller]
fn assert_config_is(stack: &Stack, config: &Value) {
    let outputs = stack.outputs();
    assert_eq!(&serde_json::from_str::<Value>(outputs["arrived"].as_str().unwrap()).unwrap(), config);
    assert_eq!(outputs["session"], "admin at https://morpheus.example.com, insecure=true, password of 11 bytes");
}

fn goes_through_the_life_cycle(runtime: Runtime) {
    let stack = Stack::new(plain("hpe", runtime));
    let login =
        r#"[{"url":"https://morpheus.example.com","username":"admin","password":"rabbit-hole","insecure":"true"}]"#;
    stack.pulumi(&["config", "set", "hpe:morpheuses", login]);
    let config = json!({
        "imageId": 7, "resource_pool_id": "pool-1", "noAgent": true, "ratio": 0.1, "numeral": "007", "empty": [],
        "mixed": [1, "two", {"innerKey": false, "inner_key": [1.5]}], "rules": [{"a": 1}, {"b": "x"}],
    });
    assert_contains(&stack.program(&program(&config)).preview(), &["+ 3 to create", "arrived: [unknown]"]);
    stack.up();
    assert_config_is(&stack, &config);
    let instance = stack.resource("instance");
    assert_eq!(instance["outputs"]["config"], config);
    assert_eq!(instance["id"], "12345678");
    assert_eq!((&instance["outputs"]["cloudId"], &instance["outputs"]["groupId"]), (&json!(42), &json!(5)));
    let cards = json!([
        {"networkId": 1, "ipAddress": "192.0.2.1", "primaryInterface": true},
        {"networkId": 2, "ipAddress": "198.51.100.2", "primaryInterface": false},
    ]);
    assert_eq!(instance["outputs"]["networkInterfaces"], cards);
    assert_absent(&stack.state(), &["rabbit-hole", "disk-secret"]);
    stack.up_unchanged();

    stack.install(plain("hpe", runtime.other()));
    stack.up_unchanged();
    stack.install(plain("hpe", runtime));

    let reshaped = json!({"imageId": "seven", "mixed": {"now": "an object"}, "added": [true], "one": "${group.name}"});
    assert_contains(&stack.program(&program(&reshaped)).up(), &["~ 1 updated"]);
    assert_config_is(
        &stack,
        &json!({"imageId": "seven", "mixed": {"now": "an object"}, "added": [true], "one": "staff"}),
    );
    assert_contains(&stack.refresh(), &["3 unchanged"]);

    // The new group's number is unknown in the preview, also inside the dynamic value.
    let regrouped = program(&json!({"group": "${group.number}"})).replace("staff", "contractors");
    assert_contains(&stack.program(&regrouped).preview(), &["+-1 to replace", "~ 1 to update"]);
    stack.up();
    assert_config_is(&stack, &json!({"group": 11}));
    stack.destroy();
}

fn survives_a_panic(runtime: Runtime) {
    let stack = Stack::new(plain("hpe", runtime));
    let program = |name: &str| {
        format!(
            r#"
resources:
  group: {{type: hpe:MorpheusGroup, properties: {{name: staff}}}}
  doomed: {{type: hpe:MorpheusInstance, properties: {{name: {name}, groupId: "${{group.number}}"}}}}"#
        )
    };
    let output = stack.program(&program("panic")).up_fails();
    assert_contains(&output, &["MorpheusInstance (doomed)", "panic: runtime error: index out of range [99]"]);
    assert_contains(&output, &["morpheus.instance.apply", "instance.go:"]);
    assert_absent(&output, &["did not respond", "exited prematurely", "EOF"]);
    assert_absent(&stack.state(), &["pending_operations"]);
    assert_contains(&stack.program(&program("calm")).up(), &["+ 1 created", "2 unchanged"]);
    stack.destroy();
}
