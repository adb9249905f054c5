//! Where readers get their bytes.
//!
//! A reader never recovers from a failed read: it chooses between files with [`Files::exists`]
//! and [`Files::list`]. So a file that is there but unreadable is always reported.
//!
//! Every call finds a name however its accents are spelled.

pub(crate) mod accents;
mod disk;
pub(super) mod download;
mod memory;
#[cfg(target_arch = "wasm32")]
mod site;
mod table;

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};

pub(crate) use disk::{Disk, FileVersion, unwritable};
pub(crate) use memory::Memory;
#[cfg(target_arch = "wasm32")]
pub(crate) use site::{File, Site};

use crate::base::error::Error;

/// The files that a game's paths refer to, for one load.
pub(crate) fn of_platform() -> impl Files {
    #[cfg(target_arch = "wasm32")]
    return Site;
    #[cfg(not(target_arch = "wasm32"))]
    Disk::default()
}

/// Errors name the path.
pub(crate) trait Files {
    fn read(&self, path: &Path) -> Result<Cow<'_, [u8]>, Error>;

    /// Whether there is a file, not a folder, at `path`.
    fn exists(&self, path: &Path) -> bool;

    /// What lies directly in a folder, in order of name. The empty path is the current folder.
    fn list(&self, folder: &Path) -> Result<Vec<Entry>, Error>;

    /// The file or folder that a game means by `path`.
    fn locate(&self, path: &Path) -> Result<PathBuf, Error>;

    /// The path as it is spelled where it is stored, or as it is if nothing is there.
    fn stored(&self, path: &Path) -> PathBuf;

    /// The paths asked about so far, in order, where files can change.
    fn versions(&self) -> Vec<FileVersion> {
        Vec::new()
    }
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

/// A game that was written on Windows may use its separator.
fn with_slashes(path: &Path) -> PathBuf {
    path.to_str().filter(|_| !cfg!(windows)).map_or(path.into(), |it| it.replace('\\', "/").into())
}
