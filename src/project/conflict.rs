//! Reading a file that a merge has left with conflict markers.

use crate::text::Source;

/// The file as each branch would have it, ours first. A file with no conflict gives just itself.
///
/// The lines of the other side become blank, so that an error still names the right line.
pub fn sides(source: Source) -> Vec<Source> {
    if !source.text.starts_with("<<<<<<<") && !source.text.contains("\n<<<<<<<") {
        return vec![source];
    }
    let side = |wanted| {
        let mut part = Part::Common;
        let line = |line| {
            let marker = Part::after_marker(line);
            part = marker.unwrap_or(part);
            if marker.is_none() && (part == Part::Common || part == wanted) { line } else { "\n" }
        };
        Source { name: source.name.clone(), text: source.text.split_inclusive('\n').map(line).collect() }
    };
    vec![side(Part::Ours), side(Part::Theirs)]
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Common,
    Ours,
    /// What both branches started from, which Git's `diff3` style shows too.
    Base,
    Theirs,
}

impl Part {
    fn after_marker(line: &str) -> Option<Self> {
        match line.get(..7)? {
            "<<<<<<<" => Some(Self::Ours),
            "|||||||" => Some(Self::Base),
            "=======" => Some(Self::Theirs),
            ">>>>>>>" => Some(Self::Common),
            _ => None,
        }
    }
}
