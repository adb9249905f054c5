//! Names whose accents are spelled in either of Unicode's two ways.
//!
//! `é` is one code point as people type it (NFC), and `e` with a combining accent as macOS may
//! save it (NFD). Linux, Windows and the web take those for two names.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::Entry;

/// The name in NFC.
pub(crate) fn composed(name: &str) -> String {
    name.nfc().collect()
}

/// The name unchanged, in NFC and in NFD. The last two are computed lazily.
pub(crate) fn spellings(name: &str) -> impl Iterator<Item = String> {
    let forms: [fn(&str) -> String; 3] = [str::to_owned, composed, |name| name.nfd().collect()];
    forms.into_iter().map(move |form| form(name))
}

/// Equal for names that differ only in letter case or in the spelling of their accents.
pub(crate) fn folded(name: &str) -> String {
    composed(&name.to_lowercase())
}

/// Gives each part of `path` the spelling that its folder has for it. A part that `exists` as it is,
/// or in no spelling, stays.
pub(super) fn respelled(
    path: &Path,
    exists: impl Fn(&Path) -> bool,
    list: impl Fn(&Path) -> Vec<Entry>,
) -> PathBuf {
    if path.as_os_str().is_ascii() {
        return path.to_owned();
    }
    path.iter().fold(PathBuf::new(), |folder, part| {
        let exact = folder.join(part);
        let Some(name) = part.to_str().filter(|name| !name.is_ascii() && !exists(&exact)) else {
            return exact;
        };
        let stored = list(&folder).into_iter().find(|entry| entry.name.nfc().eq(name.nfc()));
        stored.map_or(exact, |entry| folder.join(entry.name))
    })
}
