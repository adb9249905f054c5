//! The pictures of a new game, a letter for each pixel.

use bowsprite::{Color, Error, Image};

const SCALE: u32 = 4;

pub const PICTURES: [(&str, &[&str]); 2] = [("boat.png", BOAT), ("coin.png", COIN)];

const BOAT: &[&str] = &[
    ".....rrb........",
    "....rrrb........",
    ".......bw.......",
    "......wbww......",
    ".....wwbwww.....",
    "....wwwbwwww....",
    "....wwwbwwww....",
    "...wwwwbwwwww...",
    "..swwwwbwwwwww..",
    ".ssssssbsssssss.",
    ".......b........",
    "hhhhhhhhhhhhhhhh",
    ".hrrrrrrrrrrrhh.",
    "..hhhhhhhhhhhh..",
    ".ffbbbbbbbbbbff.",
    "f..ffffffffff..f",
];

#[rustfmt::skip]
const COIN: &[&str] = &[
    "..gggg..",
    ".gwgggd.",
    "gwgddggd",
    "gggdgggd",
    "gggdgggd",
    "gggggggd",
    ".dggggd.",
    "..dddd..",
];

pub fn draw(rows: &[&str]) -> Result<Image, Error> {
    let (width, height) = (rows[0].len() as u32, rows.len() as u32);
    Image::from_fn(width * SCALE, height * SCALE, |x, y| {
        match rows[(y / SCALE) as usize].as_bytes()[(x / SCALE) as usize] {
            b'b' => Color::hex(0x5a3825),
            b'd' => Color::hex(0xc98a1b),
            b'f' => Color::hex(0x9fd4ee),
            b'g' => Color::hex(0xffcd3c),
            b'h' => Color::hex(0x9c6238),
            b'r' => Color::hex(0xe0483e),
            b's' => Color::hex(0xc9d3dc),
            b'w' => Color::WHITE,
            _ => Color::CLEAR,
        }
    })
}
