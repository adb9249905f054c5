//! The drawing calls of the canvas.

use std::f32::consts::TAU;

use glam::Vec2;

use super::{CanvasLayer, Geometry, Instance, Item, Sprite};
use crate::asset::{Blend, FrameBits, FrameId, Vertex, triangles};
use crate::base::error::{Error, same_length};
use crate::base::math::{Color, Rect};

/// A game's own slices, to be drawn [as one instanced batch](Pen::instances).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Instances<'a> {
    frame: FrameId,
    positions: &'a [Vec2],
    frames: Option<&'a [FrameId]>,
    rotations: Option<&'a [f32]>,
    scales: Option<&'a [Vec2]>,
    tints: Option<&'a [Color]>,
}

impl<'a> Instances<'a> {
    /// The frame, with its pivot at each of the positions.
    pub fn new(frame: FrameId, positions: &'a [Vec2]) -> Self {
        Self { frame, positions, frames: None, rotations: None, scales: None, tints: None }
    }

    /// A frame for each, in place of the one for all.
    pub fn frames(self, frames: &'a [FrameId]) -> Self {
        Self { frames: Some(frames), ..self }
    }

    /// Radians clockwise for each.
    pub fn rotations(self, rotations: &'a [f32]) -> Self {
        Self { rotations: Some(rotations), ..self }
    }

    /// A scale for each.
    pub fn scales(self, scales: &'a [Vec2]) -> Self {
        Self { scales: Some(scales), ..self }
    }

    /// A tint for each.
    pub fn tints(self, tints: &'a [Color]) -> Self {
        Self { tints: Some(tints), ..self }
    }
}

/// Draws on one layer of the [`Canvas`](crate::Canvas), in world units, or in points on a
/// [screen layer](crate::Layer::on_screen).
///
/// Neighbouring calls share a draw for as long as they use at most 8 textures between them. A call
/// with a stale handle draws nothing, and the step reports it.
pub struct Pen<'a> {
    pub(crate) layer: &'a mut CanvasLayer,
    /// Only the blend mode is set. Each call adds its own frame index.
    pub(crate) frame_bits: FrameBits,
}

impl<'a> Pen<'a> {
    #[inline]
    pub(super) fn new(layer: &'a mut CanvasLayer) -> Self {
        layer.changed = true;
        Self { layer, frame_bits: FrameBits(0) }
    }

    /// The same pen with another blending.
    #[must_use]
    pub fn blend(self, blend: Blend) -> Self {
        Self { frame_bits: self.frame_bits.with_blend(blend), ..self }
    }

    /// A whole frame, stretched over `to`.
    #[inline]
    pub fn image(&mut self, frame: FrameId, to: Rect, tint: Color) {
        self.layer.items.push(item(self.frame_bits, frame, tint, Geometry::Whole(to)));
    }

    /// [`Pen::image`] for each frame, rectangle and tint.
    ///
    /// # Errors
    /// If the lengths differ. Nothing is drawn then.
    pub fn images(
        &mut self,
        frames: &[FrameId],
        to: &[Rect],
        tints: &[Color],
    ) -> Result<(), Error> {
        same_length(("frames", frames.len()), ("rectangles", to.len()))?;
        same_length(("frames", frames.len()), ("tints", tints.len()))?;
        let calls = frames.iter().zip(to).zip(tints);
        let items = calls
            .map(|((&frame, &to), &tint)| item(self.frame_bits, frame, tint, Geometry::Whole(to)));
        self.layer.items.extend(items);
        Ok(())
    }

    /// The part `from` of a frame, in its pixels, stretched over `to`. What lies outside the frame
    /// is clear.
    #[inline]
    pub fn region(&mut self, frame: FrameId, from: Rect, to: Rect, tint: Color) {
        let geometry = Geometry::Region(append(&mut self.layer.regions, [from, to]));
        self.layer.items.push(item(self.frame_bits, frame, tint, geometry));
    }

    /// [`Pen::region`] for each pair of rectangles and tint.
    ///
    /// # Errors
    /// If the lengths differ. Nothing is drawn then.
    pub fn regions(
        &mut self,
        frame: FrameId,
        from: &[Rect],
        to: &[Rect],
        tints: &[Color],
    ) -> Result<(), Error> {
        same_length(("sources", from.len()), ("destinations", to.len()))?;
        same_length(("sources", from.len()), ("tints", tints.len()))?;
        for ((&from, &to), &tint) in from.iter().zip(to).zip(tints) {
            self.region(frame, from, to, tint);
        }
        Ok(())
    }

    /// A sprite, just as an entity would show it, with its own blending. Its layer and depth do
    /// not count, and its clip does not advance.
    #[inline]
    pub fn sprite(&mut self, sprite: Sprite) {
        let geometry = Geometry::Sprite(append(&mut self.layer.sprites, sprite));
        let Sprite { frame_bits, atlas, tint, .. } = sprite;
        self.layer.shaped |= frame_bits.is_shaped();
        self.layer.items.push(Item { frame_bits, atlas, tint, geometry });
    }

    /// A frame over `to`, with borders that [keep their size](crate::Shape::NineSlice).
    pub fn nine_slice(&mut self, frame: FrameId, to: Rect, tint: Color) {
        self.sprite(self.placed(frame, to, tint).nine_slice(to.size()));
    }

    /// A frame [repeated](crate::Shape::Tiled) over `to`, from its top left.
    pub fn tiled(&mut self, frame: FrameId, to: Rect, tint: Color) {
        self.sprite(self.placed(frame, to, tint).tiled(to.size()));
    }

    /// A filled rectangle.
    #[inline]
    pub fn rect(&mut self, rect: Rect, color: Color) {
        self.image(FrameId::WHITE, rect, color);
    }

    /// A line with square ends that stop at the two places.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, color: Color) {
        let side = (to - from).normalize_or_zero().perp() * width / 2.0;
        self.solid([from - side, to - side, to + side, from + side], color);
    }

    /// A filled circle: a polygon of 48 to 512 sides, more for a greater radius.
    pub fn circle(&mut self, center: Vec2, radius: f32, color: Color) {
        // Keeps the edge within 0.1 units up to a radius of 5,000. Each quad covers two sides.
        let quads = ((3.6 * radius.abs().sqrt()).ceil() as usize).clamp(24, 256);
        let rim = |i: usize| {
            center + radius * Vec2::from_angle((i % (2 * quads)) as f32 * TAU / (2 * quads) as f32)
        };
        for quad in 0..quads {
            self.solid([center, rim(2 * quad), rim(2 * quad + 1), rim(2 * quad + 2)], color);
        }
    }

    /// Triangles, three indices each, that show a frame. [`FrameId::WHITE`] leaves only the
    /// colours of the vertices.
    ///
    /// # Errors
    /// If the indices are not whole triangles, or one is past the vertices. Nothing is drawn then.
    pub fn mesh(
        &mut self,
        frame: FrameId,
        vertices: &[Vertex],
        indices: &[u32],
    ) -> Result<(), Error> {
        for &[a, b, c] in triangles(indices, vertices.len())? {
            self.corners(frame, [a, b, c, c].map(|index| vertices[index as usize]));
        }
        Ok(())
    }

    /// Sprites from slices, with no entities: one upload of 32 bytes each, and one instanced draw.
    ///
    /// # Errors
    /// If the lengths differ. Nothing is drawn then.
    pub fn instances(&mut self, instances: Instances) -> Result<(), Error> {
        let Instances { frame, positions, frames, rotations, scales, tints } = instances;
        let lengths = [
            ("frames", frames.map(<[_]>::len)),
            ("rotations", rotations.map(<[_]>::len)),
            ("scales", scales.map(<[_]>::len)),
            ("tints", tints.map(<[_]>::len)),
        ];
        for (name, length) in lengths {
            same_length(("positions", positions.len()), (name, length.unwrap_or(positions.len())))?;
        }
        let instances = &mut self.layer.instances;
        let start = instances.len();
        instances.extend(positions.iter().enumerate().map(|(i, &position)| {
            let frame = frames.map_or(frame, |frames| frames[i]);
            Instance {
                frame_bits: self.frame_bits.with_frame(frame.index),
                atlas: frame.atlas,
                position,
                rotation: rotations.map_or(0.0, |rotations| rotations[i]),
                scale: scales.map_or(Vec2::ONE, |scales| scales[i]),
                tint: tints.map_or(Color::WHITE, |tints| tints[i]),
            }
        }));
        self.layer.end_batch(start);
        Ok(())
    }

    fn placed(&self, frame: FrameId, to: Rect, tint: Color) -> Sprite {
        Sprite::new(frame).at(to.min).pivot(Vec2::ZERO).tint(tint).blend(self.frame_bits.blend())
    }

    fn solid(&mut self, corners: [Vec2; 4], color: Color) {
        let vertices = corners.map(|position| Vertex { position, uv: Vec2::ZERO, color });
        self.corners(FrameId::WHITE, vertices);
    }

    fn corners(&mut self, frame: FrameId, corners: [Vertex; 4]) {
        let geometry = Geometry::Corners(append(&mut self.layer.corners, corners));
        self.layer.items.push(item(self.frame_bits, frame, Color::WHITE, geometry));
    }
}

#[inline]
fn item(frame_bits: FrameBits, frame: FrameId, tint: Color, geometry: Geometry) -> Item {
    Item { frame_bits: frame_bits.with_frame(frame.index), atlas: frame.atlas, tint, geometry }
}

#[inline]
fn append<T>(list: &mut Vec<T>, value: T) -> u32 {
    list.push(value);
    list.len() as u32 - 1
}

impl std::fmt::Debug for Pen<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Pen").field(&self.layer.layer).finish()
    }
}
