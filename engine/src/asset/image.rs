//! Pixels in memory.

use std::path::{Path, PathBuf};

use glam::UVec2;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use super::files::FileVersion;
use super::format::decode::{Budget, decode};
use crate::base::error::{Error, error};
use crate::base::linking::LinkFlag;
use crate::base::math::Color;

/// Only [`Image::with_normals`] sets it, so a game that never calls that links no code for them.
static ANY_NORMALS: LinkFlag = LinkFlag::new();

/// Pixels in memory, row by row from the top, in straight alpha. It may have a
/// [normal map](Image::with_normals).
#[derive(Clone)]
pub struct Image {
    size: UVec2,
    pixels: Vec<Color>,
    /// Of the same size, and with none of its own.
    normals: Option<Box<Image>>,
    pub(super) origin: Option<Box<Origin>>,
}

/// The files on disk that an image was loaded from, so that an atlas made of it can be reloaded.
#[derive(Clone)]
pub(super) struct Origin {
    pub path: PathBuf,
    /// A normal map that the game chose, in place of the one beside the image.
    pub normals: Option<PathBuf>,
    /// Every path that the image depends on, its own first.
    pub versions: Vec<FileVersion>,
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size && self.pixels == other.pixels && self.normals == other.normals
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
        Ok(Self { size, pixels, normals: None, origin: None })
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
        Ok(Self { size, pixels, normals: None, origin: None })
    }

    /// Gives the image a normal map, which goes with it into any atlas and through the packer.
    ///
    /// Red is right, [green is up](crate::GreenAxis) and blue faces the viewer. A clear pixel is
    /// flat. Where a frame is stored turned, its vectors are those of the upright frame.
    ///
    /// # Errors
    /// If the map is of another size.
    pub fn with_normals(mut self, map: Self) -> Result<Self, Error> {
        self.check_normals(&map)?;
        ANY_NORMALS.set();
        self.origin = self.origin.zip(map.origin).map(|(mut origin, other)| {
            origin.normals = Some(other.path);
            origin.versions.extend(other.versions.into_iter().take(1));
            origin
        });
        self.normals = Some(Box::new(Self { normals: None, origin: None, ..map }));
        Ok(self)
    }

    /// The [normal map](Image::with_normals), as it was given.
    pub fn normals(&self) -> Option<&Self> {
        self.normals.as_deref().filter(|_| Self::any_has_normals())
    }

    /// Whether the program has made an image with normals.
    #[inline]
    pub(super) fn any_has_normals() -> bool {
        ANY_NORMALS.is_set()
    }

    pub(super) fn check_normals(&self, map: &Self) -> Result<(), Error> {
        let (UVec2 { x, y }, UVec2 { x: width, y: height }) = (map.size, self.size);
        if map.size != self.size {
            return Err(error!(
                Invalid,
                "the normal map is {x}x{y}, and its image is {width}x{height}"
            ));
        }
        Ok(())
    }

    /// Cuts or turns the image and its normal map alike, by calling `copy` on each.
    pub(crate) fn copied_by(
        &self,
        mut copy: impl FnMut(&Self) -> Result<Self, Error>,
    ) -> Result<Self, Error> {
        let image = copy(self)?;
        Ok(Self { normals: self.normals().map(copy).transpose()?.map(Box::new), ..image })
    }

    /// From pixels and normals that were copied out of other images.
    pub(super) fn from_layers(
        size: UVec2,
        pixels: Vec<Color>,
        normals: Option<Vec<Color>>,
    ) -> Result<Self, Error> {
        let layer = |pixels| Self::from_pixels(size.x, size.y, pixels);
        Ok(Self { normals: normals.map(layer).transpose()?.map(Box::new), ..layer(pixels)? })
    }

    /// Makes the pixels of one colour clear. A reload would undo that, so there will be none.
    pub(crate) fn keyed(mut self, clear: Color) -> Self {
        self.pixels.iter_mut().filter(|it| **it == clear).for_each(|it| *it = Color::CLEAR);
        Self { origin: None, ..self }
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

    /// Writes the image as a PNG file, without its normal map.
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
