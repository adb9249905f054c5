//! Copies the sprites that survived culling into instance records, in painting order.

mod interleave;
mod maker;
mod records;
mod side_table;

use bytemuck::Pod;
use shipyard::{Unique, UniqueView, UniqueViewMut};

pub(crate) use self::interleave::{Interleaved, OtherInstances};
use self::maker::RecordMaker;
pub(crate) use self::records::Records;
pub(crate) use self::side_table::SideTable;
use super::cull::{Route, Visible, VisibleRows, Window};
use super::entries::{Entry, prefetch_ahead};
use super::invalidation::Invalidation;
use super::radix::{self, Input, Keyed};
use super::summary::Summaries;
use super::transform::{Subtrees, Transforms};
use crate::base::cpu::retained;
use crate::base::error::Omissions;
use crate::frame::{DrawPath, Layout};
use crate::pack::PackId;
use crate::scene::{PackTag, Placed, Sprites};

/// The records of each pack that has [`Route::Records`].
#[derive(Default, Unique)]
pub(crate) struct PaintOrder {
    packs: Vec<SortedPack>,
    /// Scratch: the sort's second buffer.
    words: Vec<u32>,
}

impl PaintOrder {
    pub fn of(&self, pack: PackId) -> &SortedPack {
        &self.packs[pack.index()]
    }
}

#[derive(Default)]
pub(crate) struct SortedPack {
    /// Finished: if `side` has shading bits, they are in the keys. A shaped sprite has a
    /// [`RowRef`](super::RowRef) for its position.
    pub records: Records,
    /// Kept for [`Route::Columns`] too.
    pub side: SideTable,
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
    (sprites, invalid): (Sprites, UniqueView<Invalidation>),
    (transforms, summaries): (UniqueView<Transforms>, UniqueView<Summaries>),
    (visible, interleaved): (UniqueView<Visible>, UniqueView<Interleaved>),
    mut order: UniqueViewMut<PaintOrder>,
    mut omissions: UniqueViewMut<Omissions>,
) {
    let PaintOrder { packs, words } = &mut *order;
    packs.resize_with(sprites.packs.all().len(), SortedPack::default);
    for (id, own) in sprites.packs.ids().zip(packs) {
        let (rows, summary) = (visible.of(id), summaries.of(id));
        if rows.route == Route::Nothing {
            own.side.forget();
            continue;
        }
        let placed = transforms.drawn(id, &sprites.packs);
        let is_instanced = rows.route == Route::Records && invalid.path == DrawPath::Instanced;
        omissions
            .0
            .extend(own.side.update(placed, summary, is_instanced.then(|| rows.count())).err());
        if rows.route != Route::Records {
            own.has_others = false;
            continue;
        }
        let layout = own.side.layout(summary.total.attributes);
        let maker = RecordMaker::new(placed, layout, own.side.bits());
        let others = interleaved.0.iter().find(|it| it.layer == PackTag(placed.pack.tag()).layer());
        let others = others.filter(|it| !it.instances.is_empty());
        let had_others = std::mem::replace(&mut own.has_others, others.is_some());
        let sorted = if own.has_others { &mut own.sprites } else { &mut own.records };
        // Even a sprite that is out of view can change the layout or rebuild the table.
        let is_reformed = own.side.is_rebuilt || sorted.layout != layout;
        let resorts = rows.changed || is_reformed || had_others != own.has_others;
        own.changed = resorts || others.is_some_and(|it| it.changed);
        match rows.window() {
            _ if !resorts => {}
            Some(window) => {
                if window.is_fresh || is_reformed || own.folded.layout != layout {
                    write_folded(window, placed, &maker, &mut own.folded);
                }
                merge_window(window, transforms.subtrees(id), &maker, &own.folded, sorted);
            }
            None => sort_rows(rows, &maker, sorted, words),
        }
        if let Some(others) = others.filter(|_| own.changed) {
            others.merge(&own.sprites, &mut own.records);
        }
        if own.changed {
            let layout = own.records.layout;
            maker.finish(own.records.words_mut(), layout);
        }
    }
}

fn sort_rows(
    rows: &VisibleRows,
    maker: &RecordMaker,
    sorted: &mut Records,
    scratch: &mut Vec<u32>,
) {
    fn sort_as<R: Keyed + Pod>(
        rows: &VisibleRows,
        record: impl Fn(usize, u32) -> R + Sync,
        sorted: &mut [u32],
        scratch: &mut Vec<u32>,
    ) {
        let scratch = bytemuck::cast_slice_mut(retained(scratch, sorted.len()));
        let input = Input { keys: &rows.keys, rows: &rows.seen, span: rows.span };
        radix::sort(input, record, bytemuck::cast_slice_mut(sorted), scratch);
    }
    let (maker, to) = (*maker, sorted.rewrite(maker.layout, rows.count()));
    match maker.layout {
        Layout::Positioned => {
            sort_as(rows, move |row, key| maker.positioned(row, key), to, scratch)
        }
        Layout::Transformed => {
            sort_as(rows, move |row, key| maker.transformed(row, key), to, scratch)
        }
        Layout::Customized => {
            sort_as(rows, move |row, key| maker.customized(row, key), to, scratch)
        }
    }
}

fn write_folded(window: &Window, placed: Placed, maker: &RecordMaker, folded: &mut Records) {
    let records = folded.rewrite(maker.layout, window.folded.len());
    for (i, to) in records.chunks_exact_mut(maker.layout.words()).enumerate() {
        prefetch_ahead(placed, &window.folded[i..]);
        maker.write(window.folded[i].index as usize, window.folded[i].key, to);
    }
}

/// Merges a window's loose sprites into the records of its folded ones.
fn merge_window(
    window: &Window,
    subtrees: &Subtrees,
    maker: &RecordMaker,
    folded: &Records,
    merged: &mut Records,
) {
    let (layout, words) = (maker.layout, maker.layout.words());
    let (mut room, mut done) = (merged.rewrite(layout, window.len()), 0);
    for &entry in &window.loose {
        let place = Entry { index: subtrees.place(entry.index)[0], ..entry };
        let before = window.folded[done..].iter().take_while(|own| **own < place).count();
        let (run, own);
        (run, room) = room.split_at_mut(before * words);
        (own, room) = room.split_at_mut(words);
        run.copy_from_slice(&folded.words()[done * words..][..before * words]);
        maker.write(entry.index as usize, entry.key, own);
        done += before;
    }
    room.copy_from_slice(&folded.words()[done * words..]);
}
