//! Trees, bushes and flowers, lit from the upper left.

use crate::canvas::{Canvas, ellipse, speckle};
use crate::palette::*;
use crate::props::at;

/// A ball of leaves: its middle, measured from the foot, and its radius.
type Clump = (i32, i32, i32);

// Crowns, from back to front.
pub const BROAD: [Clump; 8] = [
    (9, -16, 6),
    (-9, -16, 6),
    (0, -15, 6),
    (8, -24, 7),
    (1, -30, 7),
    (-8, -24, 7),
    (4, -19, 5),
    (-2, -23, 6),
];
pub const ROUND: [Clump; 6] =
    [(6, -14, 6), (-6, -14, 6), (5, -21, 6), (-1, -25, 6), (-6, -20, 5), (0, -17, 6)];
pub const SLIM: [Clump; 6] =
    [(4, -15, 4), (-4, -17, 5), (4, -22, 5), (0, -31, 4), (-3, -25, 5), (0, -20, 4)];

fn leaves(canvas: &mut Canvas, ramp: Ramp, clumps: &[Clump]) {
    let middle = clumps.iter().map(|clump| clump.1).sum::<i32>() / clumps.len() as i32;
    for &(cx, cy, radius) in clumps {
        for ((x, y), reach) in ellipse((radius + 1, radius)) {
            // Leaves are two pixels square, and laid like bricks.
            let leaf = speckle(((cx + x + ((cy + y) & 2) / 2) >> 1, (cy + y) >> 1), radius, 9);
            let light = -(4 * x + 9 * y) / radius - (cx + 2 * (cy - middle)) / 5 + leaf - 4;
            let tone = match light {
                _ if reach > 72 && leaf < 2 => continue,
                ..-10 if reach > 60 => LINE,
                ..-2 => SHADE,
                -2..6 => BASE,
                _ => LIGHT,
            };
            canvas.dot(at(cx + x, cy + y), ramp, tone);
        }
    }
}

fn trunk(canvas: &mut Canvas, bark: Ramp, half: i32, height: i32) {
    canvas.solid(|canvas| {
        for y in -height..0 {
            let half = half + i32::from(y == -1);
            for x in -half..half {
                let tone = match x + half {
                    _ if y < 4 - height || speckle((x, y), half, 5) == 0 => SHADE,
                    0 => LIGHT,
                    _ if x == half - 1 => SHADE,
                    _ => BASE,
                };
                canvas.dot(at(x, y), bark, tone);
            }
        }
    });
}

pub fn broadleaf(canvas: &mut Canvas, ramp: Ramp, bark: Ramp, crown: &[Clump]) {
    let spread = crown[0].0 + crown[0].2;
    canvas.shadow(at(3, 0), (spread + 1, spread / 3 + 1));
    trunk(canvas, bark, 1 + spread / 12, -crown[0].1 - 4);
    canvas.solid(|canvas| leaves(canvas, ramp, crown));
}

pub fn conifer(canvas: &mut Canvas, tiers: i32, snowy: bool) {
    canvas.shadow(at(3, 0), (2 * tiers + 3, 4));
    trunk(canvas, WOOD, 1, 7);
    for tier in 0..tiers {
        let (hem, half) = (-6 - 6 * tier, 2 * (tiers - tier) + 2);
        let height = 10 + (tiers - tier) / 2;
        canvas.solid(|canvas| {
            for x in -half..=half {
                let top = hem - height + x.abs() * (height - 1) / half;
                let bottom = hem + 1 - x * x * 2 / (half * half) - (x + tier).rem_euclid(3) / 2;
                for y in top..=bottom {
                    let light = speckle((x, y >> 1), tier, 5) - 8 * x / half;
                    let (ramp, tone) = match light {
                        ..0 if snowy && y < bottom - 1 => (SNOW, LINE),
                        _ if snowy && y < bottom - 1 => (SNOW, BASE),
                        ..1 => (NEEDLE, SHADE),
                        1..6 => (NEEDLE, BASE),
                        _ => (NEEDLE, LIGHT),
                    };
                    canvas.dot(at(x, y), ramp, tone);
                }
            }
        });
    }
}

pub fn palm(canvas: &mut Canvas) {
    canvas.shadow(at(6, 0), (11, 3));
    canvas.solid(|canvas| {
        for up in 1..25 {
            for (x, tone) in [(-1, LIGHT), (0, LIGHT), (1, BASE)] {
                canvas.dot(at(x + up * up / 130, -up), WOOD, tone - usize::from(up % 3 == 0));
            }
        }
    });
    // Each frond leaves the top at a slope, and droops.
    for (reach, lift) in [(-8, 15), (9, 16), (-13, 7), (13, 8), (-9, 0), (9, 0)] {
        canvas.solid(|canvas| {
            for i in 0..=16 {
                let (x, y) = (4 + reach * i / 16, -26 - lift * i / 16 + i * i / 32);
                canvas.line(at(x, y), at(x, y + i * (18 - i) / 36 + (x & 1)), LEAF, BASE);
                canvas.dot(at(x, y), LEAF, LIGHT);
            }
        });
    }
}

pub fn bush(canvas: &mut Canvas, ramp: Ramp, fruit: Option<Ramp>) {
    canvas.shadow(at(2, 0), (9, 3));
    canvas.solid(|canvas| leaves(canvas, ramp, &[(3, -3, 3), (0, -6, 4), (-3, -3, 3)]));
    let Some(fruit) = fruit else { return };
    for (x, y) in [(-5, -4), (-2, -8), (0, -4), (3, -7), (4, -3)] {
        canvas.dot(at(x, y), fruit, LIGHT);
        canvas.line(at(x + 1, y), at(x, y + 1), fruit, BASE);
        canvas.dot(at(x + 1, y + 1), fruit, SHADE);
    }
}

pub fn flowers(canvas: &mut Canvas, petals: Ramp) {
    canvas.shadow(at(1, 0), (4, 1));
    for (x, y) in [(0, -7), (-4, -4), (3, -3)] {
        canvas.line(at(x, y), at(x / 2, 0), LEAF, SHADE);
        for (dx, dy, tone) in [(0, -1, LIGHT), (-1, 0, BASE), (1, 0, BASE), (0, 1, SHADE)] {
            canvas.dot(at(x + dx, y + dy), petals, tone);
        }
        canvas.dot(at(x, y), YELLOW, BASE);
    }
}

pub fn blades(canvas: &mut Canvas, height: i32, heads: Option<Ramp>) {
    for (lean, less) in [(-4, 2), (4, 2), (-2, 0), (2, 1), (0, -1)] {
        let tip = less - height;
        canvas.line(at(lean / 2, 0), at(lean, tip), LEAF, [SHADE, BASE][usize::from(lean < 0)]);
        match heads {
            Some(heads) if less < 2 => canvas.line(at(lean, tip), at(lean, tip + 2), heads, SHADE),
            _ => canvas.dot(at(lean, tip), LIME, LIGHT),
        }
    }
}

pub fn toadstools(canvas: &mut Canvas) {
    canvas.shadow(at(1, 0), (5, 1));
    for (cx, top, half) in [(-2, -4, 3), (3, -2, 2)] {
        canvas.solid(|canvas| {
            canvas.line(at(cx, top), at(cx, -1), SAIL, BASE);
            for ((x, y), _) in ellipse((half, half - 1)).filter(|&((_, y), _)| y <= 0) {
                let ramp = if (x + 2 * y) % 4 == -3 || (x, y) == (1, 0) { WHITE } else { RED };
                canvas.dot(at(cx + x, top + y), ramp, BASE);
            }
        });
    }
}

pub fn lily(canvas: &mut Canvas) {
    for (cx, cy, rx) in [(4, -3, 3), (-2, 0, 4)] {
        canvas.outlined(SHADE, 160, |canvas| {
            for ((x, y), _) in ellipse((rx, rx / 2)).filter(|&((x, y), _)| y <= 0 || x != y) {
                canvas.dot(at(cx + x, cy + y), LEAF, if y < 0 { LIGHT } else { BASE });
            }
        });
    }
    canvas.line(at(-4, -2), at(-2, -2), BLOSSOM, BASE);
    canvas.line(at(-3, -3), at(-3, -2), BLOSSOM, LIGHT);
}
