//! What the keys are called on the player's layout.

use std::fmt;

use super::Input;
use super::Key::{self, *};
use crate::base::linking::LinkFlag;

/// Set when a name is asked for, so that a platform reads the layout only for a game that needs it.
static IS_ASKED: LinkFlag = LinkFlag::new();

/// The keys that a layout gives a character, with the one that they have on a US layout. Each row
/// starts with the PC scan code of its first key, and the others count up from it.
const ROWS: [(u8, &[Key], &str); 4] = [
    (
        2,
        &[
            Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0, Minus,
            Equal,
        ],
        "1234567890-=",
    ),
    (16, &[Q, W, E, R, T, Y, U, I, O, P, LeftBracket, RightBracket], "qwertyuiop[]"),
    (30, &[A, S, D, F, G, H, J, K, L, Semicolon, Apostrophe, Backquote], "asdfghjkl;'`"),
    (43, &[Backslash, Z, X, C, V, B, N, M, Comma, Period, Slash], "\\zxcvbnm,./"),
];

/// Each key that a layout gives a character, with its PC scan code and its character on a US layout.
pub(crate) fn character_keys() -> impl Iterator<Item = (Key, u8, char)> {
    ROWS.into_iter().flat_map(|(first, keys, characters)| {
        keys.iter().zip(first..).zip(characters.chars()).map(|((&key, code), us)| (key, code, us))
    })
}

fn on_us_layout(key: Key) -> Option<char> {
    character_keys().find(|it| it.0 == key).map(|it| it.2)
}

/// A key's name, to show to the player: `Z`, `Ж`, `;`, `Space`, `Left Shift`, `Numpad 5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyName {
    key: Key,
    character: Option<char>,
}

impl fmt::Display for KeyName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(character) = on_us_layout(self.key).map(|us| self.character.unwrap_or(us)) else {
            // `LeftShift` becomes `Left Shift`, and `F12` stays.
            let mut name = format!("{:?}", self.key);
            let starts_word = |c: char| c.is_uppercase() || (c.is_numeric() && name.len() > 3);
            if let Some(at) = name.rfind(starts_word).filter(|&at| at > 0) {
                name.insert(at, ' ');
            }
            return f.pad(&name);
        };
        // AZERTY types its digits with Shift, but players know those keys by them.
        let character = on_us_layout(self.key).filter(char::is_ascii_digit).unwrap_or(character);
        // `ß` has no capital of one letter, and stays as it is on its key.
        let mut capital = character.to_uppercase();
        let shown = if capital.len() == 1 { capital.next() } else { None };
        f.pad(shown.unwrap_or(character).encode_utf8(&mut [0; 4]))
    }
}

impl Input {
    /// What a key is called on the player's layout: on AZERTY, `Key::W` is `Z`. With no window, or
    /// where a browser does not tell, it has its US name.
    pub fn key_name(&self, key: Key) -> KeyName {
        IS_ASKED.set();
        KeyName { key, character: self.layout.iter().find(|it| it.0 == key).map(|it| it.1) }
    }

    /// The letter from `a` to `z` that a key has in shortcuts such as Ctrl+C: its own on a Latin
    /// layout, and its US one on any other.
    pub fn shortcut_letter(&self, key: Key) -> Option<char> {
        let own = self.key_name(key).character.map(|own| own.to_ascii_lowercase());
        let is_latin = self.layout.iter().any(|it| it.1.is_ascii_alphabetic());
        own.filter(|_| is_latin).or(on_us_layout(key)).filter(char::is_ascii_lowercase)
    }

    pub(crate) fn is_layout_used() -> bool {
        IS_ASKED.is_set()
    }

    pub(super) fn label(&mut self, key: Key, character: char) {
        self.layout.retain(|it| it.0 != key);
        if character > ' ' && !character.is_control() {
            self.layout.push((key, character));
        }
    }
}
