//! Links a sorted record back to its row without widening the record.
//!
//! A shape, a flash and a material are rare, and need more than a record holds. So the record of such
//! a sprite goes through the sort with a [`RowRef`] in place of its position.

use std::ops::Range;

use glam::Vec2;

use crate::asset::FrameBits;
use crate::base::cpu::retained;
use crate::frame::ShadingBits;
use crate::scene::Placed;
use crate::scene::fields::*;

/// A row index, encoded in the bits of a position.
#[derive(Clone, Copy)]
pub(crate) struct RowRef(pub usize);

impl RowRef {
    /// The tag stored in y: a NaN, which no visible sprite has.
    const MARK: u32 = 0x7fc0_c0a7;

    #[inline]
    fn to_position(self) -> Vec2 {
        bytemuck::cast([self.0 as u32, Self::MARK])
    }

    #[inline]
    pub fn from_position(position: Vec2) -> Option<Self> {
        (position.y.to_bits() == Self::MARK).then(|| Self(position.x.to_bits() as usize))
    }
}

/// The position to sort with: a [`RowRef`] if the row has a shape, a flash or a material.
#[inline]
pub(super) fn position_or_row(placed: Placed, row: usize) -> Vec2 {
    if placed.frame_bits()[row].is_shaped()
        || ShadingBits::of_row(placed.pack, row) != ShadingBits::default()
    {
        RowRef(row).to_position()
    } else {
        placed.positions()[row]
    }
}

/// [`position_or_row`] for the rows in `seen`.
pub(super) fn positions_or_rows<'a>(
    placed: Placed,
    seen: &[Range<usize>],
    memory: &'a mut Vec<Vec2>,
) -> &'a [Vec2] {
    let (pack, copies) = (placed.pack, retained(memory, placed.pack.capacity()));
    let is_plain = |rows: Range<usize>| {
        let any = |words: &[u32]| words[rows.clone()].iter().fold(0, |all, word| all | word);
        !FrameBits(any(bytemuck::cast_slice(placed.frame_bits()))).is_shaped()
            && (!pack.uses(FLASH) || any(bytemuck::cast_slice(pack.column(FLASH))) == 0)
            && (!pack.uses(MATERIAL) || any(pack.column(MATERIAL)) == 0)
    };
    for rows in seen {
        copies[rows.clone()].copy_from_slice(&placed.positions()[rows.clone()]);
        // Most rows are plain, so test 16 at a time and skip the blocks that need no `RowRef`.
        let blocks = rows.clone().step_by(16).map(|start| start..rows.end.min(start + 16));
        for row in blocks.filter(|block| !is_plain(block.clone())).flatten() {
            copies[row] = position_or_row(placed, row);
        }
    }
    copies
}
