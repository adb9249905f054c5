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
pub(crate) use setter::{Demand, LayoutError, Text, TextQuad, Typesetter};
pub(crate) use strike::LayerScale;
pub use style::{Align, TextStyle};

use crate::asset::{Assets, Font, FontId, Fonts};
use crate::base::error::Error;
use crate::base::math::Rect;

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
        let size = measure(font, &letters, &style);
        SCRATCH.set(letters);
        Ok(size)
    }

    /// Whether `touches` is true of a box around all that a text draws. It may first be asked of a
    /// larger one. True also if the font has been removed, so that layout reports it.
    pub(crate) fn text_may_touch(
        &self,
        letters: &str,
        position: Vec2,
        style: &TextStyle,
        mut touches: impl FnMut(Rect) -> bool,
    ) -> bool {
        let Ok(font) = font_of(&self.fonts, style.font) else { return true };
        let scale = style.size / font.metrics.em;
        // Three ems cover the outline, and the rounding to glyph pixels that may be an em wide.
        let margin = style.shadow.0.abs() + (font.reach * scale + 3.0 * style.size);
        let around = |size: Vec2| {
            let (across, down) = style.align.fractions();
            let top = down.map_or(font.metrics.ascent * scale, |down| down * size.y);
            let corner = position - Vec2::new(across * size.x, top);
            Rect::around([corner, corner + size]).expanded(margin)
        };
        // Before measuring: a text has at most a line for each byte, and one more.
        let tallest = layout::height(font, style, letters.len() + 1) * scale;
        let band = around(Vec2::new(0.0, tallest)).expanded(Vec2::new(f32::INFINITY, 0.0));
        touches(band) && touches(around(measure(font, letters, style)))
    }
}

fn measure(font: &Font, letters: &str, style: &TextStyle) -> Vec2 {
    let (mut width, mut lines) = (0.0, 0);
    layout::lines(font, letters, style, |line| (width, lines) = (line.width.max(width), lines + 1));
    Vec2::new(width, layout::height(font, style, lines)) * (style.size / font.metrics.em)
}
