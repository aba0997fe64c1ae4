//! Undoing what chats, terminals and PowerShell do to a log.

use std::sync::LazyLock;

use regex::Regex;

use crate::gomod::version::pattern;

/// What to look for, and what it stood for.
static DISGUISES: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let disguises = [
        // Colour, and characters that take no room.
        (r"\x1b\[[0-9;]*[A-Za-z]|[\x00\u{200b}-\u{200d}\u{2060}\u{feff}]", ""),
        (r"\r", "\n"),
        // Links, as Slack and as Markdown write them.
        (r"<(?:https?://|mailto:)[^|<>\s]*\|([^<>\n]*)>", "$1"),
        (r"<(https?://[^<>\s]*)>", "$1"),
        (r"\[([^\[\]\s]+)\]\((?:https?://|mailto:)[^()\s]*\)", "$1"),
        ("&gt;", ">"),
        ("&lt;", "<"),
        ("&quot;|[\u{201c}\u{201d}]", "\""),
        ("&#39;|[\u{2018}\u{2019}]", "'"),
        ("&amp;", "&"),
        ("`+", ""),
        // Markdown's escapes, and then Windows's paths.
        (r"\\([_*#>])", "$1"),
        (r"\\+", "/"),
        // Quote marks, and the stamps of CI and of Docker.
        (r"(?m)^(?:[ \t]*>+|[0-9-]{10}T[0-9:.]+Z|#[0-9]+ [0-9.]+| ?##\[error\])+ ?", ""),
        // PowerShell's account of where a program wrote to stderr.
        (r"(?m)^(?:At .*:[0-9]+ char:[0-9]+|[ \t]*\+ .*)$\n?", ""),
    ];
    disguises.into_iter().map(|(source, plain)| (pattern(source), plain)).collect()
});

/// The widths at which a Windows console breaks a line, in the middle of a word.
const CONSOLE_WIDTHS: [usize; 4] = [79, 80, 119, 120];

/// The log as Go printed it, with `/` in every path.
pub fn clean(log: &str) -> String {
    let width = |line: &str| line.chars().count();
    let wrapped_at = log.lines().map(width).max().filter(|longest| CONSOLE_WIDTHS.contains(longest));
    let mut text = String::with_capacity(log.len());
    for line in log.lines() {
        text.push_str(line);
        if Some(width(line)) != wrapped_at {
            text.push('\n');
        }
    }
    DISGUISES.iter().fold(text, |text, (disguise, plain)| disguise.replace_all(&text, *plain).into_owned())
}
