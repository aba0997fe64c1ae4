//! Many patterns with `*` and `?`, matched against a path in one pass.

use ahash::HashMap;

/// A tree of the patterns' characters, so that a path visits only the patterns whose start it matches.
pub struct Patterns {
    /// From a node and a character to the next node. The root is 0.
    edges: HashMap<(usize, char), usize>,
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    is_star: bool,
    ends_pattern: bool,
}

impl Patterns {
    pub fn new(patterns: impl IntoIterator<Item = String>) -> Self {
        let (mut edges, mut nodes) = (HashMap::default(), vec![Node::default()]);
        for pattern in patterns {
            let mut at = 0;
            for c in pattern.chars() {
                if c != '*' || !nodes[at].is_star {
                    at = *edges.entry((at, c)).or_insert_with(|| {
                        nodes.push(Node { is_star: c == '*', ends_pattern: false });
                        nodes.len() - 1
                    });
                }
            }
            nodes[at].ends_pattern = true;
        }
        Self { edges, nodes }
    }

    /// Whether a pattern matches `path` or one of the folders that lead to it.
    pub fn match_path_or_folder(&self, path: &str) -> bool {
        let follow = |at: usize, c: char| self.edges.get(&(at, c)).copied();
        // A star may stand for nothing, so it is reached together with the node before it.
        let with_star = |at: usize| [Some(at), follow(at, '*')].into_iter().flatten();
        let has_ended = |reached: &[usize]| reached.iter().any(|&at| self.nodes[at].ends_pattern);
        let mut reached: Vec<usize> = with_star(0).collect();
        for c in path.chars() {
            if reached.is_empty() || (c == '/' && has_ended(&reached)) {
                break;
            }
            let steps = |&at: &usize| [follow(at, c), follow(at, '?'), self.nodes[at].is_star.then_some(at)];
            reached = reached.iter().flat_map(steps).flatten().flat_map(with_star).collect();
            reached.sort_unstable();
            reached.dedup();
        }
        has_ended(&reached)
    }
}

#[cfg(test)]
mod tests {
    use wildmatch::WildMatch;

    use super::*;
    use crate::plan::paths::folders;

    /// Every text of up to four of these characters.
    fn texts(alphabet: &str) -> Vec<String> {
        let longer = |texts: &Vec<String>| {
            Some(texts.iter().flat_map(|text| alphabet.chars().map(move |c| format!("{text}{c}"))).collect())
        };
        std::iter::successors(Some(vec![String::new()]), longer).skip(1).take(4).flatten().collect()
    }

    #[test]
    fn the_tree_agrees_with_trying_each_pattern() {
        let (patterns, paths) = (texts("a/*?"), texts("ab/"));
        for pair in patterns.iter().zip(patterns.iter().cycle().skip(37)).map(<[_; 2]>::from) {
            let (tree, each) = (Patterns::new(pair.map(String::clone)), pair.map(|text| WildMatch::new(text)));
            for path in &paths {
                let wanted = folders(path).chain([path.as_str()]).any(|name| each.iter().any(|it| it.matches(name)));
                assert_eq!(tree.match_path_or_folder(path), wanted, "{pair:?} on {path}");
            }
        }
    }
}
