//! The examples of each resource and function, made when they are first asked for.

use std::sync::OnceLock;

use super::Program;
use super::convert::{Index, Omission, convert};
use super::placeholder::Placeholder;
use crate::model::{Chapter, Package, Parent, Passage};

/// Comparing two versions of a package needs no examples, and generating needs each in several places.
#[derive(Default)]
pub struct ExampleCache {
    index: OnceLock<Index>,
    /// The resources', then the functions'.
    pages: OnceLock<Vec<PageExamples>>,
}

#[derive(Default)]
struct PageExamples {
    converted: OnceLock<Converted>,
    placeholder: OnceLock<Placeholder>,
}

/// Each has an entry for each of a page's examples.
struct Converted {
    programs: Vec<Result<Program, String>>,
    omissions: Vec<Vec<Omission>>,
}

impl Package {
    /// The resources, then the functions: all that has a page.
    pub fn pages(&self) -> impl Iterator<Item = Parent> + use<> {
        (0..self.resources.len()).map(Parent::Resource).chain((0..self.functions.len()).map(Parent::Function))
    }

    pub fn chapters(&self, page: Parent) -> &[Chapter] {
        match page {
            Parent::Resource(at) => &self.resources[at].chapters,
            Parent::Function(at) => &self.functions[at].chapters,
            Parent::Config | Parent::Provider | Parent::Type(_) => &[],
        }
    }

    /// For each of upstream's examples on a page, in order, its program, or why it has none: "uses `count`".
    pub fn examples(&self, page: Parent) -> &[Result<Program, String>] {
        &self.converted(page).programs
    }

    /// For each of those, the blocks that its program is without.
    pub fn omissions(&self, page: Parent) -> &[Vec<Omission>] {
        &self.converted(page).omissions
    }

    fn converted(&self, page: Parent) -> &Converted {
        self.cached(page).converted.get_or_init(|| {
            let index = || self.example_cache.index.get_or_init(|| Index::new(self));
            let passages = self.chapters(page).iter().flat_map(|chapter| &chapter.passages);
            let examples =
                passages.filter_map(|passage| if let Passage::Hcl(hcl) = passage { Some(hcl) } else { None });
            let (programs, omissions) = examples
                .map(|hcl| match convert(self, index(), page, hcl) {
                    Ok((program, omissions)) => (Ok(program), omissions),
                    Err(reason) => (Err(reason), Vec::new()),
                })
                .unzip();
            Converted { programs, omissions }
        })
    }

    /// The first of upstream's examples that converts, or else the placeholder.
    pub fn first_example(&self, page: Parent) -> &Program {
        self.examples(page).iter().flatten().next().unwrap_or_else(|| &self.placeholder(page).program)
    }

    pub(super) fn placeholder(&self, page: Parent) -> &Placeholder {
        self.cached(page).placeholder.get_or_init(|| Placeholder::new(self, page))
    }

    fn cached(&self, page: Parent) -> &PageExamples {
        let pages = self.example_cache.pages.get_or_init(|| self.pages().map(|_| PageExamples::default()).collect());
        match page {
            Parent::Resource(at) => &pages[at],
            Parent::Function(at) => &pages[self.resources.len() + at],
            Parent::Config | Parent::Provider | Parent::Type(_) => {
                unreachable!("only resources and functions have pages")
            }
        }
    }
}
