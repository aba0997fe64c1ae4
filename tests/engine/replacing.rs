//! The order of a replacement, as far as the engine decides it. The plugin's own rules have unit tests in Go.

use crate::plugins::{Runtime, calls, plain, records, stack};
use crate::support::assert_contains;

fn program(wood: &str) -> String {
    format!(
        r#"
resources:
  named: {{type: depot:Crate, properties: {{name: named, wood: {wood}}}}}
  madeUp: {{type: depot:Crate, properties: {{wood: {wood}}}}}
  late: {{type: depot:Crate, properties: {{name: late, wood: {wood}}}, options: {{deleteBeforeReplace: false}}}}
  early: {{type: depot:Crate, properties: {{wood: {wood}}}, options: {{deleteBeforeReplace: true}}}}
  dependent: {{type: depot:Crate, properties: {{name: dependent, wood: "${{named.name}}"}}}}
  spared:
    type: depot:Crate
    properties: {{name: spared, wood: "${{named.name}}"}}
    options: {{ignoreChanges: [wood]}}
  scale: {{type: depot:Scale}}"#
    )
}

#[test]
#[ignore = "needs toolchains"]
fn the_order_follows_the_name_unless_the_program_decides() {
    let stack = stack(plain("depot", Runtime::Binary));
    stack.program(&program("oak")).up();
    stack.program(&program("pine")).up();
    let log = calls(&stack, "");
    for (name, expected) in [
        ("named", "create delete create"),
        ("madeUp", "create create delete"),
        ("late", "create create delete"),
        ("early", "create delete create"),
        ("dependent", "create delete create"),
        ("spared", "create"),
    ] {
        let verbs = log.iter().filter_map(|call| call.split_once(' ').filter(|(_, rest)| rest.starts_with(name)));
        assert_eq!(verbs.map(|(verb, _)| verb).collect::<Vec<_>>().join(" "), expected, "{name}");
    }

    // Every scale has the same ID, so the new one has taken the old one's place. The crate has not.
    let output = stack.pulumi(&["up", "--yes", "--skip-preview", "--replace", "**::scale", "--replace", "**::late"]);
    assert_contains(&output, &["+-2 replaced", "so nothing is deleted"]);
    assert!(calls(&stack, "delete scale").is_empty());
    assert_eq!((calls(&stack, "delete late").len(), records(&stack).len()), (2, 6));
}
