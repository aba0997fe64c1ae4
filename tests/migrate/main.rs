//! `tfbridge migrate`: what it refuses, and an estate that Terraform has applied, on the real engine.

mod estate;
mod extended;
mod languages;
mod own_program;
mod refusals;
#[path = "../support/mod.rs"]
mod support;
mod yaml;
