//! The quads of shapes in their sprites' own space, cached for the GPU to read by index.
//!
//! Each such quad, a [`Patch`], is drawn as an instance beside the plain sprites, which gives it the
//! sprite's position, rotation, tint and shading. So a shape that moves makes no new quads, and
//! shapes that are alike share theirs.

use std::ops::Range;

use glam::Vec2;

use super::GEOMETRY;
use super::figure::{Figure, Shaped};
use super::tiles::Tiles;
use crate::asset::{Assets, FrameBits, Placement};
use crate::base::interner::Interner;
use crate::base::math::Color;
use crate::frame::{Contents, Patch, Shared};
use crate::scene::fields::*;
use crate::scene::{Placed, Shape};

/// A shape of more quads is drawn as vertices, where its tiles can be culled.
const MAX_PER_SHAPE: f64 = 1024.0;
/// These fit 2048 rows of 2048 texels, which every GPU takes.
const MAX_PATCHES: usize = 1 << 19;

#[derive(Default)]
pub(crate) struct Patches {
    /// The first is unused, since frame 0 is the empty one.
    quads: Shared<Patch>,
    /// All that a shape's quads depend on, and by the same index, where they are.
    keys: Vec<[u32; 9]>,
    spans: Vec<Option<Span>>,
    interner: Interner,
    /// The quads from here on have not been uploaded.
    first_new: usize,
}

/// The patches of one shape.
#[derive(Clone)]
pub(crate) struct Span {
    pub indices: Range<u32>,
    /// Bounds it around the sprite's position.
    pub radius: f32,
}

impl Patches {
    /// Whether it is nearly full, or holds far more than the `used` patches that a frame needs.
    pub fn is_overgrown(&self, used: usize) -> bool {
        self.quads.len().max(self.keys.len()) > (4 * used + 1024).min(MAX_PATCHES * 3 / 4)
    }

    pub fn clear(&mut self) {
        self.quads.edit().clear();
        self.keys.clear();
        self.spans.clear();
        self.interner.reset(self.interner.capacity());
        self.first_new = 0;
    }

    /// The patches of a shaped row, or `None` if it has to be drawn as vertices.
    #[inline]
    pub fn of_row(
        &mut self,
        placed: Placed,
        (row, frame_bits): (usize, FrameBits),
        assets: &Assets,
    ) -> Option<Span> {
        let pack = placed.pack;
        let [x, y, u, v] = bytemuck::cast([placed.scales()[row], pack.cell(PIVOT, row)]);
        let [a, b, c, d] = pack.cell(SHAPE, row);
        let key = [frame_bits.0, x, y, u, v, a, b, c, d];
        let index = self.interner.intern_growing(&mut self.keys, &key);
        if index == self.spans.len() {
            let span = GEOMETRY
                .get()
                .and_then(|it| (it.patches)(self, Shaped::of_row(placed, row), assets));
            self.spans.push(span);
        }
        self.spans[index].clone()
    }

    pub(super) fn add(&mut self, sprite: Shaped, assets: &Assets) -> Option<Span> {
        let placement = Placement { rotation: 0.0, ..sprite.placement };
        let bare =
            Shaped { position: Vec2::ZERO, placement, tint: Color::WHITE, flash: 0, ..sprite };
        let (figure, quads) = (Figure::new(bare, assets, Vec2::ZERO), self.quads.edit());
        let first = quads.len().max(1);
        let fits = |count: f64| count <= MAX_PER_SHAPE && first + count as usize <= MAX_PATCHES;
        quads.resize(first, bytemuck::Zeroable::zeroed());
        let add = |quad| quads.push(Patch::new(quad, placement.frame_bits.frame()));
        match sprite.shape {
            _ if !figure.is_drawn() => {}
            Shape::NineSlice { scale } if fits(9.0) => figure.nine_slices(scale).for_each(add),
            Shape::Tiled { scale, offset } => {
                let tiles =
                    Some(Tiles::new(&figure, scale, offset)).filter(|it| fits(it.all.count()))?;
                tiles.all.iter().filter_map(|tile| tiles.quad(tile)).for_each(add);
            }
            _ => figure
                .triangles(figure.mesh.filter(|it| fits(it.quads.len() as f64))?)
                .for_each(add),
        }
        Some(Span { indices: first as u32..quads.len() as u32, radius: bare.radius(assets) })
    }

    /// The bits of the sprite that an instance is of, whether or not it is a patch.
    #[inline]
    pub fn sprite_of(&self, instance: FrameBits) -> FrameBits {
        if instance.is_shaped() {
            return instance.with_frame(self.quads[instance.frame() as usize].frame);
        }
        instance
    }

    /// The quads, and the bytes that are new since the last call, unless there are none.
    pub fn take_contents(&mut self) -> Option<(Contents, Range<usize>)> {
        let [start, end] =
            [std::mem::replace(&mut self.first_new, self.quads.len()), self.quads.len()];
        (end > 1).then(|| (self.quads.all(), start * size_of::<Patch>()..end * size_of::<Patch>()))
    }
}
