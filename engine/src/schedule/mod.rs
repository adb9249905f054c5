//! When a game's systems run: at the start, at a fixed rate, in every step, and in which states.

mod fixed;
mod state;
mod system;

pub(crate) use fixed::Fixed;
pub(crate) use state::Machine;
pub use state::{During, State};
pub use system::System;
pub(crate) use system::{Schedule, failure};
