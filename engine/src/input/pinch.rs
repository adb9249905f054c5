//! The gesture of two fingers.

use glam::Vec2;

use super::{Input, Touch};

/// What two fingers did since the last step. To keep the world under them, move by `delta`, then
/// scale and turn about `center`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pinch {
    /// Midway between them, in points from the top left of the screen.
    pub center: Vec2,
    /// How far that place slid, in points.
    pub delta: Vec2,
    /// Their distance now over their distance before: above 1 as they part.
    pub scale: f32,
    /// How far the line between them turned, in radians clockwise.
    pub rotation: f32,
}

impl Input {
    /// The gesture of the first two fingers, while there are at least two.
    pub fn pinch(&self) -> Option<Pinch> {
        // Skip lifted fingers, so that two quick taps within one step are not a pinch.
        let mut fingers = self.touches().iter().filter(|touch| !touch.ended);
        let (a, b): (&Touch, &Touch) = (fingers.next()?, fingers.next()?);
        let now = b.position - a.position;
        let before = now - (b.delta - a.delta);
        // Under 1 point apart, the angle and the ratio of distances are meaningless.
        let apart = now.length().min(before.length()) >= 1.0;
        Some(Pinch {
            center: a.position.midpoint(b.position),
            delta: a.delta.midpoint(b.delta),
            scale: if apart { now.length() / before.length() } else { 1.0 },
            rotation: if apart { before.perp_dot(now).atan2(before.dot(now)) } else { 0.0 },
        })
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use crate::input::TouchPhase::{Ended, Moved, Started};
    use crate::input::{Input, InputEvent, TouchId, TouchPhase};

    fn step(input: &mut Input, touches: &[(u64, TouchPhase, f32, f32)]) {
        input.end_step();
        for &(id, phase, x, y) in touches {
            input.apply(InputEvent::Touch(TouchId(id), phase, vec2(x, y)));
        }
    }

    #[test]
    fn two_fingers_slide_part_and_turn() {
        let mut input = Input::default();
        step(&mut input, &[(1, Started, 10.0, 10.0)]);
        assert_eq!(input.pinch(), None);
        step(&mut input, &[(2, Started, 30.0, 10.0)]);
        assert_eq!(input.pinch().map(|pinch| (pinch.scale, pinch.rotation)), Some((1.0, 0.0)));

        step(&mut input, &[(1, Moved, 25.0, 0.0), (2, Moved, 25.0, 40.0), (3, Started, 9.0, 9.0)]);
        let pinch = input.pinch().unwrap();
        assert_eq!((pinch.center, pinch.delta), (vec2(25.0, 20.0), vec2(5.0, 10.0)));
        assert_eq!((pinch.scale, pinch.rotation), (2.0, std::f32::consts::FRAC_PI_2));

        step(&mut input, &[(2, Moved, 25.0, 0.0)]);
        assert_eq!(input.pinch().map(|pinch| pinch.scale), Some(1.0), "on one spot");
        step(&mut input, &[(1, Ended, 25.0, 0.0), (3, Ended, 9.0, 9.0)]);
        assert_eq!(input.pinch(), None);
    }
}
