//! Fonts and the layout of text, all on the CPU.
//!
//! Every kind of font is a [`Face`](crate::asset::Face), which draws one glyph at one size. The
//! glyphs of all of them share one bounded page, where each is an ordinary frame: so text joins
//! any draw, and a backend knows nothing of it.
//!
//! The readers in `format/` are reached only from `load.rs`, so the linker drops them from a game that uses
//! only the default font.

mod atlas;
mod bitmap;
mod breaks;
mod composite;
mod default_font;
mod format;
mod layout;
mod load;
mod outline;
mod setter;
mod strike;
mod style;

use std::cell::Cell;
use std::fmt::{Display, Write};

use glam::Vec2;
pub(crate) use setter::{Demand, LayoutError, Mark, Text, Typesetter};
pub(crate) use strike::View;
pub use style::{Align, TextStyle};

use crate::asset::{Assets, Font, FontId, Fonts};
use crate::base::error::Error;

#[inline]
fn font_of(fonts: &Fonts, id: FontId) -> Result<&Font, Error> {
    if id == FontId::DEFAULT { Ok(default_font::default_font()) } else { fonts.get(id) }
}

impl Assets {
    /// The width of a text's widest line and the height of all its lines, as
    /// [`Pen::text`](crate::Pen::text) lays them out. The outline and the shadow do not count, and
    /// an empty text is one line high. It rasterises nothing.
    ///
    /// # Errors
    /// If the font has been removed.
    pub fn measure_text(&self, text: impl Display, style: TextStyle) -> Result<Vec2, Error> {
        thread_local!(static SCRATCH: Cell<String> = const { Cell::new(String::new()) });
        let (font, mut letters) = (font_of(&self.fonts, style.font)?, SCRATCH.take());
        letters.clear();
        _ = write!(letters, "{text}");
        let (mut width, mut lines) = (0.0, 0);
        layout::lines(font, &letters, &style, |line| {
            (width, lines) = (line.width.max(width), lines + 1);
        });
        SCRATCH.set(letters);
        Ok(Vec2::new(width, layout::height(font, &style, lines)) * (style.size / font.metrics.em))
    }
}
