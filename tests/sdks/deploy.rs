//! Programs that create and destroy resources through our SDKs, our plugin and the real engine.
//!
//! A language's program takes `up` or `destroy`, and applies it inline to the stack `test` in its working folder:
//!
//! - `pet`, a `random.Pet` of 3 words joined by `+`, and `password`, a `random.Password` of length 20;
//! - `key`, an ECDSA `tls.PrivateKey` on P256, made by the explicit provider `explicit`;
//! - `certificate`, a `tls.SelfSignedCert` with that key and the common name `example.test`.
//!
//! It exports `pet` (the ID), `password`, `commonName` (read from the certificate's subject), `certificate` (the PEM),
//! `algorithm`, from the function `getPublicKey` on the key, and `settings`, from the provider's `terraformConfig`.

use std::ffi::OsStr;
use std::fs;
use std::sync::OnceLock;

use crate::repo::{Recipe, Repo, run};
use crate::support::engine::{Plugin, Stack, is_secret};
use crate::support::{provider_executable, released_schema};

const RELEASES: [(&str, &str); 2] = [("random", "3.9.0"), ("tls", "3.1.0")];

/// Those of random and tls.
pub fn repos() -> [Repo; 2] {
    RELEASES.map(|(name, version)| {
        Repo::scaffold(&format!("deployed-{name}"), || {
            let schema = released_schema(&format!("{name}-{version}"));
            Recipe { schema: fs::read(schema).unwrap(), ..Recipe::default() }
        })
    })
}

fn plugins() -> &'static [Plugin] {
    static PLUGINS: OnceLock<Vec<Plugin>> = OnceLock::new();
    let build =
        |(repo, (name, version)): (&Repo, _)| Plugin::build(&repo.dir, Some(&provider_executable(name, version)));
    PLUGINS.get_or_init(|| repos().iter().zip(RELEASES).map(build).collect())
}

/// `program` is the executable and its first arguments.
pub fn creates_and_destroys(program: &[&OsStr]) {
    let stack = Stack::without_plugin();
    for plugin in plugins() {
        stack.install(plugin);
    }
    let apply = |action| {
        run(stack.tool(program[0].to_str().unwrap()).args(&program[1..]).arg(action));
        stack.assert_no_process();
    };

    apply("up");
    let outputs = stack.outputs();
    let text = |name: &str| outputs[name].as_str().unwrap_or_else(|| panic!("no `{name}` in {outputs}"));
    assert_eq!(text("pet").split('+').count(), 3);
    assert_eq!(text("password").len(), 20);
    assert_eq!([text("commonName"), text("algorithm")], ["example.test", "ECDSA"]);
    assert!(text("certificate").starts_with("-----BEGIN CERTIFICATE-----"));
    assert_eq!(outputs.get("settings"), Some(&serde_json::json!({})));
    assert!(is_secret(&stack.resource("password")["outputs"]["result"]));
    assert!(!stack.state().contains("PRIVATE KEY"), "a private key is in the state as plain text");
    assert!(stack.resource("key")["provider"].as_str().unwrap().contains("::explicit::"));

    apply("up");
    assert_eq!(stack.outputs(), outputs, "a second `up` replaced something");

    apply("destroy");
    assert!(stack.resources().is_empty());
}
