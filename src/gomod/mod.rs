//! Go modules: read, resolve and edit go.mod files, and explain failed builds. Knows nothing of schemas.

pub mod bridge;
pub mod constructor;
pub mod diagnose;
mod directive;
mod edit;
mod file;
pub mod resolve;
pub mod source;
#[cfg(test)]
mod tests;
mod token;
mod version;

pub use directive::{Directive, Replace, Target};
pub use edit::{Author, Pin, merge};
pub use file::{Entry, GoMod, SIZE_LIMIT, is_import_path};
pub use version::{GoVersion, Version, path_major, without_major};

/// Stores a type as the text that Go writes for it.
macro_rules! stored_as_text {
    ($($name:ty),*) => {$(
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(|error: crate::error::Error| {
                    serde::de::Error::custom([vec![error.cause], error.hints].concat().join("; "))
                })
            }
        }
    )*};
}

stored_as_text!(Directive, Version);
