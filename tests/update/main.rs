//! `regenerate`, `check` and `diff`, as stories: generate, change something, run, look.

mod bumps;
mod check;
mod diff;
mod fixture;
mod keeping;
mod programs;
mod regenerate;
#[cfg(unix)]
mod safety;
mod stacks;
mod stored;
#[path = "../support/mod.rs"]
mod support;
