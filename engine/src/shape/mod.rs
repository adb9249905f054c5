//! Sprites that are more than one quad: nine-slices, tiles and meshes.
//!
//! A [`Figure`](figure::Figure) is the geometry of one, and an [`Expansion`] the quads of a layer that has some.
//! A pack with none never comes here.

mod expansion;
mod figure;
mod tiles;

pub(crate) use expansion::Expansion;
pub(crate) use figure::Shaped;
