//! Sprites that are more than one quad: nine-slices, tiles and meshes.
//!
//! A [`Figure`](figure::Figure) is the geometry of one. [`Patches`] are its quads for instanced draws,
//! and an [`Expansion`] the vertices of a layer. A pack with no shapes never comes here.

mod expansion;
mod figure;
mod patches;
mod tiles;

pub(crate) use expansion::Expansion;
pub(crate) use figure::Shaped;
pub(crate) use patches::Patches;
