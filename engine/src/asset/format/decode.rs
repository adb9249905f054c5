//! Image files to pixels, within limits that are checked before the pixels are allocated.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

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
    let (kind, length) = (decoder.color_type(), decoder.total_bytes());
    let no_room =
        |()| error!(Limit, "no memory for the {length} bytes of a {width}x{height} image");
    let mut samples = bytemuck::try_zeroed_vec(length as usize).map_err(no_room)?;
    decoder.read_image(&mut samples).map_err(failed)?;
    let mut pixels = colors(kind, samples);
    // A 32-bit TGA that declares no alpha bits has either alpha or zeros in its fourth byte.
    if format == ImageFormat::Tga && bytes[17] & 0xf == 0 && pixels.iter().all(|it| it.a == 0) {
        pixels.iter_mut().for_each(|pixel| pixel.a = u8::MAX);
    }
    let image = Image::from_pixels(width, height, pixels)?;
    match orientation {
        Some(orientation) => upright(image, orientation),
        None => Ok(image),
    }
}

/// `DynamicImage` would do this, but it brings colour management into every web build.
fn colors(kind: ColorType, mut samples: Vec<u8>) -> Vec<Color> {
    let channels = kind.channel_count();
    if kind.bytes_per_pixel() == 2 * channels {
        let narrow = |&wide| ((u32::from(u16::from_ne_bytes(wide)) + 128) / 257) as u8;
        samples = samples.as_chunks().0.iter().map(narrow).collect();
    }
    match channels {
        1 => samples.iter().map(|&v| Color::rgb(v, v, v)).collect(),
        2 => samples.as_chunks().0.iter().map(|&[v, a]| Color::rgba(v, v, v, a)).collect(),
        3 => samples.as_chunks().0.iter().map(|&[r, g, b]| Color::rgb(r, g, b)).collect(),
        _ => bytemuck::cast_slice_box(samples.into_boxed_slice()).into_vec(),
    }
}

fn upright(image: Image, orientation: Orientation) -> Result<Image, Error> {
    let (size, bytes) = (image.size(), bytemuck::cast_vec(image.into_pixels()));
    let stored = RgbaImage::from_raw(size.x, size.y, bytes).expect("an image has all its pixels");
    let mut image = DynamicImage::from(stored);
    image.apply_orientation(orientation);
    Image::from_pixels(image.width(), image.height(), colors(image.color(), image.into_bytes()))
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
