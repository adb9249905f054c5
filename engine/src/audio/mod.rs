//! Sounds and the voices that play them, as plain data in the world.
//!
//! Voices run on the steps' clock, so what a game sees is the same with any device or none. A
//! window tells an [`Output`] of the changes after each step, and nothing comes back.

mod decode;
#[cfg(all(not(target_arch = "wasm32"), any(feature = "audio", windows, target_os = "macos")))]
pub(crate) mod mixer;
#[cfg_attr(not(any(target_arch = "wasm32", feature = "audio")), allow(dead_code))]
mod output;
mod sound;
#[cfg(test)]
mod tests;
mod voices;

pub(crate) use decode::Samples;
#[cfg_attr(not(any(target_arch = "wasm32", feature = "audio")), allow(unused_imports))]
pub(crate) use output::Output;
pub use sound::Sound;
pub use voices::{Audio, Voice};
