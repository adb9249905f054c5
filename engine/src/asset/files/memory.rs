//! Files that a game has embedded.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::{Entry, Files, normalized};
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
        let folder = normalized(folder);
        let entries = self.0.keys().filter_map(|path| {
            let mut below = path.strip_prefix(&folder).ok()?.iter();
            let name = below.next()?.to_string_lossy().into_owned();
            Some(Entry { name, is_folder: below.next().is_some() })
        });
        Ok(entries.collect::<BTreeSet<_>>().into_iter().collect())
    }
}
