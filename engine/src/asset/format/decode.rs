//! Image files to pixels, within limits that are checked before the pixels are allocated.

use std::hint::black_box;
use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use crate::asset::Image;
use crate::asset::image::checked_size;
use crate::base::error::{Error, error};
use crate::base::math::Color;

/// Counts the pixels that one load decompresses, or that one packing fills.
#[derive(Default)]
pub(in crate::asset) struct Budget(u64);

impl Budget {
    const MAX_PIXELS: u64 = 1 << 30;

    pub fn spend(&mut self, pixels: u64) -> Result<(), Error> {
        self.0 = self.0.saturating_add(pixels);
        let (total, most) = (self.0, Self::MAX_PIXELS);
        if total > most {
            return Err(error!(Limit, "{total} pixels are over the limit of {most} at one time"));
        }
        Ok(())
    }
}

pub(in crate::asset) fn decode(bytes: &[u8], budget: &mut Budget) -> Result<Image, Error> {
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
    // `from_decoder` aborts if its allocation fails, so try one of the same size first.
    let length = decoder.total_bytes();
    let no_room = |_| error!(Limit, "no memory for the {length} bytes of a {width}x{height} image");
    black_box(&mut Vec::<u8>::new()).try_reserve_exact(length as usize).map_err(no_room)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(failed)?;
    if let Some(orientation) = orientation {
        image.apply_orientation(orientation);
    }
    // Unlike `into_rgba8`, `to` does no colour management.
    let image = if let DynamicImage::ImageRgba8(image) = image { image } else { image.to() };
    let (width, height) = image.dimensions();
    let mut pixels: Vec<Color> = bytemuck::cast_slice_box(image.into_raw().into()).into_vec();
    // A 32-bit TGA that declares no alpha bits has either alpha or zeros in its fourth byte.
    if format == ImageFormat::Tga && bytes[17] & 0xf == 0 && pixels.iter().all(|it| it.a == 0) {
        pixels.iter_mut().for_each(|pixel| pixel.a = u8::MAX);
    }
    Image::from_pixels(width, height, pixels)
}

fn readable_format(bytes: &[u8]) -> Result<ImageFormat, String> {
    let (format, feature, enabled) = match image::guess_format(bytes) {
        Ok(format @ ImageFormat::Png) => return Ok(format),
        Ok(format @ ImageFormat::Jpeg) => (format, "jpeg", cfg!(feature = "jpeg")),
        Ok(format @ ImageFormat::WebP) => (format, "webp", cfg!(feature = "webp")),
        Ok(format @ ImageFormat::Qoi) => (format, "qoi", cfg!(feature = "qoi")),
        Ok(format @ ImageFormat::Bmp) => (format, "bmp", cfg!(feature = "bmp")),
        _ if is_tga(bytes) => return Ok(ImageFormat::Tga),
        _ => return Err("they are not PNG, JPEG, WebP, QOI, BMP or TGA".to_owned()),
    };
    let advice = || format!("enable the `{feature}` feature of bowsprite to read this format");
    enabled.then_some(format).ok_or_else(advice)
}

/// TGA has no signature, so this checks the header's colour map flag, image type and depth.
fn is_tga(bytes: &[u8]) -> bool {
    matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..])
        && matches!(bytes.get(16..18), Some([8 | 15 | 16 | 24 | 32, _]))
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
