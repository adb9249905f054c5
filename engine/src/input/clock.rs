use std::time::Duration;

use crate::base::host;

pub(crate) struct Stopwatch(Duration);

impl Default for Stopwatch {
    fn default() -> Self {
        Self(host::clock())
    }
}

impl Stopwatch {
    /// The time since the start or the last lap.
    pub fn lap(&mut self) -> Duration {
        let before = std::mem::replace(&mut self.0, host::clock());
        self.0 - before
    }
}
