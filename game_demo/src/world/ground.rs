//! Turns the land into a tilemap.

use bowsprite::prelude::*;
use fastrand::Rng;

use super::land::{Land, TILE, Terrain};

/// The colour of the sea's tiles, for what lies beyond the map.
pub const OCEAN: Color = Color::hex(0x2464ac);

/// The sheet has a run of frames for each terrain and each set of corners that the next one holds.
/// A run of land is variants, and a run of water is an animation.
pub const RUN: usize = 8;
const CORNER_SETS: usize = 16;
/// In the order of their bits in a set.
const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];

pub fn tilemap(assets: &mut Assets, land: &Land, rng: &mut Rng) -> Result<Tilemap, Error> {
    let mut map = Tilemap::new(TileGrid::orthogonal(TILE, TILE))?;
    let runs = add_tiles(assets, &mut map)?;
    let (first, size) = (IVec2::splat(-land.reach), UVec2::splat(2 * land.reach as u32));
    map.add_layer("ground").fill(first, size, |cell| {
        let run = run_of(cell, |corner| land.at_corner(corner));
        let variants = &runs[run];
        let tile = variants[rng.u32(..variants.len() as u32) as usize];
        tile.flip_x(run.is_multiple_of(CORNER_SETS) && rng.bool())
    })?;
    Ok(map)
}

/// The number of the run that suits the terrains at a cell's corners.
pub fn run_of(cell: IVec2, terrain: impl Fn(IVec2) -> Terrain) -> usize {
    let corners = CORNERS.map(|corner| terrain(cell + corner) as usize);
    let lowest = corners.into_iter().fold(usize::MAX, usize::min);
    let set: usize = (0..4).map(|bit| usize::from(corners[bit] > lowest) << bit).sum();
    lowest * CORNER_SETS + set
}

/// Registers the sheet, and gives the frames of all its runs.
pub fn add_frames(assets: &mut Assets) -> Result<Vec<FrameId>, Error> {
    let image = Image::decode(include_bytes!("../../../assets/terrain.png"))?;
    let sheet = assets.add(Atlas::grid(image, Grid::new(32, 28))?)?;
    Ok(assets.frames(sheet)?.collect())
}

/// Gives the tiles to choose from, for each run of the sheet.
fn add_tiles(assets: &mut Assets, map: &mut Tilemap) -> Result<Vec<Vec<Tile>>, Error> {
    let frames = add_frames(assets)?;
    let tiles = |(number, run): (usize, &[FrameId])| {
        if Terrain::ALL[number / CORNER_SETS] >= Terrain::Sand {
            return run.iter().map(|&frame| map.add_tile(frame)).collect();
        }
        // Surf has to move in step along a shore, but ripples look better out of step.
        let phases = if number % CORNER_SETS == 0 { RUN } else { 1 };
        let from = |phase| Clip::new(run.iter().copied().cycle().skip(phase).take(RUN), 5.0);
        (0..phases).map(|phase| map.add_tile(assets.add_clip(from(phase))?)).collect()
    };
    frames.chunks(RUN).enumerate().map(tiles).collect()
}
