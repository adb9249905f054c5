//! Where readers get their bytes.
//!
//! A read can fail for a reason that passes, such as a file that a browser has not fetched yet,
//! and the whole load is then tried again. So a reader never recovers from a failed read, and
//! chooses between files with [`Files::exists`] and [`Files::list`].

mod disk;
mod memory;

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};

pub(crate) use disk::{Disk, Stamp};
pub(crate) use memory::Memory;

use crate::error::Error;

/// Errors name the path.
pub(crate) trait Files {
    fn read(&self, path: &Path) -> Result<Cow<'_, [u8]>, Error>;

    /// Whether there is a file, not a folder, at `path`.
    fn exists(&self, path: &Path) -> bool;

    /// What lies directly in a folder, in order of name. The empty path is the current folder.
    fn list(&self, folder: &Path) -> Result<Vec<Entry>, Error>;
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    pub name: String,
    pub is_folder: bool,
}

/// One spelling for a path, with `.` and `..` worked out where they can be.
pub(crate) fn normalized(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            _ => normal.push(component),
        }
    }
    normal
}
