//! As much of Go's syntax as it takes to read imports, signatures and calls.

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::error::{Error, Result};
use crate::gomod::version::{pattern, without_major};
use crate::text::{MIB, Source};

const SIZE_LIMIT: u64 = 32 * MIB;

/// A run of tokens in one file, by their indexes.
pub type Span = Range<usize>;

pub struct File {
    pub source: Source,
    /// Byte ranges. Comments are left out, and each punctuation mark stands alone.
    tokens: Vec<Range<usize>>,
    /// The name, if one is given, and the path.
    imports: Vec<(Option<String>, String)>,
    pub functions: Vec<Function>,
}

pub struct Function {
    pub name: String,
    /// The name of the type that this is a method of.
    pub receiver: Option<String>,
    pub parameters: Vec<Parameter>,
    /// The type of each.
    pub results: Vec<Span>,
    pub body: Span,
}

pub struct Parameter {
    pub name: String,
    pub kind: Span,
}

/// Reads the files of a folder that a plain build compiles, in the order of their names.
pub fn read_package(folder: &Path) -> Result<Vec<File>> {
    static LEFT_OUT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^//(?:go:| \+)build (?:ignore|tools|generate)\s*$"));
    let Ok(entries) = fs::read_dir(folder) else { return Ok(Vec::new()) };
    let mut paths = entries
        .map(|entry| entry.map(|entry| entry.path()))
        .collect::<Result<Vec<_>, _>>()
        .map_err(|error| Error::io("list", folder, &error))?;
    paths.retain(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.ends_with(".go") && !name.ends_with("_test.go") && !name.starts_with(['.', '_']) && path.is_file()
    });
    paths.sort();
    let sources = paths.iter().map(|path| Source::read(path, SIZE_LIMIT)).collect::<Result<Vec<_>>>()?;
    Ok(sources.into_iter().filter(|source| !LEFT_OUT.is_match(&source.text)).map(File::new).collect())
}

impl File {
    fn new(source: Source) -> Self {
        static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r#"//[^\n]*|(?s:/\*.*?(?:\*/|\z))|`[^`]*`?|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|\w+|\.\.\.|\S"#,
            )
        });
        let is_comment = |text: &str| text.starts_with("//") || text.starts_with("/*");
        let tokens = TOKEN
            .find_iter(&source.text)
            .filter(|token| !is_comment(token.as_str()))
            .map(|token| token.range())
            .collect();
        let mut file = Self { source, tokens, imports: Vec::new(), functions: Vec::new() };
        let mut at = 0;
        while at < file.tokens.len() {
            at = match file.word(at) {
                "import" => file.read_imports(at + 1),
                "func" if file.starts_line(at) => file.read_function(at + 1),
                _ => file.after(at),
            };
        }
        file
    }

    /// The token at an index, or nothing past the end.
    pub fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |range| &self.source.text[range.clone()])
    }

    pub fn words(&self, span: &Span) -> Vec<&str> {
        span.clone().map(|at| self.word(at)).collect()
    }

    /// The source text of a span, as it is written.
    pub fn text(&self, span: &Span) -> &str {
        match self.tokens.get(span.clone()).unwrap_or_default() {
            [] => "",
            [first, rest @ ..] => &self.source.text[first.start..rest.last().unwrap_or(first).end],
        }
    }

    pub fn whole(&self) -> Span {
        0..self.tokens.len()
    }

    pub fn place(&self, at: usize) -> String {
        self.source.place(self.tokens.get(at).map_or(0, |range| range.start))
    }

    pub fn package(&self) -> &str {
        if self.word(0) == "package" { self.word(1) } else { "" }
    }

    pub fn imports(&self) -> impl Iterator<Item = (Option<&str>, &str)> {
        self.imports.iter().map(|(name, path)| (name.as_deref(), &path[..]))
    }

    /// The path of the import called `name`, taking a package to be named after its folder.
    pub fn import(&self, name: &str) -> Option<&str> {
        self.imports()
            .find(|(given, path)| given.or(without_major(path).rsplit('/').next()) == Some(name))
            .map(|(_, path)| path)
    }

    /// The index after the token at `at`, or after all that it encloses if it is a bracket.
    pub fn after(&self, at: usize) -> usize {
        let mut depth = 0_usize;
        for index in at..self.tokens.len() {
            match self.word(index) {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth == 0 {
                return index + 1;
            }
        }
        self.tokens.len().max(at + 1)
    }

    /// The items between the bracket at `open` and its partner.
    pub fn list(&self, open: usize) -> Vec<Span> {
        let close = self.after(open) - 1;
        let (mut items, mut start, mut at) = (Vec::new(), open + 1, open + 1);
        while at <= close {
            if at == close || self.word(at) == "," {
                items.extend((start < at).then_some(start..at));
                start = at + 1;
            }
            at = self.after(at);
        }
        items
    }

    fn starts_line(&self, at: usize) -> bool {
        at == 0
            || at >= self.tokens.len()
            || self.source.text[self.tokens[at - 1].end..self.tokens[at].start].contains('\n')
    }

    fn read_imports(&mut self, start: usize) -> usize {
        let is_path = |word: &str| word.starts_with(['"', '`']);
        let end = if self.word(start) == "(" || is_path(self.word(start)) { self.after(start) } else { start + 2 };
        for at in start..end {
            if is_path(self.word(at)) {
                let name =
                    Some(self.word(at - 1)).filter(|word| !matches!(*word, "import" | "(" | ";") && !is_path(word));
                self.imports.push((name.map(str::to_owned), self.word(at).trim_matches(['"', '`']).to_owned()));
            }
        }
        end
    }

    fn read_function(&mut self, mut at: usize) -> usize {
        let mut receiver = None;
        if self.word(at) == "(" {
            at = self.after(at);
            receiver = Some(self.word(at - 2).to_owned());
        }
        if self.word(at + 1) != "(" {
            return at;
        }
        let (name, parameters) = (self.word(at).to_owned(), self.fields(at + 1));
        let start = self.after(at + 1);
        let mut open = start;
        while !self.starts_line(open)
            && (self.word(open) != "{" || matches!(self.word(open - 1), "interface" | "struct"))
        {
            open = self.after(open);
        }
        let results = match self.word(start) {
            "(" => self.fields(start).into_iter().map(|result| result.kind).collect(),
            _ => Vec::from_iter((start < open).then_some(start..open)),
        };
        let end = if self.word(open) == "{" { self.after(open) } else { open };
        self.functions.push(Function { name, receiver, parameters, results, body: open..end });
        end
    }

    /// A list of parameters or results. Either all have names or none has, and in `a, b T` both are of type `T`.
    fn fields(&self, open: usize) -> Vec<Parameter> {
        let items = self.list(open);
        let is_named = |item: &Span| {
            let first = self.word(item.start);
            item.len() > 1
                && is_identifier(first)
                && !matches!(first, "func" | "map" | "chan" | "interface" | "struct")
                && self.word(item.start + 1) != "."
        };
        if !items.iter().any(is_named) {
            return items.into_iter().map(|kind| Parameter { name: String::new(), kind }).collect();
        }
        let mut kind = 0..0;
        let named = items.iter().rev().map(|item| {
            if item.len() > 1 {
                kind = item.start + 1..item.end;
            }
            Parameter { name: self.word(item.start).to_owned(), kind: kind.clone() }
        });
        let mut fields: Vec<_> = named.collect();
        fields.reverse();
        fields
    }
}

pub fn is_identifier(word: &str) -> bool {
    word.starts_with(|c: char| c == '_' || c.is_alphabetic())
}
