//! Puts the props on a sheet, each cut to its size, with a name and a pivot at its foot.

use crate::canvas::{Canvas, Point, ellipse, speckle};
use crate::palette::*;
use crate::{huts, plants};
use image::{RgbaImage, imageops};

/// Where every prop stands on its canvas.
pub const FOOT: Point = (32, 54);
const CANVAS: u32 = 64;
const SHEET: (u32, u32) = (256, 104);

type Draw = fn(&mut Canvas);

const PROPS: [(&str, Draw); 23] = [
    ("oak", |canvas| plants::broadleaf(canvas, LEAF, WOOD, &plants::BROAD)),
    ("maple", |canvas| plants::broadleaf(canvas, AUTUMN, WOOD, &plants::ROUND)),
    ("cherry", |canvas| plants::broadleaf(canvas, BLOSSOM, WOOD, &plants::ROUND)),
    ("birch", |canvas| plants::broadleaf(canvas, LIME, WHITE, &plants::SLIM)),
    ("pine", |canvas| plants::conifer(canvas, 5, false)),
    ("fir", |canvas| plants::conifer(canvas, 3, false)),
    ("snowy pine", |canvas| plants::conifer(canvas, 4, true)),
    ("palm", plants::palm),
    ("cottage", |canvas| huts::hut(canvas, 14, RED, SAIL)),
    ("hut", |canvas| huts::hut(canvas, 10, STRAW, WOOD)),
    ("bush", |canvas| plants::bush(canvas, LEAF, None)),
    ("berries", |canvas| plants::bush(canvas, NEEDLE, Some(RED))),
    ("gorse", |canvas| plants::bush(canvas, LIME, Some(YELLOW))),
    ("boulder", |canvas| rocks(canvas, &[(-1, -4, 7, 6), (6, -1, 3, 2)], false)),
    ("snowy boulder", |canvas| rocks(canvas, &[(1, -3, 6, 5), (-6, -1, 3, 2)], true)),
    ("stones", |canvas| rocks(canvas, &[(-2, -2, 3, 2), (3, 0, 2, 1)], false)),
    ("poppies", |canvas| plants::flowers(canvas, RED)),
    ("daisies", |canvas| plants::flowers(canvas, WHITE)),
    ("violets", |canvas| plants::flowers(canvas, VIOLET)),
    ("tuft", |canvas| plants::blades(canvas, 5, None)),
    ("reeds", |canvas| plants::blades(canvas, 11, Some(WOOD))),
    ("toadstools", plants::toadstools),
    ("lily", plants::lily),
];

pub struct Sheet {
    pub image: RgbaImage,
    /// In TexturePacker's format.
    pub json: String,
}

pub fn sheet() -> Sheet {
    let (mut image, mut frames) = (RgbaImage::new(SHEET.0, SHEET.1), Vec::new());
    let (mut x, mut y, mut next_row) = (0, 0, 0);
    for (name, draw) in PROPS {
        let mut canvas = Canvas::new(CANVAS as i32, CANVAS as i32);
        draw(&mut canvas);
        let (prop, foot) = trim(&canvas.image());
        let (w, h) = prop.dimensions();
        if x + w > SHEET.0 {
            (x, y) = (0, next_row);
        }
        assert!(y + h <= SHEET.1, "the sheet has no room for {name}");
        imageops::replace(&mut image, &prop, x.into(), y.into());
        let (px, py) = (foot.0 as f32 / w as f32, foot.1 as f32 / h as f32);
        frames.push(format!(
            r#"  "{name}": {{"frame": {{"x": {x}, "y": {y}, "w": {w}, "h": {h}}}, "pivot": {{"x": {px}, "y": {py}}}}}"#
        ));
        (x, next_row) = (x + w + 1, next_row.max(y + h + 1));
    }
    let (frames, meta) = (frames.join(",\n"), r#""meta": {"image": "props.png"}"#);
    Sheet { image, json: format!("{{\"frames\": {{\n{frames}\n}}, {meta}}}\n") }
}

/// Cuts the clear border off, and says where the foot is in what is left.
fn trim(image: &RgbaImage) -> (RgbaImage, Point) {
    let drawn = image.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0);
    let (left, top, right, bottom) = drawn.fold((CANVAS, CANVAS, 0, 0), |edges, (x, y, _)| {
        (edges.0.min(x), edges.1.min(y), edges.2.max(x + 1), edges.3.max(y + 1))
    });
    let cut = imageops::crop_imm(image, left, top, right - left, bottom - top);
    (cut.to_image(), (FOOT.0 - left as i32, FOOT.1 - top as i32))
}

/// A pixel of the canvas, measured from the foot.
pub fn at(x: i32, y: i32) -> Point {
    (FOOT.0 + x, FOOT.1 + y)
}

/// Each rock is its middle and its radii, from back to front.
fn rocks(canvas: &mut Canvas, rocks: &[(i32, i32, i32, i32)], snowy: bool) {
    canvas.shadow(at(2, 0), (rocks[0].2 + 4, rocks[0].3 / 2 + 1));
    for &(cx, cy, rx, ry) in rocks {
        canvas.solid(|canvas| {
            for ((x, y), _) in ellipse((rx, ry)).filter(|&((_, y), _)| y * 3 <= ry * 2) {
                // Three facets meet a little right of the middle.
                let on_top = y + (x - 1).abs() / 3 < 0;
                let colour = match on_top {
                    true if snowy => (SNOW, LIGHT),
                    true if speckle((x, y), rx, 9) > 0 => (STONE, LIGHT),
                    false if x > 1 + y / 2 || (y + 1) * 3 > ry * 2 => (STONE, SHADE),
                    _ => (STONE, BASE),
                };
                canvas.dot(at(cx + x, cy + y), colour.0, colour.1);
            }
        });
    }
}
