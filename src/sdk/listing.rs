//! The source files of an SDK that keeps nested types beside their owner.

use std::collections::HashMap;

use crate::error::Result;
use crate::model::TypeId;
use crate::plan::{Output, PlannedFile};
use crate::sdk::file_names::FileNames;

/// The most nested types in one file. It bounds what an editor has to open.
const TYPES_PER_FILE: usize = 150;

/// Where a language puts its source files.
pub trait Layout: Sync {
    const EXTENSION: &'static str;
    /// The stem of the one source file that is not listed through [`Listing::add`].
    const RESERVED: &'static str;

    /// Relative to the project.
    fn folder_path(&self, module: &str) -> &str;

    /// A file with nothing but nested types.
    fn render_types(&self, module: &str, types: &[TypeId], out: &mut Output) -> Result<()>;
}

pub struct Listing<'a, L> {
    layout: &'a L,
    files: Vec<PlannedFile<'a>>,
    /// By folder.
    taken: HashMap<&'a str, FileNames>,
}

impl<'a, L: Layout> Listing<'a, L> {
    pub fn new(layout: &'a L, files: Vec<PlannedFile<'a>>) -> Self {
        Self { layout, files, taken: HashMap::new() }
    }

    /// Adds the file that `render` gives with the first of `types`, and further files for the rest.
    pub fn add(
        &mut self,
        module: &'a str,
        stem: &str,
        types: &'a [TypeId],
        render: impl Fn(&[TypeId], &mut Output) -> Result<()> + Send + Sync + 'a,
    ) {
        let layout = self.layout;
        let folder = layout.folder_path(module);
        let taken = self.taken.entry(folder).or_insert_with(|| FileNames::reserving([L::RESERVED]));
        let mut path = |stem: &str| format!("{folder}/{}.{}", taken.claim(stem), L::EXTENSION);
        let mut parts = types.chunks(TYPES_PER_FILE);
        let first = parts.next().unwrap_or_default();
        self.files.push(PlannedFile::streamed(path(stem), move |out| render(first, out)));
        for (number, part) in (2..).zip(parts) {
            let path = path(&format!("{stem}Types{number}"));
            self.files.push(PlannedFile::streamed(path, move |out| layout.render_types(module, part, out)));
        }
    }

    pub fn finish(self) -> Vec<PlannedFile<'a>> {
        self.files
    }
}
