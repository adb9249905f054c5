//! The cameras that show a layer, as far as its vertices depend on them.

use glam::Vec2;

use crate::input::Screen;
use crate::math::Rect;
use crate::scene::{Camera, Cameras, Layer};

#[derive(Clone, Copy)]
pub(super) struct Viewers<'a> {
    pub cameras: &'a Cameras,
    pub screen: &'a Screen,
}

impl<'a> Viewers<'a> {
    pub fn of(self, layer: Layer) -> impl Iterator<Item = &'a Camera> {
        self.cameras.seeing(self.screen).filter(move |camera| camera.layers.contains(layer))
    }

    /// Vertices are measured from a place near the camera, so that they keep their precision far
    /// from (0, 0). It moves seldom, since they are then all written again.
    pub fn origin(self, layer: Layer) -> Option<Vec2> {
        self.of(layer).next().map(|camera| (camera.position / 4096.0).round() * 4096.0)
    }

    pub fn views(self, layer: Layer) -> impl Iterator<Item = Rect> {
        self.of(layer).map(move |camera| camera.world_rect(self.screen))
    }
}
