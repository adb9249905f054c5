//! Reads gamepads through gilrs.

use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{Axis, Button, Gamepad, Gilrs, GilrsBuilder};

use crate::base::host::warning;
use crate::input::{InputEvent, Pad, PadButton, PadId, Rumble, Screen};
use crate::platform::pad_feed::{PadFeed, Reading};

pub(super) struct Pads {
    gilrs: Option<Gilrs>,
    /// The gilrs id in each `PadId` slot. gilrs's ids can pass [`Pad::MAX`] as pads are swapped.
    places: [Option<gilrs::GamepadId>; Pad::MAX],
    feed: PadFeed,
    /// The latest rumble in each slot. Dropping one stops it.
    effects: [Option<Effect>; Pad::MAX],
    has_focus: bool,
}

impl Pads {
    pub fn new() -> Self {
        // gilrs's filters would add a second dead zone.
        let gilrs = GilrsBuilder::new().with_default_filters(false);
        // The thread for rumble wakes 20 times a second, and cannot be started later. gilrs has no
        // rumble on macOS.
        let gilrs = gilrs.with_force_feedback(!cfg!(target_os = "macos"));
        let gilrs = gilrs.set_update_state(false).build();
        let gilrs = gilrs.inspect_err(|cause| warning!("gamepads will not work: {cause}")).ok();
        let (places, effects) = Default::default();
        Self { gilrs, places, feed: PadFeed::new(), effects, has_focus: true }
    }

    /// Call it after each frame.
    pub fn rumble(&mut self, screen: &mut Screen) {
        for (id, (place, effect)) in (0..).zip(self.places.iter().zip(&mut self.effects)) {
            if let Some(rumble) = screen.take_rumble(PadId(id)) {
                *effect = self.gilrs.as_mut().zip(*place).and_then(|(it, id)| play(it, id, rumble));
            }
        }
    }

    /// gilrs reports input even while the window is unfocused, so focus is tracked here.
    pub fn set_focus(&mut self, has_focus: bool) {
        self.has_focus = has_focus;
        if !has_focus {
            self.feed.let_go();
        }
    }

    /// Samples the pads after each event, so that a tap between two frames is not lost.
    pub fn poll(&mut self, mut send: impl FnMut(InputEvent)) {
        let Some(gilrs) = &mut self.gilrs else { return };
        loop {
            let event = gilrs.next_event().filter_ev(&axis_dpad_to_button, gilrs);
            event.inspect(|event| gilrs.update(event));
            for (id, _) in gilrs.gamepads() {
                if !self.places.contains(&Some(id))
                    && let Some(free) = self.places.iter_mut().find(|place| place.is_none())
                {
                    *free = Some(id);
                }
            }
            for (place, id) in self.places.iter_mut().enumerate() {
                let pad = id.and_then(|id| gilrs.connected_gamepad(id));
                *id = pad.map(|pad| pad.id());
                let now =
                    pad.map(|pad| if self.has_focus { read(pad) } else { Reading::default() });
                self.feed.update(place, now, &mut send);
            }
            if event.is_none() {
                break;
            }
        }
    }
}

/// `None` if the pad has gone or has no motors, or there is nothing to play.
fn play(gilrs: &mut Gilrs, pad: gilrs::GamepadId, rumble: Rumble) -> Option<Effect> {
    // gilrs divides by the length.
    let milliseconds = std::num::NonZero::new((rumble.seconds * 1000.0) as u32)?;
    let length = Ticks::from_ms(milliseconds.get());
    // gilrs plays two ticks past `Repeat::For`, which the delay keeps silent.
    let scheduling =
        Replay { after: Ticks::default(), play_for: length, with_delay: Ticks::from_ms(200) };
    let motor = |kind| BaseEffect { kind, scheduling, ..BaseEffect::default() };
    let [strong, weak] = [rumble.strong, rumble.weak].map(|it| (it * f32::from(u16::MAX)) as u16);
    let effect = EffectBuilder::new()
        .add_effect(motor(BaseEffectType::Strong { magnitude: strong }))
        .add_effect(motor(BaseEffectType::Weak { magnitude: weak }))
        .repeat(Repeat::For(length))
        .gamepads(&[pad])
        .finish(gilrs);
    effect.ok().filter(|effect| effect.play().is_ok())
}

fn read(pad: Gamepad) -> Reading {
    let bit = |&button: &PadButton| u32::from(pad.is_pressed(theirs(button))) << button as u32;
    let pull = |button| pad.button_data(theirs(button)).map_or(0.0, |data| data.value());
    Reading {
        buttons: PadButton::ALL.iter().filter(|it| it.axis().is_none()).map(bit).sum(),
        // gilrs's y axis points up, and ours down.
        axes: [
            pad.value(Axis::LeftStickX),
            -pad.value(Axis::LeftStickY),
            pad.value(Axis::RightStickX),
            -pad.value(Axis::RightStickY),
            pull(PadButton::LeftTrigger),
            pull(PadButton::RightTrigger),
        ],
    }
}

fn theirs(button: PadButton) -> Button {
    match button {
        PadButton::South => Button::South,
        PadButton::East => Button::East,
        PadButton::West => Button::West,
        PadButton::North => Button::North,
        PadButton::LeftBumper => Button::LeftTrigger,
        PadButton::RightBumper => Button::RightTrigger,
        PadButton::LeftTrigger => Button::LeftTrigger2,
        PadButton::RightTrigger => Button::RightTrigger2,
        PadButton::Select => Button::Select,
        PadButton::Start => Button::Start,
        PadButton::LeftStick => Button::LeftThumb,
        PadButton::RightStick => Button::RightThumb,
        PadButton::Up => Button::DPadUp,
        PadButton::Down => Button::DPadDown,
        PadButton::Left => Button::DPadLeft,
        PadButton::Right => Button::DPadRight,
        PadButton::Home => Button::Mode,
        _ => Button::Unknown,
    }
}
