//! Writes small Aseprite files, chunk by chunk.

use std::io::Write;

use bowsprite::Color;
use flate2::Compression;
use flate2::write::ZlibEncoder;

use crate::support::{art, letter};

pub const VISIBLE: u16 = 1;
pub const REFERENCE: u16 = 64;
pub const FLIP_X: u32 = 1 << 31;
pub const FLIP_Y: u32 = 1 << 30;
pub const SWAP: u32 = 1 << 29;

pub fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn dwords(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u16]), text.as_bytes()].concat()
}

pub fn compressed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn rgba(rows: &[&str]) -> Vec<u8> {
    bytemuck::cast_slice(art(rows).pixels()).to_vec()
}

pub fn chunk(kind: u16, parts: &[Vec<u8>]) -> Vec<u8> {
    let data = parts.concat();
    [dwords(&[data.len() as u32 + 6]), words(&[kind]), data].concat()
}

/// Frame `n` shows for `100 * (n + 1)` ms. Index 0 is clear.
pub fn file([width, height]: [u16; 2], bits: u16, frames: &[Vec<Vec<u8>>]) -> Vec<u8> {
    let mut file = words(&[0, 0, 0xa5e0, frames.len() as u16, width, height, bits, 1]);
    file.resize(128, 0);
    for (number, chunks) in (1..).zip(frames) {
        let (count, data) = (chunks.len() as u16, chunks.concat());
        file.extend(dwords(&[data.len() as u32 + 16]));
        file.extend(words(&[0xf1fa, count, 100 * number, 0, count, 0]));
        file.extend(data);
    }
    file
}

/// `kind` is 0 for images, 1 for a group and 2 for tilemaps of tileset 0.
pub fn layer(flags: u16, kind: u16, depth: u16) -> Vec<u8> {
    chunk(0x2004, &[words(&[flags, kind, depth, 0, 0, 0, 255, 0]), string("layer"), dwords(&[0])])
}

pub fn cel(layer: u16, x: i16, z_index: i16, kind: u16, content: &[Vec<u8>]) -> Vec<u8> {
    let (place, kind) = (words(&[layer, x as u16, 0]), words(&[kind, z_index as u16]));
    chunk(0x2005, &[place, vec![255], kind, vec![0; 5], content.concat()])
}

pub fn image_cel(layer: u16, x: i16, z_index: i16, rows: &[&str]) -> Vec<u8> {
    let size = words(&[rows[0].len() as u16, rows.len() as u16]);
    cel(layer, x, z_index, 2, &[size, compressed(&rgba(rows))])
}

pub fn linked_cel(layer: u16, z_index: i16, frame: u16) -> Vec<u8> {
    cel(layer, 0, z_index, 1, &[words(&[frame])])
}

/// One row of tiles.
pub fn tilemap_cel(layer: u16, tiles: &[u32]) -> Vec<u8> {
    let (size, masks) = (words(&[tiles.len() as u16, 1, 32]), [SWAP - 1, FLIP_X, FLIP_Y, SWAP]);
    cel(layer, 0, 0, 3, &[size, dwords(&masks), vec![0; 10], compressed(&dwords(tiles))])
}

/// Square tiles, one below another.
pub fn tileset(rows: &[&str]) -> Vec<u8> {
    let (side, pixels) = (rows[0].len() as u16, compressed(&rgba(rows)));
    let start = [dwords(&[0, 6, rows.len() as u32 / u32::from(side)]), words(&[side, side, 1])];
    let length = dwords(&[pixels.len() as u32]);
    chunk(0x2023, &[start.concat(), vec![0; 14], string("tiles"), length, pixels])
}

pub fn palette(letters: &str) -> Vec<u8> {
    let count = letters.len() as u32;
    let colors = letters.bytes().map(letter).flat_map(|c| [0, 0, c.r, c.g, c.b, c.a]);
    chunk(0x2019, &[dwords(&[count, 0, count - 1, 0, 0]), colors.collect()])
}

pub fn tag(name: &str, [from, to]: [u16; 2], direction: u8, repeat: u16) -> Vec<u8> {
    let start = words(&[1, 0, 0, 0, 0, from, to]);
    chunk(0x2018, &[start, vec![direction], words(&[repeat]), vec![0; 10], string(name)])
}

/// One key, on frame 0, with a centre and a pivot.
pub fn slice(name: &str, bounds: [u32; 4], centre: [u32; 4], pivot: [u32; 2]) -> Vec<u8> {
    let key = dwords(&[&[0], &bounds[..], &centre, &pivot].concat());
    chunk(0x2022, &[dwords(&[1, 3, 0]), string(name), key])
}

/// Sets the blend mode and the opacity of a [`layer`].
pub fn styled(mut layer: Vec<u8>, blend: u8, opacity: u8) -> Vec<u8> {
    (layer[16], layer[18]) = (blend, opacity);
    layer
}

/// Sets the flag of a [`file`] that says that its groups have a blend mode and an opacity.
pub fn with_group_styles(mut file: Vec<u8>) -> Vec<u8> {
    file[14] |= 2;
    file
}

/// A row of pixels, uncompressed.
pub fn row_cel(layer: u16, x: i16, z_index: i16, pixels: &[Color]) -> Vec<u8> {
    cel(
        layer,
        x,
        z_index,
        0,
        &[words(&[pixels.len() as u16, 1]), bytemuck::cast_slice(pixels).into()],
    )
}
