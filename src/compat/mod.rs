//! What a new version changes for the users of the SDKs, and how to change less.

mod api;
mod change;
mod diff;
mod go_names;
mod history;
mod keep;
mod origins;
mod pairing;
mod properties;
mod sections;

pub use api::Api;
pub use change::{Bump, Change, Kind, Severity, quoted};
pub use diff::{Version, diff};
pub use history::record_renames;
pub use keep::{Keeping, keep_published, kept_list, let_go};
pub use origins::{Mapping, Origins};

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

    fn zip<U>(self, other: Both<U>) -> Both<(T, U)> {
        Both { old: (self.old, other.old), new: (self.new, other.new) }
    }
}
