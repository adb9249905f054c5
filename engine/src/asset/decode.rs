//! Image files to pixels, within limits that are checked before the pixels are allocated.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::Image;
use super::image::checked_size;
use crate::error::{Error, error};

/// Counts the pixels that one load decompresses.
#[derive(Default)]
pub(super) struct Budget(u64);

impl Budget {
    const MAX_PIXELS: u64 = 1 << 30;

    pub fn spend(&mut self, pixels: u64) -> Result<(), Error> {
        self.0 = self.0.saturating_add(pixels);
        let (total, most) = (self.0, Self::MAX_PIXELS);
        if total > most {
            return Err(error!(Limit, "{total} pixels are over the limit of {most} in one load"));
        }
        Ok(())
    }
}

pub(super) fn decode(bytes: &[u8], budget: &mut Budget) -> Result<Image, Error> {
    let undecodable = |cause: &dyn std::fmt::Display| {
        error!(Decode, "cannot decode an image from {} bytes: {cause}", bytes.len())
    };
    let failed = |cause: image::ImageError| undecodable(&cause);
    let format = readable_format(bytes).map_err(|cause| undecodable(&cause))?;
    let reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut decoder = reader.into_decoder().map_err(failed)?;
    let (width, height) = decoder.dimensions();
    budget.spend(checked_size(width, height)?.element_product().into())?;

    let is_jpeg = cfg!(feature = "jpeg") && format == ImageFormat::Jpeg;
    if is_jpeg && is_cut_short(bytes) {
        return Err(undecodable(&"the JPEG data ends early"));
    }
    let orientation = if is_jpeg { decoder.orientation().ok() } else { None };
    let mut image = DynamicImage::from_decoder(decoder).map_err(failed)?;
    if let Some(orientation) = orientation {
        image.apply_orientation(orientation);
    }
    let rgba = image.into_rgba8();
    Image::from_pixels(rgba.width(), rgba.height(), bytemuck::cast_slice(&rgba).to_vec())
}

fn readable_format(bytes: &[u8]) -> Result<ImageFormat, String> {
    let (format, feature, enabled) = match image::guess_format(bytes) {
        Ok(format @ ImageFormat::Png) => return Ok(format),
        Ok(format @ ImageFormat::Jpeg) => (format, "jpeg", cfg!(feature = "jpeg")),
        Ok(format @ ImageFormat::WebP) => (format, "webp", cfg!(feature = "webp")),
        Ok(format @ ImageFormat::Qoi) => (format, "qoi", cfg!(feature = "qoi")),
        Ok(format @ ImageFormat::Bmp) => (format, "bmp", cfg!(feature = "bmp")),
        _ => return Err("they are not PNG, JPEG, WebP, QOI or BMP".to_owned()),
    };
    let advice = || format!("enable the `{feature}` feature of bowsprite to read this format");
    enabled.then_some(format).ok_or_else(advice)
}

/// Whether a JPEG file's first scan has no end. The decoder would fill the rest with grey, and a
/// half-written file would pass for a whole one.
fn is_cut_short(jpeg: &[u8]) -> bool {
    // Segments are stepped over, since a thumbnail in one has an end of its own.
    let mut rest = &jpeg[2..];
    while let &[0xff, 0xc0..=0xd8 | 0xdb..=0xfe, high, low, ..] = rest {
        let length = usize::from(u16::from_be_bytes([high, low]));
        rest = rest.get(2 + length..).unwrap_or_default();
    }
    !rest.windows(2).any(|pair| pair == [0xff, 0xd9])
}
