//! What typed text needs on every desktop: switching it on and off, and the shortcut for pasting.

use super::clipboard::SystemClipboard;
use super::native::Native;
use crate::base::math::Rect;
use crate::input::{Input, InputEvent, Key, Keystroke, Screen};
use crate::platform::controls::Clipboard;
use crate::platform::window::Running;

#[derive(Default)]
pub(super) struct TextEntry {
    /// In pixels, as the system was last told.
    area: Option<Rect>,
    /// Not the game's, so that each gets the answers to its own requests.
    clipboard: SystemClipboard,
    /// While a paste is on its way, the keyboard's events that have to follow it.
    waiting: Option<Vec<InputEvent>>,
}

impl TextEntry {
    /// Call it after each frame, and when the focus changes.
    pub fn follow(&mut self, game: &mut Running, system: &mut impl Native) {
        let in_pixels = |screen: &mut Screen| {
            let (Rect { min, max }, scale) = (screen.controls.text_area?, screen.scale());
            Some(Rect { min: min * scale, max: max * scale })
        };
        let area = game.with_unique(in_pixels).flatten().filter(|_| game.has_focus);
        let before = std::mem::replace(&mut self.area, area);
        match (before, area) {
            // The shortcut for pasting goes by the layout.
            (None, Some(_)) => {
                system.read_layout(|key, it| game.send(InputEvent::KeyLabel(key, it)))
            }
            (Some(_), None) => {
                game.send(InputEvent::CompositionCleared);
                // What waited was meant for the field, but no key may be left down.
                let waiting = self.waiting.take().into_iter().flatten();
                waiting
                    .filter(|it| matches!(it, InputEvent::KeyUp(_)))
                    .for_each(|it| game.send(it));
            }
            _ => {}
        }
        if before != area {
            system.set_text_area(area);
        }
    }

    /// Passes on an event of the keyboard.
    pub fn send(&mut self, game: &mut Running, event: InputEvent) {
        if let Some(waiting) = &mut self.waiting {
            return waiting.push(event);
        }
        game.send(event);
        if let (InputEvent::KeyDown(key) | InputEvent::KeyRepeat(key), Some(_)) = (event, self.area)
            && game.with_unique(|input: &mut Input| is_paste(input, key)) == Some(true)
        {
            self.clipboard.request_text();
            self.waiting = Some(Vec::new());
        }
    }

    /// Call it before each frame.
    pub fn finish_paste(&mut self, game: &mut Running) {
        let Some(text) = self.clipboard.take_text() else { return };
        if let Some(waiting) = self.waiting.take() {
            game.send_text(&text);
            waiting.into_iter().for_each(|event| self.send(game, event));
        }
    }
}

/// Whether the key that has just gone down makes Ctrl+V, Command-V or Shift+Insert.
fn is_paste(input: &Input, latest: Key) -> bool {
    // The field may be a tool's, which covers the keys.
    let input = input.uncovered();
    let Some(&Keystroke::Key { key, shift, control }) = input.keystrokes().last() else {
        return false;
    };
    let is_letter = || control && input.shortcut_letter(key) == Some('v');
    key == latest && (is_letter() || (shift && key == Key::Insert))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortcut_pastes_into_a_field_that_blocks_or_covers_the_keys() {
        for take_keys in [Input::block_keys, Input::cover_keys] {
            let mut input = Input::default();
            take_keys(&mut input);
            for key in [Key::LeftControl, Key::V] {
                input.apply(InputEvent::KeyDown(key));
                assert_eq!(is_paste(&input, key), key == Key::V);
            }
        }
    }
}
