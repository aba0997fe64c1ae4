//! The one error type: a place, a cause, a fix and an exit status.

use std::fmt;
use std::io;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// How a command ends. The order is that of precedence: where several apply, the greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done,
    /// Drift, a pin conflict, a diagnosed fault or a hand edit in the way.
    Finding,
    Breaking,
    /// Bad usage, bad input, or a failure to read or write.
    Failed,
}

impl Status {
    pub fn code(self) -> u8 {
        match self {
            Self::Done => 0,
            Self::Finding => 1,
            Self::Failed => 2,
            Self::Breaking => 3,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Error {
    /// `file`, `file:line` or `file:line:column`.
    pub place: Option<String>,
    pub cause: String,
    pub hints: Vec<String>,
    pub status: Status,
    /// More faults that the same run found.
    pub others: Vec<Error>,
}

impl Error {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { place: None, cause: cause.into(), hints: Vec::new(), status: Status::Failed, others: Vec::new() }
    }

    /// Fails with all of `errors`, if there are any.
    pub fn all(mut errors: Vec<Self>) -> Result<()> {
        if errors.is_empty() { Ok(()) } else { Err(Self { others: errors.split_off(1), ..errors.remove(0) }) }
    }

    /// A failed file operation. `action` completes "cannot ...", as in `"read"`.
    pub fn io(action: &str, path: &Path, source: &io::Error) -> Self {
        Self::new(format!("cannot {action}: {source}")).at(path.display())
    }

    /// Names the place, unless a more exact one is already known.
    pub fn at(mut self, place: impl fmt::Display) -> Self {
        self.place.get_or_insert_with(|| place.to_string());
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    /// Suggests the candidate nearest to a misspelt `word`, if one is near.
    pub fn nearest<'a>(self, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        let word = letters(word);
        let near = candidates.into_iter().filter_map(|it| Some((distance_if_near(&word, &letters(it))?, it)));
        match near.min_by_key(|&(distance, _)| distance) {
            Some((_, nearest)) => self.hint(format!("the nearest match is `{nearest}`")),
            None => self,
        }
    }

    pub fn with_status(mut self, status: Status) -> Self {
        self.status = status;
        self
    }
}

/// A name as it is in any casing, such as `api_token` and `apiToken`.
fn letters(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '_' | '-')).flat_map(char::to_lowercase).collect()
}

/// A candidate is near if it differs by a slip or two, or if `word` is its start or its end.
fn distance_if_near(word: &str, candidate: &str) -> Option<usize> {
    /// Comparing takes the square of the length, and nobody types a longer name.
    const LONGEST: usize = 256;
    let slips = if word.len() <= 5 { 1 } else { 2 };
    let is_comparable = word.len() <= LONGEST && word.len().abs_diff(candidate.len()) <= slips;
    let distance = is_comparable.then(|| strsim::osa_distance(word, candidate)).filter(|&distance| distance <= slips);
    let is_part = word.len() >= 3 && (candidate.starts_with(word) || candidate.ends_with(word));
    distance.or_else(|| is_part.then(|| slips + candidate.len() - word.len()))
}

/// The place and the cause; hints are the printer's business.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Some(place) => write!(f, "{place}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for Error {}
