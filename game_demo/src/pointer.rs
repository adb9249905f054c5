//! The mouse and a single finger, as one thing.

use bowsprite::prelude::*;

#[derive(Clone, Copy)]
pub struct Pointer {
    /// In points from the top left of the screen.
    pub position: Vec2,
    /// How far it moved in this step.
    pub delta: Vec2,
    /// It went down in this step. A quick click is both pressed and released.
    pub pressed: bool,
    pub held: bool,
    /// It came up, and was not cancelled.
    pub released: bool,
}

impl Pointer {
    /// There is none during a pinch, or on a touch screen that is not touched.
    pub fn read(input: &Input) -> Option<Self> {
        match input.touches() {
            // A mouse that has never been seen is at (0, 0).
            [] if input.mouse() == Vec2::ZERO => None,
            [] => Some(Self {
                position: input.mouse(),
                delta: input.mouse_delta(),
                pressed: input.button_pressed(MouseButton::Left),
                held: input.button_held(MouseButton::Left),
                released: input.button_released(MouseButton::Left)
                    && !input.button_cancelled(MouseButton::Left),
            }),
            [finger] => Some(Self {
                position: finger.position,
                delta: finger.delta,
                pressed: finger.started,
                held: !finger.ended,
                released: finger.ended && !finger.cancelled,
            }),
            _ => None,
        }
    }
}

/// Where the mouse or any finger went down in this step, whatever the other fingers are doing.
pub fn taps(input: &Input) -> impl Iterator<Item = Vec2> {
    let fingers = input.touches().iter().filter(|it| it.started).map(|it| it.position);
    fingers.chain(input.button_pressed(MouseButton::Left).then(|| input.mouse()))
}
