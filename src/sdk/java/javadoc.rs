//! Upstream's Markdown as a Javadoc comment: paragraphs, code and line breaks become HTML, and all else stays text.

use crate::sdk::text::{lines, plain_length};

/// The indentation of a class's members, and of its builder's.
pub const MEMBER: &str = "    ";
pub const BUILDER_MEMBER: &str = "        ";

/// The lines of a comment, each after a `\n`.
#[derive(Default)]
pub struct Javadoc(String);

impl Javadoc {
    pub fn text(mut self, markdown: &str) -> Self {
        let mut in_code = false;
        let mut starts_paragraph = true;
        for line in lines(markdown) {
            let fence = line.trim_start().strip_prefix("```");
            let fence = fence.filter(|info| info.bytes().all(|it| it.is_ascii_alphanumeric()));
            match (fence, in_code) {
                (Some(""), true) => {
                    self.0.push_str("\n</pre>");
                    (in_code, starts_paragraph) = (false, true);
                }
                (Some(language), false) => {
                    self.0.extend(["\n<pre class=\"", language, "\">"]);
                    in_code = true;
                }
                (_, true) => self.line("", &line, push_escaped),
                _ if line.is_empty() => starts_paragraph = true,
                _ => {
                    let start = match std::mem::take(&mut starts_paragraph) {
                        true if !self.0.is_empty() => "\n<p>",
                        false if line.trim_start().starts_with(['*', '-', '|']) => "<br>",
                        _ => "",
                    };
                    self.line(start, &line, push_prose);
                }
            }
        }
        self.0.extend(in_code.then_some("\n</pre>"));
        self
    }

    /// A heading of our own, if there is any text to stand under it.
    pub fn section(mut self, title: &str, markdown: &str) -> Self {
        if !markdown.is_empty() {
            self.0.extend(["\n\n<h2>", title, "</h2>"]);
        }
        self.text(markdown)
    }

    pub fn example(mut self, code: &str) -> Self {
        self.0.push_str("\n\n<p>Example:\n<pre class=\"java\">");
        lines(code).for_each(|line| self.line("", &line, push_escaped));
        self.0.push_str("\n</pre>");
        self
    }

    /// Comes last, since the tag's text runs to the end of the comment.
    pub fn deprecation(mut self, message: Option<&str>) -> Self {
        if let Some(message) = message {
            self.0.push_str("\n\n@deprecated");
            lines(message).for_each(|line| self.0.extend([" ", &prose(&line)]));
        }
        self
    }

    fn line(&mut self, start: &str, text: &str, push: fn(&mut String, &str)) {
        self.0.extend(["\n", start]);
        push(&mut self.0, text);
    }

    /// The comment for a declaration at `indent`. It ends where the declaration starts, and is empty without text.
    pub fn at(&self, indent: &str) -> String {
        let text = self.0.trim_start();
        if text.is_empty() {
            return String::new();
        }
        if !text.contains('\n') {
            return ["/** ", text, " */\n", indent].concat();
        }
        let mut out = "/**".to_owned();
        text.split('\n').for_each(|line| out.extend(["\n", indent, if line.is_empty() { " *" } else { " * " }, line]));
        out.extend(["\n", indent, " */\n", indent]);
        out
    }
}

fn prose(text: &str) -> String {
    let mut out = String::new();
    push_prose(&mut out, text);
    out
}

/// Writes one line, with what stands between backticks as code.
fn push_prose(out: &mut String, mut text: &str) {
    while let Some((before, (code, after))) =
        text.split_once('`').and_then(|(it, rest)| Some((it, rest.split_once('`')?)))
        && !code.is_empty()
    {
        push_escaped(out, before);
        out.push_str("<code>");
        push_escaped(out, code);
        out.push_str("</code>");
        text = after;
    }
    push_escaped(out, text);
}

/// Leaves nothing that HTML or Javadoc would act on, that ends the comment, or that javac decodes even in one.
fn push_escaped(out: &mut String, mut text: &str) {
    loop {
        let (plain, rest) = text.split_at(plain_length(text, *b"&<>@*\\"));
        out.push_str(plain);
        let mut chars = rest.chars();
        let Some(c) = chars.next() else { return };
        text = chars.as_str();
        match c {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '@' => out.push_str("&#64;"),
            '*' if text.starts_with('/') => out.push_str("&#42;"),
            '\\' if text.starts_with('u') => out.push_str("&#92;"),
            _ => out.push(c),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_keeps_its_layout() {
        let doc = Javadoc::default().text("Set `a<b`.\n\nOne of:\n* x\n\n```sh\nls */ \\u\n```\nDone.");
        let lines = ["Set <code>a&lt;b</code>.", "", "<p>One of:", "<br>* x", "<pre class=\"sh\">", "ls &#42;/ &#92;u"];
        let lines = lines.into_iter().chain(["</pre>", "", "<p>Done.", "", "@deprecated Ask &#64;x."]);
        let body: String = lines.map(|line| format!("\n * {line}").trim_end().to_owned()).collect();
        assert_eq!(doc.deprecation(Some("Ask @x.")).at(""), format!("/**{body}\n */\n"));
    }
}
