//! Running a plugin on the real Pulumi engine.
