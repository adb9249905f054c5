//! The engine through its public API. One program, so that it is linked once.

mod anim;
mod bad_input;
mod canvas;
mod costs;
mod faults;
mod laws;
mod packs;
mod random;
mod rig;
mod stages;
mod systems;
