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
use std::process::Command;
use std::sync::{LazyLock, OnceLock};

use serde_json::json;

use crate::repo::{Recipe, Repo, run};
use crate::support::engine::{Plugin, Stack, is_secret};
use crate::support::{provider_executable, released_schema};

const RELEASES: [(&str, &str); 2] = [("random", "3.9.0"), ("tls", "3.1.0")];
const TIME: (&str, &str) = ("time", "0.14.0");

/// Those of random and tls.
pub fn repos() -> [Repo; 2] {
    RELEASES.map(repo)
}

pub fn time() -> Repo {
    repo(TIME)
}

fn repo((name, version): (&str, &str)) -> Repo {
    Repo::scaffold(&format!("deployed-{name}"), || {
        let schema = released_schema(&format!("{name}-{version}"));
        Recipe { schema: fs::read(schema).unwrap(), ..Recipe::default() }
    })
}

fn plugins() -> &'static [Plugin] {
    static PLUGINS: OnceLock<Vec<Plugin>> = OnceLock::new();
    let build = |(repo, (name, version)): (&Repo, _)| Plugin::assemble(&repo.dir, &provider_executable(name, version));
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
    assert_eq!(outputs.get("settings"), Some(&json!({})));
    assert!(is_secret(&stack.resource("password")["outputs"]["result"]));
    assert!(!stack.state().contains("PRIVATE KEY"), "a private key is in the state as plain text");
    assert!(stack.resource("key")["provider"].as_str().unwrap().contains("::explicit::"));

    apply("up");
    assert_eq!(stack.outputs(), outputs, "a second `up` replaced something");

    apply("destroy");
    assert!(stack.resources().is_empty());
}

/// `program` takes `preview` or `up`, and a timestamp, which it gives to a `time.Static` and parses with `rfc3339Parse`.
///
/// It exports the `unix`, `weekdayName` and `isoWeek` of the result as a list: `plain` from the plain form, `lifted`
/// from the Output form on the resource's timestamp, and `secret` from that form on a secret. It prints `known` once
/// it has the resource's timestamp, and `parsed` once it has `lifted`.
pub fn calls_a_provider_function(program: &Command) {
    static PLUGIN: LazyLock<Plugin> =
        LazyLock::new(|| Plugin::assemble(&time().dir, &provider_executable(TIME.0, TIME.1)));
    let stack = Stack::without_plugin();
    stack.install(&PLUGIN);
    let apply = |action| {
        let mut command = stack.tool(program.get_program().to_str().unwrap());
        command.envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))));
        run(command.args(program.get_args()).args([action, "2024-02-29T12:30:00+02:00"]))
    };
    assert_eq!(apply("preview"), "known\n", "the argument is known, but its resource does not exist yet");
    assert_eq!(apply("up"), "known\nparsed\n");

    // The engine's suite holds the same call against Terraform itself.
    let parts = json!([1_709_202_600, "Thursday", 9]);
    assert_eq!(stack.outputs(), json!({"plain": parts, "lifted": parts, "secret": parts}));
    let stored = stack.state();
    assert_eq!(stored.matches("Thursday").count(), 2, "the result for a secret is in the state as plain text");
}
