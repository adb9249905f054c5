//! Text in the default font: its picture, its layout and its costs.

use bowsprite::prelude::*;

use crate::rig::{Rig, everywhere};

const LAYER: Layer = Layer::new(0);

pub fn write(rig: &Rig, text: impl std::fmt::Display, at: Vec2, style: TextStyle) {
    rig.engine.unique::<Canvas>().on(LAYER).text(text, at, style);
}

/// A line for each row that has ink, with `#` for white, from the first column that has ink.
fn sketch(picture: &Image) -> String {
    let rows = picture.pixels().chunks(picture.size().x as usize);
    let rows: Vec<_> = rows.filter(|row| row.iter().any(|pixel| *pixel != Color::BLACK)).collect();
    let left = rows.iter().filter_map(|row| row.iter().position(|pixel| *pixel != Color::BLACK));
    let left = left.min().unwrap_or(0);
    let sign = |pixel: &Color| match *pixel {
        Color::BLACK => ' ',
        Color::WHITE => '#',
        _ => '+',
    };
    let line = |row: &&[Color]| row[left..].iter().map(sign).collect::<String>();
    rows.iter().map(|row| format!("\n{}", line(row).trim_end())).collect()
}

#[test]
fn letters_are_kerned_and_a_missing_one_is_a_box() {
    let expected = "
######      ##### ######
  ##        #   # ##  ##
  ##   ###  #   # ##  ##
  ##  ## ## #   # ##  ##
  ##  ## ## #   # ##  ##
  ##  ## ## #   # ##  ##
  ##   ###  ##### ######";
    let expected = expected.lines().map(|line| line.get(..17).unwrap_or("")).collect::<Vec<_>>();
    everywhere("letters", (40, 20), |rig| {
        write(rig, "To字", vec2(-15.3, -7.6), TextStyle::new(8.0));
        assert_eq!(sketch(&rig.picture()), expected.join("\n"), "{}", rig.name);
    });
}
