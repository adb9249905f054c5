//! Folding: static sprites cost nothing while they are unchanged and unseen.
//!
//! A folded sprite keeps its row, and so its place in the painting order. It is also indexed in a
//! grid of [cells]. The folded sprites near the views are cached as sorted records, the [window],
//! into which each frame merges the *loose* sprites: those drawn but not folded. Chunks with folded
//! rows are *watched* (they have a dirty bit per row), so an edit re-indexes only its own row.

mod cells;
mod window;

pub(super) use cells::Cells;
pub(super) use window::Scene;
pub(crate) use window::Window;

use self::window::{Rows, WORDS};
use super::keys::Culler;
use crate::asset::FrameBits;
use crate::base::math::Rect;
use crate::frame::Attributes;
use crate::pack::{CHUNK, DirtyMask, Pack, PackId, Packs, bits_of, rows_in};
use crate::pipeline::entries::SortScratch;
use crate::pipeline::summary::Summary;
use crate::scene::fields::*;

/// What can make a row of a chunk with no static rows folded, loose or neither.
const RECLASSIFIES: DirtyMask = DirtyMask::of(FRAME_BITS);

/// The state of one folded pack.
#[derive(Default)]
pub(super) struct Fold {
    rows: Rows,
    /// The chunks that have begun or ceased to need row bits, for [`Fold::watch`].
    rewatch: Vec<usize>,
    pub window: Window,
    /// The attributes of the last records, and whether they were expanded as shapes.
    pub form: Option<(Attributes, bool)>,
}

/// Why a sprite that is marked static cannot be folded.
#[derive(Clone, Copy)]
pub(super) enum Unfit {
    Hidden,
    Animated,
    NotFinite,
}

/// The bounds of a static row, if it can be folded.
pub(super) fn examine(culler: &Culler, row: usize) -> Result<Rect, Unfit> {
    let (pack, frame_bits) = (culler.placed.pack, culler.placed.frame_bits()[row]);
    if !frame_bits.is_drawn() {
        return Err(Unfit::Hidden);
    }
    if pack.cell(CURSOR, row).clip().is_some() {
        return Err(Unfit::Animated);
    }
    let bounds = culler.bounds(row);
    let finite = bounds.size().is_finite() && culler.placed.positions()[row].is_finite();
    if finite { Ok(bounds) } else { Err(Unfit::NotFinite) }
}

impl Fold {
    /// Whether folding beats culling every row. Hysteresis: enable at 50% static, disable below
    /// 25%, because enabling indexes every sprite.
    #[inline(always)]
    pub fn is_worthwhile(total: &Summary, folded_now: bool) -> bool {
        total.statics > 0 && total.statics * if folded_now { 4 } else { 2 } >= total.shown
    }

    /// Re-indexes the rows that changed, or all rows if `anew`.
    pub fn update(
        &mut self,
        (id, packs): (PackId, &Packs),
        (culler, summaries): (&Culler, &[Summary]),
        cells: &mut Cells,
        anew: bool,
    ) {
        let pack = culler.placed.pack;
        let words = pack.chunk_count() * WORDS;
        let room = pack.capacity().div_ceil(CHUNK) * WORDS;
        for bits in [&mut self.rows.folded, &mut self.rows.loose, &mut self.rows.unsettled] {
            bits.reserve(room.saturating_sub(bits.len()));
            bits.resize(words, 0);
        }
        self.rows
            .loose_chunks
            .truncate(self.rows.loose_chunks.partition_point(|&c| c < pack.chunk_count()));
        self.window.stale |= anew || pack.dirty_mask().has(DirtyMask::MOVED);
        let settles = std::mem::take(&mut self.rows.has_unsettled);
        for chunk in if anew || settles { 0..pack.chunk_count() } else { pack.dirty_chunks() } {
            let whole = anew || pack.dirty_mask_of(chunk).has(DirtyMask::MOVED);
            let (words, rows) = (chunk * WORDS..(chunk + 1) * WORDS, pack.rows_of(chunk));
            let any = |bits: &[u64]| bits[words.clone()].iter().any(|word| *word != 0);
            let dirty = pack.dirty_mask_of(chunk);
            let stays_loose = summaries[chunk].statics == 0 && !dirty.touches(RECLASSIFIES);
            if !whole && (stays_loose || dirty == DirtyMask::NONE && !any(&self.rows.unsettled)) {
                continue;
            }
            let was_watched = self.rows.needs_row_bits(chunk);
            for word in words.clone() {
                let touched = if whole { u64::MAX } else { pack.touched(word) };
                let was_folded = if whole { u64::MAX } else { self.rows.folded[word] };
                let due = touched | std::mem::take(&mut self.rows.unsettled[word]);
                self.rows.folded[word] &= !due;
                self.rows.loose[word] &= !due;
                for row in rows_in(word, due & bits_of(&rows, word)) {
                    let [was_folded, is_touched] =
                        [was_folded, touched].map(|it| it >> (row % 64) & 1 != 0);
                    let waits = is_touched && !whole && culler.subtrees.is_linked(row);
                    self.reindex(id, packs, culler, cells, row, (was_folded, waits));
                }
            }
            if whole || self.rows.needs_row_bits(chunk) != was_watched {
                self.rewatch.push(chunk);
            }
            match (self.rows.loose_chunks.binary_search(&chunk), any(&self.rows.loose)) {
                (Ok(at), false) => _ = self.rows.loose_chunks.remove(at),
                (Err(at), true) => self.rows.loose_chunks.insert(at, chunk),
                _ => {}
            }
        }
    }

    #[inline]
    fn reindex(
        &mut self,
        id: PackId,
        packs: &Packs,
        culler: &Culler,
        cells: &mut Cells,
        row: usize,
        (was_folded, waits): (bool, bool),
    ) {
        let (frame_bits, entity) =
            (culler.placed.frame_bits()[row], culler.placed.pack.entities()[row]);
        let bounds = frame_bits.has(FrameBits::STATIC).then(|| examine(culler, row).ok()).flatten();
        if waits && bounds.is_some() {
            self.rows.unsettled[row / 64] |= 1 << (row % 64);
            self.rows.has_unsettled = true;
        }
        let bounds = bounds.filter(|_| !waits);
        // A tombstone's entity index may have been reused. Leave the new entity's cell alone.
        let is_own = |at: (PackId, usize)| at == (id, row);
        // If another pack has re-indexed the entity, its old cell is unknown: rebuild the window.
        self.window.stale |= was_folded && cells.pack_of(entity) != Some(id);
        if bounds.is_some() || was_folded && packs.place_of(entity).is_none_or(is_own) {
            for area in cells.insert(entity, bounds.map(|bounds| (id, bounds))) {
                self.window.note_edit(area);
            }
        } else if was_folded {
            // The old cell may be unknown, so rebuild the window.
            self.window.stale = true;
        }
        let bits = if bounds.is_some() { &mut self.rows.folded } else { &mut self.rows.loose };
        bits[row / 64] |= u64::from(frame_bits.is_drawn()) << (row % 64);
    }

    pub fn is_unsettled(&self, row: usize) -> bool {
        self.rows.unsettled[row / 64] >> (row % 64) & 1 != 0
    }

    /// Brings the window up to date. Returns whether its picture may have changed.
    pub fn cull(&mut self, scene: Scene, scratch: &mut SortScratch) -> bool {
        self.window.update(&scene, &self.rows, scratch)
    }

    /// Turns per-row dirty bits on for the chunks that need them, and off for the rest.
    pub fn watch(&mut self, pack: &mut Pack) {
        for chunk in self.rewatch.drain(..) {
            pack.watch(chunk, self.rows.needs_row_bits(chunk));
        }
    }
}
