//! The tiles of the ground. Each is drawn for the terrains at its four corners.

use super::brush::noise;
use super::colors::*;
use crate::canvas::{Canvas, Point, speckle};
use crate::palette::*;
use image::{RgbaImage, imageops};

/// So large that the whole map is four of the engine's chunks, and so four draws at most.
pub const SIDE: i32 = 48;
pub const COLUMNS: i32 = 12;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Terrain {
    Heath,
    Turf,
    Track,
    Paving,
}
use Terrain::*;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tile {
    /// Top left, top right, bottom left and bottom right.
    pub corners: [Terrain; 4],
    pub variant: i32,
}

pub fn tileset(tiles: &[Tile]) -> RgbaImage {
    let rows = tiles.len().div_ceil(COLUMNS as usize) as i32;
    let mut sheet = Canvas::new(COLUMNS * SIDE, rows * SIDE).image();
    for (number, tile) in (0..).zip(tiles) {
        let (x, y) = (number % COLUMNS * SIDE, number / COLUMNS * SIDE);
        imageops::replace(&mut sheet, &tile.draw(number).image(), x.into(), y.into());
    }
    sheet
}

impl Tile {
    /// From 0 to 100. Along a side it depends only on that side's corners, so neighbours meet.
    fn share(&self, (x, y): Point, counts: impl Fn(Terrain) -> bool) -> i32 {
        let [right, down] = [x, y].map(|along| along.clamp(0, SIDE));
        let (left, up) = (SIDE - right, SIDE - down);
        let shares = self.corners.iter().zip([left * up, right * up, left * down, right * down]);
        shares.filter(|(it, _)| counts(**it)).map(|(_, share)| share).sum::<i32>() * 100
            / SIDE.pow(2)
    }

    fn terrain(&self, at: Point) -> Terrain {
        let ragged = noise(at, 12, 4, 1) / 3 + noise(at, 3, 16, 2) / 6;
        let (stone, _) = flagstone(at);
        if self.share(stone, |it| it == Paving) + noise(stone, 4, 12, 3) / 2 > 50 {
            Paving
        } else if self.share(at, |it| it >= Track) + ragged > 54 {
            Track
        } else if self.share(at, |it| it >= Turf) + ragged + noise(at, 2, 24, 4) / 3 > 50 {
            Turf
        } else {
            Heath
        }
    }

    fn draw(&self, salt: i32) -> Canvas {
        let mut canvas = Canvas::new(SIDE, SIDE);
        for (x, y) in (0..SIDE * SIDE).map(|i| (i % SIDE, i / SIDE)) {
            let (own, above) = (self.terrain((x, y)), self.terrain((x, y - 1)));
            let (ramp, tone) = match own {
                Paving => (PAVING, paving((x, y), salt)),
                _ if above == Paving => (PAVING, LINE),
                Track if above < Track => (TRACK, LINE),
                Track if self.terrain((x, y - 3)) < Track => (TRACK, SHADE),
                Track => (TRACK, BASE),
                Turf if above == Track => (TURF, LIGHT),
                Turf => (TURF, BASE),
                Heath => (HEATH, BASE),
            };
            canvas.dot((x, y), ramp, tone);
        }
        (0..16).for_each(|mark| self.mark(&mut canvas, salt, mark));
        canvas
    }

    /// Grass, a pebble or a flower, in one sixteenth of the tile.
    fn mark(&self, canvas: &mut Canvas, salt: i32, mark: i32) {
        let pick = |what, limit| speckle((salt, mark), what, limit);
        let (x, y) = (mark % 4 * 12 + pick(0, 7), mark / 4 * 12 + pick(1, 8));
        let terrain = self.terrain((x, y));
        if terrain != self.terrain((x + 5, y + 4)) {
            return;
        }
        let grass =
            ["4.4 2.2", "..4.. 4.4.4 2.2.2", ".4 42", "2.2 .2.", "4...4 .4.4. .222.", "22..2"];
        let (ramps, picture) = match (terrain, pick(2, 60) as usize) {
            (Turf, 0) => ([TURF, MOON], ".b. bcb .b. .2."),
            (Turf, 1) => ([TURF, WILLOW], "d...d 4.d.2 2.4.. ..2.."),
            (Heath, 0 | 1) => ([HEATH, PLUM], ".c... cb.c. b..bc 2..2."),
            (Turf, n @ ..36) => ([TURF; 2], grass[n % 6]),
            (Heath, n @ ..42) => ([HEATH; 2], grass[n % 6]),
            (Track, n @ ..24) => {
                ([TRACK; 2], [".44. 4432 .11.", "222.. ..222", "4 2", "44 22"][n % 4])
            }
            _ => return,
        };
        canvas.stamp((x, y), &ramps, picture);
    }
}

/// The middle of the stone that a pixel is on, and where on it the pixel is. They lie like bricks.
fn flagstone((x, y): Point) -> (Point, Point) {
    let within = ((x + y.div_euclid(8) % 2 * 6).rem_euclid(12), y.rem_euclid(8));
    ((x - within.0 + 6, y - within.1 + 4), within)
}

fn paving(at: Point, salt: i32) -> usize {
    let (stone, within) = flagstone(at);
    // A stone across a side is shared with a tile of another salt.
    let wear = speckle((stone.0 % SIDE, stone.1), if stone.0 % SIDE == 0 { 0 } else { salt }, 9);
    match within {
        (11, _) | (_, 7) | (0 | 10, 0 | 6) => LINE,
        (x, y) if wear == 3 && x == 3 + y / 2 + y % 2 => LINE,
        _ if wear < 3 => SHADE,
        (x, 0) if x < wear + 2 => LIGHT,
        (_, 6) => SHADE,
        _ => BASE,
    }
}
