//! Small houses, seen from the front and above.

use crate::canvas::{Canvas, speckle};
use crate::palette::*;
use crate::props::at;

const EAVES: i32 = -13;

/// `half` is half the width of the wall. A wide one has room for a second window and a chimney.
pub fn hut(canvas: &mut Canvas, half: i32, roofing: Ramp, walls: Ramp) {
    let (is_wide, ridge) = (half > 12, EAVES - half - 1);
    canvas.shadow(at(4, -1), (half + 7, 6));
    canvas.solid(|canvas| wall(canvas, half, walls));
    let door = if is_wide { 0 } else { -4 };
    canvas.solid(|canvas| {
        for x in -2..2 {
            canvas.line(at(door + x, -8), at(door + x, -1), BLUE, SHADE);
        }
        canvas.dot(at(door + 1, -4), YELLOW, BASE);
    });
    for &left in if is_wide { &[-10, 6][..] } else { &[3] } {
        canvas.outlined(LINE, 255, |canvas| {
            for (x, y) in (0..16).map(|i| (i % 4, i / 4)) {
                canvas.dot(at(left + x, y - 9), YELLOW, if x + y < 3 { LIGHT } else { BASE });
            }
        });
    }
    canvas.solid(|canvas| roof(canvas, half + 3, ridge, roofing));
    if is_wide {
        canvas.solid(|canvas| {
            for (x, tone) in [(6, LIGHT), (7, BASE), (8, BASE), (9, SHADE)] {
                canvas.line(at(x, ridge - 4), at(x, ridge + 3), STONE, tone);
            }
            canvas.line(at(7, ridge - 3), at(8, ridge - 3), STONE, LINE);
        });
    }
}

fn wall(canvas: &mut Canvas, half: i32, ramp: Ramp) {
    for (x, y) in (-half..half).flat_map(|x| (EAVES..0).map(move |y| (x, y))) {
        let (ramp, tone) = match y {
            _ if x == -half || x == half - 1 => (WOOD, SHADE),
            -2.. => (STONE, [BASE, SHADE][usize::from((x + 2 * y) % 4 == 0)]),
            _ if y < EAVES + 3 || ramp == WOOD && y % 3 == 0 => (ramp, SHADE),
            _ => (ramp, BASE),
        };
        canvas.dot(at(x, y), ramp, tone);
    }
}

/// Courses of tiles or thatch, on a roof that narrows to its ridge.
fn roof(canvas: &mut Canvas, half: i32, ridge: i32, ramp: Ramp) {
    for y in ridge..=EAVES {
        let (half, course) = (half - (EAVES - y) / 3, (EAVES - y) / 3);
        for x in -half..half {
            let tone = match (EAVES - y) % 3 {
                _ if y == ridge || x < 2 - half => LIGHT,
                _ if x >= half - 2 => SHADE,
                0 if (x + 2 * course) % 4 != 0 => SHADE,
                _ if speckle(((x + 2 * course) >> 1, course), 0, 6) == 0 => LIGHT,
                _ => BASE,
            };
            canvas.dot(at(x, y), ramp, tone);
        }
    }
}
