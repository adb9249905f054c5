//! Pixels in memory.

use std::path::Path;

use glam::UVec2;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use super::files::FileVersion;
use super::format::decode::{Budget, decode};
use crate::base::error::{Error, error};
use crate::base::math::Color;

/// Pixels in memory, row by row from the top, in straight alpha.
#[derive(Clone)]
pub struct Image {
    size: UVec2,
    pixels: Vec<Color>,
    /// The file on disk that it was loaded from, so that an atlas made of it can be reloaded.
    pub(super) origin: Option<Box<FileVersion>>,
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size && self.pixels == other.pixels
    }
}

impl Eq for Image {}

impl Image {
    /// The most pixels on either side of an image. A graphics driver may allow fewer, and then
    /// drawing gives an error with its limit.
    pub const MAX_SIDE: u32 = 16_384;

    /// Decodes a PNG or TGA file's bytes, or those of a JPEG, WebP, QOI or BMP file where the cargo
    /// feature of that name is on.
    ///
    /// # Errors
    /// If the bytes are no such image, or a side is over [`Self::MAX_SIDE`], which is found from
    /// the header alone.
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        decode(bytes, &mut Budget::default())
    }

    /// Wraps `width * height` pixels.
    ///
    /// # Errors
    /// If the count is wrong, or a side is 0 or over [`Self::MAX_SIDE`].
    pub fn from_pixels(width: u32, height: u32, pixels: Vec<Color>) -> Result<Self, Error> {
        let size = checked_size(width, height)?;
        let (needed, given) = (size.element_product() as usize, pixels.len());
        if given != needed {
            return Err(error!(
                Invalid,
                "a {width}x{height} image has {needed} pixels, not {given}"
            ));
        }
        Ok(Self { size, pixels, origin: None })
    }

    /// Asks `pixel` for the colour at each `(x, y)`.
    ///
    /// # Errors
    /// If a side is 0 or over [`Self::MAX_SIDE`].
    pub fn from_fn(
        width: u32,
        height: u32,
        mut pixel: impl FnMut(u32, u32) -> Color,
    ) -> Result<Self, Error> {
        let size = checked_size(width, height)?;
        let pixels = (0..width * height).map(|i| pixel(i % width, i / width)).collect();
        Ok(Self { size, pixels, origin: None })
    }

    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// All the pixels, row by row from the top.
    pub fn pixels(&self) -> &[Color] {
        &self.pixels
    }

    /// The colour at `(x, y)`, or `None` outside the image.
    pub fn get(&self, x: u32, y: u32) -> Option<Color> {
        (x < self.size.x && y < self.size.y).then(|| self.pixels[(y * self.size.x + x) as usize])
    }

    /// Writes the image as a PNG file.
    ///
    /// # Errors
    /// If the file cannot be written, which on the web is always.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        std::fs::write(path, self.encode_png())
            .map_err(|cause| super::files::unwritable(path, cause))
    }

    pub(crate) fn encode_png(&self) -> Vec<u8> {
        let mut png = Vec::new();
        let bytes = bytemuck::cast_slice(&self.pixels);
        PngEncoder::new(&mut png)
            .write_image(bytes, self.size.x, self.size.y, ExtendedColorType::Rgba8)
            .expect("every image of a checked size has a PNG");
        png
    }

    pub(crate) fn into_pixels(self) -> Vec<Color> {
        self.pixels
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({}x{})", self.size.x, self.size.y)
    }
}

pub(super) fn checked_size(width: u32, height: u32) -> Result<UVec2, Error> {
    let most = Image::MAX_SIDE;
    if width == 0 || height == 0 {
        Err(error!(Invalid, "a {width}x{height} image has no pixels"))
    } else if width > most || height > most {
        Err(error!(Limit, "a {width}x{height} image is over the limit of {most} pixels a side"))
    } else {
        Ok(UVec2::new(width, height))
    }
}
