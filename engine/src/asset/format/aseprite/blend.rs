//! Blends pictures exactly as Aseprite does, in any of its 19 modes.
//!
//! `ah-asefile` has the arithmetic, but offers it only for a whole file. It also allocates whatever
//! a file claims, panics on bad references, and knows no group opacity, z-index or flipped tile. So
//! it is given a plain file that is written here: one RGBA frame, with a layer for each picture.

use ah_asefile::AsepriteFile;
use glam::UVec2;

use super::chunks::{CEL, FILE_MAGIC, FRAME_MAGIC, LAYER, Style};
use crate::base::error::{Error, error};
use crate::base::math::{Color, PixelRect};

/// A cel, or a group that has been flattened.
pub(super) struct Patch {
    /// On the canvas, and not empty.
    pub area: PixelRect,
    pub pixels: Vec<Color>,
    pub style: Style,
    /// That of the cel, which multiplies that of its layer.
    pub opacity: u8,
}

/// Paints up to 65,536 patches in order over a transparent `area` that holds them all.
pub(super) fn blend(area: PixelRect, patches: Vec<Patch>) -> Result<Vec<Color>, Error> {
    let words = |words: &[u16]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let pair = |pair: UVec2| words(&[pair.x as u16, pair.y as u16]);
    let (count, mut chunks) = (2 * patches.len() as u32, Vec::new());
    let mut add = |kind: u16, parts: &[&[u8]]| {
        let length = 6 + parts.iter().map(|part| part.len()).sum::<usize>();
        chunks.extend((length as u32).to_le_bytes());
        chunks.extend(kind.to_le_bytes());
        parts.iter().for_each(|part| chunks.extend_from_slice(part));
    };
    for Patch { style, .. } in &patches {
        // Visible, an image layer, at the top level, two unused words; then no name.
        add(LAYER, &[&words(&[1, 0, 0, 0, 0, style.blend]), &[style.opacity], &[0; 5]]);
    }
    for (layer, patch) in (0..=u16::MAX).zip(patches) {
        let (origin, size) = (pair(patch.area.origin() - area.origin()), pair(patch.area.size()));
        // The zeros say that the pixels are raw.
        let pixels = bytemuck::cast_slice(&patch.pixels);
        add(CEL, &[&words(&[layer]), &origin, &[patch.opacity], &[0; 9], &size, pixels]);
    }

    let (length, most) = (16 + chunks.len(), u32::MAX);
    let too_long = |_| error!(Limit, "{length} bytes are over the limit of {most} in a frame");
    let mut head = [words(&[0, 0, FILE_MAGIC, 1]), pair(area.size()), words(&[32, 1])].concat();
    head.resize(128, 0);
    head.extend(u32::try_from(length).map_err(too_long)?.to_le_bytes());
    head.extend(words(&[FRAME_MAGIC, 0, 1, 0]));
    head.extend(count.to_le_bytes());
    let file = AsepriteFile::read(std::io::Read::chain(&head[..], &chunks[..]));
    let image = file.map_err(|cause| error!(Decode, "{cause}"))?.frame(0).image();
    Ok(bytemuck::cast_slice(&image).to_vec())
}
