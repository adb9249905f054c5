//! Reads frames back out of the registry, as a renderer would.

use glam::{IVec2, UVec2};

use super::{Assets, FrameId, Image};
use crate::base::math::Color;

/// The frame upright and at its untrimmed size. The colours are premultiplied.
pub(super) fn shown(assets: &Assets, frame: FrameId) -> Image {
    let record = assets.record(frame).unwrap();
    let widen = |pair: [u16; 2]| UVec2::from(pair.map(u32::from));
    let [width, height] = record.full_size.map(u32::from);
    let pixel = |x, y| {
        let stored = record.to_stored(UVec2::new(x, y).as_vec2() + 0.5).floor().as_ivec2();
        let size = widen(record.stored_size()).as_ivec2();
        if stored.cmplt(IVec2::ZERO).any() || stored.cmpge(size).any() {
            return Color::CLEAR;
        }
        let page = assets.pages.get(record.page).unwrap();
        let at = widen(record.origin) + stored.as_uvec2();
        page.pixels[(at.y * page.size.x + at.x) as usize]
    };
    Image::from_fn(width, height, pixel).unwrap()
}
