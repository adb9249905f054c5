//! A frame as a sheet states it, which may reach past its page or lie between pixels.

use glam::{DVec2, IVec2, UVec2};

use crate::asset::{Image, Region, Turn};
use crate::base::error::Error;
use crate::base::math::{Color, PixelRect};

pub(super) struct StatedFrame {
    /// The top left of the stored pixels, which may be negative.
    pub origin: IVec2,
    /// Its area has the stored size, and starts at (0, 0).
    pub region: Region,
    /// Whether the sheet gave a fraction of a pixel or a negative size.
    pub is_rounded: bool,
    /// Why its entry could not be read. It is blank then.
    pub fault: Option<Error>,
}

/// How much of a frame its page has.
#[derive(Clone, Copy)]
pub(super) enum Coverage {
    Whole,
    Part,
    Nothing,
}

impl StatedFrame {
    /// `size` is that of the pixels as they are stored.
    pub fn new(name: String, origin: DVec2, size: DVec2) -> Self {
        let (corner, sides) = (origin.round().as_ivec2(), size.round().as_uvec2());
        Self {
            origin: corner,
            region: Region::new(name, PixelRect::whole(sides)),
            is_rounded: origin != origin.round() || size != sides.as_dvec2(),
            fault: None,
        }
    }

    pub fn unreadable(name: String, fault: Error) -> Self {
        Self { fault: Some(fault), ..Self::new(name, DVec2::ZERO, DVec2::ZERO) }
    }

    /// The frame with only the pixels that a page of this size has. It keeps its untrimmed size, as
    /// if the rest were a clear border. Exporters write a blank frame as 0x0, and that becomes 1x1.
    pub fn cropped(self, page: UVec2) -> (Region, Coverage) {
        let Self { origin, mut region, .. } = self;
        let (offset, full) = (region.trim_offset(), region.full_size().max(UVec2::ONE));
        let (first, stated) = (origin.as_i64vec2(), region.area.size());
        let end = first + stated.as_i64vec2();
        let [min, max] = [first, end].map(|at| at.clamp(Default::default(), page.as_i64vec2()));
        let size = (max - min).as_uvec2();
        if size.min_element() == 0 {
            region.area = PixelRect::default();
            let is_blank = stated.min_element() == 0;
            let coverage = if is_blank { Coverage::Whole } else { Coverage::Nothing };
            return (region.trimmed(IVec2::ZERO, full), coverage);
        }
        let (before, after) = ((min - first).as_ivec2(), (end - max).as_ivec2());
        let cut_off = match region.turn {
            None => before,
            Some(Turn::Clockwise) => IVec2::new(before.y, after.x),
            Some(Turn::CounterClockwise) => IVec2::new(after.y, before.x),
        };
        region.area = PixelRect::new(min.x as u32, min.y as u32, size.x, size.y);
        let coverage = if size == stated { Coverage::Whole } else { Coverage::Part };
        (region.placed(offset.saturating_add(cut_off), full), coverage)
    }
}

/// A checked frame as a picture of its own: upright, and with the border that was trimmed.
pub(super) fn picture(page: &Image, region: &Region) -> Result<Image, Error> {
    let (offset, size, stored) = (region.trim_offset(), region.full_size(), region.area.size());
    Image::from_fn(size.x, size.y, |x, y| {
        let at = UVec2::new(x, y).wrapping_sub(offset.as_uvec2());
        if at.cmpge(region.upright_size()).any() {
            return Color::CLEAR;
        }
        let (x, y) = match region.turn {
            None => (at.x, at.y),
            Some(Turn::Clockwise) => (stored.x - 1 - at.y, at.x),
            Some(Turn::CounterClockwise) => (at.y, stored.y - 1 - at.x),
        };
        page.get(region.area.x + x, region.area.y + y).unwrap_or(Color::CLEAR)
    })
}
