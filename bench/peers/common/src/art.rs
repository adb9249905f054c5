//! The texture: every sheet of a scene merged into one, a sheet to a row of cells.

use crate::scene::{CELL, Scene};

const COLORS: [[u8; 3]; 8] = [
    [240, 80, 80],
    [80, 220, 100],
    [90, 130, 250],
    [240, 210, 70],
    [220, 90, 230],
    [70, 220, 230],
    [250, 150, 60],
    [230, 230, 230],
];

/// RGBA with straight alpha, top row first.
pub struct Atlas {
    pub width: u16,
    pub height: u16,
    pub rgba: Vec<u8>,
}

impl Atlas {
    pub fn new(scene: Scene) -> Self {
        let (width, height) = (scene.columns() * CELL, scene.sheets() * CELL);
        let rgba = (0..height).flat_map(|y| (0..width).flat_map(move |x| texel(x, y))).collect();
        Self { width, height, rgba }
    }
}

/// A cell has its sheet's colour, a half-transparent edge, and a dark bar that shows its frame.
fn texel(x: u16, y: u16) -> [u8; 4] {
    let (u, v) = (x % CELL, y % CELL);
    let edge = u == 0 || v == 0 || u == CELL - 1 || v == CELL - 1;
    let bar = !edge && u == 2 + x / CELL;
    let [r, g, b] = if bar { [40; 3] } else { COLORS[usize::from(y / CELL)] };
    [r, g, b, if edge { 128 } else { 255 }]
}
