//! A page that is about several resources, as `bucket_iam` is about `bucket_iam_binding` and `bucket_iam_member`.

use super::markdown::Node;

/// Of such a page, what is about `name` or about all of `names`.
pub fn part_about<'a>(nodes: Vec<Node<'a>>, name: &str, names: &[&str]) -> Vec<Node<'a>> {
    let is_about_others = |text: &str| !mentions(text, name) && names.iter().any(|other| mentions(text, other));
    let mut kept = Vec::new();
    // The level of the heading of another's section, while in it.
    let mut skipped = None;
    for node in nodes {
        if let Node::Heading { level, text } = node {
            skipped = skipped.filter(|&above| above < level).or(is_about_others(text).then_some(level));
        }
        match node {
            _ if skipped.is_some() => {}
            Node::Heading { level: level @ 2.., text } if text.replace(['\\', '`'], "") == name => {
                kept.push(Node::Heading { level, text: "Example Usage" });
            }
            Node::Code { code, .. } if is_about_others(&code) => {
                kept.pop_if(|lead_in| matches!(lead_in, Node::Paragraph(_)));
            }
            node => kept.push(node),
        }
    }
    kept
}

/// Whether `name` is a word of `text`, where Markdown may escape its underscores.
pub fn mentions(text: &str, name: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '\\'));
    words.any(|word| word.bytes().filter(|&byte| byte != b'\\').eq(name.bytes()))
}
