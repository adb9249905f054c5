//! A walk over the chunks of an Aseprite file, which checks every size and every reference.
//!
//! The `asefile` crates allocate whatever a file claims, panic on bad references, and lack group
//! opacity, z-indices and flipped tiles.

use std::collections::HashMap;
use std::io::Read;
use std::rc::Rc;

use flate2::read::ZlibDecoder;
use glam::{IVec2, UVec2};

use super::colors::{Mode, Palette};
use super::tiles::Tileset;
use super::{Tag, marks};
use crate::asset::Slice;
use crate::asset::format::decode::Budget;
use crate::asset::image::checked_size;
use crate::base::error::{Error, error};

const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const OLD_PALETTE: u16 = 0x0004;
const OLDEST_PALETTE: u16 = 0x0011;
const TAGS: u16 = 0x2018;
const PALETTE: u16 = 0x2019;
const SLICE: u16 = 0x2022;
const TILESET: u16 = 0x2023;

const FILE_MAGIC: u16 = 0xa5e0;
const FRAME_MAGIC: u16 = 0xf1fa;
const MAX_NESTING: usize = 128;

/// The parts of a file that affect its frames.
pub(super) struct Document {
    pub size: UVec2,
    pub mode: Mode,
    pub has_square_pixels: bool,
    pub layers: Vec<Layer>,
    pub frames: Vec<Frame>,
    pub pictures: Vec<Picture>,
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
}

pub(super) struct Layer {
    pub is_background: bool,
    pub style: Style,
    /// The layer that is its group, in a file whose groups are flattened by themselves.
    pub group: Option<usize>,
    /// Its place from the bottom: within that group, or else among all the layers.
    pub order: i64,
    shows: bool,
    tileset: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Style {
    pub blend: u16,
    pub opacity: u8,
}

pub(super) struct Frame {
    pub milliseconds: u16,
    pub palette: Rc<Palette>,
    /// The cels of the visible layers.
    pub cels: Vec<Cel>,
}

pub(super) struct Cel {
    pub layer: u16,
    pub z_index: i16,
    pub position: IVec2,
    pub opacity: u8,
    /// Into [`Document::pictures`]. Linked cels share one.
    pub picture: usize,
}

pub(super) struct Picture {
    pub size: UVec2,
    /// Row by row, in the file's colour mode.
    pub pixels: Vec<u8>,
}

impl Picture {
    pub fn area(&self) -> u64 {
        self.size.as_i64vec2().element_product() as u64
    }
}

struct Walk<'a> {
    budget: &'a mut Budget,
    header: &'a [u8; 128],
    found: Document,
    /// The latest layer at each depth, down to the last one read, with whether it is a group.
    path: Vec<(usize, bool)>,
    palette: Rc<Palette>,
    /// Once a new palette chunk is seen, the old kinds are redundant and ignored.
    has_new_palette: bool,
    /// `None` for one that is kept in another file.
    tilesets: HashMap<u32, Option<Tileset>>,
    /// By frame and layer.
    pictures: HashMap<(usize, u16), usize>,
}

pub(super) fn read(budget: &mut Budget, bytes: &[u8]) -> Result<Document, Error> {
    let header = bytes.first_chunk::<128>().filter(|it| it[4..6] == FILE_MAGIC.to_le_bytes());
    let header = header.ok_or_else(|| error!(Decode, "it does not start as an Aseprite file"))?;
    let frames = word(header, 6)?;
    let size = checked_size(word(header, 8)?.into(), word(header, 10)?.into())?;
    budget.spend(u64::from(frames) * u64::from(size.element_product()))?;
    let found = Document {
        size,
        mode: Mode::of(header)?,
        has_square_pixels: header[34] == header[35] || header[34].min(header[35]) == 0,
        layers: Vec::new(),
        frames: Vec::new(),
        pictures: Vec::new(),
        tags: Vec::new(),
        slices: Vec::new(),
    };
    let (path, has_new_palette, tilesets, pictures) = Default::default();
    let palette = Rc::new(Palette::EMPTY);
    let mut walk =
        Walk { budget, header, found, path, palette, has_new_palette, tilesets, pictures };
    let mut at = 128;
    for frame in 0..frames {
        let walked = walk.frame(bytes, &mut at);
        walked.map_err(|error| error.within(format_args!("frame {frame}, byte {at}")))?;
    }
    Ok(walk.found)
}

impl Walk<'_> {
    /// Moves `at` past the frame, or to the chunk that is wrong.
    fn frame(&mut self, file: &[u8], at: &mut usize) -> Result<(), Error> {
        let end = at.saturating_add(dword(file, *at)? as usize);
        let file = file.get(..end).ok_or_else(cut_short)?;
        if word(file, *at + 4)? != FRAME_MAGIC {
            return Err(error!(Decode, "no frame starts here"));
        }
        let (old_count, count) = (word(file, *at + 6)?, dword(file, *at + 12)?);
        let milliseconds = match word(file, *at + 8)? {
            0 => word(self.header, 18)?,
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
                    let tileset = Tileset::read(self.budget, data, self.found.mode.clear().len())?;
                    self.tilesets.insert(dword(data, 0)?, tileset);
                }
                TAGS if self.found.frames.is_empty() => self.found.tags = marks::tags(data)?,
                PALETTE | OLD_PALETTE | OLDEST_PALETTE => self.palette(kind, data)?,
                SLICE => self.found.slices.push(marks::slice(data)?),
                // User data, and chunks yet to be invented, change no pixel.
                _ => {}
            }
            *at += length;
        }
        *at = end;
        self.found.frames.push(Frame { milliseconds, palette: self.palette.clone(), cels });
        Ok(())
    }

    fn layer(&mut self, data: &[u8]) -> Result<(), Error> {
        let (flags, kind, depth) = (word(data, 0)?, word(data, 2)?, usize::from(word(data, 4)?));
        if depth > MAX_NESTING {
            return Err(error!(Limit, "layers nest {depth} deep, over the limit of {MAX_NESTING}"));
        }
        let group = match depth.checked_sub(1).map(|outer| self.path.get(outer)) {
            None => None,
            Some(Some(&(group, true))) => Some(group),
            Some(_) => return Err(error!(Decode, "a layer is in a group that does not exist")),
        };
        let (layers, is_group) = (&mut self.found.layers, kind == 1);
        // Aseprite leaves reference layers out of what it exports.
        let [is_visible, is_background, is_reference] = [1, 8, 64].map(|bit| flags & bit != 0);
        let shows = is_visible && !is_reference && group.is_none_or(|group| layers[group].shows);
        // Unless the header's flag is set, a group's style is zeros and its layers count as
        // ungrouped.
        let [has_opacity, styles_groups] = [1, 2].map(|bit| self.header[14] & bit != 0);
        let opacity = if has_opacity || is_group { word(data, 12)? as u8 } else { 255 };
        let style = Style { blend: word(data, 10)?, opacity };
        let order = match styles_groups {
            true => self.path.get(depth).map_or(0, |&(below, _)| layers[below].order + 1),
            false => layers.len() as i64,
        };
        let tileset = dword(data, 18 + usize::from(word(data, 16)?)).ok().filter(|_| kind == 2);
        self.path.truncate(depth);
        self.path.push((layers.len(), is_group));
        let group = group.filter(|_| styles_groups);
        layers.push(Layer { is_background, style, group, order, shows, tileset });
        Ok(())
    }

    fn cel(&mut self, data: &[u8]) -> Result<Option<Cel>, Error> {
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
        let position = IVec2::new((word(data, 2)? as i16).into(), (word(data, 4)? as i16).into());
        let (z_index, opacity) = (word(data, 9)? as i16, data[6]);
        Ok(Some(Cel { layer, z_index, position, opacity, picture }))
    }

    fn picture(&mut self, cel: &[u8], tileset: Option<u32>) -> Result<Picture, Error> {
        let size = UVec2::new(word(cel, 16)?.into(), word(cel, 18)?.into());
        let (clear, stored) = (self.found.mode.clear(), &cel[20..]);
        self.budget.spend(size.element_product().into())?;
        let length = u64::from(size.element_product()) * clear.len() as u64;
        let pixels = match word(cel, 7)? {
            0 if length > stored.len() as u64 => return Err(cut_short()),
            0 => stored[..length as usize].to_vec(),
            2 => inflate(stored, length)?,
            3 => {
                return match tileset.and_then(|id| self.tilesets.get(&id)) {
                    Some(Some(tileset)) => tileset.draw(self.budget, &cel[16..], clear),
                    Some(None) => {
                        Err(error!(Decode, "a tileset is kept in another file: export a sheet"))
                    }
                    None => Err(error!(Decode, "a tilemap has no tileset")),
                };
            }
            other => return Err(error!(Decode, "a cel is of the unknown kind {other}")),
        };
        Ok(Picture { size, pixels })
    }

    fn palette(&mut self, kind: u16, data: &[u8]) -> Result<(), Error> {
        self.has_new_palette |= kind == PALETTE;
        match (self.found.mode, kind) {
            (Mode::Grey | Mode::Rgba, _) => Ok(()),
            (_, PALETTE) => Rc::make_mut(&mut self.palette).update(data),
            _ if self.has_new_palette => Ok(()),
            (_, OLD_PALETTE) => Rc::make_mut(&mut self.palette).update_old(data, 8),
            _ => Rc::make_mut(&mut self.palette).update_old(data, 6),
        }
    }
}

/// Checks that a stream holds exactly `expected` bytes, reading at most one more.
pub(super) fn inflate(stream: &[u8], expected: u64) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    match ZlibDecoder::new(stream).take(expected + 1).read_to_end(&mut bytes) {
        Ok(length) if length as u64 == expected => Ok(bytes),
        Ok(_) => Err(error!(Decode, "compressed pixels are not the {expected} bytes stated")),
        Err(cause) => Err(error!(Decode, "compressed pixels are broken: {cause}")),
    }
}

pub(super) fn bytes<const N: usize>(data: &[u8], at: usize) -> Result<[u8; N], Error> {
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
