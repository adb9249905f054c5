//! Views of the world.

use glam::{Mat2, Vec2};
use shipyard::Unique;

use super::rig::Shake;
use super::{Follow, Layer, LayerMask};
use crate::error::{Error, error};
use crate::input::Screen;
use crate::math::{PixelRect, Rect};

/// Shows part of the world in part of the screen. A larger screen shows more, at the same size.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The place in the world at the centre of the viewport.
    pub position: Vec2,
    /// Points of the screen to a world unit.
    pub zoom: f32,
    /// Radians clockwise. The world seems to turn the other way.
    pub rotation: f32,
    /// Its part of the screen, in fractions of the screen's size from the top left.
    pub viewport: Rect,
    /// The layers that it shows.
    pub layers: LayerMask,
    /// Moves it with a sprite, after the game's systems.
    pub follow: Option<Follow>,
    /// The part of the world that its view stays in. A larger view is centred on it.
    pub bounds: Option<Rect>,
    pub(super) shake: Shake,
}

impl Default for Camera {
    /// All the layers on the whole screen, with (0, 0) at the centre.
    fn default() -> Self {
        let (viewport, layers) = (Rect::new(0.0, 0.0, 1.0, 1.0), LayerMask::default());
        let (position, follow, bounds, shake) = Default::default();
        Self { position, zoom: 1.0, rotation: 0.0, viewport, layers, follow, bounds, shake }
    }
}

impl Camera {
    /// The place in the world under a point of the screen, such as the mouse.
    pub fn screen_to_world(&self, screen: &Screen, point: Vec2) -> Vec2 {
        let from_center = (point - self.center(screen) / screen.scale()) / self.zoom;
        self.position + Vec2::from_angle(self.rotation).rotate(from_center)
    }

    /// The point of the screen that shows a place in the world.
    pub fn world_to_screen(&self, screen: &Screen, place: Vec2) -> Vec2 {
        (self.center(screen) + self.to_pixels(screen) * (place - self.position)) / screen.scale()
    }

    /// The viewport in points: where the mouse is over this camera.
    pub fn screen_rect(&self, screen: &Screen) -> Rect {
        let Rect { min, max } = self.unclipped(screen);
        Rect { min: min / screen.scale(), max: max / screen.scale() }
    }

    /// The smallest upright rectangle of the world that holds all that it shows.
    pub fn world_rect(&self, screen: &Screen) -> Rect {
        Rect::around(self.screen_rect(screen).corners().map(|at| self.screen_to_world(screen, at)))
    }

    /// The viewport in whole pixels. It may reach past the screen.
    fn unclipped(&self, screen: &Screen) -> Rect {
        let size = screen.pixel_size().as_vec2();
        Rect { min: (self.viewport.min * size).round(), max: (self.viewport.max * size).round() }
    }

    pub(crate) fn pixel_rect(&self, screen: &Screen) -> PixelRect {
        let Rect { min, max } = self.unclipped(screen);
        let [min, max] = [min, max].map(|corner| corner.as_uvec2().min(screen.pixel_size()));
        let size = max.saturating_sub(min);
        PixelRect::new(min.x, min.y, size.x, size.y)
    }

    /// The pixel corner at the middle of the viewport. Never half a pixel, which would blur.
    pub(crate) fn center(&self, screen: &Screen) -> Vec2 {
        self.unclipped(screen).center().floor()
    }

    /// From world units to pixels.
    pub(crate) fn to_pixels(&self, screen: &Screen) -> Mat2 {
        Mat2::from_scale_angle(Vec2::splat(self.zoom * screen.scale()), -self.rotation)
    }

    /// Whether it can show anything.
    pub(crate) fn sees(&self, screen: &Screen) -> bool {
        self.is_finite() && self.zoom != 0.0 && self.pixel_rect(screen).size().min_element() > 0
    }

    fn is_finite(&self) -> bool {
        let Self { position, zoom, rotation, viewport: Rect { min, max }, .. } = *self;
        [position, Vec2::new(zoom, rotation), min, max].iter().all(|pair| pair.is_finite())
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let Self { position, zoom, rotation, viewport: Rect { min, max }, .. } = *self;
        if self.is_finite() {
            return Ok(());
        }
        Err(error!(
            Invalid,
            "a camera shows nothing, since a number is not finite: position {position}, zoom \
             {zoom}, rotation {rotation}, viewport {min} to {max}"
        ))
    }
}

/// A camera that was added to the main one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CameraId(u64);

/// The cameras. A unique in the world. The main one paints first, then the others in the order that
/// they were added.
#[derive(Clone, Debug, Default, Unique)]
pub struct Cameras {
    /// The camera that every game has.
    pub main: Camera,
    others: Vec<(CameraId, Camera)>,
    added: u64,
}

impl Cameras {
    /// Adds a camera, for a second player, a map or a fixed overlay.
    pub fn add(&mut self, camera: Camera) -> CameraId {
        self.added += 1;
        self.others.push((CameraId(self.added), camera));
        CameraId(self.added)
    }

    /// An added camera.
    ///
    /// # Errors
    /// If it has been removed.
    pub fn get(&self, id: CameraId) -> Result<&Camera, Error> {
        Ok(&self.others[self.find(id)?].1)
    }

    /// An added camera, to change.
    ///
    /// # Errors
    /// If it has been removed.
    pub fn get_mut(&mut self, id: CameraId) -> Result<&mut Camera, Error> {
        let index = self.find(id)?;
        Ok(&mut self.others[index].1)
    }

    /// Takes an added camera away.
    ///
    /// # Errors
    /// If it has been removed already.
    pub fn remove(&mut self, id: CameraId) -> Result<Camera, Error> {
        Ok(self.others.remove(self.find(id)?).1)
    }

    /// All of them, in painting order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Camera> {
        std::iter::once(&self.main).chain(self.others.iter().map(|(_, camera)| camera))
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Camera> {
        std::iter::once(&mut self.main).chain(self.others.iter_mut().map(|(_, camera)| camera))
    }

    /// Whether the sprites of a layer are drawn on whole units.
    pub(crate) fn snaps(&self, _layer: Layer) -> bool {
        false
    }

    fn find(&self, id: CameraId) -> Result<usize, Error> {
        let index = self.others.iter().position(|(other, _)| *other == id);
        index.ok_or_else(|| error!(NotFound, "{id:?} has been removed"))
    }
}
