//! The Git checkout that a new project is put into.

use std::fs;
use std::path::{self, Component, Path, PathBuf};

use crate::model::Repository;

pub struct Checkout {
    /// The way from its top to the project, with `/`. It is empty if the project is the top.
    pub directory: String,
    remotes: Vec<String>,
}

impl Checkout {
    /// `project` need not exist yet.
    pub fn around(project: &Path) -> Option<Self> {
        let mut absolute = PathBuf::new();
        for part in path::absolute(project).ok()?.components() {
            if part == Component::ParentDir {
                absolute.pop();
            } else {
                absolute.push(part);
            }
        }
        let top = absolute.ancestors().find(|folder| folder.join(".git").exists())?;
        let config = fs::read_to_string(top.join(".git/config")).unwrap_or_default();
        let urls = config.lines().filter_map(|line| line.trim().strip_prefix("url = "));
        Some(Self {
            directory: absolute.strip_prefix(top).ok()?.to_string_lossy().replace(path::MAIN_SEPARATOR, "/"),
            remotes: urls.filter_map(Repository::parse).map(|remote| remote.url).collect(),
        })
    }

    pub fn is_clone_of(&self, repository: &Repository) -> bool {
        self.remotes.iter().any(|url| url.eq_ignore_ascii_case(&repository.url))
    }
}
