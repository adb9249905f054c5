//! Aseprite's tilemaps, drawn into ordinary pictures.

use super::chunks::{Picture, cut_short, dword, inflate, word};
use crate::asset::format::decode::Budget;
use crate::asset::image::checked_size;
use crate::base::error::Error;

pub(super) struct Tileset {
    width: u32,
    height: u32,
    /// One tile after another, in the file's colour mode.
    pixels: Vec<u8>,
}

impl Tileset {
    /// `None` if its tiles are kept in another file.
    pub fn read(
        budget: &mut Budget,
        chunk: &[u8],
        pixel_bytes: usize,
    ) -> Result<Option<Self>, Error> {
        let (flags, tiles) = (dword(chunk, 4)?, dword(chunk, 8)?);
        let tile = checked_size(word(chunk, 12)?.into(), word(chunk, 14)?.into())?;
        let count = u64::from(tiles) * u64::from(tile.element_product());
        budget.spend(count)?;
        let [is_linked, is_included] = [1, 2].map(|bit| flags & bit != 0);
        if !is_included {
            return Ok(None);
        }
        let start = 38 + usize::from(word(chunk, 32)?) + if is_linked { 8 } else { 0 };
        let pixels =
            inflate(chunk.get(start..).ok_or_else(cut_short)?, count * pixel_bytes as u64)?;
        Ok(Some(Self { width: tile.x, height: tile.y, pixels }))
    }

    /// `map` is what follows the common part of a cel. As in Aseprite, a tile that the set does
    /// not have is `clear`.
    pub fn draw(&self, budget: &mut Budget, map: &[u8], clear: &[u8]) -> Result<Picture, Error> {
        let Self { width, height, .. } = *self;
        let (columns, rows) = (u32::from(word(map, 0)?), u32::from(word(map, 2)?));
        let size = checked_size(columns * width, rows * height)?;
        budget.spend(size.element_product().into())?;
        let [id, flip_x, flip_y, swap] =
            [dword(map, 6)?, dword(map, 10)?, dword(map, 14)?, dword(map, 18)?];
        let tiles = inflate(map.get(32..).ok_or_else(cut_short)?, u64::from(columns * rows) * 4)?;
        let tiles = tiles.as_chunks().0;

        let pixel = |x: u32, y: u32| {
            let tile = u32::from_le_bytes(tiles[(y / height * columns + x / width) as usize]);
            let x = if tile & flip_x == 0 { x % width } else { width - 1 - x % width };
            let y = if tile & flip_y == 0 { y % height } else { height - 1 - y % height };
            let (x, y) = if tile & swap == 0 { (x, y) } else { (y, x) };
            let at = u64::from(tile & id) * u64::from(width * height) + u64::from(y * width + x);
            let mut pixels = self.pixels.chunks_exact(clear.len());
            pixels.nth(at.try_into().ok()?).filter(|_| x < width && y < height)
        };
        let pixels = (0..size.element_product())
            .flat_map(|i| pixel(i % size.x, i / size.x).unwrap_or(clear))
            .copied();
        Ok(Picture { size, pixels: pixels.collect() })
    }
}
