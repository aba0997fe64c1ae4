//! A project's folder: looking at it without following links, and the few operations that change it.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::manifest::hash;
use super::paths;
use crate::error::{Error, Result};

/// What is at a path.
pub enum Found {
    Nothing,
    File {
        bytes: Vec<u8>,
        permissions: Permissions,
    },
    /// A symbolic link, which can be replaced without touching its target.
    Link,
    /// Something that we never replace, described in a clause.
    Obstacle(String),
}

impl Found {
    /// Empty for all but a file.
    pub fn bytes(&self) -> &[u8] {
        if let Self::File { bytes, .. } = self { bytes } else { &[] }
    }

    /// Changes whenever the content does, line ends aside.
    pub fn fingerprint(&self) -> Option<String> {
        match self {
            Self::Nothing => None,
            Self::File { bytes, .. } => Some(hash(bytes)),
            Self::Link => Some("link".to_owned()),
            Self::Obstacle(_) => Some("obstacle".to_owned()),
        }
    }
}

pub struct Disk {
    pub root: PathBuf,
    #[cfg(test)]
    pub fault: super::tests::Fault,
}

impl Disk {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            #[cfg(test)]
            fault: Default::default(),
        }
    }

    pub fn look(&self, path: &str) -> Result<Found> {
        let read = |file: &Path, permissions| Ok(Found::File { bytes: fs::read(file)?, permissions });
        Ok(self.find(path, read)?.unwrap_or_else(|instead| instead))
    }

    /// Opens the regular file at `path`, if one is there.
    pub fn open(&self, path: &str) -> Result<Option<File>> {
        Ok(self.find(path, |file, _| File::open(file))?.ok())
    }

    /// What `read` makes of the regular file at `path`, or else what is there instead.
    fn find<T>(&self, path: &str, read: impl FnOnce(&Path, Permissions) -> io::Result<T>) -> Result<Result<T, Found>> {
        let failed = |error: io::Error| Error::io("read", &self.root.join(path), &error).hint("check its permissions");
        let metadata = |name: &str| match fs::symlink_metadata(self.root.join(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            found => found.map(Some).map_err(failed),
        };
        for folder in paths::folders(path) {
            return Ok(Err(match metadata(folder)? {
                None => Found::Nothing,
                Some(found) if found.is_dir() => continue,
                Some(found) if found.is_symlink() => Found::Obstacle(format!("`{folder}` is a symbolic link")),
                Some(_) => Found::Obstacle(format!("`{folder}` is not a folder")),
            }));
        }
        Ok(match metadata(path)? {
            None => Err(Found::Nothing),
            Some(found) if found.is_symlink() => Err(Found::Link),
            Some(found) if found.is_file() => Ok(read(&self.root.join(path), found.permissions()).map_err(failed)?),
            Some(_) => Err(Found::Obstacle(format!("`{path}` is not a regular file"))),
        })
    }

    /// Writes a file that must not exist yet, so that no link is followed.
    pub fn write_new(&self, path: &str, bytes: &[u8], like: Option<&Permissions>, flush: bool) -> io::Result<()> {
        self.step()?;
        let mut file = File::create_new(self.root.join(path))?;
        self.step()?;
        file.write_all(bytes)?;
        if let Some(permissions) = like {
            file.set_permissions(permissions.clone())?;
        }
        if flush { file.sync_all() } else { Ok(()) }
    }

    pub fn make_folders(&self, path: &str) -> io::Result<()> {
        self.step()?;
        fs::create_dir_all(self.root.join(path))
    }

    pub fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        if let Some(folder) = paths::folders(to).next_back() {
            self.make_folders(folder)?;
        }
        self.step()?;
        fs::rename(self.root.join(from), self.root.join(to))
    }

    pub fn remove_file(&self, path: &str) -> io::Result<()> {
        self.step()?;
        unless_gone(fs::remove_file(self.root.join(path)))
    }

    /// Removes the folders above `path` that are empty.
    pub fn prune(&self, path: &str) -> io::Result<()> {
        for folder in paths::folders(path).rev() {
            self.step()?;
            if unless_gone(fs::remove_dir(self.root.join(folder))).is_err() {
                break;
            }
        }
        Ok(())
    }

    pub fn remove_tree(&self, path: &str) -> io::Result<()> {
        self.step()?;
        unless_gone(fs::remove_dir_all(self.root.join(path)))
    }

    /// A moment at which the process may die or the disk may fail. Unit tests fail each in turn.
    fn step(&self) -> io::Result<()> {
        #[cfg(test)]
        self.fault.step()?;
        Ok(())
    }
}

fn unless_gone(outcome: io::Result<()>) -> io::Result<()> {
    outcome.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
