//! Sounds and the voices that play them, as plain data in the world.
//!
//! Voices run on the steps' clock, so what a game sees is the same with any device or none. A
//! window tells an [`Output`] of the changes after each step, and nothing comes back.

mod decode;
#[cfg(all(not(target_arch = "wasm32"), any(feature = "audio", windows, target_os = "macos")))]
pub(crate) mod mixer;
#[cfg_attr(not(any(target_arch = "wasm32", feature = "audio")), allow(dead_code))]
mod output;
mod samples;
mod sound;
#[cfg(test)]
mod tests;
mod voices;

#[cfg_attr(not(any(target_arch = "wasm32", feature = "audio")), allow(unused_imports))]
pub(crate) use output::Output;
pub(crate) use samples::Samples;
pub use sound::Sound;
pub use voices::{Audio, Voice};
