//! Doc comments that gofmt leaves as they are.
//!
//! gofmt parses a declaration's comment and prints it anew. So a comment is built from the three blocks that come
//! back unchanged: unindented prose, headings, and code, which holds whatever gofmt would rewrite in prose.

use std::borrow::Cow;

use crate::markdown::fences;
use crate::sdk::text::lines;

#[derive(Default)]
pub struct Comment {
    text: String,
    has_prose: bool,
}

impl Comment {
    /// Adds Markdown, word for word.
    pub fn markdown(&mut self, text: &str) {
        for (_, paragraph) in paragraphs(text) {
            self.paragraph(&paragraph);
        }
    }

    /// Adds Markdown, without the fences around its code.
    pub fn unfenced(&mut self, text: &str) {
        for (is_fenced, paragraph) in paragraphs(text) {
            match &paragraph[..] {
                [open, code @ .., close] if is_fenced && open.starts_with(&**close) && starts_as_code(code) => {
                    self.code(code)
                }
                _ => self.paragraph(&paragraph),
            }
        }
    }

    pub fn heading(&mut self, title: &str) {
        self.prose(&[format!("# {title}")]);
    }

    pub fn deprecation(&mut self, message: Option<&str>) {
        if let Some(message) = message {
            let message = lines(message).collect::<Vec<_>>().join(" ");
            // The tools find the notice only in prose, where gofmt would curl doubled quotes.
            let message = message.replace("``", "` `").replace("``", "` `").replace("''", "' '").replace("''", "' '");
            self.prose(&[format!("Deprecated: {message}")]);
        }
    }

    /// Adds lines as they are. The first must not look like an item of a list.
    pub fn code(&mut self, lines: &[impl AsRef<str>]) {
        self.start_block();
        let lines = lines.iter().map(AsRef::as_ref);
        let count = lines.clone().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1);
        for (at, line) in lines.take(count).enumerate() {
            self.line("//\t", if at == 0 { line.trim_start() } else { line });
        }
    }

    /// Each line with its line end. Code alone would be taken for indented prose, so `subject` then leads it.
    pub fn finish(self, subject: &str) -> String {
        if self.has_prose || self.text.is_empty() { self.text } else { format!("// {subject}:\n//\n{}", self.text) }
    }

    fn paragraph(&mut self, lines: &[Cow<str>]) {
        let has_quotes = lines.iter().any(|line| line.contains("``") || line.contains("''"));
        let defines_links = lines.iter().all(|line| line.trim_start().starts_with('[') && line.contains("]:"));
        match lines {
            _ if (has_quotes || defines_links) && starts_as_code(lines) => self.code(lines),
            _ if has_quotes || defines_links => self.code(&[&["```".into()], lines, &["```".into()]].concat()),
            [line] => match line.trim_start() {
                line if line.starts_with("# ") || line.starts_with("#\t") => self.heading(line[1..].trim_start()),
                line if !self.text.is_empty() && reads_as_title(line) => self.heading(line),
                line => self.prose(&[line]),
            },
            _ => self.prose(lines),
        }
    }

    fn prose(&mut self, lines: &[impl AsRef<str>]) {
        self.start_block();
        self.has_prose = true;
        lines.iter().for_each(|line| self.line("// ", line.as_ref().trim()));
    }

    fn start_block(&mut self) {
        if !self.text.is_empty() {
            self.text.push_str("//\n");
        }
    }

    fn line(&mut self, mark: &str, line: &str) {
        let (indent, words) = line.split_at(line.len() - line.trim_start().len());
        // Go reads `+build` as a build constraint in any comment.
        let escape = if words.starts_with("+build") { "\\" } else { "" };
        self.text.extend([if line.is_empty() { "//" } else { mark }, indent, escape, words, "\n"]);
    }
}

/// The runs of lines between blank ones, each after whether it is fenced. A fenced block is one run, whatever it holds.
fn paragraphs(text: &str) -> Vec<(bool, Vec<Cow<'_, str>>)> {
    let prose = |text| {
        let mut runs = vec![(false, Vec::new())];
        for line in lines(text) {
            match runs.last_mut() {
                Some((_, run)) if !line.is_empty() => run.push(line),
                _ => runs.push((false, Vec::new())),
            }
        }
        runs
    };
    let (mut paragraphs, mut done) = (Vec::new(), 0);
    for fence in fences(text) {
        paragraphs.extend(prose(&text[done..fence.range.start]));
        done = fence.range.end;
        paragraphs.push((true, lines(&text[fence.range]).collect()));
    }
    paragraphs.extend(prose(&text[done..]));
    paragraphs.retain(|(_, paragraph)| !paragraph.is_empty());
    paragraphs
}

/// Whether gofmt takes the lines for code when they are indented, and not for a list.
fn starts_as_code(lines: &[Cow<str>]) -> bool {
    let starts = |c: char| !c.is_ascii_digit() && !matches!(c, '*' | '+' | '-' | '•');
    lines.first().is_some_and(|line| line.trim_start().starts_with(starts))
}

/// Whether gofmt may promote the lone line to a heading.
fn reads_as_title(line: &str) -> bool {
    line.starts_with(char::is_uppercase)
        && line.ends_with(char::is_alphanumeric)
        && !line.contains(|c| ";:!?+*/=[]{}_^°&§~%#@<\">\\".contains(c))
        && !line.contains(". ")
}
