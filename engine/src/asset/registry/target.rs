//! Frames that cameras draw into.

use glam::UVec2;

use crate::asset::image::checked_size;
use crate::asset::{Assets, Atlas, Filter, FrameId, Image, Region};
use crate::base::error::{Error, error};
use crate::base::math::{Color, PixelRect};

/// A picture that [cameras draw into](crate::Camera::target), and that sprites show as any other
/// frame. It starts each step clear, and is drawn before whatever shows it.
///
/// It is an atlas of one frame: `assets.remove(target.frame().atlas())` frees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    frame: FrameId,
    size: UVec2,
}

impl Target {
    /// The whole picture, with its pivot in the middle.
    pub fn frame(self) -> FrameId {
        self.frame
    }

    /// In pixels.
    pub fn size(self) -> UVec2 {
        self.size
    }
}

impl Assets {
    /// Registers a render target of `size` pixels. It is a texture of its own, and takes as much
    /// memory as an image of that size.
    ///
    /// # Errors
    /// If a side is 0 or over [`Image::MAX_SIDE`], if the filter is [`Filter::Mipmapped`], or as
    /// [`Assets::add`].
    pub fn add_target(&mut self, size: UVec2, filter: Filter) -> Result<Target, Error> {
        if filter == Filter::Mipmapped {
            return Err(error!(Invalid, "a target has no mipmaps: use Filter::Linear"));
        }
        checked_size(size.x, size.y).map_err(|error| error.within("a target"))?;
        let pixels = vec![Color::CLEAR; size.element_product() as usize];
        let image = Image::from_pixels(size.x, size.y, pixels)?;
        let atlas = Atlas::regions(image, [Region::new("target", PixelRect::whole(size))]);
        let atlas = self.add(atlas.filter(filter).premultiplied())?;
        let frame = self.frame_at(atlas, 0)?;
        self.pages.mark_as_target(self.record(frame)?.page);
        Ok(Target { frame, size })
    }
}
