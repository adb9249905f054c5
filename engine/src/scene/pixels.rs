//! The choices of a [pixel camera](crate::Camera::set_resolution), and its rounding.

use glam::Vec2;

/// How a [pixel camera](crate::Camera::set_resolution) draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pixels {
    /// A small picture, enlarged. All that it shows is on one grid: turned sprites, maps, parallax,
    /// the canvas and text. An image with the default filter is not smoothed.
    #[default]
    Coarse,
    /// As [`Pixels::Coarse`], but the picture and each layer of parallax scroll by pixels of the
    /// screen. While it [follows](crate::Follow) a sprite at a steady distance, it moves by that
    /// sprite's whole steps, or the sprite would shiver.
    Smooth,
    /// At the screen's resolution, with each image's own filter. Only the camera and the entities
    /// are put on whole units, so turned sprites, lines and text are finer than the art.
    Fine,
}

/// What a [pixel camera](crate::Camera::set_resolution) does with the room that its resolution
/// leaves. Either way, each of its pixels is the same whole number of the screen's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fit {
    /// Leaves a border around the picture.
    #[default]
    Letterbox,
    /// Shows more of the world, up to the edges of the viewport.
    Fill,
}

/// A bias that makes values just under 0.5 round up. Steady motion often lands on exact halves,
/// give or take float error, and sprites and the canvas must round those the same way.
pub(crate) const HALF_MARGIN: f32 = 1.0 / 2048.0;

/// Rounds half up. `round` goes away from zero, which would change distances across the origin.
#[inline(always)]
pub(crate) fn nearest_unit(place: Vec2) -> Vec2 {
    (place + (0.5 + HALF_MARGIN)).floor()
}
