//! Files that are known only by their paths, with no folders of their own: embedded ones, and those
//! of a web site.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::accents::respelled;
use super::{Entry, normalized, with_slashes};

pub(super) struct Table<T>(BTreeMap<PathBuf, T>);

impl<T> Table<T> {
    pub fn new<'a>(files: impl Iterator<Item = (&'a str, T)>) -> Self {
        Self(files.map(|(name, file)| (normalized(&with_slashes(Path::new(name))), file)).collect())
    }

    /// The table's own spelling of a path.
    pub fn stored(&self, path: &Path) -> PathBuf {
        let exists = |path: &Path| self.range(path.to_owned()).next().is_some();
        respelled(&normalized(&with_slashes(path)), exists, |folder| self.entries(folder))
    }

    pub fn get(&self, path: &Path) -> Option<&T> {
        self.0.get(&self.stored(path))
    }

    /// The file at a path, or those in and below the folder there.
    #[cfg(target_arch = "wasm32")]
    pub fn below(&self, path: &Path) -> impl Iterator<Item = (&PathBuf, &T)> + use<'_, T> {
        self.range(self.stored(path))
    }

    /// What lies directly in a folder, in order of name.
    pub fn list(&self, folder: &Path) -> Vec<Entry> {
        self.entries(&self.stored(folder))
    }

    fn range(&self, stored: PathBuf) -> impl Iterator<Item = (&PathBuf, &T)> {
        self.0.range(stored.clone()..).take_while(move |(found, _)| found.starts_with(&stored))
    }

    fn entries(&self, stored: &Path) -> Vec<Entry> {
        let entries = self.range(stored.to_owned()).filter_map(|(path, _)| {
            let mut below = path.strip_prefix(stored).ok()?.iter();
            let name = below.next()?.to_string_lossy().into_owned();
            Some(Entry { name, is_folder: below.next().is_some() })
        });
        entries.collect::<BTreeSet<_>>().into_iter().collect()
    }
}
