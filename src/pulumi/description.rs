//! Telling whether a description changed, without keeping its text.

use serde::{Deserialize, Serialize};

const EXAMPLES_HEADING: &str = "## Example Usage\n";
const IMPORT_HEADING: &str = "## Import\n";

/// A hash of a description, the same on every machine. That of an empty one is zero.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fingerprint(u32);

impl Fingerprint {
    /// Leaves out the examples: they follow the inputs, whose changes are reported by themselves.
    pub fn of(description: &str) -> Self {
        if description.is_empty() {
            return Self::default();
        }
        let (body, import) = description.rsplit_once(IMPORT_HEADING).unwrap_or((description, ""));
        Self::of_sections(body, import)
    }

    /// The same, given the text before the heading "Import" and the text after it.
    pub fn of_sections(body: &str, import: &str) -> Self {
        let prose = body.split_once(EXAMPLES_HEADING).map_or(body, |(prose, _)| prose);
        let (prose, import) = (prose.trim(), import.trim());
        if prose.is_empty() && import.is_empty() {
            return Self::default();
        }
        let hash = blake3::Hasher::new().update(prose.as_bytes()).update(import.as_bytes()).finalize();
        Self(u32::from_le_bytes(std::array::from_fn(|index| hash.as_bytes()[index])))
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
