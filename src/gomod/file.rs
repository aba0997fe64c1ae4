//! Reading a whole go.mod.

use std::collections::HashSet;

use super::directive::{Directive, Replace, Target, VERBS};
use super::token;
use super::version::{GoVersion, Version};
use crate::error::{Error, Result};
use crate::text::MIB;

/// The largest go.mod that is read. The largest known is under 50 KiB.
pub const SIZE_LIMIT: u64 = MIB;

/// The most directives that a go.mod may have. Large providers have a few hundred.
const ENTRY_LIMIT: usize = 5000;

#[derive(Clone, Debug, Default)]
pub struct GoMod {
    /// In the file's order.
    pub entries: Vec<Entry>,
    /// The line and verb of each directive that is newer than this reader, or misspelt.
    pub unknown: Vec<(usize, String)>,
    pub(super) blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub directive: Directive,
    /// Counted from 1.
    pub line: usize,
    /// From `//` on, or empty.
    pub comment: String,
    pub(super) in_block: bool,
}

/// A directive in parentheses, by the lines of the two.
#[derive(Clone, Debug)]
pub(super) struct Block {
    pub verb: String,
    pub open: usize,
    pub close: usize,
}

impl Entry {
    pub fn is_indirect(&self) -> bool {
        let words: Vec<&str> = self.comment.get(2..).unwrap_or_default().split_whitespace().take(2).collect();
        matches!(words[..], ["indirect"] | ["indirect;", _])
    }
}

impl GoMod {
    /// Reads `text` as Go does. Errors call the file `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let mut reader = Reader::default();
        for (line, content) in (1..).zip(text.split('\n')) {
            let blame_line_ends = |error: Error| match content.trim_end().contains('\r') {
                true => Error::new("the lines end in a carriage return alone")
                    .hint("save the file with LF or CRLF line ends"),
                false => error,
            };
            reader.line(line, content).map_err(|error| blame_line_ends(error).at(format!("{name}:{line}")))?;
        }
        match reader.open {
            Some((verb, line)) => Err(Error::new(format!("this `{verb}` block is never closed"))
                .at(format!("{name}:{line}"))
                .hint("end it with `)` on a line of its own")),
            None => Ok(reader.file),
        }
    }

    /// Reads a file that must be the go.mod of some module.
    pub fn parse_module(name: &str, text: &str) -> Result<Self> {
        let file = Self::parse(name, text)?;
        let error = match file.module() {
            "" => Error::new("there is no `module` line").hint("check that this is a go.mod file"),
            path if !is_import_path(path) => Error::new(format!("`{path}` is not a valid module path"))
                .hint("a path holds letters, digits and `-._~`, with `/` between its parts"),
            _ => return Ok(file),
        };
        Err(error.at(name))
    }

    pub fn directives(&self) -> impl Iterator<Item = &Directive> {
        self.entries.iter().map(|entry| &entry.directive)
    }

    /// The module's path, or nothing without a `module` line.
    pub fn module(&self) -> &str {
        self.directives()
            .find_map(|line| if let Directive::Module(path) = line { Some(&path[..]) } else { None })
            .unwrap_or("")
    }

    pub fn go(&self) -> Option<&GoVersion> {
        self.directives().find_map(|line| if let Directive::Go(version) = line { Some(version) } else { None })
    }

    pub fn requires(&self) -> impl Iterator<Item = (&str, &Version)> {
        self.directives().filter_map(|line| match line {
            Directive::Require(path, version) => Some((&path[..], version)),
            _ => None,
        })
    }

    pub fn replaces(&self) -> impl Iterator<Item = &Replace> {
        self.directives().filter_map(|line| if let Directive::Replace(replace) = line { Some(replace) } else { None })
    }

    /// The highest version at which `path` is required.
    pub fn required(&self, path: &str) -> Option<&Version> {
        self.requires().filter(|(required, _)| *required == path).map(|(_, version)| version).max()
    }

    pub fn requires_directly(&self, path: &str) -> bool {
        self.entries.iter().any(|entry| entry.directive.key() == ("require", path, None) && !entry.is_indirect())
    }

    /// Fails for a module that an override names in vain: by mistake, or for an earlier upstream.
    pub fn check_overridden(&self, paths: &[String]) -> Result<()> {
        let known =
            || self.directives().filter(|line| matches!(line.verb(), "replace" | "exclude")).map(|line| line.key().1);
        match paths.iter().find(|path| !known().any(|known| known == *path)) {
            Some(path) => {
                Err(Error::new(format!("upstream's go.mod neither replaces nor excludes `{path}`"))
                    .nearest(path, known()))
            }
            None => Ok(()),
        }
    }

    /// The replace that applies to the required version of `path`. One for that version beats one for all.
    pub fn replacement(&self, path: &str) -> Option<&Target> {
        let required = self.required(path);
        self.replaces()
            .filter(|replace| {
                replace.path == path && (replace.version.is_none() || replace.version.as_ref() == required)
            })
            .max_by_key(|replace| replace.version.is_some())
            .map(|replace| &replace.target)
    }

    /// The version of `path` that gets compiled. A fork's numbers say nothing, so it counts as the version required.
    pub fn effective(&self, path: &str) -> Option<&Version> {
        match self.replacement(path) {
            Some(Target::Module(target, version)) if target == path => Some(version),
            _ => self.required(path),
        }
    }
}

/// Whether Go takes `path` as the path of a module or a package.
pub fn is_import_path(path: &str) -> bool {
    !path.starts_with('-')
        && path.split('/').all(|part| {
            !part.is_empty()
                && !part.ends_with('.')
                && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._~+".contains(&byte))
        })
}

#[derive(Default)]
struct Reader {
    file: GoMod,
    /// The verb and first line of the block that is being read.
    open: Option<(String, usize)>,
    /// Which of the directives that a file has once have been seen.
    seen: HashSet<&'static str>,
}

impl Reader {
    fn line(&mut self, line: usize, content: &str) -> Result<()> {
        let (words, comment) = token::split(content)?;
        match (self.open.clone(), &words[..]) {
            (_, []) => Ok(()),
            (Some((verb, open)), [")"]) => {
                self.file.blocks.push(Block { verb, open, close: line });
                self.open = None;
                Ok(())
            }
            (Some(_), [")", ..]) => {
                Err(Error::new("there is text after the closing `)`").hint("move it to a new line"))
            }
            (Some((verb, _)), _) if is_known(&verb) => self.add(&verb, &words, line, comment),
            (Some(_), _) => Ok(()),
            (None, [verb @ ("go" | "toolchain"), "(", ..]) => Directive::read(verb, &[]).map(drop),
            (None, [verb, rest @ ..]) => {
                if !is_known(verb) {
                    self.unknown(verb, line)?;
                }
                match rest {
                    ["("] => self.open = Some(((*verb).to_owned(), line)),
                    ["(", ")"] => {}
                    _ if is_known(verb) => self.add(verb, rest, line, comment)?,
                    _ => {}
                }
                Ok(())
            }
        }
    }

    /// A later Go may add verbs, but they will be short words. Anything else is a line that has lost its verb.
    fn unknown(&mut self, verb: &str, line: usize) -> Result<()> {
        if verb.len() > 20 || !verb.bytes().all(|byte| byte.is_ascii_lowercase()) {
            let start: String = verb.chars().take(80).collect();
            return Err(Error::new(format!("`{start}` is not a go.mod directive"))
                .hint("outside a block, a line starts with a word such as `require` or `replace`"));
        }
        self.file.unknown.push((line, verb.to_owned()));
        Ok(())
    }

    fn add(&mut self, verb: &str, words: &[&str], line: usize, comment: &str) -> Result<()> {
        let directive = Directive::read(verb, words)?;
        if self.file.entries.len() == ENTRY_LIMIT {
            return Err(Error::new(format!("the file has more than the limit of {ENTRY_LIMIT} directives"))
                .hint("check that this is the file you meant"));
        }
        if matches!(verb, "module" | "go" | "toolchain") && !self.seen.insert(directive.verb()) {
            return Err(Error::new(format!("this is a second `{verb}` line")).hint("keep one of the two"));
        }
        self.file.entries.push(Entry { directive, line, comment: comment.to_owned(), in_block: self.open.is_some() });
        Ok(())
    }
}

fn is_known(verb: &str) -> bool {
    VERBS.iter().any(|(known, _)| *known == verb)
}
