//! Keeps the [`Screen`] in step with a window, and carries out the game's changes to it.

use glam::UVec2;

use crate::base::host::warning;
use crate::input::{Screen, Surface};

/// The timeout, in seconds, after which a resize counts as refused by the window system.
const RESIZE_TIMEOUT: f64 = 2.0;

#[derive(Default)]
pub(super) struct Sizing {
    /// The scale that the game set, which overrides the display's.
    scale: Option<f32>,
    /// The display's scale over the game's own.
    point_ratio: Option<f32>,
    /// The size that the window was asked to take, and the seconds since.
    awaited: Option<(UVec2, f64)>,
    /// Warn only once, even if the game requests a size in every frame.
    has_warned: bool,
}

impl Sizing {
    /// Call it before each frame. Returns a size in pixels that the window is to take.
    pub fn update(&mut self, screen: &mut Screen, surface: Surface, passed: f64) -> Option<UVec2> {
        if screen.was_set_for_other_than(surface) {
            warning!(
                "Screen::resize and set_scale change a window only once it is open: \
                 call them from a system, or use Window::size"
            );
        }
        let request = screen.take_request();
        self.scale = request.scale.or(self.scale);
        self.point_ratio = self.scale.map(|own| surface.scale / own);
        screen.follow(Surface { scale: self.scale.unwrap_or(surface.scale), ..surface });

        let wanted = request.pixels.map(|pixels| pixels.clamp(UVec2::ONE, Surface::MAX));
        if let Some(wanted) = wanted.filter(|&it| self.awaited.is_none_or(|(last, _)| last != it)) {
            // A request for the current size must still be sent, to cancel a pending resize.
            let is_change =
                self.awaited.replace((wanted, 0.0)).is_some() || wanted != surface.pixels;
            if is_change && surface.can_resize {
                return Some(wanted);
            }
        }
        let (wanted, waited) = self.awaited.take().filter(|(it, _)| *it != surface.pixels)?;
        if surface.can_resize && waited < RESIZE_TIMEOUT {
            self.awaited = Some((wanted, waited + passed));
        } else if !std::mem::replace(&mut self.has_warned, true) {
            let ((width, height), (now_wide, now_high)) = (wanted.into(), surface.pixels.into());
            let decider = if cfg!(target_arch = "wasm32") { "page" } else { "window system" };
            warning!(
                "Screen::resize cannot make the window {width}x{height}: \
                 the {decider} keeps it at {now_wide}x{now_high}"
            );
        }
        None
    }

    /// Game points per display point.
    pub fn point_ratio(&self) -> f32 {
        self.point_ratio.unwrap_or(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Engine, Offscreen};

    const SURFACE: Surface = Surface { pixels: UVec2::new(40, 30), scale: 1.0, can_resize: true };

    #[test]
    fn a_size_is_asked_for_once_and_a_refusal_is_told() {
        let (mut sizing, mut screen) = (Sizing::default(), Screen::default());
        assert_eq!(sizing.update(&mut screen, SURFACE, 0.25), None);
        screen.resize(40, 30);
        assert_eq!(sizing.update(&mut screen, SURFACE, 0.25), None);
        let asked = (0..10).filter_map(|_| {
            assert!(!sizing.has_warned);
            screen.resize(u32::MAX, 60);
            sizing.update(&mut screen, SURFACE, 0.25)
        });
        assert_eq!(Vec::from_iter(asked), [UVec2::new(16_384, 60)]);
        assert!(sizing.has_warned && screen.pixel_size() == SURFACE.pixels);
    }

    #[test]
    fn a_size_that_is_drawn_offscreen_leaves_the_window_alone() {
        let (mut sizing, mut engine) = (Sizing::default(), Engine::new());
        sizing.update(&mut engine.unique(), SURFACE, 0.0);
        engine.unique::<Screen>().resize(8, 8);
        assert_eq!(Offscreen::software().screenshot(&mut engine).unwrap().size(), UVec2::splat(8));
        assert_eq!(sizing.update(&mut engine.unique(), SURFACE, 0.0), None);
        assert_eq!(engine.unique::<Screen>().pixel_size(), SURFACE.pixels);
    }
}
