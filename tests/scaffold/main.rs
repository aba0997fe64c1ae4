//! `schema`, `new` and `adopt`: the mapping, the config, upstream's docs, bad input, and the package itself.

#[path = "../support/mod.rs"]
mod support;

mod adopt;
mod adopt_kinds;
mod agreement;
mod bad_input;
mod config_errors;
mod docs;
mod examples;
mod garden;
mod mapping;
mod new;
mod overrides;
