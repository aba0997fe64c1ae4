//! Text inside XML: doc comments and the project file.

use std::fmt::Write;

use crate::sdk::text::lines;

/// A doc comment for a declaration at one indentation. It ends where the declaration starts.
pub struct Comment {
    text: String,
    indent: &'static str,
}

impl Comment {
    pub fn new(indent: &'static str) -> Self {
        Self { text: String::new(), indent }
    }

    /// Adds `text` inside `tags`, the outermost first. Empty text adds nothing.
    pub fn element(mut self, tags: &[&str], text: &str) -> Self {
        let mut lines = lines(text).peekable();
        let Some(first) = lines.next() else { return self };
        self.text.reserve(text.len() + 128);
        self.text.push_str("/// ");
        self.text.extend(tags.iter().flat_map(|tag| ["<", tag, ">"]));
        if lines.peek().is_none() {
            push_escaped(&mut self.text, &first);
        } else {
            for line in std::iter::once(first).chain(lines) {
                self.text.extend(["\n", self.indent, if line.is_empty() { "///" } else { "/// " }]);
                push_escaped(&mut self.text, &line);
            }
            self.text.extend(["\n", self.indent, "/// "]);
        }
        self.text.extend(tags.iter().rev().flat_map(|tag| ["</", tag, ">"]));
        self.text.extend(["\n", self.indent]);
        self
    }

    pub fn finish(self) -> String {
        self.text
    }
}

fn push_escaped(out: &mut String, mut text: &str) {
    while let Some(at) = memchr::memchr3(b'&', b'<', b'>', text.as_bytes()) {
        let entity = match text.as_bytes()[at] {
            b'&' => "&amp;",
            b'<' => "&lt;",
            _ => "&gt;",
        };
        out.extend([&text[..at], entity]);
        text = &text[at + 1..];
    }
    out.push_str(text);
}

/// The text as a property's value, on one line, with nothing that MSBuild would expand or split.
pub fn msbuild_value(text: &str) -> String {
    let mut inert = String::new();
    for c in lines(text).collect::<Vec<_>>().join(" ").chars() {
        if "%$@;'*?".contains(c) {
            let _ = write!(inert, "%{:02X}", u32::from(c));
        } else {
            inert.push(c);
        }
    }
    let mut out = String::new();
    push_escaped(&mut out, &inert);
    out
}
