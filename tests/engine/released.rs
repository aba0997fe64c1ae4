//! The life cycle on released executables: random (Plugin Framework) and tls (SDKv2).

use crate::plugins::{assert_absent, released};
use crate::support::assert_contains;
use crate::support::engine::{Stack, is_secret};

fn random_program(length: u32) -> String {
    format!(
        r#"
resources:
  pet: {{type: random:Pet, properties: {{length: {length}, keepers: {{snake_case: a, camelCase: b}}}}}}
  password: {{type: random:Password, properties: {{length: 24, special: false}}}}
  bytes: {{type: random:Bytes, properties: {{length: 8}}}}
outputs:
  pet: ${{pet.id}}
  keepers: ${{pet.keepers}}
  password: ${{password.result}}"#
    )
}

#[test]
#[ignore = "needs toolchains"]
fn random_goes_through_the_life_cycle() {
    let stack = Stack::new(released("random", "3.9.0"));
    assert_contains(&stack.program(&random_program(2)).preview(), &["+ 4 to create"]);
    stack.up();
    let first = stack.outputs();
    assert_eq!(first["pet"].as_str().unwrap().split('-').count(), 2);
    assert_eq!(first["keepers"], serde_json::json!({"snake_case": "a", "camelCase": "b"}));
    let password = first["password"].as_str().unwrap();
    assert_eq!(password.len(), 24);
    assert!(is_secret(&stack.resource("password")["outputs"]["result"]));
    assert_absent(&stack.state(), &[password]);
    stack.up_unchanged();

    let preview = stack.program(&random_program(3)).preview();
    assert_contains(&preview, &["+-1 to replace", "length: 2 => 3"]);
    assert_absent(&preview, &["__meta"]);
    stack.up();
    assert_contains(&stack.refresh(), &["4 unchanged"]);
    let second = stack.outputs();
    assert_eq!(second["pet"].as_str().unwrap().split('-').count(), 3);
    assert_eq!(second["password"], password);
    assert_absent(&stack.state(), &[password]);
    stack.destroy();
}

#[test]
#[ignore = "needs toolchains"]
fn random_imports() {
    let stack = Stack::new(released("random", "3.9.0"));
    let code = stack.pulumi(&["import", "--yes", "--protect=false", "random:index/integer:Integer", "dice", "4,0,6"]);
    assert_contains(&code, &["max: 6", "min: 0"]);
    stack.program("resources: {dice: {type: random:Integer, properties: {min: 0, max: 6}}}").up_unchanged();
    assert_eq!(stack.resource("dice")["outputs"]["result"], 4);
}

fn tls_program(curve: &str, early_renewal: u32) -> String {
    format!(
        r#"
resources:
  key: {{type: tls:PrivateKey, properties: {{algorithm: ECDSA, ecdsaCurve: {curve}}}}}
  certificate:
    type: tls:SelfSignedCert
    properties:
      keyAlgorithm: ECDSA
      privateKeyPem: ${{key.privateKeyPem}}
      validityPeriodHours: 24
      earlyRenewalHours: {early_renewal}
      allowedUses: [server_auth]
      subjects: [{{commonName: example.com}}]
variables:
  public:
    fn::invoke: {{function: tls:getPublicKey, arguments: {{privateKeyPem: "${{key.privateKeyPem}}"}}}}
outputs:
  fromResource: ${{key.publicKeyPem}}
  fromFunction: ${{public.publicKeyPem}}
  certificate: ${{certificate.certPem}}"#
    )
}

#[test]
#[ignore = "needs toolchains"]
fn tls_goes_through_the_life_cycle() {
    let stack = Stack::new(released("tls", "3.1.0"));
    assert_contains(&stack.program(&tls_program("P256", 1)).preview(), &["+ 3 to create"]);
    stack.up();
    let first = stack.outputs();
    assert_contains(first["fromFunction"].as_str().unwrap(), &["BEGIN PUBLIC KEY"]);
    assert_eq!(first["fromFunction"], first["fromResource"]);
    assert_contains(first["certificate"].as_str().unwrap(), &["BEGIN CERTIFICATE"]);
    assert_absent(&stack.state(), &["PRIVATE KEY"]);
    stack.up_unchanged();

    assert_contains(&stack.program(&tls_program("P256", 2)).up(), &["~ 1 updated"]);
    assert_contains(&stack.program(&tls_program("P384", 2)).up(), &["+-2 replaced"]);
    assert_ne!(stack.outputs()["fromFunction"], first["fromFunction"]);
    assert_contains(&stack.refresh(), &["3 unchanged"]);
    assert_absent(&stack.state(), &["PRIVATE KEY"]);
    stack.destroy();
}
