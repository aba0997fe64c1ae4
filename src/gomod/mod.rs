//! Parse, resolve and edit go.mod.
