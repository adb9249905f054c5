//! Shades the fish and bends them through a swim cycle.

use crate::canvas::{Canvas, grid, wave};
use crate::palette::*;
use crate::species::SPECIES;
use image::RgbaImage;

/// Columns left of this one belong to the tail.
const TAIL: i32 = 6;

pub fn sheet() -> RgbaImage {
    grid(&SPECIES, (24, 16), |canvas, map, frame| {
        canvas.solid(|canvas| swim(canvas, map, frame));
    })
}

fn swim(canvas: &mut Canvas, map: &str, frame: i32) {
    let rows: Vec<_> = map.split_whitespace().map(str::as_bytes).collect();
    let top = (16 - rows.len() as i32) / 2;
    // The tail sweeps round an ellipse: up and down, and shorter as it turns away.
    let hidden = 1 + wave(frame + 2, 10);
    for x in 0..rows[0].len() as i32 {
        let reach = (TAIL - x).max(0);
        let slide = (hidden * reach + TAIL / 2) / TAIL;
        let lift = wave(frame, reach * 7 / 2);
        let column: Vec<_> = rows.iter().map(|row| row[x as usize]).collect();
        for y in 0..column.len() {
            if let Some((ramp, tone)) = colour(&column, y) {
                canvas.dot((1 + x + slide, top + y as i32 + lift), ramp, tone);
            }
        }
    }
}

/// Lights one pixel of a column from above.
fn colour(column: &[u8], y: usize) -> Option<(Ramp, usize)> {
    let ramp = match column[y].to_ascii_uppercase() {
        b'.' => return None,
        b'@' => return Some((INK, LINE)),
        b'*' => return Some((WHITE, LIGHT)),
        b'B' => BLUE,
        b'C' => CYAN,
        b'G' => GREEN,
        b'K' => INK,
        b'O' => ORANGE,
        b'P' => PINK,
        b'R' => RED,
        b'W' => WHITE,
        b'Y' => YELLOW,
        other => panic!("no ramp for {:?}", char::from(other)),
    };
    let is_body = |cell: &&u8| **cell != b'.' && !cell.is_ascii_lowercase();
    let above = column[..y].iter().filter(is_body).count();
    let below = column[y + 1..].iter().filter(is_body).count();
    let tone = match (column[y].is_ascii_lowercase(), above + below) {
        // A fin with no body in its column is the tail, which has rays.
        (true, 0) => [BASE, LIGHT][y % 2],
        (true, _) => SHADE,
        _ if above * 4 < below => LIGHT,
        _ if below * 4 < above => SHADE,
        _ => BASE,
    };
    Some((ramp, tone))
}
