//! The files as data: compare them with the disk, and apply them safely.

mod file;

pub use file::{Content, Merged, PlannedFile};
