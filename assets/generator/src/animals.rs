//! Animals that walk to the right, with their feet on row 16 of 20.

use crate::canvas::{Canvas, grid, wave};
use crate::palette::*;
use image::RgbaImage;

struct Animal {
    coat: Ramp,
    /// Without legs or outline: `+`, `o` and `-` are the coat's tones, `k` ink and `w` white.
    body: &'static str,
    /// The columns of the hind and fore legs.
    legs: [i32; 2],
}

const SHEEP: &str = "
    ..........++...
    ..++.+++.++++..
    .+++++++okkook.
    +++o+++okkkkkk.
    o+oo+oooo-kwkkk
    .oooooo-o-kkkkk
    .-o-oo-oo--kkk.
    ..---------....";

const FOX: &str = "
    ...........k.k..
    ...........+.+..
    ww.........++++.
    w++.......+ooko.
    .o++.+++++ooooow
    .-oo+ooooooowww.
    ..--.oooooowww..
    .....-------w...";

const ANIMALS: [Animal; 3] = [
    Animal { coat: WHITE, body: SHEEP, legs: [5, 10] },
    Animal { coat: SAIL, body: SHEEP, legs: [5, 10] },
    Animal { coat: ORANGE, body: FOX, legs: [8, 12] },
];

pub fn sheet() -> RgbaImage {
    grid(&ANIMALS, (20, 20), walk)
}

fn walk(canvas: &mut Canvas, animal: &Animal, frame: i32) {
    canvas.shadow((10, 16), (7, 2));
    // Diagonal legs swing together, and lift as they come forward.
    for (hip, phase) in (0..).zip(animal.legs).flat_map(|(i, x)| [(x + 1, 4 * i + 4), (x, 4 * i)]) {
        let (swing, lift) = (wave(frame + phase, 16), wave(frame + phase + 2, 7).max(0));
        canvas.line((hip, 12), (hip + swing, 16 - lift), INK, BASE);
    }
    let top = 5 - i32::from(frame % 4 < 2);
    canvas.solid(|canvas| {
        for (y, row) in (top..).zip(animal.body.split_whitespace()) {
            for (x, mark) in (2..).zip(row.bytes()) {
                let (ramp, tone) = match mark {
                    b'+' => (animal.coat, LIGHT),
                    b'o' => (animal.coat, BASE),
                    b'-' => (animal.coat, SHADE),
                    b'k' => (INK, LIGHT),
                    b'w' => (WHITE, LIGHT),
                    _ => continue,
                };
                canvas.dot((x, y), ramp, tone);
            }
        }
    });
}
