//! What each command does. An operation takes options and a [`Reporter`], and returns a report; it prints nothing.

pub mod acquire;
pub mod adopt;
mod bump;
pub mod changes;
pub mod check;
pub mod create;
pub mod diff;
pub mod doctor;
mod guesses;
mod last_release;
pub mod migrate;
pub mod new;
pub mod pins;
mod project_dir;
pub mod regenerate;
pub mod release;
pub mod schema;

/// Called once for each thing that is done. The work is over when it is dropped.
pub type Progress = Box<dyn Fn() + Sync>;

/// Hears what an operation has to say while it runs.
pub trait Reporter: Sync {
    fn note(&self, message: &str);
    fn warn(&self, message: &str);
    /// Starts work on `count` things. `action` is such as `Writing`, and `unit` such as `files`.
    fn progress(&self, action: &'static str, count: usize, unit: &'static str) -> Progress;
}

/// Skips freeing `value`. The process is about to end, and freeing a large provider takes a noticeable time.
fn leak<T>(value: T) {
    std::mem::forget(value);
}
