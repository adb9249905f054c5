//! The ground: seven terrains, from deep water up to snow, and the edge of each with the next.
//!
//! A terrain has 16 runs of 8 tiles. The bits of a run's number say which corners the next terrain
//! holds: 1 is top left, 2 top right, 4 bottom left and 8 bottom right. A run of water is the frames
//! of a cycle, and a run of land is variants.

use crate::canvas::{Canvas, Point, grid, speckle, wave};
use crate::palette::*;
use image::{RgbaImage, imageops};

const SIDE: i32 = 16;
const GROUNDS: [Ramp; 7] = [DEEP, SHALLOWS, SAND, GRASS, MOSS, ROCK, SNOW];

struct Tile {
    terrain: usize,
    corners: i32,
}

/// Four runs go in a row, so the sheet is 32 tiles by 28.
pub fn sheet() -> RgbaImage {
    let run = |number: i32| {
        let tile = Tile { terrain: number as usize / 16, corners: number % 16 };
        grid(&[tile], (SIDE, SIDE), draw)
    };
    let mut sheet = Canvas::new(32 * SIDE, 28 * SIDE).image();
    for number in 0..7 * 16 {
        let (x, y) = (number % 4 * 8 * SIDE, number / 4 * SIDE);
        imageops::replace(&mut sheet, &run(number), x.into(), y.into());
    }
    sheet
}

fn draw(canvas: &mut Canvas, tile: &Tile, step: i32) {
    for at in (0..SIDE * SIDE).map(|i| (i % SIDE, i / SIDE)) {
        let is_upper = tile.terrain < 6 && tile.rise(at) > 0;
        let plain = || surface(tile.terrain + usize::from(is_upper), at, step, tile.terrain < 2);
        let (ramp, tone) = tile.edge(at, step).unwrap_or_else(plain);
        canvas.dot(at, ramp, tone);
    }
}

impl Tile {
    /// How far inside the next terrain a pixel is, from about -50 to 50. Along a side it depends
    /// only on that side's corners, so neighbours meet.
    fn rise(&self, (x, y): Point) -> i32 {
        let [right, down] = [x, y].map(|along| (2 * along + 1).clamp(0, 2 * SIDE));
        let (left, up) = (2 * SIDE - right, 2 * SIDE - down);
        let shares = [left * up, right * up, left * down, right * down];
        let held: i32 =
            (0..).zip(shares).map(|(bit, share)| (self.corners >> bit & 1) * share).sum();
        let rise = held * 100 / (4 * SIDE * SIDE) - 50;
        let wobble = wave(x / 2 + 1, 35) + wave(y / 2 + 3, 35);
        rise + wobble * (50 - rise.abs()) / 50
    }

    /// The colour of a pixel that belongs to the edge between the two terrains.
    fn edge(&self, (x, y): Point, step: i32) -> Option<(Ramp, usize)> {
        let rise = self.rise((x, y));
        let inside = |dx, dy| self.rise((x + dx, y + dy)) > 0;
        let at_rim = [(0, 1), (0, -1), (1, 0), (-1, 0)].iter().any(|&(x, y)| !inside(x, y));
        let under = (1..=7).find(|&up| rise <= 0 && inside(0, -up));
        let checker = (x + y) % 2 * 10;
        Some(match self.terrain {
            0 if (-22..18).contains(&(rise + checker - 5)) => (SHALLOWS, LINE),
            1 => match rise - wave(step, 75) + 8 {
                -4..4 => (WHITE, LIGHT),
                4.. if rise < 12 => (SAND, LINE),
                4.. if rise < 22 => (SAND, SHADE),
                -12..-4 => (SHALLOWS, LIGHT),
                -31..-12 if rise + checker > -36 => (SHALLOWS, BASE),
                _ => return None,
            },
            2 if rise > 0 && !inside(0, 1) => (GRASS, LINE),
            2 if rise > 0 && at_rim => (GRASS, SHADE),
            2 if under == Some(1) && speckle((x, 0), step, 3) == 0 => (GRASS, LINE),
            2 if matches!(under, Some(1 | 2)) => (SAND, LINE),
            3 if (-22..18).contains(&(rise + speckle((x / 2, y), step, 25) - 12)) => (MOSS, LIGHT),
            4 if rise > 0 && !inside(0, 1) => (ROCK, LIGHT),
            4 if rise > 0 && at_rim => (ROCK, LINE),
            4 => match under? {
                6 | 7 => (MOSS, LINE),
                5 => (STONE, LINE),
                drop if speckle((x, drop / 3), step, 3) == 0 => (ROCK, LINE),
                _ => (CLIFF, [BASE, SHADE][speckle((x / 2, 0), step, 2) as usize]),
            },
            5 if rise > 0 && !inside(0, 1) => (SNOW, LINE),
            5 if rise > 0 && (at_rim || !inside(0, 2)) => (SNOW, SHADE),
            5 if under == Some(1) => (ROCK, SHADE),
            5 if (-30..0).contains(&rise) && speckle((x / 2, y), step, 7) == 0 => (SNOW, SHADE),
            _ => return None,
        })
    }
}

/// The marks on each kind of land, in rows: `-` is shade and `+` light.
const MARKS: [[&str; 3]; 5] = [
    [".--.. -..--", "+ -", "++. .--"],
    ["-.- .-.", "+.+.. +.+.+ -.-.-", ".+ +-"],
    ["-.- .-.", "+.+ -.-", ".--. ---- .--."],
    ["--... ..--. ...--", ".++. +..- .--.", "++ --"],
    [".+++. -...- .---.", "+", "--"],
];

/// A terrain away from its edges. Sand beside water must not change with the water's frames.
fn surface(terrain: usize, (x, y): Point, step: i32, animated: bool) -> (Ramp, usize) {
    let ramp = GROUNDS[terrain];
    let Some(marks) = terrain.checked_sub(2).map(|land| MARKS[land]) else {
        return ripples(terrain, (x, y), step);
    };
    let variant = if animated { 0 } else { step };
    let tone = (0..variant % 4).find_map(|mark| {
        let pick = |salt, limit| speckle((variant, mark), salt + 3 * terrain as i32, limit);
        let (column, row) = (x - pick(0, 12), y - pick(1, 3) - (mark + variant) % 3 * 5);
        let row = marks[pick(2, 3) as usize].split(' ').nth(row.try_into().ok()?)?;
        row.as_bytes().get(usize::try_from(column).ok()?).and_then(|mark| match mark {
            b'-' => Some(SHADE),
            b'+' => Some(LIGHT),
            _ => None,
        })
    });
    (ramp, tone.unwrap_or(BASE))
}

/// Crests that swell, drift and fade.
fn ripples(terrain: usize, (x, y): Point, step: i32) -> (Ramp, usize) {
    let (ramp, calm) = (GROUNDS[terrain], [BASE, SHADE][terrain]);
    for (middle, row, phase) in [(3, 3, 0), (9, 11, 3)] {
        let age = (step + phase) % 8;
        let (half, along) = ([0, 1, 2, 3, 3, 2, 0, 0][age as usize], (x - middle - age / 2).abs());
        match y - row - i32::from(along > 1) {
            0 if along < half => return (ramp, calm + 1),
            1 if along < half - 1 => return (ramp, calm - 1),
            _ => {}
        }
    }
    (ramp, calm)
}
