//! Typed text, and the keys that edit it.

use super::{Input, InputEvent, Key};

/// One step of typing. See [`Input::keystrokes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keystroke {
    /// A character of [`Input::typed`].
    Char(char),
    /// A key was pressed, or repeated by the system.
    #[non_exhaustive]
    Key {
        /// Its place. [`Input::shortcut_letter`] gives the letter for a shortcut.
        key: Key,
        /// Shift was down.
        shift: bool,
        /// Ctrl or Command was down, and Alt was not.
        control: bool,
    },
}

impl Keystroke {
    pub(super) fn is_of(self, wanted: Key) -> bool {
        matches!(self, Self::Key { key, .. } if key == wanted)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Typing {
    text: String,
    composing: String,
    pub keystrokes: Vec<Keystroke>,
}

impl Typing {
    pub fn end_step(&mut self) {
        self.text.clear();
        self.keystrokes.clear();
    }

    pub fn push(&mut self, character: char, is_final: bool) {
        if character.is_control() {
            return;
        }
        if is_final {
            self.text.push(character);
            self.keystrokes.push(Keystroke::Char(character));
        } else {
            self.composing.push(character);
        }
    }

    pub fn clear_composition(&mut self) {
        self.composing.clear();
    }
}

impl Input {
    /// The text that was committed since the last step, by keys, their repeats, dead keys, an input
    /// method or a paste. It has no control characters.
    ///
    /// A window sends text only while the game [wants it](crate::Screen::want_text).
    pub fn typed(&self) -> &str {
        &self.typing.text
    }

    /// The input method's unfinished text, to be shown at the caret. It stays from step to step
    /// until it is committed or given up.
    pub fn composing(&self) -> &str {
        &self.typing.composing
    }

    /// Whether the key was pressed, or repeated by the system, since the last step.
    pub fn repeated(&self, key: Key) -> bool {
        self.typing.keystrokes.iter().any(|stroke| stroke.is_of(key))
    }

    /// The [typed](Self::typed) characters and [repeated](Self::repeated) keys, in the order that
    /// they came. A text field goes by these, since one slow frame may hold `a`, Backspace and `b`.
    pub fn keystrokes(&self) -> &[Keystroke] {
        &self.typing.keystrokes
    }

    /// Applies [`InputEvent::Typed`] for each character, as a paste does: each tab, and each line
    /// break but a last one, becomes a space.
    pub fn apply_text(&mut self, text: &str) {
        let is_gap = |it| matches!(it, '\t'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
        for (number, line) in text.lines().enumerate() {
            let line = line.chars().map(|it| if is_gap(it) { ' ' } else { it });
            let characters = (number > 0).then_some(' ').into_iter().chain(line);
            characters.for_each(|character| self.apply(InputEvent::Typed(character)));
        }
    }

    /// Applies the events that make this the [unfinished text](Self::composing).
    pub fn apply_composition(&mut self, text: &str) {
        self.apply(InputEvent::CompositionCleared);
        text.chars().for_each(|character| self.apply(InputEvent::Composed(character)));
    }

    pub(super) fn note_keystroke(&mut self, key: Key) {
        let any = |left, right| self.held(left) || self.held(right);
        let shift = any(Key::LeftShift, Key::RightShift);
        // A browser on Windows reports AltGr as Ctrl and Alt.
        let control = (any(Key::LeftControl, Key::RightControl)
            || any(Key::LeftSuper, Key::RightSuper))
            && !any(Key::LeftAlt, Key::RightAlt);
        self.typing.keystrokes.push(Keystroke::Key { key, shift, control });
    }
}
