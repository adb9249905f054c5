//! The grids of one layer, each built once enough queries have asked for it.
//!
//! Every [`Filter`] in use has grids of its own, which hold only the sprites that pass it. So a
//! search for an enemy never reads a friend. There is a set for the settled sprites and one for
//! the [dynamic](super::changes), and the first few queries on either are answered by a scan.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::changes::Stale;
use super::grid::{Grid, Item};
use super::lazy::Lazy;
use super::scan::{Filter, Part};
use super::snapshot::Snapshot;
use crate::base::math::Rect;

/// Building a grid costs about as much as this many scans.
const SCANS: u32 = 6;
/// The number of filters with a mask that can have grids, and how many places each may take.
const MASKED: usize = 64;
const PROBES: usize = 8;
/// The number of filters with no mask.
const UNMASKED: usize = 6;
/// Grids are freed once the layer has changed this many times with no query of them.
const MOST_IDLE: u32 = 1024;

pub(super) struct Index {
    /// Those with no mask, and then a hash table with linear probing.
    selections: Box<[Selection; UNMASKED + MASKED]>,
}

/// The grids of one filter.
#[derive(Default)]
pub(super) struct Selection {
    /// The filter, or 0 for a place in the table that is free.
    key: AtomicU64,
    idle: u32,
    /// By [`Part`].
    parts: [Grids; 2],
}

#[derive(Default)]
struct Grids {
    /// By size class. A search is padded by its grid's largest sprite, so large ones are kept apart.
    by_size: Lazy<Vec<Grid>>,
    /// The queries since the sprites last changed, counted up to one more than [`SCANS`].
    asked: AtomicU32,
    /// There were that many the last time that there were any, so the scans are skipped.
    was_busy: bool,
}

impl Default for Index {
    fn default() -> Self {
        Self { selections: Box::new(std::array::from_fn(|_| Selection::default())) }
    }
}

impl Index {
    pub fn invalidate(&mut self, stale: Stale) {
        for own in self.selections.iter_mut().filter(|_| stale != Stale::Nothing) {
            own.idle =
                if own.parts[Part::Dynamic as usize].invalidate() { 0 } else { own.idle + 1 };
            if own.idle == MOST_IDLE {
                *own = Selection::default();
            } else if stale == Stale::Settled {
                own.parts[Part::Settled as usize].invalidate();
            }
        }
    }

    /// The grids for a filter, and the filter that they apply. That lacks the mask if too many are
    /// in use.
    #[inline(always)]
    pub fn select(&self, filter: Filter) -> (&Selection, Filter) {
        let kind = filter.children as usize * 2 + usize::from(filter.boxes);
        if let Some(mask) = filter.mask {
            let key = (kind as u64 + 1) << 32 | u64::from(mask);
            let hash = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58) as usize;
            for probe in 0..PROBES {
                let own = &self.selections[UNMASKED + (hash + probe) % MASKED];
                if own.key.load(Relaxed) == key || own.claim(key) {
                    return (own, filter);
                }
            }
        }
        (&self.selections[kind], Filter { mask: None, ..filter })
    }
}

impl Selection {
    #[cold]
    fn claim(&self, key: u64) -> bool {
        // A load first, since even an exchange that fails takes the cache line from other threads.
        self.key.load(Relaxed) == 0 && self.key.compare_exchange(0, key, Relaxed, Relaxed).is_ok()
            || self.key.load(Relaxed) == key
    }

    /// Counts a query. `None` if it should scan.
    #[inline(always)]
    pub fn grids(&self, part: Part, filter: Filter, snapshot: &Snapshot) -> Option<&[Grid]> {
        let own = &self.parts[part as usize];
        let asked = own.asked.load(Relaxed);
        if asked <= SCANS {
            own.asked.store(asked + 1, Relaxed);
            if asked < SCANS && !own.was_busy {
                return None;
            }
        }
        Some(own.by_size.get_or_build(|grids| build(grids, part, filter, snapshot)))
    }
}

impl Grids {
    /// Returns whether they had been asked.
    fn invalidate(&mut self) -> bool {
        let asked = std::mem::take(self.asked.get_mut());
        if asked > 0 {
            self.was_busy = asked > SCANS;
            self.by_size.invalidate();
        }
        asked > 0
    }
}

#[inline(never)]
fn build(grids: &mut Vec<Grid>, part: Part, filter: Filter, snapshot: &Snapshot) {
    grids.resize_with(if filter.boxes { 3 } else { 1 }, Grid::default);
    grids.iter_mut().for_each(|grid| grid.items.clear());
    let [Grid { items, .. }, larger @ ..] = grids.as_mut_slice() else { return };
    snapshot.scan(filter, part, Rect::EVERYTHING, |item| items.push(item));
    if filter.boxes {
        let mut sample: [f32; 15] =
            std::array::from_fn(|i| items.get(items.len() / 15 * i).map_or(0.0, |it| it.reach));
        let usual = sample.select_nth_unstable_by(7, f32::total_cmp).1.max(8.0);
        items.retain(|item: &Item| {
            let is_large = item.reach > 4.0 * usual;
            if is_large {
                larger[usize::from(item.reach > 64.0 * usual)].items.push(*item);
            }
            !is_large
        });
    }
    grids.iter_mut().for_each(Grid::build);
}

#[test]
fn a_grid_is_built_only_for_many_queries() {
    let (mut index, snapshot) = (Index::default(), Snapshot::default());
    let scans = [1, 3, 0, 100, 100, 0, 1, 1].map(|queries| {
        let (selection, filter) = index.select(Filter { mask: Some(1), ..Filter::default() });
        let grids = (0..queries).map(|_| selection.grids(Part::Dynamic, filter, &snapshot));
        let scans = grids.filter(Option::is_none).count();
        index.invalidate(Stale::Dynamic);
        scans
    });
    assert_eq!(scans, [1, 3, 0, SCANS as usize, 0, 0, 0, 1]);
}
