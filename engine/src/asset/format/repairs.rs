//! The warnings for the bad entries of a file that loads all the same.

use std::fmt::Display;
use std::path::Path;

use crate::base::host::warning;

/// What a reader left out or changed. A file may have a million bad entries, so only the first few
/// are spelled out.
#[derive(Default)]
pub(crate) struct Repairs {
    first: Vec<String>,
    others: usize,
}

impl Repairs {
    const MAX_LISTED: usize = 8;

    /// `what` gives the place, the cause and what was done.
    pub fn note(&mut self, what: impl Display) {
        if self.first.len() < Self::MAX_LISTED {
            self.first.push(what.to_string());
        } else {
            self.others += 1;
        }
    }

    /// Warns of them. Call it only once the file has loaded.
    pub fn report(self, file: &Path) {
        let (file, others) = (file.display(), self.others);
        self.first.iter().for_each(|what| warning!("{file}: {what}"));
        if others > 0 {
            warning!("{file}: further entries that are left out or changed: {others}");
        }
    }
}
