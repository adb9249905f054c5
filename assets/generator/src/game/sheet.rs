//! Collects named frames on a sheet in TexturePacker's format.

use crate::canvas::{Canvas, Point};
use image::{RgbaImage, imageops};

const WIDTH: u32 = 256;

struct Frame {
    name: String,
    image: RgbaImage,
    /// In pixels.
    pivot: Point,
    /// Of a nine-slice.
    border: Option<i32>,
}

#[derive(Default)]
pub struct Sheet(Vec<Frame>);

impl Sheet {
    pub fn frame(&mut self, name: &str, size: Point, pivot: Point, draw: impl FnOnce(&mut Canvas)) {
        let mut canvas = Canvas::new(size.0, size.1);
        draw(&mut canvas);
        self.0.push(Frame { name: name.into(), image: canvas.image(), pivot, border: None });
    }

    /// A frame with its pivot in the middle.
    pub fn centered(&mut self, name: &str, size: Point, draw: impl FnOnce(&mut Canvas)) {
        self.frame(name, size, (size.0 / 2, size.1 / 2), draw);
    }

    pub fn nine_slice(&mut self, name: &str, border: i32, draw: impl FnOnce(&mut Canvas)) {
        self.centered(name, (2 * border + 2, 2 * border + 2), draw);
        self.0.last_mut().expect("it was just added").border = Some(border);
    }

    /// Frames named `NAME_0`, `NAME_1` and so on.
    pub fn clip(
        &mut self,
        (name, steps): (&str, i32),
        size: Point,
        pivot: Point,
        draw: impl Fn(&mut Canvas, i32),
    ) {
        for step in 0..steps {
            self.frame(&format!("{name}_{step}"), size, pivot, |canvas| draw(canvas, step));
        }
    }

    /// The image, which is to be `STEM.png`, and the JSON.
    pub fn pack(&self, stem: &str) -> (RgbaImage, String) {
        let (mut page, mut lines) = (RgbaImage::new(WIDTH, 4 * WIDTH), Vec::new());
        let (mut x, mut y, mut right, mut bottom) = (0, 0, 0, 0);
        for Frame { name, image, pivot, border } in &self.0 {
            let (w, h) = image.dimensions();
            if x + w > WIDTH {
                (x, y) = (0, bottom);
            }
            imageops::replace(&mut page, image, x.into(), y.into());
            let (px, py) = (pivot.0 as f32 / w as f32, pivot.1 as f32 / h as f32);
            let borders = border.map_or(String::new(), |b| {
                format!(r#", "borders": {{"left": {b}, "top": {b}, "right": {b}, "bottom": {b}}}"#)
            });
            lines.push(format!(
                r#"  "{name}": {{"frame": {{"x": {x}, "y": {y}, "w": {w}, "h": {h}}}, "pivot": {{"x": {px}, "y": {py}}}{borders}}}"#
            ));
            (x, right, bottom) = (x + w, right.max(x + w), bottom.max(y + h));
        }
        assert!(bottom <= page.height(), "{stem} has no room for its frames");
        let (frames, meta) = (lines.join(",\n"), format!(r#""meta": {{"image": "{stem}.png"}}"#));
        let page = imageops::crop_imm(&page, 0, 0, right, bottom).to_image();
        (page, format!("{{\"frames\": {{\n{frames}\n}}, {meta}}}\n"))
    }
}
