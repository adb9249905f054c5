//! The draws that the maps add to a camera's pass.

use glam::{DVec2, Vec2};

use super::layer::half_view;
use super::{Item, Tiles};
use crate::asset::{Assets, Ticks};
use crate::frame::{Draw, Frame, Owner, TileDraw};
use crate::input::Screen;
use crate::math::Color;
use crate::scene::{Camera, Layer};

/// Rounds a camera's place so that measuring from it is exact in `f32`, for any half of a world
/// unit within `extent`. Neighbours then share their corners to the bit, and leave no crack.
fn snapped(eye: DVec2, extent: f64) -> DVec2 {
    let grid = (extent.log2().ceil() - 23.0).exp2();
    (eye / grid).round() * grid
}

impl Tiles {
    /// The layer of each thing that has draws of its own, in painting order.
    pub fn layers(&self) -> impl Iterator<Item = Layer> {
        self.order.iter().map(|&(layer, _)| layer)
    }

    /// The camera's position, as it suits the tiles that are drawn among sprites.
    pub fn eye(&self, camera: &Camera, screen: &Screen) -> Vec2 {
        if self.sorted.is_empty() {
            return camera.position;
        }
        let extent = half_view(camera, screen).max_element() + 1024.0;
        snapped(camera.position.as_dvec2(), extent).as_vec2()
    }

    /// Adds the draws of the thing that has this place in [`Self::layers`].
    pub fn draw(
        &self,
        place: usize,
        (camera, screen): (&Camera, &Screen),
        now: (&Assets, Ticks),
        frames: &mut Vec<u32>,
        mut add: impl FnMut(Draw),
    ) {
        let mut draw = |batch: Option<u32>, shift: Vec2, tint: Color, parallax_eye| {
            let Some(batch) = batch else { return };
            let draw = (Owner::Tiles(batch), &TileDraw { shift, tint, parallax_eye, frames: 0..0 });
            self.batches.get(batch).draws(draw, now, frames, &mut add);
        };
        match self.order[place] {
            (_, Item::Chunks(map, index)) => {
                let state = &self.maps[&map].layers[index];
                let (style, view) = (&state.style, state.style.view(camera, screen));
                let extent = half_view(camera, screen).max_element() + state.index.cut.extent();
                let eye = snapped(style.eye(camera), extent);
                let parallax_eye = style.has_parallax().then_some(eye);
                for chunk in
                    state.chunks.iter().filter(|own| !self.culls || own.bounds.overlaps(view))
                {
                    draw(chunk.batch, (chunk.origin - eye).as_vec2(), style.tint, parallax_eye);
                }
            }
            (layer, Item::Sorted) => {
                let sorted = self.sorted.iter().find(|sorted| sorted.layer == layer);
                draw(
                    sorted.and_then(|own| own.batch),
                    -self.eye(camera, screen),
                    Color::WHITE,
                    None,
                );
            }
        }
    }

    pub fn list(&mut self, frame: &mut Frame) {
        self.batches.list(frame);
    }

    pub fn bytes(&self, batch: u32) -> &[u8] {
        self.batches.get(batch).bytes()
    }
}
