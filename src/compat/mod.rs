//! Compare two versions.
