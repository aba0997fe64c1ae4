//! What a new version changes for the users of the SDKs, and how to change less.

mod baseline;
mod change;
mod diff;
mod entities;
mod history;
mod keep;
mod kept_list;
mod lookalikes;
mod names;
mod pairing;
mod properties;
mod signatures;

pub use baseline::Baseline;
pub use change::{Bump, Change, Kind, Severity, quoted};
pub use diff::{diff, preview_bump};
pub use keep::{drop_kept, keep_published};
pub use kept_list::{KeptEntry, kept_list};

/// Something as the old version and the new one have it.
#[derive(Clone, Copy, Default)]
struct Both<T> {
    old: T,
    new: T,
}

impl<T> Both<T> {
    fn map<U>(self, mut change: impl FnMut(T) -> U) -> Both<U> {
        Both { old: change(self.old), new: change(self.new) }
    }
}
