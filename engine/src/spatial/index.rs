//! The spatial index of one pack, at a cost proportional to what changes.
//!
//! Unchanged sprites are in *settled* grids. A row that changes becomes *dynamic*: queries skip
//! its settled item, and it goes in grids that are rebuilt on every change. Amortisation: once
//! needless rebuilds add up to half the pack's rows, the settled grids are rebuilt instead.

use glam::Vec2;

use super::grid::{Grid, Item, Sorting};
use crate::base::math::Rect;
use crate::base::parallel;
use crate::pack::{CHUNK, DirtyMask, Pack, Packs, bits_of, rows_in};
use crate::pipeline::cull::Culler;
use crate::pipeline::transform::Member;
use crate::scene::PackTag;
use crate::scene::fields::*;
use crate::shape::Shaped;

/// Size classes. A search is padded by its grid's largest sprite, so large ones are kept apart.
const SIZES: usize = 3;
const DYNAMIC: usize = 0;
const SETTLED: usize = 1;

/// What a sprite's place, bounds and order depend on.
const PLACED: DirtyMask = DirtyMask::of(POSITION)
    .union(DirtyMask::of(FRAME_BITS))
    .union(DirtyMask::of(SCALE))
    .union(DirtyMask::of(ROTATION))
    .union(DirtyMask::of(PIVOT))
    .union(DirtyMask::of(DEPTH))
    .union(DirtyMask::of(SHAPE))
    .union(BOX_CHANGED)
    .union(DirtyMask::REMOVED);

/// The index of a pack, with the keys that order the packs of a grouped layer.
pub(super) struct PackIndex {
    pub tag: PackTag,
    pub registered: u64,
    pub index: Index,
    /// The parents and children, sorted by row, with their sprites in world space.
    subtrees: Vec<(Member, Shaped)>,
}

impl PackIndex {
    pub fn new(tag: PackTag) -> Self {
        Self { tag, registered: 0, index: Index::default(), subtrees: Vec::new() }
    }

    pub fn update(&mut self, packs: &Packs, culler: &Culler, anew: bool, scratch: &mut Scratch) {
        let placed = culler.placed;
        if anew || placed.pack.dirty_mask() != DirtyMask::NONE {
            let members = culler.subtrees.among(0..placed.pack.len()).iter();
            self.subtrees.clear();
            self.subtrees.extend(members.map(|&it| (it, Shaped::of_row(placed, it.row as usize))));
        }
        self.registered = culler.assets.order_of_slot(self.tag.atlas_slot());
        self.index.update(packs, culler, anew, scratch);
    }

    pub fn relative(&self, item: &Item) -> Option<&(Member, Shaped)> {
        let found = self.subtrees.binary_search_by_key(&item.row, |(member, _)| member.row);
        found.ok().map(|at| &self.subtrees[at])
    }

    /// Ascends in painting order.
    pub fn order(&self, item: &Item) -> [u32; 3] {
        let relative = self.relative(item);
        relative.map_or([item.key, item.row, 0], |(own, _)| [item.key, own.root, own.rank])
    }
}

#[derive(Default)]
pub(super) struct Index {
    grids: [[Grid; SIZES]; 2],
    /// A bit for each row.
    is_dynamic: Vec<u64>,
    /// The indices of the non-zero words of `is_dynamic`, unordered.
    dynamic_words: Vec<usize>,
    /// How many unchanged dynamic rows have been re-indexed since the last settling.
    waste: usize,
    rows: usize,
    /// A bit for each row that has been despawned since the last update. Empty if none has.
    despawned: Vec<u64>,
}

/// The rows from `64 * word` that may have changed in this step.
fn changed(culler: &Culler, word: usize) -> u64 {
    let (pack, chunk) = (culler.placed.pack, word * 64 / CHUNK);
    if !pack.dirty_mask_of(chunk).touches(PLACED) {
        return 0;
    }
    let (all, mut bits) = (bits_of(&pack.rows_of(chunk), word), pack.touched(word));
    // Clips change frames without marking their rows.
    if pack.dirty_mask_of(chunk).has(BOX_CHANGED) {
        let animated =
            rows_in(word, all & !bits).filter(|&row| pack.column(CURSOR)[row].clip().is_some());
        animated.for_each(|row| bits |= 1 << (row % 64));
    }
    bits & all
}

impl Index {
    fn update(&mut self, packs: &Packs, culler: &Culler, anew: bool, scratch: &mut Scratch) {
        let pack = culler.placed.pack;
        if !anew && !pack.dirty_mask().touches(PLACED) {
            return;
        }
        self.rows = pack.len();
        self.despawned.clear();
        self.despawned.reserve(pack.capacity().div_ceil(64));
        self.is_dynamic.resize(self.is_dynamic.len().max(pack.capacity().div_ceil(64)), 0);
        let (words, dirty) = (pack.len().div_ceil(64), pack.dirty_chunks());
        let dirty = dirty.start * CHUNK / 64..words.min(dirty.end * CHUNK / 64);
        let changed_count = self.mark_dynamic(dirty.clone(), culler);
        let dynamic: u32 =
            self.dynamic_words.iter().map(|&word| self.is_dynamic[word].count_ones()).sum();
        self.waste += dynamic as usize - changed_count;

        if anew || 2 * self.waste > pack.len() {
            self.dynamic_words.drain(..).for_each(|word| self.is_dynamic[word] = 0);
            self.mark_dynamic(dirty, culler);
            self.waste = 0;
            let rows = (0..words).map(|word| (word, !self.is_dynamic[word]));
            scratch.collect(packs, culler, rows);
            scratch.build(&mut self.grids[SETTLED]);
        }
        let rows = self.dynamic_words.iter().map(|&word| (word, self.is_dynamic[word]));
        scratch.collect(packs, culler, rows);
        scratch.build(&mut self.grids[DYNAMIC]);
    }

    pub fn forget_despawned(&mut self, packs: &Packs, pack: &Pack) {
        if !pack.dirty_mask().has(DirtyMask::REMOVED | DirtyMask::MOVED) {
            return;
        }
        self.despawned.clear();
        if !pack.dirty_mask().has(DirtyMask::MOVED) {
            return self.despawned.extend(pack.tombstones());
        }
        // Rows have moved, so the tombstones do not match the items. Look up each entity instead.
        let mut despawned = std::mem::take(&mut self.despawned);
        despawned.resize(self.rows.div_ceil(64), 0);
        for (grid, settled) in self.grids() {
            let items = grid.items.iter().filter(|item| self.is_valid(item, settled));
            for item in items.filter(|item| packs.locate(item.entity).is_none()) {
                despawned[item.row as usize / 64] |= 1 << (item.row % 64);
            }
        }
        self.despawned = despawned;
    }

    /// Makes the rows that changed dynamic, and counts them.
    fn mark_dynamic(&mut self, words: std::ops::Range<usize>, culler: &Culler) -> usize {
        let mut count = 0;
        for (word, bits) in
            words.map(|word| (word, changed(culler, word))).filter(|(_, bits)| *bits != 0)
        {
            if self.is_dynamic[word] == 0 {
                self.dynamic_words.push(word);
            }
            self.is_dynamic[word] |= bits;
            count += bits.count_ones() as usize;
        }
        count
    }

    /// Each grid that has items, and whether it is settled.
    #[inline]
    pub fn grids(&self) -> impl Iterator<Item = (&Grid, bool)> {
        let grids = self.grids.as_flattened().iter().enumerate();
        grids
            .filter(|(_, grid)| !grid.items.is_empty())
            .map(|(i, grid)| (grid, i / SIZES == SETTLED))
    }

    /// Whether every item of a grid [stands](Self::stands).
    #[inline]
    pub fn all_stand(&self, settled: bool) -> bool {
        !settled && self.despawned.is_empty()
    }

    /// Whether an item is still valid: not despawned, nor superseded by a dynamic one.
    #[inline]
    pub fn is_valid(&self, item: &Item, settled: bool) -> bool {
        let row = item.row as usize;
        let is_in = |bits: &[u64]| bits.get(row / 64).is_some_and(|own| own >> (row % 64) & 1 != 0);
        !is_in(&self.despawned) && (!settled || row < self.rows && !is_in(&self.is_dynamic))
    }

    /// Calls `visit` with each item whose bounds touch `area`.
    pub fn search(&self, area: Rect, mut visit: impl FnMut(&Item)) {
        for (grid, settled) in self.grids() {
            let rounding = area.min.abs().max(area.max.abs()).min(Vec2::MAX) * 4.0 * f32::EPSILON;
            grid.search(area.expanded(rounding + grid.reach * 1.001), |run| {
                let touching = grid.items[run].iter().filter(|item| item.bounds.overlaps(area));
                touching.filter(|item| self.is_valid(item, settled)).for_each(&mut visit);
            });
        }
    }
}

#[derive(Default)]
pub(super) struct Scratch {
    rows: Vec<u32>,
    /// One for each of `rows`. Never shrinks, so leftovers may follow.
    items: Vec<Item>,
    /// The indices into `items` of each size class.
    members: [Vec<u32>; SIZES],
    sorting: Sorting,
}

impl Scratch {
    /// Builds the items of the rows in a bit set, given as `(word index, bits)` pairs.
    fn collect(
        &mut self,
        packs: &Packs,
        culler: &Culler,
        words: impl Iterator<Item = (usize, u64)>,
    ) {
        let (pack, positions) = (culler.placed.pack, culler.placed.positions());
        self.rows.clear();
        for (word, bits) in words {
            let rows = rows_in(word, bits & bits_of(&(0..pack.len()), word));
            let placed = rows.filter(|&row| !pack.is_dead(row) && positions[row].is_finite());
            self.rows.extend(placed.map(|row| row as u32));
        }
        self.items.resize(self.items.len().max(self.rows.len()), Item::default());
        let items = &mut self.items[..self.rows.len()];
        let pieces = items.chunks_mut(2 * CHUNK).zip(self.rows.chunks(2 * CHUNK));
        parallel::for_each(self.rows.len() * Item::WEIGHT, pieces, |(items, rows)| {
            items.iter_mut().zip(rows).for_each(|(item, &row)| *item = item_of(packs, culler, row));
        });
    }

    fn build(&mut self, grids: &mut [Grid; SIZES]) {
        let items = &self.items[..self.rows.len()];
        let mut sample: [f32; 15] =
            std::array::from_fn(|i| items.get(items.len() / 15 * i).map_or(0.0, Item::reach));
        let usual = sample.select_nth_unstable_by(7, f32::total_cmp).1.max(8.0);
        self.members.iter_mut().for_each(Vec::clear);
        let mut reaches = [0.0; SIZES];
        for (i, reach) in items.iter().map(Item::reach).enumerate() {
            let size = usize::from(reach > 4.0 * usual) + usize::from(reach > 64.0 * usual);
            self.members[size].push(i as u32);
            if reach > reaches[size] {
                reaches[size] = reach;
            }
        }
        for ((grid, members), reach) in grids.iter_mut().zip(&self.members).zip(reaches) {
            grid.build(items, members, &mut self.sorting);
            grid.reach = reach;
        }
    }
}

#[inline]
fn item_of(packs: &Packs, culler: &Culler, row: u32) -> Item {
    let (pack, at) = (culler.placed.pack, row as usize);
    let (position, frame_bits) = (culler.placed.positions()[at], culler.placed.frame_bits()[at]);
    let bounds = frame_bits.is_drawn().then(|| culler.bounds(at));
    let bounds = bounds.filter(|bounds| bounds.size().is_finite());
    let bounds = bounds.unwrap_or(Rect { min: position, max: position });
    Item {
        position,
        bounds,
        entity: packs.entity(pack.entities()[at]),
        key: culler.key(culler.subtrees.place(row)[0] as usize),
        row,
    }
}
