//! The files of one load, and the search for the image that a sheet means.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use crate::asset::Image;
use crate::asset::decode::{Budget, decode};
use crate::asset::files::Files;
use crate::asset::names::{IMAGE_EXTENSIONS, strip_extension};
use crate::error::{Error, error};

pub(in crate::asset) struct Loader<'a> {
    pub files: &'a dyn Files,
    pub budget: Budget,
    paths: Vec<PathBuf>,
}

/// Whether a sheet has other pages. If so, the image with its stem is no stand-in for any of them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Paging {
    Single,
    Several,
}

impl Paging {
    pub fn of(pages: usize) -> Self {
        if pages > 1 { Self::Several } else { Self::Single }
    }
}

impl<'a> Loader<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, budget: Budget::default(), paths: Vec::new() }
    }

    /// The files that were read, in order.
    pub fn into_paths(self) -> Vec<PathBuf> {
        self.paths
    }

    pub fn bytes(&mut self, path: &Path) -> Result<Cow<'a, [u8]>, Error> {
        self.paths.push(path.to_owned());
        self.files.read(path)
    }

    pub fn image(&mut self, path: &Path) -> Result<Image, Error> {
        let bytes = self.bytes(path)?;
        decode(&bytes, &mut self.budget).map_err(|error| error.within(path.display()))
    }

    /// The image that `sheet` names, or else the one that it must mean.
    pub(super) fn page(
        &mut self,
        sheet: &Path,
        named: Option<&str>,
        paging: Paging,
    ) -> Result<Image, Error> {
        let named = named.filter(|named| !named.is_empty());
        let expected =
            named.map_or_else(|| sheet.with_extension("png"), |name| beside(sheet, name));
        if self.files.exists(&expected) && (named.is_some() || paging == Paging::Single) {
            return self.image(&expected);
        }
        let Some(found) = self.stand_in(sheet, named.map(|_| expected.as_path()), paging)? else {
            return Err(error!(Io, "its image {} does not exist", expected.display()));
        };
        if named.is_some() {
            let (sheet, expected, found) = (sheet.display(), expected.display(), found.display());
            crate::host::warning!("{sheet}: its image {expected} does not exist; using {found}");
        }
        self.image(&found)
    }

    /// Beside the sheet and in any letter case: the named file, an image with the sheet's stem, or
    /// the named image in another format.
    fn stand_in(
        &self,
        sheet: &Path,
        named: Option<&Path>,
        paging: Paging,
    ) -> Result<Option<PathBuf>, Error> {
        let folded = |name: &std::ffi::OsStr| name.to_string_lossy().to_lowercase();
        let named = named.and_then(Path::file_name).map(folded);
        let own_stem = sheet.file_stem().filter(|_| paging == Paging::Single).map(folded);
        let named_stem =
            named.as_deref().map(|n| strip_extension(n, &IMAGE_EXTENSIONS).unwrap_or(n));
        let stems = [own_stem.as_deref(), named_stem].into_iter().flatten();
        let guesses = stems.flat_map(|stem| IMAGE_EXTENSIONS.map(|end| format!("{stem}.{end}")));

        let entries = self.files.list(sheet.parent().unwrap_or(Path::new("")))?;
        let files = entries.iter().filter(|entry| !entry.is_folder);
        let files: Vec<_> = files.map(|entry| (entry.name.to_lowercase(), &entry.name)).collect();
        let mut wanted = named.iter().cloned().chain(guesses);
        let found = wanted.find_map(|wanted| files.iter().find(|(name, _)| *name == wanted));
        Ok(found.map(|(_, name)| sheet.with_file_name(name)))
    }
}

/// The path that a sheet means by `name`, which may have been written on Windows.
pub(super) fn beside(sheet: &Path, name: &str) -> PathBuf {
    sheet.parent().unwrap_or(Path::new("")).join(name.replace('\\', "/"))
}
