//! A brig under full sail, heading right.

use crate::canvas::{Canvas, Point, wave};
use crate::palette::*;
use image::RgbaImage;

pub fn draw() -> RgbaImage {
    let mut canvas = Canvas::new(96, 96);
    let stays = [
        ((51, 14), (93, 56)),
        ((56, 28), (80, 64)),
        ((26, 10), (51, 18)),
        ((25, 9), (4, 64)),
        ((92, 58), (68, 81)),
    ];
    for (from, to) in stays {
        canvas.line(from, to, SAIL, LINE);
    }
    for (x, top) in [(26, 3), (50, 9)] {
        mast(&mut canvas, x, top);
    }
    // Middle of the yard, half its length, and the sail's drop.
    let sails = [
        ((25, 46), 11, 16),
        ((25, 27), 10, 16),
        ((26, 13), 7, 11),
        ((50, 48), 10, 16),
        ((50, 31), 8, 14),
        ((50, 19), 6, 9),
    ];
    for (yard, half, drop) in sails {
        canvas.solid(|canvas| square_sail(canvas, yard, half, drop));
    }
    canvas.solid(|canvas| jib(canvas, (59, 22), (87, 50), (74, 51)));
    canvas.solid(|canvas| jib(canvas, (62, 37), (76, 58), (65, 61)));
    canvas.solid(|canvas| {
        canvas.line((64, 71), (94, 56), WOOD, LIGHT);
        canvas.line((64, 72), (90, 59), WOOD, BASE);
        canvas.line((64, 73), (82, 64), WOOD, SHADE);
    });
    canvas.solid(hull);
    canvas.image()
}

fn mast(canvas: &mut Canvas, x: i32, top: i32) {
    for foot in [-8, -4, 5] {
        canvas.line((x, 50), (x + foot, 75), SAIL, LINE);
    }
    canvas.solid(|canvas| {
        canvas.line((x, top), (x, 76), WOOD, BASE);
        canvas.line((x + 1, top), (x + 1, 76), WOOD, LIGHT);
        canvas.line((x, top - 1), (x + 1, top - 1), YELLOW, BASE);
        for i in 0..13 {
            let (x, y) = (x + 2 + i, top + 1 + wave(i / 2, 8));
            canvas.line((x, y), (x, y + (12 - i) / 4), RED, BASE);
            canvas.dot((x, y), RED, LIGHT);
        }
    });
}

fn square_sail(canvas: &mut Canvas, (mid, top): Point, half: i32, drop: i32) {
    for y in 1..=drop {
        let span = drop + 3;
        let belly = (half * y * (span - y) * 5 / 4 / span + span / 2) / span;
        let reach = half - 1;
        for x in -reach..=reach {
            let arch = 3 * (reach * reach - x * x) / (reach * reach + 1);
            let light = 10 * (x + reach) / reach + belly * 2 - 6 * y / drop;
            let tone = match light {
                _ if y == 1 => SHADE,
                ..7 => SHADE,
                7..17 => BASE,
                _ => LIGHT,
            };
            let stripe = drop > 12 && (drop / 2..drop / 2 + 3).contains(&(y + arch / 2));
            if y <= drop - arch {
                let ramp = if stripe { RED } else { SAIL };
                canvas.dot((mid + x + belly, top + y), ramp, tone);
            }
        }
    }
    canvas.line((mid - half, top), (mid + half + 1, top), WOOD, LIGHT);
}

/// Fills a triangular sail with a fan of lines from its head to its foot.
fn jib(canvas: &mut Canvas, head: Point, tack: Point, clew: Point) {
    let width = tack.0 - clew.0;
    for i in 0..=width {
        let foot = (clew.0 + i, clew.1 + (tack.1 - clew.1) * i / width);
        let tone = [SHADE, BASE, BASE, LIGHT, LIGHT][(4 * i / width) as usize];
        canvas.line(head, (foot.0, foot.1 + 1), SAIL, tone);
        canvas.line(head, foot, SAIL, tone);
    }
}

fn hull(canvas: &mut Canvas) {
    for x in 4..=73 {
        let sheer = 74 - (x - 36) * (x - 36) / 260;
        let rail = sheer - if x < 19 { 6 } else { 0 };
        let (bow, stern) = ((x - 54).max(0), (14 - x).max(0));
        let keel = 90 - bow * bow / 19 - stern * stern / 6;
        for y in rail..=keel {
            let (ramp, tone) = match y - sheer {
                _ if y == rail => (YELLOW, BASE),
                -4..=-2 if x % 4 > 1 && x < 17 => (YELLOW, LIGHT),
                ..0 => (RED, SHADE),
                0 | 7 => (YELLOW, SHADE),
                1 => (WOOD, LIGHT),
                3..=5 if x % 8 < 3 && (12..64).contains(&x) => (WOOD, LINE),
                2..=6 => (RED, SHADE),
                depth if y > keel - 2 || depth % 3 == 2 => (WOOD, SHADE),
                depth if (x + depth / 3 * 5) % 13 == 0 => (WOOD, SHADE),
                _ => (WOOD, BASE),
            };
            canvas.dot((x, y), ramp, tone);
        }
    }
}
