//! What every other folder may use: maths, the error, threads and the host. It knows no sprites.

#[cfg(target_arch = "wasm32")]
pub(crate) mod browser;
pub(crate) mod cpu;
pub(crate) mod error;
pub mod host;
pub(crate) mod interner;
pub(crate) mod linking;
pub(crate) mod math;
pub(crate) mod parallel;
