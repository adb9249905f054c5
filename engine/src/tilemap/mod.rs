//! Tilemaps as data, built in code or read from Tiled and LDtk. `pipeline/tiles/` draws them.
//!
//! A [`Tilemap`] is an ordinary component. It has a list of [`TileKind`]s that only grows, and a
//! cell is one word: a place in that list, and flips. A [`Tile`] also carries its map's serial, and
//! is checked against it before its word is stored.
//!
//! The readers are reached only from `load.rs`, so the linker drops them from a game that loads no
//! map.

mod cells;
mod format;
mod grid;
mod layer;
mod load;
mod map;
mod object;
mod properties;
mod tile;

pub(crate) use cells::{Cells, SIDE};
pub(crate) use grid::{Lattice, Slot};
pub use grid::{Stagger, TileGrid};
pub use layer::{MapGroup, MapLayer};
pub(crate) use map::Serial;
pub use map::Tilemap;
pub use object::{MapObject, ObjectShape};
pub use properties::{Properties, Property};
pub(crate) use tile::{Cell, Pose};
pub use tile::{Tile, TileArt, TileKind};
