//! Code in Markdown: finding it, and writing it.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

/// A fenced block of code.
pub struct Fence {
    /// The bytes of its whole lines, the fences among them.
    pub range: Range<usize>,
    /// The first word after the opening fence, in lower case.
    pub language: String,
}

/// Whether a fence's language is Terraform's.
pub fn is_hcl(language: &str) -> bool {
    matches!(language, "hcl" | "hcl-terraform" | "terraform" | "tf")
}

/// The language of a fence whose opening line ends in `info`.
pub fn language(info: &str) -> String {
    info.split_whitespace().next().unwrap_or_default().to_ascii_lowercase()
}

/// A quick test that nearly every description fails.
pub fn may_have_fences(text: &str) -> bool {
    text.contains("```") || text.contains("~~~")
}

/// The fenced blocks of `text`, however far they are indented: a schema's descriptions keep the indent of their Go.
pub fn fences(text: &str) -> Vec<Fence> {
    if !may_have_fences(text) {
        return Vec::new();
    }
    let mut flush = String::with_capacity(text.len());
    // Where each line starts, in `flush` and in `text`.
    let mut starts = vec![(0, 0)];
    for line in text.split_inclusive('\n') {
        flush.push_str(line.trim_start_matches([' ', '\t']));
        starts.push((flush.len(), starts[starts.len() - 1].1 + line.len()));
    }
    let line_of = |offset: usize| starts.partition_point(|&(start, _)| start <= offset) - 1;
    let mut done = 0;
    let fence = |(event, range): (Event, Range<usize>)| match event {
        Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
            // A block that is never closed also has a last line of spaces, which is empty in `flush`.
            let end = if range.end == flush.len() { text.len() } else { starts[line_of(range.end - 1) + 1].1 };
            // A lone carriage return ends a line for the parser, so two blocks may meet on one of ours.
            let range = starts[line_of(range.start)].1.max(done)..end;
            done = range.end;
            Some(Fence { range, language: language(&info) })
        }
        _ => None,
    };
    Parser::new(&flush).into_offset_iter().filter_map(fence).collect()
}

/// `text` without the fenced blocks that `is_dropped` names.
pub fn without_fences(text: &str, is_dropped: impl Fn(&Fence) -> bool) -> String {
    let mut out = String::with_capacity(text.len());
    let mut done = 0;
    for fence in fences(text).into_iter().filter(is_dropped) {
        out.push_str(&text[done..fence.range.start]);
        done = fence.range.end;
    }
    out + &text[done..]
}

/// The bytes inside each pair of single or double backticks.
pub fn code_spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let starts = memchr::memchr_iter(b'`', bytes).filter(move |&at| at == 0 || bytes[at - 1] != b'`');
    let mut runs = starts.map(move |at| at..at + bytes[at..].iter().take_while(|&&byte| byte == b'`').count());
    std::iter::from_fn(move || {
        let open = runs.find(|run| run.len() <= 2)?;
        Some(open.end..runs.find(|run| run.len() == open.len())?.start)
    })
}

/// `code` in a fence that nothing in it can close, with no line end after that.
pub fn fenced(language: &str, code: &str) -> String {
    let longest = if code.contains("```") { code.split(|c| c != '`').map(str::len).max().unwrap_or(0) } else { 0 };
    let fence = "`".repeat((longest + 1).max(3));
    [&fence, language, "\n", code.trim_end(), "\n", &fence].concat()
}

/// `text` with a space in each opening of a Hugo shortcode, which Pulumi's registry would expand, even in code.
pub fn without_shortcodes<'a>(text: impl Into<Cow<'a, str>>) -> Cow<'a, str> {
    let text = text.into();
    if text.contains("{{") { text.replace("{{<", "{{ <").replace("{{%", "{{ %").into() } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fences_are_found_as_commonmark_finds_them() {
        let kept = |text| without_fences(text, |fence| is_hcl(&fence.language));
        assert_eq!(kept("a\n\t\t```HCL title\n\t\tx = 1\n\t\t```\nb"), "a\nb");
        assert_eq!(kept("a\n~~~tf\n```\n~~~\nb"), "a\nb");
        assert_eq!(kept("````md\n```hcl\n```\n````\n"), "````md\n```hcl\n```\n````\n");
        assert_eq!(kept("```hcl``` is inline\nb"), "```hcl``` is inline\nb");
        assert_eq!(kept("a\n```hcl\nnever closed\n  "), "a\n");
    }

    #[test]
    fn code_cannot_close_its_fence() {
        assert_eq!(fenced("sh", "a\n````\n"), "`````sh\na\n````\n`````");
    }
}
