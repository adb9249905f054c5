//! Bitmap fonts, whose glyphs are colour images or signed distance fields (SDF or MSDF).

use std::collections::BTreeMap;

use glam::{IVec2, UVec2, Vec2, Vec4};

use crate::asset::{Face, Font, Glyph, Metrics, Raster};
use crate::base::math::Color;

pub(super) struct BitmapFace {
    pub metrics: Metrics,
    /// For a distance field: the distance range, in pixels, that values 0 to 1 span. The distance
    /// is the median of red, green and blue.
    pub field: Option<f32>,
    /// By index, each with its advance.
    glyphs: Vec<(Raster, i16)>,
    letters: BTreeMap<char, u16>,
    pairs: BTreeMap<(u16, u16), i16>,
}

impl BitmapFace {
    pub fn new(metrics: Metrics) -> Self {
        let (letters, pairs) = Default::default();
        Self { metrics, field: None, glyphs: vec![missing(metrics.em)], letters, pairs }
    }

    /// The caller keeps the count under 65,535. Adding a letter again replaces its glyph.
    pub fn add(&mut self, letter: char, raster: Raster, advance: i16) {
        self.letters.insert(letter, self.glyphs.len() as u16);
        self.glyphs.push((raster, advance));
    }

    /// Both letters must have been added, or nothing happens.
    pub fn kern(&mut self, first: char, second: char, amount: i16) {
        if let Some((&first, &second)) = self.letters.get(&first).zip(self.letters.get(&second)) {
            self.pairs.insert((first, second), amount);
        }
    }

    pub fn into_font(self) -> Font {
        Font::new(self.metrics, Box::new(self))
    }
}

impl Face for BitmapFace {
    fn glyph(&self, letter: char) -> Glyph {
        let index = self.letters.get(&letter).copied().unwrap_or(Glyph::MISSING);
        Glyph { index, advance: self.glyphs[usize::from(index)].1 }
    }

    fn kerning(&self, first: u16, second: u16) -> i32 {
        self.pairs.get(&(first, second)).map_or(0, |&amount| amount.into())
    }

    fn reach(&self) -> f32 {
        let reach = |Raster { offset, size, .. }: &Raster| {
            offset.as_vec2().abs().max((offset.as_vec2() + size.as_vec2()).abs()).max_element()
        };
        self.glyphs.iter().map(|(raster, _)| reach(raster)).fold(0.0, f32::max)
    }

    fn draw(&self, glyph: u16, scale: f32, shift: f32, raster: &mut Raster) -> bool {
        let source = &self.glyphs[usize::from(glyph)].0;
        if source.pixels.is_empty() {
            return raster.reset(IVec2::ZERO, UVec2::ZERO);
        }
        let corner = source.offset.as_vec2() * scale + Vec2::X * shift;
        let (min, max) = (corner.floor(), (corner + source.size.as_vec2() * scale).ceil());
        let fits = raster.reset(min.as_ivec2(), (max - min).as_uvec2());
        let (width, field) = (raster.size.x, self.field.filter(|_| glyph != Glyph::MISSING));
        for (i, pixel) in (0..).zip(&mut raster.pixels) {
            let from = (min - corner + UVec2::new(i % width, i / width).as_vec2()) / scale;
            *pixel = Color::from_unit(match field {
                None => mean(source, from, from + scale.recip()),
                Some(range) => {
                    let distance = (median(source, from + 0.5 / scale) - 0.5) * range * scale;
                    Vec4::splat((distance + 0.5).clamp(0.0, 1.0))
                }
            });
        }
        fits
    }
}

/// A box filter. Weighting by area keeps a pixel font's strokes even at any scale.
fn mean(source: &Raster, min: Vec2, max: Vec2) -> Vec4 {
    let first = min.floor().as_ivec2().max(IVec2::ZERO);
    let last = max.ceil().as_ivec2().min(source.size.as_ivec2());
    let mut sum = Vec4::ZERO;
    for y in first.y..last.y {
        for x in first.x..last.x {
            let cell = IVec2::new(x, y);
            let overlap = max.min(cell.as_vec2() + 1.0) - min.max(cell.as_vec2());
            sum += source.get(cell).to_unit() * overlap.element_product();
        }
    }
    sum / (max - min).element_product()
}

fn median(source: &Raster, at: Vec2) -> f32 {
    let (cell, along) = ((at - 0.5).floor().as_ivec2(), (at - 0.5).fract_gl());
    let take = |x, y| source.get(cell + IVec2::new(x, y)).to_unit();
    let row = |y| take(0, y).lerp(take(1, y), along.x);
    let [r, g, b, _] = row(0).lerp(row(1), along.y).to_array();
    r.min(g).max(r.max(g).min(b))
}

/// The missing-glyph box ("tofu"): hollow, and about as large as a capital.
fn missing(em: f32) -> (Raster, i16) {
    let size = (Vec2::new(0.6, 0.8) * em).ceil().clamp(Vec2::splat(3.0), Vec2::splat(512.0));
    let (size, stroke) = (size.as_uvec2(), (size.y / 12.0).ceil() as u32);
    let mut raster = Raster::default();
    raster.reset(IVec2::new(0, -(size.y as i32)), size);
    for (i, pixel) in (0..).zip(&mut raster.pixels) {
        let at = UVec2::new(i % size.x, i / size.x);
        if at.min(size - 1 - at).min_element() < stroke {
            *pixel = Color::WHITE;
        }
    }
    (raster, (size.x + stroke) as i16)
}
