//! Copies the sprites that survived culling into instance records, in painting order.

mod interleave;
mod records;

use bytemuck::Pod;
use glam::Vec2;
use shipyard::{Unique, UniqueView, UniqueViewMut};

pub(crate) use self::interleave::{Interleaved, OtherInstances};
pub(crate) use self::records::Records;
use super::cull::{Route, Visible, VisibleRows, Window};
use super::entries::{Entry, prefetch_ahead};
use super::radix::{self, Input, Keyed};
use super::row_ref::{RowRef, position_or_row, positions_or_rows};
use super::summary::Summaries;
use super::transform::{Subtrees, Transforms};
use crate::base::cpu::retained;
use crate::frame::{Customized, Layout, Positioned, ShadingBits, Transformed};
use crate::pack::PackId;
use crate::scene::fields::*;
use crate::scene::{PackTag, Placed, Sprites};

/// The records of each pack that has [`Route::Records`].
#[derive(Default, Unique)]
pub(crate) struct PaintOrder {
    packs: Vec<SortedPack>,
    /// Scratch: the sort's second buffer, and the positions that go into the records.
    words: Vec<u32>,
    positions: Vec<Vec2>,
}

impl PaintOrder {
    pub fn of(&self, pack: PackId) -> &SortedPack {
        &self.packs[pack.index()]
    }
}

#[derive(Default)]
pub(crate) struct SortedPack {
    /// A flash or a material is in the key, as a [`ShadingBits`]. A shaped sprite has a [`RowRef`] for its
    /// position.
    pub records: Records,
    /// The records differ from the last frame's.
    pub changed: bool,
    /// The records include another source's [`OtherInstances`].
    pub has_others: bool,
    /// With `has_others`, the sprites alone, so that a change to the others needs only a merge.
    sprites: Records,
    /// In a folded pack, the records of the window's folded sprites.
    folded: Records,
}

pub(crate) fn sort(
    sprites: Sprites,
    (transforms, summaries): (UniqueView<Transforms>, UniqueView<Summaries>),
    (visible, interleaved): (UniqueView<Visible>, UniqueView<Interleaved>),
    mut order: UniqueViewMut<PaintOrder>,
) {
    let PaintOrder { packs, words, positions } = &mut *order;
    packs.resize_with(sprites.packs.all().len(), SortedPack::default);
    for (id, own) in sprites.packs.ids().zip(packs) {
        let (rows, total) = (visible.of(id), &summaries.of(id).total);
        if rows.route != Route::Records {
            continue;
        }
        let (placed, layout) =
            (transforms.drawn(id, &sprites.packs), Layout::holding(total.attributes));
        let others = interleaved.0.iter().find(|it| it.layer == PackTag(placed.pack.tag()).layer());
        let others = others.filter(|it| !it.instances.is_empty());
        let resorts = rows.changed
            | (std::mem::replace(&mut own.has_others, others.is_some()) != others.is_some());
        own.changed = resorts || others.is_some_and(|it| it.changed);
        let sorted = if own.has_others { &mut own.sprites } else { &mut own.records };
        match rows.window() {
            _ if !resorts => {}
            Some(window) => merge_window(
                window,
                (placed, transforms.subtrees(id)),
                layout,
                &mut own.folded,
                sorted,
            ),
            None if total.is_shaped() || total.has_shading_bits() => {
                let positions = positions_or_rows(placed, &rows.seen, positions);
                sort_rows(rows, (placed, positions), layout, sorted, words);
            }
            None => sort_rows(rows, (placed, placed.positions()), layout, sorted, words),
        }
        if let Some(others) = others.filter(|_| own.changed) {
            others.merge(&own.sprites, &mut own.records);
        }
        if own.changed && total.has_shading_bits() {
            add_shading_bits(&mut own.records, placed);
        }
    }
}

/// Three closures `(row, key) -> record`, one per layout. `$position` maps a row to its position.
macro_rules! record_makers {
    ($placed:expr, $position:expr) => {{
        let (pack, bits_column, scales, rotations) =
            ($placed.pack, $placed.frame_bits(), $placed.scales(), $placed.rotations());
        let (tints, pivots, customs) = (pack.column(TINT), pack.column(PIVOT), pack.column(CUSTOM));
        let positioned = move |row: usize, key| Positioned {
            position: $position(row),
            frame_bits: bits_column[row],
            key,
        };
        let transformed = move |row: usize, key| Transformed {
            positioned: positioned(row, key),
            scale: scales[row],
            rotation: rotations[row],
            tint: tints[row],
        };
        (positioned, transformed, move |row: usize, key| Customized {
            transformed: transformed(row, key),
            pivot: pivots[row],
            custom: customs[row],
        })
    }};
}

fn sort_rows(
    rows: &VisibleRows,
    (placed, positions): (Placed, &[Vec2]),
    layout: Layout,
    sorted: &mut Records,
    scratch: &mut Vec<u32>,
) {
    fn sort_as<R: Keyed + Pod>(
        rows: &VisibleRows,
        record: impl Fn(usize, u32) -> R + Sync,
        sorted: &mut [R],
        scratch: &mut Vec<u32>,
    ) {
        let scratch = retained(scratch, size_of_val(sorted) / size_of::<u32>());
        let input = Input { keys: &rows.keys, rows: &rows.seen, span: rows.span };
        radix::sort(input, record, sorted, bytemuck::cast_slice_mut(scratch));
    }
    let (positioned, transformed, customized) = record_makers!(placed, |row: usize| positions[row]);
    match layout {
        Layout::Positioned => {
            sort_as(rows, positioned, sorted.rewrite_as(layout, rows.count()), scratch)
        }
        Layout::Transformed => {
            sort_as(rows, transformed, sorted.rewrite_as(layout, rows.count()), scratch)
        }
        Layout::Customized => {
            sort_as(rows, customized, sorted.rewrite_as(layout, rows.count()), scratch)
        }
    }
}

/// Merges a window's loose sprites into its folded ones, whose records are kept in `folded`.
fn merge_window(
    window: &Window,
    (placed, subtrees): (Placed, &Subtrees),
    layout: Layout,
    folded: &mut Records,
    merged: &mut Records,
) {
    let (positioned, transformed, customized) =
        record_makers!(placed, |row| position_or_row(placed, row));
    let write = |Entry { key, index }: Entry, to: &mut [u32]| match layout {
        Layout::Positioned => {
            to.copy_from_slice(bytemuck::cast_slice(&[positioned(index as usize, key)]))
        }
        Layout::Transformed => {
            to.copy_from_slice(bytemuck::cast_slice(&[transformed(index as usize, key)]))
        }
        Layout::Customized => {
            to.copy_from_slice(bytemuck::cast_slice(&[customized(index as usize, key)]))
        }
    };
    let words = layout.words();
    if window.is_fresh || folded.layout != layout {
        for (i, to) in
            folded.rewrite(layout, window.folded.len()).chunks_exact_mut(words).enumerate()
        {
            prefetch_ahead(placed, &window.folded[i..]);
            write(window.folded[i], to);
        }
    }
    let (mut room, mut done) = (merged.rewrite(layout, window.len()), 0);
    for &entry in &window.loose {
        let place = Entry { index: subtrees.place(entry.index)[0], ..entry };
        let before = window.folded[done..].iter().take_while(|own| **own < place).count();
        let (run, own);
        (run, room) = room.split_at_mut(before * words);
        (own, room) = room.split_at_mut(words);
        run.copy_from_slice(&folded.words()[done * words..][..before * words]);
        write(entry, own);
        done += before;
    }
    room.copy_from_slice(&folded.words()[done * words..]);
}

/// After the sort, restores the position of each unshaped sprite with a flash or a material, and
/// overwrites its key, which is no longer needed, with its [`ShadingBits`].
fn add_shading_bits(records: &mut Records, placed: Placed) {
    for head in records.heads_mut() {
        if let Some(RowRef(row)) =
            RowRef::from_position(head.position).filter(|_| !head.frame_bits.is_shaped())
        {
            (head.position, head.key) =
                (placed.positions()[row], ShadingBits::of_row(placed.pack, row).to_key());
        }
    }
}
