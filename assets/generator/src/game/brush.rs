//! Ways to put a figure on a canvas.

use crate::canvas::{Canvas, Point, ellipse};
use crate::palette::*;

/// The letters of each of a picture's ramps, from its line to its light.
const LETTERS: [&str; 3] = ["1234", "abcd", "wxyz"];

impl Canvas {
    /// Paints rows of [`LETTERS`] that are parted by spaces. `#` is ink, `*` is white and `.` is clear.
    pub fn stamp(&mut self, (left, top): Point, ramps: &[Ramp], picture: &str) {
        for (y, row) in (top..).zip(picture.split_whitespace()) {
            for (x, letter) in (left..).zip(row.chars()).filter(|&(_, letter)| letter != '.') {
                let own =
                    || LETTERS.iter().zip(ramps).find_map(|(l, &r)| Some((r, l.find(letter)?)));
                let (ramp, tone) = match letter {
                    '#' => (INK, LINE),
                    '*' => (WHITE, LIGHT),
                    _ => own().expect("the letter has a ramp"),
                };
                self.dot((x, y), ramp, tone);
            }
        }
    }

    /// [`Canvas::stamp`], with an outline.
    pub fn figure(&mut self, corner: Point, ramps: &[Ramp], picture: &str) {
        self.solid(|canvas| canvas.stamp(corner, ramps, picture));
    }

    /// A shaded ellipse.
    pub fn ball(&mut self, (cx, cy): Point, (rx, ry): Point, ramp: Ramp) {
        for ((x, y), reach) in ellipse((rx, ry)) {
            let tone = match 6 * x / rx.max(1) + 10 * y / ry.max(1) {
                ..-6 if reach > 30 => LIGHT,
                4.. if reach > 30 => SHADE,
                _ => BASE,
            };
            self.dot((cx + x, cy + y), ramp, tone);
        }
    }

    /// A rectangle, with both corners included.
    pub fn block(&mut self, from: Point, to: Point, ramp: Ramp, tone: usize) {
        (from.1..=to.1).for_each(|y| self.line((from.0, y), (to.0, y), ramp, tone));
    }
}

/// The pixels of a square, each with its distance from the middle in tenths of a pixel.
pub fn around(radius: i32) -> impl Iterator<Item = (Point, i32)> {
    let pixels = (0..2 * radius).flat_map(move |y| (0..2 * radius).map(move |x| (x, y)));
    let tenths = move |along: i32| 10 * (along - radius) + 5;
    pixels.map(move |(x, y)| ((x, y), (tenths(x).pow(2) + tenths(y).pow(2)).isqrt()))
}

/// Smooth noise from -50 to 50, with a bump every `step` pixels, that repeats every `period` bumps.
pub fn noise((x, y): Point, step: i32, period: i32, salt: i32) -> i32 {
    let corner = |dx: i32, dy: i32| {
        let cell = [x.div_euclid(step) + dx, y.div_euclid(step) + dy].map(|n| n.rem_euclid(period));
        let share = |d: i32, along: i32| [step - along, along][d as usize];
        crate::canvas::speckle(cell.into(), salt, 101)
            * share(dx, x.rem_euclid(step))
            * share(dy, y.rem_euclid(step))
    };
    (corner(0, 0) + corner(1, 0) + corner(0, 1) + corner(1, 1)) / (step * step) - 50
}
