//! Takes flashes and materials through the sort, with no wider record.
//!
//! A record that has a [`Coat`] carries its row's number in place of its position. Once the records
//! are in order, it gets its position back, and its coat takes the place of its key.

use std::ops::Range;

use glam::Vec2;

use super::{PackState, retained};
use crate::asset::{Assets, Look, MaterialId};
use crate::error::{Error, error};
use crate::frame::{Coat, Layout, Slim};
use crate::linked::COATS;
use crate::pack::{Dirt, Pack};
use crate::scene::fields::*;
use crate::scene::{PackTag, Sprite};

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
    // Even reading a column that is not in use has the system map its pages.
    let flash = if pack.uses(FLASH) { pack.column(FLASH)[row] } else { 0.0 };
    Coat::new(flash, if pack.uses(MATERIAL) { pack.column(MATERIAL)[row] as u16 } else { 0 })
}

#[inline]
pub(super) fn coat_of_sprite(sprite: &Sprite) -> Coat {
    Coat::new(sprite.flash, sprite.material as u16)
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
    } else if COATS.is_linked() && coat_of(pack, row) != Coat::default() {
        mark(row as u32)
    } else {
        pack.column(POSITION)[row]
    }
}

/// [`position_or_row`] for the rows in `seen`.
pub(super) fn positions_or_rows<'a>(
    pack: &Pack,
    seen: &[Range<usize>],
    memory: &'a mut Vec<Vec2>,
) -> &'a [Vec2] {
    let copies = retained(memory, pack.capacity());
    let is_plain = |rows: Range<usize>| {
        let any = |words: &[u32]| words[rows.clone()].iter().fold(0, |all, word| all | word);
        !Look(any(bytemuck::cast_slice(pack.column(LOOK)))).is_shaped()
            && (!pack.uses(FLASH) || any(bytemuck::cast_slice(pack.column(FLASH))) == 0)
            && (!pack.uses(MATERIAL) || any(pack.column(MATERIAL)) == 0)
    };
    for rows in seen {
        copies[rows.clone()].copy_from_slice(&pack.column(POSITION)[rows.clone()]);
        // Most rows are plain, which is found for several at once.
        let blocks = rows.clone().step_by(16).map(|start| start..rows.end.min(start + 16));
        for row in blocks.filter(|block| !is_plain(block.clone())).flatten() {
            copies[row] = position_or_row(pack, row);
        }
    }
    copies
}

/// The look and the material's slot of a record that is in order.
pub(super) fn look_and_material(records: &[u32], layout: Layout, index: usize) -> (Look, u16) {
    let words = &records[index * layout.stride() / 4..][..size_of::<Slim>() / 4];
    let slim: Slim = *bytemuck::from_bytes(bytemuck::cast_slice(words));
    (slim.look, Coat::of(slim).material())
}

/// Takes from the rows the materials that have been removed, before another can take the slot.
pub(super) fn drop_stale_materials(
    pack: &mut Pack,
    assets: &Assets,
    revised: bool,
) -> Result<(), Error> {
    let mut count = 0;
    for chunk in if revised { 0..pack.chunk_count() } else { pack.dirty_chunks() } {
        let is_due = revised || pack.dirt_of(chunk).touches(Dirt::of(MATERIAL));
        for row in if is_due { pack.rows_of(chunk) } else { 0..0 } {
            if MaterialId::from_bits(pack.column(MATERIAL)[row])
                .is_some_and(|id| !assets.has_material(id))
            {
                pack.set(MATERIAL, row, 0);
                count += usize::from(!pack.is_dead(row));
            }
        }
    }
    if count == 0 {
        return Ok(());
    }
    let layer = PackTag(pack.tag()).layer();
    Err(error!(
        Stale,
        "{count} sprites of {layer:?} are plain now, since their material was removed"
    ))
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
