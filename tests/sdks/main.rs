//! The generated SDKs, proven by each language's own toolchain.
//!
//! A check is written once, against [`language::Language`]; a language joins all of them with `suite!`.

#[path = "../support/mod.rs"]
mod support;

mod behaviour;
mod corpus;
mod dotnet;
mod deploy;
mod drop_in;
mod go;
mod hostile;
mod language;
mod outline;
mod portability;
mod random_schemas;
mod repo;
mod reports;
mod nodejs;
mod python;
