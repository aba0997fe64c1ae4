//! Turns a Terraform provider into a complete, publishable Pulumi provider.
//!
//! The command line is the interface; the library offers only its entry point.

mod adopt;
mod cli;
mod compat;
mod emit;
mod error;
#[cfg(fuzzing)]
pub mod fuzzing;
mod gomod;
mod json;
mod markdown;
mod migrate;
mod model;
mod ops;
mod plan;
mod project;
mod published;
mod pulumi;
mod sdk;
mod templates;
mod terraform;
mod text;

pub use cli::run;

/// The version that the lock and generated files record.
const VERSION: &str = env!("CARGO_PKG_VERSION");
