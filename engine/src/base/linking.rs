//! Lets the linker drop a part of the engine that a game never uses.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A static that a part's constructors set, and that guards each call into the part's code.
///
/// In a program that calls none of those constructors nothing writes it, so the optimiser folds it to
/// `false` and the guarded code is dead. That holds only while its address goes nowhere: name the static
/// at each use, pass no reference to it, and keep these methods inlined.
pub(crate) struct LinkFlag(AtomicBool);

impl LinkFlag {
    pub const fn new() -> Self {
        Self(AtomicBool::new(false))
    }

    #[inline(always)]
    pub fn set(&self) {
        // Reading first keeps threads that call this for each sprite from fighting over its cache line.
        if !self.is_set() {
            self.0.store(true, Relaxed);
        }
    }

    #[inline(always)]
    pub fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }
}
