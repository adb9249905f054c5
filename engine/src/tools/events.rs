//! Turns a frame's [`Input`] into egui's events.

use egui::{Context, Event, ImeEvent, Modifiers, PointerButton, Pos2, RawInput};

use crate::{Input, Key, Keystroke, MouseButton, Screen, TouchId, Vec2};

/// What WebGL 2 promises. It is also the width of egui's texture of glyphs.
const MAX_TEXTURE_SIDE: usize = 2048;

const BUTTONS: [(MouseButton, PointerButton); 3] = [
    (MouseButton::Left, PointerButton::Primary),
    (MouseButton::Right, PointerButton::Secondary),
    (MouseButton::Middle, PointerButton::Middle),
];

/// `Input` holds states, and egui wants their changes. These are the states that it was last told.
#[derive(Default)]
pub(super) struct Translator {
    seconds: f64,
    mouse: Vec2,
    /// The one that acts as the pointer.
    finger: Option<TouchId>,
    composing: String,
}

impl Translator {
    pub fn translate(
        &mut self,
        context: &Context,
        input: &Input,
        screen: &Screen,
        seconds: f32,
    ) -> RawInput {
        self.seconds += f64::from(seconds);
        let zoom = context.zoom_factor();
        let place = |point: Vec2| Pos2::from((point / zoom).to_array());
        let mut raw = RawInput {
            screen_rect: Some(egui::Rect::from_min_max(Pos2::ZERO, place(screen.size()))),
            max_texture_side: Some(MAX_TEXTURE_SIDE),
            time: Some(self.seconds),
            modifiers: held_modifiers(input),
            focused: input.has_focus(),
            ..RawInput::default()
        };
        raw.viewports.entry(raw.viewport_id).or_default().native_pixels_per_point =
            Some(screen.scale());
        if seconds > 0.0 {
            raw.predicted_dt = seconds;
        }
        self.add_mouse(input, place, &mut raw);
        self.add_touches(input, place, &mut raw);
        self.add_composition(input, &mut raw.events);
        add_keys(input, context.wants_keyboard_input(), &mut raw);
        raw
    }

    fn add_mouse(&mut self, input: &Input, place: impl Fn(Vec2) -> Pos2, raw: &mut RawInput) {
        let (pos, modifiers) = (place(input.mouse()), raw.modifiers);
        // A mouse at rest must not take the pointer back from a finger.
        if std::mem::replace(&mut self.mouse, input.mouse()) != input.mouse() {
            raw.events.push(Event::PointerMoved(pos));
        }
        for (own, button) in BUTTONS {
            // Of a press and a release in one frame, the later is the one that lasts.
            let is_held = input.button_held(own);
            for pressed in [!is_held, is_held] {
                if if pressed { input.button_pressed(own) } else { input.button_released(own) } {
                    if !pressed && input.button_cancelled(own) {
                        raw.events.extend(spoil_click(pos));
                    }
                    raw.events.push(Event::PointerButton { pos, button, pressed, modifiers });
                }
            }
        }
        if input.wheel() != Vec2::ZERO {
            let (unit, delta) = (egui::MouseWheelUnit::Line, input.wheel().to_array().into());
            raw.events.push(Event::MouseWheel { unit, delta, modifiers });
        }
    }

    fn add_touches(&mut self, input: &Input, place: impl Fn(Vec2) -> Pos2, raw: &mut RawInput) {
        use egui::TouchPhase::{End, Move, Start};
        let (button, modifiers) = (PointerButton::Primary, raw.modifiers);
        for touch in input.touches() {
            let (device_id, id) = (egui::TouchDeviceId(0), egui::TouchId(touch.id.0));
            let phases = [
                touch.started.then_some((Start, touch.origin)),
                (touch.delta != Vec2::ZERO).then_some((Move, touch.position)),
                touch.ended.then_some((End, touch.position)),
            ];
            if touch.started {
                self.finger.get_or_insert(touch.id);
            }
            for (phase, pos) in phases.into_iter().flatten().map(|(own, at)| (own, place(at))) {
                raw.events.push(Event::Touch { device_id, id, phase, pos, force: None });
                if self.finger != Some(touch.id) {
                    continue;
                }
                raw.events.push(Event::PointerMoved(pos));
                if phase == End && touch.cancelled {
                    raw.events.extend(spoil_click(pos));
                }
                if phase != Move {
                    let pressed = phase == Start;
                    raw.events.push(Event::PointerButton { pos, button, pressed, modifiers });
                }
                if phase == End {
                    self.finger = None;
                    raw.events.push(Event::PointerGone);
                }
            }
        }
    }

    /// The unfinished text is taken out before any that is typed goes in. egui would handle the next
    /// composition ahead of that too, so one that has already begun waits for a frame.
    fn add_composition(&mut self, input: &Input, events: &mut Vec<Event>) {
        let composing = if input.typed().is_empty() { input.composing() } else { "" };
        if composing != self.composing {
            let changes = [
                self.composing.is_empty().then_some(ImeEvent::Enabled),
                Some(ImeEvent::Preedit(composing.to_owned())),
                composing.is_empty().then_some(ImeEvent::Disabled),
            ];
            events.extend(changes.into_iter().flatten().map(Event::Ime));
            composing.clone_into(&mut self.composing);
        }
    }
}

/// egui cannot cancel a press, but a pointer that has strayed and come back clicks nothing.
fn spoil_click(pos: Pos2) -> [Event; 2] {
    [pos + egui::Vec2::splat(1000.0), pos].map(Event::PointerMoved)
}

/// `has_focus` says that one of egui's widgets has the keyboard.
fn add_keys(input: &Input, has_focus: bool, raw: &mut RawInput) {
    let event = |own: Key, pressed, modifiers| {
        let physical_key = key_at(own);
        let letter = input.shortcut_letter(own).map(String::from);
        let key = letter.as_deref().and_then(egui::Key::from_name).or(physical_key)?;
        // egui finds the repeats itself.
        Some(Event::Key { key, physical_key, pressed, repeat: false, modifiers })
    };
    for stroke in input.keystrokes() {
        let translated = match *stroke {
            Keystroke::Char(character) => Some(Event::Text(character.into())),
            // A game's Tab would give a widget the focus, and with it every key.
            Keystroke::Key { key: Key::Tab, .. } if !has_focus => None,
            Keystroke::Key { key, shift, control, .. } => match input.shortcut_letter(key) {
                Some('c') if control => Some(Event::Copy),
                Some('x') if control => Some(Event::Cut),
                _ => {
                    let mac_cmd = control && raw.modifiers.mac_cmd;
                    let (ctrl, command) = (control && !mac_cmd, control);
                    event(key, true, Modifiers { shift, ctrl, mac_cmd, command, ..raw.modifiers })
                }
            },
            #[allow(unreachable_patterns, reason = "a game's copy of this module needs it")]
            _ => None,
        };
        raw.events.extend(translated);
    }
    let released = Key::ALL.iter().filter(|&&key| input.released(key) && !input.held(key));
    raw.events.extend(released.filter_map(|&key| event(key, false, raw.modifiers)));
}

fn held_modifiers(input: &Input) -> Modifiers {
    let any = |left, right| input.held(left) || input.held(right);
    let ctrl = any(Key::LeftControl, Key::RightControl);
    let mac_cmd = any(Key::LeftSuper, Key::RightSuper);
    let (alt, shift) = (any(Key::LeftAlt, Key::RightAlt), any(Key::LeftShift, Key::RightShift));
    Modifiers { alt, ctrl, shift, mac_cmd, command: ctrl || mac_cmd }
}

/// egui's key at the same place. It has none for a modifier.
fn key_at(key: Key) -> Option<egui::Key> {
    Some(match key {
        Key::Apostrophe => egui::Key::Quote,
        Key::LeftBracket => egui::Key::OpenBracket,
        Key::RightBracket => egui::Key::CloseBracket,
        Key::NumpadAdd => egui::Key::Plus,
        Key::NumpadSubtract => egui::Key::Minus,
        Key::NumpadDivide => egui::Key::Slash,
        Key::NumpadDecimal => egui::Key::Period,
        Key::NumpadEnter => egui::Key::Enter,
        _ => return egui::Key::from_name(&format!("{key:?}")),
    })
}
