//! Alpha compositing in Aseprite's 19 blend modes, with its rounding, on straight 8-bit colour.
//!
//! The modes are those of the W3C's "Compositing and Blending", and addition, subtract and divide.
//! As there, `b` is the backdrop and `s` is the source that is painted over it.

use glam::{DVec3, IVec3};

use crate::base::error::{Error, error};
use crate::base::math::Color;

#[derive(Clone, Copy)]
pub(super) enum BlendMode {
    Normal,
    /// A function of `(b, s)` for each channel, from 0 to 255.
    Separable(fn(i32, i32) -> i32),
    /// A function of `(b, s)` for whole colours, from 0 to 1.
    NonSeparable(fn(DVec3, DVec3) -> DVec3),
}

impl BlendMode {
    /// The mode with this number in a layer chunk.
    pub fn of(number: u16) -> Result<Self, Error> {
        use BlendMode::{NonSeparable, Normal, Separable};
        Ok(match number {
            0 => Normal,
            1 => Separable(multiply),
            2 => Separable(screen),
            3 => Separable(|b, s| hard_light(s, b)), // Overlay
            4 => Separable(i32::min),                // Darken
            5 => Separable(i32::max),                // Lighten
            6 => Separable(|b, s| divide(b, 255 - s)), // Colour dodge
            7 => Separable(|b, s| 255 - divide(255 - b, s)), // Colour burn
            8 => Separable(hard_light),
            9 => Separable(soft_light),
            10 => Separable(|b, s| (b - s).abs()), // Difference
            11 => Separable(|b, s| b + s - 2 * multiply(b, s)), // Exclusion
            12 => NonSeparable(|b, s| with_luminosity(with_saturation(s, b), b)), // Hue
            13 => NonSeparable(|b, s| with_luminosity(with_saturation(b, s), b)), // Saturation
            14 => NonSeparable(|b, s| with_luminosity(s, b)), // Colour
            15 => NonSeparable(with_luminosity),
            16 => Separable(|b, s| (b + s).min(255)), // Addition
            17 => Separable(|b, s| (b - s).max(0)),   // Subtract
            18 => Separable(divide),
            _ => return Err(error!(Decode, "a layer has the unknown blend mode {number}")),
        })
    }

    /// `source` over `backdrop`, with its alpha multiplied by the cel's and the layer's opacity.
    pub fn composite(self, backdrop: Color, source: Color, opacities: [u8; 2]) -> Color {
        let opacity = multiply(opacities[0].into(), opacities[1].into());
        let (b_alpha, s_alpha) = (i32::from(backdrop.a), multiply(source.a.into(), opacity));
        if b_alpha == 0 {
            return Color { a: s_alpha as u8, ..source };
        }
        let [b, s] = [backdrop, source].map(|it| IVec3::new(it.r.into(), it.g.into(), it.b.into()));
        let blended = match self {
            Self::Normal => s,
            Self::Separable(f) => IVec3::new(f(b.x, s.x), f(b.y, s.y), f(b.z, s.z)),
            Self::NonSeparable(f) => {
                (f(b.as_dvec3() / 255.0, s.as_dvec3() / 255.0) * 255.0).as_ivec3()
            }
        };
        let alpha = screen(b_alpha, s_alpha);
        let [normal, blended] = [s, blended].map(|color| b + (color - b) * s_alpha / alpha);
        // The mode fades to normal where either is translucent. Aseprite interpolates twice.
        let lerp = |from: IVec3, t| from + (blended - from).map(|it| multiply(it, t));
        let color = lerp(lerp(normal, b_alpha), multiply(b_alpha, s_alpha));
        Color::rgba(color.x as u8, color.y as u8, color.z as u8, alpha as u8)
    }
}

/// `b * s / 255`, rounded by Blinn's method.
fn multiply(b: i32, s: i32) -> i32 {
    let product = b * s + 128;
    (product + (product >> 8)) >> 8
}

/// `b * 255 / s`, rounded and clamped. 0 / 0 is 0.
fn divide(b: i32, s: i32) -> i32 {
    ((b * 255 + s / 2) / s.max(1)).min(255)
}

fn screen(b: i32, s: i32) -> i32 {
    b + s - multiply(b, s)
}

fn hard_light(b: i32, s: i32) -> i32 {
    if s < 128 { multiply(b, 2 * s) } else { screen(b, 2 * s - 255) }
}

fn soft_light(b: i32, s: i32) -> i32 {
    let [b, s] = [b, s].map(|level| f64::from(level) / 255.0);
    let lightest = if b <= 0.25 { ((16.0 * b - 12.0) * b + 4.0) * b } else { b.sqrt() };
    let range = if s <= 0.5 { b * (1.0 - b) } else { lightest - b };
    ((b + (2.0 * s - 1.0) * range) * 255.0).round() as i32
}

/// `color` with the luminosity of `other`, moved towards grey if a channel would leave 0 to 1.
fn with_luminosity(color: DVec3, other: DVec3) -> DVec3 {
    const WEIGHTS: DVec3 = DVec3::new(0.3, 0.59, 0.11);
    let mut color = color + (other.dot(WEIGHTS) - color.dot(WEIGHTS));
    let (grey, min, max) = (color.dot(WEIGHTS), color.min_element(), color.max_element());
    if min < 0.0 {
        color = grey + (color - grey) * grey / (grey - min);
    }
    if max > 1.0 {
        color = grey + (color - grey) * (1.0 - grey) / (max - grey);
    }
    color
}

/// `color` with the saturation of `other`.
fn with_saturation(color: DVec3, other: DVec3) -> DVec3 {
    let (min, max) = (color.min_element(), color.max_element());
    let mut result = DVec3::ZERO;
    if min < max {
        let saturation = other.max_element() - other.min_element();
        result = (color - min) * saturation / (max - min);
        // The last of the largest channels is set exactly, with no rounding.
        result[(0..3).rfind(|&i| color[i] == max).unwrap_or(0)] = saturation;
    }
    // Aseprite's ranking of the channels misses one in these ties, and leaves it unchanged.
    if color.x == color.y && color.y <= color.z {
        result.x = color.x;
    } else if color.y == color.z && color.y < color.x {
        result.y = color.y;
    }
    result
}
