//! Converts miniquad's events to the engine's.

use glam::Vec2;
use miniquad::KeyCode;

use crate::input::{InputEvent, Key, MouseButton, TouchPhase, for_each_key};

/// What a key did.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stroke {
    Down,
    Repeat,
    Up,
}

impl Stroke {
    pub fn of(self, key: Key) -> InputEvent {
        match self {
            Self::Down => InputEvent::KeyDown(key),
            Self::Repeat => InputEvent::KeyRepeat(key),
            Self::Up => InputEvent::KeyUp(key),
        }
    }
}

macro_rules! translate {
    ($($same:ident)*; $($ours:ident $theirs:ident),*) => {
        pub(super) fn key(code: KeyCode) -> Option<Key> {
            match code {
                $(KeyCode::$same => Some(Key::$same),)*
                $(KeyCode::$theirs => Some(Key::$ours),)*
                _ => None,
            }
        }
    };
}
for_each_key!(translate);

pub(super) fn button(button: miniquad::MouseButton) -> Option<MouseButton> {
    match button {
        miniquad::MouseButton::Left => Some(MouseButton::Left),
        miniquad::MouseButton::Middle => Some(MouseButton::Middle),
        miniquad::MouseButton::Right => Some(MouseButton::Right),
        miniquad::MouseButton::Unknown => None,
    }
}

pub(super) fn phase(phase: miniquad::TouchPhase) -> TouchPhase {
    match phase {
        miniquad::TouchPhase::Started => TouchPhase::Started,
        miniquad::TouchPhase::Moved => TouchPhase::Moved,
        miniquad::TouchPhase::Ended => TouchPhase::Ended,
        miniquad::TouchPhase::Cancelled => TouchPhase::Cancelled,
    }
}

/// From pixels to points.
pub(super) fn point(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y) / miniquad::window::dpi_scale()
}
