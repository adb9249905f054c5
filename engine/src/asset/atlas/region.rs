//! Where one frame lies on an image, and how it is stored.

use glam::{IVec2, UVec2, Vec2};

use crate::asset::SliceKey;
use crate::base::error::{Error, error};
use crate::base::math::PixelRect;

/// Which way a packer turned a frame to store it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// A quarter turn clockwise.
    Clockwise,
    /// A quarter turn counter-clockwise.
    CounterClockwise,
}

/// The edges of a nine-slice picture, which keep their size while its middle stretches. They are
/// in pixels, inwards from the sides of the upright, untrimmed picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Borders {
    /// The width of the left column.
    pub left: u32,
    /// The height of the top row.
    pub top: u32,
    /// The width of the right column.
    pub right: u32,
    /// The height of the bottom row.
    pub bottom: u32,
}

impl Borders {
    /// What is left of a picture of `size` around a middle, which editors let stick out of it.
    pub(crate) fn around((origin, extent): (IVec2, UVec2), size: UVec2) -> Self {
        let inside = |corner: IVec2| corner.max(IVec2::ZERO).as_uvec2().min(size);
        let (before, after) =
            (inside(origin), size - inside(origin.saturating_add_unsigned(extent)));
        Self { left: before.x, top: before.y, right: after.x, bottom: after.y }
    }
}

/// One named frame on an image.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    pub(crate) name: String,
    pub(crate) page: usize,
    pub(crate) area: PixelRect,
    pub(crate) turn: Option<Turn>,
    /// The offset of the stored pixels, and the untrimmed size.
    pub(crate) trim: Option<(IVec2, UVec2)>,
    pub(crate) pivot: Vec2,
    pub(crate) density: f32,
    pub(crate) borders: Option<Borders>,
}

impl Region {
    /// The most pixels on a side of an untrimmed frame, and the largest trim offset.
    pub(in crate::asset) const MAX_UNTRIMMED: u32 = i16::MAX as u32;

    /// `area` is where the pixels lie in the image, as they are stored.
    pub fn new(name: impl Into<String>, area: PixelRect) -> Self {
        let (name, pivot) = (name.into(), Vec2::splat(0.5));
        Self { name, page: 0, area, turn: None, trim: None, pivot, density: 1.0, borders: None }
    }

    /// The stored pixels were turned. Sprites show them upright.
    pub fn turned(self, turn: Turn) -> Self {
        Self { turn: Some(turn), ..self }
    }

    /// A clear border was cut off: upright, the stored pixels lay at `offset` from the top left of
    /// a picture of `full_size`. Sprites behave as if it were still there.
    pub fn trimmed(self, offset: IVec2, full_size: UVec2) -> Self {
        Self { trim: Some((offset, full_size)), ..self }
    }

    /// The point that sits at a sprite's position, as a fraction of the untrimmed size from its top
    /// left. The default is the centre, (0.5, 0.5).
    pub fn pivot(self, pivot: Vec2) -> Self {
        Self { pivot, ..self }
    }

    /// Pixels to a world unit: 2 for art made at twice the size. The default is 1.
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// Gives the frame borders, for a [nine-slice sprite](crate::Sprite::nine_slice).
    pub fn nine_slice(self, borders: Borders) -> Self {
        Self { borders: Some(borders), ..self }
    }

    /// The name that [`Assets::frame`](crate::Assets::frame) finds it by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its place in [`Atlas::pages`](crate::Atlas::pages).
    pub fn page(&self) -> usize {
        self.page
    }

    /// Where the pixels lie in the page, as they are stored.
    pub fn area(&self) -> PixelRect {
        self.area
    }

    /// See [`Region::turned`].
    pub fn turn(&self) -> Option<Turn> {
        self.turn
    }

    /// See [`Region::nine_slice`].
    pub fn borders(&self) -> Option<Borders> {
        self.borders
    }

    /// See [`Region::pivot`].
    pub fn pivot_point(&self) -> Vec2 {
        self.pivot
    }

    /// See [`Region::density`].
    pub fn pixels_per_unit(&self) -> f32 {
        self.density
    }

    /// Like [`Region::trimmed`], but a trim that cuts nothing is none: it would cost a longer
    /// shader. The turn must be set already.
    pub(in crate::asset) fn placed(self, offset: IVec2, full_size: UVec2) -> Self {
        let whole = (offset, full_size) == (IVec2::ZERO, self.upright_size());
        Self { trim: (!whole).then_some((offset, full_size)), ..self }
    }

    /// The part of this checked frame that a slice covers, as a frame of its own.
    pub(in crate::asset) fn cut(&self, name: &str, key: &SliceKey) -> Self {
        let (offset, stored) = (self.trim_offset(), self.upright_size());
        let inside = |corner: IVec2| (corner - offset).max(IVec2::ZERO).as_uvec2().min(stored);
        let (min, max) = (inside(key.origin), inside(key.origin + key.size.as_ivec2()));
        let (size, rest) = (max - min, stored - max);
        let (x, y, width, height) = match self.turn {
            None => (min.x, min.y, size.x, size.y),
            Some(Turn::Clockwise) => (rest.y, min.x, size.y, size.x),
            Some(Turn::CounterClockwise) => (min.y, rest.x, size.y, size.x),
        };
        let area = PixelRect::new(self.area.x + x, self.area.y + y, width, height);
        let pivot = key.pivot.map_or(Vec2::splat(0.5), |at| at.as_vec2() / key.size.as_vec2());
        let within = (min.as_ivec2() + offset - key.origin).max(IVec2::ZERO);
        Self { name: name.to_owned(), area, pivot, borders: key.borders, ..*self }
            .placed(within.min(key.size.as_ivec2()), key.size)
    }

    /// The size of the stored pixels once they are upright.
    pub(crate) fn upright_size(&self) -> UVec2 {
        let size = self.area.size();
        if self.turn.is_some() { UVec2::new(size.y, size.x) } else { size }
    }

    /// Where the stored pixels lie in the untrimmed picture.
    pub fn trim_offset(&self) -> IVec2 {
        self.trim.map_or(IVec2::ZERO, |(offset, _)| offset)
    }

    /// The size of the untrimmed picture, upright.
    pub fn full_size(&self) -> UVec2 {
        self.trim.map_or(self.upright_size(), |(_, size)| size)
    }

    pub(in crate::asset) fn check(&self, image: UVec2) -> Result<(), Error> {
        let Self { area, pivot, density, .. } = *self;
        let (offset, full, most) = (self.trim_offset(), self.full_size(), Self::MAX_UNTRIMMED);
        let (width, height) = full.into();
        let Borders { left, top, right, bottom } = self.borders.unwrap_or_default();
        if !area.fits_in(image) {
            Err(error!(Invalid, "{area} lies outside its {}x{} image", image.x, image.y))
        } else if width == 0 || height == 0 {
            Err(error!(Invalid, "a {width}x{height} frame has no pixels"))
        } else if full.max(offset.map(i32::saturating_abs).as_uvec2()).max_element() > most {
            Err(error!(
                Limit,
                "a trim of {offset} from {width}x{height} is over the limit of {most} pixels"
            ))
        } else if !pivot.is_finite() {
            Err(error!(Invalid, "the pivot {pivot} is not finite"))
        } else if !(density.is_normal() && density > 0.0) {
            Err(error!(Invalid, "the density {density} is not a positive number"))
        } else if left.saturating_add(right) > width || top.saturating_add(bottom) > height {
            Err(error!(
                Invalid,
                "borders of {left} left, {top} top, {right} right and {bottom} bottom do not fit \
                 in {width}x{height}"
            ))
        } else {
            Ok(())
        }
    }
}
