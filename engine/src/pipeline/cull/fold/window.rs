//! The sprites of a folded pack that are near the views. The folded ones are sorted once and
//! cached; the loose ones are culled and sorted again whenever a row changes.

use glam::Vec2;

use super::cells::Cells;
use crate::base::math::Rect;
use crate::pack::{CHUNK, PackId, Packs, bits_of, rows_in};
use crate::pipeline::cull::keys::{Culler, SMALL, within_range};
use crate::pipeline::entries::{Entry, SortScratch, prefetch_ahead};
use crate::pipeline::radix::CULLED;
use crate::pipeline::summary::Summary;

pub(super) const WORDS: usize = CHUNK / 64;

/// Which rows of a pack are folded and which are loose, as a bit for each.
#[derive(Default)]
pub(super) struct Rows {
    pub folded: Vec<u64>,
    pub loose: Vec<u64>,
    /// The chunks with a loose row, in order.
    pub loose_chunks: Vec<usize>,
}

#[derive(Default)]
pub(crate) struct Window {
    /// The cached areas: each view plus a margin.
    areas: Vec<Rect>,
    /// `folded` must be gathered again.
    pub(super) stale: bool,
    /// Both lists are in painting order.
    pub folded: Vec<Entry>,
    pub loose: Vec<Entry>,
    /// `folded` was gathered again in this frame.
    pub is_fresh: bool,
}

/// What culling a folded pack reads.
pub(in crate::pipeline::cull) struct Scene<'a> {
    pub id: PackId,
    pub packs: &'a Packs,
    pub cells: &'a Cells,
    pub chunks: &'a [Summary],
    pub culler: Culler<'a>,
    /// Some row has changed since the last frame.
    pub changed: bool,
}

impl Window {
    pub(super) fn note_edit(&mut self, reach: Rect) {
        self.stale |= self.areas.iter().any(|area| area.overlaps(reach));
    }

    pub fn len(&self) -> usize {
        self.folded.len() + self.loose.len()
    }

    /// Returns whether its picture may have changed.
    pub(super) fn update(&mut self, scene: &Scene, rows: &Rows, scratch: &mut SortScratch) -> bool {
        let (areas, views) = (&mut self.areas, scene.culler.views);
        // A small pack with no loose rows is sent whole, so that camera movement uploads nothing.
        let whole = rows.loose_chunks.is_empty() && scene.culler.placed.pack.len() <= SMALL;
        let fits = |(area, view): (&Rect, &Rect)| {
            area.holds(*view) && (whole || area.size().cmple(view.size() * 2.0).all())
        };
        if areas.len() != views.len() || !areas.iter().zip(views).all(fits) {
            let around = |view: &Rect| match whole && !scene.changed {
                true => Rect::EVERYTHING,
                false => within_range(view.expanded(view.size() / 10.0)),
            };
            areas.clear();
            areas.extend(views.iter().map(around));
            self.stale = true;
        }
        let stale = std::mem::take(&mut self.stale);
        self.is_fresh = stale;
        if stale {
            self.gather_folded(scene, rows, scratch);
        }
        let had_loose = !self.loose.is_empty();
        if stale || scene.changed {
            self.gather_loose(scene, rows, scratch);
        }
        stale || scene.changed && (had_loose || !self.loose.is_empty())
    }

    fn gather_folded(&mut self, scene: &Scene, rows: &Rows, scratch: &mut SortScratch) {
        let (culler, Window { areas, folded, .. }) = (&scene.culler, &mut *self);
        let positions = culler.placed.positions();
        folded.clear();
        for &area in &*areas {
            let add = |row| folded.push(Entry { key: row as u32, index: row as u32 });
            scene.cells.search(scene.packs, scene.id, area, add);
        }
        // Sort by row first: spawn order breaks ties in the stable sort by key below.
        scratch.sort(folded);
        folded.dedup();
        let mut kept = 0;
        for i in 0..folded.len() {
            prefetch_ahead(culler.placed, &folded[i..]);
            let row = folded[i].index as usize;
            let radius = Vec2::splat(scene.chunks[row / CHUNK].radius());
            let shows = |area: &Rect| {
                area.contains(positions[row])
                    || area.expanded(radius).contains(positions[row])
                        && area.overlaps(culler.bounds(row))
            };
            if rows.folded[row / 64] >> (row % 64) & 1 != 0 && areas.iter().any(shows) {
                folded[kept] = Entry { key: culler.key(row), index: row as u32 };
                kept += 1;
            }
        }
        folded.truncate(kept);
        scratch.sort(folded);
    }

    fn gather_loose(&mut self, scene: &Scene, rows: &Rows, scratch: &mut SortScratch) {
        let (Window { areas, loose, .. }, mut keys) = (&mut *self, [CULLED; 64]);
        let culler = scene.culler.seeing(areas);
        loose.clear();
        for &chunk in &rows.loose_chunks {
            let (range, radius) = (culler.placed.pack.rows_of(chunk), scene.chunks[chunk].radius());
            for word in (chunk * WORDS..(chunk + 1) * WORDS).filter(|&word| rows.loose[word] != 0) {
                let bits = rows.loose[word] & bits_of(&range, word);
                let (start, end) =
                    (bits.trailing_zeros() as usize, 64 - bits.leading_zeros() as usize);
                culler.write_keys(
                    word * 64 + start..word * 64 + end,
                    radius,
                    &mut keys[start..end],
                );
                let entries =
                    rows_in(word, bits).map(|row| Entry { key: keys[row % 64], index: row as u32 });
                loose.extend(entries.filter(|entry| entry.key != CULLED));
            }
        }
        if !culler.subtrees.is_empty() {
            loose.sort_unstable_by_key(|entry| culler.subtrees.place(entry.index));
        }
        scratch.sort(loose);
    }
}
