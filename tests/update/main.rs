//! `regenerate`, `check` and `diff`, as stories: generate, change something, run, look.

mod bumps;
mod check;
mod diff;
mod fixture;
mod keeping;
mod merges;
mod programs;
mod regenerate;
mod renames;
#[cfg(unix)]
mod safety;
mod stacks;
mod stored;
#[path = "../support/mod.rs"]
mod support;
