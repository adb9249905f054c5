use glam::{UVec2, Vec2};
use shipyard::Unique;

use crate::math::Color;

/// What the game draws on. A unique in the world, which a window keeps up to date.
///
/// A *point* is a pixel of an ordinary display. On a dense one it is [`Screen::scale`] pixels, so
/// a game that works in points has the same layout on both.
#[derive(Clone, Debug, PartialEq, Unique)]
pub struct Screen {
    /// The colour under everything.
    pub background: Color,
    pixels: UVec2,
    scale: f32,
    quitting: bool,
}

impl Default for Screen {
    fn default() -> Self {
        let pixels = UVec2::new(1280, 720);
        Self { background: Color::hex(0x1d2733), pixels, scale: 1.0, quitting: false }
    }
}

impl Screen {
    /// The size in points.
    pub fn size(&self) -> Vec2 {
        self.pixels.as_vec2() / self.scale
    }

    /// The size in pixels: 1280x720 until it is set.
    pub fn pixel_size(&self) -> UVec2 {
        self.pixels
    }

    /// Pixels to a point.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// Sets the size in pixels for drawing offscreen. With a side of 0 only targets are drawn.
    pub fn resize(&mut self, width: u32, height: u32) {
        self.pixels = UVec2::new(width, height);
    }

    /// Sets the scale for drawing offscreen. Anything but a positive number counts as 1.
    pub fn set_scale(&mut self, scale: f32) {
        self.scale = if scale.is_normal() && scale > 0.0 { scale } else { 1.0 };
    }

    /// Ends [`Window::run`](crate::Window::run) once this frame is drawn.
    pub fn quit(&mut self) {
        self.quitting = true;
    }

    /// Whether [`Screen::quit`] has been called.
    pub fn is_quitting(&self) -> bool {
        self.quitting
    }
}
