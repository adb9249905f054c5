//! Sprites that are more than one quad: nine-slices, tiles and meshes.
//!
//! A [`Figure`] is the geometry of one, and an [`Expansion`] the quads of a layer that has some.
//! A pack with none never comes here.

mod expansion;
mod figure;
mod records;
mod tiles;

pub(super) use expansion::Expansion;
pub(super) use figure::{Figure, Shaped};
