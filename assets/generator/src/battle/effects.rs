//! Shots, and what they leave.

use crate::canvas::{ellipse, speckle};
use crate::game::brush::around;
use crate::game::sheet::Sheet;
use crate::palette::*;

pub fn sheet() -> Sheet {
    let mut sheet = Sheet::default();
    for (name, ramp) in [("shell", ORANGE), ("ray", VIOLET)] {
        sheet.frame(name, (18, 5), (15, 2), |canvas| {
            for x in 0..11 {
                canvas.put((x, 2), ramp, SHADE, 50 + 20 * x as u8);
            }
            canvas.outlined(SHADE, 255, |canvas| canvas.line((10, 2), (16, 2), ramp, LIGHT));
            canvas.line((13, 2), (16, 2), WHITE, LIGHT);
        });
    }
    sheet.clip(("spark", 4), (12, 12), (6, 6), |canvas, step| {
        for (at, tenths) in around(6) {
            let rim = 24 + 11 * step - speckle(at, step, 14);
            if (rim - 30 + 5 * step..rim).contains(&tenths) {
                canvas.dot(at, if step < 2 { YELLOW } else { ORANGE }, LIGHT - step as usize % 2);
            }
        }
    });
    sheet.clip(("blast", 8), (36, 36), (18, 20), |canvas, step| {
        for (at @ (x, y), tenths) in around(18) {
            let ragged = tenths + speckle((x / 2, y / 2), 3, 36);
            let rim = [80, 125, 155, 170, 178, 182, 185, 187][step as usize];
            let hole = (step - 3) * 34;
            if (hole..rim).contains(&ragged) {
                // It cools from the rim inwards.
                let (ramp, tone, alpha) = match step * 14 + 60 * ragged / rim {
                    ..45 => (WHITE, LIGHT, 255),
                    45..64 => (YELLOW, BASE, 255),
                    64..84 => (ORANGE, BASE, 255),
                    84..102 => (RED, SHADE, 240),
                    102..130 => (STONE, LINE, 200),
                    _ => (STONE, SHADE, 130),
                };
                canvas.put(at, ramp, tone, alpha);
            }
        }
    });
    sheet.centered("crater", (27, 17), |canvas| {
        for ((x, y), reach) in ellipse((13, 8)) {
            let alpha = 130 - reach - speckle((x, y), 5, 50);
            canvas.put((13 + x, 8 + y), WOOD, LINE, (alpha.max(0) / 24 * 24) as u8);
        }
    });
    sheet
}
