//! Divides an image into equal frames.

use glam::UVec2;

use crate::asset::Atlas;
use crate::base::error::{Error, error};
use crate::base::math::PixelRect;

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

    pub(super) fn cells(
        self,
        image: UVec2,
    ) -> Result<impl Iterator<Item = PixelRect> + use<>, Error> {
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
