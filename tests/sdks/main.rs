//! The generated SDKs, proven by each language's own toolchain.
//!
//! A check is written once, against [`language::Language`]; a language joins all of them with `suite!`.

#[path = "../support/mod.rs"]
mod support;

mod behaviour;
mod corpus;
mod deploy;
#[path = "../oracle/dice.rs"]
#[allow(dead_code)]
mod dice;
mod dotnet;
mod dotnet_only;
mod drop_in;
mod examples;
mod go;
mod go_only;
mod golden;
mod hostile;
mod java;
mod java_only;
mod language;
mod nodejs;
mod outline;
mod portability;
mod python;
mod random_bumps;
mod random_schemas;
mod repo;
mod reports;
mod shapes;
