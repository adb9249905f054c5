//! A folder of loose images.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::Loader;
use super::nine_patch::without_guides;
use crate::asset::files::Files;
use crate::asset::files::accents::composed;
use crate::asset::names::{IMAGE_EXTENSIONS, natural_key, strip_extension};
use crate::asset::{Atlas, Packer};
use crate::base::error::{Error, error};

/// The limit on nested folders, which also ends a loop of symbolic links.
const MAX_NESTING: usize = 32;

pub(super) fn read(loader: &mut Loader, folder: &Path) -> Result<Atlas, Error> {
    let images = images(loader.files, folder, |_| true)?;
    pack(&Packer::AT_LOAD, loader, &images, |_| {})
}

/// Reads and packs what [`images`] found. `progress` is told how many have been read.
pub(in crate::asset) fn pack(
    packer: &Packer,
    loader: &mut Loader,
    images: &[(String, PathBuf)],
    mut progress: impl FnMut(usize),
) -> Result<Atlas, Error> {
    let mut borders = Vec::new();
    let mut atlas = packer.pack_with_clips(images.iter().map(|(name, path)| {
        let (image, own) = without_guides(loader.files, path, loader.image(path)?);
        borders.push(own);
        progress(borders.len());
        Ok((name.clone(), image))
    }))?;
    atlas.regions.iter_mut().zip(borders).for_each(|(region, own)| region.borders = own);
    Ok(atlas)
}

/// The frame name and path of each `wanted` image in or below a folder, in natural order. There is
/// at least one. Names that start with a dot are passed over.
pub(in crate::asset) fn images(
    files: &dyn Files,
    folder: &Path,
    wanted: impl Fn(&Path) -> bool,
) -> Result<Vec<(String, PathBuf)>, Error> {
    let (mut found, mut others) = (Vec::new(), Vec::new());
    let mut waiting = vec![(String::new(), 0)];
    while let Some((prefix, depth)) = waiting.pop() {
        let here = folder.join(&prefix).components().as_path().to_owned();
        if depth > MAX_NESTING {
            let error = error!(Limit, "folders nest deeper than the limit of {MAX_NESTING}");
            return Err(error.within(here.display()));
        }
        for entry in files.list(&here)? {
            let relative = format!("{prefix}{}", entry.name);
            if entry.name.starts_with('.') || !wanted(&folder.join(&relative)) {
                continue;
            }
            match strip_extension(&relative, &IMAGE_EXTENSIONS) {
                _ if entry.is_folder => waiting.push((relative + "/", depth + 1)),
                Some(stem) => found.push((composed(stem), relative)),
                None => others.push(relative),
            }
        }
        Atlas::check_frame_count(found.len()).map_err(|error| error.within(folder.display()))?;
    }
    if found.is_empty() {
        return Err(error!(
            NotFound,
            "{} holds no PNG, JPEG, WebP, QOI, BMP or TGA file",
            folder.display()
        ));
    }
    if let Some(first) = others.first() {
        let (folder, count) = (folder.display(), others.len());
        crate::base::host::warning!(
            "{folder}: files that are not images are left out, as is {first} ({count} in all)"
        );
    }

    // A TGA beside an image of the same stem is taken for its source.
    let is_tga = |relative: &str| strip_extension(relative, &["tga"]).is_some();
    let exported = found.iter().filter(|(_, relative)| !is_tga(relative));
    let exported: HashSet<_> = exported.map(|(stem, _)| stem.clone()).collect();
    found.retain(|(stem, relative)| !(is_tga(relative) && exported.contains(stem)));
    found.sort_by_cached_key(|(stem, relative)| (natural_key(stem), relative.clone()));
    // `a.png` and `a.jpg` keep their extensions, and so does `a.png.png` beside them.
    let mut uses = HashMap::<&str, u32>::new();
    for name in found.iter().flat_map(|(stem, relative)| [stem, relative]) {
        *uses.entry(name).or_default() += 1;
    }
    let named = found.iter().map(|(stem, relative)| {
        (if uses[stem.as_str()] > 1 { relative } else { stem }.clone(), folder.join(relative))
    });
    Ok(named.collect())
}
