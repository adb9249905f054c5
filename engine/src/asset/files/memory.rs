//! Files that a game has embedded.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Entry, Files, entries_in, normalized};
use crate::error::{Error, error};

pub(crate) struct Memory<'a>(BTreeMap<PathBuf, &'a [u8]>);

impl<'a> Memory<'a> {
    pub fn new(files: &[(&str, &'a [u8])]) -> Self {
        Self(files.iter().map(|&(name, bytes)| (normalized(Path::new(name)), bytes)).collect())
    }
}

impl Files for Memory<'_> {
    fn read(&self, path: &Path) -> Result<Cow<'_, [u8]>, Error> {
        let missing = || error!(Io, "{} is not among the files given", path.display());
        self.0.get(&normalized(path)).map(|&bytes| bytes.into()).ok_or_else(missing)
    }

    fn exists(&self, path: &Path) -> bool {
        self.0.contains_key(&normalized(path))
    }

    fn list(&self, folder: &Path) -> Result<Vec<Entry>, Error> {
        Ok(entries_in(&normalized(folder), self.0.keys()))
    }
}
