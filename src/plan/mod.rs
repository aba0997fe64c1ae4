//! The files as data: compare them with the disk, and apply them safely.

mod compare;
mod create;
mod disk;
mod file;
mod interrupt;
mod journal;
mod manifest;
mod matcher;
mod output;
mod paths;
#[cfg(test)]
mod tests;
mod turn;
mod workspace;

pub use compare::{Action, Difference, State};
pub use create::{create, ensure_vacant};
pub use file::{Content, Merged, PlannedFile};
pub use interrupt::InterruptHold;
pub use output::Output;
pub use paths::Unmanaged;
pub use turn::Access;
pub use workspace::{Comparison, Workspace};
