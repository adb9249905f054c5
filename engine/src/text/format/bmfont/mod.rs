//! AngelCode's BMFont. Each of its three forms is read into one [`Description`], whose glyphs are
//! then cut out of the pages.

mod binary;
mod pixels;
mod tags;

use std::collections::BTreeMap;
use std::path::Path;

use glam::{IVec2, UVec2};
use pixels::Sheet;

use crate::asset::format::Loader;
use crate::asset::{Font, Metrics, Raster, Strokes};
use crate::error::{Error, error};
use crate::text::bitmap::BitmapFace;

const MAX_LETTERS: usize = 65_534;
const MAX_PAIRS: usize = 1 << 20;

#[derive(Default)]
struct Description {
    /// Negative if it is of the letters and not of their cells.
    size: i16,
    /// The ids past ASCII are those of a Windows code page.
    code_page: bool,
    common: Option<Common>,
    /// The range of a distance field, in pixels.
    field: Option<f32>,
    pages: BTreeMap<u8, String>,
    letters: Vec<Letter>,
    pairs: Vec<(i32, i32, i16)>,
}

#[derive(Clone, Copy)]
struct Common {
    line: u16,
    base: i16,
    /// Each channel holds glyphs of its own.
    packed: bool,
    /// One channel holds the outline in the lower half of its range, and the glyph in the upper.
    encoded: bool,
}

impl Common {
    /// The value of `alphaChnl` for that.
    const ENCODED: u8 = 2;
}

struct Letter {
    id: i32,
    origin: [u16; 2],
    size: [u16; 2],
    offset: [i16; 2],
    advance: i16,
    page: u8,
    channel: u8,
}

impl Description {
    fn add_letter(&mut self, letter: Letter) -> Result<(), Error> {
        if self.letters.len() == MAX_LETTERS {
            return Err(error!(Limit, "the font has more than the limit of {MAX_LETTERS} letters"));
        }
        self.letters.push(letter);
        Ok(())
    }

    fn add_pair(&mut self, first: i32, second: i32, amount: i16) -> Result<(), Error> {
        if self.pairs.len() == MAX_PAIRS {
            return Err(error!(Limit, "the font has more than the limit of {MAX_PAIRS} pairs"));
        }
        self.pairs.push((first, second, amount));
        Ok(())
    }
}

pub fn read(loader: &mut Loader, path: &Path, bytes: &[u8]) -> Result<Font, Error> {
    let mut font = Description::default();
    match bytes.strip_prefix(b"BMF") {
        Some(rest) => binary::read(rest, &mut font)?,
        None => tags::read(bytes, &mut font)?,
    }
    let common = font.common.ok_or_else(|| {
        error!(Decode, "it has no `common` part, so it is no BMFont in text, XML or binary")
    })?;
    if font.letters.is_empty() || common.line == 0 {
        return Err(error!(Decode, "it has no `char`, or its `lineHeight` is 0"));
    }
    if font.code_page && font.letters.iter().any(|letter| letter.id > 0x7f) {
        return Err(error!(Decode, "its letters are in a code page: export the font as Unicode"));
    }
    let mut sheets = BTreeMap::new();
    for (&id, name) in &font.pages {
        sheets
            .insert(id, Sheet::new(loader.named_image(path, name)?, common, font.field.is_some()));
    }

    let (line, ascent) = (f32::from(common.line), f32::from(common.base));
    let em = if font.size == 0 { line } else { f32::from(font.size).abs() };
    let strokes = Strokes::Pixels;
    let mut face = BitmapFace::new(Metrics { em, ascent, height: line, line, strokes });
    for letter in &font.letters {
        // No text holds the id -1, which some fonts give to their box, or a surrogate.
        let Some(own) = character(letter.id) else { continue };
        let raster = cut(letter, &sheets, loader, common)
            .map_err(|error| error.within(format_args!("char {}", letter.id)))?;
        if raster.pixels.iter().any(|pixel| !matches!(pixel.a, 0 | u8::MAX)) {
            face.metrics.strokes = Strokes::Pictures;
        }
        face.add(own, raster, letter.advance);
    }
    for &(first, second, amount) in &font.pairs {
        if let Some((first, second)) = character(first).zip(character(second)) {
            face.kern(first, second, amount);
        }
    }
    if font.field.is_some() {
        (face.field, face.metrics.strokes) = (font.field, Strokes::Shapes);
    }
    Ok(face.into_font())
}

fn character(id: i32) -> Option<char> {
    // Unicode has only controls here, where the ANSI code page has the euro and curly quotes.
    if (0x80..0xa0).contains(&id) {
        return encoding_rs::WINDOWS_1252.decode_without_bom_handling(&[id as u8]).0.chars().next();
    }
    char::from_u32(id as u32)
}

fn cut(
    letter: &Letter,
    sheets: &BTreeMap<u8, Sheet>,
    loader: &mut Loader,
    common: Common,
) -> Result<Raster, Error> {
    let [origin, size] = [letter.origin, letter.size].map(|pair| UVec2::from(pair.map(u32::from)));
    let (mut raster, page) = (Raster::default(), letter.page);
    if size.min_element() == 0 {
        return Ok(raster);
    }
    let sheet = sheets.get(&page).ok_or_else(|| error!(Decode, "there is no page {page}"))?;
    let (end, room, most) = (origin + size, sheet.size(), Raster::MAX_SIDE);
    if end.cmpgt(room).any() {
        return Err(error!(Decode, "it ends at {end}, outside page {page}, whose size is {room}"));
    }
    loader.spend(size.element_product().into())?;
    let offset = IVec2::from(letter.offset.map(i32::from)) - IVec2::Y * i32::from(common.base);
    if !raster.reset(offset, size) {
        return Err(error!(Limit, "its size of {size} is over the limit of {most} a side"));
    }
    for (i, pixel) in (0..).zip(&mut raster.pixels) {
        *pixel = sheet.get(origin + UVec2::new(i % size.x, i / size.x), letter.channel);
    }
    Ok(raster)
}
