//! The start of the diff between two texts, cheap however large they are.

use similar::{ChangeTag, TextDiff};

/// How far past the first difference the texts are compared.
const WINDOW: usize = 200;
const LINES_PER_SIDE: usize = 5;
const WIDTH: usize = 140;

pub struct Excerpt {
    /// Of the first difference.
    pub line: usize,
    /// `-` marks what is on disk, and `+` what tfbridge would write.
    pub diff: String,
}

impl Excerpt {
    pub fn of(actual: &str, wanted: &str) -> Option<Self> {
        let [actual_lines, wanted_lines] = [actual, wanted].map(|text| text.split_inclusive('\n'));
        let same = actual_lines.clone().zip(wanted_lines.clone()).take_while(|(a, b)| a == b).count();
        let [old, new] = [actual_lines, wanted_lines].map(|lines| lines.skip(same).take(WINDOW).collect::<Vec<_>>());
        // A long line is shown from a little before the point where it differs.
        let column = old
            .first()
            .zip(new.first())
            .map_or(0, |(a, b)| a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count());
        let skipped = if column > WIDTH * 3 / 4 { column - WIDTH / 4 } else { 0 };

        let changes = TextDiff::from_slices(&old, &new);
        let hunk: Vec<_> = changes.iter_all_changes().take_while(|change| change.tag() != ChangeTag::Equal).collect();
        let mut diff = String::new();
        for tag in [ChangeTag::Delete, ChangeTag::Insert] {
            let lines: Vec<&str> =
                hunk.iter().filter(|change| change.tag() == tag).map(|change| change.value()).collect();
            for (index, line) in lines.iter().enumerate().take(LINES_PER_SIDE + 1) {
                let shown = if index == LINES_PER_SIDE {
                    "...".to_owned()
                } else {
                    cut(line, if index == 0 { skipped } else { 0 })
                };
                diff += &format!("{tag} {shown}\n");
            }
        }
        (!diff.is_empty()).then_some(Self { line: same + 1, diff })
    }
}

fn cut(line: &str, skipped: usize) -> String {
    let mut rest = line.trim_end_matches('\n').chars().skip(skipped);
    let shown: String = rest.by_ref().take(WIDTH).collect();
    let end = match rest.next() {
        Some(_) => "...",
        None if !line.ends_with('\n') => " (no line end)",
        None => "",
    };
    format!("{}{shown}{end}", if skipped > 0 { "..." } else { "" })
}
