//! A value that is built by the first query that needs it.

use std::sync::{Mutex, OnceLock, PoisonError};

/// A `OnceLock` that builds each value in the memory of the last.
#[derive(Default)]
pub(super) struct Lazy<T> {
    value: OnceLock<T>,
    spare: Mutex<T>,
}

impl<T: Default> Lazy<T> {
    /// Other threads wait while `build` runs. So it must not use the thread pool, which could hand
    /// its thread a query that waits for it.
    #[inline]
    pub fn get_or_build(&self, build: impl FnOnce(&mut T)) -> &T {
        self.value.get_or_init(|| {
            let mut spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner);
            build(&mut spare);
            std::mem::take(&mut spare)
        })
    }

    pub fn get(&self) -> Option<&T> {
        self.value.get()
    }

    pub fn invalidate(&mut self) {
        if let Some(value) = self.value.take() {
            self.spare = Mutex::new(value);
        }
    }
}
