//! Logs a warning for each error that leaves something out of a frame, once per distinct error.

use std::collections::BTreeSet;

use crate::base::error::Error;
use crate::base::host::warning;

/// The messages seen so far, with numbers stripped, since those may differ in every frame.
#[derive(Default)]
pub(super) struct Reported(BTreeSet<String>);

impl Reported {
    /// Bounds the memory if a game keeps producing errors with new names in them.
    const MOST: usize = 1024;

    pub fn warn_of(&mut self, omission: &Error) {
        // A lost context fails every shader and size check until it is restored. Ignore those.
        #[cfg(target_arch = "wasm32")]
        if crate::base::browser::bowsprite_is_context_lost() {
            return;
        }
        if self.is_new(omission.message()) {
            warning!("{}", omission.message());
        }
    }

    fn is_new(&mut self, message: &str) -> bool {
        let words = message.replace(|c: char| c.is_ascii_digit() || c == '.' || c == '-', "");
        self.0.len() < Self::MOST && self.0.insert(words)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_fault_is_new_once_whatever_its_numbers() {
        let mut reported = super::Reported::default();
        let messages = ["a zoom of 1.5", "a zoom of -20", "3 sprites", "a zoom of 7", "40 sprites"];
        assert_eq!(messages.map(|it| reported.is_new(it)), [true, false, true, false, false]);
    }
}
