//! When a game's systems run: at the start, at a fixed rate, in every step, and in which states.
//!
//! Systems run in the order of adding, and the first failure stops the rest of that step's. During
//! fixed steps the world holds their own `Input`, `ClipEvents` and `Time`, and afterwards the frame's.

mod fixed;
mod hooks;
mod ownership;
mod relink;
mod stages;
mod state;
mod step;
mod system;
mod upkeep;

pub(crate) use fixed::Fixed;
pub use hooks::HookPoint;
pub(crate) use stages::{Stages, add_uniques};
pub(crate) use state::StateMachine;
pub use state::{During, State};
pub use system::System;
pub(crate) use system::{Schedule, failure};
pub(crate) use upkeep::Upkeep;
