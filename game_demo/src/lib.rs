//! The demo's scenes. Each has a `build` that fills an engine, and runs wherever an engine does.

mod pointer;
pub mod swarm;
mod view;
pub mod world;

/// The most sprites that the flags and keys give. They take 2 GB or more.
pub const MAX_SPRITES: u32 = 16_384_000;
