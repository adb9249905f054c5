//! What moves a camera by itself.

use glam::Vec2;
use shipyard::EntityId;

use super::Camera;
use crate::input::Screen;
use crate::linked::CAMERA_RIGS;

/// Keeps a [camera](Camera::follow) on a sprite, where that is drawn. While the entity has no
/// sprite, the camera stays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Follow {
    pub(crate) entity: EntityId,
    offset: Vec2,
    lag: f32,
}

impl Follow {
    /// With the sprite's pivot always at the centre.
    pub fn new(entity: EntityId) -> Self {
        CAMERA_RIGS.link();
        Self { entity, offset: Vec2::ZERO, lag: 0.0 }
    }

    /// Looks this far from the sprite, in world units.
    pub fn offset(self, offset: Vec2) -> Self {
        Self { offset, ..self }
    }

    /// Closes 63% of the gap in these seconds, at any frame rate.
    pub fn lag(self, seconds: f32) -> Self {
        Self { lag: seconds, ..self }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Shake {
    strength: f32,
    /// The strength that it loses in a second.
    fade: f32,
    age: f32,
}

impl Camera {
    /// Shakes the picture by up to `strength` world units, fading out over `seconds`, unless it is
    /// shaking harder already. The position, and so the aim of the mouse, does not change.
    pub fn shake(&mut self, strength: f32, seconds: f32) {
        CAMERA_RIGS.link();
        let fade = strength / seconds;
        if strength > self.shake.strength && fade.is_normal() && fade > 0.0 {
            self.shake = Shake { strength, fade, ..self.shake };
        }
    }

    /// Lets time pass. `target` is where the sprite that it follows is drawn.
    pub(crate) fn advance(&mut self, seconds: f32, target: Option<Vec2>) {
        let goal = self.follow.zip(target).map(|(follow, at)| (at + follow.offset, follow.lag));
        if let Some((goal, lag)) = goal.filter(|(goal, _)| goal.is_finite()) {
            let left = if lag > 0.0 { (-seconds / lag).exp() } else { 0.0 };
            let gap = (self.position - goal) * left;
            // Without an end to the approach, the camera would never rest.
            let is_far = gap.is_finite() && gap.abs().max_element() * self.zoom.abs() > 1.0 / 64.0;
            self.position = if is_far { goal + gap } else { goal };
        }
        let Shake { strength, fade, age } = &mut self.shake;
        *strength = (*strength - *fade * seconds).max(0.0);
        *age = if *strength > 0.0 { *age + seconds } else { 0.0 };
    }

    /// How far the shake moves the picture now.
    pub(crate) fn tremor(&self) -> Vec2 {
        let Shake { strength, age, .. } = self.shake;
        // Two waves on each axis, with no common period.
        let wave = |a: f32, b: f32| 0.6 * (age * a).sin() + 0.4 * (age * b).cos();
        Vec2::new(wave(73.0, 131.0), wave(89.0, 113.0)) * strength
    }

    pub(crate) fn keep_in_bounds(&mut self, screen: &Screen) {
        let Some(bounds) = self.bounds else { return };
        let view = self.world_rect(screen);
        let low = bounds.min + (self.eye() - view.min);
        let high = bounds.max - (view.max - self.eye());
        let inside = self.position.max(low).min(high);
        let position = Vec2::select(low.cmpgt(high), low.midpoint(high), inside);
        // Rounding must not move a camera that rests at the edge.
        if position.is_finite() && !position.abs_diff_eq(self.position, 1.0 / 256.0) {
            self.position = position;
        }
    }
}
