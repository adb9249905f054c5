//! Images, atlases and clips, all on the CPU: none of this needs a window.
//!
//! A game describes an [`Atlas`] and hands it to [`Assets`], which checks it and gives out
//! handles. Every frame of every atlas is one [`FrameRecord`] in one table, which the GPU holds a
//! copy of, so that a sprite names its picture with one word, its [`Look`].
//!
//! Pages are premultiplied. A handle carries the generation of its atlas, and is checked before
//! any record that it points at is used.

mod assets;
mod atlas;
mod clip;
mod handle;
mod image;
mod look;
mod pages;
mod record;
mod table;
mod timeline;

pub use self::image::Image;
pub use assets::Assets;
pub(crate) use assets::Reach;
pub use atlas::{Atlas, Filter, Grid, Region, Turn};
pub use clip::Clip;
pub(crate) use handle::AtlasBits;
pub use handle::{AtlasId, ClipId, FrameId};
pub use look::Blend;
pub(crate) use look::{BlendState, Look};
pub(crate) use pages::{Page, PageChange, PageId};
pub(crate) use record::{FrameRecord, Placement};
pub(crate) use table::FrameTable;
pub(crate) use timeline::{Ticks, Timeline};
