//! Jellyfish: a translucent bell that squeezes, over strands that ripple behind it.

use crate::canvas::{Canvas, grid, wave};
use crate::palette::*;
use image::RgbaImage;

struct Jelly {
    bell: Ramp,
    accent: Ramp,
    /// The right half of the resting bell: `.` empty, `o` clear, `x` accent, `*` rim.
    half: &'static str,
    /// Rows of the frilly arms below the mouth.
    arms: i32,
    /// Distance from the middle and length of each pair of tentacles.
    tentacles: &'static [(i32, i32)],
}

const KINDS: [Jelly; 4] = [
    // Moon jelly
    Jelly {
        bell: CYAN,
        accent: VIOLET,
        half: "ooo... ooooo. xooooo xxxooo oooooo ******",
        arms: 0,
        tentacles: &[(1, 10), (4, 7)],
    },
    // Sea nettle
    Jelly {
        bell: PINK,
        accent: YELLOW,
        half: "oo.... oooo.. xoooo. xxoooo xxoooo oooooo **.***",
        arms: 13,
        tentacles: &[(4, 11)],
    },
    // Mauve stinger
    Jelly {
        bell: VIOLET,
        accent: CYAN,
        half: "oo... ooo.. oooo. xoooo xxooo xoooo ooooo *****",
        arms: 8,
        tentacles: &[(3, 12)],
    },
    // Box jelly
    Jelly {
        bell: GREEN,
        accent: YELLOW,
        half: "ooo. oooo xooo xooo xooo oooo oooo oooo ****",
        arms: 0,
        tentacles: &[(0, 5), (3, 11)],
    },
];

pub fn sheet() -> RgbaImage {
    grid(&KINDS, (16, 24), pulse)
}

fn pulse(canvas: &mut Canvas, jelly: &Jelly, frame: i32) {
    let rows: Vec<_> = jelly.half.split(' ').map(str::as_bytes).collect();
    let rest = rows.len() as i32;
    let squeeze = wave(frame, 10);
    let top = 2 - wave(frame - 1, 10);
    let height = rest + squeeze;
    let hem = top + height;
    for &(root, length) in jelly.tentacles {
        for i in 0..length {
            let spread = root - wave(frame - (i + 1) / 2, (3 + 2 * root).min(10));
            let alpha = (235 - 140 * i / length) as u8;
            let tone = if i < length / 2 { LIGHT } else { BASE };
            canvas.put((8 + spread, hem + i), jelly.bell, tone, alpha);
            canvas.put((7 - spread, hem + i), jelly.bell, tone, alpha);
        }
    }
    for i in 0..jelly.arms {
        let x = 7 + wave(frame - i * 2 / 3, (3 * i).min(10));
        let alpha = (245 - 100 * i / jelly.arms) as u8;
        canvas.put((x + i % 2, hem + i), jelly.accent, LIGHT, alpha);
        if i < jelly.arms - 2 {
            canvas.put((x + 1 - i % 2, hem + i), jelly.accent, BASE, alpha);
        }
    }
    canvas.outlined(BASE, 215, |canvas| {
        for y in 0..height {
            let row = rows[((2 * y + 1) * rest / (2 * height)) as usize];
            let full = row.len() as i32;
            let width = full - squeeze;
            for x in 0..width {
                let (ramp, tone, alpha) = match row[((2 * x + 1) * full / (2 * width)) as usize] {
                    b'.' => continue,
                    b'x' => (jelly.accent, BASE, 225),
                    b'*' => (jelly.bell, LIGHT, 235),
                    _ if y == 0 => (jelly.bell, LIGHT, 225),
                    _ if y * 2 < height => (jelly.bell, LIGHT, (215 - 25 * y) as u8),
                    _ => (jelly.bell, BASE, 125),
                };
                canvas.put((8 + x, top + y), ramp, tone, alpha);
                canvas.put((7 - x, top + y), ramp, tone, alpha);
            }
        }
        canvas.line((5, top + 1), (6, top + 1), WHITE, LIGHT);
    });
}
