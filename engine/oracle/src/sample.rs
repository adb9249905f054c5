//! What a stamp shows at a point of its own space.

use bowsprite::Vertex;
use bowsprite::glam::{DMat2, DVec2, DVec4};
use bowsprite::prelude::*;

use crate::Art;
use crate::compare::premultiplied;

/// A point of the art.
#[derive(Clone, Copy)]
pub struct Spot {
    /// Differs across a hard edge.
    pub piece: DVec2,
    /// In pixels.
    at: DVec2,
    /// The pixels that may be read.
    within: [DVec2; 2],
    pub color: DVec4,
}

impl Spot {
    fn new(art: &Art, at: DVec2) -> Self {
        let within = [DVec2::ZERO, art.image.size().as_dvec2()];
        Self { piece: DVec2::ZERO, at, within, color: DVec4::ONE }
    }

    /// `at` is from the top left of a sprite of `size`.
    pub fn in_box(art: &Art, shape: Shape, size: DVec2, at: DVec2) -> Option<Self> {
        if at.cmplt(DVec2::ZERO).any() || at.cmpge(size).any() {
            return None;
        }
        let pixels = art.image.size().as_dvec2();
        Some(match shape {
            Shape::Tiled { scale, offset } => {
                let tiles = (at - offset.as_dvec2()) / (pixels * scale.as_dvec2());
                Self { piece: tiles.floor(), ..Self::new(art, tiles.fract_gl() * pixels) }
            }
            Shape::NineSlice { scale } => {
                let (b, scale) = (art.borders, scale.into());
                let x = slice(at.x, size.x, pixels.x, [b.left, b.right], scale);
                let y = slice(at.y, size.y, pixels.y, [b.top, b.bottom], scale);
                let [at, first, end] = [0, 1, 2].map(|i| DVec2::new(x[i], y[i]));
                Self { piece: first + end, within: [first, end], ..Self::new(art, at) }
            }
            _ => Self::new(art, at / size * pixels),
        })
    }

    pub fn in_triangle(art: &Art, corners: [Vertex; 3], at: DVec2) -> Option<Self> {
        let [a, b, c] = corners.map(|corner| corner.position.as_dvec2());
        let along = DMat2::from_cols(b - a, c - a).inverse() * (at - a);
        let weights = [1.0 - along.x - along.y, along.x, along.y];
        let weighted = || corners.iter().zip(weights);
        let uv: DVec2 = weighted().map(|(corner, weight)| corner.uv.as_dvec2() * weight).sum();
        let color = weighted().map(|(corner, weight)| premultiplied(corner.color) * weight).sum();
        let spot = Self { color, ..Self::new(art, uv * art.image.size().as_dvec2()) };
        weights.iter().all(|&weight| weight >= 0.0).then_some(spot)
    }

    /// `step` is the pixels of the art to one of the screen. Mipmaps go down to 1/16.
    pub fn texel(self, art: &Art, step: f64) -> DVec4 {
        match art.filter {
            Filter::Nearest => self.mean(art, self.at.floor(), 1),
            Filter::Mipmapped => {
                let level = step.log2().clamp(0.0, 4.0);
                let [fine, coarse] = [level, level.ceil()].map(|l| self.smooth(art, 1 << l as u32));
                fine.lerp(coarse, level.fract())
            }
            _ => self.smooth(art, 1),
        }
    }

    fn smooth(self, art: &Art, block: u32) -> DVec4 {
        let at = self.at / f64::from(block) - 0.5;
        let (corner, weight) = (at.floor(), at.fract_gl());
        let mean = |cell| self.mean(art, cell, block);
        let row = |start: DVec2| mean(start).lerp(mean(start + DVec2::X), weight.x);
        row(corner).lerp(row(corner + DVec2::Y), weight.y)
    }

    /// Of a square of pixels, counted in such squares.
    fn mean(self, art: &Art, cell: DVec2, block: u32) -> DVec4 {
        let (first, last) = (self.within[0].as_uvec2(), self.within[1].as_uvec2() - 1);
        let start = cell.as_uvec2().min(last / block).max(first / block) * block;
        let pixels = (0..block * block).map(|i| {
            let at = (start + UVec2::new(i % block, i / block)).min(last);
            premultiplied(art.image.pixels()[(at.y * art.image.size().x + at.x) as usize])
        });
        pixels.sum::<DVec4>() / f64::from(block * block)
    }
}

/// Along one axis of a nine-slice: the pixel at `at`, and the two ends of its slice. Between
/// borders that meet, the slice is the pixel on each side of the joint.
fn slice(at: f64, length: f64, pixels: f64, borders: [u32; 2], scale: f64) -> [f64; 3] {
    let [before, after] = borders.map(f64::from);
    let scale = scale.min(length / (before + after));
    if at < before * scale {
        [at / scale, 0.0, before]
    } else if length - at <= after * scale {
        [pixels - (length - at) / scale, pixels - after, pixels]
    } else {
        let along = (at - before * scale) / (length - (before + after) * scale);
        let (mut first, mut end) = (before, pixels - after);
        if first == end {
            (first, end) = ((first - 1.0).max(0.0), (end + 1.0).min(pixels));
        }
        [first + along * (end - first), first, end]
    }
}
