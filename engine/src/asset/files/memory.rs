//! Files that a game has embedded.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::table::Table;
use super::{Entry, Files, with_slashes};
use crate::base::error::{Error, error};

pub(crate) struct Memory<'a>(Table<&'a [u8]>);

impl<'a> Memory<'a> {
    /// Also returns the path of the first file, which is the one to load and refers to the others.
    pub fn new(files: &[(&str, &'a [u8])]) -> Result<(Self, PathBuf), Error> {
        let (first, _) = files.first().ok_or_else(|| error!(Invalid, "no file was given"))?;
        let all = Self(Table::new(files.iter().copied()));
        all.locate(Path::new(first)).map(|first| (all, first))
    }
}

impl Files for Memory<'_> {
    fn locate(&self, path: &Path) -> Result<PathBuf, Error> {
        Ok(with_slashes(path))
    }

    fn stored(&self, path: &Path) -> PathBuf {
        self.0.stored(path)
    }

    fn read(&self, path: &Path) -> Result<Cow<'_, [u8]>, Error> {
        let missing = || error!(Io, "{} is not among the files given", path.display());
        self.0.get(path).map(|&bytes| bytes.into()).ok_or_else(missing)
    }

    fn exists(&self, path: &Path) -> bool {
        self.0.get(path).is_some()
    }

    fn list(&self, folder: &Path) -> Result<Vec<Entry>, Error> {
        Ok(self.0.list(folder))
    }
}
