//! The keys and the pads' buttons that work a menu or a text field, and that the game does not get.

use glam::Vec2;

use super::editor::{Edit, Motion};
use super::tree::Kind;
use super::{Device, Event, Ui};
use crate::{Input, Key, Keystroke, PadButton};

/// The seconds before a held direction repeats, and between repeats.
const DELAY: f64 = 0.4;
const INTERVAL: f64 = 0.08;

#[derive(Clone, Copy, PartialEq)]
enum Command {
    Move(Vec2),
    /// Down for 1, and up for -1.
    Page(f32),
    Tab,
    Confirm,
    Back,
}

type Binding = (Command, &'static [Key], &'static [PadButton]);

const BINDINGS: [Binding; 9] = {
    use PadButton::*;
    [
        (Command::Move(Vec2::NEG_Y), &[Key::Up, Key::W], &[Up, LeftStickUp]),
        (Command::Move(Vec2::Y), &[Key::Down, Key::S], &[Down, LeftStickDown]),
        (Command::Move(Vec2::NEG_X), &[Key::Left, Key::A], &[Left, LeftStickLeft]),
        (Command::Move(Vec2::X), &[Key::Right, Key::D], &[Right, LeftStickRight]),
        (Command::Page(-1.0), &[Key::PageUp], &[RightStickUp]),
        (Command::Page(1.0), &[Key::PageDown], &[RightStickDown]),
        (Command::Tab, &[Key::Tab], &[]),
        (Command::Confirm, &[Key::Enter, Key::NumpadEnter, Key::Space], &[South]),
        (Command::Back, &[Key::Escape], &[East]),
    ]
};

/// The direction that is held, and when it next repeats. Only a press in a menu starts one, so a
/// key that was held in the game does not run through the menu.
#[derive(Default)]
pub(super) struct Repeat(pub Option<(usize, f64)>);

impl Ui {
    pub(super) fn read_keys(&mut self, input: &Input) {
        let was_typing = self.editor.id.is_some();
        // The game's own buttons count too: Start may open a menu that must then suit a pad.
        if input.pads().any(|(_, pad)| PadButton::ALL.iter().any(|&button| pad.pressed(button))) {
            self.device = Device::Pad;
        } else if !was_typing && Key::ALL.iter().any(|&key| input.pressed(key)) {
            self.device = Device::Keys;
        }
        self.read_typing(input);
        for (index, &(command, keys, buttons)) in BINDINGS.iter().enumerate() {
            let keys = if was_typing { &[] } else { keys };
            let on_pads = |is: fn(&crate::Pad, PadButton) -> bool| {
                input.pads().any(|(_, pad)| buttons.iter().any(|&button| is(&pad, button)))
            };
            if on_pads(crate::Pad::pressed) || keys.iter().any(|&key| input.pressed(key)) {
                if command == Command::Confirm {
                    self.guard.note(self.now, None);
                } else if matches!(command, Command::Move(_) | Command::Page(_)) {
                    self.repeat.0 = Some((index, self.now + DELAY));
                }
                self.obey(command, input, false);
            } else if let Some((_, due)) = self.repeat.0.filter(|held| held.0 == index) {
                if !on_pads(crate::Pad::held) && !keys.iter().any(|&key| input.held(key)) {
                    self.repeat.0 = None;
                } else if self.now >= due {
                    self.repeat.0 = Some((index, self.now + INTERVAL));
                    self.obey(command, input, true);
                }
            }
        }
    }

    fn obey(&mut self, command: Command, input: &Input, is_repeat: bool) {
        if self.editor.id.is_some() && !self.keyboard.is_open {
            // The player has picked up a pad in the middle of typing.
            match command {
                Command::Back => self.editor.id = None,
                _ => self.keyboard.is_open = true,
            }
            return;
        }
        let Some(menu) = self.shown.top_menu() else { return };
        let focused = self.shown.index(self.focus.id);
        let is_stepped =
            |at| matches!(self.shown.field_kind(at), Some(Kind::Track(_) | Kind::Chooser(_)));
        match (command, focused) {
            (Command::Back, _) => self.send(menu, Event::Back),
            (Command::Confirm, Some(at)) if self.shown.places[at].visible().is_none() => {
                self.focus.wants_reveal = true;
            }
            (Command::Confirm, Some(at)) if self.admits(at) => self.activate(at),
            (Command::Move(way), Some(at)) if way.y == 0.0 && is_stepped(at) => {
                self.focus.wants_reveal = true;
                if self.has_settled(at) {
                    self.send(at, Event::Step(way.x as i8));
                }
            }
            (Command::Move(way), Some(at)) => self.focus.go(&mut self.shown, at, way, !is_repeat),
            (Command::Page(sign), Some(at)) => {
                let scroller = self.shown.scrollers(at).next().unwrap_or(at);
                self.shown.scroll_by(at, sign * 0.75 * self.shown.places[scroller].size.y);
            }
            (Command::Tab, Some(_)) => {
                self.focus
                    .cycle(&self.shown, input.held(Key::LeftShift) || input.held(Key::RightShift));
            }
            _ => {}
        }
        if self.focus.has_moved && focused.is_some_and(|at| self.has_settled(at)) {
            self.guard.end_run();
        }
    }

    fn read_typing(&mut self, input: &Input) {
        self.editor.composing.clear();
        let Some(at) = self.shown.index(self.editor.id) else { return };
        self.editor.composing.push_str(input.composing());
        for &stroke in input.keystrokes() {
            let edit = match stroke {
                Keystroke::Char(character) => Edit::Insert(character),
                Keystroke::Key { key, shift, control, .. } => {
                    if let Some(edit) = edit_of(key, input.shortcut_letter(key), shift, control) {
                        edit
                    } else if input.pressed(key) && self.leave_field(at, key, shift) {
                        return;
                    } else {
                        continue;
                    }
                }
                #[allow(unreachable_patterns, reason = "a game's own copy needs it")]
                _ => continue,
            };
            (self.device, self.keyboard.is_open) = (Device::Keys, false);
            self.send(at, Event::Edit(edit));
        }
    }

    /// Ends the typing, if the key is one that does.
    fn leave_field(&mut self, at: usize, key: Key, shift: bool) -> bool {
        match key {
            Key::Enter | Key::NumpadEnter => {
                self.guard.note(self.now, None);
                // The keyboard on the screen covers the field, which so counts as new.
                if !self.keyboard.is_open && !self.admits(at) {
                    return false;
                }
                self.send(at, Event::Submit);
            }
            Key::Tab | Key::Down | Key::Up if self.focus.id == self.editor.id => {
                self.focus.cycle(&self.shown, key == Key::Up || key == Key::Tab && shift);
            }
            Key::Escape | Key::Tab => {}
            _ => return false,
        }
        (self.editor.id, self.device) = (None, Device::Keys);
        true
    }

    /// Keeps from the game what the UI will act on in the next frame.
    pub(super) fn block_keys(&self, input: &mut Input) {
        if self.editor.id.is_some() {
            input.block_keys();
            input.block_pads();
        }
        let Some(menu) = self.shown.top_menu() else { return };
        for (command, keys, buttons) in BINDINGS {
            let is_back = command == Command::Back;
            if if is_back { self.shown.nodes[menu].takes_back } else { self.focus.id.is_some() } {
                keys.iter().for_each(|&key| input.block_key(key));
                buttons.iter().for_each(|&button| input.block_pad_button(button));
            }
        }
    }
}

fn edit_of(key: Key, letter: Option<char>, shift: bool, control: bool) -> Option<Edit> {
    let [back, forth] = match control {
        true => [Motion::WordBack, Motion::WordForth],
        false => [Motion::Back, Motion::Forth],
    };
    let go = |by| Edit::Move { by, selects: shift };
    Some(match (key, letter.filter(|_| control)) {
        (Key::Left, _) => go(back),
        (Key::Right, _) => go(forth),
        (Key::Home, _) => go(Motion::Start),
        (Key::End, _) => go(Motion::End),
        (Key::Backspace, _) => Edit::Delete(back),
        (Key::Delete, _) => Edit::Delete(forth),
        (_, Some('a')) => Edit::SelectAll,
        (_, Some('c')) => Edit::Copy,
        (_, Some('x')) => Edit::Cut,
        _ => return None,
    })
}
