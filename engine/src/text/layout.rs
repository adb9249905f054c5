//! Breaks a text into lines, and places their glyphs from left to right. Lengths are in the units
//! of the font.

use std::ops::Range;

use super::TextStyle;
use crate::asset::{Font, Glyph};

/// Tab stops are this many spaces apart.
const TAB: f32 = 4.0;

pub(super) struct Line {
    /// In bytes, without the spaces at which it was wrapped.
    pub range: Range<usize>,
    pub width: f32,
}

/// Goes along a line.
pub(super) struct Caret<'a> {
    font: &'a Font,
    x: f32,
    /// The glyph to kern with.
    before: u16,
}

impl<'a> Caret<'a> {
    pub fn new(font: &'a Font) -> Self {
        Self { font, x: 0.0, before: Glyph::MISSING }
    }

    /// Moves past a letter. Gives its glyph and its place, unless it is blank.
    #[inline(always)]
    pub fn step(&mut self, letter: char) -> Option<(u16, f32)> {
        let plain = letter.is_ascii_graphic();
        if !plain && is_invisible(letter) {
            return None;
        }
        let blank = !plain && letter.is_whitespace();
        let glyph = if blank { self.space(letter) } else { self.font.glyph(letter) };
        let before = std::mem::replace(&mut self.before, glyph.index);
        if before != Glyph::MISSING && glyph.index != Glyph::MISSING {
            self.x += self.font.kerning(before, glyph.index) as f32;
        }
        let place = self.x;
        self.x += f32::from(glyph.advance);
        (!blank).then_some((glyph.index, place))
    }

    /// A space that the font lacks is no box.
    fn space(&mut self, letter: char) -> Glyph {
        let own = [letter, ' '].map(|letter| self.font.glyph(letter));
        let guess = Glyph { index: Glyph::MISSING, advance: (self.font.metrics.em / 3.0) as i16 };
        let [own, space] = own.map(|glyph| (glyph.index != Glyph::MISSING).then_some(glyph));
        let space = space.unwrap_or(guess);
        if letter != '\t' {
            return own.unwrap_or(space);
        }
        let stop = f32::from(space.advance.max(1)) * TAB;
        self.x = ((self.x / stop).floor() + 1.0) * stop;
        Glyph { index: Glyph::MISSING, advance: 0 }
    }
}

/// Calls `add` for each line. There is always one, and one more after each line break.
#[inline]
pub(super) fn lines(font: &Font, text: &str, style: &TextStyle, mut add: impl FnMut(Line)) {
    // With some slack, so that a text fits the width that it measures.
    let limit = style.wrap / style.size * font.metrics.em * 1.0001;
    let mut start = Some(0);
    while let Some(from) = start {
        let line;
        (line, start) = first_line(font, text, from, limit);
        add(line);
    }
}

/// The line that starts at a byte, and the start of the next.
#[inline]
fn first_line(font: &Font, text: &str, start: usize, limit: f32) -> (Line, Option<usize>) {
    let (mut caret, mut before) = (Caret::new(font), ' ');
    // Where the last glyph ends, and the line as it would be if broken at the last chance.
    let (mut inked, mut chance) = ((start, 0.0), None);
    for (at, letter) in text[start..].char_indices() {
        let (at, end) = (start + at, start + at + letter.len_utf8());
        if matches!(letter, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}') {
            let next = end + usize::from(text[at..].starts_with("\r\n"));
            return (whole(start..at, caret.x, inked, limit), Some(next));
        }
        if caret.step(letter).is_some() && limit < f32::INFINITY {
            if inked.0 > start {
                if may_break(before, letter) {
                    chance = Some((inked, at));
                }
                if caret.x > limit && caret.x > inked.1 {
                    let ((end, width), next) = chance.unwrap_or((inked, at));
                    return (Line { range: start..end, width }, Some(next));
                }
            }
            inked = (end, caret.x);
        }
        before = letter;
    }
    (whole(start..text.len(), caret.x, inked, limit), None)
}

/// Spaces at the end count, so that a cursor can be put after them, unless they pass the limit.
#[inline]
fn whole(range: Range<usize>, width: f32, inked: (usize, f32), limit: f32) -> Line {
    Line { range, width: if width > limit { inked.1 } else { width } }
}

/// From the top of the first of some lines to the bottom of the last.
#[inline]
pub(super) fn height(font: &Font, style: &TextStyle, lines: usize) -> f32 {
    font.metrics.height + (lines - 1) as f32 * font.metrics.line * style.line_spacing
}

/// Controls, the soft hyphen, joiners, marks of direction, variation selectors and the BOM.
fn is_invisible(letter: char) -> bool {
    letter.is_control() && letter != '\t'
        || matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(letter, '\u{2060}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

fn may_break(before: char, after: char) -> bool {
    let wide = |letter| matches!(letter as u32, 0x2e80..=0x9fff | 0xf900..=0xfaff | 0xff00..=0xff9f | 0x20000..=0x3ffff);
    match before {
        '\u{a0}' | '\u{2007}' | '\u{202f}' | '\u{2060}' => false,
        '-' | '‐' | '–' | '—' => after.is_alphabetic(),
        _ if before.is_whitespace() || before == '\u{200b}' => true,
        _ => {
            (wide(before) || wide(after))
                && !"([（「『【〈《".contains(before)
                && !".,!?:;)]、。，．！？：；）」』】〉》ー…".contains(after)
        }
    }
}
