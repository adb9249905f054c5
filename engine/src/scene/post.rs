//! Bloom and colour grading, as a game sets them on a camera.

use super::Camera;
use crate::asset::{FrameId, Image};
use crate::base::error::{Error, error};
use crate::base::linking::LinkFlag;
use crate::base::math::Color;
use crate::input::Screen;

/// Set by the constructors here, so that a game that calls none links neither code nor shaders.
static ANY_USED: LinkFlag = LinkFlag::new();

/// A halo around the bright parts of a [camera's](crate::Camera::bloom) picture.
///
/// ```
/// # use bowsprite::{Bloom, prelude::*};
/// # let mut camera = Camera::default();
/// camera.bloom = Some(Bloom::new().threshold(0.7).radius(96.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Bloom {
    /// From 0 to 1, and 0.8 by default. A pixel whose brightest channel is at or below it gives no
    /// light. The light rises smoothly from there to a full channel.
    pub threshold: f32,
    /// The light that is spread, as a multiple of the bright pixels' own: 1 by default, 0 for none,
    /// and at most 64.
    pub strength: f32,
    /// About how far the light reaches, in points or in a pixel camera's pixels: 64 by default. It
    /// counts as at least 8 and at most 512, or half of those under a pixel camera.
    pub radius: f32,
}

impl Bloom {
    /// With the default of each field.
    pub fn new() -> Self {
        ANY_USED.set();
        Self { threshold: 0.8, strength: 1.0, radius: 64.0 }
    }

    /// Sets the [threshold](#structfield.threshold).
    pub fn threshold(self, threshold: f32) -> Self {
        Self { threshold, ..self }
    }

    /// Sets the [strength](#structfield.strength).
    pub fn strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }

    /// Sets the [radius](#structfield.radius).
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }
}

impl Default for Bloom {
    fn default() -> Self {
        Self::new()
    }
}

/// Adjusts the colours of a [camera's](crate::Camera::grading) picture, in the order of the fields.
///
/// ```
/// # use bowsprite::{Grading, prelude::*};
/// # let mut camera = Camera::default();
/// camera.grading = Some(Grading::new().temperature(-0.4).saturation(0.8).vignette(0.5));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Grading {
    /// In stops, from -16 to 16: each doubles the light.
    pub exposure: f32,
    /// From -1, which is cold, to 1, which is warm. Greys keep their brightness.
    pub temperature: f32,
    /// Multiplies the colours. Its alpha is the amount.
    pub tint: Color,
    /// The slope at middle grey, from 0 to 16. Above 1 it is an S-curve, which clips nothing.
    pub contrast: f32,
    /// From 0, which is grey, to 16. 1 changes nothing.
    pub saturation: f32,
    /// A lookup table from each colour to another: an opaque image laid out as
    /// [`Grading::neutral_lut`], or with the same squares in several rows.
    pub lut: Option<FrameId>,
    /// How much of the table's change is made, from 0 to the default of 1.
    pub lut_amount: f32,
    /// How much the corners are darkened, from 0 to 1.
    pub vignette: f32,
}

impl Grading {
    pub(crate) const NEUTRAL: Self = Self {
        exposure: 0.0,
        temperature: 0.0,
        tint: Color::WHITE,
        contrast: 1.0,
        saturation: 1.0,
        lut: None,
        lut_amount: 1.0,
        vignette: 0.0,
    };

    /// One that changes nothing yet.
    pub fn new() -> Self {
        ANY_USED.set();
        Self::NEUTRAL
    }

    /// Sets the [exposure](#structfield.exposure).
    pub fn exposure(self, exposure: f32) -> Self {
        Self { exposure, ..self }
    }

    /// Sets the [temperature](#structfield.temperature).
    pub fn temperature(self, temperature: f32) -> Self {
        Self { temperature, ..self }
    }

    /// Sets the [tint](#structfield.tint).
    pub fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Sets the [contrast](#structfield.contrast).
    pub fn contrast(self, contrast: f32) -> Self {
        Self { contrast, ..self }
    }

    /// Sets the [saturation](#structfield.saturation).
    pub fn saturation(self, saturation: f32) -> Self {
        Self { saturation, ..self }
    }

    /// Sets the [lookup table](#structfield.lut).
    pub fn lut(self, lut: FrameId) -> Self {
        Self { lut: Some(lut), ..self }
    }

    /// Sets [how much](#structfield.lut_amount) the lookup table counts.
    pub fn lut_amount(self, lut_amount: f32) -> Self {
        Self { lut_amount, ..self }
    }

    /// Sets the [vignette](#structfield.vignette).
    pub fn vignette(self, vignette: f32) -> Self {
        Self { vignette, ..self }
    }

    /// The lookup table that changes nothing, to save and then adjust in a paint program. It is a row
    /// of `side` squares of `side` pixels. Red rises to the right in each square, green downwards,
    /// and blue from square to square. Sides of 16 and 32 are usual.
    ///
    /// # Errors
    /// If `side` is not from 2 to 128.
    pub fn neutral_lut(side: u32) -> Result<Image, Error> {
        if !(2..=128).contains(&side) {
            return Err(error!(Invalid, "a lookup table has a side from 2 to 128, not {side}"));
        }
        let level = |step: u32| (step as f32 * 255.0 / (side - 1) as f32).round() as u8;
        Image::from_fn(side * side, side, |x, y| {
            Color::rgb(level(x % side), level(y), level(x / side))
        })
    }
}

impl Default for Grading {
    fn default() -> Self {
        Self::new()
    }
}

/// A view's bloom and grading.
#[derive(Clone, Copy, Default)]
pub(crate) struct PostSettings {
    pub bloom: Option<Bloom>,
    pub grading: Option<Grading>,
    /// Pixels to a point, or to a pixel of a pixel camera.
    pub magnification: f32,
    pub is_pixel_camera: bool,
}

impl PostSettings {
    #[inline]
    pub fn of(camera: &Camera, screen: &Screen) -> Self {
        if !Self::any_used() {
            return Self::default();
        }
        let (magnification, is_pixel_camera) =
            (camera.magnification(screen), camera.resolution().is_some());
        Self { bloom: camera.bloom, grading: camera.grading, magnification, is_pixel_camera }
    }

    /// Whether the program has made a [`Bloom`] or a [`Grading`].
    #[inline]
    pub fn any_used() -> bool {
        ANY_USED.is_set()
    }
}
