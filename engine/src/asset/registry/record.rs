//! One frame as the GPU reads it, and the geometry that follows from it.
//!
//! `backend/gl/shaders/instanced.vert` does the same arithmetic in the same order.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, UVec2, Vec2};

use crate::asset::atlas::mips::levels_of_part;
use crate::asset::{Filter, FrameBits, PageId, Region, Turn};
use crate::base::math::Rect;

/// Two texels of the frame table. Sizes are in pixels of the page.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FrameRecord {
    /// The top left of the stored pixels in the page.
    pub origin: [u16; 2],
    /// The size of the stored pixels, upright.
    pub size: [u16; 2],
    /// Where they lie in the untrimmed picture.
    pub offset: [i16; 2],
    pub full_size: [u16; 2],
    pub pivot: Vec2,
    /// World units to a pixel.
    pub unit: f32,
    pub page: PageId,
    pub flags: u16,
}

/// Where a sprite puts its frame, apart from its position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    pub frame_bits: FrameBits,
    pub rotation: f32,
    pub scale: Vec2,
    pub pivot: Vec2,
}

impl FrameRecord {
    /// Bits 0 to 3 are the left, top, right and bottom of the stored pixels, set where a clear
    /// border was cut off. Sampling fades out there, as it would into that border, and clamps on
    /// the other sides.
    pub const TRIMMED: u16 = 0b1111;
    pub const NEAREST: u16 = 1 << 4;
    pub const CLOCKWISE: u16 = 1 << 5;
    pub const COUNTER_CLOCKWISE: u16 = 1 << 6;
    /// Bits 8 to 11 are the last mip level that may be sampled.
    pub const LEVELS: u16 = 0xf00;

    /// In pixels. Makes a sample that falls on the line between two pixels pick the same one on
    /// every device, however the frame is stored.
    pub const NEAREST_BIAS: f32 = 0.0013;

    pub const EMPTY: Self = Self { size: [0; 2], ..Self::WHITE };
    pub const WHITE: Self = Self {
        origin: [0; 2],
        size: [1; 2],
        offset: [0; 2],
        full_size: [1; 2],
        pivot: Vec2::splat(0.5),
        unit: 1.0,
        page: PageId::NONE,
        flags: 0,
    };

    /// The region must have been checked.
    pub fn new(region: &Region, page: PageId, filter: Filter) -> Self {
        let (size, offset, full_size) =
            (region.upright_size(), region.trim_offset(), region.full_size());
        let before = offset.cmpgt(glam::IVec2::ZERO);
        let after = (offset + size.as_ivec2()).cmplt(full_size.as_ivec2());
        let upright = (before.bitmask() | after.bitmask() << 2) as u16;
        let (trimmed, turn) = match region.turn {
            None => (upright, 0),
            Some(Turn::Clockwise) => (upright << 1 | upright >> 3, Self::CLOCKWISE),
            Some(Turn::CounterClockwise) => (upright >> 1 | upright << 3, Self::COUNTER_CLOCKWISE),
        };
        let nearest = if filter == Filter::Nearest { Self::NEAREST } else { 0 };
        let narrow = |pair: UVec2| [pair.x as u16, pair.y as u16];
        Self {
            origin: narrow(region.area.origin()),
            size: narrow(size),
            offset: [offset.x as i16, offset.y as i16],
            full_size: narrow(full_size),
            pivot: region.pivot,
            unit: region.density.recip(),
            page,
            flags: trimmed & Self::TRIMMED | turn | nearest,
        }
    }

    #[inline]
    pub fn has(&self, flags: u16) -> bool {
        self.flags & flags != 0
    }

    #[inline]
    pub fn levels_in(flags: u16) -> u32 {
        u32::from(flags & Self::LEVELS) >> 8
    }

    pub fn with_levels(self, levels: u32) -> Self {
        Self { flags: self.flags & !Self::LEVELS | (levels as u16) << 8, ..self }
    }

    /// The untrimmed size in pixels.
    #[inline]
    pub fn full_size(&self) -> Vec2 {
        widen(self.full_size)
    }

    /// Whether a sprite covers the same part of the world with either frame.
    #[inline]
    pub fn has_box_of(&self, other: &Self) -> bool {
        let form = |of: &Self| (of.size, of.offset, of.full_size, of.pivot, of.unit);
        form(self) == form(other)
    }

    /// The size of the pixels as they lie in the page.
    #[inline]
    pub fn stored_size(&self) -> [u16; 2] {
        let [width, height] = self.size;
        if self.has(Self::CLOCKWISE | Self::COUNTER_CLOCKWISE) {
            [height, width]
        } else {
            self.size
        }
    }

    /// The part of the untrimmed picture that a quad must cover, in pixels. With a linear filter
    /// the picture fades out over half a pixel of the border that was cut off. A whole pixel is
    /// covered, so that the quad of a sprite on whole pixels lies on whole pixels too.
    /// With mipmaps it is half a pixel of the last level.
    #[inline]
    pub fn covered(&self) -> Rect {
        let min = widen(self.offset);
        let max = min + widen(self.size);
        if !self.has(Self::TRIMMED) || self.has(Self::NEAREST) || self.size.contains(&0) {
            return Rect { min, max };
        }
        let margin = (1 << Self::levels_in(self.flags).saturating_sub(1)) as f32;
        Rect {
            min: (min - margin).max(min.min(Vec2::ZERO)),
            max: (max + margin).min(max.max(self.full_size())),
        }
    }

    /// Takes a point of the untrimmed picture to pixels from [`Self::origin`].
    #[inline]
    pub fn to_stored(self, point: Vec2) -> Vec2 {
        let bias = if self.has(Self::NEAREST) { Self::NEAREST_BIAS } else { 0.0 };
        let (upright, size) = (point - widen(self.offset) + bias, widen(self.size));
        if self.has(Self::CLOCKWISE) {
            Vec2::new(size.y - upright.y, upright.x)
        } else if self.has(Self::COUNTER_CLOCKWISE) {
            Vec2::new(upright.y, size.x - upright.x)
        } else {
            upright
        }
    }

    /// The same picture, with only the pixels that `area` touches left to be sampled.
    pub fn cropped(&self, area: Rect) -> Self {
        let area = Rect::around([area.min, area.max]);
        let (offset, size) = (widen(self.offset), widen(self.size));
        let min = (area.min.floor() - offset).max(Vec2::ZERO);
        let max = (area.max.ceil() - offset).min(size);
        if !min.cmplt(max).all() {
            return Self::EMPTY;
        }
        let (before, after) = (min.as_u16vec2(), (size - max).as_u16vec2());
        let mut cut = [before.x, before.y, after.x, after.y];
        let whole = [area.min.floor().cmplt(offset), area.max.ceil().cmpgt(offset + size)];
        let mut fades = [whole[0].x, whole[0].y, whole[1].x, whole[1].y];
        if self.has(Self::CLOCKWISE | Self::COUNTER_CLOCKWISE) {
            let turns = if self.has(Self::CLOCKWISE) { 1 } else { 3 };
            cut.rotate_right(turns);
            fades.rotate_right(turns);
        }
        let fades = (0..4).fold(!Self::TRIMMED, |bits, side| bits | u16::from(fades[side]) << side);
        let part = Self {
            origin: [self.origin[0] + cut[0], self.origin[1] + cut[1]],
            size: (max - min).as_u16vec2().to_array(),
            offset: (offset + min).as_i16vec2().to_array(),
            flags: self.flags & fades,
            ..*self
        };
        let [start, size, whole] = [[cut[0], cut[1]], part.stored_size(), self.stored_size()]
            .map(|pair| UVec2::from(pair.map(u32::from)));
        part.with_levels(levels_of_part(Self::levels_in(self.flags), start, size, whole))
    }

    /// The corners of [`Self::covered`], in world units from the sprite's position.
    #[inline]
    pub fn corners(&self, placement: Placement) -> [Vec2; 4] {
        let Placement { frame_bits, rotation, scale, pivot } = placement;
        let full_size = self.full_size();
        let pivot =
            if frame_bits.has(FrameBits::OWN_PIVOT) { pivot } else { self.pivot } * full_size;
        let sign = |flag| if frame_bits.has(flag) { -1.0 } else { 1.0 };
        let stretch =
            if frame_bits.has(FrameBits::SIZED) { scale / full_size } else { scale * self.unit }
                * Vec2::new(sign(FrameBits::FLIP_X), sign(FrameBits::FLIP_Y));
        let corners = self.covered().corners().map(|corner| (corner - pivot) * stretch);
        if rotation == 0.0 {
            return corners;
        }
        let turn = Self::turn(rotation);
        corners.map(|corner| turn.rotate(corner))
    }

    /// The cosine and the sine. A quarter turn is exact, so that a turned tile meets its neighbours.
    #[inline]
    pub fn turn(rotation: f32) -> Vec2 {
        if rotation == std::f32::consts::FRAC_PI_2 { Vec2::Y } else { Vec2::from_angle(rotation) }
    }

    /// The upright box around a sprite that shows the frame.
    #[inline]
    pub fn bounds_at(&self, position: Vec2, placement: Placement) -> Rect {
        Rect::around(self.corners(placement).map(|corner| position + corner))
    }

    /// The upright box around the frame once `transform` has placed its pivot.
    pub fn bounds(&self, transform: Affine2) -> Rect {
        let plain = Placement {
            frame_bits: FrameBits(0),
            rotation: 0.0,
            scale: Vec2::ONE,
            pivot: Vec2::ZERO,
        };
        Rect::around(self.corners(plain).map(|corner| transform.transform_point2(corner)))
    }
}

#[inline]
fn widen<T: Into<f32>>(pair: [T; 2]) -> Vec2 {
    Vec2::from_array(pair.map(Into::into))
}
