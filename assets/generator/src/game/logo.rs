//! The title: MOONWAKE, with a crescent for its first O.

use super::brush::around;
use super::colors::*;
use crate::canvas::{Canvas, Point};
use crate::palette::*;

pub const SIZE: Point = (176, 50);

/// Each letter is its left edge, its top and its rows, at half size.
const LETTERS: [(i32, i32, &str); 7] = [
    (
        3,
        8,
        "xxx.......xxx .xxx.....xxx. .xxxx...xxxx. .xxxxx.xxxxx. .xx.xxxxx.xx. .xx..xxx..xx. .xx...x...xx.
         .xx.......xx. .xx.......xx. .xx.......xx. .xx.......xx. .xx.......xx. .xx......xxxx .xx.......... .xx.......... xx...........",
    ),
    (55, 14, "..xxxx.. .xx..xx. xx....xx xx....xx xx....xx xx....xx xx....xx xx....xx .xx..xx. ..xxxx.."),
    (
        72,
        14,
        "xxx...xxx .xxx...x. .xxx...x. .xxxx..x. .x.xxx.x. .x..xxxx. .x...xxx. .x...xxx. .x....xx. xxx....x.",
    ),
    (
        91,
        14,
        "xxxx.....xxx .xx.......x. .xx...x...x. .xx..xxx..x. .xx..xxx..x. .xx.xxxxx.x. ..xxx.xxxx.. ..xxx..xxx.. ..xx...xx... ..x.....x...",
    ),
    (
        113,
        14,
        "....x.... ...xxx... ...xxx... ..x.xxx.. ..x..xx.. ..x..xx.. .xxxxxxx. .x....xx. .x....xx. xxx..xxxx",
    ),
    (
        133,
        14,
        "xxxx..xxx .xx...xx. .xx..xx.. .xx.xx... .xxxx.... .xxxxx... .xx.xxx.. .xx..xxx. .xx...xx. xxxx..xxx .......xx ........xx",
    ),
    (
        154,
        14,
        "xxxxxxxx .xx...xx .xx....x .xx..x.. .xxxxx.. .xx..x.. .xx..... .xx....x .xx...xx xxxxxxxx",
    ),
];

pub fn draw(canvas: &mut Canvas) {
    canvas.solid(|canvas| {
        canvas.outlined(BASE, 255, |canvas| {
            LETTERS.iter().for_each(|&(left, top, rows)| letter(canvas, (left, top), rows));
        });
        crescent(canvas, (29, 11));
        // An arrow underlines it.
        canvas.line((22, 42), (162, 42), GOLD, BASE);
        canvas.stamp(
            (14, 39),
            &[CLOAK],
            "4444.... .44444.. ..333333 ........ ..333333 .22222.. 2222....",
        );
        canvas.line((16, 42), (22, 42), GOLD, SHADE);
        canvas.stamp(
            (161, 39),
            &[GOLD],
            "44....... .4444.... ..44444.. 33444444* ..33333.. .2222.... 22.......",
        );
    });
}

/// Doubles the rows, and fills the corner of each step so that slopes are smooth.
fn letter(canvas: &mut Canvas, (left, top): Point, rows: &str) {
    let rows: Vec<_> = rows.split_whitespace().map(str::as_bytes).collect();
    let coarse = |x: i32, y: i32| {
        let cell = || rows.get(usize::try_from(y).ok()?)?.get(usize::try_from(x).ok()?);
        cell() == Some(&b'x')
    };
    let fine = |x: i32, y: i32| {
        let (cx, cy, dx, dy) = (x >> 1, y >> 1, (x & 1) * 2 - 1, (y & 1) * 2 - 1);
        coarse(cx, cy) || coarse(cx + dx, cy) && coarse(cx, cy + dy)
    };
    for (x, y) in (0..32).flat_map(|y| (0..26).map(move |x| (x, y))).filter(|&(x, y)| fine(x, y)) {
        // The outline takes the base of the ramp, so that is the dark one here.
        let [line, shade, base, light] = MOON;
        let face = match top + y + (x + y) % 2 {
            _ if !fine(x, y - 1) => light,
            ..22 => light,
            22..29 => base,
            _ => shade,
        };
        canvas.dot((left + x, top + y), [line, shade, PANEL[BASE], face], LIGHT);
    }
}

fn crescent(canvas: &mut Canvas, (left, top): Point) {
    for ((x, y), distance) in around(12).filter(|&(_, distance)| distance < 120) {
        let tone = match (x - 16).pow(2) + (y - 9).pow(2) {
            ..80 => continue,
            80..110 => SHADE,
            _ if distance > 95 => LIGHT,
            _ => BASE,
        };
        canvas.dot((left + x, top + y), GOLD, tone);
    }
    canvas.stamp(
        (left + 13, top + 6),
        &[GOLD],
        "...3... ...4... ..4*4.. 34***43 ..4*4.. ...4... ...3...",
    );
}
