//! Writes the quads of a canvas's calls.
//!
//! Most calls stretch a whole frame over a rectangle, and name few frames. So the quad of each
//! frame is made once, as a template, and copied with only its places and colours changed.

use bytemuck::Zeroable;
use glam::Vec2;

use crate::asset::{Assets, AtlasId, BlendState, FrameBits, FrameRecord};
use crate::base::cpu::Streamer;
use crate::base::math::Rect;
use crate::frame::{Corner, PageSet, Quad, ShadingBits};
use crate::scene::{Calls, Geometry, Item};

/// Aggregates over a range of canvas calls.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    /// The number of calls that name a removed atlas.
    pub stale: usize,
    /// `None` if there are more targets than one draw can bind.
    pages: Option<PageSet>,
    /// A bit for each [`BlendState`].
    blends: u8,
}

impl Tally {
    pub const NONE: Self = Self { stale: 0, pages: Some(PageSet::EMPTY), blends: 0 };

    pub fn union(self, other: Self) -> Self {
        let pages = self.pages.zip(other.pages).and_then(|(a, b)| a.union(b));
        Self { stale: self.stale + other.stale, pages, blends: self.blends | other.blends }
    }

    /// The pages and blend state, if all the calls can share one draw.
    pub fn shared(self) -> Option<(PageSet, BlendState)> {
        let states = [BlendState::Over, BlendState::Multiply, BlendState::Screen];
        self.pages.zip(states.into_iter().find(|&state| self.blends == 1 << state as u8))
    }
}

#[derive(Clone, Copy)]
struct Template {
    of: (FrameBits, AtlasId),
    /// `None` if the frame does not fill its rectangle.
    quad: Option<Quad>,
}

/// With `streaming`, uses non-temporal stores, since the quads would only evict the cache.
#[inline(always)]
pub(super) fn write_quads(
    (items, quads): (&[Item], &mut [Quad]),
    calls: &Calls,
    assets: &Assets,
    origin: Vec2,
    streaming: bool,
) -> Tally {
    let (mut tally, mut templates) = (Tally::NONE, [None::<Template>; 32]);
    let mut out = Streamer::new(quads, streaming);
    for item in items {
        let (of, record) = ((item.frame_bits, item.atlas), assets.table.of(item.frame_bits));
        let template = &mut templates[(item.frame_bits.0.wrapping_mul(0x9e37_79b9) >> 27) as usize];
        if template.as_ref().is_none_or(|template| template.of != of) {
            if assets.group(item.atlas).is_none() {
                tally.stale += 1;
                out.push(Quad::zeroed());
                continue;
            }
            if item.frame_bits.is_drawn() {
                tally.pages = tally.pages.and_then(|pages| pages.with(&[record.page]));
                tally.blends |= 1 << item.frame_bits.blend().state() as u8;
            }
            let fills = !record.has(FrameRecord::TRIMMED)
                && !record.size.contains(&0)
                && item.frame_bits.is_drawn();
            let points = Rect { min: Vec2::ZERO, max: record.full_size() }.corners();
            let quad =
                fills.then(|| Quad::new(record, item.frame_bits, points, points, [item.tint; 4]));
            *template = Some(Template { of, quad });
        }
        out.push(match (item.geometry, &*template) {
            (Geometry::Whole(to), Some(Template { quad: Some(Quad(corners)), .. }))
                if to.size().is_finite() =>
            {
                let places = Rect { min: to.min - origin, max: to.max - origin }.corners();
                let corner =
                    |i: usize| Corner { position: places[i], color: item.tint, ..corners[i] };
                Quad([corner(0), corner(1), corner(2), corner(3)])
            }
            _ => quad_of(item, record, calls, origin),
        });
    }
    tally
}

#[inline]
fn quad_of(item: &Item, record: &FrameRecord, calls: &Calls, origin: Vec2) -> Quad {
    let Item { frame_bits, tint, .. } = *item;
    match item.geometry {
        Geometry::Whole(to) => {
            stretched(record, item, Rect { min: Vec2::ZERO, max: record.full_size() }, to, origin)
        }
        Geometry::Region(index) => {
            let [from, to] = calls.regions[index as usize];
            let record = record.cropped(from);
            // A source that runs backwards mirrors the picture.
            let (source, covered) = (Rect::around([from.min, from.max]), record.covered());
            let seen = Rect { min: covered.min.max(source.min), max: covered.max.min(source.max) };
            if seen.min.cmplt(seen.max).all() {
                part(&record, item, seen, (from, to), origin)
            } else {
                Quad::zeroed()
            }
        }
        Geometry::Sprite(index) => {
            let sprite = &calls.sprites[index as usize];
            let place = sprite.position - origin;
            let positions = record.corners(sprite.placement()).map(|corner| place + corner);
            Quad::new(record, frame_bits, positions, record.covered().corners(), [tint; 4])
                .flashed(ShadingBits::of_sprite(sprite).flash())
        }
        Geometry::Corners(index) => {
            let corners = &calls.corners[index as usize];
            let positions = corners.map(|corner| corner.position - origin);
            let points = corners.map(|corner| corner.uv * record.full_size());
            Quad::new(record, frame_bits, positions, points, corners.map(|corner| corner.color))
        }
        // Culling has replaced these.
        Geometry::Circle(..) | Geometry::Text(_) => Quad::zeroed(),
    }
}

#[inline(always)]
fn stretched(record: &FrameRecord, item: &Item, from: Rect, to: Rect, origin: Vec2) -> Quad {
    if record.has(FrameRecord::TRIMMED) {
        return part(record, item, record.covered(), (from, to), origin);
    }
    let to = Rect { min: to.min - origin, max: to.max - origin };
    Quad::new(record, item.frame_bits, to.corners(), from.corners(), [item.tint; 4])
}

/// The part `seen` of a picture whose part `from` is stretched over `to`.
fn part(
    record: &FrameRecord,
    item: &Item,
    seen: Rect,
    (from, to): (Rect, Rect),
    origin: Vec2,
) -> Quad {
    // Lerp as `a * (1 - t) + b * t`: exact at both ends, so adjacent quads leave no crack.
    let place = |point: Vec2| {
        let along = (point - from.min) / from.size();
        (to.min - origin) * (1.0 - along) + (to.max - origin) * along
    };
    Quad::new(record, item.frame_bits, seen.corners().map(place), seen.corners(), [item.tint; 4])
}
