//! A grid of sprites by position, which is built in one go and never edited.
//!
//! Its cells are sized for the dense part of the crowd, and it wraps around at its edges, so
//! sprites far from the rest cost no memory. Each row of cells is one slice.

use std::ops::Range;

use glam::{IVec2, Vec2};
use shipyard::EntityId;

use crate::math::Rect;

#[derive(Clone, Copy)]
pub(super) struct Item {
    pub position: Vec2,
    pub bounds: Rect,
    pub entity: EntityId,
    /// With the row, its place in the painting order of its pack.
    pub key: u32,
    pub row: u32,
}

impl Item {
    /// How far its bounds reach from its position, along an axis.
    pub fn reach(&self) -> f32 {
        (self.bounds.max - self.position).max(self.position - self.bounds.min).max_element()
    }
}

#[derive(Default)]
pub(super) struct Grid {
    /// Cell by cell. The positions are apart too, so that a search for neighbours reads less.
    pub items: Vec<Item>,
    positions: Vec<Vec2>,
    /// Where each cell's items start, and then the end.
    starts: Vec<u32>,
    /// Powers of two.
    size: IVec2,
    side: f32,
    per_unit: f32,
    /// The greatest of the items'.
    pub reach: f32,
}

/// The items in a cell where the crowd is of average density.
const ITEMS_IN_CELL: f32 = 3.0;

impl Grid {
    /// The positions are finite.
    pub fn build(&mut self, items: impl Iterator<Item = Item> + Clone) {
        self.positions.clear();
        self.reach = 0.0;
        for item in items.clone() {
            self.positions.push(item.position);
            self.reach = self.reach.max(item.reach());
        }
        self.items.clear();
        let Some(first) = items.clone().next() else { return };
        self.choose_cells();

        let mut starts = std::mem::take(&mut self.starts);
        starts.clear();
        starts.resize(self.size.element_product() as usize + 2, 0);
        self.positions
            .iter()
            .for_each(|&position| starts[self.index(self.cell(position)) + 2] += 1);
        (1..starts.len()).for_each(|i| starts[i] += starts[i - 1]);
        self.items.resize(self.positions.len(), first);
        for item in items {
            let next = &mut starts[self.index(self.cell(item.position)) + 1];
            (self.items[*next as usize], self.positions[*next as usize]) = (item, item.position);
            *next += 1;
        }
        self.starts = starts;
    }

    /// Judges the crowd's extent by the quartiles of a sample, which no outlier moves.
    fn choose_cells(&mut self) {
        const SAMPLES: usize = 64;
        let count = self.positions.len();
        let extent = [0, 1].map(|axis| {
            let mut sample: [f32; SAMPLES] = std::array::from_fn(|i| {
                let gap = count.div_ceil(SAMPLES);
                self.positions[(i * gap + i * 40_503 % gap) % count][axis]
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

    /// Never decreases as the point goes right or down.
    #[inline]
    fn cell(&self, point: Vec2) -> IVec2 {
        IVec2::from((point * self.per_unit).to_array().map(crate::cpu::floor_to_int))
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

    /// The nearest items that count, and the squares of their distances, which are at most `limit`.
    /// `N` is not 0.
    #[inline]
    pub fn nearest<const N: usize>(
        &self,
        place: Vec2,
        limit: f32,
        counts: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = (f32, usize)> {
        // A distance's bits above an index order as the distance does.
        let distance_of = |entry: u64| f32::from_bits((entry >> 32) as u32);
        let (mut reach, furthest) = (self.side * (N as f32).sqrt() * 0.45, limit.sqrt() * 1.0001);
        let rounding = place.abs() * 4.0 * f32::EPSILON;
        loop {
            let area = Rect { min: place, max: place }.expanded(rounding + reach.min(furthest));
            let mut best = [u64::MAX; N];
            self.search(area, |run| {
                for (i, position) in run.clone().zip(&self.positions[run]) {
                    // Nothing is nearer, so a crowd at one point is soon done with.
                    if best[N - 1] >> 32 == 0 {
                        return;
                    }
                    let entry =
                        u64::from(position.distance_squared(place).to_bits()) << 32 | i as u64;
                    // Sorted in with no branch, since a branch here is guessed wrong half the time.
                    let mut entry = if counts(i) { entry } else { u64::MAX };
                    for own in &mut best {
                        (*own, entry) = (entry.min(*own), entry.max(*own));
                    }
                }
            });
            // It widens until nothing outside the area could be among the best.
            if distance_of(best[N - 1]) <= reach * reach
                || reach >= furthest
                || self.cells(area).1 == self.size
            {
                let found =
                    best.into_iter().map(move |entry| (distance_of(entry), entry as u32 as usize));
                return found.take_while(move |(distance, _)| *distance <= limit);
            }
            reach *= 2.0;
        }
    }

    /// Calls `visit` with runs of items, none twice, that hold all those positioned in `area`.
    /// There is at least one item.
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
