//! A walk over the chunks of an Aseprite file before its parser sees them.
//!
//! The parser allocates whatever a file claims and inflates without bound, so every size is
//! checked here first. It also refuses a few valid things, which are rewritten in a copy.

use std::collections::BTreeSet;
use std::io::{self, Read};

use flate2::read::ZlibDecoder;

use super::aseprite::Direction;
use crate::asset::decode::Budget;
use crate::asset::image::checked_size;
use crate::error::{Error, error};

const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const TAGS: u16 = 0x2018;
const TILESET: u16 = 0x2023;
/// The three palettes, and slices.
const PLAIN: [u16; 4] = [0x0004, 0x0011, 0x2019, 0x2022];
/// A kind of chunk that the parser passes over.
const UNUSED: u16 = 0x2017;

const MAX_NESTING: u64 = 128;
/// Layers times frames: the parser has a slot for each.
const MAX_CELS: u64 = 1 << 22;

#[derive(Default)]
pub(super) struct Guarded {
    pub bytes: Vec<u8>,
    /// One for each tag.
    pub directions: Vec<Direction>,
    /// What the file uses that the parser does not draw.
    pub ignored: BTreeSet<&'static str>,
}

struct Walk<'a> {
    budget: &'a mut Budget,
    found: Guarded,
    frames: u64,
    pixel_bytes: u64,
    blends_groups: bool,
    layers: u64,
    largest_tile: u64,
}

pub(super) fn guard(budget: &mut Budget, original: &[u8]) -> Result<Guarded, Error> {
    let mut bytes = original.to_vec();
    if bytes.len() < 128 || word(&bytes, 4)? != 0xa5e0 {
        return Err(error!(Decode, "it does not start as an Aseprite file does"));
    }
    let frames = word(&bytes, 6)?;
    let size = checked_size(word(&bytes, 8)? as u32, word(&bytes, 10)? as u32)?;
    budget.spend(frames * u64::from(size.element_product()))?;
    let mut walk = Walk {
        budget,
        found: Guarded::default(),
        frames,
        pixel_bytes: (word(&bytes, 12)? / 8).min(4),
        blends_groups: bytes[14] & 2 != 0,
        layers: 0,
        largest_tile: 1,
    };
    if bytes[34] != bytes[35] {
        walk.found.ignored.insert("the pixel ratio");
    }
    bytes[34..36].fill(1);

    let mut at = 128;
    for frame in 0..frames {
        let within = |error: Error, at| error.within(format_args!("frame {frame}, byte {at}"));
        let counts = word(&bytes, at + 6).and_then(|old| Ok((old, dword(&bytes, at + 12)?)));
        let (old, new) = counts.map_err(|error| within(error, at))?;
        at += 16;
        for _ in 0..if new == 0 { old } else { new } {
            at += walk.chunk(&mut bytes[at..], frame).map_err(|error| within(error, at))?;
        }
    }
    Ok(Guarded { bytes, ..walk.found })
}

impl Walk<'_> {
    /// Checks the chunk at the start of `rest`, and gives its length.
    fn chunk(&mut self, rest: &mut [u8], frame: u64) -> Result<usize, Error> {
        let (length, kind) = (dword(rest, 0)? as usize, word(rest, 4)? as u16);
        let data = rest.get_mut(6..length).ok_or_else(cut_short)?;
        match kind {
            LAYER => self.layer(data)?,
            CEL => self.cel(data)?,
            TILESET => self.tileset(data)?,
            TAGS if frame == 0 => self.tags(data)?,
            _ if PLAIN.contains(&kind) => {}
            // User data and chunks yet to be invented change no pixel.
            _ => rest[4..6].copy_from_slice(&UNUSED.to_le_bytes()),
        }
        Ok(length)
    }

    fn layer(&mut self, data: &mut [u8]) -> Result<(), Error> {
        let (flags, is_group, depth) = (word(data, 0)?, word(data, 2)? == 1, word(data, 4)?);
        let (layers, frames) = (self.layers + 1, self.frames);
        if depth > MAX_NESTING {
            return Err(error!(Limit, "layers nest {depth} deep, over the limit of {MAX_NESTING}"));
        }
        if layers * frames > MAX_CELS || layers > u16::MAX.into() {
            return Err(error!(
                Limit,
                "{layers} layers of {frames} frames are over the limit of 65535 layers or \
                 {MAX_CELS} cels"
            ));
        }
        if self.layers == 0 && depth > 0 {
            return Err(error!(Decode, "the first layer is in a group that does not exist"));
        }
        let (blend, opacity) = (word(data, 10)?, word(data, 12)? & 0xff);
        if is_group && self.blends_groups && (blend, opacity) != (0, 255) {
            self.found.ignored.insert("the opacity or blend mode of a group");
        }
        // Aseprite leaves reference layers out of what it exports, so they are hidden.
        if flags & 64 != 0 {
            data[0] &= !1;
        }
        self.layers = layers;
        Ok(())
    }

    fn cel(&mut self, data: &[u8]) -> Result<(), Error> {
        let (layer, layers) = (word(data, 0)?, self.layers);
        if layer >= layers {
            return Err(error!(Decode, "a cel is on layer {layer}, and there are {layers}"));
        }
        if word(data, 9)? != 0 {
            self.found.ignored.insert("the z-index of a cel");
        }
        let (first, kind) = (word(data, 16)?, word(data, 7)?);
        if kind == 1 {
            let frames = self.frames;
            let outside = || error!(Decode, "a cel links to frame {first}, and there are {frames}");
            return (first < frames).then_some(()).ok_or_else(outside);
        }
        let count = first * word(data, 18)?;
        self.budget.spend(count * if kind == 3 { self.largest_tile } else { 1 })?;
        match kind {
            2 => inflate(data.get(20..), count * self.pixel_bytes, &mut io::sink()),
            3 => {
                let (mut tiles, id_mask) = (Vec::new(), dword(data, 22)? as u32);
                inflate(data.get(48..), count * 4, &mut tiles)?;
                if tiles.as_chunks().0.iter().any(|&tile| u32::from_le_bytes(tile) & !id_mask != 0)
                {
                    self.found.ignored.insert("the flip of a tile");
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn tileset(&mut self, data: &[u8]) -> Result<(), Error> {
        let (flags, tile) = (dword(data, 4)?, word(data, 12)? * word(data, 14)?);
        let count = dword(data, 8)? * tile;
        self.budget.spend(count)?;
        self.largest_tile = self.largest_tile.max(tile);
        if flags & 2 == 0 {
            return Err(error!(Decode, "a tileset is kept in another file: export a sheet"));
        }
        let start = 38 + word(data, 32)? as usize + if flags & 1 == 0 { 0 } else { 8 };
        inflate(data.get(start..), count * self.pixel_bytes, &mut io::sink())
    }

    /// The parser knows no reversed ping-pong, so the directions are taken out here.
    fn tags(&mut self, data: &mut [u8]) -> Result<(), Error> {
        self.found.directions.clear();
        let mut at = 10;
        for _ in 0..word(data, 0)? {
            let name_length = word(data, at + 17)? as usize;
            self.found.directions.push(match std::mem::take(&mut data[at + 4]) {
                0 => Direction::Forward,
                1 => Direction::Reverse,
                2 => Direction::Pingpong,
                3 => Direction::PingpongReverse,
                other => return Err(error!(Decode, "a tag has the unknown direction {other}")),
            });
            at += 19 + name_length;
        }
        Ok(())
    }
}

/// Checks that a stream holds exactly `expected` bytes, reading at most one more.
fn inflate(stream: Option<&[u8]>, expected: u64, to: &mut impl io::Write) -> Result<(), Error> {
    let mut inflated = ZlibDecoder::new(stream.ok_or_else(cut_short)?).take(expected + 1);
    match io::copy(&mut inflated, to) {
        Ok(length) if length == expected => Ok(()),
        Ok(_) => Err(error!(Decode, "compressed pixels are not the {expected} bytes stated")),
        Err(cause) => Err(error!(Decode, "compressed pixels are broken: {cause}")),
    }
}

fn word(bytes: &[u8], at: usize) -> Result<u64, Error> {
    let pair = bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(cut_short)?;
    Ok(u16::from_le_bytes(*pair).into())
}

fn dword(bytes: &[u8], at: usize) -> Result<u64, Error> {
    Ok(word(bytes, at)? | word(bytes, at + 2)? << 16)
}

fn cut_short() -> Error {
    error!(Decode, "the data ends early")
}
