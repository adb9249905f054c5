//! The built-in pixel font.
//!
//! `default_font.txt` holds it as ASCII art. Each block is a line of letters, then their pixel rows
//! from the cap height (7 rows) down. Accented letters are composed here.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use glam::IVec2;

use super::bitmap::BitmapFace;
use crate::asset::{Font, Metrics, Raster, Strokes};
use crate::base::math::Color;

const CAPITAL: i32 = 7;
/// The row at which the small letters start.
const SMALL: i32 = 2;

/// (Combining mark, accented letters, their base letters).
const ACCENTED: [(char, &str, &str); 14] = [
    ('\u{300}', "ÀÈÌÒÙàèìòù", "AEIOUaeıou"),
    ('\u{301}', "ÁÉÍÓÚÝĆĹŃŔŚŹáéíóúýćĺńŕśź", "AEIOUYCLNRSZaeıouyclnrsz"),
    ('\u{302}', "ÂÊÎÔÛŴŶâêîôûŵŷ", "AEIOUWYaeıouwy"),
    ('\u{303}', "ÃÑÕãñõ", "ANOano"),
    ('\u{304}', "ĀĒĪŌŪāēīōū", "AEIOUaeıou"),
    ('\u{306}', "ĂĞăğ", "AGag"),
    ('\u{307}', "ĖİŻėż", "EIZez"),
    ('\u{308}', "ÄËÏÖÜŸäëïöüÿ", "AEIOUYaeıouy"),
    ('\u{30a}', "ÅŮåů", "AUau"),
    ('\u{30b}', "ŐŰőű", "OUou"),
    ('\u{30c}', "ČĎĚŇŘŠŤŽčěňřšž", "CDENRSTZcenrsz"),
    ('\u{326}', "ȘȚșț", "STst"),
    ('\u{327}', "ÇŞŢçşţ", "CSTcst"),
    ('\u{328}', "ĄĘĮŲąęįų", "AEIUaeiu"),
];

/// Kerning: any letter of the first set followed by any of the second is 1 px closer.
const KERNED: [(&str, &str); 4] =
    [("TF", "acdegmnopqrsuvwxyz.,"), ("PVYr7", ".,"), ("L", "TVY'’"), ("aeiou", "j")];

/// A glyph's width, and its pixels from the top left of a capital.
type Drawing = (i32, Vec<IVec2>);

pub(super) fn default_font() -> &'static Font {
    static FONT: LazyLock<Font> = LazyLock::new(build);
    &FONT
}

#[cold]
fn build() -> Font {
    let metrics =
        Metrics { em: 8.0, ascent: 9.0, height: 11.0, line: 11.0, strokes: Strokes::Pixels };
    let (mut face, mut drawings) = (BitmapFace::new(metrics), drawings());
    for (mark, letters, bases) in ACCENTED {
        let drawing = drawings.remove(&mark).expect("every mark is drawn");
        for (letter, base) in letters.chars().zip(bases.chars()) {
            drawings.insert(letter, accented(&drawings[&base], mark, &drawing));
        }
    }
    drawings.insert(' ', (3, Vec::new()));
    drawings.insert('Đ', drawings[&'Ð'].clone());
    drawings.insert('−', drawings[&'–'].clone());
    for (letter, (width, dots)) in drawings {
        let min = dots.iter().copied().reduce(IVec2::min).unwrap_or_default();
        let max = dots.iter().map(|dot| dot + 1).reduce(IVec2::max).unwrap_or_default();
        let mut raster = Raster::default();
        raster.reset(min - IVec2::Y * CAPITAL, (max - min).as_uvec2());
        dots.iter().for_each(|dot| *raster.at((dot - min).as_uvec2()) = Color::WHITE);
        face.add(letter, raster, width as i16 + 1);
    }
    for (firsts, seconds) in KERNED {
        for first in firsts.chars() {
            seconds.chars().for_each(|second| face.kern(first, second, -1));
        }
    }
    face.into_font()
}

fn drawings() -> BTreeMap<char, Drawing> {
    let (mut drawings, mut lines) = (BTreeMap::new(), include_str!("default_font.txt").lines());
    while let Some(letters) = lines.next() {
        // The file writes each combining mark on a dotted circle, which is not a glyph.
        let letters = letters.chars().filter(|letter| !matches!(letter, ' ' | '◌'));
        for (y, row) in (0..).zip(lines.by_ref().take_while(|row| !row.is_empty())) {
            for (letter, cells) in letters.clone().zip(row.split_ascii_whitespace()) {
                let (_, dots) = drawings.entry(letter).or_insert((cells.len() as i32, Vec::new()));
                let inked = (0..).zip(cells.bytes()).filter(|&(_, cell)| cell == b'#');
                dots.extend(inked.map(|(x, _)| IVec2::new(x, y)));
            }
        }
    }
    drawings
}

fn accented((width, dots): &Drawing, mark: char, (mark_width, marks): &Drawing) -> Drawing {
    // Widen a narrow letter, such as i, to fit a wide accent.
    let indent = i32::from(mark_width - width > 2);
    let (width, top) = (width + 2 * indent, dots[0].y.min(SMALL));
    let shift = match mark {
        '\u{328}' => IVec2::new(width - mark_width, 0),
        '\u{326}' | '\u{327}' => IVec2::new((width - mark_width) / 2, 0),
        '\u{301}' => IVec2::new((width - mark_width + 1) / 2, top - 3),
        _ => IVec2::new((width - mark_width) / 2, top - 3),
    };
    let dots = dots.iter().map(|dot| dot + IVec2::X * indent);
    (width, dots.chain(marks.iter().map(|dot| dot + shift)).collect())
}
