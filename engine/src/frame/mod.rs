//! The draws of a frame as plain data: all that a backend is told. It names no entity.
//!
//! A frame carries what changed since the frame before. A backend that did not execute that one
//! takes everything again, from the same frame.

mod buffer;
mod draw_list;
mod instance;
mod page_set;
mod quad;
pub(crate) mod runs;
mod shading_bits;
mod stats;

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use glam::{DVec2, Mat2, UVec2, Vec2};

pub(crate) use buffer::{Buffer, BufferId, Contents, Owner, Part, Shared, Source};
pub(crate) use draw_list::{Batch, DrawList};
pub(crate) use instance::{
    Attribute, Attributes, Customized, Instances, Layout, Positioned, Transformed,
};
pub(crate) use page_set::PageSet;
pub(crate) use quad::{Corner, Extra, Quad};
pub use runs::DrawPath;
pub(crate) use shading_bits::ShadingBits;
pub(crate) use stats::Break;
pub use stats::{Breaks, StageTimes, Stats};

use crate::asset::{Assets, BlendState, PageChange, PageId};
use crate::base::math::{Color, PixelRect};
use crate::pack::Packs;
use crate::scene::HALF_MARGIN;

#[derive(Default, shipyard::Unique)]
pub(crate) struct Frame {
    pub id: FrameSerial,
    /// The frame that the changes are from.
    pub previous: FrameSerial,
    pub size: UVec2,
    pub background: Option<Color>,
    pub page_changes: Vec<PageChange>,
    /// The rows of the frame table that changed.
    pub table_changes: Option<Range<u32>>,
    /// Every buffer that a draw may read.
    pub buffers: Vec<Buffer>,
    /// In bytes.
    pub buffer_changes: Vec<Range<usize>>,
    pub passes: Vec<Pass>,
    pub draws: Vec<Draw>,
    pub enlargements: Vec<Enlargement>,
    /// The slots of the materials of full-screen passes.
    pub effects: Vec<u16>,
    /// The frames that the clips of tiles show now.
    pub tile_frames: Vec<u32>,
    /// Counted in the lists above.
    pub stats: Stats,
}

/// Differs between all the frames of all the engines, which may share a backend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FrameSerial(u64);

impl Frame {
    /// Empties the lists, which lets go of the [`Shared`] buffers, and keeps their memory.
    pub fn begin(&mut self) {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        self.previous = std::mem::replace(&mut self.id, FrameSerial(NEXT.fetch_add(1, Relaxed)));
        self.page_changes.clear();
        self.buffers.clear();
        self.buffer_changes.clear();
        self.passes.clear();
        self.draws.clear();
        self.enlargements.clear();
        self.effects.clear();
        self.tile_frames.clear();
        self.stats = Stats::default();
    }

    /// The draw calls that it takes.
    pub fn draw_count(&self) -> usize {
        self.draws.len() + self.enlargements.len() + self.effects.len()
    }
}

/// What a frame borrows from the world. Nothing may have changed since the frame was made.
#[derive(Clone, Copy)]
pub(crate) struct Resources<'a> {
    pub assets: &'a Assets,
    pub packs: &'a Packs,
}

/// What one camera shows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pass {
    /// The page that it draws into in place of the screen, and the size of either.
    pub target: Option<PageId>,
    pub size: UVec2,
    pub clip: PixelRect,
    /// Replaces what is in the clip.
    pub background: Option<Color>,
    /// The place in the world that is shown at the pixel `center`.
    pub eye: Vec2,
    pub center: Vec2,
    /// From world units to pixels: those of its enlargements, if it has any.
    pub to_pixels: Mat2,
    /// Into [`Frame::draws`].
    pub draws: Range<usize>,
    /// Into [`Frame::enlargements`]. If there are any, they make the draws in its place.
    pub enlargements: Range<usize>,
    /// Into [`Frame::effects`].
    pub effects: Range<usize>,
    /// It is the pass of an enlargement, where the default filter is the nearest.
    pub is_small: bool,
}

/// Some draws of a pixel camera. They go into a small picture, which then covers the camera's clip.
#[derive(Clone, Debug)]
pub(crate) struct Enlargement {
    /// Draws the small picture.
    pub pass: Pass,
    /// Where its top left goes, and the side that each of its pixels gets, in pixels of the camera's.
    pub origin: Vec2,
    pub scale: f32,
    pub base: Base,
}

/// What a small picture starts from, and how it then meets what is under it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Base {
    /// What is under it is all of this colour. It starts so too, and replaces that.
    Plain(Color),
    /// All its draws have this blending. It starts as the colour that the blending leaves as it
    /// is, and is blended in the same way, which gives the same as blending each draw.
    Blended(BlendState),
}

impl Base {
    /// The colour to start from, premultiplied.
    pub fn start(self) -> Color {
        match self {
            Self::Plain(color) => color.premultiplied(),
            // Its colour is a factor, and only its alpha covers.
            Self::Blended(BlendState::Multiply) => Color::rgba(255, 255, 255, 0),
            Self::Blended(_) => Color::CLEAR,
        }
    }
}

impl Pass {
    /// Devices disagree on whether an edge through a pixel's middle covers it. So a corner within
    /// this many pixels of [`Self::tie_point`] is moved as far again away from it.
    pub const TIE: f32 = 1.0 / 128.0;

    /// The fraction of a pixel from which a corner counts as past the pixel's middle. In a small
    /// picture it is the one from which a sprite's position rounds up.
    pub fn tie_point(&self) -> f32 {
        0.5 + if self.is_small { -HALF_MARGIN } else { Self::TIE / 2.0 }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Draw {
    pub shading: Shading,
    pub pages: PageSet,
    pub shapes: Shapes,
    /// Of instances or quads.
    pub range: Range<u32>,
    pub tiles: Option<TileDraw>,
}

/// What changes of a chunk of tiles while its buffer does not.
#[derive(Clone, Debug)]
pub(crate) struct TileDraw {
    /// Takes its positions to those from the camera, in place of the pass's eye.
    pub shift: Vec2,
    pub tint: Color,
    /// Where the camera is in its layer, if that has parallax.
    pub parallax_eye: Option<DVec2>,
    /// Into [`Frame::tile_frames`].
    pub frames: Range<usize>,
}

impl TileDraw {
    pub const MAX_CLIPS: usize = 64;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shading {
    pub blend: BlendState,
    /// Some sprite may flash, which takes a longer shader.
    pub flashes: bool,
    /// The slot, or 0.
    pub material: u16,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Shapes {
    Instances(Instances),
    /// Their positions are measured from `origin`.
    Quads {
        owner: Owner,
        origin: Vec2,
    },
}
