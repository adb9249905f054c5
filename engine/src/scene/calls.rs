//! The calls of one canvas layer, as compact commands in painting order.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::Vec2;

use super::Sprite;
use crate::asset::{AtlasId, FrameBits, Vertex};
use crate::base::math::{Color, Rect};

#[derive(Default)]
pub(crate) struct Calls {
    /// Each is one quad, unless it is a shaped sprite, a circle or a text.
    pub items: Vec<Item>,
    /// Some item is a shaped sprite.
    pub shaped: bool,
    /// Some item is a circle or a text.
    pub deferred: bool,
    pub regions: Vec<[Rect; 2]>,
    pub sprites: Vec<Sprite>,
    pub corners: Vec<[Vertex; 4]>,
    /// (Number of `items` painted before the batch, its range of `instances`).
    pub batches: Vec<(usize, Range<usize>)>,
    pub instances: Vec<Instance>,
}

#[derive(Clone, Copy)]
pub(crate) struct Item {
    pub frame_bits: FrameBits,
    pub atlas: AtlasId,
    pub tint: Color,
    pub geometry: Geometry,
}

/// The indices are into the lists of the [`Calls`], or for a text, of the layer's texts.
#[derive(Clone, Copy)]
pub(crate) enum Geometry {
    Whole(Rect),
    /// The source and the destination.
    Region(u32),
    Sprite(u32),
    Corners(u32),
    /// These two become quads only once they are known to be in view.
    Circle(Vec2, f32),
    Text(u32),
}

#[derive(Clone, Copy)]
pub(crate) struct Instance {
    pub frame_bits: FrameBits,
    pub atlas: AtlasId,
    pub position: Vec2,
    pub rotation: f32,
    pub scale: Vec2,
    pub tint: Color,
}

impl Calls {
    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.instances.is_empty()
    }

    pub fn clear(&mut self) {
        (self.shaped, self.deferred) = (false, false);
        self.items.clear();
        self.regions.clear();
        self.sprites.clear();
        self.corners.clear();
        self.batches.clear();
        self.instances.clear();
    }

    /// Alternating ranges of items and of instances, in painting order.
    pub fn stretches(&self) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        let (mut done, last) = (0, (self.items.len(), 0..0));
        let batches = self.batches.iter().cloned().chain([last]);
        batches.map(move |(before, batch)| (std::mem::replace(&mut done, before)..before, batch))
    }

    /// Batches `instances[start..]` after the current items, extending the last batch if adjacent.
    pub fn end_batch(&mut self, start: usize) {
        let (items, end) = (self.items.len(), self.instances.len());
        match self.batches.last_mut() {
            _ if start == end => {}
            Some((after, batch)) if *after == items => batch.end = end,
            _ => self.batches.push((items, start..end)),
        }
    }

    #[inline]
    pub fn add_sprite(&mut self, sprite: Sprite) {
        let geometry = Geometry::Sprite(append(&mut self.sprites, sprite));
        let Sprite { frame_bits, atlas, tint, .. } = sprite;
        self.shaped |= frame_bits.is_shaped();
        self.items.push(Item { frame_bits, atlas, tint, geometry });
    }

    /// Adds `item`, with this geometry in place of its own.
    #[inline]
    pub fn add_region(&mut self, item: Item, region: [Rect; 2]) {
        let geometry = Geometry::Region(append(&mut self.regions, region));
        self.items.push(Item { geometry, ..item });
    }

    /// As [`Self::add_region`].
    #[inline]
    pub fn add_corners(&mut self, item: Item, corners: [Vertex; 4]) {
        let geometry = Geometry::Corners(append(&mut self.corners, corners));
        self.items.push(Item { geometry, ..item });
    }

    /// As [`Self::add_region`], for a quad in the item's tint.
    #[inline]
    pub fn add_solid(&mut self, item: Item, corners: [Vec2; 4]) {
        let vertex = |position| Vertex { position, uv: Vec2::ZERO, color: item.tint };
        self.add_corners(item, corners.map(vertex));
    }

    /// Adds the quads of a circle.
    pub fn add_circle(&mut self, item: Item, center: Vec2, radius: f32) {
        // Keeps the edge within 0.1 units up to a radius of 5,000. Each quad covers two sides.
        let sides = 2 * ((3.6 * radius.abs().sqrt()).ceil() as usize).clamp(24, 256);
        let rim = |i| center + radius * Vec2::from_angle((i % sides) as f32 * TAU / sides as f32);
        let mut last = rim(0);
        for side in (0..sides).step_by(2) {
            let first = std::mem::replace(&mut last, rim(side + 2));
            self.add_solid(item, [center, first, rim(side + 1), last]);
        }
    }
}

#[inline]
pub(super) fn append<T>(list: &mut Vec<T>, value: T) -> u32 {
    list.push(value);
    list.len() as u32 - 1
}
