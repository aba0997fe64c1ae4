//! From a Terraform state to a Pulumi stack and its program. Nothing here runs a program or writes a file.
//!
//! 1. [`state`] reads the instances, and [`estate`] gives each a package, a provider and a name.
//! 2. Each package's plugin converts its instances; [`exchange`] is what it is sent and what it answers.
//! 3. [`program`] orders them, finds their references and builds the program tree.
//! 4. [`deployment`] makes the stack's state of all that.

mod address;
mod data;
pub mod deployment;
pub mod estate;
pub mod exchange;
pub mod findings;
mod graph;
pub mod names;
pub mod program;
mod sources;
pub mod state;
