//! Which paths a project may hold, and which of them the user has taken over.

use ahash::HashMap;

use super::PlannedFile;
use super::patterns::Patterns;
use crate::error::{Error, Result};

/// Our own folder: the snapshot, the manifest and any write in progress.
pub const STATE_DIR: &str = ".tfbridge";
pub const MANIFEST: &str = ".tfbridge/manifest";
pub const PENDING_DIR: &str = ".tfbridge/pending";

/// Whether `path` names a file inside the project on every platform, and none of Git's.
pub fn is_safe(path: &str) -> bool {
    path.split('/').all(|part| {
        // Windows drops a final dot or space, which also rules out `.` and `..`, and knows `.git` as `git~1`.
        !part.is_empty()
            && !part.ends_with(['.', ' '])
            && ![".git", "git~1"].iter().any(|git| part.eq_ignore_ascii_case(git))
            && !part.contains(|c: char| c.is_control() || matches!(c, '\\' | ':' | '*' | '?' | '"' | '<' | '>' | '|'))
    })
}

/// The folders that lead to `path`, outermost first.
pub fn folders(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end])
}

/// Refuses a plan that would leave the project, or that a file system which ignores case could not hold.
pub fn validate(files: &[PlannedFile]) -> Result<()> {
    let mut seen: HashMap<String, (&str, bool)> = HashMap::default();
    let mut last_folder = None;
    for path in [MANIFEST, PENDING_DIR].into_iter().chain(files.iter().map(|file| file.path.as_str())) {
        if !is_safe(path) {
            return Err(Error::new(format!("`{path}` is not a safe path for a generated file"))
                .hint("rename what it is named after in `tfbridge.toml`"));
        }
        let folder = folders(path).next_back();
        let is_elsewhere = std::mem::replace(&mut last_folder, folder) != folder;
        for (name, is_folder) in
            folders(path).take_while(|_| is_elsewhere).map(|folder| (folder, true)).chain([(path, false)])
        {
            if let Some((other, other_is_folder)) = seen.insert(name.to_lowercase(), (name, is_folder))
                && !(is_folder && other_is_folder && other == name)
            {
                return Err(Error::new(format!("`{other}` and `{name}` would be one path where case is ignored"))
                    .hint("rename what one of them is named after in `tfbridge.toml`"));
            }
        }
    }
    Ok(())
}

/// The config's `unmanaged` patterns. One that matches a folder covers all below it.
pub struct Unmanaged(Patterns);

impl Unmanaged {
    pub fn new<'a>(patterns: impl IntoIterator<Item = &'a str>) -> Self {
        let spellings = |pattern: &str| {
            let pattern = pattern.replace('\\', "/");
            let pattern = pattern.trim_start_matches("./").trim_matches('/');
            // `**/` also stands for no folder at all.
            [pattern.to_owned(), pattern.replace("**/", "")]
        };
        Self(Patterns::new(patterns.into_iter().flat_map(spellings)))
    }

    pub fn covers(&self, path: &str) -> bool {
        self.0.match_path_or_folder(path)
    }
}
