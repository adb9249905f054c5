//! Every key, for the tests that press them.

use bowsprite::Key::{self, *};

/// With its number in Linux's `input-event-codes.h`. An X server's keycode is 8 more.
#[rustfmt::skip]
pub const KEYS: [(Key, u8); 105] = [
    (Escape, 1), (Digit1, 2), (Digit2, 3), (Digit3, 4), (Digit4, 5), (Digit5, 6), (Digit6, 7),
    (Digit7, 8), (Digit8, 9), (Digit9, 10), (Digit0, 11), (Minus, 12), (Equal, 13),
    (Backspace, 14), (Tab, 15), (Q, 16), (W, 17), (E, 18), (R, 19), (T, 20), (Y, 21), (U, 22),
    (I, 23), (O, 24), (P, 25), (LeftBracket, 26), (RightBracket, 27), (Enter, 28),
    (LeftControl, 29), (A, 30), (S, 31), (D, 32), (F, 33), (G, 34), (H, 35), (J, 36), (K, 37),
    (L, 38), (Semicolon, 39), (Apostrophe, 40), (Backquote, 41), (LeftShift, 42),
    (Backslash, 43), (Z, 44), (X, 45), (C, 46), (V, 47), (B, 48), (N, 49), (M, 50), (Comma, 51),
    (Period, 52), (Slash, 53), (RightShift, 54), (NumpadMultiply, 55), (LeftAlt, 56),
    (Space, 57), (CapsLock, 58), (F1, 59), (F2, 60), (F3, 61), (F4, 62), (F5, 63), (F6, 64),
    (F7, 65), (F8, 66), (F9, 67), (F10, 68), (NumLock, 69), (ScrollLock, 70), (Numpad7, 71),
    (Numpad8, 72), (Numpad9, 73), (NumpadSubtract, 74), (Numpad4, 75), (Numpad5, 76),
    (Numpad6, 77), (NumpadAdd, 78), (Numpad1, 79), (Numpad2, 80), (Numpad3, 81), (Numpad0, 82),
    (NumpadDecimal, 83), (F11, 87), (F12, 88), (NumpadEnter, 96), (RightControl, 97),
    (NumpadDivide, 98), (PrintScreen, 99), (RightAlt, 100), (Home, 102), (Up, 103),
    (PageUp, 104), (Left, 105), (Right, 106), (End, 107), (Down, 108), (PageDown, 109),
    (Insert, 110), (Delete, 111), (NumpadEqual, 117), (Pause, 119), (LeftSuper, 125),
    (RightSuper, 126), (Menu, 127),
];
