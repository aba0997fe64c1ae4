//! The files as data: compare them with the disk, and apply them safely.

mod compare;
mod create;
mod disk;
mod file;
mod folder_lock;
mod interrupt;
mod journal;
mod manifest;
mod matcher;
mod output;
mod paths;
mod patterns;
#[cfg(test)]
mod tests;
mod workspace;

pub use compare::{Action, Difference, State};
pub use create::{create, ensure_vacant};
pub use file::{Content, Merged, PlannedFile};
pub use folder_lock::Access;
pub use interrupt::InterruptHold;
pub use manifest::with_lf;
pub use output::Output;
pub use paths::Unmanaged;
pub use workspace::{Comparison, Workspace};
