//! The scenes' textures, the same as the peers'.

use bowsprite::prelude::*;

/// The side of a sprite.
pub const CELL: u32 = 8;
pub const FRAMES: u32 = 4;
/// As the peers have.
pub const FILTER: Filter = Filter::Nearest;

const COLORS: [u32; 8] =
    [0xf05050, 0x50dc64, 0x5a82fa, 0xf0d246, 0xdc5ae6, 0x46dce6, 0xfa963c, 0xe6e6e6];

/// A cell has its sheet's colour, a half-clear edge, and a dark bar that shows which frame it is.
pub fn pixel(sheet: usize, x: u32, y: u32) -> Color {
    let (frame, x) = (x / CELL, x % CELL);
    let color = Color::hex(COLORS[sheet % COLORS.len()]);
    if [x, y].iter().any(|at| [0, CELL - 1].contains(at)) {
        color.with_alpha(0.5)
    } else if x == 2 + frame {
        Color::hex(0x282828)
    } else {
        color
    }
}

pub fn cell(sheet: usize, frame: usize) -> Result<Image, Error> {
    Image::from_fn(CELL, CELL, |x, y| pixel(sheet, frame as u32 * CELL + x, y))
}

/// Registers separate textures, and returns the frames of each.
pub fn add_sheets(engine: &Engine, sheets: usize) -> Result<Vec<Vec<FrameId>>, Error> {
    let mut assets = engine.unique::<Assets>();
    let add = |sheet| {
        let image = Image::from_fn(CELL * FRAMES, CELL, |x, y| pixel(sheet, x, y))?;
        let atlas = assets.add(Atlas::grid(image, Grid::new(FRAMES, 1))?.filter(FILTER))?;
        Ok(assets.frames(atlas)?.collect())
    };
    (0..sheets).map(add).collect()
}
