//! What a game says of an atlas before it is registered.

use glam::{IVec2, UVec2, Vec2};

use super::Image;
use crate::error::{Error, error};
use crate::math::PixelRect;

/// Images and the frames on them, ready for [`Assets::add`](crate::Assets::add).
#[derive(Clone, Debug)]
pub struct Atlas {
    pub(crate) pages: Vec<AtlasPage>,
    pub(crate) regions: Vec<Region>,
    pub(crate) filter: Option<Filter>,
}

#[derive(Clone, Debug)]
pub(crate) struct AtlasPage {
    pub image: Image,
    pub premultiplied: bool,
}

/// How a picture is read between its pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// Smoothly.
    #[default]
    Linear,
    /// As hard squares, for pixel art.
    Nearest,
}

impl Atlas {
    /// The most frames in one atlas.
    pub const MAX_FRAMES: usize = 1 << 20;

    /// One frame: the whole image. Its name is empty.
    pub fn image(image: Image) -> Self {
        let whole = Region::new("", PixelRect::whole(image.size()));
        Self::regions(image, [whole])
    }

    /// A frame for each cell, row by row. They are named `0`, `1` and so on.
    ///
    /// # Errors
    /// If the grid has no cell, or does not divide the image into equal cells.
    pub fn grid(image: Image, grid: Grid) -> Result<Self, Error> {
        let cells = grid.cells(image.size())?;
        Ok(Self::regions(
            image,
            cells.enumerate().map(|(i, area)| Region::new(i.to_string(), area)),
        ))
    }

    /// A frame for each region, in order.
    pub fn regions(image: Image, regions: impl IntoIterator<Item = Region>) -> Self {
        Self { pages: Vec::new(), regions: Vec::new(), filter: None }.with_page(image, regions)
    }

    /// Adds a further image, and the frames that lie on it.
    pub fn with_page(mut self, image: Image, regions: impl IntoIterator<Item = Region>) -> Self {
        let page = self.pages.len();
        self.pages.push(AtlasPage { image, premultiplied: false });
        self.regions.extend(regions.into_iter().map(|region| Region { page, ..region }));
        self
    }

    /// Overrides [the default filter](crate::Assets::set_default_filter).
    pub fn filter(mut self, filter: Filter) -> Self {
        self.filter = Some(filter);
        self
    }

    /// Sets the [pivot](Region::pivot) of every frame so far.
    pub fn pivot(mut self, pivot: Vec2) -> Self {
        self.regions.iter_mut().for_each(|region| region.pivot = pivot);
        self
    }

    /// Declares that the colours of the images so far are already multiplied by their alpha.
    pub fn premultiplied(mut self) -> Self {
        self.pages.iter_mut().for_each(|page| page.premultiplied = true);
        self
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let (count, most) = (self.regions.len(), Self::MAX_FRAMES);
        if count > most {
            return Err(error!(Limit, "{count} frames are over the limit of {most} in an atlas"));
        }
        self.regions.iter().try_for_each(|region| {
            let checked = region.check(self.pages[region.page].image.size());
            checked.map_err(|error| error.within(format_args!("frame {:?}", region.name)))
        })
    }
}

/// Equal cells in rows and columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    counts: UVec2,
    margin: u32,
    spacing: u32,
}

impl Grid {
    /// Cells that touch and fill the image.
    pub const fn new(columns: u32, rows: u32) -> Self {
        Self { counts: UVec2::new(columns, rows), margin: 0, spacing: 0 }
    }

    /// Pixels between each edge of the image and the cells.
    pub const fn margin(self, margin: u32) -> Self {
        Self { margin, ..self }
    }

    /// Pixels between neighbouring cells.
    pub const fn spacing(self, spacing: u32) -> Self {
        Self { spacing, ..self }
    }

    fn cells(self, image: UVec2) -> Result<impl Iterator<Item = PixelRect> + use<>, Error> {
        let Self { counts: UVec2 { x: columns, y: rows }, margin, spacing } = self;
        let (count, most) = (u64::from(columns) * u64::from(rows), Atlas::MAX_FRAMES as u64);
        if count == 0 {
            return Err(error!(Invalid, "a grid of {columns} columns and {rows} rows has no cell"));
        }
        if count > most {
            return Err(error!(
                Limit,
                "a {columns}x{rows} grid is over the limit of {most} frames"
            ));
        }
        let cell_side = |side: u32, cells: u32| {
            let gaps = 2 * u64::from(margin) + u64::from(cells - 1) * u64::from(spacing);
            let room = u64::from(side).checked_sub(gaps)? as u32;
            (room > 0 && room.is_multiple_of(cells)).then_some(room / cells)
        };
        let Some((width, height)) = cell_side(image.x, columns).zip(cell_side(image.y, rows))
        else {
            return Err(error!(
                Invalid,
                "{columns} columns and {rows} rows with a margin of {margin} and a spacing of \
                 {spacing} do not divide a {}x{} image into equal cells",
                image.x,
                image.y
            ));
        };
        let start = move |cell: u32, side: u32| margin + cell * side + cell * spacing;
        Ok((0..columns * rows).map(move |i| {
            PixelRect::new(start(i % columns, width), start(i / columns, height), width, height)
        }))
    }
}

/// Which way a packer turned a frame to store it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// A quarter turn clockwise.
    Clockwise,
    /// A quarter turn counter-clockwise.
    CounterClockwise,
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
}

impl Region {
    /// The most pixels on a side of an untrimmed frame, and the largest trim offset.
    const MAX_UNTRIMMED: u32 = i16::MAX as u32;

    /// `area` is where the pixels lie in the image, as they are stored.
    pub fn new(name: impl Into<String>, area: PixelRect) -> Self {
        let (name, pivot) = (name.into(), Vec2::splat(0.5));
        Self { name, page: 0, area, turn: None, trim: None, pivot, density: 1.0 }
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

    /// The size of the stored pixels once they are upright.
    pub(crate) fn upright_size(&self) -> UVec2 {
        let size = self.area.size();
        if self.turn.is_some() { UVec2::new(size.y, size.x) } else { size }
    }

    /// The trim offset and the untrimmed size, whether or not anything was cut.
    pub(crate) fn untrimmed(&self) -> (IVec2, UVec2) {
        self.trim.unwrap_or((IVec2::ZERO, self.upright_size()))
    }

    fn check(&self, image: UVec2) -> Result<(), Error> {
        let Self { area, pivot, density, .. } = *self;
        let ((offset, full), most) = (self.untrimmed(), Self::MAX_UNTRIMMED);
        let (width, height) = full.into();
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
        } else {
            Ok(())
        }
    }
}
