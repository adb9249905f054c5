//! A walk over the chunks of an Aseprite file, which checks every size and every reference.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::io::{self, Read};

use flate2::read::ZlibDecoder;

use super::Direction;
use super::tiles::Tileset;
use crate::asset::decode::Budget;
use crate::asset::image::checked_size;
use crate::error::{Error, error};

pub(super) const LAYER: u16 = 0x2004;
pub(super) const CEL: u16 = 0x2005;
const OLD_PALETTE: u16 = 0x0004;
const OLDEST_PALETTE: u16 = 0x0011;
const TAGS: u16 = 0x2018;
const PALETTE: u16 = 0x2019;
const SLICE: u16 = 0x2022;
const TILESET: u16 = 0x2023;

pub(super) const FRAME_MAGIC: u16 = 0xf1fa;
const MAX_NESTING: usize = 128;

/// What of a file shows in its frames.
pub(super) struct Document<'a> {
    pub header: &'a [u8; 128],
    pub layers: Vec<Layer<'a>>,
    pub frames: Vec<Frame>,
    pub pictures: Vec<Picture<'a>>,
    /// Palettes, tags and slices, by kind of chunk.
    pub others: Vec<(u16, Cow<'a, [u8]>)>,
    /// One for each tag.
    pub directions: Vec<Direction>,
    /// What the file uses that is not drawn.
    pub ignored: BTreeSet<&'static str>,
}

pub(super) struct Layer<'a> {
    pub is_background: bool,
    pub blend: u16,
    pub opacity: u8,
    shows: bool,
    tileset: Option<&'a [u8]>,
}

pub(super) struct Frame {
    pub milliseconds: u16,
    /// Of the layers that show.
    pub cels: Vec<Cel>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Cel {
    pub layer: u16,
    pub z_index: i16,
    /// The position and the opacity, as the file has them.
    pub placement: [u8; 5],
    /// Into [`Document::pictures`]. Linked cels share one.
    pub picture: usize,
}

pub(super) struct Picture<'a> {
    pub size: [u16; 2],
    pub is_compressed: bool,
    pub pixels: Cow<'a, [u8]>,
}

impl Picture<'_> {
    pub fn area(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }
}

struct Walk<'a, 'b> {
    budget: &'b mut Budget,
    found: Document<'a>,
    /// A clear pixel in the file's colour mode.
    clear: &'a [u8],
    /// Whether each group around the next layer shows.
    groups: Vec<bool>,
    tilesets: HashMap<u32, Tileset>,
    /// By frame and layer.
    pictures: HashMap<(usize, u16), usize>,
}

pub(super) fn read<'a>(budget: &mut Budget, bytes: &'a [u8]) -> Result<Document<'a>, Error> {
    let header = bytes.first_chunk::<128>().filter(|header| header[4..6] == [0xe0, 0xa5]);
    let header = header.ok_or_else(|| error!(Decode, "it does not start as an Aseprite file"))?;
    let frames = word(header, 6)?;
    let size = checked_size(word(header, 8)?.into(), word(header, 10)?.into())?;
    budget.spend(u64::from(frames) * u64::from(size.element_product()))?;
    let clear = match word(header, 12)? {
        8 => &header[28..29],
        16 => &[0; 2],
        32 => &[0; 4],
        other => return Err(error!(Decode, "{other} bits a pixel is no colour mode")),
    };
    let mut found = Document {
        header,
        layers: Vec::new(),
        frames: Vec::new(),
        pictures: Vec::new(),
        others: Vec::new(),
        directions: Vec::new(),
        ignored: BTreeSet::new(),
    };
    if header[34] != header[35] && header[34].min(header[35]) > 0 {
        found.ignored.insert("the pixel ratio");
    }
    let (groups, tilesets, pictures) = Default::default();
    let (mut walk, mut at) = (Walk { budget, found, clear, groups, tilesets, pictures }, 128);
    for frame in 0..frames {
        let walked = walk.frame(bytes, &mut at);
        walked.map_err(|error| error.within(format_args!("frame {frame}, byte {at}")))?;
    }
    Ok(walk.found)
}

impl<'a> Walk<'a, '_> {
    /// Moves `at` past the frame, or to the chunk that is wrong.
    fn frame(&mut self, file: &'a [u8], at: &mut usize) -> Result<(), Error> {
        let end = at.saturating_add(dword(file, *at)? as usize);
        let file = file.get(..end).ok_or_else(cut_short)?;
        if word(file, *at + 4)? != FRAME_MAGIC {
            return Err(error!(Decode, "no frame starts here"));
        }
        let (old_count, count) = (word(file, *at + 6)?, dword(file, *at + 12)?);
        let milliseconds = match word(file, *at + 8)? {
            0 => word(self.found.header, 18)?,
            own => own,
        };
        let mut cels = Vec::new();
        *at += 16;
        for _ in 0..if count == 0 { old_count.into() } else { count } {
            let (length, kind) = (dword(file, *at)? as usize, word(file, *at + 4)?);
            let data = file[*at..].get(6..length).ok_or_else(cut_short)?;
            match kind {
                LAYER => self.layer(data)?,
                CEL => cels.extend(self.cel(data)?),
                TILESET => {
                    let tileset = Tileset::read(self.budget, data, self.clear.len())?;
                    self.tilesets.insert(dword(data, 0)?, tileset);
                }
                TAGS if self.found.frames.is_empty() => self.tags(data)?,
                PALETTE | OLD_PALETTE | OLDEST_PALETTE => self.palette(kind, data)?,
                SLICE => self.found.others.push((kind, data.into())),
                // User data, and chunks yet to be invented, change no pixel.
                _ => {}
            }
            *at += length;
        }
        *at = end;
        self.found.frames.push(Frame { milliseconds, cels });
        Ok(())
    }

    fn layer(&mut self, data: &'a [u8]) -> Result<(), Error> {
        let (flags, kind, depth) = (word(data, 0)?, word(data, 2)?, usize::from(word(data, 4)?));
        if depth > MAX_NESTING {
            return Err(error!(Limit, "layers nest {depth} deep, over the limit of {MAX_NESTING}"));
        }
        if depth > self.groups.len() {
            return Err(error!(Decode, "a layer is in a group that does not exist"));
        }
        self.groups.truncate(depth);
        // Aseprite leaves reference layers out of what it exports.
        let (is_visible, is_reference) = (flags & 1 != 0, flags & 64 != 0);
        let shows = is_visible && !is_reference && self.groups.last() != Some(&false);
        let [has_opacity, blends_groups] = [1, 2].map(|bit| self.found.header[14] & bit != 0);
        let opacity = if has_opacity { word(data, 12)? as u8 } else { 255 };
        let blend = word(data, 10)?;
        if kind == 1 {
            self.groups.push(shows);
            if shows && blends_groups && (blend, opacity) != (0, 255) {
                self.found.ignored.insert("the opacity or blend mode of a group");
            }
        }
        let tileset = data.get(18 + usize::from(word(data, 16)?)..).filter(|_| kind == 2);
        let is_background = flags & 8 != 0;
        self.found.layers.push(Layer { is_background, blend, opacity, shows, tileset });
        Ok(())
    }

    fn cel(&mut self, data: &'a [u8]) -> Result<Option<Cel>, Error> {
        let (layer, layers) = (word(data, 0)?, &self.found.layers);
        let Some(&Layer { shows, tileset, .. }) = layers.get(usize::from(layer)) else {
            return Err(error!(
                Decode,
                "a cel is on layer {layer}, and there are {}",
                layers.len()
            ));
        };
        if !shows {
            return Ok(None);
        }
        let picture = if word(data, 7)? == 1 {
            let frame = word(data, 16)?;
            let linked = self.pictures.get(&(frame.into(), layer));
            *linked.ok_or_else(|| error!(Decode, "a cel links to frame {frame}, which has none"))?
        } else {
            let picture = self.picture(data, tileset)?;
            self.found.pictures.push(picture);
            self.found.pictures.len() - 1
        };
        if self.pictures.insert((self.found.frames.len(), layer), picture).is_some() {
            return Err(error!(Decode, "layer {layer} has two cels"));
        }
        let cel =
            Cel { layer, z_index: word(data, 9)? as i16, placement: bytes(data, 2)?, picture };
        Ok(Some(cel))
    }

    fn picture(&mut self, cel: &'a [u8], tileset: Option<&[u8]>) -> Result<Picture<'a>, Error> {
        let (kind, size, pixels) = (word(cel, 7)?, [word(cel, 16)?, word(cel, 18)?], &cel[20..]);
        let mut picture = Picture { size, is_compressed: kind == 2, pixels: pixels.into() };
        self.budget.spend(picture.area())?;
        let length = picture.area() * self.clear.len() as u64;
        match kind {
            0 if length > pixels.len() as u64 => return Err(cut_short()),
            0 => {}
            2 => inflate(pixels, length, &mut io::sink())?,
            3 => {
                let tileset = tileset.and_then(|id| self.tilesets.get(&dword(id, 0).ok()?));
                let tileset = tileset.ok_or_else(|| error!(Decode, "a tilemap has no tileset"))?;
                picture = tileset.draw(self.budget, &cel[16..], self.clear)?;
            }
            other => return Err(error!(Decode, "a cel is of the unknown kind {other}")),
        }
        Ok(picture)
    }

    fn palette(&mut self, kind: u16, data: &'a [u8]) -> Result<(), Error> {
        // Only indexed colours need one.
        if self.clear.len() > 1 {
            return Ok(());
        }
        if kind == PALETTE && dword(data, 8)? as usize > data.len() {
            return Err(cut_short());
        }
        if self.found.frames.is_empty() {
            self.found.others.push((kind, data.into()));
        } else {
            self.found.ignored.insert("a change of palette after the first frame");
        }
        Ok(())
    }

    /// The parser knows no reversed ping-pong, so the directions are taken out here.
    fn tags(&mut self, data: &[u8]) -> Result<(), Error> {
        self.found.directions.clear();
        let (mut data, mut at) = (data.to_vec(), 10);
        for _ in 0..word(&data, 0)? {
            let name_length = usize::from(word(&data, at + 17)?);
            self.found.directions.push(match std::mem::take(&mut data[at + 4]) {
                0 => Direction::Forward,
                1 => Direction::Reverse,
                2 => Direction::Pingpong,
                3 => Direction::PingpongReverse,
                other => return Err(error!(Decode, "a tag has the unknown direction {other}")),
            });
            at += 19 + name_length;
        }
        self.found.others.push((TAGS, data.into()));
        Ok(())
    }
}

/// Checks that a stream holds exactly `expected` bytes, reading at most one more.
pub(super) fn inflate(stream: &[u8], expected: u64, to: &mut impl io::Write) -> Result<(), Error> {
    match io::copy(&mut ZlibDecoder::new(stream).take(expected + 1), to) {
        Ok(length) if length == expected => Ok(()),
        Ok(_) => Err(error!(Decode, "compressed pixels are not the {expected} bytes stated")),
        Err(cause) => Err(error!(Decode, "compressed pixels are broken: {cause}")),
    }
}

fn bytes<const N: usize>(data: &[u8], at: usize) -> Result<[u8; N], Error> {
    data.get(at..).and_then(<[u8]>::first_chunk).copied().ok_or_else(cut_short)
}

pub(super) fn word(data: &[u8], at: usize) -> Result<u16, Error> {
    bytes(data, at).map(u16::from_le_bytes)
}

pub(super) fn dword(data: &[u8], at: usize) -> Result<u32, Error> {
    bytes(data, at).map(u32::from_le_bytes)
}

pub(super) fn cut_short() -> Error {
    error!(Decode, "the data ends early")
}
