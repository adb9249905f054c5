//! A pixel grid that remembers each pixel's ramp, so outlines can take its hue.

use crate::palette::{INK, LINE, Ramp, SHADE};
use image::{Rgba, RgbaImage, imageops};

pub type Point = (i32, i32);

/// One cycle of a sine in tenths. Integers keep the art the same on every platform.
pub const WAVE: [i32; 8] = [0, 7, 10, 7, 0, -7, -10, -7];

/// Samples [`WAVE`], scaled to an amplitude given in tenths of a pixel.
pub fn wave(step: i32, tenths: i32) -> i32 {
    let hundredths = WAVE[step.rem_euclid(8) as usize] * tenths;
    (hundredths + 50 * hundredths.signum()) / 100
}

/// A number below `limit` that looks random, and is always the same for a place and a salt.
pub fn speckle((x, y): Point, salt: i32, limit: i32) -> i32 {
    let mix = |hash: u32, part: i32| {
        let hash = (hash ^ part as u32).wrapping_mul(0x9e37_79b1);
        hash ^ hash >> 15
    };
    ([x, y, salt, 0].into_iter().fold(1, mix) % limit as u32) as i32
}

/// The pixels of an ellipse about (0, 0), each with its squared reach: 0 in the middle, and 100 at the rim.
pub fn ellipse((rx, ry): Point) -> impl Iterator<Item = (Point, i32)> {
    let part = |d: i32, radius: i32| 400 * d * d / (2 * radius + 1).pow(2);
    let pixels = (-ry..=ry).flat_map(move |y| (-rx..=rx).map(move |x| (x, y)));
    pixels.map(move |(x, y)| ((x, y), part(x, rx) + part(y, ry))).filter(|&(_, reach)| reach < 96)
}

pub struct Canvas {
    width: i32,
    height: i32,
    pixels: Vec<Option<(Ramp, usize, u8)>>,
}

impl Canvas {
    pub fn new(width: i32, height: i32) -> Self {
        let pixels = vec![None; (width * height) as usize];
        Self { width, height, pixels }
    }

    fn index(&self, (x, y): Point) -> Option<usize> {
        let inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        inside.then_some((y * self.width + x) as usize)
    }

    /// Replaces a pixel. Panics outside the canvas, so no sprite is cropped unnoticed.
    pub fn put(&mut self, at: Point, ramp: Ramp, tone: usize, alpha: u8) {
        let index = self.index(at).expect("pixel outside the canvas");
        self.pixels[index] = Some((ramp, tone, alpha));
    }

    pub fn dot(&mut self, at: Point, ramp: Ramp, tone: usize) {
        self.put(at, ramp, tone, 255);
    }

    pub fn line(&mut self, from: Point, to: Point, ramp: Ramp, tone: usize) {
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let steps = dx.abs().max(dy.abs()).max(1);
        for i in 0..=steps {
            let along = |d: i32| (2 * d * i + steps).div_euclid(2 * steps);
            self.dot((from.0 + along(dx), from.1 + along(dy)), ramp, tone);
        }
    }

    /// Draws a part over this canvas, edged with the given tone of its own ramps.
    pub fn outlined(&mut self, tone: usize, alpha: u8, draw: impl FnOnce(&mut Self)) {
        let mut part = Self::new(self.width, self.height);
        draw(&mut part);
        for (i, pixel) in self.pixels.iter_mut().enumerate() {
            let (x, y) = (i as i32 % part.width, i as i32 / part.width);
            let edge = [(x, y + 1), (x, y - 1), (x - 1, y), (x + 1, y)]
                .into_iter()
                .find_map(|at| part.pixels[part.index(at)?])
                .map(|(ramp, ..)| (ramp, tone, alpha));
            *pixel = part.pixels[i].or(edge).or(*pixel);
        }
    }

    /// Draws a part with a dark, opaque outline.
    pub fn solid(&mut self, draw: impl FnOnce(&mut Self)) {
        self.outlined(LINE, 255, draw);
    }

    /// Changes the ramp of what has been drawn.
    pub fn recolor(&mut self, from: Ramp, to: Ramp) {
        let drawn = self.pixels.iter_mut().flatten();
        drawn.filter(|(ramp, ..)| *ramp == from).for_each(|(ramp, ..)| *ramp = to);
    }

    /// A shadow on the ground, which fades towards its rim.
    pub fn shadow(&mut self, middle: Point, radii: Point) {
        for ((x, y), reach) in ellipse(radii) {
            let alpha = [80, 80, 60, 32][reach as usize / 25];
            self.put((middle.0 + x, middle.1 + y), INK, SHADE, alpha);
        }
    }

    pub fn image(&self) -> RgbaImage {
        RgbaImage::from_fn(self.width as u32, self.height as u32, |x, y| {
            let pixel = self.pixels[(y * self.width as u32 + x) as usize];
            let rgba = pixel.map_or(0, |(ramp, tone, a)| ramp[tone] << 8 | u32::from(a));
            Rgba(rgba.to_be_bytes())
        })
    }
}

/// Lays out one row for each kind and one column for each step of [`WAVE`].
pub fn grid<T>(kinds: &[T], cell: Point, draw: fn(&mut Canvas, &T, i32)) -> RgbaImage {
    let (columns, rows) = (WAVE.len() as i32, kinds.len() as i32);
    let mut sheet = Canvas::new(cell.0 * columns, cell.1 * rows).image();
    for (row, kind) in (0..).zip(kinds) {
        for frame in 0..columns {
            let mut canvas = Canvas::new(cell.0, cell.1);
            draw(&mut canvas, kind, frame);
            let (x, y) = (frame * cell.0, row * cell.1);
            imageops::replace(&mut sheet, &canvas.image(), x.into(), y.into());
        }
    }
    sheet
}
