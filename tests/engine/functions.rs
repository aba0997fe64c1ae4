//! Provider functions, from YAML.

use std::fs;
use std::process::Command;

use heck::ToLowerCamelCase;
use serde_json::{Map, Value, json};

use crate::plugins::{Runtime, assert_absent, plain, released};
use crate::support::engine::Stack;
use crate::support::{assert_contains, provider_executable, run, toolchain};

in_both_runtimes!(take_and_return_every_kind_of_value);

fn take_and_return_every_kind_of_value(runtime: Runtime) {
    let stack = Stack::new(plain("hpe", runtime));
    let program = |label: &str| {
        format!(
            r#"
resources:
  group: {{type: hpe:MorpheusGroup, properties: {{name: staff}}}}
variables:
  hidden: {{fn::secret: {label}}}
outputs:
  joined: {{fn::invoke: {{function: hpe:joinLabels, arguments: {{separator: +, labels: [a, b, c]}}}}}}
  withNull: {{fn::invoke: {{function: hpe:joinLabels, arguments: {{labels: [a, b]}}}}}}
  withNone: {{fn::invoke: {{function: hpe:joinLabels, arguments: {{separator: +}}}}}}
  secret: {{fn::invoke: {{function: hpe:joinLabels, arguments: {{labels: [a, "${{hidden}}"]}}}}}}
  dynamic: {{fn::invoke: {{function: hpe:echo, arguments: {{value: {{snake_case: [1, two, true]}}}}}}}}
  object: {{fn::invoke: {{function: hpe:parseAddress, arguments: {{url: "https://host", defaultPort: "${{group.number}}"}}}}}}"#
        )
    };
    assert_contains(&stack.program(&program("rabbit-hole")).preview(), &["\"a+b+c\"", "object  : [unknown]"]);
    stack.up();
    let expected = json!({
        "joined": "a+b+c", "withNull": "a-b", "withNone": "", "secret": "a-rabbit-hole",
        "dynamic": {"snake_case": [1, "two", true]}, "object": {"hostName": "host", "port": 5},
    });
    assert_eq!(stack.outputs(), expected);
    assert_absent(&stack.state(), &["rabbit-hole"]);

    let output = stack.program(&program("two words")).up_fails();
    assert_contains(&output, &["`labels[1]`: there is a space in two words"]);
}

/// Calls a released provider's function of one parameter, in YAML and in Terraform, and returns what both gave.
fn as_in_terraform((name, version): (&str, &str), function: &str, [parameter, value]: [&str; 2]) -> Value {
    let mut stack = Stack::new(released(name, version));
    let folder = stack.path("terraform");
    fs::create_dir(&folder).unwrap();
    let config = json!({
        "terraform": {"required_providers": {name: {"source": format!("hashicorp/{name}")}}},
        "output": {"it": {"value": format!("${{provider::{name}::{function}({value:?})}}")}},
    });
    fs::write(folder.join("main.tf.json"), config.to_string()).unwrap();
    let executable = provider_executable(name, version);
    let overrides = format!("dev_overrides {{\n\"hashicorp/{name}\" = {:?}\n}}", executable.parent().unwrap());
    fs::write(folder.join("settings.tfrc"), format!("provider_installation {{\n{overrides}\n}}\n")).unwrap();
    let mut terraform = Command::new(toolchain("terraform").join("bin/terraform"));
    terraform.args(["apply", "-auto-approve"]).current_dir(&folder);
    run(terraform.env("TF_CLI_CONFIG_FILE", "settings.tfrc").env("CHECKPOINT_DISABLE", "1"));
    let state: Value = serde_json::from_slice(&fs::read(folder.join("terraform.tfstate")).unwrap()).unwrap();
    let theirs = match state["outputs"]["it"]["value"].clone() {
        Value::Object(it) => {
            Map::from_iter(it.into_iter().map(|(key, value)| (key.to_lower_camel_case(), value))).into()
        }
        other => other,
    };

    let call =
        json!({"function": format!("{name}:{}", function.to_lower_camel_case()), "arguments": {parameter: value}});
    stack.env("AWS_EC2_METADATA_DISABLED", "true").program(&format!("outputs: {{it: {{fn::invoke: {call}}}}}")).up();
    assert_eq!(stack.outputs()["it"], theirs);
    theirs
}

#[test]
#[ignore = "needs toolchains"]
fn those_of_time_and_local_give_what_terraform_gives() {
    let timestamp = ["timestamp", "2024-02-29T12:30:00+02:00"];
    assert_eq!(as_in_terraform(("time", "0.14.0"), "rfc3339_parse", timestamp)["weekdayName"], "Thursday");
    assert_eq!(as_in_terraform(("local", "2.9.0"), "direxists", ["path", "."]), true);
}

mod extended {
    #[test]
    #[ignore = "downloads and generates a very large provider"]
    fn arn_parse_gives_what_terraform_gives_without_credentials() {
        let arn = ["arn", "arn:aws:iam::444455556666:role/example"];
        assert_eq!(super::as_in_terraform(("aws", "6.46.0"), "arn_parse", arn)["accountId"], "444455556666");
    }
}
