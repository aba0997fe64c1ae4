//! Putting our lines into a go.mod, and leaving every other byte of it alone.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::directive::{Directive, Key, VERBS};
use super::file::{Entry, GoMod};
use crate::error::Result;

/// How the comments that we may rewrite begin.
const OUR_COMMENT: &str = "// tfbridge: ";

/// Modules that break the bridge if one of them is left at a version from an earlier, higher pin.
const MOVE_WITH_THE_BRIDGE: [&str; 2] = ["github.com/hashicorp/terraform-plugin-", "github.com/pulumi/"];

/// A line that we want in a go.mod.
#[derive(Clone, Debug, Serialize)]
pub struct Pin {
    pub directive: Directive,
    pub from: Author,
    /// A phrase that says why. It stands beside a replace in the file.
    pub reason: String,
}

/// Who asks for a line. Where two disagree, the later in this list wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Author {
    Upstream,
    Bridge,
    Tfbridge,
    Config,
}

impl From<Directive> for Pin {
    fn from(directive: Directive) -> Self {
        Self::new(directive, Author::Tfbridge, "")
    }
}

impl Pin {
    pub fn new(directive: Directive, from: Author, reason: impl Into<String>) -> Self {
        Self { directive, from, reason: reason.into() }
    }

    /// Whether this is one of upstream's replaces.
    pub fn is_carried(&self) -> bool {
        self.from == Author::Upstream && self.directive.verb() == "replace"
    }

    fn comment(&self) -> String {
        let explained = self.directive.verb() == "replace" && !self.reason.is_empty();
        if explained { format!(" {OUR_COMMENT}{}", self.reason.replace(char::is_control, " ")) } else { String::new() }
    }
}

/// Returns `text` with the `wanted` lines in it, and a sentence for each change.
///
/// `previous` is what was wanted last time: those of them that are no longer wanted are removed.
pub fn merge(name: &str, text: &str, wanted: &[Pin], previous: &[Directive]) -> Result<(String, Vec<String>)> {
    let file = GoMod::parse(name, text)?;
    let mut found: HashMap<Key, Vec<&Entry>> = HashMap::new();
    file.entries.iter().for_each(|entry| found.entry(entry.directive.key()).or_default().push(entry));
    let wanted_by_key: HashMap<Key, &Directive> =
        wanted.iter().map(|pin| (pin.directive.key(), &pin.directive)).collect();
    // Go never lowers a version by itself, so what it raised for the old pins must go when they do.
    let some_pin_went_down = previous.iter().any(|old| match (old, wanted_by_key.get(&old.key())) {
        (Directive::Require(..), new) => new.is_none_or(|new| !new.satisfies(old)),
        (Directive::Replace(replace), None) => moves_with_the_bridge(&replace.path),
        _ => false,
    });

    let mut editor = Editor::new(text, &file);
    for pin in wanted {
        let entries = found.remove(&pin.directive.key()).unwrap_or_default();
        let (verb, path, _) = pin.directive.key();
        let lowered = || previous.iter().any(|old| old.key() == pin.directive.key() && !pin.directive.satisfies(old));
        let exact = some_pin_went_down && verb == "require" && (moves_with_the_bridge(path) || lowered());
        let right = |entry: &&Entry| {
            if exact { entry.directive == pin.directive } else { entry.directive.satisfies(&pin.directive) }
        };
        if entries.is_empty() {
            editor.add(pin);
        } else if exact || verb != "require" || !entries.iter().any(right) {
            entries.iter().filter(|entry| !right(entry)).for_each(|entry| editor.set(entry, pin));
        }
    }
    for old in previous {
        let entries = found.remove(&old.key()).unwrap_or_default();
        entries.iter().filter(|entry| entry.directive.satisfies(old)).for_each(|entry| editor.remove(entry));
    }
    for entry in file.entries.iter().filter(|entry| some_pin_went_down && found.contains_key(&entry.directive.key())) {
        if entry.comment == "// indirect"
            && entry.directive.verb() == "require"
            && moves_with_the_bridge(entry.directive.key().1)
        {
            editor.remove(entry);
        }
    }
    Ok(editor.finish())
}

fn moves_with_the_bridge(path: &str) -> bool {
    MOVE_WITH_THE_BRIDGE.iter().any(|prefix| path.starts_with(prefix))
}

struct Editor<'a> {
    file: &'a GoMod,
    /// The file's lines with their line ends. A removed one is empty, and an added one joins its neighbour.
    lines: Vec<String>,
    newline: &'static str,
    added: BTreeMap<&'static str, Vec<&'a Pin>>,
    changes: Vec<String>,
}

impl<'a> Editor<'a> {
    fn new(text: &str, file: &'a GoMod) -> Self {
        let lines = text.split_inclusive('\n').map(str::to_owned).collect();
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        Self { file, lines, newline, added: BTreeMap::new(), changes: Vec::new() }
    }

    fn add(&mut self, pin: &'a Pin) {
        self.changes.push(format!("`{}` is missing", pin.directive));
        self.added.entry(pin.directive.verb()).or_default().push(pin);
    }

    fn set(&mut self, entry: &Entry, pin: &Pin) {
        self.changes.push(format!("`{}` should be `{}`", entry.directive, pin.directive));
        let code = if entry.in_block { format!("\t{}", pin.directive.arguments()) } else { pin.directive.to_string() };
        let theirs = !entry.comment.is_empty() && !entry.comment.starts_with(OUR_COMMENT);
        let comment = if theirs { format!(" {}", entry.comment) } else { pin.comment() };
        self.lines[entry.line - 1] = format!("{code}{comment}{}", self.newline);
    }

    fn remove(&mut self, entry: &Entry) {
        self.changes.push(format!("`{}` is no longer wanted", entry.directive));
        let theirs =
            !entry.comment.is_empty() && !entry.comment.starts_with(OUR_COMMENT) && entry.comment != "// indirect";
        let indent = if entry.in_block { "\t" } else { "" };
        self.lines[entry.line - 1] =
            if theirs { format!("{indent}{}{}", entry.comment, self.newline) } else { String::new() };
    }

    fn finish(mut self) -> (String, Vec<String>) {
        let newline = self.newline;
        let mut tail = Vec::new();
        for (verb, _) in VERBS {
            let Some(pins) = self.added.remove(verb) else { continue };
            let inner: String =
                pins.iter().map(|pin| format!("\t{}{}{newline}", pin.directive.arguments(), pin.comment())).collect();
            match (self.file.blocks.iter().find(|block| block.verb == verb), &pins[..]) {
                (Some(block), _) => self.lines[block.close - 1].insert_str(0, &inner),
                (None, [pin]) => tail.push(format!("{}{}{newline}", pin.directive, pin.comment())),
                (None, _) => tail.push(format!("{verb} ({newline}{inner}){newline}")),
            }
        }
        self.remove_emptied_blocks();
        let mut text = self.lines.concat();
        for paragraph in tail {
            while !text.is_empty() && !text.ends_with(&newline.repeat(2)) {
                text.push_str(newline);
            }
            text.push_str(&paragraph);
        }
        (text, self.changes)
    }

    fn remove_emptied_blocks(&mut self) {
        for block in self.file.blocks.iter().filter(|block| block.close > block.open + 1) {
            let lines = &mut self.lines[block.open - 1..block.close];
            if let [open, inner @ .., close] = &lines[..]
                && inner.iter().all(String::is_empty)
                && !open.contains("//")
                && close.trim() == ")"
            {
                lines.fill(String::new());
            }
        }
    }
}
