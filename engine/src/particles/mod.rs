//! Emitters as a game describes them, and their files. `render/particles` runs them.

mod emission;
mod emitter;
mod file;
mod queue;
mod reload;
mod spelling;

pub use emission::{Area, Between, Burst, Emission, Form};
pub use emitter::Emitter;
pub(crate) use emitter::Picture;
pub(crate) use queue::ParticleQueue;
pub use queue::Particles;
pub(crate) use reload::reload_count;
