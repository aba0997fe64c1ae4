//! tfbridge as it is shipped: the crate, its installation, its manual and its manners on a terminal.

#[path = "../support/mod.rs"]
mod support;

mod install;
mod layers;
mod manual;
mod metadata;
mod newest_pulumi;
mod terminal;
