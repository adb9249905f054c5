//! Pictures to test with, and ways to read them back.

use std::cell::RefCell;
use std::fmt::Debug;
use std::path::Path;

use bowsprite::{Atlas, Color, Error, ErrorKind, IVec2, Image, Region, Turn};
use image::{ImageFormat, RgbaImage};

/// An image from rows of letters. Each letter is a colour of its own, and a dot is clear.
pub fn art(rows: &[&str]) -> Image {
    let color = |x: u32, y: u32| letter(rows[y as usize].as_bytes()[x as usize]);
    Image::from_fn(rows[0].len() as u32, rows.len() as u32, color).unwrap()
}

pub fn letter(code: u8) -> Color {
    if code == b'.' { Color::CLEAR } else { Color::rgb(code, code.wrapping_mul(37), 200) }
}

/// The inverse of [`art`], with `?` for any other colour.
pub fn letters(image: &Image) -> Vec<String> {
    let code = |&pixel: &Color| match pixel {
        Color { a: 0, .. } => '.',
        _ if letter(pixel.r) == pixel => char::from(pixel.r),
        _ => '?',
    };
    image.pixels().chunks(image.size().x as usize).map(|r| r.iter().map(code).collect()).collect()
}

pub fn encoded(image: &Image, format: ImageFormat) -> Vec<u8> {
    let bytes = bytemuck::cast_slice(image.pixels()).to_vec();
    let rgba = RgbaImage::from_raw(image.size().x, image.size().y, bytes).unwrap();
    let mut file = std::io::Cursor::new(Vec::new());
    image::DynamicImage::from(rgba).write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn png(rows: &[&str]) -> Vec<u8> {
    encoded(&art(rows), ImageFormat::Png)
}

/// One picture three times: upright at 0, 0, turned clockwise at 3, 0, and the other way at 5, 0.
pub const PAGE: [&str; 3] = ["abcdacf", "defebbe", "xyzfcad"];
pub const UPRIGHT: [&str; 2] = ["abc", "def"];
/// [`UPRIGHT`] at 2, 1 in a frame of 6x5.
pub const UNTRIMMED: [&str; 5] = ["......", "..abc.", "..def.", "......", "......"];

/// Reads a sheet that lies beside [`PAGE`] in `page.png`.
pub fn sheet(name: &str, text: impl AsRef<[u8]>) -> Result<Atlas, Error> {
    Atlas::decode(&[(name, text.as_ref()), ("page.png", &png(&PAGE))])
}

pub fn region<'a>(atlas: &'a Atlas, name: &str) -> &'a Region {
    let found = atlas.frames().iter().find(|frame| frame.name() == name);
    found.unwrap_or_else(|| panic!("no {name:?} in {:?}", names(atlas)))
}

pub fn names(atlas: &Atlas) -> Vec<&str> {
    atlas.frames().iter().map(Region::name).collect()
}

/// A frame upright, at its untrimmed size.
pub fn picture(atlas: &Atlas, name: &str) -> Image {
    let frame = region(atlas, name);
    let (area, offset, size) = (frame.area(), frame.trim_offset(), frame.full_size());
    let pixel = |x: u32, y: u32| {
        let IVec2 { x, y } = IVec2::new(x as i32, y as i32) - offset;
        let (x, y) = match frame.turn() {
            None => (x, y),
            Some(Turn::Clockwise) => (area.width as i32 - 1 - y, x),
            Some(Turn::CounterClockwise) => (y, area.height as i32 - 1 - x),
        };
        let x = u32::try_from(x).ok().filter(|&x| x < area.width)?;
        let y = u32::try_from(y).ok().filter(|&y| y < area.height)?;
        Some(atlas.pages()[frame.page()].image.get(area.x + x, area.y + y).unwrap())
    };
    Image::from_fn(size.x, size.y, |x, y| pixel(x, y).unwrap_or(Color::CLEAR)).unwrap()
}

pub fn shown(atlas: &Atlas, name: &str) -> Vec<String> {
    letters(&picture(atlas, name))
}

/// Checks the kind of an error, and that its message holds `words`.
#[track_caller]
pub fn assert_fails<T: Debug>(result: Result<T, Error>, kind: ErrorKind, words: &str) {
    let error = result.expect_err(words);
    assert!(error.to_string().contains(words), "{words:?} is not in: {error}");
    assert_eq!(error.kind(), kind, "{error}");
}

pub fn write(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) {
    let path = folder.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, bytes).unwrap();
}

/// What `action` gives, and the warnings that this thread logs meanwhile.
pub fn warnings<T>(action: impl FnOnce() -> T) -> (T, Vec<String>) {
    thread_local!(static LOGGED: RefCell<Vec<String>> = RefCell::default());
    struct Logger;
    impl log::Log for Logger {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }

        fn log(&self, record: &log::Record) {
            LOGGED.with_borrow_mut(|logged| logged.push(record.args().to_string()));
        }

        fn flush(&self) {}
    }
    // Another test may have set it.
    _ = log::set_logger(&Logger);
    log::set_max_level(log::LevelFilter::Warn);
    LOGGED.take();
    (action(), LOGGED.take())
}

/// Checks that a load succeeds with one warning, which holds `words`.
#[track_caller]
pub fn warned<T>(words: &str, load: impl FnOnce() -> Result<T, Error>) -> T {
    let (loaded, said) = warnings(load);
    let loaded = loaded.expect(words);
    assert!(matches!(&said[..], [only] if only.contains(words)), "{words:?} is not {said:#?}");
    loaded
}

/// Checks that a load succeeds with no warning.
#[track_caller]
pub fn silently<T>(load: impl FnOnce() -> Result<T, Error>) -> T {
    let (loaded, said) = warnings(load);
    assert!(said.is_empty(), "{said:#?}");
    loaded.unwrap()
}
