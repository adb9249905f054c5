//! Takes flashes and materials through the sort, with no wider record.
//!
//! A record that has a [`Coat`] carries its row's number in place of its position. Once the records
//! are in order, it gets its position back, and its coat takes the place of its key.

use std::ops::Range;

use glam::Vec2;

use super::{PackState, retained};
use crate::frame::{Coat, Slim};
use crate::pack::Pack;
use crate::scene::fields::*;

/// The y of a position that is a row's number: a NaN, which no sprite in view has.
const MARK: u32 = 0x7fc0_c0a7;

/// A record that has been given its coat, and what it was before.
pub(super) struct Coated {
    index: u32,
    row: u32,
    key: u32,
}

#[inline]
pub(super) fn coat_of(pack: &Pack, row: usize) -> Coat {
    Coat::new(pack.column(FLASH)[row])
}

#[inline]
fn mark(row: u32) -> Vec2 {
    bytemuck::cast([row, MARK])
}

/// What a record holds as its position during the sort. That of a shaped or a coated sprite leads
/// back to its row.
#[inline]
pub(super) fn position_or_row(pack: &Pack, row: usize) -> Vec2 {
    if pack.column(LOOK)[row].is_shaped() {
        bytemuck::cast([row as u32, 0])
    } else if crate::linked::COATS.is_linked() && pack.uses(FLASH) && has_coat(pack, row) {
        mark(row as u32)
    } else {
        pack.column(POSITION)[row]
    }
}

#[inline]
fn has_coat(pack: &Pack, row: usize) -> bool {
    pack.column(FLASH)[row] > 0.0
}

/// [`position_or_row`] for the rows in `seen`.
pub(super) fn positions_or_rows<'a>(
    pack: &Pack,
    seen: &[Range<usize>],
    memory: &'a mut Vec<Vec2>,
) -> &'a [Vec2] {
    let copies = retained(memory, pack.capacity());
    let (looks, flashes) = (pack.column(LOOK), pack.column(FLASH));
    for rows in seen {
        copies[rows.clone()].copy_from_slice(&pack.column(POSITION)[rows.clone()]);
        let cells = looks[rows.clone()].iter().zip(&flashes[rows.clone()]);
        for (row, (look, flash)) in rows.clone().zip(cells) {
            if look.is_shaped() | (*flash > 0.0) {
                copies[row] = position_or_row(pack, row);
            }
        }
    }
    copies
}

impl PackState {
    #[inline]
    fn slim(&mut self, index: usize) -> &mut Slim {
        let words = &mut self.records[index * self.layout.stride() / 4..][..size_of::<Slim>() / 4];
        bytemuck::from_bytes_mut(bytemuck::cast_slice_mut(words))
    }

    /// Call it once the records are in order.
    pub(super) fn put_on_coats(&mut self, pack: &Pack) {
        let (count, mut coated) = (self.record_count(), std::mem::take(&mut self.coated));
        // Any sprite may be the next to flash, and a steady frame allocates nothing.
        coated.reserve(pack.capacity().saturating_sub(coated.len()));
        let records = self.records.chunks_exact_mut(self.layout.stride() / 4).take(count);
        for (index, record) in (0..).zip(records).filter(|(_, record)| record[1] == MARK) {
            let (row, slim) = (record[0], bytemuck::cast_slice_mut(&mut record[..4]));
            let slim: &mut Slim = bytemuck::from_bytes_mut(slim);
            coated.push(Coated { index, row, key: slim.key });
            slim.position = pack.column(POSITION)[row as usize];
            slim.key = coat_of(pack, row as usize).to_key();
        }
        self.coated = coated;
    }

    /// Gives the records their keys again, so that tiles can be merged in.
    pub(super) fn take_off_coats(&mut self) {
        while let Some(Coated { index, row, key }) = self.coated.pop() {
            let slim = self.slim(index as usize);
            (slim.position, slim.key) = (mark(row), key);
        }
    }
}
