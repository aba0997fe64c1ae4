//! Keeping two runs on one project apart, with a lock that ends with the process and leaves no file.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

use crate::error::{Error, Result};

/// The file that stands in for the folder on Windows, which cannot lock one.
pub const STAND_IN: &str = ".tfbridge-running";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

pub struct FolderLock {
    _locked: Option<File>,
}

impl FolderLock {
    /// Calls `waiting` if another run has the project, and waits for it.
    pub fn take(root: &Path, access: Access, waiting: impl FnOnce()) -> Result<Self> {
        let locked = open(root, access).and_then(|file| {
            let first_try = if access == Access::Write { file.try_lock() } else { file.try_lock_shared() };
            match first_try {
                Ok(()) => {}
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) => {
                    waiting();
                    if access == Access::Write { file.lock()? } else { file.lock_shared()? }
                }
            }
            Ok(file)
        });
        match locked {
            // A reader harms nothing, so it also works where nothing can be locked.
            Err(error) if access == Access::Write => Err(Error::io("lock the folder", root, &error)
                .hint("check the path, and that the folder is on a file system with locks")),
            locked => Ok(Self { _locked: locked.ok() }),
        }
    }
}

#[cfg(not(windows))]
fn open(root: &Path, _: Access) -> io::Result<File> {
    File::open(root)
}

#[cfg(windows)]
fn open(root: &Path, access: Access) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const DELETE_ON_CLOSE: u32 = 0x0400_0000;
    let path = root.join(STAND_IN);
    match access {
        Access::Read => File::open(path),
        Access::Write => {
            File::options().write(true).create(true).truncate(false).custom_flags(DELETE_ON_CLOSE).open(path)
        }
    }
}
