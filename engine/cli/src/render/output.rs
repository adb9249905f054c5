//! Writes pictures, and never over one that this command did not draw.
//!
//! Each PNG has a text chunk with a CRC-32 of its pixels. A paint program may keep the chunk, but an
//! edit changes the pixels.

use std::fs;
use std::io::{Cursor, ErrorKind};
use std::path::Path;

use bowsprite::Image;

use crate::{Outcome, cannot};

const KEYWORD: &str = "Software";

/// What to do with the file of one picture.
#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Write,
    /// The file is not known to be ours, but already shows the picture.
    Keep,
}

/// Fails if writing to `path` would lose a file. It calls `draw` only to compare with such a file.
pub fn check(path: &Path, draw: impl FnOnce() -> Outcome<Image>) -> Outcome<Action> {
    let found = match fs::metadata(path) {
        Ok(found) => found,
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Action::Write),
        Err(cause) => return Err(cannot("write", path)(cause).into()),
    };
    let png =
        if found.is_file() { fs::read(path).map_err(cannot("read", path))? } else { Vec::new() };
    match Image::decode(&png) {
        Ok(image) if is_signed(&png, &image) => Ok(Action::Write),
        Ok(image) if image == draw()? => Ok(Action::Keep),
        _ => Err(format!(
            "{} is not from an earlier `bowsprite render`, or has been edited: move it, or give \
             another --out",
            path.display()
        )
        .into()),
    }
}

/// Makes the folders on the way.
pub fn save(path: &Path, picture: &Image) -> Outcome {
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, picture.size().x, picture.size().y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let bytes = bytemuck::cast_slice(picture.pixels());
    encoder.add_text_chunk(KEYWORD.into(), signature(picture))?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(bytes)?;
    writer.finish()?;
    if let Some(parent) = path.parent() {
        fs::create_dir_all(parent).map_err(cannot("make the folder", parent))?;
    }
    Ok(fs::write(path, png).map_err(cannot("write", path))?)
}

fn signature(picture: &Image) -> String {
    let sum = crc32fast::hash(bytemuck::cast_slice(picture.pixels()));
    format!("bowsprite render, {}x{}, {sum:08x}", picture.size().x, picture.size().y)
}

fn is_signed(png: &[u8], picture: &Image) -> bool {
    let Ok(reader) = png::Decoder::new(Cursor::new(png)).read_info() else { return false };
    let (mut texts, signature) =
        (reader.info().uncompressed_latin1_text.iter(), signature(picture));
    texts.any(|chunk| chunk.keyword == KEYWORD && chunk.text == signature)
}
