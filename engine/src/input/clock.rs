//! A monotonic clock. `Instant` panics on the web, and miniquad's clock there can jump.

use std::time::Duration;

pub(crate) struct Stopwatch(Moment);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Moment::now())
    }

    /// The time since the start or the last lap.
    pub fn lap(&mut self) -> Duration {
        let before = std::mem::replace(&mut self.0, Moment::now());
        self.0.duration_since(before)
    }
}

#[cfg(not(target_arch = "wasm32"))]
use std::time::Instant as Moment;

#[cfg(target_arch = "wasm32")]
#[derive(Clone, Copy)]
struct Moment(f64);

#[cfg(target_arch = "wasm32")]
#[allow(unsafe_code)]
impl Moment {
    fn now() -> Self {
        #[link(wasm_import_module = "env")]
        unsafe extern "C" {
            /// `performance.now()`, in milliseconds.
            safe fn bowsprite_now() -> f64;
        }
        Self(bowsprite_now())
    }

    fn duration_since(self, earlier: Self) -> Duration {
        Duration::from_nanos(((self.0 - earlier.0) * 1e6) as u64)
    }
}
