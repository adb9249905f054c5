//! Warns of what a window's frames leave out, once for each fault however long it lasts.

use std::collections::BTreeSet;

use crate::base::error::Error;
use crate::base::host::warning;

/// The messages so far, less their numbers: a count or a place may differ in every frame.
#[derive(Default)]
pub(super) struct Reported(BTreeSet<String>);

impl Reported {
    /// A game that names ever new things in its faults must not fill the memory with them.
    const MOST: usize = 1024;

    pub fn warn_of(&mut self, omission: &Error) {
        // A context that was lost in mid-frame refuses all shaders and sizes, until it is back.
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
