//! Gradients, which the game stretches with a smooth filter.

use super::brush::around;
use image::{Rgba, RgbaImage};

const RADIUS: i32 = 32;

/// `alpha` takes the distance from the middle, in hundredths of the radius.
fn gradient([r, g, b]: [u8; 3], alpha: impl Fn(i32) -> i32) -> RgbaImage {
    let mut image = RgbaImage::new(2 * RADIUS as u32, 2 * RADIUS as u32);
    for ((x, y), distance) in around(RADIUS) {
        let alpha = alpha(distance * 10 / RADIUS).clamp(0, 255) as u8;
        image.put_pixel(x as u32, y as u32, Rgba([r, g, b, alpha]));
    }
    image
}

/// A pool of light.
pub fn glow() -> RgbaImage {
    gradient([255; 3], |reach| (97 - reach).max(0).pow(2) * 255 / 9409)
}

/// The dark at the edges of the screen.
pub fn vignette() -> RgbaImage {
    gradient([6, 6, 26], |reach| (reach - 55).max(0) * (reach + 60) / 95)
}
