//! The repo around the plugin: getting upstream, building, packing and the workflows.

#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod build;
mod deploy;
mod extended;
mod fetch;
mod gate;
mod installer;
mod integrations;
mod java;
mod mirrors;
mod pages;
mod publish;
mod runner;
mod sandbox;
mod typing;
mod workflows;
