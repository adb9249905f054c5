//! Images, atlases, clips, meshes, materials and fonts, all on the CPU: none of this needs a window.
//!
//! A game describes an [`Atlas`] and hands it to [`Assets`], which checks it and gives out
//! handles. Every frame of every atlas is one [`FrameRecord`] in one table, which the GPU holds a
//! copy of, so that a sprite names its picture with one word, its [`FrameBits`].
//!
//! Pages are premultiplied. A handle carries the generation of its atlas, and is checked before
//! any record that it points at is used.
//!
//! Sheet readers are reached only from `load.rs`, so the linker drops them from a game that loads
//! no sheet.

mod assets;
mod atlas;
mod clip;
#[cfg(test)]
mod corpus;
mod decode;
mod download;
pub(crate) mod files;
mod font;
pub(crate) mod format;
mod frame_bits;
mod grid;
mod group;
mod handle;
mod held_atlases;
mod image;
mod load;
mod material;
mod mesh;
mod mips;
mod names;
mod packer;
mod pages;
mod record;
mod region;
mod reload;
mod shared;
mod slice;
mod table;
mod target;
#[cfg(test)]
mod testing;
mod timeline;
mod timelines;

pub use self::image::Image;
pub use assets::Assets;
pub use atlas::{Atlas, AtlasPage, Filter};
pub use clip::{Clip, NamedClip};
pub use download::Download;
pub use font::FontId;
pub(crate) use font::{Face, Font, Fonts, Glyph, Metrics, Raster, Strokes};
pub use frame_bits::Blend;
pub(crate) use frame_bits::{BlendState, FrameBits};
pub use grid::Grid;
pub(crate) use group::Reach;
pub(crate) use handle::AtlasBits;
pub use handle::{AtlasId, ClipId, FrameId, MeshId};
pub(crate) use held_atlases::AtlasHolder;
pub use material::{Material, MaterialId, Uniform};
pub(crate) use mesh::triangles;
pub use mesh::{Mesh, Vertex};
pub(crate) use mips::Patch;
pub(crate) use names::suggestion;
pub use packer::Packer;
pub(crate) use pages::{Page, PageChange, PageId, Pages};
pub(crate) use record::{FrameRecord, Placement};
pub use region::{Borders, Region, Turn};
pub use slice::{Slice, SliceKey};
pub(crate) use table::FrameTable;
pub use target::Target;
pub(crate) use timeline::{Ticks, Timeline};
