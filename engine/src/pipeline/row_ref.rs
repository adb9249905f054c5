//! Links a sorted record back to its row without widening the record.
//!
//! The sort needs the word that a record's [`ShadingBits`](crate::frame::ShadingBits) go in. So a
//! sprite that has any, or a shape, is sorted with a [`RowRef`] in place of its position.

use glam::Vec2;

/// A row index, encoded in the bits of a position.
#[derive(Clone, Copy)]
pub(crate) struct RowRef(pub usize);

impl RowRef {
    /// The tag stored in y: a NaN, which no visible sprite has.
    const MARK: u32 = 0x7fc0_c0a7;

    #[inline(always)]
    pub fn to_position(self) -> Vec2 {
        bytemuck::cast([self.0 as u32, Self::MARK])
    }

    #[inline(always)]
    pub fn from_position(position: Vec2) -> Option<Self> {
        (position.y.to_bits() == Self::MARK).then(|| Self(position.x.to_bits() as usize))
    }
}
