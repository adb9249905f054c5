//! Aseprite's three colour modes, and its palettes.

use super::chunks::{bytes, dword, word};
use crate::base::error::{Error, error};
use crate::base::math::Color;

#[derive(Clone, Copy)]
pub(super) enum Mode {
    /// `clear` is the index that is transparent, except on the background layer.
    Indexed {
        clear: u8,
    },
    Grey,
    Rgba,
}

impl Mode {
    pub fn of(header: &[u8; 128]) -> Result<Self, Error> {
        match word(header, 12)? {
            8 => Ok(Self::Indexed { clear: header[28] }),
            16 => Ok(Self::Grey),
            32 => Ok(Self::Rgba),
            other => Err(error!(Decode, "{other} bits a pixel is no colour mode")),
        }
    }

    /// The bytes of a transparent pixel.
    pub fn clear(&self) -> &[u8] {
        match self {
            Self::Indexed { clear } => std::slice::from_ref(clear),
            Self::Grey => &[0; 2],
            Self::Rgba => &[0; 4],
        }
    }

    /// `pixel` is as long as [`Self::clear`].
    pub fn color(self, pixel: &[u8], palette: &Palette, is_background: bool) -> Color {
        match self {
            Self::Indexed { clear } if pixel[0] == clear && !is_background => Color::CLEAR,
            Self::Indexed { .. } => palette.0[usize::from(pixel[0])],
            Self::Grey => Color::rgba(pixel[0], pixel[0], pixel[0], pixel[1]),
            Self::Rgba => Color::rgba(pixel[0], pixel[1], pixel[2], pixel[3]),
        }
    }
}

/// A colour that no chunk has set is transparent. A chunk changes the palette from its frame on.
#[derive(Clone)]
pub(super) struct Palette([Color; 256]);

impl Palette {
    pub const EMPTY: Self = Self([Color::CLEAR; 256]);

    pub fn update(&mut self, chunk: &[u8]) -> Result<(), Error> {
        let mut at = 20;
        for index in dword(chunk, 4)?..=dword(chunk, 8)? {
            let [flags, _, r, g, b, a] = bytes(chunk, at)?;
            self.set(index as usize, Color::rgba(r, g, b, a));
            let has_name = flags & 1 != 0;
            at += if has_name { 8 + usize::from(word(chunk, at + 6)?) } else { 6 };
        }
        Ok(())
    }

    /// Reads either of the two older chunks, whose channels have 8 or 6 `bits`.
    pub fn update_old(&mut self, chunk: &[u8], bits: u32) -> Result<(), Error> {
        let (mut at, mut first) = (2, 0);
        let widen = |level: u8| if bits == 6 { level << 2 | level >> 4 } else { level };
        for _ in 0..word(chunk, 0)? {
            let [skip, count] = bytes(chunk, at)?.map(usize::from);
            (at, first) = (at + 2, first + skip);
            for index in first..first + if count == 0 { 256 } else { count } {
                let [r, g, b] = bytes(chunk, at)?.map(widen);
                self.set(index, Color::rgb(r, g, b));
                at += 3;
            }
        }
        Ok(())
    }

    /// No pixel can name a colour past the 256th.
    fn set(&mut self, index: usize, color: Color) {
        if let Some(entry) = self.0.get_mut(index) {
            *entry = color;
        }
    }
}
