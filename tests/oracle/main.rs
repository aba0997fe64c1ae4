//! The generated plugin, judged by what Terraform does and by the stacks that earlier plugins wrote.

#[path = "../support/mod.rs"]
mod support;

mod comparison;
mod curio;
mod dice;
mod sequence;
mod shape;
mod stored;
mod tools;
