//! Writes a site into a folder, replacing and removing only what an earlier build wrote there.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::{Outcome, cannot, check_route};

/// Lists the names that the last build wrote.
const RECORD: &str = ".bowsprite-site";
/// Has their CRC-32s, to tell a file that has been edited since. It is absent while a build is
/// being written, and release 0.1.0 wrote none. The names alone are trusted then.
const CHECKSUMS: &str = ".bowsprite-checksums";
/// Always replaced, even if changed: it is not a source file, and `wasm-opt` rewrites it in place.
const PROGRAM: &str = "game.wasm";
/// Only its presence counts, so one of the user's is left as it is.
pub const NO_JEKYLL: &str = ".nojekyll";

/// Fails if one of the names would replace a file of the user's. Gives the names of the files that
/// are as the last build left them.
pub fn check_room<'a>(
    folder: &Path,
    names: impl IntoIterator<Item = &'a str>,
) -> Outcome<BTreeSet<String>> {
    check_route(folder)?;
    let mut ours: BTreeSet<String> = read_record(&folder.join(RECORD))?;
    let sums: BTreeMap<String, u32> = read_record(&folder.join(CHECKSUMS))?;
    ours.retain(|name| {
        let is_within = Path::new(name).components().all(|it| matches!(it, Component::Normal(_)));
        let is_as_written =
            |&sum: &u32| fs::read(folder.join(name)).is_ok_and(|it| crc32fast::hash(&it) == sum);
        is_within
            && link_on_way(folder, name).is_none()
            && (name == PROGRAM || sums.get(name).is_none_or(is_as_written))
    });
    // By what they resolve to, since a name that has changed its case may be the same file.
    let files: BTreeSet<_> =
        ours.iter().flat_map(|name| folder.join(name).canonicalize()).collect();
    for name in names.into_iter().filter(|name| *name != NO_JEKYLL).chain([RECORD, CHECKSUMS]) {
        if let Some(link) = link_on_way(folder, name) {
            return Err(
                format!("{} is a link, and may lead out of the site", link.display()).into()
            );
        }
        let path = folder.join(name);
        // A file of the user's may also stand where a folder is needed.
        let mut on_way = path.ancestors().take(Path::new(name).iter().count());
        let taken = on_way.find(|it| (*it == path || it.is_file()) && !holds_only(it, &files));
        if let Some(taken) = taken.filter(|_| ![RECORD, CHECKSUMS].contains(&name)) {
            return Err(format!(
                "{} is not from an earlier build, or has been edited: move it, or use another --out",
                taken.display()
            )
            .into());
        }
    }
    Ok(ours)
}

/// `files` are the contents, by their paths in the site.
pub fn write(folder: &Path, files: &BTreeMap<String, Vec<u8>>) -> Outcome {
    let ours = check_room(folder, files.keys().map(String::as_str))?;
    remove(folder, Path::new(CHECKSUMS))?;
    for stale in ours.iter().filter(|name| !files.contains_key(*name)) {
        remove(folder, Path::new(stale))?;
    }
    write_file(&folder.join(RECORD), &serde_json::to_vec(&Vec::from_iter(files.keys()))?)?;
    for (name, contents) in files {
        let path = folder.join(name);
        if name != NO_JEKYLL || path.symlink_metadata().is_err() {
            write_file(&path, contents)?;
        }
    }
    let sums = BTreeMap::from_iter(files.iter().map(|(name, it)| (name, crc32fast::hash(it))));
    write_file(&folder.join(CHECKSUMS), &serde_json::to_vec(&sums)?)
}

fn read_record<T: DeserializeOwned + Default>(path: &Path) -> Outcome<T> {
    if !path.exists() {
        return Ok(T::default());
    }
    let bytes = fs::read(path).map_err(cannot("read", path))?;
    Ok(serde_json::from_slice(&bytes).map_err(|cause| format!("{}: {cause}", path.display()))?)
}

fn link_on_way(site: &Path, name: &str) -> Option<PathBuf> {
    let inner = Path::new(name).ancestors().filter(|part| part.file_name().is_some());
    inner.map(|part| site.join(part)).find(|path| path.is_symlink())
}

/// Whether nothing would be left at `path` once `files` were removed, with the folders they empty.
fn holds_only(path: &Path, files: &BTreeSet<PathBuf>) -> bool {
    match path.symlink_metadata() {
        Err(_) => true,
        Ok(found) if found.is_dir() => {
            let entries: Vec<_> = fs::read_dir(path).into_iter().flatten().flatten().collect();
            !entries.is_empty() && entries.iter().all(|entry| holds_only(&entry.path(), files))
        }
        Ok(found) => found.is_file() && path.canonicalize().is_ok_and(|it| files.contains(&it)),
    }
}

fn write_file(path: &Path, contents: &[u8]) -> Outcome {
    let made = path.parent().map_or(Ok(()), fs::create_dir_all);
    Ok(made.and_then(|()| fs::write(path, contents)).map_err(cannot("write", path))?)
}

/// Removes a file, and the folders that this empties.
fn remove(site: &Path, name: &Path) -> Outcome {
    let path = site.join(name);
    if path.is_file() {
        fs::remove_file(&path).map_err(cannot("remove", &path))?;
    }
    let mut folders = name.ancestors().skip(1).filter(|folder| folder.file_name().is_some());
    _ = folders.try_for_each(|folder| fs::remove_dir(site.join(folder)));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build(folder: &Path, names: &[&str], text: &str) -> Result<(), String> {
        let files = names.iter().map(|name| (name.to_string(), text.into())).collect();
        write(folder, &files).map_err(|error| error.to_string())
    }

    fn text(path: PathBuf) -> Option<String> {
        fs::read_to_string(path).ok()
    }

    #[test]
    fn a_build_replaces_and_removes_its_own_files_with_or_without_their_checksums() {
        for has_checksums in [true, false] {
            let site = tempfile::tempdir().unwrap();
            let site = site.path();
            build(site, &["index.html", "art/a.png", "b", PROGRAM], "old").unwrap();
            fs::write(site.join(PROGRAM), "optimised").unwrap();
            if !has_checksums {
                fs::remove_file(site.join(CHECKSUMS)).unwrap();
            }
            build(site, &["index.html", "art", "b/c.png", PROGRAM], "new").unwrap();
            for name in ["index.html", "art", "b/c.png", PROGRAM] {
                assert_eq!(text(site.join(name)).unwrap(), "new");
            }
        }
    }

    #[test]
    fn a_file_that_was_edited_or_added_is_neither_replaced_nor_removed() {
        let site = tempfile::tempdir().unwrap();
        let site = site.path();
        build(site, &["a", "index.html", "art/a.png"], "old").unwrap();
        let mine = ["index.html", "art/mine.png", "notes", NO_JEKYLL];
        mine.iter().for_each(|name| fs::write(site.join(name), "mine").unwrap());
        for name in ["index.html", "art/mine.png", "art", "notes/a.png"] {
            let said = build(site, &["a", name], "new").unwrap_err();
            assert!(said.contains("is not from an earlier build"), "{said}");
            assert_eq!(text(site.join("a")).unwrap(), "old");
        }
        let said = build(&site.join("missing/.."), &["notes"], "new").unwrap_err();
        assert!(said.contains("does not exist") && !site.join("missing").exists(), "{said}");
        build(site, &["a", NO_JEKYLL], "new").unwrap();
        assert!(mine.iter().all(|name| text(site.join(name)).unwrap() == "mine"));
        assert_eq!(text(site.join("art/a.png")), None);
    }

    #[cfg(unix)]
    #[test]
    fn nothing_is_written_or_removed_through_a_link() {
        let root = tempfile::tempdir().unwrap();
        let (site, source) = (root.path().join("site"), root.path().join("art"));
        build(&site, &["art/a.png"], "source").unwrap();
        fs::rename(site.join("art"), &source).unwrap();
        std::os::unix::fs::symlink(&source, site.join("art")).unwrap();
        assert!(build(&site, &["art/a.png"], "new").unwrap_err().contains("is a link"));
        build(&site, &["index.html"], "new").unwrap();
        assert_eq!(text(source.join("a.png")).unwrap(), "source");
    }
}
