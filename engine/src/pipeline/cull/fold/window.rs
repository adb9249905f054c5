//! The sprites of a folded pack that are near the views. The folded ones are sorted once and
//! cached; the loose ones are culled and sorted again whenever a row changes.

use super::cells::Cells;
use crate::base::cpu::vectorized;
use crate::base::math::Rect;
use crate::pack::{CHUNK, PackId, Packs};
use crate::pipeline::cull::keys::{Culler, SMALL, within_range};
use crate::pipeline::entries::{Entry, SortScratch};
use crate::pipeline::summary::Summary;

pub(super) const WORDS: usize = CHUNK / 64;

/// Which rows of a pack are folded and which are loose, as a bit for each.
#[derive(Default)]
pub(super) struct Rows {
    pub folded: Vec<u64>,
    pub loose: Vec<u64>,
    /// The static rows that are loose because they are linked and changed in the last frame. One
    /// that a parent keeps moving would be indexed again in every frame.
    pub unsettled: Vec<u64>,
    pub has_unsettled: bool,
    /// The chunks with a loose row, in order.
    pub loose_chunks: Vec<usize>,
}

impl Rows {
    /// Whether it matters which of a chunk's rows change.
    pub fn needs_row_bits(&self, chunk: usize) -> bool {
        (chunk * WORDS..(chunk + 1) * WORDS)
            .any(|word| self.folded[word] | self.unsettled[word] != 0)
    }
}

#[derive(Default)]
pub(crate) struct Window {
    /// The cached areas: each view plus a margin.
    areas: Vec<Rect>,
    /// `folded` must be gathered again.
    pub(in crate::pipeline::cull) stale: bool,
    /// Some folded row has a parent or children, so its order can change while it does not.
    has_linked: bool,
    /// Both lists are in painting order.
    pub folded: Vec<Entry>,
    pub loose: Vec<Entry>,
    /// For each loose sprite, how many folded ones paint before it: now, and before the last change.
    pub places: Vec<usize>,
    pub old_places: Vec<usize>,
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

    /// Whether editing the last merge is cheaper than merging again.
    pub fn has_few_changes(&self) -> bool {
        self.places.len() == self.old_places.len() && self.loose.len() * 32 < self.folded.len()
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
        let stale = std::mem::take(&mut self.stale)
            || scene.culler.subtrees.is_reordered && self.has_linked;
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
        let Window { areas, folded, has_linked, .. } = self;
        let culler = scene.culler.seeing(areas);
        folded.clear();
        for &area in &*areas {
            let add = |row| folded.push(Entry { key: row as u32, index: row as u32 });
            scene.cells.search(scene.packs, scene.id, area, add);
        }
        // Sort by row first: spawn order breaks ties in the stable sort by key below.
        scratch.sort(folded);
        folded.dedup();
        folded.retain(|entry| {
            let row = entry.index as usize;
            rows.folded[row / 64] >> (row % 64) & 1 != 0
                && culler.is_seen(row, scene.chunks[row / CHUNK].radius())
        });
        *has_linked = folded.iter().any(|entry| culler.subtrees.is_linked(entry.index as usize));
        sort_for_painting(folded, &culler, scratch);
    }

    fn gather_loose(&mut self, scene: &Scene, rows: &Rows, scratch: &mut SortScratch) {
        let Window { areas, folded, loose, places, old_places, .. } = self;
        let culler = scene.culler.seeing(areas);
        loose.clear();
        vectorized(
            #[inline(always)]
            || {
                for &chunk in &rows.loose_chunks {
                    let radius = scene.chunks[chunk].radius();
                    for word in
                        (chunk * WORDS..(chunk + 1) * WORDS).filter(|&it| rows.loose[it] != 0)
                    {
                        for row in culler.seen_among(word, rows.loose[word], radius) {
                            loose.push(Entry { key: 0, index: row as u32 });
                        }
                    }
                }
            },
        );
        sort_for_painting(loose, &culler, scratch);

        std::mem::swap(places, old_places);
        places.clear();
        let (place, mut at) = (|entry: &Entry| culler.subtrees.place(entry.index), 0);
        places.extend(loose.iter().map(|entry| {
            at += gallop(&folded[at..], |own| {
                own.key < entry.key || own.key == entry.key && place(own) < place(entry)
            });
            at
        }));
    }
}

/// Gives entries that are in the order of their rows their keys, and puts them in painting order.
fn sort_for_painting(entries: &mut [Entry], culler: &Culler, scratch: &mut SortScratch) {
    let mut sort_by = |key: &dyn Fn(u32) -> u32| {
        entries.iter_mut().for_each(|entry| entry.key = key(entry.index));
        if !entries.is_sorted_by_key(|entry| entry.key) {
            scratch.sort(entries);
        }
    };
    if !culler.subtrees.is_empty() {
        sort_by(&|row| culler.subtrees.place(row)[1]);
        sort_by(&|row| culler.subtrees.place(row)[0]);
    }
    sort_by(&|row| culler.key(culler.subtrees.place(row)[0] as usize));
}

/// [`slice::partition_point`], in time logarithmic in the result.
#[inline]
fn gallop<T>(list: &[T], is_before: impl Fn(&T) -> bool) -> usize {
    let mut end = 1;
    while list.get(end - 1).is_some_and(&is_before) {
        end *= 2;
    }
    end / 2 + list[end / 2..list.len().min(end - 1)].partition_point(is_before)
}
