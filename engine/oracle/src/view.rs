//! Where a camera puts the world.

use bowsprite::glam::{DAffine2, DVec2};
use bowsprite::prelude::*;

pub struct View {
    pub eye: DVec2,
    /// Pixels to a world unit.
    pub zoom: f64,
    /// From places that are measured from the eye.
    pub to_screen: DAffine2,
    /// The first pixel, and the one past the last.
    pub clip: [DVec2; 2],
}

pub fn nearest(place: DVec2) -> DVec2 {
    (place + 0.5).floor()
}

impl View {
    pub fn of_screen(screen: &Screen) -> Self {
        let (zoom, clip) = (screen.scale().into(), [DVec2::ZERO, screen.pixel_size().as_dvec2()]);
        Self { eye: DVec2::ZERO, zoom, to_screen: DAffine2::from_scale(DVec2::splat(zoom)), clip }
    }

    pub fn of(camera: &Camera, screen: &Screen) -> Self {
        let (pixels, viewport) = (screen.pixel_size().as_dvec2(), camera.viewport);
        let [mut first, mut end] =
            [viewport.min, viewport.max].map(|at| (at.as_dvec2() * pixels).round());
        let (mut eye, mut scale) = (camera.position.as_dvec2(), f64::from(screen.scale()));
        let mut center = ((first + end) / 2.0).floor();
        if let Some(size) = camera.resolution().map(|size| size.as_dvec2()) {
            let fits = |scale: &f64| (size * *scale).cmple(end - first).all();
            scale = (1..10_000).map(f64::from).take_while(fits).last().unwrap_or(1.0);
            let corner = first + ((end - first - size * scale) / 2.0).floor();
            (eye, center) = (nearest(eye), corner + (size / 2.0).floor() * scale);
            (first, end) = (first.max(corner), end.min(corner + size * scale));
        }
        let (zoom, turn) = (f64::from(camera.zoom) * scale, -f64::from(camera.rotation));
        let to_screen = DAffine2::from_scale_angle_translation(DVec2::splat(zoom), turn, center);
        Self { eye, zoom, to_screen, clip: [first, end.min(pixels)] }
    }
}
