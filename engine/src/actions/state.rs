//! An action's state in one step, and the buffer of its presses.

use super::Binding;
use crate::{Input, Pad, Time};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reading {
    pub held: bool,
    pub pressed: bool,
    pub released: bool,
    /// From 0 to 1.
    pub value: f32,
}

impl Reading {
    pub fn of(binding: Binding, input: &Input, pad: &Pad) -> Self {
        let (held, pressed, released) = match binding {
            Binding::Key(it) => (input.held(it), input.pressed(it), input.released(it)),
            Binding::Mouse(it) => {
                (input.button_held(it), input.button_pressed(it), input.button_released(it))
            }
            Binding::Pad(it) => (pad.held(it), pad.pressed(it), pad.released(it)),
        };
        let value = if let Binding::Pad(it) = binding { pad.value(it) } else { held.into() };
        Self { held, pressed, released, value }
    }

    /// As one. While any is held through the step, the others make no press and no release.
    pub fn join(readings: impl Iterator<Item = Self>) -> Self {
        let (mut all, mut is_steady) = (Self::default(), false);
        for it in readings {
            is_steady |= it.held && !it.pressed;
            all.held |= it.held;
            all.pressed |= it.pressed;
            all.released |= it.released;
            all.value = all.value.max(it.value);
        }
        Self { pressed: all.pressed && !is_steady, released: all.released && !is_steady, ..all }
    }
}

/// Fixed steps and updates each see a press once, so each has a buffer of its own.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Buffer {
    /// The game time of the latest press, in an earlier step, that has not been taken.
    earlier: Option<f64>,
    /// Whether the latest step has a press. It may yet be consumed.
    pub is_pressed: bool,
    is_taken: bool,
}

impl Buffer {
    /// A press in a pause or before a switch of state is not meant for the play that follows.
    pub fn advance(&mut self, last: &Time, now: &Time) {
        let latest = (self.is_pressed && !self.is_taken).then_some(last.elapsed).or(self.earlier);
        let is_kept = last.state_switches == now.state_switches && !last.paused && last.scale > 0.0;
        *self = Self { earlier: latest.filter(|_| is_kept), ..Self::default() };
    }

    pub fn take(&mut self, now: f64, seconds: f32) -> bool {
        // The slack makes 0.1 s exactly 6 steps of 1/60, whichever way each is rounded.
        let is_recent = self.earlier.is_some_and(|then| now - then <= f64::from(seconds) + 1e-6);
        let is_there = is_recent || (self.is_pressed && !self.is_taken);
        if is_there {
            (self.earlier, self.is_taken) = (None, true);
        }
        is_there
    }
}
