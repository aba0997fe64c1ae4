//! `regenerate`, `check` and `diff`, as stories: generate, change something, run, look.

#[cfg(unix)]
mod bumps;
mod check;
mod diff;
mod fixture;
#[cfg(unix)]
mod hints;
mod keeping;
mod merges;
mod names;
mod programs;
mod regenerate;
mod release;
mod renames;
#[cfg(unix)]
mod safety;
mod stacks;
mod stored;
#[path = "../support/mod.rs"]
mod support;
mod types;
#[cfg(unix)]
mod weekly;
