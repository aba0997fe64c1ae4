//! The repo around the plugin: getting upstream, building, packing and the workflows.

#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod build;
mod deploy;
mod extended;
mod fetch;
mod integrations;
mod mirrors;
mod pages;
mod sandbox;
mod workflows;
