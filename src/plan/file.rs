//! One file of a project, as data.

use super::Output;
use crate::error::Result;

type Render<'a> = Box<dyn Fn(&mut Output) -> Result<()> + Send + Sync + 'a>;
type Merge<'a> = Box<dyn Fn(Option<&str>) -> Result<Merged> + Send + Sync + 'a>;

/// A file is rendered only when it is compared or written, so that the whole output is never in memory.
pub struct PlannedFile<'a> {
    /// Relative to the project, with `/` between folders.
    pub path: String,
    pub content: Content<'a>,
}

/// What a file holds, by who owns it. All of it is text with `\n` line ends.
pub enum Content<'a> {
    /// Ours: rewritten, removed and checked.
    Generated(Render<'a>),
    /// Written once, then the user's.
    Seeded(Render<'a>),
    /// The user's but for some lines: a function from the text on disk, if any, to the text wanted.
    Merged(Merge<'a>),
    /// What the other files are computed from: the config, the lock and the snapshot.
    Input(Render<'a>),
}

pub struct Merged {
    pub text: String,
    /// A sentence for each of our lines that was missing or different. Empty means no drift.
    pub changes: Vec<String>,
}

impl<'a> PlannedFile<'a> {
    pub fn generated(path: impl Into<String>, render: impl Fn() -> Result<Vec<u8>> + Send + Sync + 'a) -> Self {
        Self { path: path.into(), content: Content::Generated(whole(render)) }
    }

    /// A generated file that may be too large to hold.
    pub fn streamed(path: impl Into<String>, render: impl Fn(&mut Output) -> Result<()> + Send + Sync + 'a) -> Self {
        Self { path: path.into(), content: Content::Generated(Box::new(render)) }
    }

    pub fn seeded(path: impl Into<String>, render: impl Fn() -> Result<Vec<u8>> + Send + Sync + 'a) -> Self {
        Self { path: path.into(), content: Content::Seeded(whole(render)) }
    }

    pub fn merged(path: impl Into<String>, merge: impl Fn(Option<&str>) -> Result<Merged> + Send + Sync + 'a) -> Self {
        Self { path: path.into(), content: Content::Merged(Box::new(merge)) }
    }

    pub fn input(path: impl Into<String>, render: impl Fn() -> Result<Vec<u8>> + Send + Sync + 'a) -> Self {
        Self { path: path.into(), content: Content::Input(whole(render)) }
    }

    /// Writes the file as a new project would have it.
    pub fn render(&self, out: &mut Output) -> Result<()> {
        match &self.content {
            Content::Generated(render) | Content::Seeded(render) | Content::Input(render) => render(out),
            Content::Merged(merge) => merge(None).map(|merged| out.push(merged.text.as_bytes())),
        }
    }

    /// The same, all at once.
    pub fn fresh(&self) -> Result<Vec<u8>> {
        Output::collect(|out| self.render(out))
    }
}

fn whole<'a>(render: impl Fn() -> Result<Vec<u8>> + Send + Sync + 'a) -> Render<'a> {
    Box::new(move |out| render().map(|bytes| out.push(&bytes)))
}
