//! Asking a provider's executable for facts, and what the package makes of them.

#[path = "../support/mod.rs"]
mod support;

mod asking;
mod kiln;
mod precise;
mod reference;
