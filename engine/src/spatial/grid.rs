//! A uniform grid of sprites by position, built by a counting sort and never edited.
//!
//! Cells are sized for the dense region, and coordinates wrap at the edges as in a spatial hash, so
//! outliers cost no memory. Each row of cells is one contiguous slice.

use std::ops::Range;

use glam::{IVec2, Vec2};
use shipyard::EntityId;

use crate::base::math::Rect;
use crate::base::parallel;

#[derive(Clone, Copy, Default)]
pub(super) struct Item {
    pub position: Vec2,
    pub bounds: Rect,
    pub entity: EntityId,
    /// The sort key. With `row`, it gives the painting order within the pack.
    pub key: u32,
    pub row: u32,
}

impl Item {
    /// The cost of making or moving one item, in rows of a simple pass, for `parallel::for_each`.
    pub const WEIGHT: usize = 4;

    /// How far its bounds reach from its position, along an axis.
    pub fn reach(&self) -> f32 {
        (self.bounds.max - self.position).max(self.position - self.bounds.min).max_element()
    }
}

#[derive(Default)]
pub(super) struct Grid {
    /// Sorted by cell. `positions` is a packed copy, so that `nearest` reads less memory.
    pub items: Vec<Item>,
    pub positions: Vec<Vec2>,
    /// Where each cell's items start, and then the end.
    starts: Vec<u32>,
    /// In cells. Powers of two, so that wrapping is a mask.
    size: IVec2,
    side: f32,
    per_unit: f32,
    /// The largest [`Item::reach`] in the grid.
    pub reach: f32,
}

/// Scratch for [`Grid::build`].
#[derive(Default)]
pub(super) struct Sorting {
    cells: Vec<u32>,
    order: Vec<u32>,
}

/// The target number of items per cell, at average density.
const ITEMS_IN_CELL: f32 = 3.0;

impl Grid {
    /// Indexes `items[i]` for each `i` in `members`. Their positions must be finite.
    pub fn build(&mut self, items: &[Item], members: &[u32], sorting: &mut Sorting) {
        self.items.resize(members.len(), Item::default());
        self.positions.resize(members.len(), Vec2::ZERO);
        if members.is_empty() {
            return;
        }
        self.choose_cells(items, members);
        let Sorting { cells, order } = sorting;
        cells.clear();
        let cell_of = |&i: &u32| self.index(self.cell(items[i as usize].position)) as u32;
        cells.extend(members.iter().map(cell_of));

        let starts = &mut self.starts;
        starts.clear();
        starts.resize(self.size.element_product() as usize + 2, 0);
        cells.iter().for_each(|&cell| starts[cell as usize + 2] += 1);
        (1..starts.len()).for_each(|i| starts[i] += starts[i - 1]);
        order.resize(order.len().max(members.len()), 0);
        for (&cell, &member) in cells.iter().zip(members) {
            let next = &mut starts[cell as usize + 1];
            order[*next as usize] = member;
            *next += 1;
        }

        const PIECE: usize = 2048;
        let pieces = self.items.chunks_mut(PIECE).zip(self.positions.chunks_mut(PIECE));
        let pieces = pieces.zip(order.chunks(PIECE));
        parallel::for_each(members.len() * Item::WEIGHT, pieces, |((own, positions), order)| {
            for ((item, position), &i) in own.iter_mut().zip(positions).zip(order) {
                (*item, *position) = (items[i as usize], items[i as usize].position);
            }
        });
    }

    /// Estimates the extent as twice the interquartile range of a sample, to ignore outliers.
    fn choose_cells(&mut self, items: &[Item], members: &[u32]) {
        const SAMPLES: usize = 64;
        let count = members.len();
        let extent = [0, 1].map(|axis| {
            let mut sample: [f32; SAMPLES] = std::array::from_fn(|i| {
                let gap = count.div_ceil(SAMPLES);
                items[members[(i * gap + i * 40_503 % gap) % count] as usize].position[axis]
            });
            sample.sort_unstable_by(f32::total_cmp);
            2.0 * (f64::from(sample[SAMPLES * 3 / 4]) - f64::from(sample[SAMPLES / 4]))
        });
        let cells = (count as f64 / f64::from(ITEMS_IN_CELL)).max(1.0);
        let along_a_line = extent[0].max(extent[1]) / cells;
        let side = (extent[0] * extent[1] / cells).sqrt().max(along_a_line).clamp(1e-3, 1e30);
        self.size = IVec2::from(
            extent.map(|extent| ((extent / side) as u32).max(4).next_power_of_two() as i32),
        );
        (self.side, self.per_unit) = (side as f32, side.recip() as f32);
    }

    /// The cell coordinates before wrapping. Monotonic in both axes.
    #[inline]
    fn cell(&self, point: Vec2) -> IVec2 {
        IVec2::from((point * self.per_unit).to_array().map(crate::base::cpu::floor_to_int))
    }

    #[inline]
    fn index(&self, cell: IVec2) -> usize {
        let cell = cell & (self.size - 1);
        (cell.y * self.size.x + cell.x) as usize
    }

    /// The first cell of an area, and how many it has across and down.
    #[inline]
    fn cells(&self, area: Rect) -> (IVec2, IVec2) {
        let (first, last) = (self.cell(area.min), self.cell(area.max));
        (first, last.saturating_sub(first).saturating_add(IVec2::ONE).clamp(IVec2::ZERO, self.size))
    }

    /// k-nearest search: merges into `best` the items that pass `counts` and lie within the squared
    /// distance `limit`. Item `i` is recorded as `first + i`.
    #[inline]
    pub fn nearest<const N: usize>(
        &self,
        (place, limit): (Vec2, f32),
        (best, first): (&mut Nearest<N>, u32),
        counts: impl Fn(usize) -> bool,
    ) {
        let limit = limit.min(best.furthest());
        let (mut reach, furthest) = (self.side * (N as f32).sqrt() * 0.45, limit.sqrt() * 1.0001);
        let rounding = place.abs() * 4.0 * f32::EPSILON;
        loop {
            let area = Rect { min: place, max: place }.expanded(rounding + reach.min(furthest));
            let is_last = reach >= furthest || self.cells(area).1 == self.size;
            let within = if is_last { limit } else { limit.min(reach * reach) };
            // Branchless filter: always write the candidate, and advance `count` only if it is
            // near. A branch on the distance would often be mispredicted.
            let (mut found, mut near, mut count) = (*best, [0; 32], 0);
            self.search(area, |run| {
                for (i, position) in run.clone().zip(&self.positions[run]) {
                    if count == near.len() {
                        // Nothing beats distance 0: exit early when many sprites coincide.
                        if found.furthest() == 0.0 {
                            return;
                        }
                        near.iter().for_each(|&entry| found.insert(entry));
                        count = 0;
                    }
                    let distance = position.distance_squared(place);
                    near[count % near.len()] = Nearest::<N>::entry(distance, first + i as u32);
                    count += usize::from((distance <= within) & counts(i));
                }
            });
            near[..count].iter().for_each(|&entry| found.insert(entry));
            // Double the radius until no item outside it could be among the best.
            if is_last || found.furthest() <= within {
                return *best = found;
            }
            reach *= 2.0;
        }
    }

    /// Calls `visit` with disjoint ranges of items that include all those positioned in `area`. The
    /// grid must not be empty.
    #[inline]
    pub fn search(&self, area: Rect, mut visit: impl FnMut(Range<usize>)) {
        let (first, counts) = self.cells(area);
        let column = first.x & (self.size.x - 1);
        let unwrapped = counts.x.min(self.size.x - column) as usize;
        for y in 0..counts.y {
            let row = &self.starts[self.index(IVec2::new(0, first.y.wrapping_add(y)))..];
            visit(row[column as usize] as usize..row[column as usize + unwrapped] as usize);
            if counts.x as usize > unwrapped {
                visit(row[0] as usize..row[counts.x as usize - unwrapped] as usize);
            }
        }
    }
}

/// The `N` nearest so far, sorted. An entry is `squared_distance.to_bits() << 32 | number`.
#[derive(Clone, Copy)]
pub(super) struct Nearest<const N: usize>([u64; N]);

impl<const N: usize> Nearest<N> {
    pub const NONE: Self = Self([u64::MAX; N]);

    #[inline]
    fn entry(distance: f32, number: u32) -> u64 {
        u64::from(distance.to_bits()) << 32 | u64::from(number)
    }

    #[inline]
    fn insert(&mut self, mut entry: u64) {
        for own in &mut self.0 {
            (*own, entry) = (entry.min(*own), entry.max(*own));
        }
    }

    /// The squared distance of the `N`th item, or NaN while there are fewer.
    #[inline]
    fn furthest(&self) -> f32 {
        self.0.last().map_or(0.0, |entry| f32::from_bits((entry >> 32) as u32))
    }

    #[inline]
    pub fn numbers(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().take_while(|&entry| entry != u64::MAX).map(|entry| entry as u32 as usize)
    }
}
