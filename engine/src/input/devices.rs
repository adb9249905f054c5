//! The keyboard, the mouse and touches.

use glam::Vec2;
use shipyard::Unique;

use super::claims::Claims;
use super::typing::Typing;
use super::{Key, Pad, PadAxis, PadButton, PadId};

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MouseButton {
    /// The main button.
    Left,
    /// The wheel, pressed.
    Middle,
    /// The second button.
    Right,
}

impl MouseButton {
    /// Every button.
    pub const ALL: &[Self] = &[Self::Left, Self::Middle, Self::Right];
}

/// Tells one finger from another for as long as it is down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TouchId(pub u64);

/// What a finger did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TouchPhase {
    /// It came down.
    Started,
    /// It slid.
    Moved,
    /// It lifted.
    Ended,
    /// The system took it away, as for a palm, a gesture of its own or a phone call.
    Cancelled,
}

/// A finger that is down, or that lifted since the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// Which finger.
    pub id: TouchId,
    /// In points from the top left of the screen.
    pub position: Vec2,
    /// Where it came down.
    pub origin: Vec2,
    /// How far it slid since the last step, in points.
    pub delta: Vec2,
    /// It came down since the last step.
    pub started: bool,
    /// It lifted, or was cancelled, since the last step. A quick tap both starts and ends.
    pub ended: bool,
    /// It ended because the system took it away or the window lost the focus, so it is no tap.
    pub cancelled: bool,
}

/// Something that the player did. Positions are in points from the top left of the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum InputEvent {
    /// A key went down. If it is down already, nothing changes.
    KeyDown(Key),
    /// A key came up.
    KeyUp(Key),
    /// A button went down.
    ButtonDown(MouseButton),
    /// A button came up.
    ButtonUp(MouseButton),
    /// The pointer moved here.
    MouseMoved(Vec2),
    /// The wheel turned by this many notches.
    Wheel(Vec2),
    /// A finger did something here.
    Touch(TouchId, TouchPhase, Vec2),
    /// A gamepad was plugged in. Any of the next three implies it.
    PadConnected(PadId),
    /// A gamepad's button went down.
    PadDown(PadId, PadButton),
    /// A gamepad's button came up.
    PadUp(PadId, PadButton),
    /// A gamepad's stick or trigger moved here. NaN counts as 0.
    PadMoved(PadId, PadAxis, f32),
    /// A gamepad was unplugged, so all that it held is let go.
    PadDisconnected(PadId),
    /// The window stopped getting input, so all that is held is let go.
    FocusLost,
    /// A key is still down. It counts as held and never as pressed, even if it went down in another
    /// window or before this engine was made.
    KeyRepeat(Key),
    /// The window gets input again.
    FocusGained,
    /// A character was committed. A control character is ignored. [`Input::apply_text`] sends many.
    Typed(char),
    /// The input method's unfinished text grew by a character. See [`Input::apply_composition`].
    Composed(char),
    /// The input method's unfinished text is gone.
    CompositionCleared,
    /// On the player's layout, the key types this character with no modifier.
    KeyLabel(Key, char),
}

/// The state of the keyboard, mouse, touch screen and gamepads. A unique in the world.
///
/// A press or a release is seen by exactly one update and by exactly one
/// [fixed step](crate::Engine::on_fixed), even if both fell between two of them. No fixed step
/// sees one from a [pause](crate::Time::paused), or a press from a step that ends with a switch of any
/// [state](crate::State), unless it ran in that step.
#[derive(Clone, Debug, Default, Unique)]
pub struct Input {
    pub(super) keys: Switches,
    pub(super) buttons: Switches,
    /// A bit for each button that a loss of focus released since the last step.
    pub(super) cancelled_buttons: u8,
    pub(super) mouse: Option<Vec2>,
    pub(super) mouse_delta: Vec2,
    pub(super) wheel: Vec2,
    pub(super) touches: Vec<Touch>,
    pub(super) lacks_focus: bool,
    /// Events not yet forwarded to the fixed steps' `Input`.
    pub(super) log: Vec<InputEvent>,
    pub(super) typing: Typing,
    /// The characters of the keys that the platform has named.
    pub(super) layout: Vec<(Key, char)>,
    pub(super) claims: Option<Box<Claims>>,
    pub(super) pads: [Pad; Pad::MAX],
}

/// A bit for each key or button.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Switches {
    held: u128,
    pressed: u128,
    released: u128,
}

impl Switches {
    fn press(&mut self, bits: u128) {
        self.pressed |= bits & !self.held;
        self.held |= bits;
    }

    fn release(&mut self, bits: u128) {
        self.released |= bits & self.held;
        self.held &= !bits;
    }

    pub fn erase(&mut self, bits: u128) {
        self.held &= !bits;
        self.pressed &= !bits;
        self.released &= !bits;
    }
}

impl Input {
    /// Whether the key is down.
    pub fn held(&self, key: Key) -> bool {
        self.keys.held >> key as u32 & 1 != 0
    }

    /// Whether the key went down since the last step.
    pub fn pressed(&self, key: Key) -> bool {
        self.keys.pressed >> key as u32 & 1 != 0
    }

    /// Whether the key came up since the last step.
    pub fn released(&self, key: Key) -> bool {
        self.keys.released >> key as u32 & 1 != 0
    }

    /// -1 while only `negative` is held, 1 while only `positive` is, and otherwise 0.
    pub fn axis(&self, negative: Key, positive: Key) -> f32 {
        f32::from(i8::from(self.held(positive)) - i8::from(self.held(negative)))
    }

    /// Whether the button is down.
    pub fn button_held(&self, button: MouseButton) -> bool {
        self.buttons.held >> button as u32 & 1 != 0
    }

    /// Whether the button went down since the last step.
    pub fn button_pressed(&self, button: MouseButton) -> bool {
        self.buttons.pressed >> button as u32 & 1 != 0
    }

    /// Whether the button came up since the last step.
    pub fn button_released(&self, button: MouseButton) -> bool {
        self.buttons.released >> button as u32 & 1 != 0
    }

    /// Whether the button was [released](Self::button_released) because the window lost the focus,
    /// which is no click.
    pub fn button_cancelled(&self, button: MouseButton) -> bool {
        self.button_released(button) && self.cancelled_buttons >> button as u32 & 1 != 0
    }

    /// Where the pointer last was, in points from the top left of the screen.
    pub fn mouse(&self) -> Vec2 {
        self.mouse.unwrap_or_default()
    }

    /// How far the pointer moved since the last step, in points.
    pub fn mouse_delta(&self) -> Vec2 {
        self.mouse_delta
    }

    /// The notches that the wheel turned since the last step. Y is positive away from the player, and
    /// x to the left.
    pub fn wheel(&self) -> Vec2 {
        self.wheel
    }

    /// The fingers, in the order that they came down.
    pub fn touches(&self) -> &[Touch] {
        &self.touches
    }

    /// Whether the keyboard's input goes to the game. It does until [`InputEvent::FocusLost`].
    pub fn has_focus(&self) -> bool {
        !self.lacks_focus
    }

    /// Records an event for the next step. A window does this, and so can a test. Called from an
    /// update system, it shows a press only to the later ones and to the next fixed step.
    pub fn apply(&mut self, event: InputEvent) {
        if let Some(event) = self.filter(event) {
            self.log.push(event);
            self.change(event);
        }
    }

    pub(super) fn change(&mut self, event: InputEvent) {
        match event {
            InputEvent::KeyDown(key) if self.held(key) => {}
            InputEvent::KeyDown(key) => {
                self.keys.press(1 << key as u32);
                self.note_keystroke(key);
            }
            InputEvent::KeyRepeat(key) => {
                self.keys.held |= 1 << key as u32;
                self.note_keystroke(key);
            }
            InputEvent::KeyUp(key) => self.keys.release(1 << key as u32),
            InputEvent::ButtonDown(button) => self.buttons.press(1 << button as u32),
            InputEvent::ButtonUp(button) => self.buttons.release(1 << button as u32),
            InputEvent::MouseMoved(to) => {
                self.mouse_delta += to - self.mouse.replace(to).unwrap_or(to);
            }
            InputEvent::Wheel(notches) => self.wheel += notches,
            InputEvent::Touch(id, phase, position) => self.touch(id, phase, position),
            InputEvent::PadConnected(id) => self.change_pad(id, |pad| pad.is_connected = true),
            InputEvent::PadDown(id, it) => self.change_pad(id, |pad| pad.set_button(it, true)),
            InputEvent::PadUp(id, it) => self.change_pad(id, |pad| pad.set_button(it, false)),
            InputEvent::PadMoved(id, it, to) => self.change_pad(id, |pad| pad.set_axis(it, to)),
            InputEvent::PadDisconnected(id) => self.change_pad(id, Pad::unplug),
            InputEvent::Typed(character) => self.typing.push(character, true),
            InputEvent::Composed(character) => self.typing.push(character, false),
            InputEvent::CompositionCleared => self.typing.clear_composition(),
            InputEvent::KeyLabel(key, character) => self.label(key, character),
            InputEvent::FocusGained => self.lacks_focus = false,
            InputEvent::FocusLost => {
                self.lacks_focus = true;
                self.typing.clear_composition();
                self.pads.iter_mut().for_each(Pad::let_go);
                self.keys.release(u128::MAX);
                self.cancelled_buttons |= self.buttons.held as u8;
                self.buttons.release(u128::MAX);
                for touch in self.touches.iter_mut().filter(|touch| !touch.ended) {
                    (touch.ended, touch.cancelled) = (true, true);
                }
            }
        }
    }

    fn touch(&mut self, id: TouchId, phase: TouchPhase, position: Vec2) {
        match self.touches.iter_mut().find(|touch| touch.id == id && !touch.ended) {
            Some(touch) => {
                touch.delta += position - std::mem::replace(&mut touch.position, position);
                touch.cancelled = phase == TouchPhase::Cancelled;
                touch.ended = phase == TouchPhase::Ended || touch.cancelled;
            }
            None if phase == TouchPhase::Started => {
                let (origin, delta) = (position, Vec2::ZERO);
                let (started, ended, cancelled) = (true, false, false);
                self.touches.push(Touch { id, position, origin, delta, started, ended, cancelled });
            }
            None => {}
        }
    }

    /// Forwards the logged events to the fixed steps' `Input`.
    pub(crate) fn pass_on(&mut self, fixed: &mut Self) {
        self.pass_on_claims(fixed);
        self.log.drain(..).for_each(|event| fixed.apply(event));
        fixed.log.clear();
    }

    /// Clears the presses but keeps the releases, so that an action in progress can still end.
    pub(crate) fn forget_presses(&mut self) {
        (self.keys.pressed, self.buttons.pressed) = (0, 0);
        self.typing.end_step();
        self.pads.iter_mut().for_each(|pad| pad.pressed = 0);
        self.touches.iter_mut().for_each(|touch| touch.started = false);
    }

    /// Clears the per-step state: presses, releases, deltas and ended touches.
    pub(crate) fn end_step(&mut self) {
        for switches in [&mut self.keys, &mut self.buttons] {
            (switches.pressed, switches.released) = (0, 0);
        }
        (self.mouse_delta, self.wheel, self.cancelled_buttons) = (Vec2::ZERO, Vec2::ZERO, 0);
        self.pads.iter_mut().for_each(Pad::end_step);
        self.typing.end_step();
        self.end_step_of_claims();
        self.touches.retain_mut(|touch| {
            (touch.delta, touch.started) = (Vec2::ZERO, false);
            !touch.ended
        });
    }
}
