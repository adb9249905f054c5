//! AngelCode's BMFont. Each of its three forms is read into one [`Description`], whose glyphs are
//! then cut out of the pages.

mod binary;
mod charset;
mod pixels;
mod tags;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;

use charset::Charset;
use glam::{IVec2, UVec2};
use pixels::Sheet;

use crate::asset::format::{Loader, Repairs, libgdx, stem};
use crate::asset::{AtlasPage, Font, Metrics, Raster, Strokes};
use crate::base::error::{Error, error};
use crate::text::bitmap::BitmapFace;

const MAX_LETTERS: usize = 65_534;
const MAX_PAIRS: usize = 1 << 20;

#[derive(Default)]
struct Description {
    /// Negative if it is the height of the letters, and positive if that of their cells.
    size: i16,
    charset: Charset,
    common: Option<Common>,
    /// The range of a distance field, in pixels.
    field: Option<f32>,
    pages: BTreeMap<u8, String>,
    letters: Vec<Letter>,
    pairs: Vec<(i32, i32, i16)>,
    repairs: Repairs,
    /// Why the first entry was left out. It is the error if no letter with pixels is left.
    first_fault: Option<Error>,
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

/// As the file has it: any number may be out of range.
struct Letter {
    id: i32,
    origin: IVec2,
    size: IVec2,
    offset: IVec2,
    advance: i32,
    page: i32,
    channel: u8,
}

impl Description {
    fn leave_out(&mut self, what: &str, fault: Error) {
        self.repairs.note(format_args!("{what} is left out: {fault}"));
        self.first_fault.get_or_insert(fault);
    }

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
    if font.letters.is_empty() && font.first_fault.is_none() || common.line == 0 {
        return Err(error!(Decode, "it has no `char`, or its `lineHeight` is 0"));
    }
    let mut sheets = BTreeMap::new();
    for letter in font.letters.iter().filter(|letter| letter.size.min_element() > 0) {
        let named = u8::try_from(letter.page).ok().and_then(|id| font.pages.get(&id));
        if let (Some(name), Entry::Vacant(slot)) = (named, sheets.entry(letter.page)) {
            let page = page(loader, path, name, (letter.page, font.pages.len()))?;
            slot.insert(Sheet::new(page, common, font.field.is_some()));
        }
    }

    let (line, ascent) = (f32::from(common.line), f32::from(common.base));
    let em = if font.size == 0 { line } else { f32::from(font.size).abs() };
    let strokes = Strokes::Pixels;
    let mut face = BitmapFace::new(Metrics { em, ascent, height: line, line, strokes });
    let mut has_pixels = false;
    for letter in &std::mem::take(&mut font.letters) {
        let id = letter.id;
        let checked = match font.charset.character(id) {
            Some(own) => letter.check(&sheets).map(|advance| (own, advance)),
            // No text holds the id -1, which some fonts give to their box, or a surrogate.
            None if id < 0 || !matches!(font.charset, Charset::Other) => continue,
            None => Err(error!(Decode, "its code page is not read: export the font as Unicode")),
        };
        let (own, advance) = match checked {
            Ok(checked) => checked,
            Err(fault) => {
                font.leave_out("a letter", fault.within(format_args!("char {id}")));
                continue;
            }
        };
        let raster = cut(letter, sheets.get(&letter.page), loader, common, &mut font.repairs)
            .map_err(|error| error.within(format_args!("char {id}")))?;
        if raster.pixels.iter().any(|pixel| !matches!(pixel.a, 0 | u8::MAX)) {
            face.metrics.strokes = Strokes::Pictures;
        }
        has_pixels |= !raster.pixels.is_empty();
        face.add(own, raster, advance);
    }
    if let Some(fault) = font.first_fault.filter(|_| !has_pixels) {
        return Err(fault);
    }
    for &(first, second, amount) in &font.pairs {
        if let [Some(first), Some(second)] = [first, second].map(|id| font.charset.character(id)) {
            face.kern(first, second, amount);
        }
    }
    if font.field.is_some() {
        (face.field, face.metrics.strokes) = (font.field, Strokes::Shapes);
    }
    font.repairs.report(path);
    Ok(face.into_font())
}

/// Page `id` of `count`: the image `name`, or else the region that libGDX packed that into.
fn page(
    loader: &mut Loader,
    font: &Path,
    name: &str,
    (id, count): (i32, usize),
) -> Result<AtlasPage, Error> {
    if !loader.has_image(font, name) {
        let mut regions =
            vec![stem(Path::new(&name.replace('\\', "/"))), format!("{}_{id}", stem(font))];
        regions.extend((count == 1).then(|| stem(font)));
        if let Some(page) = libgdx::region_near(loader, font, &regions)? {
            return Ok(page);
        }
    }
    Ok(AtlasPage { image: loader.named_image(font, name)?, premultiplied: false })
}

impl Letter {
    /// Returns the letter's advance, or the reason that it is unusable.
    fn check(&self, sheets: &BTreeMap<i32, Sheet>) -> Result<i16, Error> {
        let Self { origin, size, offset, advance, page, .. } = *self;
        let [Ok(_), Ok(_), Ok(advance)] = [offset.x, offset.y, advance].map(i16::try_from) else {
            return Err(error!(
                Decode,
                "its offset of {offset} or advance of {advance} is too large"
            ));
        };
        if size.min_element() < 0 {
            return Err(error!(Decode, "its size of {size} is negative"));
        }
        if size.min_element() > 0 {
            let sheet =
                sheets.get(&page).ok_or_else(|| error!(Decode, "there is no page {page}"))?;
            let room = sheet.size();
            if self.within(room).1.min_element() == 0 {
                return Err(error!(
                    Decode,
                    "it starts at {origin}, outside page {page}, whose size is {room}"
                ));
            }
        }
        Ok(advance)
    }

    /// The origin and the size of the part that is on a page. Its size must not be negative.
    fn within(&self, page: UVec2) -> (UVec2, UVec2) {
        let corners = [self.origin, self.origin.saturating_add(self.size)];
        let [min, max] = corners.map(|corner| corner.max(IVec2::ZERO).as_uvec2().min(page));
        (min, max - min)
    }
}

/// The pixels of a checked letter.
fn cut(
    letter: &Letter,
    sheet: Option<&Sheet>,
    loader: &mut Loader,
    common: Common,
    repairs: &mut Repairs,
) -> Result<Raster, Error> {
    let mut raster = Raster::default();
    let Some(sheet) = sheet.filter(|_| letter.size.min_element() > 0) else { return Ok(raster) };
    let (room, most) = (sheet.size(), Raster::MAX_SIDE);
    let (origin, size) = letter.within(room);
    if size != letter.size.as_uvec2() {
        let Letter { id, page, .. } = letter;
        repairs.note(format_args!(
            "char {id} reaches past page {page}, whose size is {room}, and is cut to fit"
        ));
    }
    loader.spend(size.element_product().into())?;
    let cut_off = (origin.as_ivec2() - letter.origin).min(IVec2::splat(i16::MAX.into()));
    let offset = letter.offset + cut_off - IVec2::Y * i32::from(common.base);
    if !raster.reset(offset, size) {
        return Err(error!(Limit, "its size of {size} is over the limit of {most} a side"));
    }
    for (i, pixel) in (0..).zip(&mut raster.pixels) {
        *pixel = sheet.get(origin + UVec2::new(i % size.x, i / size.x), letter.channel);
    }
    Ok(raster)
}
